"""Hand out nodes one by one, to a loop that may edit the tree as it goes.

Each iterator looks one node ahead, as Beautiful Soup's do, so the loop may remove the current one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from tureen._core import relatives
from tureen._core.cursor import at
from tureen._core.dialect import Node
from tureen._core.relatives import parent
from tureen._core.table import Table


def _is_whole(node: Node) -> bool:
    """A program may put back what it saved of a decomposed tag, such as its string."""
    if node is None:
        return False
    return not relatives.traits_of(node).decomposed or parent(node) is not None


def follow(node: Node, step: Callable[[Node], Node]) -> Iterator[Node]:
    """Yield a node and each next one."""
    while _is_whole(node):
        upcoming = step(node)
        yield node
        node = upcoming


def descendants(top: Node) -> Iterator[Node]:
    """Yield the nodes inside a tag, and never one that was outside it all along."""
    table: Table = top._table_
    first: int = top._row_ + 1
    link = table.link(first - 1)
    if not relatives.has_children(top):
        return
    path = [top]
    if link is not None and link.is_open:
        upcoming = relatives.first_child(top)
    else:
        # While the table stays as it is, the nodes are simply its rows.
        changes, row, stop = table.changes, first, table.end(first - 1)
        upcoming, passed = table.node(row), []
        while table.changes == changes:
            node = upcoming
            row += 1
            upcoming = table.node(row) if row < stop else None
            passed.append(node)
            yield node
            if upcoming is None:
                return
        while (row := table.parent(row)) >= first:
            path.append(passed[row - first])
        path[1:] = path[:0:-1]
    route = _Route(path)
    while _is_whole(upcoming):
        node = upcoming
        upcoming = route.after(node)
        yield node


class _Route:
    """Finds the next node, and notices when an edit has taken the current one somewhere else."""

    def __init__(self, path: list[Node]) -> None:
        #: The top, and the tags that were entered on the way to the current node.
        self._path = path

    def after(self, node: Node) -> Node:
        place = at(node)
        if place.to_first_child():
            self._path.append(node)
            return place.node()
        while parent(node) is self._path[-1] or self._find_again(node):
            if (sibling := relatives.next_sibling(node)) is not None:
                return sibling
            if len(self._path) == 1:
                return None
            node = self._path.pop()
        # It has left the tag, as in an unwrap. Go on only through siblings that left with it.
        sibling = relatives.next_sibling(node)
        return sibling if sibling is not None and _came_from(sibling, self._path[-1]) else None

    def _find_again(self, node: Node) -> bool:
        """Mend the path, if a node that has moved is still inside the top."""
        path, climbed = self._path, []
        # Mostly it has been wrapped or its parent unwrapped, which needs no long climb.
        outer = path[-2] if len(path) > 1 else path[0]
        above = parent(node)
        while above is not None and above is not path[0] and above is not outer:
            climbed.append(above)
            above = parent(above)
        if above is None:
            return False
        del path[1 if above is path[0] else len(path) - 1 :]
        path += climbed[::-1]
        return True


def _came_from(node: Node, tag: Node) -> bool:
    table: Table = node._table_
    former_table: Table = tag._table_
    link, former = table.link(node._row_), former_table.link(tag._row_)
    return link is not None and link.came_from == id(former)


def strings(top: Node, strip: object, types: type | Iterable[type] | None) -> Iterator[Node]:
    """Yield the strings that `get_text` joins."""
    kinds = relatives.text_kinds(top, types)
    for node in (top,) if isinstance(top, str) else descendants(top):
        if isinstance(node, str) and (kinds is None or type(node) in kinds):
            if not strip:
                yield node
            elif text := node.strip():
                yield text
