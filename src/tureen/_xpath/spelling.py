"""Spell names and characters that XML forbids in a way that lxml accepts, and back again."""

import functools
import re
from collections.abc import Collection
from typing import Final

from tureen._xml_syntax import FORBIDDEN_CHARACTER
from tureen.exceptions import LimitExceeded

# The two private-use planes. One character for one keeps `substring()` and its kin right.
_STAND_INS = range(0xF0000, 0x110000)
_STAND_IN = "[\U000f0000-\U0010ffff]"


@functools.lru_cache(maxsize=4096)
def encode_name(name: str) -> str:
    """An XML name with no colon. Different names always get different spellings."""
    if re.fullmatch(r"(?![Xx][Mm][Ll])[A-Za-z][A-Za-z0-9._-]*", name):
        return str.__str__(name)
    return "_" + name.encode("utf-8", "surrogatepass").hex()


def decode_name(name: str) -> str:
    return bytes.fromhex(name[1:]).decode("utf-8", "surrogatepass") if name[:1] == "_" else name


def part_after_prefix(local: str) -> str:
    """What the spelling of any name that is a prefix, a colon and `local` must contain."""
    return encode_name(f":{local}")[1:]


def is_allowed(text: str) -> bool:
    return text.isprintable() or not re.search(FORBIDDEN_CHARACTER, text)


def is_ordinary(text: str) -> bool:
    """Whether a text is spelt as itself, whatever the document holds."""
    return text.isprintable() or not re.search(f"{FORBIDDEN_CHARACTER}|{_STAND_IN}", text)


def private_characters(text: str) -> frozenset[str]:
    """The characters of a text that must not be used as stand-ins."""
    return frozenset(re.findall(_STAND_IN, text))


class StandIns:
    """Characters that take the place of forbidden ones."""

    def __init__(self, codes: dict[int, int] | None = None) -> None:
        self._codes = codes or {}
        self._originals = {new: old for old, new in self._codes.items()}

    def __bool__(self) -> bool:
        return bool(self._codes)

    def covering(self, text: str, taken: Collection[str]) -> "StandIns":
        """These stand-ins and any more that a text needs, choosing none that is `taken`."""
        own = set(map(ord, private_characters(text)))
        needed = set(map(ord, re.findall(FORBIDDEN_CHARACTER, text))) - self._codes.keys()
        needed |= own & self._originals.keys()
        busy = own.union(map(ord, taken), self._originals)
        codes = dict(zip(needed, (code for code in _STAND_INS if code not in busy), strict=False))
        if len(codes) < len(needed):
            raise LimitExceeded(
                "XPath needs an unused private-use character for each control character, and "
                "this text uses them all."
            )
        return StandIns(self._codes | codes)

    def encode(self, text: str) -> str:
        return text.translate(self._codes) if self._codes and not text.isprintable() else text

    def decode(self, text: str) -> str:
        """The result is a plain str, which keeps no lxml tree alive."""
        is_affected = self._codes and not text.isascii()
        return text.translate(self._originals) if is_affected else str(text)


NO_STAND_INS: Final = StandIns()
