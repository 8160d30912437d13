"""Take finished records out of a parse in progress, and let the writer forget the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._search.strain import admitted_rows
from tureen._tree.dialect import Traits
from tureen._tree.table import Table
from tureen._tree.writer import Writer

if TYPE_CHECKING:
    from tureen.element import Tag
    from tureen.filter import ElementFilter

Declarations = tuple[tuple[str, str], ...]


class RecordFinder:
    """Attributes:
    count: How many records have been taken.
    """

    def __init__(self, writer: Writer, wanted: ElementFilter) -> None:
        self._writer, self._wanted = writer, wanted
        self._is_xml = writer.traits.dialect.is_xml
        #: Rows before this one are open elements that did not match.
        self._first_new = 1
        #: The depth of the record that has started but not finished.
        self._open_depth: int | None = None
        self.count = 0

    @property
    def is_inside_record(self) -> bool:
        return self._open_depth is not None

    def describe_place(self) -> str:
        rows = self._writer.stack[self._open_depth or 1 :]
        return f" inside <{self._writer.names[rows[0]]}>" if rows and rows[0] else ""

    def take_finished(self) -> Iterator[Tag]:
        writer, depth = self._writer, self._open_depth
        if depth is not None and writer.stack[depth : depth + 1] == [self._first_new]:
            return iter(())
        table = writer.rows()
        end = len(table.names)
        for row in writer.stack:
            table.sizes[row] = end - row
        rows = list(admitted_rows(table, self._wanted, self._first_new, end, as_records=True))
        self._open_depth = (
            writer.stack.index(rows[-1]) if rows and rows[-1] in writer.stack else None
        )
        self._first_new = writer.forget_before(end if self._open_depth is None else rows.pop())
        if self._is_xml:
            _pass_down_namespaces(table, rows)
        self.count += len(rows)
        return (table.slice(row, row + table.sizes[row]).node(0) for row in rows)


def _pass_down_namespaces(table: Table, rows: list[int]) -> None:
    """Give each record the declarations that its ancestors made."""
    names, values, sizes = table.names, table.values, table.sizes
    scopes: list[tuple[int, Declarations]] = [(len(names), ())]
    known: dict[Any, Traits] = {}
    passed = 1
    for record in rows:
        for row in range(passed, record + 1):
            while row >= scopes[-1][0]:
                scopes.pop()
            if names[row].__class__ is str and values[row] and row + sizes[row] > record:
                declared = {k: v for k, v in values[row].items() if k.partition(":")[0] == "xmlns"}
                if declared:
                    scopes.append(
                        (row + sizes[row], tuple((dict(scopes[-1][1]) | declared).items()))
                    )
        passed = record + sizes[record]
        if in_scope := scopes[-1][1]:
            key = in_scope, id(table.traits[record])
            if key not in known:
                known[key] = _with_declarations(table.traits[record], in_scope)
            table.traits[record] = known[key]


def _with_declarations(traits: Traits, declarations: Declarations) -> Traits:
    prefixes = {key.partition(":")[2]: uri for key, uri in declarations if key != "xmlns"}
    dialect = traits.dialect.replace(namespaces={**traits.dialect.namespaces, **prefixes})
    return traits._replace(dialect=dialect, inherited=tuple((str(k), v) for k, v in declarations))
