"""Whether some bytes bear out an encoding, allowing for a little damage."""

import codecs
import re

from tureen.dammit._codecs import decode, is_multibyte, is_wide
from tureen.dammit._sample import count_high_bytes, without_code

# Bytes that are no letters in Latin text, so that they are damage and not another encoding.
_NEVER_LETTERS = frozenset(b"\x81\x90\xff")
_LIKELY_IN_UTF8 = r"(?<![^\0-\x7f])[\xa0-\u017f\u2010-\u2122]++(?![^\0-\x7f])"
_FEW, _MOST_GAPS = 8, 4096
_ENOUGH_TO_JUDGE = 16 * 1024


def decode_if_fitting(data: bytes, codec: str) -> tuple[str, bool] | None:
    """Return the text and whether any was replaced, or None if the bytes contradict `codec`."""
    try:
        text = decode(data, codec)
    except UnicodeError:
        is_slight = _damage_is_slight(data, codec) or _damage_is_in_code(data, codec)
        return (decode(data, codec, "tureen.replace"), True) if is_slight else None
    return text, codec == "cp932" and "\ufffd" in text


def _damage_is_slight(data: bytes, codec: str) -> bool:
    if codec == "utf-8":
        return _is_damaged_utf8(data)
    # Not final: a cut in mid-character is no evidence against the encoding.
    decoder = codecs.getincrementaldecoder(codec)
    try:
        text = decoder("replace").decode(data)
        if text.count("\ufffd") < _MOST_GAPS:  # Our handler counts truly, but is slow.
            text = decoder("tureen.replace").decode(data)
    except UnicodeError:
        return False
    bad = text.count("\ufffd")
    if is_wide(codec):
        return bad <= max(len(text) // 20, 2)
    good = _count_non_ascii(text) - bad
    return bad <= max(good // 20, min(good // 3, _FEW), min(good, 2))


def _damage_is_in_code(data: bytes, codec: str) -> bool:
    if codec == "utf-8" and data.decode(codec, "ignore").isascii():  # Spares most legacy pages.
        return False
    shown = without_code(data)
    return not shown.isascii() and _damage_is_slight(shown, codec)


def _count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _read_utf8(data: bytes) -> tuple[str, int, int]:
    """The text, how many non-ASCII characters were read, and how many bad sequences."""
    text = codecs.utf_8_decode(data, "replace", False)[0]
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    return text, _count_non_ascii(text) - bad, bad


def _is_mostly_utf8(text: str, good: int, bad: int) -> bool:
    """Other encodings form valid UTF-8 by chance only here and there, amid bad bytes."""
    if 2 * bad <= good or not good:
        return good > 0
    # Chance gives the letters of any script. These are what a Western text would hold.
    likely = len(re.findall(_LIKELY_IN_UTF8, text))
    return bad <= 4 * likely + 4 if likely else good >= max(bad, _FEW)


def _is_damaged_utf8(data: bytes) -> bool:
    text, good, bad = _read_utf8(data)
    if _is_mostly_utf8(text, good, bad):
        return True
    # With too little to count, the bad bytes must be no letters, or as few as one.
    if bad > _FEW:
        return False
    if good == bad == 1 and not re.search("[^\0-\x7f]{2}", text):
        return True
    strays = re.findall("[\udc80-\udcff]", codecs.utf_8_decode(data, "surrogateescape", False)[0])
    return all(ord(stray) - 0xDC00 in _NEVER_LETTERS for stray in strays)


def utf8_contradicts(data: bytes, codec: str) -> bool:
    """Whether bytes labelled with a legacy encoding are plainly UTF-8."""
    if codec.startswith("utf") or data.isascii():
        return False
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as first:
        # A page that is rightly labelled soon shows it, and need not be read to its end.
        # One or two bad bytes show nothing, as they may be strays.
        end = first.start + _ENOUGH_TO_JUDGE
        if count_high_bytes(data[first.start : end]) > 2:
            data = data[:end]
        if not _is_rather_utf8(data, codec):
            return False
        data = shown if not (shown := without_code(data)).isascii() else data
    return _is_rather_utf8(data, codec)


def _is_rather_utf8(data: bytes, codec: str) -> bool:
    text, good, bad = _read_utf8(data)
    if not is_multibyte(codec):
        # A short word of another script can be valid by chance, and then gives strange letters.
        letters = "".join(re.findall("[\u0180-\u07ff]", text)) if good < _FEW else ""
        is_chance = codec != "cp1252" and b"?" in letters.encode(codec, "replace")
        return not is_chance and _is_mostly_utf8(text, good, bad)
    # A few double-byte characters can be valid two-byte UTF-8 by chance.
    if not good or good < 4 * bad:
        return False
    if good >= _FEW:
        return True
    return not bad and (max(text) >= "\u0800" or not decode_if_fitting(data, codec))
