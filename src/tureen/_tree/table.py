"""The column table: one row per node, in document order, with node objects made on demand."""

import weakref
from typing import Any

from tureen._support import lazy
from tureen._tree import collector
from tureen._tree.attributes import NO_ATTRIBUTES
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

    #: The first and last rows of the latest long chain of only children that was followed.
    known_chain = (0, -1)
    #: Whether any row has been opened. Until then the columns alone tell a row's relatives.
    has_open_rows = False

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
        self._loose_root: tuple[weakref.ref[Any], int] | None = None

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
        if self._loose_root is not None:
            self.hold_root()
            return self.node(row)
        name = self.names[row]
        if name.__class__ is str:
            node = _new_tag(self.traits[row].node_class)
            node._name_ = name
            node._contents_ = None
            node._open_ = False
        else:
            node = _new_string(name, self.values[row])
        node._table_ = self
        node._row_ = row
        node._parent_ = ...
        return self.nodes.setdefault(row, node)

    def loosen_root(self, source_size: int) -> None:
        """Refer to the root weakly until a second node is made.

        So far there is then no cycle, and a soup that was only searched in vain, printed or read
        as text is freed as soon as it is dropped.
        """
        if len(self.nodes) == 1:
            self._loose_root = weakref.ref(self.nodes.pop(0)), source_size

    def hold_root(self) -> None:
        """Put the root back in `nodes`. Code that reads that dict itself calls this first."""
        if (loose := self._loose_root) is not None:
            self.nodes[0] = loose[0]()
            self._loose_root = None
            collector.count(loose[1], loose[0])

    def stop(self, row: int) -> int:
        """The row after a closed subtree. Asking for the root's leaves deferred sizes unread."""
        return row + self.sizes[row] if row else len(self.names)

    def child_rows(self, row: int) -> list[int]:
        sizes, rows = self.sizes, []
        stop = row + sizes[row]
        row += 1
        while row < stop:
            rows.append(row)
            row += sizes[row]
        return rows

    def values_between(self, start: int, stop: int) -> list[Any]:
        values: Any = self.values
        return values[start:stop] if values.__class__ is list else values.between(start, stop)

    def forget_values(self, start: int, stop: int) -> None:
        """Free what some rows hold. They are left as empty tags and strings."""
        names, values = self.names, self.values
        for row in range(start, stop):
            values[row] = NO_ATTRIBUTES if names[row].__class__ is str else ""

    def slice(self, start: int, stop: int) -> "Table":
        """A table of some rows. Sizes are relative, so they need no change."""
        return Table(
            self.names[start:stop],
            self.values_between(start, stop),
            self.sizes[start:stop],
            self.traits[start:stop],
            self.positions and self.positions[start:stop],
        )

    def extend(self, source: "Table", start: int, stop: int) -> None:
        if source.positions or self.positions:
            self.positions = self.positions or [None] * len(self.names)
            self.positions += (source.positions or ())[start:stop] or [None] * (stop - start)
        self.names += source.names[start:stop]
        self.values += source.values_between(start, stop)
        self.sizes += source.sizes[start:stop]
        self.traits += source.traits[start:stop]

    def bind(self, node: Any, row: int = 0) -> None:
        """Make an existing object the node of a row, with no parent."""
        node._table_, node._row_, node._parent_ = self, row, None
        if self.names[row].__class__ is str:
            node._name_, node._contents_, node._open_ = self.names[row], None, False
        self.nodes[row] = node


class DeferredValues(dict[int, Any]):
    """A value column that a builder supplies a row at a time, as each is first read.

    Code above the table indexes a table's `values` by row alone, which is all that this allows.
    """

    def __missing__(self, row: int) -> Any:
        """Read a row. If it is kept, then by `setdefault`, as another thread may be quicker."""
        raise NotImplementedError

    def between(self, start: int, stop: int) -> list[Any]:
        return list(map(self.__getitem__, range(start, stop)))


class StringTable(Table):
    """The table of a string that stands alone.

    Edits make these by the thousand, and the collector visits every list, so they share most.
    """

    sizes, ups, positions, _loose_root = [1], [0], None, None

    def __init__(self, string: Any, text: str, traits: list[Traits]) -> None:
        self.names, self.values, self.traits = string._name_column, [text], traits
        self._string = string
        string._table_, string._row_, string._parent_ = self, 0, None

    @property
    def nodes(self) -> dict[int, Any]:  # type: ignore[override]
        return {0: self._string}

    def node(self, row: int) -> Any:
        return self._string
