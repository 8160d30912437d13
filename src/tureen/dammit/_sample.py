"""Pick the part of a document that shows its encoding. Markup and scripts drown the evidence."""

import re
from collections.abc import Iterator
from itertools import islice

ASCII_BYTES = bytes(range(128))

_SIZE = 768
_MOST_STRETCHES = 300
_CONTEXT = 80
_LONGEST_WORD = 32
# No byte below "0" is ever part of a multi-byte character, and "<" is only in Johab.
_WORD = rb"[0-9@-\xff]{1,%d}" % _SIZE
_STRETCH = rb'[\x80-\xff][^<>"\n]{0,%d}(?:%b)?' % (_CONTEXT, _WORD)
_CODE = rb"(?is)<(?:!--.*?(?:-->|\Z)|(script|style)[\s>].*?(?:</\1|\Z))"


def count_high_bytes(data: bytes) -> int:
    return len(data.translate(None, ASCII_BYTES))


def without_code(data: bytes) -> bytes:
    """Drop comments, scripts and styles, which are often pasted in from another encoding."""
    return re.sub(_CODE, b" ", data)


def telling_words(data: bytes) -> bytes:
    """Return distinct words that between them hold each non-ASCII byte of the document.

    Some ASCII neighbours come with them, which show the language.
    """
    words: dict[bytes, bytes] = {}
    size = 0
    for stretch in islice(_stretches(data), _MOST_STRETCHES):
        for word in re.findall(_WORD, stretch):
            key = word.translate(None, b"0123456789")  # "1€" and "2€" tell the same.
            if key not in words and (size < _SIZE // 2 or not word.isascii()):
                words[key] = word
                size += len(word) + 1
        if size >= _SIZE:
            break
    # Encodings may differ in one letter only, which may come late.
    for byte in sorted(set(data.translate(None, ASCII_BYTES + b"".join(words)))):
        at = data.index(byte)
        around = data[max(at - _LONGEST_WORD, 0) : at + _LONGEST_WORD]
        word = next(word for word in re.findall(_WORD, around) if byte in word)
        if len(word) < _LONGEST_WORD:  # A longer one may have been cut in mid-character.
            words[word] = word
    # A repeat tells nothing new. Dropping bytes in pairs keeps double-byte characters whole.
    return re.sub(rb"([\x80-\xff].)\1+", rb"\1", b" ".join([*words.values(), b""]))


def _stretches(data: bytes) -> Iterator[bytes]:
    position = 0
    for found in re.finditer(_STRETCH, data):
        before = data[max(position, found.start() - _CONTEXT) : found.start()]
        position = found.end()
        yield re.split(rb'[<>"\n]', before)[-1] + found[0]
