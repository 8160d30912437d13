"""A short cut for most documents: valid UTF-8, with no evidence of anything else."""

import codecs

from tureen.dammit._labels import PRESCAN_SIZE, find_declaration, head_size

_BLOCK_SIZE = 8192
#: Bytes beyond one for each character.
_PLAINLY_UTF8 = 24


def read_plain_utf8(
    data: bytes, is_html: bool, keeps_bytes: bool
) -> tuple[str | bytes, str | None] | None:
    """Return the markup and the label that it declares, or None if the short cut does not hold."""
    size, is_ascii = head_size(len(data), is_html), data.isascii()
    if keeps_bytes and not is_ascii:
        characters = count_utf8_characters(data)
        if characters is None:
            return None
        # Any label would give way to this much UTF-8, so the prescan is far enough to look.
        if len(data) - characters >= _PLAINLY_UTF8:
            size = PRESCAN_SIZE
    if 0 in data[:256] or data.startswith(codecs.BOM_UTF8) or (is_ascii and 0x1B in data):
        return None
    declared = find_declaration(data[:size], is_html)
    if declared not in (None, "utf-8"):
        return None
    try:
        return data if keeps_bytes else data.decode(), declared
    except UnicodeDecodeError:
        return None


def count_utf8_characters(data: bytes) -> int | None:
    """Decoding block by block takes half the time, as most blocks are ASCII and none is kept."""
    view, done, count = memoryview(data), 0, 0
    try:
        while done < len(data):
            end = done + _BLOCK_SIZE
            text, size = codecs.utf_8_decode(view[done:end], "strict", end >= len(data))
            done, count = done + size, count + len(text)
    except UnicodeDecodeError:
        return None
    return count
