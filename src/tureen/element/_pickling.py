"""Pickle a node as its own rows.

The pickle is a stored format. It names only public classes, `_restore` and `_descendant`, and holds
only built-in containers besides. A change needs a new version, and a way to read the old ones.
"""

from __future__ import annotations

from typing import Any

from tureen import _core as core
from tureen._support import publish
from tureen.filter import ResultSet

FORMAT_VERSION = 2

#: Where a node keeps a `previous_element` that was assigned to it. It is never stored.
ASSIGNED_PREVIOUS = "assigned previous element"
_DESCENDANTS = "attributes of descendants"
# Version 1 had these among a node's own attributes.
_VERSION_1_TRAITS = {"_kept_base": "base", "_decomposed": "decomposed"}


def _restore(version: int, state: dict[str, Any]) -> core.Node:
    from tureen.element._strings import NO_BUILDER

    if version > FORMAT_VERSION:
        raise ValueError(
            f"This pickle has format {version}, and this tureen reads up to {FORMAT_VERSION}. "
            "Upgrade tureen to open it."
        )
    return core.restore(_from_version_1(state) if version == 1 else state, NO_BUILDER)


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """There, a string's class stood in place of a name, and its traits were like a tag's."""
    numbers: dict[tuple[int, type | None], int] = {}
    names, trait_rows = [], []
    traits: list[dict[str, Any]] = []
    live_rows = set(state["plain_rows"])
    for row, (name, number) in enumerate(zip(state["names"], state["trait_rows"], strict=True)):
        kind = name if isinstance(name, type) else None
        if (number, kind) not in numbers:
            numbers[number, kind] = len(traits)
            fields = state["traits"][number]
            if kind is not None:
                fields = {
                    "dialect": fields["dialect"],
                    "edited": fields["edited"],
                    "node_class": kind,
                }
            elif isinstance(fields["text_kinds"], type):
                fields = fields | {"text_kinds": {fields["text_kinds"]}}
            traits.append(fields)
        names.append("" if kind else name)
        trait_rows.append(numbers[number, kind])
        if not kind and type(state["values"][row]) is not dict:
            live_rows.add(row)
    return state | {
        "names": names,
        "traits": traits,
        "trait_rows": trait_rows,
        "live_rows": live_rows,
    }


def _descendant(root: core.Node, row: int) -> core.Node:
    return core.node_at(root, row)


publish("tureen.element", _restore, _descendant)


class _Reference:
    """Pickles as a node of the restored tree. The node itself would pickle as a separate copy."""

    def __init__(self, root: core.Node, row: int) -> None:
        self._place = root, row

    def __reduce__(self) -> tuple[Any, ...]:
        return _descendant, self._place


def own_attributes(node: core.Node) -> dict[str, Any]:
    """The Python attributes that a program set on a node and on its descendants."""
    nodes = core.Rows(node).made_nodes()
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

    below = {
        row: {key: stored(value) for key, value in vars(each).items() if key != ASSIGNED_PREVIOUS}
        for row, each in nodes
        if vars(each)
    }
    state = below.pop(0, {})
    return state | {_DESCENDANTS: below} if below else state


def set_own_attributes(node: core.Node, state: dict[str, Any]) -> None:
    state = dict(state)
    for row, own in (state.pop(_DESCENDANTS, {}) | {0: state}).items():
        each = core.node_at(node, row)
        each.__dict__.update(own)
        for old_name, trait in _VERSION_1_TRAITS.items():
            if (value := each.__dict__.pop(old_name, None)) is not None:
                core.set_traits(each, **{trait: value})
