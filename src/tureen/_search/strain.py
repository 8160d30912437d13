"""Apply `parse_only` to a parsed table, which is the same for every builder."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.filter import ElementFilter


def strain(table: Table, strainer: ElementFilter) -> Table:
    """A document of the subtrees that the filter admits."""
    kept = table.slice(0, 1)
    for row in admitted_rows(table, strainer, 1, len(table.names)):
        kept.extend(table, row, row + table.sizes[row])
    kept.sizes[0] = len(kept.names)
    return kept


def admitted_rows(table: Table, strainer: ElementFilter, start: int, stop: int) -> Iterator[int]:
    """Yield the outermost rows that the filter admits."""
    admits = admission_test(table, strainer)
    query = strainer._plain_query()
    for row in query.candidate_rows(table, start, stop) if query else range(start, stop):
        if row >= start and admits(row):
            yield row
            start = row + table.sizes[row]


def admission_test(table: Table, strainer: ElementFilter) -> Callable[[int], bool]:
    names, values, traits = table.names, table.values, table.traits
    query = strainer._plain_query()

    def admits(row: int) -> bool:
        name = names[row]
        if name.__class__ is not str:
            return strainer.allow_string_creation(values[row])
        if query is not None:
            return query.admits(name, values[row], traits[row])
        return strainer.allow_tag_creation(traits[row].prefix, name, dict(values[row]))

    return admits
