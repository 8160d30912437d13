"""A subtree as numbered rows, for the algorithms that need its whole structure."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Set

from mypy_extensions import mypyc_attr

from tureen._core.columns import Columns
from tureen._core.cursor import Walk, walk
from tureen._core.dialect import Node
from tureen._core.table import Table


@mypyc_attr(allow_interpreted_subclasses=True)
class Visitor:
    """What `Rows.visit` calls."""

    def enter(self, row: int) -> bool:
        """A tag starts. Return False to skip what it holds, and its `leave`."""
        return True

    def leave(self, row: int) -> None:
        """A tag ends."""

    def text(self, row: int) -> None:
        """There is a string, of any kind."""


class Rows(Columns):
    """A private copy of a node and its descendants, edited or not. Row 0 is the node.

    `node` and `row_of` hold until the tree's structure changes.
    """

    def __init__(self, node: Node = None) -> None:
        super().__init__([], [], [], [])
        # For each run that the rows came from: its table, its first row there, and that row here.
        self._tables: list[Table] = []
        self._starts: list[int] = []
        self._offsets: list[int] = []
        self._rows_by_key: dict[tuple[Table, int], int] | None = None
        if node is not None:
            self.add(node)

    def add(self, node: Node) -> None:
        """Add a node and its descendants at the end."""
        self.add_walked(walk(node, True))

    def add_start(self, tag: Node) -> int:
        """Add a tag without its descendants, and return its row. `set_end` says what it holds."""
        row: int = tag._row_
        self._add_run(tag._table_, row, row + 1)
        self.size_column[-1] = 1
        return len(self.size_column) - 1

    def add_range(self, source: Rows, start: int, stop: int) -> None:
        """Add a range of other rows, as the tree has them, with the ends that they have there.

        A tag that goes on past the range ends with it.
        """
        shift = len(self.size_column) - start
        row, run = start, bisect_right(source._offsets, start) - 1
        while row < stop:
            end = min(source._end_of_run(run), stop)
            first = source._starts[run] + row - source._offsets[run]
            self._add_run(source._tables[run], first, first + end - row)
            row, run = end, run + 1
        for row in range(start, stop):
            self.size_column[row + shift] = min(source.size_column[row], stop - row)

    def add_walked(self, runs: Walk) -> None:
        sizes = self.size_column
        open_rows: list[int] = []  # The tree has no sizes for these.
        while True:
            self._add_run(runs.at_table, runs.run_start, runs.run_stop)
            if runs.run_link is not None and runs.run_link.is_open:
                open_rows.append(len(sizes) - 1)
            goes_on = runs.next_run()
            while len(open_rows) > (runs.open_depth if goes_on else 0):
                row = open_rows.pop()
                sizes[row] = len(sizes) - row
            if not goes_on:
                return

    def _add_run(self, table: Table, start: int, stop: int) -> None:
        count = len(self.name_column)
        is_joined = bool(self._tables) and self._tables[-1] is table
        if not (is_joined and self._starts[-1] + count - self._offsets[-1] == start):
            self._tables.append(table)
            self._starts.append(start)
            self._offsets.append(count)
        self.extend(table, start, stop)

    def node(self, row: int) -> Node:
        """The tree's own node for a row."""
        run = bisect_right(self._offsets, row) - 1 if len(self._offsets) > 1 else 0
        return self._tables[run].node(self._starts[run] + row - self._offsets[run])

    def row_of(self, node: Node) -> int:
        """A node's row, or -1 if it has none here."""
        table: Table = node._table_
        row: int = node._row_
        if len(self._tables) == 1:
            row -= self._starts[0]
            return row if table is self._tables[0] and 0 <= row < len(self.name_column) else -1
        if self._rows_by_key is None:
            self._rows_by_key = {
                (self._tables[run], self._starts[run] + own - self._offsets[run]): own
                for run in range(len(self._tables))
                for own in range(self._offsets[run], self._end_of_run(run))
            }
        return self._rows_by_key.get((table, row), -1)

    def made_nodes(self) -> list[tuple[int, Node]]:
        """Each node that has been made so far, with its row."""
        found = []
        for run, table in enumerate(self._tables):
            shift = self._starts[run] - self._offsets[run]
            for row in range(self._offsets[run], self._end_of_run(run)):
                if (node := table.made_node(row + shift)) is not None:
                    found.append((row, node))
        return found

    def _end_of_run(self, run: int) -> int:
        return self._offsets[run + 1] if run + 1 < len(self._offsets) else len(self.name_column)

    def named(self, names: Set[str], start: int = 0, stop: int = -1) -> list[int]:
        """The rows that have one of some names."""
        column = self.name_column
        return [r for r in range(start, len(column) if stop < 0 else stop) if column[r] in names]

    def without_templates(self, top: int = 0) -> list[int]:
        """A row and those inside it, but for what each <template> below it holds."""
        found, row, stop = [top], top + 1, self.end(top)
        while row < stop:
            found.append(row)
            row = self.end(row) if self.is_template(row) else row + 1
        return found

    def having(self, key: str) -> list[int]:
        """The rows that have an attribute."""
        return [
            row
            for row, traits in enumerate(self.traits_column)
            if traits.is_tag and self.has_attribute(row, key)
        ]

    def distinct_names(self) -> set[str]:
        names = set(self.name_column)
        names.discard("")
        return names

    def rename(self, row: int, name: str) -> None:
        self.name_column[row] = name

    def set_text(self, row: int, text: str) -> None:
        self.value_column[row] = text

    def set_end(self, row: int, end: int) -> None:
        self.size_column[row] = end - row
        self.forget_parents()

    def visit(self, visitor: Visitor, top: int = 0) -> None:
        """Show a visitor the rows inside `top`, in order."""
        sizes, traits = self.size_column, self.traits_column
        entered: list[int] = []
        row, end = top + 1, top + sizes[top]
        while True:
            if row >= end:
                if not entered:
                    return
                visitor.leave(entered.pop())
                outer = entered[-1] if entered else top
                end = outer + sizes[outer]
            elif not traits[row].is_tag:
                visitor.text(row)
                row += 1
            elif visitor.enter(row):
                entered.append(row)
                end = row + sizes[row]
                row += 1
            else:
                row += sizes[row]
