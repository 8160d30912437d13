"""The one module that changes a tree's structure.

An edit opens the parent and its ancestors, and then changes a real list of children.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from tureen._tree import clock, walk
from tureen._tree.dialect import TEXT_ONLY_ELEMENTS
from tureen._tree.snapshot import Snapshot
from tureen._tree.table import StringTable, Table

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

# The room left between siblings' `_order_`, so that an insertion rarely renumbers any.
_GAP = 1 << 20

# Held to publish what a read has built, so that threads that race all get the same object.
publishing = threading.Lock()


_arrival_watchers: set[Callable[[Tag], None]] = set()


def watch_arrivals(watcher: Callable[[Tag], None]) -> None:
    """From now on, call a function with each tag that is put in a tree or renamed."""
    _arrival_watchers.add(watcher)


def announce(nodes: Iterable[Any]) -> None:
    for watcher in tuple(_arrival_watchers):
        for node in nodes:
            if not isinstance(node, str):
                watcher(node)


def _rewriting(method: Callable[..., Any]) -> Any:
    def change(self: Contents, *args: Any, **kwargs: Any) -> Any:
        children = list(self)
        result = method(children, *args, **kwargs)
        assign(self.owner, children)
        return self if result is children else result

    return change


class _Children(list[Any]):
    """An ordinary list, which a tag's `contents` becomes when another is assigned in its place."""

    __slots__ = ("known_runs", "owner", "repeat")
    owner: Tag
    known_runs: tuple[object, list[walk.Run]]
    #: Set while a node is listed twice, as it is in the middle of a swap. For a plain swap it holds
    #: the second place, that place's `_order_`, and the clock.
    repeat: tuple[int, int, object] | None

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)


