"""Find the lines of a grid that name its columns. When in doubt, a line is data."""

import re
from itertools import groupby, pairwise
from typing import Final

from tureen._extract.tables.grid import Cell, Grid
from tureen._extract.text.writer import visible_text
from tureen._extract.view.view import View

_FIGURE: Final = re.compile(r"\W*\d[\d\s.,]*\W*")
_AMOUNT: Final = re.compile(r"\W*(?!\d{4}$)\d")
_DIGIT: Final = re.compile(r"\d")
_YEAR: Final = re.compile(r"(?:1[5-9]|20)\d\d")
# How many lines to look at, to learn what the data is like.
_SAMPLE: Final = 12


def header_lines(grid: Grid, filled: list[int]) -> list[int]:
    """Of the lines that are not empty, those of the header. Only titles come before them."""
    titles = 0
    while titles < len(filled) and _is_banner(grid, filled[titles]):
        titles += 1
    if titles == len(filled) or not _starts_a_header(grid, filled[titles:]):
        # A lone heading over all the columns is their header, as nothing else names them.
        if titles and (filled[0] < grid.head_lines or is_all_headings(grid, filled[0])):
            return filled[:1]
        return [] if titles else _typeset_header(grid, filled)
    header = [filled[titles]]
    for number in filled[titles + 1 :]:
        if not _continues(grid, header, number, filled[-1]):
            break
        header.append(number)
    return header


def _typeset_header(grid: Grid, filled: list[int]) -> list[int]:
    """Bold lines of words or years over columns of figures, as filings write them with no <th>."""
    view = grid.view
    lines = (
        [cell for cell in grid.lines[number] if view.has_text(cell.source)]
        for number in filled[: 2 * _SAMPLE]
    )
    header: list[list[Cell]] = []
    for cells in lines:
        # A label in the first column alone, such as "Assets:", starts the data.
        if not (cells and cells[-1].left and all(_is_bold(view, cell.source) for cell in cells)):
            break
        if _has_figures(grid, cells):
            break
        header.append(cells)
    else:
        return []
    if not header:
        return []
    below = [cell for line in (cells, *lines) for cell in line]
    texts = [(cell.left, visible_text(view, cell.source).strip()) for cell in below]
    worded = [(left, text) for left, text in texts if any(map(str.isalnum, text))]
    if _mostly([_FIGURE.fullmatch(text) for left, text in worded if left]):
        return filled[: len(header)]
    # One column of dates or amounts will do, under words that are plainly neither.
    names = {cell.left: visible_text(view, cell.source).strip() for cell in header[-1]}
    if len(names) > 1 and not any(_AMOUNT.match(name) for name in names.values()):
        for column in [left for left, name in names.items() if not _DIGIT.search(name)][:_SAMPLE]:
            values = [_DIGIT.search(text) for left, text in worded if left == column]
            if len(values) > 1 and _mostly(values):
                return filled[: len(header)]
    return []


def _mostly(matches: list[re.Match[str] | None]) -> bool:
    return 2 * matches.count(None) < len(matches)


def _is_bold(view: View, cell: int) -> bool:
    """Whether a cell's first words are."""
    rows = view.rows
    row = [*view.worded_strings(cell), cell][0]
    while row >= 0 and rows.name(row) != "table":
        style = view.styles.get(row)
        if style is not None and style.is_bold is not None:
            return style.is_bold
        if rows.name(row) in ("b", "strong"):
            return True
        row = rows.parent(row)
    return False


def _is_banner(grid: Grid, number: int) -> bool:
    """Whether a line of a wider table has one cell, as a title or a section's name does."""
    line = grid.lines[number]
    if not grid.has_columns or len(line) != 1 or line[0].left:
        return False
    return not any(
        cell.height > number - above
        for above in range(max(number - _SAMPLE, 0), number)
        for cell in grid.lines[above]
    )


