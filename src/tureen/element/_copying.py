"""Copy and pickle a node as its own rows, with no parsing and no recursion.

The pickle is a stored format. It names only public classes, `_restore` and `_descendant`, and holds
only built-in containers besides. A change needs a new version, and a way to read the old ones.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tureen._search.results import ResultSet
from tureen._support import publish
from tureen._tree import attributes
from tureen._tree.dialect import Dialect, Traits
from tureen._tree.snapshot import Snapshot
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import PageElement

FORMAT_VERSION = 1

_DESCENDANTS = "attributes of descendants"
_STRING_SETTINGS = ("is_xml", "is_sgml_like")


def copy(node: PageElement) -> Any:
    snapshot = Snapshot(node)
    table = snapshot.table
    table.values = [
        attributes.copied(value) if value.__class__ is not dict and name.__class__ is str else value
        for name, value in zip(table.names, table.values, strict=True)
    ]
    for row, original in snapshot.existing_nodes():
        # A subclass's constructor is not run again, so what it set is carried over.
        if original._has_own_constructor:
            vars(table.node(row)).update(vars(original))
    return _root(table)


def _root(table: Table) -> Any:
    node = table.node(0)
    node._parent_ = None
    return node


def stored_form(node: PageElement) -> tuple[int, dict[str, Any]]:
    table = Snapshot(node).table
    distinct = {id(traits): traits for traits in table.traits}
    numbers = {key: number for number, key in enumerate(distinct)}
    settings = {id(t.dialect): t.dialect.settings() for t in distinct.values()}
    if isinstance(node, str):
        settings = {
            key: {k: v[k] for k in _STRING_SETTINGS if k in v} for key, v in settings.items()
        }
    plain_rows = [
        row
        for row, value in enumerate(table.values)
        if value.__class__ is attributes.PlainAttributes
    ]
    for row in plain_rows:
        table.values[row] = table.values[row].attrs
    return FORMAT_VERSION, {
        "names": table.names,
        "values": table.values,
        "sizes": table.sizes,
        "positions": None if isinstance(node, str) else table.positions,
        "plain_rows": plain_rows,
        # Pickle stores a dialect's settings once, however many traits share them.
        "traits": [t._asdict() | {"dialect": settings[id(t.dialect)]} for t in distinct.values()],
        "trait_rows": list(map(numbers.__getitem__, map(id, table.traits))),
    }


def _restore(version: int, state: dict[str, Any]) -> Any:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This pickle has format {version}, and this tureen reads up to {FORMAT_VERSION}. "
            "Upgrade tureen to open it."
        )
    dialects = {id(t["dialect"]): Dialect(**t["dialect"]) for t in state["traits"]}
    traits = [Traits(**t | {"dialect": dialects[id(t["dialect"])]}) for t in state["traits"]]
    for row in state["plain_rows"]:
        state["values"][row] = attributes.PlainAttributes(state["values"][row])
    by_row = list(map(traits.__getitem__, state["trait_rows"]))
    return _root(Table(state["names"], state["values"], state["sizes"], by_row, state["positions"]))


def _descendant(root: PageElement, row: int) -> Any:
    return root._table_.node(row)


publish("tureen.element", _restore, _descendant)


class _Reference:
    """Pickles as a node of the restored tree. The node itself would pickle as a separate copy."""

    def __init__(self, root: PageElement, row: int) -> None:
        self._place = root, row

    def __reduce__(self) -> tuple[Any, ...]:
        return _descendant, self._place


def own_attributes(node: PageElement) -> dict[str, Any]:
    """The Python attributes that a program set on a node and on its descendants."""
    nodes = list(Snapshot(node).existing_nodes())
    rows = {id(each): row for row, each in nodes if row}
    containers: dict[int, Any] = {}

    def refer(value: Any) -> Any:
        return _Reference(node, rows[id(value)]) if id(value) in rows else value

    def stored(value: Any) -> Any:
        """A value, or a plain container's items, with references in place of descendants."""
        kind = type(value)
        if kind not in (list, tuple, dict, ResultSet):
            return refer(value)
        if id(value) not in containers:
            items = value.values() if kind is dict else value
            if rows.keys().isdisjoint(map(id, items)):
                containers[id(value)] = value
            elif kind is ResultSet:
                containers[id(value)] = ResultSet(None, map(refer, items))
            else:
                new = map(refer, items)
                containers[id(value)] = kind(zip(value, new, strict=True) if kind is dict else new)
        return containers[id(value)]

    below = {row: {k: stored(v) for k, v in vars(n).items()} for row, n in nodes if vars(n)}
    state = below.pop(0, {})
    return state | {_DESCENDANTS: below} if below else state


def set_own_attributes(node: PageElement, state: dict[str, Any]) -> None:
    vars(node).update(state)
    for row, own in vars(node).pop(_DESCENDANTS, {}).items():
        vars(node._table_.node(row)).update(own)
