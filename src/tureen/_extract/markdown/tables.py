"""Tell a table of data from one that lays out a page, and arrange its cells for Markdown."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Final

from tureen._extract.tables.compact import needed_columns, signed_numbers
from tureen._extract.tables.grid import Cell, Grid
from tureen._extract.tables.header import header_lines, is_all_headings, joined_headings
from tureen._extract.view.roles import CODE_BLOCKS, HEADINGS, HIDDEN, LISTS
from tureen._extract.view.view import View
from tureen.exceptions import LimitExceeded

# What a cell holds at most.
_PLAIN: Final = 0
_PROSE: Final = 1
_PAGE: Final = 2
_ANOTHER_TABLE: Final = 3
_CONTENT: Final = {
    **dict.fromkeys([*LISTS, "blockquote", "hr"], _PROSE),
    **dict.fromkeys([*HEADINGS, *CODE_BLOCKS, "table"], _PAGE),
}
# A cell with more text than this, and than all the others, is an article.
_ARTICLE: Final = 1000
# A grid that is emptier than this would be nearly all padding.
_SLOTS_PER_CELL: Final = 50
# A heading is repeated over its columns only if that takes no more characters than this.
_MOST_REPEATED: Final = 2000


def data_grid(view: View, top: int) -> Grid | None:
    """A table's grid, or None if its cells are better written one after another."""
    if view.attribute(top, "role").strip().lower() in ("presentation", "none"):
        return None
    try:
        grid = Grid(view, top)
    except LimitExceeded:
        return None
    cells = grid.cells()
    columns = len(grid.starting_columns())
    if not cells or columns * len(grid.lines) > _SLOTS_PER_CELL * len(cells):
        return None
    for number, line in enumerate(grid.lines):
        if len(line) > 1:
            if number < grid.head_lines or is_all_headings(grid, number):
                return grid
            break
    has_headings = grid.head_lines > 0 or any(view.rows.name(cell.source) == "th" for cell in cells)
    is_frame = len(grid.lines) == 1 and not view.has_text(top)  # Such as two rounded corners.
    if (columns == 1 or is_frame) and not has_headings:
        return None
    return None if _is_layout(grid, view.text_length(top), has_headings) else grid


def _is_layout(grid: Grid, text_length: int, has_headings: bool) -> bool:
    """Whether a table's cells hold parts of a page, and too few of its lines look like records."""
    view = grid.view
    records = pages = 0
    has_prose = False
    for line in grid.lines:
        most = filled = 0
        for cell in line:
            content, length = _content(view, cell.source), view.text_length(cell.source)
            if content == _PROSE and has_headings:
                content = _PLAIN
            is_article = content != _PLAIN and length > max(_ARTICLE, text_length // 2)
            if is_article or content == _ANOTHER_TABLE:
                return True
            most, filled = max(most, content), filled + (length > 0)
        has_prose = has_prose or most == _PROSE
        pages += most == _PAGE
        records += most != _PAGE and filled > 1
    return records < 2 * pages or (has_prose and records < 2)


def _content(view: View, cell: int) -> int:
    most, paragraphs, lines = _PLAIN, 0, 0
    for row in range(cell + 1, view.rows.end(cell)):
        if view.roles[row] > HIDDEN:
            name = view.rows.name(row)
            paragraphs += name == "p"
            most = max(most, _CONTENT.get(name, _PROSE if paragraphs > 1 else _PLAIN))
            lines += name == "tr"
            if lines > 2:
                return _ANOTHER_TABLE
    return most


class Arranged:
    """A grid as Markdown can show it. Each figure has its sign, and no column is empty.

    Attributes:
        is_padding: Whether all but one column is empty, so that this is no table.
        titles: What stands above the header.
        rows: One header row, maybe blank, and then the rows with content. A span's text comes once,
            except in a stacked header, which is joined as `to_records` does.
    """

    def __init__(self, grid: Grid, write_cells: Callable[[list[int]], str]) -> None:
        self.titles: list[str] = []
        self.rows: list[list[str]] = []
        self._grid = grid
        self._texts: dict[int, str] = {}
        parts = signed_numbers(grid)
        written: list[Cell] = []
        for cell in grid.cells():
            if text := write_cells(parts.get(cell.source, [cell.source])):
                self._texts[cell.source] = text
                written.append(cell)
        self._columns = needed_columns(written)
        once = [self._row(line) for line in grid.lines]
        filled = [number for number, row in enumerate(once) if any(row)]
        header = header_lines(grid, filled)
        self.is_padding = len(self._columns) == 1 and not header and not parts
        if header:
            self.titles = [text for row in once[: header[0]] for text in row if text]
            self.rows = [self._stacked(header) if len(header) > 1 else once[header[0]]]
        elif filled:
            self.rows = [[""] * len(self._columns)]
        self.rows += [once[number] for number in filled if not header or number > header[-1]]

    def _row(self, line: list[Cell]) -> list[str]:
        row = [""] * len(self._columns)
        for cell in line:
            if cell.source in self._texts:
                row[bisect_left(self._columns, cell.left)] = self._texts[cell.source]
        return row

    def _stacked(self, header: list[int]) -> list[str]:
        tiers = [[""] * len(self._columns) for _ in header]
        for tier, number in enumerate(header):
            for cell in self._grid.lines[number]:
                if text := self._texts.get(cell.source):
                    start = bisect_left(self._columns, cell.left)
                    count = bisect_left(self._columns, cell.right) - start
                    if len(text) * count > max(_MOST_REPEATED, 40 * count):
                        count = 1
                    tiers[tier][start : start + count] = [text] * count
        return joined_headings(tiers, len(self._columns))
