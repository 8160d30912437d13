"""Encode a new version of a document, with the same bytes wherever it has the same text.

Encoding the text again would not do: it has lost bad bytes, a codec may have two spellings of one
character, and a stateful one may shift in more ways than one.
"""

import codecs
import re
from contextlib import suppress

from tureen.dammit._codecs import (
    PYTHON_SPECIFIC_ENCODINGS,
    decode,
    find_codec,
    is_wide,
    python_name,
    writing_label,
)
from tureen.dammit._detector import EncodingDetector

#: Some text, and where it starts in the old version.
Passage = tuple[str, int]
#: In place of that, for text that is not from there.
NEW = -1

_STATEFUL = ("iso2022", "hz", "utf-7")
_LONGEST_CHARACTER = 4


def same_encoding(one: str | None, other: str) -> bool:
    if not (one and other):
        return False
    return python_name(writing_label(one)) == python_name(writing_label(other))


def needs_declaration(encoding: str) -> bool:
    is_evident = python_name(encoding) in ("utf-8", "utf-8-sig", "utf-16")
    return not is_evident and encoding not in PYTHON_SPECIFIC_ENCODINGS


def relabelled(declaration: str, encoding: str) -> str | None:
    """An XML declaration for another encoding, or None if it is right as it is."""
    encoding = "utf-8" if python_name(encoding) == "utf-8-sig" else encoding
    if found := re.search(r"""(?i)\sencoding\s*=\s*["']?([^\s"'?>]*)""", declaration):
        if same_encoding(encoding, found[1]) or encoding in PYTHON_SPECIFIC_ENCODINGS:
            return None
        return declaration[: found.start(1)] + encoding + declaration[found.end(1) :]
    if not needs_declaration(encoding):
        return None
    start = r"""(?i)<\?xml(?:\s+version\s*=\s*["'][^"']*["'])?"""
    return re.sub(start, lambda found: f'{found[0]} encoding="{encoding}"', declaration, count=1)


def encode_part(text: str, label: str, errors: str) -> bytes:
    """Encode part of a document that was read as `label`, by the codec that read it."""
    codec = find_codec(label) or label
    if codec.startswith("utf"):
        return text.encode(label, errors)
    return _readable(text, codec, codec, errors).encode(codec, errors)


def resave(passages: list[Passage], data: bytes, label: str, errors: str) -> bytes:
    """`data` is the old version, which was read as `label`."""
    detector = EncodingDetector(data)
    body, codec = detector.markup, detector._codec(label) or label
    assert isinstance(body, bytes)
    mark = data[: len(data) - len(body)]
    old = decode(body, codec, "tureen.replace")
    if codec == "utf-8" and "\ufffd" not in old:
        return mark + "".join(text for text, _ in passages).encode(codec, errors)
    # A reader that takes the label strictly must understand what is new.
    writer = codec if codec.startswith("utf") else writing_label(label)
    passages = [(_readable(t, writer, codec, errors) if at == NEW else t, at) for t, at in passages]
    whole = "".join(text for text, _ in passages)
    cuts = {at for text, start in passages if start != NEW for at in (start, start + len(text))}
    with suppress(UnicodeError):  # An incremental decoder gives up on a long, bad escape sequence.
        offsets = _byte_offsets(body, codec, old, sorted(cuts))
        spliced = b"".join(
            text.encode(writer) if at == NEW else body[offsets[at] : offsets[at + len(text)]]
            for text, at in passages
        )
        if decode(spliced, codec, "tureen.replace") == whole:
            return mark + spliced
    # A bad byte or a shift has changed the meaning of its new neighbour.
    return mark + _readable(whole, codec, codec, errors).encode(codec, errors)


def _readable(text: str, writer: str, reader: str, errors: str) -> str:
    """Handle as errors the characters that would not be read back, such as ¥ in Shift_JIS."""
    if text.isascii():
        return text
    lacking = {
        ord(character): character.encode("ascii", errors).decode("ascii")
        for character in set(text)
        if decode(character.encode(writer, "ignore"), reader, "tureen.replace") != character
    }
    return text.translate(lacking)


def _byte_offsets(body: bytes, codec: str, text: str, cuts: list[int]) -> dict[int, int]:
    """Where in the bytes each of some characters starts."""
    decoder = codecs.getincrementaldecoder(codec)("tureen.replace")
    width = len("<".encode(codec)) if is_wide(codec) else 1
    offsets, at, count = {}, 0, 0
    for cut in cuts:
        # A shift goes with the text that it is for, so that each piece starts and ends in ASCII.
        goal = cut + (codec.startswith(_STATEFUL) and text[cut : cut + 1].isascii())
        while count < goal and at < len(body):
            step = max(goal - count - _LONGEST_CHARACTER, 1)  # No byte gives two characters.
            count += len(decoder.decode(body[at : at + step], at + step >= len(body)))
            at = min(at + step, len(body))
        unread = len(decoder.getstate()[0]) + (count - cut) * width
        offsets[cut] = at - unread if 0 < cut < len(text) else len(body) if cut else 0
    return offsets
