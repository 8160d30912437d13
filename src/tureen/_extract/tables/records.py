"""A table as rows of values, or as records keyed by its header."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, SupportsIndex, TypeVar

from tureen._extract.tables.compact import needed_columns, signed_numbers
from tureen._extract.tables.grid import TABLE_PARTS, Cell, Grid
from tureen._extract.tables.header import header_lines, is_all_headings, joined_headings
from tureen._extract.text.writer import visible_text
from tureen._extract.view.roles import HIDDEN
from tureen._extract.view.view import View
from tureen.exceptions import LimitExceeded

if TYPE_CHECKING:
    from tureen.element import Tag

T = TypeVar("T")

MAX_KEY_CHARACTERS: Final = 10_000_000
# A cell with one of these has something for `cell=` to read, even with no text.
_READABLE: Final = frozenset({"a", "img", "input", "svg", "video", "audio", "iframe"})


def to_rows(
    tag: Tag,
    cell: Callable[[Tag], object] | None = None,
    skip: str | None = None,
    compact: bool = False,
) -> list[list[Any]]:
    table = _Table(tag, cell, skip, compact)
    columns = table.columns if compact else table.grid.unskipped_columns()
    return table.texts(columns) if cell is None else table.values(columns, cell)


def to_records(
    tag: Tag,
    cell: Callable[[Tag], object] | None = None,
    skip: str | None = None,
    header: object = None,
    compact: bool = False,
) -> list[dict[str, Any]]:
    table = _Table(tag, cell, skip, compact)
    grid, columns = table.grid, table.columns
    texts = table.texts(columns)
    filled = [number for number, row in enumerate(texts) if any(row)]
    lines = header_lines(grid, filled) if header is None else _chosen(header, len(texts))
    keys = _keys([texts[number] for number in lines], len(columns))
    if cell is not None:
        filled = [n for n, row in enumerate(texts) if any(row) or table.is_readable(grid.lines[n])]
    last = max(lines, default=-1)
    numbers = [n for n in filled if n > last and not _repeats(grid, texts, n, lines)]
    rows: Sequence[Sequence[object]] = texts
    if cell is not None:
        rows = table.values(columns, cell, numbers)
    return [dict(zip(keys, rows[number], strict=True)) for number in numbers]


class _Table:
    """A grid with its cells' text. `columns` are those that a record has."""

    def __init__(self, tag: Tag, cell: object, skip: str | None, compact: bool) -> None:
        if cell is not None and not callable(cell):
            raise TypeError(
                "cell must be a function that takes a cell's tag, such as "
                f"lambda td: td.to_text(), not {type(cell).__name__}."
            )
        self.grid = grid = _grid_of(tag, skip)
        cells = grid.cells()
        self._texts = {one.source: visible_text(grid.view, one.source).strip() for one in cells}
        #: The cells that give no value: the signs that joined a number.
        self._dropped: set[int] = set()
        if not compact:
            self.columns = grid.starting_columns()
            return
        parts = signed_numbers(grid)
        joined = {at: "".join([self._texts[part] for part in parts[at]]) for at in parts}
        self._texts.update(joined)
        self._dropped = {source for source in parts if not parts[source]}
        self.columns = needed_columns(
            [
                one
                for one in cells
                if self._texts[one.source] or (cell is not None and self.is_readable([one]))
            ]
        )

    def is_readable(self, cells: list[Cell]) -> bool:
        view = self.grid.view
        return any(
            view.roles[row] != HIDDEN
            for cell in cells
            for row in view.rows.named(_READABLE, cell.source, view.rows.end(cell.source))
        )

    def texts(self, columns: list[int]) -> list[list[str]]:
        return self._spread(columns, self._texts, "")

    def values(
        self, columns: list[int], read: Callable[[Tag], object], numbers: list[int] | None = None
    ) -> list[list[object]]:
        """Call `read` once for each cell that has a slot in the lines wanted, or else in any."""
        view = self.grid.view
        own = {source: source for source in self._texts if source not in self._dropped}
        sources = self._spread(columns, own, -1)
        found: dict[int, object] = {-1: None}
        rows: list[list[object]] = [[] for _ in sources]
        for number in range(len(sources)) if numbers is None else numbers:
            for source in sources[number]:
                if source not in found:
                    found[source] = read(view.tag(source))
                rows[number].append(found[source])
        return rows

    def _spread(self, columns: list[int], values: dict[int, T], missing: T) -> list[list[T]]:
        """Put each cell's value in all the slots that it covers."""
        grid = self.grid
        rows = [[missing] * len(columns) for _ in grid.lines] if columns else []
        has_all_columns = len(columns) == grid.width
        for number, line in enumerate(grid.lines if columns else []):
            for cell in line:
                start, stop = cell.left, cell.right
                if not has_all_columns:
                    start, stop = bisect_left(columns, start), bisect_left(columns, stop)
                value = values.get(cell.source, missing)
                if cell.height == 1 and stop - start == 1:
                    rows[number][start] = value
                else:
                    for row in rows[number : number + cell.height]:
                        row[start:stop] = [value] * (stop - start)
        return rows


def _grid_of(tag: Tag, skip: str | None) -> Grid:
    """The grid of a table or a part of one, or else of the only table inside the tag."""
    view = View(tag, skip)
    rows = view.rows
    if rows.name(0) in TABLE_PARTS:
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
    if tag.find("table") is not None:
        raise ValueError(f"{where} holds only hidden tables. To read one, pick it with find().")
    raise ValueError(f"{where} is not a <table>, and holds none.")


def _chosen(header: object, count: int) -> list[int]:
    """The lines that `header=` names."""
    given = (
        list(header)
        if isinstance(header, Sequence) and not isinstance(header, str | bytes)
        else [header]
    )
    numbers: list[int] = []
    for number in given:
        if isinstance(number, bool) or not isinstance(number, SupportsIndex):
            raise TypeError(
                "header must be a row's number or a list of them, such as 0 or [0, 1], not "
                f"{number!r}. For a table with no header, pass []."
            )
        numbers.append(operator.index(number))
        if not 0 <= numbers[-1] < count:
            raise ValueError(
                f"header names row {number}, but the table has {count} rows, counted from 0."
            )
    return numbers


def _repeats(grid: Grid, texts: list[list[str]], number: int, header: list[int]) -> bool:
    """Whether a line is the header again, as long tables have it on each page."""
    for above in header[:8]:
        if texts[number] == texts[above]:
            name = grid.view.rows.name
            names = [[name(cell.source) for cell in grid.lines[at]] for at in (number, above)]
            return names[0] == names[1] or is_all_headings(grid, number)
    return False


def _keys(tiers: list[list[str]], width: int) -> list[str]:
    """Number the repeated and the empty headings, never taking another column's own name."""
    if sum([len(text) for tier in tiers for text in tier]) > MAX_KEY_CHARACTERS:
        raise LimitExceeded(
            f"This table's header would give keys of over {MAX_KEY_CHARACTERS:,} characters in "
            "all. Read it with to_rows(), or pass header=[]."
        )
    headings = joined_headings(tiers, width)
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
