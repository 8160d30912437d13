"""Apply `parse_only` to a parsed table, which is the same for every builder."""

from __future__ import annotations

from collections.abc import Iterator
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


def admitted_rows(
    table: Table, strainer: ElementFilter, start: int, stop: int, as_records: bool = False
) -> Iterator[int]:
    """Yield the outermost rows that the filter admits. Records are tags, which must also match."""
    names, values, traits = table.names, table.values, table.traits
    query = strainer._plain_query()
    is_settled = query is not None and query.only_name is not None and query.is_name_alone
    for row in query.candidate_rows(table, start, stop) if query else range(start, stop):
        if row < start:
            continue
        name = names[row]
        if name.__class__ is not str:
            admits = not as_records and strainer.allow_string_creation(values[row])
        elif query is not None:
            admits = is_settled or query.admits(name, values[row], traits[row])
        else:
            admits = strainer.allow_tag_creation(traits[row].prefix, name, dict(values[row]))
            if admits and as_records:
                start_tag = Table([name], [values[row]], [1], [traits[row]])
                admits = strainer.match(start_tag.node(0))
        if admits:
            yield row
            start = row + table.sizes[row]
