"""The table that a tree's nodes live in, and the links that edits lay over it.

A tag is closed while its subtree is exactly its range of rows. An edit of its children opens it
and its ancestors. Each child of an open tag has a link, which alone tells its relatives.
"""

from __future__ import annotations

import sys
import threading
from typing import Final

from tureen._core.columns import NO_ATTRIBUTES, Columns, Position, Value
from tureen._core.dialect import Node, Traits

DOCUMENT_NAME: Final = "[document]"
#: What a node's class must have room for. The final underscores leave `_row` free for users.
NODE_SLOTS: Final = ("__dict__", "__weakref__", "_row_", "_table_")
TAG_SLOTS: Final = (*NODE_SLOTS, "_name_")

#: Held to publish what a read has built, so that threads that race all get the same object.
publishing: Final = threading.RLock()
# With the GIL, no thread comes between a test and a store that have no call between them.
HAS_GIL: Final[bool] = getattr(sys, "_is_gil_enabled", lambda: True)()

# These make a node without running a constructor.
blank_tag: Final = object.__new__
blank_string: Final = str.__new__
_NO_NODES: Final[list[Node]] = []
_NO_LINKS: Final[list[Link | None]] = []
_NO_VALUE: Final[list[Value]] = [NO_ATTRIBUTES]
_ONE: Final = [1]
_ONE_IN_ONE: Final = [2, 1]


class Watch:
    """What a remembered result depends on. Make each one once, as a constant.

    Args:
        tags: Which tags of these names there are, and where. None means every node, text too.
        attributes: These attributes, on any tag, and where those tags are. None means all.
    """

    def __init__(self, tags: frozenset[str] | None, attributes: frozenset[str] | None) -> None:
        self.tags, self.attributes = tags, attributes

    @property
    def reads_attributes(self) -> bool:
        return self.attributes is None or bool(self.attributes)


class Tree:
    """What readers have remembered of one tree. See `cache`."""

    def __init__(self, root: Link) -> None:
        self.root = root
        self.shelves: dict[Watch, dict[object, object]] = {}


class Link:
    """A row's relatives. `first` and `last` hold only for an open tag."""

    def __init__(self, table: Table, row: int) -> None:
        self.table, self.row = table, row
        self.is_open = False
        self.parent: Link | None = None
        self.previous: Link | None = None
        self.next: Link | None = None
        self.first: Link | None = None
        self.last: Link | None = None
        #: The id of the link of its last parent before this one. A reference would keep that alive.
        self.came_from = 0
        #: The same for all the links of a tree, and None until something is remembered of it.
        self.tree: Tree | None = None


class Listing:
    """A tag's `contents`, once a program has asked for it. See `listings`."""

    def __init__(self, items: list[Node]) -> None:
        self.items = items
        #: Where the last child that was looked for stood.
        self.hint = 0
        #: Edits that have shifted many items since the list was last asked for.
        self.shifts = 0
        #: Whether it has a node twice, as it has in the middle of a swap.
        self.has_repeats = False
        #: If just one node is there twice, its true position. Otherwise -1.
        self.moved_to = -1


