"""Copy, compare and store a subtree as its own rows, with no parsing and no recursion."""

from __future__ import annotations

from typing import Any, Final

from tureen._core import attributes, lifetime
from tureen._core.bases import traits_for_leaving
from tureen._core.columns import Columns, Live, Position, Value
from tureen._core.cursor import Cursor, at
from tureen._core.dialect import TRAITS, Dialect, Node, Traits
from tureen._core.rows import Rows
from tureen._core.spans import restored_spans, stored_spans
from tureen._core.table import Table

_STRING_SETTINGS: Final = ("is_xml", "is_sgml_like")


def _leaving(rows: Rows) -> None:
    rows.read_tokens()
    rows.traits_column[0] = traits_for_leaving(at(rows.node(0)))


def copy_rows(rows: Rows) -> Node:
    """Use up some rows to make a new tree that shares nothing mutable, and return its root."""
    lifetime.collect_if_due()
    _leaving(rows)
    values: list[Value] = [
        attributes.copied(value) if isinstance(value, Live) else value
        for value in rows.value_column
    ]
    return _plant(
        Table(rows.name_column, values, rows.size_column, rows.traits_column, rows.position_column)
    )


def _plant(table: Table) -> Node:
    for row, value in enumerate(table.value_column):
        if isinstance(value, Live):
            attributes.claim(table.node(row), value.attrs, table.traits(row).dialect.factory)
    lifetime.note_tree(table.node(0), len(table), lifetime.text_size(table))
    return table.node(0)


def are_equal(one: Node, other: Node) -> bool:
    """Whether two subtrees have the same shape, names, attributes and text."""
    a, b = at(one), at(other)
    if a.name != b.name:
        return False
    size, other_size = _closed_size(a), _closed_size(b)
    if size and other_size and size != other_size:
        return False
    if not _hold_the_same(a.at_table, a.at_row, b.at_table, b.at_row):  # This settles most.
        return False
    first, second = Rows(one), Rows(other)
    if first.size_column != second.size_column or first.name_column != second.name_column:
        return False
    return all(_hold_the_same(first, row, second, row) for row in range(1, len(first)))


def _closed_size(place: Cursor) -> int:
    """The rows in a subtree, or 0 if they would have to be counted."""
    link = place.at_table.link(place.at_row)
    return 0 if link is not None and link.is_open else place.at_table.size_column[place.at_row]


def _hold_the_same(rows: Columns, row: int, others: Columns, other_row: int) -> bool:
    """Whether two rows of one name have the same text or attributes."""
    if rows.is_tag(row) != others.is_tag(other_row):
        return False
    if not rows.is_tag(row):
        return rows.text(row) == others.text(other_row)
    one, other = rows.value_column[row], others.value_column[other_row]
    if one is other:
        return True
    if _differ_as_parsed(rows, row, others, other_row):  # Cooking both costs far more.
        return False
    return _as_seen(rows, row) == _as_seen(others, other_row)


def _differ_as_parsed(rows: Columns, row: int, others: Columns, other_row: int) -> bool:
    dialect = rows.traits(row).dialect
    is_alike = dialect is others.traits(other_row).dialect
    if not is_alike or dialect.dict_class not in dialect.factory.reporting_classes:
        return False
    one, other = rows.stored_attributes(row), others.stored_attributes(other_row)
    if isinstance(one, Live) or isinstance(other, Live):
        return False
    for key, text in one.items():
        if text != other.get(key) and rows.attribute(row, key) != others.attribute(other_row, key):
            return True
    return len(one) != len(other)


def _as_seen(rows: Columns, row: int) -> object:
    stored = rows.stored_attributes(row)
    if not isinstance(stored, Live):
        stored = attributes.cook(rows.name(row), stored, rows.traits(row).dialect)
    return dict(stored.attrs)


def stored_form(node: Node) -> dict[str, Any]:
    """A subtree in built-in containers. This is a stored format: see `element._pickling`."""
    rows = Rows(node)
    _leaving(rows)
    is_string = not rows.is_tag(0)
    numbers: dict[Traits, int] = {}
    settings: dict[Dialect, dict[str, Any]] = {}
    for traits in rows.traits_column:
        if traits not in numbers:
            numbers[traits] = len(numbers)
            if traits.dialect not in settings:
                own = traits.dialect.settings()
                settings[traits.dialect] = (
                    {k: own[k] for k in _STRING_SETTINGS} if is_string else own
                )
    values = rows.value_column
    sources = _take_spans(rows)
    return {
        "names": rows.name_column,
        "values": [value.attrs if isinstance(value, Live) else value for value in values],
        "sizes": rows.size_column,
        "positions": None if is_string else rows.position_column,
        "sources": sources,
        "live_rows": [row for row, value in enumerate(values) if isinstance(value, Live)],
        # Pickle stores a dialect's settings once, however many traits share them.
        "traits": [
            {name: getattr(traits, name) for name in TRAITS}
            | {"node_class": traits.node_class, "dialect": settings[traits.dialect]}
            for traits in numbers
        ],
        "trait_rows": [numbers[traits] for traits in rows.traits_column],
    }


def _take_spans(rows: Rows) -> list[dict[str, Any]]:
    """Leave plain positions in the rows, and return the stored form of their spans."""
    positions = rows.position_column or []
    spans = {row: span for row in range(len(positions)) if (span := rows.span(row)) is not None}
    parsed: dict[int, object] = {
        row: rows.parsed_attributes(row) for row, span in spans.items() if span.name
    }
    for row, span in spans.items():
        positions[row] = span.position
    return stored_spans(spans, parsed)


def _with_spans(state: dict[str, Any]) -> list[Position] | None:
    positions: list[Any] | None = state["positions"]
    for row, span in restored_spans(state.get("sources", [])).items():
        positions = positions or [None] * len(state["names"])
        span.position, positions[row] = positions[row], span
    return positions


def restore(state: dict[str, Any], default: Dialect) -> Node:
    """The root of the tree that `stored_form` gave."""
    lifetime.collect_if_due()
    dialects: dict[int, Dialect] = {}
    distinct: list[Traits] = []
    for fields in state["traits"]:
        settings = fields["dialect"]
        if id(settings) not in dialects:
            dialects[id(settings)] = default.replace(**settings)
        traits = Traits(dialects[id(settings)], fields["node_class"])
        distinct.append(traits.replace(**{name: fields[name] for name in TRAITS if name in fields}))
    values = state["values"]
    for row in state["live_rows"]:
        values[row] = Live(values[row])
    by_row = [distinct[number] for number in state["trait_rows"]]
    return _plant(Table(state["names"], values, state["sizes"], by_row, _with_spans(state)))


def node_at(root: Node, row: int) -> Node:
    """A node of a tree that has just been copied or restored, by its row in the original."""
    table: Table = root._table_
    return table.node(row)
