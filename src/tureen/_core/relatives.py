"""A node's relatives and text. Every link is derived from the tree, and none is in the node."""

from __future__ import annotations

from collections.abc import Container, Iterable
from operator import attrgetter
from typing import Final

from tureen._core.cache import STRUCTURE, cached, root_at
from tureen._core.cursor import Cursor, at, walk
from tureen._core.dialect import Node, Traits
from tureen._core.table import Table

_LONG_CHAIN: Final = 16

#: A tag's name. It is kept in the node, as walks ask for little else.
name_of: Final = attrgetter("_name_")


def no_name(string: Node) -> None:
    return None


def traits_of(node: Node) -> Traits:
    table: Table = node._table_
    row: int = node._row_
    return table.traits_column[row]


def position_of(tag: Node) -> tuple[int | None, int | None]:
    table: Table = tag._table_
    return table.position(tag._row_)


def is_xml(node: Node) -> bool:
    """Whether a node, or else the nearest ancestor that a builder made, is from XML."""
    place = at(node)
    while (known := place.traits.dialect.is_xml) is None:
        if not place.to_parent():
            return False
    return known


def parent(node: Node) -> Node:
    place = at(node)
    return place.node() if place.to_parent() else None


def has_children(node: Node) -> bool:
    return at(node).to_first_child()


def next_sibling(node: Node) -> Node:
    place = at(node)
    return place.node() if place.to_next_sibling() else None


def previous_sibling(node: Node) -> Node:
    place = at(node)
    return place.node() if place.to_previous_sibling() else None


def next_element(node: Node) -> Node:
    place = at(node)
    return place.node() if not place.traits.is_document and place.to_next() else None


def previous_element(node: Node) -> Node:
    place = at(node)
    return place.node() if place.to_previous() else None


def first_child(node: Node) -> Node:
    place = at(node)
    return place.node() if place.to_first_child() else None


def last_descendant(node: Node) -> Node:
    place = at(node)
    place.to_last_descendant()
    return place.node()


def only_string(tag: Node) -> Node:
    place = end_of_only_children(at(tag))
    return None if place.is_tag else place.node()


def end_of_only_children(place: Cursor) -> Cursor:
    """Move down while there is exactly one child."""
    for _ in range(_LONG_CHAIN):
        if not place.to_only_child():
            return place
    # Nested only children share one answer. Asking each in turn would else be quadratic.
    ends = cached(root_at(place).node(), _no_ends_yet, STRUCTURE)
    passed = []
    while place.key() not in ends:
        passed.append(place.key())
        if not place.to_only_child():
            break
    end = ends.get(place.key(), place)
    for key in passed:
        ends[key] = end
    return end.copy()


def _no_ends_yet(root: Node) -> dict[object, Cursor]:
    return {}


def usual_text_kinds(node: Node) -> Container[type]:
    """The kinds of string that are a node's text: `Script` in a <script>, for example."""
    place = at(node)
    traits = place.traits
    if traits.text_kinds is not None:
        return traits.text_kinds
    dialect = traits.dialect
    if traits.is_tag and place.name in dialect.string_containers:
        return {dialect.class_for(dialect.string_containers[place.name])}
    kinds = dialect.factory.text_kinds
    return kinds | {dialect.class_for(kind) for kind in kinds} if dialect.element_classes else kinds


def text_kinds(node: Node, types: type | Iterable[type] | None) -> Container[type] | None:
    """What the `types` argument of `get_text` stands for. None means every kind."""
    if types is None:
        return None
    if isinstance(types, type):
        return (types,)
    return usual_text_kinds(node) if isinstance(types, tuple) and not types else frozenset(types)


def get_text(node: Node, separator: str, strip: object, types: type | Iterable[type] | None) -> str:
    kinds, is_stripped = text_kinds(node, types), bool(strip)
    pieces: list[str] = []
    wanted: Traits | None = None
    runs = walk(node, True)
    while True:
        table = runs.at_table
        column = table.traits_column
        for row in range(runs.run_start, runs.run_stop):
            traits = column[row]
            if traits is not wanted:
                if traits.is_tag or not (kinds is None or traits.node_class in kinds):
                    continue
                wanted = traits
            if not is_stripped:
                pieces.append(table.text(row))
            elif text := table.text(row).strip():
                pieces.append(text)
        if not runs.next_run():
            return separator.join(pieces)