class Table(Columns):
    """Columns, with each row's one node and link. Both are made on demand.

    Row 0 has fields of its own, so that a node which a program made needs no lists for them.
    """

    def __init__(
        self,
        names: list[str],
        values: list[Value],
        sizes: list[int],
        traits: list[Traits],
        positions: list[Position] | None = None,
    ) -> None:
        super().__init__(names, values, sizes, traits, positions)
        self._first_node: Node = None
        self._first_link: Link | None = None
        self._nodes = _NO_NODES
        self._links = _NO_LINKS
        self._last_owner: Link | None = None
        self.listings: dict[int, Listing] | None = None
        #: How often a row has been opened or moved out.
        self.changes = 0
        #: Whether a parser is still adding rows.
        self.is_growing = False
        #: Whether a parser wrote it, so that no closed subtree of it holds a node that was moved.
        self.is_parsed = False

    def made_node(self, row: int) -> Node:
        """A row's node, or None if nothing has asked for it yet."""
        if not row:
            return self._first_node
        return self._nodes[row] if row < len(self._nodes) else None

    def node(self, row: int) -> Node:
        node = self.made_node(row)
        if node is not None:
            return node
        traits = self.traits_column[row]
        if traits.is_tag:
            node = blank_tag(traits.node_class)
            node._name_ = self.name_column[row]
        else:
            node = blank_string(traits.node_class, self.text(row))
        node._table_ = self
        node._row_ = row
        if HAS_GIL and 0 < row < len(self._nodes):
            if self._nodes[row] is None:
                self._nodes[row] = node
        else:
            with publishing:
                if self.made_node(row) is None:
                    self.set_node(row, node)
        return self._nodes[row] if row else self._first_node

    def set_node(self, row: int, node: Node) -> None:
        if not row:
            self._first_node = node
            return
        if row >= len(self._nodes):
            if self._nodes is _NO_NODES:
                self._nodes = []
            self._nodes += [None] * (len(self.name_column) - len(self._nodes))
        self._nodes[row] = node

    def bind(self, row: int, node: Node) -> None:
        """Make an existing object the node of a row."""
        node._table_ = self
        node._row_ = row
        if self.traits_column[row].is_tag:
            node._name_ = self.name_column[row]
        self.set_node(row, node)

    @property
    def _shares_columns(self) -> bool:
        return self.size_column is _ONE or self.size_column is _ONE_IN_ONE

    def set_name(self, row: int, name: str) -> None:
        if self._shares_columns:
            self.name_column = self.name_column.copy()
        self.name_column[row] = name

    def set_value(self, row: int, value: Value) -> None:
        if self.value_column is _NO_VALUE:
            self.value_column = [value]
        self.value_column[row] = value

    def set_traits(self, row: int, traits: Traits) -> None:
        if self.size_column is _ONE:
            self.traits_column = traits.as_column()
            return
        if self._shares_columns:
            self.traits_column = self.traits_column.copy()
        self.traits_column[row] = traits

    def give_text(self, text: str, traits: Traits) -> bool:
        """If this is just a program's new tag, add a row of text. That saves three objects."""
        own, link = self.traits_column[0], self._first_link
        if self.size_column is not _ONE or not own.edited or self.listings or self.position_column:
            return False
        if link is not None and (link.is_open or link.tree is not None):
            return False
        self.name_column = own.dialect.column_of(self.name_column[0], "")
        self.traits_column = own.dialect.column_of(own, traits)
        self.value_column, self.size_column = [self.value_column[0], text], _ONE_IN_ONE
        self.forget_parents()
        return True

    def link(self, row: int) -> Link | None:
        if not row:
            return self._first_link
        return self._links[row] if self._links else None

    def set_link(self, row: int, link: Link | None) -> None:
        if not row:
            self._first_link = link
            return
        if not self._links:
            self._links = [None] * len(self.name_column)
        self._links[row] = link

    def owner(self, row: int) -> Link | None:
        """The link of a row, or else of its nearest ancestor that has one."""
        if not self._links:
            return self._first_link
        link, last = self.link(row), self._last_owner
        if link is not None:
            return link
        # Asking for each row of a deep, closed subtree would else be quadratic.
        if last is not None and not last.is_open and last.row < row < self.end(last.row):
            return last
        while link is None and (row := self.parent(row)) >= 0:
            link = self.link(row)
        self._last_owner = link
        return link

    def vacate(self, start: int, stop: int) -> None:
        """Free what some rows hold. They stay, empty, and nothing reaches them."""
        self.changes += 1
        self._last_owner = None
        for row in range(start, stop):
            self.set_value(row, NO_ATTRIBUTES if self.traits_column[row].is_tag else "")
            if self.made_node(row) is not None:
                self.set_node(row, None)
            if self.link(row) is not None:
                self.set_link(row, None)
            if self.listings:
                self.listings.pop(row, None)

    def made_nodes(self) -> list[Node]:
        nodes = [node for node in self._nodes if node is not None]
        return nodes if self._first_node is None else [self._first_node, *nodes]

    def made_links(self) -> list[Link]:
        links = [link for link in self._links if link is not None]
        return links if self._first_link is None else [self._first_link, *links]

    def break_cycles(self) -> None:
        """Let go of all that refers back to the table, which must never be used again."""
        for link in self.made_links():
            link.parent = link.previous = link.next = link.first = link.last = link.tree = None
        self._nodes, self._links = _NO_NODES, _NO_LINKS
        self._first_node = self._first_link = self._last_owner = self.listings = None

    def alone(self, row: int) -> Table:
        """A table of one row, without its node."""
        traits = self.traits_column[row]
        value = self.stored_attributes(row) if traits.is_tag else self.text(row)
        table = table_of_one(self.name_column[row], value, traits)
        if self.position_column is not None and self.position_column[row] is not None:
            table.position_column = [self.position_column[row]]
        return table

    def slice(self, start: int, stop: int) -> Table:
        return Table(
            self.name_column[start:stop],
            self.value_column[start:stop],
            self.size_column[start:stop],
            self.traits_column[start:stop],
            None if self.position_column is None else self.position_column[start:stop],
        )


def table_of_one(name: str, value: Value, traits: Traits) -> Table:
    """Programs make these by the thousand, so they share the lists that they can."""
    values = _NO_VALUE if value is NO_ATTRIBUTES else [value]
    return Table(traits.dialect.column_of(name), values, _ONE, traits.as_column())
