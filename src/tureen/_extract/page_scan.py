"""Find the tags that are part of a page, and read them as a browser holds them."""

from __future__ import annotations

from collections.abc import Iterator, Set

from tureen._core import Cursor, Node, Traits, walk
from tureen._support import plain_newlines


def tags_from(top: Node, names: Set[str]) -> Iterator[Cursor]:
    """The tags with one of some names, `top` included, but none in a <template> below it."""
    rows = walk(top, True).without_templates()
    while rows.seek_any(names):
        yield rows.copy()


def attribute_text(tag: Cursor, name: str) -> str:
    """An attribute as a browser holds it, or "" if it is missing."""
    return with_plain_newlines(str(tag.attribute(name) or ""), tag.traits)


def source_text(tag: Cursor) -> str:
    """All that is written in a tag such as <script>. In XML, comments there hold code too."""
    return with_plain_newlines(tag.node().get_text(types=None), tag.traits)


def with_plain_newlines(text: str, traits: Traits) -> str:
    """HTML, 13.2.3.5: parsers turn CRLF into LF, but html.parser does not."""
    if "\r" in text and traits.dialect.is_sgml_like:
        return plain_newlines(text)
    return text
