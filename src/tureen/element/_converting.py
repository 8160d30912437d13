# mypy: disable-error-code="misc"
"""A tag as text, Markdown or table data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tureen._extract.text import visible_text
from tureen._extract.visibility import View

if TYPE_CHECKING:
    from tureen.element import Tag


class Converting:
    """A tag as text, Markdown or table data."""

    __slots__ = ()

    def to_text(self: Tag, skip: str | None = None) -> str:
        """Return the text as a reader sees it.

        Blocks and <br> break lines, a blank line surrounds a <p>, and tabs separate cells. <pre>
        is kept as it is, and other white space collapses. Scripts, styles, the <head> and what is
        marked `hidden` or `display: none` are left out, unless that is the very tag you call.

        Args:
            skip: A CSS selector for more to leave out, such as `"nav, .advert"`.
        """
        return visible_text(View(self, skip))
