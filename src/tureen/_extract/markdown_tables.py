"""Tell a table of data from one that lays out a page, and arrange its cells for Markdown."""

from collections.abc import Callable

from tureen._extract.grid import Grid
from tureen._extract.roles import CODE_BLOCKS, HEADINGS, LISTS
from tureen._extract.visibility import View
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
    cells = [cell.source for line in grid.lines for cell in line]
    columns = len(grid.starting_columns())
    if not cells or columns * len(grid.lines) > _SLOTS_PER_CELL * len(cells):
        return None
    first_split = next((n for n, line in enumerate(grid.lines) if len(line) > 1), None)
    if first_split is not None and grid.is_heading_line(first_split):
        return grid
    has_headings = grid.head_lines > 0 or any(view.names[cell] == "th" for cell in cells)
    if columns == 1 and not has_headings:
        return None
    return None if any(_holds_layout(view, cell, has_headings) for cell in cells) else grid


def _holds_layout(view: View, cell: int, has_headings: bool) -> bool:
    telltales = _PAGE_PARTS if has_headings else _PROSE
    paragraphs = 0
    for row in view.seen_rows(cell + 1, cell + view.sizes[cell]):
        paragraphs += view.names[row] == "p"
        if view.names[row] in telltales:
            return True
    return paragraphs > 1 and not has_headings


def cell_rows(grid: Grid, write_cell: Callable[[int], str]) -> list[list[str]]:
    """The rows that have content, after a header that may be blank. A span's text comes once."""
    position = {column: at for at, column in enumerate(grid.starting_columns())}
    rows: list[list[str]] = []
    for number, line in enumerate(grid.lines):
        row = [""] * len(position)
        for cell in line:
            row[position[cell.left]] = write_cell(cell.source)
        if any(row):
            if not rows and not grid.is_heading_line(number):
                rows.append([""] * len(position))
            rows.append(row)
    return rows
