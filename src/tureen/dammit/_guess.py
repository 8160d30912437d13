"""Ask charset-normalizer about a document that gives no other evidence."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from tureen.dammit._codecs import find_codec
from tureen.dammit._sample import can_read, has_non_ascii_run, telling_words, without_slight_damage

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# What the web really uses, commonest first. Rarer encodings only add wrong answers.
_CANDIDATES = (
    "windows-1252", "windows-1251", "shift_jis", "gb18030", "euc-kr", "euc-jp", "big5",
    "windows-1250", "iso-8859-2", "windows-1254", "windows-1256", "windows-874", "windows-1255",
    "windows-1253", "iso-8859-7", "windows-1257", "koi8-r", "koi8-u", "ibm866", "iso-8859-5",
    "iso-8859-6",
)  # fmt: skip

# The Latin encodings mostly swap one accented letter for another, which charset-normalizer finds
# equally clean. So here are the languages that each was made for, and the letters of those.
_CENTRAL = {
    "Polish": "ąćęłńóśźż", "Czech": "áčďéěíňóřšťúůýž", "Hungarian": "áéíóöőúüű",
    "Slovak": "áäčďéíĺľňóôŕšťúýž", "Croatian": "čćđšž", "Slovene": "čšž", "Romanian": "ăâîşţ",
}  # fmt: skip
_ALPHABETS = {
    "windows-1252": {
        "English": "", "French": "àâæçéèêëîïôœùûü", "German": "äöüßé", "Spanish": "áéíñóúü",
        "Portuguese": "àáâãçéêíóôúü", "Italian": "àèéìíòóùú", "Catalan": "àçèéíïòóúü",
        "Dutch": "áéèëíïóöúü", "Swedish": "åäöé", "Finnish": "åäöšž", "Danish": "åæøé",
        "Norwegian": "åæøéèêóòô", "Icelandic": "áæðéíóöúýþ", "Estonian": "äõöüšž",
    },
    "windows-1250": _CENTRAL,
    "iso-8859-2": _CENTRAL,
    "windows-1254": {"Turkish": "âçğıîöşûü"},
    "windows-1257": {"Lithuanian": "ąčęėįšųūž", "Latvian": "āčēģīķļņšūž"},
}  # fmt: skip
_SYMBOL_IN_WORD = (
    r"(?<=[^\W\d])[\x80-\x9f¡-ª¬®-³µ¶¸-º¼-¿×÷ˇ˘˛˝](?=[^\W\d])"
    r"|[¦¬¯³¶](?=[a-z]{2})|(?<=[a-z]{2})[±¿]"
)
# The two Greek encodings differ in one letter, "Ά", which each reads as a sign.
_MISREAD_ALPHA = r"(?<!\w)[¶’][α-ω]"

# charset-normalizer names no language for a few words, so a shorter sample is repeated.
_SHORTEST_SAMPLE = 200

# What moves a reading up or down, on the scale of charset-normalizer's coherence, 0 to 1.
_WESTERN = 0.2
_OWN_LANGUAGE = 0.1
_MISSPELT = 0.7
_DAMAGED = 0.2
_KANA = 0.3
_MULTI_BYTE = 0.5
_RARER = 0.001
# Mess tells most between alphabets. In Latin and CJK text it is largely the text's own.
_MESS, _LATIN_MESS, _MULTI_BYTE_MESS = 4, 0.25, 1


def guess_encodings(data: bytes, is_allowed: Callable[[str], bool]) -> list[str]:
    """Return the plausible labels, best first."""
    from charset_normalizer import from_bytes

    words = telling_words(data)
    possible = filter(is_allowed, _CANDIDATES if has_non_ascii_run(words) else _ALPHABETS)
    labels = {find_codec(label) or label: label for label in possible}
    if not (labels and words):
        return []
    sample = b" ".join([*without_slight_damage(words, labels), b""])
    sample *= 1 + _SHORTEST_SAMPLE // len(sample)
    matches = from_bytes(
        sample,
        steps=1,
        chunk_size=len(sample),
        threshold=1.5,  # Judging a reading too messy would skip the encodings that resemble it.
        cp_isolation=list(labels),
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    merits = {
        labels[codec]: _merit(labels[codec], reading, can_read(words, codec))
        for match in matches
        for reading in (match, *match.submatch)
        if (codec := find_codec(reading.encoding)) in labels
    }
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _merit(label: str, reading: CharsetMatch, is_whole: bool) -> float:
    merit = reading.coherence - _RARER * _CANDIDATES.index(label)
    if alphabets := _ALPHABETS.get(label):
        merit += _WESTERN * (label == "windows-1252")
        merit += _OWN_LANGUAGE * (reading.language in alphabets)
        return merit - _LATIN_MESS * reading.chaos - _spelling_penalty(str(reading), alphabets)
    merit -= _DAMAGED * (not is_whole)
    if not reading.multi_byte_usage:
        is_misspelt = re.search(_MISREAD_ALPHA, str(reading)) is not None
        return merit - _MESS * reading.chaos - _OWN_LANGUAGE * is_misspelt
    # Japanese reads cleanly in the Chinese encodings too, but Chinese never has kana.
    if label in ("shift_jis", "euc-jp") and re.search("[ぁ-ヶ]{2}", str(reading)):
        merit += _KANA
    return merit + _MULTI_BYTE * reading.multi_byte_usage - _MULTI_BYTE_MESS * reading.chaos


def _spelling_penalty(text: str, alphabets: dict[str, str]) -> float:
    """Nothing if one language has all of these letters, and half if one has nearly all."""
    # Portuguese has "õ" only before "e". "ÿ" is more often a stray byte than a letter.
    text = text.replace("İ", "ı").lower().replace("õe", "oe").replace("ÿ", "y")
    letters = {letter for letter in set(text) if letter > "¿" and letter.isalpha()}
    letters.update(re.findall(_SYMBOL_IN_WORD, text))
    foreign = min(len(letters.difference(alphabet)) for alphabet in alphabets.values())
    if not foreign:
        return 0
    return _MISSPELT / 2 if foreign * 4 < len(letters) - 2 else _MISSPELT
