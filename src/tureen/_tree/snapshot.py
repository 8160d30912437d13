"""Gather a subtree's runs into one table, for the algorithms that need its whole structure."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._tree import attributes, walk
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import PageElement


class Snapshot:
    """A node and its descendants as closed rows, edited or not. Row 0 is the node.

    `table` has columns of its own, but shares attribute dicts with the tree.
    """

    __slots__ = ("_offsets", "_runs", "table")

    def __init__(self, node: PageElement, within: Table | None = None) -> None:
        open_spans: list[tuple[int, int]] = []
        if node._open_:
            self._runs = list(walk.runs((node,), open_spans, within))
        else:
            self._runs = walk.own_run(node)
        self._join_runs(open_spans)

    def _join_runs(self, open_spans: list[tuple[int, int]]) -> None:
        """Make the table. `open_spans` are the rows of the open tags, whose sizes are stale."""
        source, start, stop = self._runs[0]
        table = self.table = source.slice(start, stop)
        self._offsets = [0]
        for source, start, stop in self._runs[1:]:
            self._offsets.append(len(table.names))
            table.extend(source, start, stop)
        for start, stop in open_spans:
            table.sizes[start] = stop - start

    def node(self, row: int) -> Any:
        """The tree's own node for a row of the snapshot."""
        run = bisect_right(self._offsets, row) - 1
        source, start, _ = self._runs[run]
        return source.node(start + row - self._offsets[run])

    def existing_nodes(self) -> Iterator[tuple[int, Any]]:
        """Each node object that has been made so far, with its row in the snapshot."""
        for offset, (source, start, stop) in zip(self._offsets, self._runs, strict=True):
            source.hold_root()
            nodes = source.nodes
            for row in filter(nodes.__contains__, range(start, stop)):
                yield offset + row - start, nodes[row]

    def forget_sources(self) -> None:
        """Let the tables that the rows came from drop them."""
        for source, start, stop in self._runs:
            source.forget_values(start, stop)


def are_equal(one: PageElement, other: PageElement) -> bool:
    """Whether two subtrees have the same shape, names, attributes and text."""
    if not (one._open_ or other._open_) and _length(one) != _length(other):
        return False
    a, b = Snapshot(one).table, Snapshot(other).table
    if a.sizes != b.sizes:
        return False
    for row, (name, twin) in enumerate(zip(a.names, b.names, strict=True)):
        is_tag = name.__class__ is str
        if name != twin and (is_tag or twin.__class__ is str):
            return False
        if a.values[row] != b.values[row] and not (is_tag and _seen(a, row) == _seen(b, row)):
            return False
    return True


def _length(closed: PageElement) -> int:
    return closed._table_.stop(closed._row_) - closed._row_


def _seen(table: Table, row: int) -> dict[str, Any]:
    return dict(attributes.as_seen(table.names[row], table.values[row], table.traits[row].dialect))
