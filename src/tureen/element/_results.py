"""The types of what `Tag`'s methods get out of a page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tureen import BeautifulSoup

JSON = dict[str, Any] | list[Any] | str | int | float | bool | None


class Section(NamedTuple):
    """One part of a page, as `get_sections()` lists it.

    Attributes:
        headings: The text of its heading and of those that it is under, outermost first.
        content: A copy of the page from that heading to the next.
    """

    headings: tuple[str, ...]
    content: BeautifulSoup
