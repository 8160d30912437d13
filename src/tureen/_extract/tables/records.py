"""A table as rows of strings, or as records keyed by its header."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from tureen._extract.tables.grid import ROW_GROUPS, Grid
from tureen._extract.text.writer import visible_text
from tureen._extract.view.roles import HIDDEN
from tureen._extract.view.view import View

if TYPE_CHECKING:
    from tureen.element import Tag


def to_rows(tag: Tag) -> list[list[str]]:
    return _texts(_grid_of(tag))


def to_records(tag: Tag) -> list[dict[str, str]]:
    grid = _grid_of(tag)
    rows = _texts(grid)
    columns = grid.starting_columns()
    if len(columns) < grid.width:
        rows = [[row[column] for column in columns] for row in rows]
    header = header_lines(grid, rows)
    heading_rows = [rows[number] for number in header]
    keys = _distinct(joined_headings(heading_rows, len(columns)))
    repeats = set(map(tuple, heading_rows))
    return [
        dict(zip(keys, row, strict=True))
        for number, row in enumerate(rows)
        if (not header or number > header[-1])
        and any(row)
        and not (tuple(row) in repeats and grid.is_heading_line(number))
    ]


def _grid_of(tag: Tag) -> Grid:
    """The grid of a table or a part of one, or else of the only table inside the tag."""
    view = View(tag)
    rows = view.rows
    if rows.name(0) in ("table", "tr", *ROW_GROUPS):
        return Grid(view, 0)
    tables: list[int] = []
    for row in rows.named({"table"}):
        if view.roles[row] != HIDDEN and (not tables or row >= rows.end(tables[-1])):
            tables.append(row)
    if len(tables) == 1:
        return Grid(view, tables[0])
    where = "This document" if tag.name == "[document]" else f"This <{tag.name}>"
    if tables:
        raise ValueError(
            f"{where} holds {len(tables)} tables. Pick one with find() or select_one(), or loop "
            "over find_all('table')."
        )
    if rows.name(0) not in ("td", "th") and (loose_rows := Grid(view, 0)).lines:
        return loose_rows
    if "table" in rows.distinct_names():
        raise ValueError(f"{where} holds only hidden tables. To read one, pick it with find().")
    raise ValueError(f"{where} is not a <table>, and holds none.")


def _texts(grid: Grid) -> list[list[str]]:
    view = grid.view
    rows = [[""] * grid.width for _ in grid.lines] if grid.width else []
    for number, line in enumerate(grid.lines):
        for source, left, right, height in line:
            text = visible_text(view, source).strip()
            if height == right - left == 1:
                rows[number][left] = text
            else:
                repeated = [text] * (right - left)
                for row in rows[number : number + height]:
                    row[left:right] = repeated
    return rows


def header_lines(grid: Grid, rows: list[list[str]]) -> list[int]:
    """The lines that name the columns. Only titles and empty lines come before them."""
    titles: list[int] = []
    header: list[int] = []
    filled = [number for number, row in enumerate(rows) if any(row)]
    for number in filled:
        if header and header[0] < grid.head_lines <= number:
            return header
        if _is_banner(grid, rows, number):
            if header:
                break
            titles.append(number)
        elif grid.is_heading_line(number):
            header.append(number)
        else:
            break
    else:
        if header and header[0] >= grid.head_lines:
            return _first_tier(grid, header)
    # A lone heading over all the columns is their header, as nothing else names them.
    return header or [number for number in titles[:1] if grid.is_heading_line(number)]


def _is_banner(grid: Grid, rows: list[list[str]], number: int) -> bool:
    """Whether a line of a wider table has one cell, as a title or a section's name does."""
    row, line = rows[number], grid.lines[number]
    if len(row) < 2 or len(line) != 1 or line[0].left:
        return False
    return set(row) <= {row[0], ""}


def _first_tier(grid: Grid, header: list[int]) -> list[int]:
    """In a table of nothing but <th>, the header is the first line and those its spans call for."""
    last = header[0]
    for number in header:
        if number <= last:
            for cell in grid.lines[number]:
                is_group = cell.right - cell.left > 1
                last = max(last, number + cell.height - 1 + is_group)
    return [number for number in header if number <= last]


def joined_headings(rows: list[list[str]], width: int) -> list[str]:
    """Each column's stacked headings, on one line. A cell that spans several lines counts once."""
    columns = ([row[at] for row in rows] for at in range(width))
    return [" ".join(word for text, _ in groupby(one) for word in text.split()) for one in columns]


def _distinct(headings: list[str]) -> list[str]:
    """Number the repeated and the empty headings, never taking another column's own name."""
    taken = set(headings)
    counts: dict[str, int] = {}
    keys: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        key = stem = heading or f"column {position}"
        if not heading or heading in keys:
            while key in taken:
                counts[stem] = counts.get(stem, 1) + 1
                key = f"{stem} {counts[stem]}"
        taken.add(key)
        keys[key] = None
    return list(keys)
