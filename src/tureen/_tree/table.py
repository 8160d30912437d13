"""The column table: one row per node, in document order, with node objects made on demand."""

from collections.abc import Callable, Iterator
from typing import Any

from tureen._support import lazy
from tureen._tree.dialect import Traits

DOCUMENT_NAME = "[document]"

Position = tuple[int | None, int | None]

_new_tag = object.__new__
_new_string = str.__new__


class Table:
    """Columns of equal length. A closed tag's subtree is a contiguous range of rows.

    Attributes:
        names: A tag's name as an exact `str`, or a string's class.
        values: A tag's attributes (see `attributes`), or a string's text.
        sizes: The rows in each subtree. Out of date for an open tag.
        traits: See `Traits`.
        positions: Each row's place in the source, if the builder reports it.
        nodes: The node objects made so far, by row.
    """

    def __init__(
        self,
        names: list[Any],
        values: list[Any],
        sizes: list[int],
        traits: list[Traits],
        positions: list[Position | None] | None = None,
    ) -> None:
        self.names = names
        self.values = values
        self.sizes = sizes
        self.traits = traits
        self.positions = positions
        self.nodes: dict[int, Any] = {}

    @lazy
    def ups(self) -> list[int]:
        """Rows back to each row's parent, or 0 where the table holds none."""
        sizes = self.sizes[:]
        ups = [1] * len(sizes)
        ups[0] = 0
        for row, size in enumerate(sizes):
            if size > 2:  # A first child's 1 is already there.
                up = 1 + sizes[row + 1]
                while up < size:
                    ups[row + up] = up
                    up += sizes[row + up]
        return ups

    def node(self, row: int) -> Any:
        """The one node of a row. It is built inline, as this is the cost of every result."""
        node = self.nodes.get(row)
        if node is not None:
            return node
        name = self.names[row]
        if name.__class__ is str:
            node = _new_tag(self.traits[row].node_class)
            node._name = name
            node._contents = None
            node._open = False
        else:
            node = _new_string(name, self.values[row])
        node._table = self
        node._row = row
        node._parent = ...
        return self.nodes.setdefault(row, node)

    def stop(self, row: int) -> int:
        """The row after a closed subtree. Asking for the root's leaves deferred sizes unread."""
        return row + self.sizes[row] if row else len(self.names)

    def child_rows(self, row: int) -> Iterator[int]:
        sizes, stop = self.sizes, self.stop(row)
        row += 1
        while row < stop:
            yield row
            row += sizes[row]

    def slice(self, start: int, stop: int) -> "Table":
        """A table of some rows. Sizes are relative, so they need no change."""
        return Table(
            self.names[start:stop],
            self.values[start:stop],
            self.sizes[start:stop],
            self.traits[start:stop],
            self.positions and self.positions[start:stop],
        )

    def extend(self, source: "Table", start: int, stop: int) -> None:
        if source.positions or self.positions:
            self.positions = self.positions or [None] * len(self.names)
            self.positions += (source.positions or ())[start:stop] or [None] * (stop - start)
        self.names += source.names[start:stop]
        self.values += source.values[start:stop]
        self.sizes += source.sizes[start:stop]
        self.traits += source.traits[start:stop]

    def bind(self, node: Any, row: int = 0) -> None:
        """Make an existing object the node of a row, with no parent."""
        node._table, node._row, node._parent = self, row, None
        if self.names[row].__class__ is str:
            node._name, node._contents, node._open = self.names[row], None, False
        self.nodes[row] = node


class DeferredColumn:
    """A column that a builder supplies at first use, a row or a range at a time.

    It has the part of a list's interface that the code above the table uses.
    """

    __slots__ = ("_cells", "_read_range", "_read_row")

    def __init__(
        self,
        length: int,
        read_row: Callable[[int], Any],
        read_range: Callable[[int, int], list[Any]],
    ) -> None:
        self._cells: list[Any] = [None] * length
        self._read_row = read_row
        self._read_range = read_range

    def __getitem__(self, where: Any) -> Any:
        found = self._cells[where]
        if found is None:
            return self._read_row(where)
        if where.__class__ is slice and None in found:
            start, stop, _ = where.indices(len(self._cells))
            fresh = self._read_range(start, stop)
            return [new if old is None else old for old, new in zip(found, fresh, strict=True)]
        return found

    def __setitem__(self, where: Any, value: Any) -> None:
        self._cells[where] = value
