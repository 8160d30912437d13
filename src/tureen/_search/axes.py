"""The directions that a search can take, and the one function that runs it."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any, Final

from tureen._core import Cursor, Node, at, walk
from tureen._search.query import Query
from tureen._search.rules import is_plain_name

# Each is named after the property that yields its nodes.
BELOW: Final = "descendants"
CHILDREN: Final = "children"
AFTER: Final = "next_elements"
BEFORE: Final = "previous_elements"
LATER_SIBLINGS: Final = "next_siblings"
EARLIER_SIBLINGS: Final = "previous_siblings"
ABOVE: Final = "parents"


def conditions(name: Any, attrs: Any, string: Any, keywords: dict[str, Any]) -> Any:
    """A `Query`, or else the `ElementFilter` that was given as the name."""
    if not (name is None or isinstance(name, str)) and hasattr(type(name), "_plain_query"):
        return name
    return Query(name, attrs, string, keywords)


def first(
    node: Node, axis: str, name: Any, attrs: Any, string: Any, keywords: dict[str, Any]
) -> Node:
    """The first match, or None."""
    if axis == BELOW and is_plain_name(name) and string is None and not (attrs or keywords):
        rows = walk(node)  # This is `tag.b`, which is worth doing without a query.
        return rows.node() if rows.seek(name) else None
    found = matches(node, axis, conditions(name, attrs, string, keywords), 1)
    return found[0] if found else None


def matches(node: Node, axis: str, wanted: Any, limit: Any) -> list[Node]:
    """The nodes that `conditions` match. Only those are made, unless a function must see more."""
    query: Query | None = wanted if isinstance(wanted, Query) else wanted._plain_query()
    if query is None:
        return at_most(limit, wanted.filter(getattr(node, axis)))
    if query.hands_out_nodes:
        return at_most(limit, filter(query.accepts_node, getattr(node, axis)))
    most = _most(limit)
    if axis == BELOW or axis == AFTER:
        return query.matches_along(walk(node) if axis == BELOW else walk(node).onward(), most)
    found: list[Node] = []
    place = at(node)
    goes_on = place.to_first_child() if axis == CHILDREN else _step(place, axis)
    while goes_on:
        if query.accepts(place):
            found.append(place.node())
        goes_on = len(found) < most and _step(place, axis)
    return found


def _step(place: Cursor, axis: str) -> bool:
    if axis == BEFORE:
        return place.to_previous()
    if axis == ABOVE:
        return place.to_parent()
    return place.to_previous_sibling() if axis == EARLIER_SIBLINGS else place.to_next_sibling()


def at_most(limit: Any, nodes: Iterable[Node]) -> list[Node]:
    found, most = [], _most(limit)
    for node in nodes:
        found.append(node)
        if len(found) == most:
            break
    return found


def _most(limit: Any) -> int:
    """Programs pass any number as a limit, infinity included."""
    return max(int(limit), 1) if limit and limit < sys.maxsize else sys.maxsize >> 2
