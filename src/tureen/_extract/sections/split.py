"""Cut all of a tag into sections, one for each heading that a reader sees."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Final

from tureen._core import Rows
from tureen._extract.sections.headings import MEDIA, rank_of
from tureen._extract.text.writer import TextWriter
from tureen._extract.view.lists import Numbering
from tureen._extract.view.roles import HEADINGS, HIDDEN, ROLES
from tureen._extract.view.view import View

if TYPE_CHECKING:
    from tureen.element import Tag

# A section that lies inside one of these reads the same without it.
_PLAIN: Final = frozenset(
    "article aside body center div footer form head header html main nav section span".split()
)
# Copying every ancestor of every section would be quadratic in a deep tree.
_MOST_ANCESTORS: Final = 24
_HIDING: Final = re.compile(r"(?i)display[\s:]*none|visibility")
_PERMALINKS: Final = frozenset({"#", "¶", "§", "🔗", "\u200b"})
_EDIT_LINK: Final = re.compile(r"(?i) ?\[ ?edit\b[^\[\]]{0,30}\]\Z")


class SectionRows:
    """The rows of one section.

    Attributes:
        headings: The texts of its heading and of those above it, outermost first.
        container: The tag that holds all that is copied.
    """

    def __init__(self, page: _Outline, headings: tuple[str, ...], start: int, stop: int) -> None:
        self.headings = headings
        self._page, self._start, self._stop = page, start, stop
        rows = page.rows
        #: The tags that it starts inside, innermost first, and that its copy needs.
        self._around: list[int] = []
        row = rows.parent(start)
        while row > 0 and rows.end(row) < page.end_of_content(stop):
            self._around.append(row)
            row = rows.parent(row)
        self.container: Tag = rows.node(max(row, 0))
        for _ in range(_MOST_ANCESTORS):
            if row < 0:
                break
            if page.affects_content(row):
                self._around.append(row)
                self.container = rows.node(max(rows.parent(row), 0))
            row = rows.parent(row)

    def rows(self, root: Tag) -> Rows:
        """The section's rows, below an empty tag."""
        source, start, stop = self._page.rows, self._start, self._stop
        rows = Rows(root)
        for row in reversed(self._around):
            rows.add_range(source, row, row + 1)
        shift = len(rows) - start
        rows.add_range(source, start, stop)
        rows.set_end(0, len(rows))
        for copied, row in enumerate(reversed(self._around), 1):
            rows.set_end(copied, min(source.end(row), stop) + shift)
        return rows

    def list_starts(self) -> Iterator[tuple[int, int]]:
        """The row of each copied <ol> that began earlier, and the number that it goes on from."""
        for copied, row in enumerate(reversed(self._around), 1):
            if self._page.rows.name(row) == "ol":
                yield copied, self._page.number_at(row, self._start)


def split(tag: Tag) -> list[SectionRows]:
    page = _Outline(tag)
    headings = page.headings()
    starts = [page.start_of(row) for row, _, _ in headings]
    stops = [*starts, len(page.rows)]
    pieces = []
    if page.has_content(0, stops[0]):
        pieces.append(SectionRows(page, (), 0 if page.has_content(0, 1) else 1, stops[0]))
    path: list[tuple[int, str]] = []
    for (_, rank, text), start, stop in zip(headings, starts, stops[1:], strict=True):
        path = [*(above for above in path if above[0] < rank), (rank, text)]
        pieces.append(SectionRows(page, tuple(text for _, text in path), start, stop))
    return pieces


class _Outline:
    def __init__(self, tag: Tag) -> None:
        self._view = view = View(tag)
        self.rows, self._roles = view.rows, view.roles
        writer = TextWriter(view)
        view.rows.visit(writer)
        self._texts, self._sources = writer.pieces, writer.sources
        words = [row for row, text in zip(self._sources, self._texts, strict=True) if text.strip()]
        self._content = sorted([*words, *self._seen(view.rows.named(MEDIA, 1))])
        self._numbers: dict[int, tuple[list[int], list[int]]] = {}

    def _seen(self, rows: list[int]) -> list[int]:
        return [row for row in rows if self._roles[row] != HIDDEN]

    def has_content(self, start: int, stop: int) -> bool:
        return bisect_left(self._content, start) < bisect_left(self._content, stop)

    def end_of_content(self, stop: int) -> int:
        """The row after the last word or picture before some row."""
        return self._content[bisect_left(self._content, stop) - 1] + 1

    def headings(self) -> list[tuple[int, int, str]]:
        """The row, the rank and the text of each heading that has words."""
        rows = self.rows
        ranks = {
            row: rank
            for row in self._seen(sorted({*rows.named(HEADINGS), *rows.having("role")}))
            if (rank := rank_of(rows.name(row), partial(rows.attribute, row)))
        }
        # An unclosed heading ends at the next one.
        stops = [*ranks, len(rows)][1:]
        return [
            (row, ranks[row], text)
            for row, stop in zip(ranks, stops, strict=True)
            if (text := self._title(row, min(stop, rows.end(row))))
        ]

    def _title(self, start: int, stop: int) -> str:
        rows, sources = self.rows, self._sources
        pieces = [
            self._texts[number]
            for number in range(bisect_left(sources, start), bisect_left(sources, stop))
            if self._texts[number].strip() not in _PERMALINKS
            or rows.name(rows.parent(sources[number])) != "a"
        ]
        return _EDIT_LINK.sub("", " ".join("".join(pieces).split()))

    def start_of(self, heading: int) -> int:
        """A section starts with the tags that open just before its heading."""
        row = heading
        while (above := self.rows.parent(row)) > 0 and not self.has_content(above, row):
            if self.rows.name(above) in ("html", "head", "body"):
                break
            row = above
        return row

    def affects_content(self, row: int) -> bool:
        """Whether a tag changes how its content reads, as <pre>, <ol> and <table> do."""
        rows, name = self.rows, self.rows.name(row)
        style = rows.attribute(row, "style") or ""
        if row == 0:  # It is seen whatever it is, so the copy must not let it hide its content.
            may_hide = name == "dialog" or ROLES.get(name) == HIDDEN or _HIDING.search(style)
            if rows.traits(0).is_document or may_hide or rows.has_attribute(0, "hidden"):
                return False
        return rows.traits(row).dialect.is_xml or name not in _PLAIN or bool(style)

    def number_at(self, numbered_list: int, row: int) -> int:
        """HTML, 4.4.8: the number of the item that a row is in, or else of the next one."""
        rows = self.rows
        if numbered_list not in self._numbers:
            items = self._seen([r for r in rows.children(numbered_list) if rows.name(r) == "li"])
            numbering, numbers = Numbering(self._view, numbered_list), []
            for item in items:
                numbering.take(item)
                numbers.append(numbering.current)
            numbers.append(numbering.number)
            self._numbers[numbered_list] = [rows.end(item) for item in items], numbers
        ends, numbers = self._numbers[numbered_list]
        return numbers[bisect_left(ends, row + 1)]
