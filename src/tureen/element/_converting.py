# mypy: disable-error-code="misc"
"""A tag as text, Markdown or table data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from re import Pattern

    from tureen.element import Tag


class Converting:
    """A tag as text, Markdown or table data."""

    __slots__ = ()

    def to_text(self: Tag, skip: str | None = None) -> str:
        """Return the text as a reader sees it.

        Blocks and `<br>` break lines, a blank line surrounds a `<p>`, and tabs separate cells.
        `<pre>` is kept as it is, and other white space collapses. Scripts, styles, the `<head>` and
        what is marked `hidden` or `display: none` are left out, unless that is the tag you call.

        Args:
            skip: A CSS selector for more to leave out, such as `"nav, .advert"`.
        """
        from tureen._extract.text.writer import to_text

        return to_text(self, skip)

    def to_markdown(self: Tag, skip: str | None = None) -> str:
        """Return what a reader sees as GitHub-flavoured Markdown.

        It has headings, emphasis, links, images, lists, quotes, code and tables. Text that looks
        like Markdown is escaped. URLs stay as written, so call `make_links_absolute()` first if
        you need them whole.

        Args:
            skip: A CSS selector for more to leave out, such as `"nav, .advert"`.
        """
        from tureen._extract.markdown.writer import to_markdown

        return to_markdown(self, skip)

    def to_rows(self: Tag) -> list[list[str]]:
        """Return a table's grid: a list of equally long lists of strings, header included.

        A cell that spans rows or columns is repeated in each. Hidden rows, cells and text are left
        out. Call it on a `<table>`, a part of one, or a tag that holds exactly one.

        Raises:
            ValueError: The tag holds no table, or several.
            LimitExceeded: The grid would have over 10 million cells. This is a ValueError too.
        """
        from tureen._extract.tables.records import to_rows

        return to_rows(self)

    def to_records(self: Tag) -> list[dict[str, str]]:
        """Return a table's rows as dicts keyed by its header, ready for `pandas.DataFrame`.

        Stacked headers join with a space. A repeated header gets a number ("Name 2"), and an empty
        or missing one its position ("column 3"). A title above the header and empty rows are left
        out. It finds the table, and fails, as `to_rows` does.
        """
        from tureen._extract.tables.records import to_records

        return to_records(self)

    def find_by_text(self: Tag, text: str | Pattern[str], name: Any = None) -> Tag | None:
        """Return the first innermost tag inside this one whose visible text matches, or None.

        Unlike `find(string=...)`, it sees text that runs across child tags.

        Args:
            text: A string that the tag's `to_text()` must contain, in which any white space matches
                any other. Or a compiled pattern to search it for.
            name: Consider only these tags. It takes what `find` takes as a name.
        """
        from tureen._extract.text.search import find_by_text

        return find_by_text(self, text, name)
