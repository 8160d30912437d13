"""Read a tree's structure: a node's relatives, and any part of a tree as runs of rows.

A node is its `_table_` and `_row_`. Its `_parent_` is `...` until it is known. An `_open_` tag's
children are the list in `_contents_`, sorted by their `_order_`. A closed tag's are its rows, and
its `_contents_` is only a cache. The ancestors of an open tag are all open.
"""

from __future__ import annotations

import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from weakref import ref

from tureen._tree import clock
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

Run = tuple[Table, int, int]

_order_of = attrgetter("_order_")


def parent(node: PageElement) -> Tag | None:
    found = node._parent_
    if found is ...:
        up = node._table_.ups[node._row_]
        found = node._parent_ = node._table_.node(node._row_ - up) if up else None
    return found  # type: ignore[no-any-return]


def parent_row(table: Table, row: int) -> tuple[Table, int] | None:
    """Where a row's parent is. This makes no node."""
    node = table.nodes.get(row)
    if node is None or (above := node._parent_) is ...:
        up = table.ups[row]
        return (table, row - up) if up else None
    return None if above is None else (above._table_, above._row_)


def root(node: PageElement) -> PageElement:
    while (above := parent(node)) is not None:
        node = above
    return node


def index(node: PageElement, children: list[Any]) -> int:
    """Where a node stands among its open parent's children."""
    position = bisect_left(children, node._order_, key=_order_of)
    if position < len(children) and children[position] is node:
        return position
    # A user's swap within `.contents` lists one node twice for a moment.
    return next(i for i, child in enumerate(children) if child is node)


def has_children(node: PageElement) -> bool:
    return bool(node._contents_) if node._open_ else node._table_.stop(node._row_) > node._row_ + 1


def next_sibling(node: PageElement) -> Any:
    table, row = node._table_, node._row_
    if table.has_open_rows or not row:
        above = parent(node)
        if above is None:
            return None
        if above._open_:
            children = above._contents_
            position = index(node, children) + 1
            return children[position] if position < len(children) else None
    sizes, top = table.sizes, row - table.ups[row]
    row += sizes[row]
    return table.node(row) if row < top + sizes[top] else None


def previous_sibling(node: PageElement) -> Any:
    above = parent(node)
    if above is None:
        return None
    if above._open_:
        position = index(node, above._contents_)
        return above._contents_[position - 1] if position else None
    top, row, ups = above._row_, node._row_ - 1, node._table_.ups
    if row == top:
        return None
    while row - ups[row] != top:
        row -= ups[row]
    return node._table_.node(row)


def next_element(node: PageElement) -> Any:
    table, row = node._table_, node._row_
    if 0 < row < len(table.names) - 1 and not table.has_open_rows:
        return table.node(row + 1)
    if node._is_document:
        return None  # The document is not one of its own elements.
    if has_children(node):
        return node._contents_[0] if node._open_ else table.node(row + 1)
    current: PageElement | None = node
    while current is not None:
        if (sibling := next_sibling(current)) is not None:
            return sibling
        current = parent(current)
    return None


_assigned = threading.local()


def assign_previous_element(node: PageElement, value: PageElement | None) -> None:
    """Let the next read give this back, if the node is in no tree yet.

    Code that builds a tree by hand goes on to say `node.previous_element.next_element = node`.
    """
    _assigned.link = None if value is None or parent(node) else (ref(node), ref(value))


def previous_element(node: PageElement) -> Any:
    table, row = node._table_, node._row_
    if row > 1 and not table.has_open_rows:
        return table.node(row - 1)
    above = parent(node)
    if above is None:
        link = vars(_assigned).pop("link", None)
        return link[1]() if link and link[0]() is node else None
    if above._open_:
        sibling = previous_sibling(node)
        found = above if sibling is None else last_descendant(sibling)
    else:
        found = table.node(row - 1)
    return None if found._is_document else found


def last_descendant(node: PageElement) -> Any:
    while node._open_ and node._contents_:
        node = node._contents_[-1]
    return node if node._open_ else node._table_.node(node._table_.stop(node._row_) - 1)


