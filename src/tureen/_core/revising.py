"""Spell a changed value with the old spelling of each word and reference that it still has."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from typing import Final

from tureen._core.dialect import UNREAD
from tureen._core.safety import check_xml_characters
from tureen._support import ASCII_SPACES, plain_newlines
from tureen._xml_syntax import FORBIDDEN_CHARACTER

# A word with the white space before it. Between white space, a spelling means the same anywhere.
_WORD: Final = r"[ \t\n\r\f]*+[^ \t\n\r\f]+|[ \t\n\r\f]+"
_REFERENCE: Final = f"[&{UNREAD}]([^&;{UNREAD}]++;)"


def marked_like(old: str, text: str) -> str:
    """Put `UNREAD` in each reference of a text that it starts in the old version.

    Those of one name pair off in order, so what was text, or is added, stays text.
    """
    check_xml_characters(text)
    unused: dict[str, deque[str]] = {}
    for found in re.finditer(_REFERENCE, old):
        unused.setdefault(found[1], deque()).append(found[0])
    return re.sub(_REFERENCE, lambda r: unused[r[1]].popleft() if unused.get(r[1]) else r[0], text)


def revised(markup: str, old: str, written: str, escape: Callable[[str], str], is_xml: bool) -> str:
    """`markup` is the new value as `escape` spells it. The `old` one was read from `written`."""
    if written == escape(old) or (is_xml and re.search(FORBIDDEN_CHARACTER, written)):
        return markup
    words, spellings = re.findall(_WORD, old), re.findall(_WORD, written)
    # The two pair off, unless a reference gave white space or a parser shortened some.
    as_read = re.findall(_WORD, plain_newlines(written)) if is_xml else spellings
    if _indents(words) != _indents(as_read):
        return markup
    unused: dict[str, deque[str]] = {}
    for word, spelling in zip(words, spellings, strict=True):
        unused.setdefault(escape(word), deque()).append(spelling)
    return "".join(
        [unused[word].popleft() if unused.get(word) else word for word in re.findall(_WORD, markup)]
    )


def _indents(words: list[str]) -> list[int]:
    return [len(word) - len(word.lstrip(ASCII_SPACES)) for word in words]
