"""Guess the encoding of a document that gives no other evidence.

charset-normalizer ranks well only on more text than many pages have. So its letter frequencies
first pick the likeliest readings of a sample, and it then judges those.
"""

import functools
import math
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator

from charset_normalizer import from_bytes
from charset_normalizer.constant import FREQUENCIES

from tureen.dammit._codecs import find_codec, is_multibyte
from tureen.dammit._languages import TIERS
from tureen.dammit._sample import ASCII_BYTES, count_high_bytes, telling_words, without_code

# A reading's merit is a sum of these, which are roughly log odds. They were fitted to chardet's
# test files and to programs' translations. tests/oracles/encodings.py measures the result.
_TIER = (0, -2.5, -5, -8.5)
_COMMON, _OWN, _FOREIGN, _BAD = 1.2, 0.2, -3.2, -7
_COMMON_WIDE, _OWN_WIDE, _OTHER_WIDE = 5, 2, 0.5
_ASCII, _ODD = 20, -5
_COHERENCE, _CHAOS = 2, -1

_FINALISTS, _CLEAR_LEAD = 6, 12
#: More merit for each byte than characters that are picked at random have.
_REAL_WORDS = 0.4
# charset-normalizer names no language for a few words, so a shorter sample is repeated.
_SHORTEST_SAMPLE = 200

_JOINERS, _OPENERS, _SIGNS = "\xa0\u200c’´–—…·", "‘“”„«»•¿¡،؟£", "©®™€¥¢°§×±¼½²ºª№"
# In the letters of `_shape`: mixed scripts, a late capital, or a symbol where a letter belongs.
_ODD_SHAPE = r'[aA](?=[xXw])|[xXw](?=[aA])|[aex](?=[EX])|[ex](?=A)|\w["$]++(?=\w)|\$[ae]'
# č, ć, ě, ů, ř, ż and ţ read as windows-1252, where Western languages seldom have those letters.
_MISREAD = r"(?i)[èæ][aiíou]|èe|[aeiou]æ|[ìù][a-z]|ø[aáí]|pø[ei]|[a-z][¿þ]"


def guess_encodings(data: bytes, is_allowed: Callable[[str], bool]) -> list[str]:
    """Return the plausible labels, best first."""
    sample = telling_words(data)
    merits = _merits(sample, is_allowed)
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)[:_FINALISTS]
    finalists = [label for label in ranked if merits[label] > merits[ranked[0]] - _CLEAR_LEAD]
    if len(finalists) > 1:
        finalists.sort(key=lambda label: -merits[label] - _verdict(sample, _codec(label)))
    return finalists + ranked[len(finalists) :]


def is_outweighed(data: bytes, codec: str, is_allowed: Callable[[str], bool]) -> bool:
    """Whether another encoding gives real words, and far likelier ones than `codec` does."""
    sample = telling_words(without_code(data))
    own = _merits(sample, lambda label: _codec(label) == codec).values()
    least = max([_REAL_WORDS * count_high_bytes(sample), *own]) + _CLEAR_LEAD
    return any(merit > least for merit in _merits(sample, is_allowed).values())


def _merits(sample: bytes, is_allowed: Callable[[str], bool]) -> dict[str, float]:
    """Oddities only lower a merit, so a reading that is far behind is not looked at for them."""
    merits: dict[str, float] = {}
    for merit, label in sorted(_weigh_letters(sample, is_allowed), key=lambda each: -each[0]):
        if label not in merits and merit > max(merits.values(), default=merit) - _CLEAR_LEAD:
            merits[label] = merit + _ODD * _count_oddities(sample.decode(_codec(label), "replace"))
    return merits


def _codec(label: str) -> str:
    return find_codec(label) or label


