"""Free a tree that the program has just dropped, while its memory is still warm.

Leaving that to Python's collector makes a loop over pages a quarter slower. The test is the
collector's own: nothing else can reach some objects, if they hold all the references to each other.
A reference that is not counted here only means that the tree is left to the collector.
"""

from __future__ import annotations

import sys
from typing import Final
from weakref import ref

from tureen._core.dialect import Node
from tureen._core.table import HAS_GIL, Table

_CAN_COUNT: Final = HAS_GIL and sys.implementation.name == "cpython"


def free_if_abandoned(root: ref[Node]) -> None:
    table: Table | None = getattr(root(), "_table_", None) if _CAN_COUNT else None
    if table is None:
        return
    if _references([root()]) > 1 + (table.listings is not None and 0 in table.listings):
        return  # The usual way to be in use, and the quickest to see.
    if len(sys._current_frames()) > 1:
        return  # Another thread could move references while they are counted.
    tables = _joined_tables(table)
    table = None
    parts, own_references = _parts(tables)
    if _references(parts) == own_references and not _have_finalizers(parts):
        for each in tables:
            each.break_cycles()


def _have_finalizers(parts: list[object]) -> bool:
    """The collector runs a `__del__` while the tree is still whole, which this would not."""
    return any(hasattr(kind, "__del__") for kind in set(map(type, parts)))


def _references(parts: list[object]) -> int:
    """How often these are referred to, apart from the list and the counting itself."""
    return sum(map(sys.getrefcount, parts)) - len(parts) * sum(map(sys.getrefcount, [object()]))


def _joined_tables(first: Table) -> set[Table]:
    """A table, and all that edits have linked to it."""
    tables, unvisited = {first}, [first]
    while unvisited:
        table = unvisited.pop()
        for link in table.made_links():
            for other in (link.parent, link.previous, link.next, link.first):
                if other is not None and other.table is not table and other.table not in tables:
                    tables.add(other.table)
                    unvisited.append(other.table)
    return tables


def _parts(tables: set[Table]) -> tuple[list[object], int]:
    """The tables with all that a program can hold of them, and how often these refer to those."""
    parts: list[object] = list(tables)
    count = len(tables)  # The set has them too.
    for table in tables:
        nodes = table.made_nodes()
        parts += nodes
        count += len(nodes) + _count_inside(nodes, tables) + len(table.made_links())
        for listing in table.listings.values() if table.listings else ():
            parts.append(listing.items)
            count += 2 + _count_inside(listing.items, tables)  # The list itself, and its owner.
    return parts, count


def _count_inside(nodes: list[Node], tables: set[Table]) -> int:
    count = 0
    for node in nodes:
        count += getattr(node, "_table_", None) in tables
    return count