class Contents(_Children):
    """A tag's live list of children. Changing it edits the tree."""

    __slots__ = ()

    sort, reverse, clear = _rewriting(list.sort), _rewriting(list.reverse), _rewriting(list.clear)
    __imul__, _set = _rewriting(list.__imul__), _rewriting(list.__setitem__)
    _delete = _rewriting(list.__delitem__)

    def __setitem__(self, where: Any, value: Any) -> None:
        if isinstance(where, slice):
            self._set(where, value)
        elif self[where] is value:
            return
        elif hasattr(self, "repeat"):
            if not self._finish_swap(where % len(self), value):
                self._set(where, value)
        elif getattr(value, "_parent_", None) is self.owner:
            self._start_swap(where % len(self), value)
        else:
            replace(self[where], self.owner._as_nodes([value]))

    def _start_swap(self, position: int, child: PageElement) -> None:
        """A swap is two assignments. Taking each in constant time keeps a shuffle linear."""
        displaced = _open(self.owner)[position]
        displaced._parent_ = None
        list.__setitem__(self, position, child)
        self.repeat = position, displaced._order_, clock.structure

    def _finish_swap(self, position: int, node: Any) -> bool:
        first, order, seen = self.repeat or (position, 0, None)
        if seen is not clock.structure or first == position or self[first] is not self[position]:
            return False
        if getattr(node, "_parent_", ...) is not None or node._is_document:
            return False
        _refuse_cycles(self.owner, (node,))
        twice = _open(self.owner)[position]
        node._parent_, node._order_, twice._order_ = self.owner, twice._order_, order
        list.__setitem__(self, position, node)
        del self.repeat
        announce((node,))
        return True

    def __delitem__(self, where: Any) -> None:
        if hasattr(self, "repeat"):
            self._delete(where)
        else:
            for child in self[where][::-1] if isinstance(where, slice) else [self[where]]:
                extract(child)

    def __iadd__(self, values: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self

    def append(self, value: Any) -> None:
        self.extend([value])

    def extend(self, values: Iterable[Any]) -> None:
        insert(self.owner, len(self), self.owner._as_nodes(values))

    def insert(self, position: SupportsIndex, value: Any) -> None:
        insert(self.owner, position.__index__(), self.owner._as_nodes([value]))

    def pop(self, position: SupportsIndex = -1) -> Any:
        child = self[position]
        del self[position]
        return child

    def remove(self, value: Any) -> None:
        is_child = getattr(value, "_parent_", None) is self.owner
        del self[walk.index(value, self) if is_child else self.index(value)]


def contents(tag: Tag) -> Contents:
    """A tag's one list of children. Reading it leaves the tag closed."""
    if tag._contents_ is None:
        table = tag._table_
        children = Contents(map(table.node, table.child_rows(tag._row_)))
        children.owner = tag
        with publishing:
            if tag._contents_ is None:
                order = 0
                for child in children:
                    child._parent_ = tag
                    child._order_ = order = order + _GAP
                tag._contents_ = children
    found: Contents = tag._contents_
    return found


def _be_open_and_empty(tag: Tag) -> None:
    children = tag._contents_ = Contents()
    children.owner = tag
    tag._open_ = tag._table_.has_open_rows = True


def create(tag: Tag, table: Table) -> None:
    """Make a new tag the node of a table of one row. It is born open."""
    table.bind(tag)
    _be_open_and_empty(tag)


def set_traits(node: PageElement, **changes: Any) -> None:
    traits = node._table_.traits
    if isinstance(node._table_, StringTable):
        traits = node._table_.traits = traits[:]
    traits[node._row_] = traits[node._row_]._replace(**changes)
    clock.structure = object()


def _open(tag: Tag) -> Contents:
    """Get a tag ready for its children to change, and return them."""
    clock.structure = object()
    node: Tag | None = tag
    while node is not None and not node._open_:
        node._table_.hold_root()
        contents(node)
        node._open_ = node._table_.has_open_rows = True
        if node._name_ in TEXT_ONLY_ELEMENTS:
            set_traits(node, edited=True)
        node = walk.parent(node)
    children: Contents = tag._contents_
    return children


def _splice(tag: Tag, start: int, stop: int, nodes: Sequence[PageElement]) -> None:
    """Put nodes that have no parent in the place of some of an open tag's children."""
    children = tag._contents_
    for old in children[start:stop]:
        old._parent_ = None
    list.__setitem__(children, slice(start, stop), nodes)
    for node in nodes:
        node._parent_ = tag
    if nodes:
        _number(children, start, start + len(nodes))
    if _arrival_watchers:
        announce(nodes)


def _number(children: list[Any], start: int, stop: int) -> None:
    """Give some children an `_order_` between their neighbours', widening the range for room."""
    if start + 1 == stop == len(children):  # Most insertions are appends.
        children[start]._order_ = children[start - 1]._order_ + _GAP if start else _GAP
        return
    while True:
        count = stop - start
        if stop == len(children):
            order, step = children[start - 1]._order_ if start else 0, _GAP
        elif start == 0:
            order, step = children[stop]._order_ - _GAP * (count + 1), _GAP
        else:
            order = children[start - 1]._order_
            step = (children[stop]._order_ - order) // (count + 1)
        if step >= count or step == _GAP:
            break
        start, stop = max(start - count, 0), min(stop + count, len(children))
    for child in children[start:stop]:
        child._order_ = order = order + step


def _detach(node: PageElement) -> tuple[Tag | None, int]:
    """Take a node from its parent. Return that parent, and where the node was."""
    above = walk.parent(node)
    if above is None:
        return None, 0
    children = _open(above)
    position = walk.index(node, children)
    list.__delitem__(children, position)
    node._parent_ = None
    return above, position


def _release(node: PageElement) -> None:
    """Move a small subtree to a table of its own, so that it does not keep the rest alive."""
    old = node._table_
    if node._row_ == 0 or old.sizes[node._row_] * 2 > len(old.names):
        return
    if isinstance(node, str):
        return _release_string(node)
    snapshot = Snapshot(node, within=old)
    table = snapshot.table
    table.has_open_rows = node._open_
    for row, moved in list(snapshot.existing_nodes()):
        del old.nodes[moved._row_]
        moved._table_, moved._row_ = table, row
        table.nodes[row] = moved
    snapshot.forget_sources()


def _release_string(string: PageElement) -> None:
    old, row = string._table_, string._row_
    StringTable(string, old.values[row], [old.traits[row]])
    del old.nodes[row]
    old.values[row] = ""


def _take(tag: Tag, node: PageElement) -> tuple[Tag | None, int]:
    """Detach a node that is about to become a child of `tag`."""
    place = _detach(node)
    if (
        node._row_
        and node._table_.traits[node._row_].dialect is not tag._table_.traits[tag._row_].dialect
    ):
        _release(node)
    return place


def _refuse_cycles(tag: Tag, nodes: Iterable[PageElement]) -> None:
    """`tag` is open, so only an open node with children can be one of its ancestors."""
    for node in nodes:
        if node is tag or (node._open_ and node._contents_ and _is_above(node, tag)):
            raise ValueError(f"Cannot put <{node.name}> inside itself or its own descendant.")


def _is_above(node: PageElement, tag: Tag) -> bool:
    """Climb from `tag` for only as many steps as it takes to tour the open part of `node`."""
    tour, above = [iter(node._contents_)], tag._parent_
    while tour and above is not None and above is not node:
        above = above._parent_
        if (child := next(tour[-1], None)) is None:
            tour.pop()
        elif child._open_:
            tour.append(iter(child._contents_))
    return above is node


def insert(tag: Tag, position: int, nodes: Sequence[PageElement]) -> None:
    """Move nodes to just before the child that is now at `position`."""
    children = _open(tag)
    _refuse_cycles(tag, nodes)
    if not 0 <= position <= len(children):
        position = max(position + len(children), 0) if position < 0 else len(children)
    for node in nodes:
        if node._parent_ is not None or node._row_:
            old_parent, old_position = _take(tag, node)
            if old_parent is tag and old_position < position:
                position -= 1
        list.insert(children, position, node)
        node._parent_ = tag
        position += 1
        _number(children, position - 1, position)
    if _arrival_watchers:
        announce(nodes)


def place_of(node: PageElement, action: str) -> tuple[Tag, int]:
    above = walk.parent(node)
    if above is None:
        raise ValueError(f"Cannot {action} an element that has no parent.")
    return above, walk.index(node, _open(above))


def replace(node: PageElement, nodes: Sequence[PageElement]) -> None:
    above, position = place_of(node, "replace")
    if len(nodes) == 1 and walk.parent(nodes[0]) is not above:
        # One for one moves no other child.
        _refuse_cycles(above, nodes)
        _take(above, nodes[0])
        _splice(above, position, position + 1, nodes)
    else:
        insert(above, position, nodes)
        if any(new is node for new in nodes):
            return
    extract(node)


def extract(node: PageElement) -> None:
    _detach(node)
    _release(node)


def wrap(node: PageElement, wrapper: Tag) -> None:
    if wrapper is node:
        raise ValueError("Cannot wrap an element in itself.")
    above, position = place_of(node, "wrap")
    insert(above, position, (wrapper,))
    _take(wrapper, node)
    end = len(_open(wrapper))
    _splice(wrapper, end, end, (node,))


def unwrap(tag: Tag) -> None:
    above, position = place_of(tag, "unwrap")
    _splice(above, position, position + 1, clear(tag))


def clear(tag: Tag) -> list[PageElement]:
    """Detach all of a tag's children, and return them."""
    children = _open(tag)[:]
    _splice(tag, 0, len(children), ())
    return children


def assign(tag: Tag, values: Iterable[Any]) -> None:
    """Make a tag's children exactly these."""
    nodes = tag._as_nodes(values)
    if not _open(tag) and len(nodes) == 1:
        return insert(tag, 0, nodes)
    _refuse_cycles(tag, nodes)
    clear(tag)
    for node in nodes:
        _take(tag, node)
    _splice(tag, 0, 0, nodes)
    if len(set(map(id, nodes))) < len(nodes):
        tag._contents_.repeat = None
    elif hasattr(tag._contents_, "repeat"):
        del tag._contents_.repeat


def assign_new_list(tag: Tag, values: Iterable[Any]) -> None:
    """As `assign`, but whoever holds the old list still finds the old children in it."""
    old = contents(tag)
    former = old[:]
    assign(tag, values)
    tag._contents_ = new = Contents(old)
    new.owner = tag
    if hasattr(old, "repeat"):
        new.repeat = None
    retired: Any = old
    retired.__class__ = _Children
    retired[:] = former
    del retired.owner


def decompose(node: PageElement) -> None:
    """Detach a node, and leave it and each node below it alone, and each tag empty."""
    _detach(node)
    node._table_.hold_root()
    clock.structure = object()
    for table, start, stop in list(walk.runs((node,))) if node._open_ else walk.own_run(node):
        for row in filter(table.nodes.__contains__, range(start, stop)):
            dead = table.nodes[row]
            dead._parent_, dead._decomposed = None, True
            if table.names[row].__class__ is str:
                dead._name_ = table.names[row] = ""
                _be_open_and_empty(dead)
            elif table.__class__ is not StringTable:
                _release_string(dead)  # A program that kept it may yet print or pickle it.
        if table.__class__ is not StringTable:
            table.forget_values(start, stop)