def _weigh_letters(sample: bytes, is_allowed: Callable[[str], bool]) -> Iterator[tuple[float, str]]:
    """Yield each label after its reading's merit, in the language that suits it best."""
    high = sample.translate(None, ASCII_BYTES)
    letters = Counter("".join(re.findall("[a-z]+", sample.lower().decode("ascii", "ignore"))))
    spelling = functools.cache(functools.partial(_weigh_ascii, letters))
    first_labels: dict[str, str] = {}  # Equal readings go by the commonest label.
    for rarity, tier in zip(_TIER, TIERS, strict=True):
        for label in filter(is_allowed, tier):
            codec = _codec(label)
            text = (sample if is_multibyte(codec) else high).decode(codec, "replace")
            if text.count("\ufffd") > 2 + len(high) // 10:
                continue
            counts = Counter(text)
            merits = (
                sum(map(operator.mul, counts.values(), map(language.merit, counts)))
                + spelling(language)
                for language in map(_language, tier[label].items())
            )
            yield rarity + max(merits), first_labels.setdefault(text, label)


def _verdict(sample: bytes, codec: str) -> float:
    """What charset-normalizer makes of a reading. It would refuse one for a single bad byte."""
    weight = math.sqrt(count_high_bytes(sample))
    sample = sample.decode(codec, "ignore").encode(codec, "ignore") + b" "
    sample *= 1 + _SHORTEST_SAMPLE // len(sample)
    match = from_bytes(sample, 1, len(sample), threshold=1, cp_isolation=[codec]).best()
    return weight * (_COHERENCE * match.coherence + _CHAOS * match.chaos if match else _CHAOS)


class _Language:
    def __init__(self, entry: tuple[str, str]) -> None:
        name, letters = entry
        lists = [common for key, common in FREQUENCIES.items() if key.rstrip("—") == name]
        #: The commonest letters, from 0 for the first to nearly 1 for the last.
        self.ranks = {
            letter: at / len(common)
            for common in lists or [list(letters)]
            for at, letter in enumerate(common)
        }
        self._own = re.compile(f"[{letters}{_JOINERS}{_OPENERS}{_SIGNS}]")
        self.merit = functools.lru_cache(maxsize=4096)(self._merit)

    def _merit(self, character: str) -> float:
        if character.isascii():
            return 0
        category = unicodedata.category(character)
        if character == "\ufffd" or category in ("Cc", "Co"):
            return _BAD
        letter = character.replace("İ", "ı").lower()
        rank, is_own = self.ranks.get(letter), self._own.match(letter)
        if _is_wide(character):
            if rank is not None:
                return _COMMON_WIDE - rank
            return _OWN_WIDE if is_own else _OTHER_WIDE
        return _COMMON - rank if rank is not None else _OWN if is_own else _FOREIGN


_language = functools.cache(_Language)


def _weigh_ascii(letters: Counter[str], language: _Language) -> float:
    """How much better than English a language in the Latin script explains the ASCII letters."""
    ranks, english = language.ranks, _language(("English", "")).ranks
    if "t" not in ranks:
        return 0
    gain = sum(count * (english[each] - ranks.get(each, 1.15)) for each, count in letters.items())
    # Damped, as a long text quotes other languages.
    return _ASCII * gain / math.sqrt(letters.total() + 30)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _count_oddities(text: str) -> int:
    shape = "".join(map(_shape, text))
    # Other scripts than the Latin are not written in lone letters.
    is_scattered = re.search("[xXw]", shape) and not re.search("[xXw]{2}", shape)
    return len(re.findall(_ODD_SHAPE, shape) + re.findall(_MISREAD, text)) + bool(is_scattered)


@functools.lru_cache(maxsize=4096)
def _shape(character: str) -> str:
    """A letter is "a" if ASCII, "e" if other Latin, "w" if wide, or else "x", in its own case."""
    if character in _SIGNS or unicodedata.category(character)[0] not in "LM":
        if character.isascii() or character in _JOINERS or _is_wide(character):
            return " "
        return '"' if character in _OPENERS else "$"
    if _is_wide(character):
        return "w"
    shape = "a" if character.isascii() else "e" if character < "\u0370" else "x"
    return shape.upper() if character.isupper() else shape