def end_of_only_children(table: Table, row: int) -> tuple[Table, int]:
    """Go down from a row while there is exactly one child, and return where that ends."""
    node = table.nodes.get(row) if table.has_open_rows else None
    while node is not None and node._open_:
        if len(node._contents_) != 1:
            return node._table_, node._row_
        node = node._contents_[0]
        table, row = node._table_, node._row_
    sizes = table.sizes
    size = sizes[row]
    if size > 16:
        return table, _end_of_long_chain(table, row)
    while size > 1 and sizes[row + 1] == size - 1:
        row += 1
        size -= 1
    return table, row


def _end_of_long_chain(table: Table, start: int) -> int:
    """Nested only children share one answer. Asking each in turn would else be quadratic."""
    sizes, row, (first, last) = table.sizes, start, table.known_chain
    while sizes[row] > 1 and sizes[row + 1] == sizes[row] - 1:
        row = last if first <= row < last else row + 1
    if row > start + 8 and not first <= start < last:
        table.known_chain = start, row
    return row


def follow(node: Any, step: Any) -> Iterator[Any]:
    """Yield a node and each next one. Looking a step ahead lets the caller remove it."""
    while node is not None:
        upcoming = step(node)
        yield node
        node = upcoming


def runs(
    nodes: Iterable[PageElement],
    open_spans: list[tuple[int, int]] | None = None,
    within: Table | None = None,
) -> Iterator[Run]:
    """Yield the subtrees of some nodes as ranges of rows, in document order.

    `open_spans` collects where each open tag's subtree starts and stops, counted in the rows
    yielded. With `within`, subtrees that other tables hold are left out.
    """
    stack = [(iter(nodes), -1)]
    table: Any = None
    start = stop = done = 0
    # Neighbours join into one run, but short ones at first, so that an early match stays cheap.
    enough = 16
    while stack:
        for node in stack[-1][0]:
            home, row = node._table_, node._row_
            if row != stop or home is not table or stop - start > enough:
                if within is not None and home is not within:
                    continue
                if table is not None:
                    yield table, start, stop
                    done += stop - start
                    enough = 16 + done
                table, start = home, row
            if node._open_:
                stop = row + 1
                stack.append((iter(node._contents_), done + row - start))
                break
            stop = row + table.sizes[row]
        else:
            first = stack.pop()[1]
            if open_spans is not None and first >= 0:
                open_spans.append((first, done + stop - start))
    if table is not None:
        yield table, start, stop


def own_run(node: PageElement) -> list[Run]:
    """The one run of a closed node's subtree."""
    return [(node._table_, node._row_, node._table_.stop(node._row_))]


def runs_below(node: PageElement) -> Iterable[Run]:
    """The runs of a node's descendants."""
    if node._open_:
        if not node._is_document:
            return runs(node._contents_)
        seen, known = getattr(node._contents_, "known_runs", (None, ()))
        return known if seen is clock.structure else _runs_remembered(node._contents_)
    table, row = node._table_, node._row_
    return ((table, row + 1, table.stop(row)),)


def _runs_remembered(children: Any) -> Iterator[Run]:
    """A document that is searched again and again after its edits is then walked only once."""
    seen, found = clock.structure, []
    for run in runs(children):
        found.append(run)
        yield run
    children.known_runs = seen, found


def runs_after(node: PageElement, top: PageElement | None = None) -> Iterator[Run]:
    """The runs of all that follows a node's start, as far as the end of `top` or of the tree."""
    yield from runs_below(node)
    while node is not top and (above := parent(node)) is not None:
        if above._open_:
            children = above._contents_
            later = range(index(node, children) + 1, len(children))
            yield from runs(map(children.__getitem__, later))
        else:
            table = node._table_
            yield table, table.stop(node._row_), table.stop(above._row_)
        node = above


def nodes_after(node: PageElement, top: PageElement | None = None) -> Iterator[Any]:
    """The nodes of `runs_after`. Like `follow` it looks one ahead, and it resumes after an edit."""
    upcoming = _nodes_in(runs_after(node, top))
    current = next(upcoming, None)
    while current is not None:
        seen = clock.structure
        for successor in upcoming:
            yield current
            current = successor
            if clock.structure is not seen:
                upcoming = _nodes_in(runs_after(current, top))
                break
        else:
            yield current
            return


def _nodes_in(some_runs: Iterable[Run]) -> Iterator[Any]:
    for table, start, stop in some_runs:
        if stop - start == 1:  # As most runs are, in a tree that a program built.
            yield table.node(start)
        else:
            yield from map(table.node, range(start, stop))