def _is_heading(grid: Grid, cell: Cell) -> bool:
    """Whether a cell could name its column."""
    view = grid.view
    if view.rows.name(cell.source) != "th":
        return view.attribute(cell.source, "role") == "columnheader"
    return not view.attribute(cell.source, "scope").lower().startswith("row")


def is_all_headings(grid: Grid, number: int) -> bool:
    """Whether a line is made of <th> cells and empty corners."""
    view, line = grid.view, grid.lines[number]
    others = [cell for cell in line if view.rows.name(cell.source) != "th"]
    if not others:
        return bool(line)
    # One <th> and then empty cells is a row of data with nothing filled in.
    if others[-1] is line[-1] and len(line) - len(others) < 2:
        return False
    return not any(view.has_text(cell.source) for cell in others)


def _has_figures(grid: Grid, cells: list[Cell]) -> bool:
    texts = [visible_text(grid.view, cell.source).strip() for cell in cells]
    return any(_FIGURE.fullmatch(text) and not _YEAR.fullmatch(text) for text in texts)


def _starts_a_header(grid: Grid, numbers: list[int]) -> bool:
    number = numbers[0]
    line = grid.lines[number]
    has_body = numbers[-1] >= grid.head_lines
    if is_all_headings(grid, number) or (number < grid.head_lines and has_body):
        return True
    headings = [cell for cell in line if _is_heading(grid, cell)]
    if any(grid.view.attribute(cell.source, "scope").lower() == "col" for cell in headings):
        return True
    if _has_figures(grid, [cell for cell in line if cell not in headings[:_SAMPLE]][:_SAMPLE]):
        return False
    if not headings:
        return number < grid.head_lines
    # A <th> names its column if <td> cells are under it. Over other <th> cells, it names its row.
    later = [grid.lines[at] for at in numbers[1:_SAMPLE] if not _is_banner(grid, at)]
    columns = {cell.left for cell in headings}
    under: dict[int, set[str]] = {}
    for cells in later:
        for cell in cells:
            if cell.left in columns:
                under.setdefault(cell.left, set()).add(grid.view.rows.name(cell.source))
    return {"td"} in under.values() or (not later and number < grid.head_lines)


def _continues(grid: Grid, header: list[int], number: int, last: int) -> bool:
    """Whether a line is another tier of a header, and not the first line of data."""
    line = grid.lines[number]
    if header[0] < grid.head_lines <= number or _is_banner(grid, number):
        return False
    # A <thead> that holds every line was never closed, and so says nothing.
    is_in_head = number < grid.head_lines <= last
    is_marked = is_all_headings(grid, number)
    if not (is_marked or is_in_head):
        return False
    if _is_called_for(grid, header, number):
        return True
    has_empty_corner = not grid.view.has_text(line[0].source) if line else False
    if has_empty_corner and (is_marked or not _has_figures(grid, line)):
        return True
    if not is_marked or _has_figures(grid, line):
        return False
    above = [visible_text(grid.view, cell.source) for cell in grid.lines[header[-1]]]
    # Headings that repeat, or are missing, need a second tier to tell their columns apart.
    return is_in_head or (
        number < last and ("" in above[1:] or any(a == b for a, b in pairwise(above)))
    )


def _is_called_for(grid: Grid, header: list[int], number: int) -> bool:
    """Whether a heading reaches down into a line, or spans columns that the line tells apart."""
    lefts = {cell.left for cell in grid.lines[number]}
    for above in header[-_SAMPLE:]:
        for cell in grid.lines[above]:
            if above + cell.height > number:
                return True
            if above == header[-1] and not lefts.isdisjoint(range(cell.left + 1, cell.right)):
                return True
    return False


def joined_headings(rows: list[list[str]], width: int) -> list[str]:
    """Each column's stacked headings, on one line. A cell that spans several lines counts once."""
    columns = [[row[at] for row in rows] for at in range(width)]
    return [
        " ".join([word for text, _ in groupby(one) for word in text.split()]) for one in columns
    ]
