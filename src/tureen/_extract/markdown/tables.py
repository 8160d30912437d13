"""Tell a table of data from one that lays out a page, and arrange its cells for Markdown."""

from bisect import bisect_left
from collections.abc import Callable

from tureen._extract.tables.grid import Grid
from tureen._extract.tables.records import header_lines, joined_headings
from tureen._extract.view.roles import CODE_BLOCKS, HEADINGS, LISTS
from tureen._extract.view.view import View
from tureen.exceptions import LimitExceeded

_PAGE_PARTS = HEADINGS | CODE_BLOCKS | {"table"}
_PROSE = _PAGE_PARTS | LISTS | {"blockquote", "hr"}
# A grid that is emptier than this would be nearly all padding.
_SLOTS_PER_CELL = 50


def data_grid(view: View, top: int) -> Grid | None:
    """A table's grid, or None if its cells are better written one after another."""
    if view.attribute(top, "role").strip().lower() in ("presentation", "none"):
        return None
    try:
        grid = Grid(view, top)
    except LimitExceeded:
        return None
    every_cell = (cell.source for line in grid.lines for cell in line)
    cells = [cell for cell in every_cell if cell not in view.skipped_cells]
    columns = len(grid.starting_columns())
    if not cells or columns * len(grid.lines) > _SLOTS_PER_CELL * len(cells):
        return None
    first_split = next((n for n, line in enumerate(grid.lines) if len(line) > 1), None)
    if first_split is not None and grid.is_heading_line(first_split):
        return grid
    has_headings = grid.head_lines > 0 or any(view.rows.name(cell) == "th" for cell in cells)
    if columns == 1 and not has_headings:
        return None
    return None if any(_holds_layout(view, cell, has_headings) for cell in cells) else grid


def _holds_layout(view: View, cell: int, has_headings: bool) -> bool:
    telltales = _PAGE_PARTS if has_headings else _PROSE
    paragraphs = 0
    for row in view.seen_rows(cell + 1, view.rows.end(cell)):
        paragraphs += view.rows.name(row) == "p"
        if view.rows.name(row) in telltales:
            return True
    return paragraphs > 1 and not has_headings


def arrange(grid: Grid, write_cell: Callable[[int], str]) -> tuple[list[str], list[list[str]]]:
    """The titles above the header, and then one header row, maybe blank, and the rows with content.

    A span's text comes once, except in a stacked header, which is joined as `to_records` does.
    """
    columns = grid.starting_columns()
    once = [[""] * len(columns) for _ in grid.lines]
    repeated = [row[:] for row in once]
    for number, line in enumerate(grid.lines):
        for source, left, right, height in line:
            if source not in grid.view.skipped_cells and (text := write_cell(source)):
                start, stop = bisect_left(columns, left), bisect_left(columns, right)
                once[number][start] = text
                for row in repeated[number : number + height]:
                    row[start:stop] = [text] * (stop - start)
    header = header_lines(grid, repeated)
    if not header:
        body = list(filter(any, once))
        return [], [[""] * len(columns), *body] if body else []
    titles = [text for row in once[: header[0]] for text in row if text]
    stacked = [repeated[number] for number in header]
    head = joined_headings(stacked, len(columns)) if len(header) > 1 else once[header[0]]
    return titles, [head, *filter(any, once[header[-1] + 1 :])]
