"""The tree's interface for code that reads a subtree as rows."""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING, Any, NamedTuple

from tureen._tree.attributes import split_tokens, value_text
from tureen._tree.dialect import DROP_FIRST_NEWLINE, RAW_TEXT_ELEMENTS, XHTML, Dialect
from tureen._tree.snapshot import Snapshot
from tureen._tree.table import Table
from tureen._tree.walk import parent

if TYPE_CHECKING:
    from tureen.element import PageElement

__all__ = [
    "DROP_FIRST_NEWLINE", "RAW_TEXT_ELEMENTS", "XHTML", "Rows", "Traits", "Visitor",
    "attribute_of", "parent", "split_tokens", "traits_of",
]  # fmt: skip


class Traits(NamedTuple):
    """What varies little between rows."""

    node_class: type
    is_tag: bool
    namespace: str | None
    prefix: str | None
    dialect: Dialect


class Visitor:
    """What `Rows.visit` calls."""

    def enter(self, row: int) -> bool:
        """A tag starts. False skips its inside, and its `leave`."""
        return True

    def leave(self, row: int) -> None:
        """A tag ends."""

    def text(self, row: int) -> None:
        """A string of any class."""


class Rows:
    """A private copy of a subtree, as numbered rows in document order. Row 0 is the node."""

    def __init__(self, node: PageElement) -> None:
        self._snapshot = Snapshot(node)
        table = self._table = self._snapshot.table
        self._names, self._values, self._sizes = table.names, table.values, table.sizes
        self._rows_by_id: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._names)

    def is_tag(self, row: int) -> bool:
        return self._names[row].__class__ is str

    def name(self, row: int) -> str:
        name = self._names[row]
        return name if name.__class__ is str else ""

    def text(self, row: int) -> str:
        text: str = self._values[row]
        return text

    def traits(self, row: int) -> Traits:
        return _traits(self._table, row)

    def attribute(self, row: int, key: str) -> str | None:
        return value_text(self._values[row][key]) if self.has_attribute(row, key) else None

    def has_attribute(self, row: int, key: str) -> bool:
        return self._names[row].__class__ is str and key in self._values[row]

    def tokens(self, row: int, key: str) -> list[str]:
        return split_tokens(self.attribute(row, key) or "")

    def attributes(self, row: int) -> dict[str, str]:
        given = self._values[row] if self.is_tag(row) else {}
        return {key: value_text(value) for key, value in given.items()}

    def end(self, row: int) -> int:
        return row + self._sizes[row]

    def parent(self, row: int) -> int:
        return row - self._table.ups[row] if row else -1

    def children(self, row: int) -> list[int]:
        return self._table.child_rows(row)

    def named(self, names: Set[str], start: int = 0, stop: int = -1) -> list[int]:
        column = self._names[start : len(self) if stop < 0 else stop]
        return [row for row, name in enumerate(column, start) if name in names]

    def having(self, key: str) -> list[int]:
        found = [row for row, value in enumerate(self._values) if key in value]
        return list(filter(self.is_tag, found))

    def distinct_names(self) -> set[str]:
        return {name for name in set(self._names) if name.__class__ is str}

    def node(self, row: int) -> Any:
        return self._snapshot.node(row)

    def row_of(self, node: PageElement) -> int:
        if id(node) not in self._rows_by_id:
            self._rows_by_id = {id(made): row for row, made in self._snapshot.existing_nodes()}
        return self._rows_by_id.get(id(node), -1)

    def rename(self, row: int, name: str) -> None:
        self._names[row] = name

    def set_text(self, row: int, text: str) -> None:
        self._values[row] = text

    def set_end(self, row: int, end: int) -> None:
        self._sizes[row] = end - row
        vars(self._table).pop("ups", None)

    def visit(self, visitor: Visitor, top: int = 0) -> None:
        names, sizes = self._names, self._sizes
        stack: list[tuple[int, int]] = []
        row, end = top + 1, top + sizes[top]
        while stack or row < end:
            if row >= end:
                opened, end = stack.pop()
                visitor.leave(opened)
            elif names[row].__class__ is not str:
                visitor.text(row)
                row += 1
            elif visitor.enter(row):
                stack.append((row, end))
                end = row + sizes[row]
                row += 1
            else:
                row += sizes[row]


def _traits(table: Table, row: int) -> Traits:
    name, held = table.names[row], table.traits[row]
    is_tag = name.__class__ is str
    node_class = held.node_class if is_tag else name
    return Traits(node_class, is_tag, held.namespace, held.prefix, held.dialect)


def traits_of(node: PageElement) -> Traits:
    return _traits(node._table_, node._row_)


def attribute_of(node: PageElement, key: str) -> str | None:
    value = node._table_.values[node._row_]
    return value_text(value[key]) if traits_of(node).is_tag and key in value else None
