"""Open tags, and tie and untie links. Nothing else changes relatives. Only `edit` calls this."""

from __future__ import annotations

from tureen._core import cache
from tureen._core.cursor import Walk
from tureen._core.dialect import TEXT_ONLY_ELEMENTS, Node
from tureen._core.table import Link, Table


def link_of(node: Node) -> Link:
    """A node's link. To give it one, its ancestors are opened."""
    table: Table = node._table_
    row: int = node._row_
    link = table.link(row)
    if link is not None:
        return link
    if table.is_growing:
        raise RuntimeError("Nodes cannot be added, moved or removed until the parse has finished.")
    unlinked = []
    while link is None:
        if row:
            unlinked.append(row)
            row = table.parent(row)
            link = table.link(row)
        else:
            link = Link(table, 0)
            table.set_link(0, link)
    for row in reversed(unlinked):
        open_up(link)
        link = table.link(row)
        assert link is not None
    return link


def open_up(link: Link) -> Link:
    """Give each child of a tag a link."""
    if link.is_open:
        return link
    table = link.table
    row, stop = link.row + 1, table.end(link.row)
    while row < stop:
        child = Link(table, row)
        child.tree = link.tree
        table.set_link(row, child)
        _tie(child, link, None)
        row += table.size_column[row]
    link.is_open = True
    table.changes += 1
    if table.name_column[link.row] in TEXT_ONLY_ELEMENTS:  # Output must check what it holds.
        table.set_traits(link.row, table.traits_column[link.row].replace(edited=True))
    return link


def _tie(link: Link, parent: Link, before: Link | None) -> None:
    after = parent.last if before is None else before.previous
    link.parent, link.previous, link.next = parent, after, before
    if after is None:
        parent.first = link
    else:
        after.next = link
    if before is None:
        parent.last = link
    else:
        before.previous = link


def tie(link: Link, parent: Link, before: Link | None) -> None:
    """Make a root the child of an open tag: before another child, or else last."""
    _tie(link, parent, before)
    cache.mark(link, parent.tree)
    cache.note_move(link)


def untie(link: Link) -> None:
    """Take a child from its parent. It keeps its tree's mark, as it may be on its way back in."""
    parent, after, before = link.parent, link.previous, link.next
    if parent is None:
        return
    cache.note_move(link)
    if after is None:
        parent.first = before
    else:
        after.next = before
    if before is None:
        parent.last = after
    else:
        before.previous = after
    link.parent = link.previous = link.next = None
    link.came_from = id(parent)


def is_above(link: Link, tag: Link) -> bool:
    """Climb from a tag for only as many steps as it takes to tour the open part of `link`."""
    if link.first is None:
        return False
    tour, above = Walk(link.table, link.row), tag.parent
    while above is not None and above is not link and tour.next_run():
        above = above.parent
    return above is link


def set_free(top: Link) -> None:
    """Release a root that is to stay one. If it is closed, it then has no need of a link."""
    release(top)
    if not (top.row or top.is_open) and top.tree is None:
        top.table.set_link(0, None)


def release(top: Link) -> None:
    """Move a small subtree to a table of its own, so that it does not keep the rest alive."""
    old = top.table
    if not top.row or old.size_column[top.row] * 2 > len(old):
        return
    cache.mark(top, None)  # What is remembered of it may refer to the old rows.
    if top.first is None and (top.is_open or old.size_column[top.row] == 1):
        row = top.row
        _move_row(old, row, old.alone(row), 0)
        old.vacate(row, row + 1)
        return
    new, runs = Table([], [], [], []), Walk(old, top.row, True)
    moves: list[tuple[int, int, int]] = []
    while True:
        if runs.at_table is old:
            moves.append((runs.run_start, runs.run_stop, len(new)))
            new.extend(old, runs.run_start, runs.run_stop)
            new.size_column[moves[-1][2]] = runs.run_stop - runs.run_start
        if not runs.next_run():
            break
    new.read_tokens()
    for start, stop, offset in moves:
        for row in range(start, stop):
            _move_row(old, row, new, offset + row - start)
        old.vacate(start, stop)


def _move_row(old: Table, row: int, new: Table, new_row: int) -> None:
    if (node := old.made_node(row)) is not None:
        new.bind(new_row, node)
    if (link := old.link(row)) is not None:
        link.table, link.row = new, new_row
        new.set_link(new_row, link)
    if old.listings and row in old.listings:
        if new.listings is None:
            new.listings = {}
        new.listings[new_row] = old.listings[row]
