"""Undo the typesetting of financial tables: spacer columns, and signs in cells of their own."""

import re
from typing import Final

from tureen._extract.tables.grid import Cell, Grid
from tureen._extract.text.writer import visible_text

_CURRENCY: Final = r"(?:[A-Z]{0,2}\$|[¢£¥₹€₩₪₱₽₺₫฿])"
_OPENS: Final = re.compile(rf"\(?\s*{_CURRENCY}\s*\(?|\(")
_CLOSES: Final = re.compile(rf"\)?\s*[%‰]\s*\)?|\)|\)?\s*{_CURRENCY}")
_NUMBER: Final = re.compile(r"[^\w]{0,4}(?:\d.*)?", re.DOTALL)
# The most text that a cell with only a sign has.
_SHORT: Final = 4


def signed_numbers(grid: Grid) -> dict[int, list[int]]:
    """Join lone signs to their numbers.

    Returns:
        For a number's cell, the cells that make it up, in order. For a sign's cell, no cells.
    """
    view = grid.view
    parts: dict[int, list[int]] = {}
    labelled: set[int] | None = None
    for line in grid.lines:
        signs = {cell.source: sign for cell in line if (sign := _sign(grid, cell))}
        if not signs:
            continue
        if labelled is None:
            labelled = _columns_with_headings(grid)
        cells = [cell for cell in line if view.has_text(cell.source)]
        number = -1
        for at, cell in enumerate(cells):
            sign = signs.get(cell.source, "")
            if not sign:
                number = cell.source if _is_number(grid, cell) else -1
            elif _has_its_own_heading(cell, sign, labelled):
                number = -1
            elif _OPENS.fullmatch(sign) and (ahead := _number_after(grid, cells, at, signs)) >= 0:
                parts.setdefault(ahead, [ahead]).insert(-1, cell.source)
                parts[cell.source] = []
            elif number >= 0 and _CLOSES.fullmatch(sign):
                parts.setdefault(number, [number]).append(cell.source)
                parts[cell.source] = []
    return parts


def _sign(grid: Grid, cell: Cell) -> str:
    if not 0 < grid.view.text_length(cell.source) <= _SHORT:
        return ""
    text = visible_text(grid.view, cell.source).strip()
    if text[-1:].isalnum():
        return ""
    return text if _OPENS.fullmatch(text) or _CLOSES.fullmatch(text) else ""


def _is_number(grid: Grid, cell: Cell) -> bool:
    """Whether a cell has a figure, or a dash in place of one."""
    if grid.view.text_length(cell.source) > 40:
        return False
    return _NUMBER.fullmatch(visible_text(grid.view, cell.source).strip()) is not None


def _number_after(grid: Grid, cells: list[Cell], at: int, signs: dict[int, str]) -> int:
    """The number that an opening sign belongs to, or -1. In "5 | € | 6 | €" there is none."""
    last = signs.get(cells[-1].source, "")
    if last == signs[cells[at].source] and at and cells[at - 1].right == cells[at].left:
        if cells[at - 1].source not in signs and _is_number(grid, cells[at - 1]) and last != "$":
            return -1
    for cell in cells[at + 1 : at + 3]:
        if cell.source not in signs:
            return cell.source if _is_number(grid, cell) else -1
    return -1


def _has_its_own_heading(cell: Cell, sign: str, labelled: set[int]) -> bool:
    """Whether a sign and the number beside it are named apart. A sign under "Unit" is a value."""
    beside = cell.right if _OPENS.fullmatch(sign) else cell.left - 1
    return cell.left in labelled and beside in labelled


def _columns_with_headings(grid: Grid) -> set[int]:
    """The columns that the first full line names one by one."""
    for line in grid.lines:
        cells = [cell for cell in line if grid.view.has_text(cell.source)]
        if len(cells) > 1:
            if any(_sign(grid, cell) for cell in cells if grid.view.rows.name(cell.source) != "th"):
                break
            return {cell.left for cell in cells if cell.right - cell.left == 1}
    return set()


def needed_columns(cells: list[Cell]) -> list[int]:
    """The fewest columns that give each cell a slot, so that cells that overlap line up."""
    starts: dict[int, int] = {}
    for cell in cells:
        starts[cell.right] = max(starts.get(cell.right, 0), cell.left)
    columns: list[int] = []
    for right in sorted(starts):
        if not columns or columns[-1] < starts[right]:
            columns.append(right - 1)
    return columns
