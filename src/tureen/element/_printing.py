# mypy: disable-error-code="misc"
"""A tag as markup."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

from tureen._output.markup import render
from tureen.formatter import FormatterChoice

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

DEFAULT_OUTPUT_ENCODING = "utf-8"


class Printing:
    """Ways to write a tag as markup.

    `formatter` is "minimal", "html", "html5", None, a function or a `Formatter`. Each method
    raises ValueError rather than write text that a parser would read back as markup. None escapes
    nothing and checks nothing.
    """

    __slots__ = ()

    def decode(
        self: Tag,
        indent_level: int | None = None,
        eventual_encoding: str | None = DEFAULT_OUTPUT_ENCODING,
        formatter: FormatterChoice = "minimal",
        iterator: Iterable[PageElement] | None = None,
    ) -> str:
        """Return this tag as markup.

        Args:
            indent_level: Put each node on its own line, starting at this depth.
            eventual_encoding: What a `<meta>` charset should say. None leaves it as it is.
            formatter: How to escape text.
            iterator: Write just these tags and strings, which must be in document order.
        """
        tag, level = self if iterator is None else _holder_of(iterator, self), _level(indent_level)
        chosen = self.formatter_for_name(formatter)
        return render(tag, chosen, eventual_encoding, level, iterator is None)

    def decode_contents(
        self: Tag,
        indent_level: int | None = None,
        eventual_encoding: str | None = DEFAULT_OUTPUT_ENCODING,
        formatter: FormatterChoice = "minimal",
    ) -> str:
        """Return the markup inside this tag. The arguments are `decode`'s."""
        level = _level(indent_level)
        return render(self, self.formatter_for_name(formatter), eventual_encoding, level, False)

    def encode(
        self: Tag,
        encoding: str = DEFAULT_OUTPUT_ENCODING,
        indent_level: int | None = None,
        formatter: FormatterChoice = "minimal",
        errors: str = "xmlcharrefreplace",
    ) -> bytes:
        """Return this tag as bytes, with a `<meta>` charset rewritten to match.

        Characters that the encoding lacks become references such as `&#9731;`, or escapes in
        scripts and styles.
        """
        return self.decode(indent_level, encoding, formatter).encode(encoding, errors)

    def encode_contents(
        self: Tag,
        indent_level: int | None = None,
        encoding: str = DEFAULT_OUTPUT_ENCODING,
        formatter: FormatterChoice = "minimal",
    ) -> bytes:
        """Return the markup inside this tag as bytes."""
        markup = self.decode_contents(indent_level, encoding, formatter)
        return markup.encode(encoding, "xmlcharrefreplace")

    @overload
    def prettify(self, encoding: None = None, formatter: FormatterChoice = "minimal") -> str: ...
    @overload
    def prettify(self, encoding: str, formatter: FormatterChoice = "minimal") -> bytes: ...
    def prettify(
        self: Any, encoding: str | None = None, formatter: FormatterChoice = "minimal"
    ) -> Any:
        """Return indented markup, one node to a line, as bytes if an encoding is given.

        This adds white space, so it is for reading and not for saving.
        """
        if encoding is None:
            return self.decode(indent_level=0, formatter=formatter)
        return self.encode(encoding, indent_level=0, formatter=formatter)

    def __str__(self: Tag) -> str:
        return self.decode()

    __unicode__ = __str__

    def __repr__(self: Tag) -> str:
        try:
            return self.decode()
        except ValueError:  # Debuggers, tracebacks and hash() must not fail.
            return "(a tag that cannot be written as markup: str() says why)"


def _level(indent_level: int | None) -> int | None:
    return 0 if isinstance(indent_level, bool) else indent_level and max(indent_level, 0)


def _holder_of(nodes: Iterable[Any], like: Tag) -> Tag:
    """Copy some nodes into a new tag. Each goes inside its parent, if that is among them."""
    holder = like.copy_self()
    copies: dict[int, Tag] = {}
    for node in list(nodes):
        twin = node.__copy__() if node.name is None else node.copy_self()
        if node._is_document:
            twin = holder
        else:
            copies.get(id(node.parent), holder).append(twin)
        copies[id(node)] = twin
    return holder
