"""Take finished records out of a parse in progress, and let the writer forget the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from tureen._search.strain import admitted_rows
from tureen._tree.dialect import XML_NAMESPACE, Dialect, Traits
from tureen._tree.table import Table
from tureen._tree.writer import Writer

if TYPE_CHECKING:
    from tureen.element import Tag
    from tureen.filter import ElementFilter

Declarations = tuple[tuple[str, str], ...]


class RecordFinder:
    """Finds the outermost matches among a writer's rows.

    Args:
        prefixes_vary: Tells whether the document's one dict of prefixes is wrong for some records.

    Attributes:
        count: How many records have been taken.
        has_seen_element: Whether any element has started, matching or not.
    """

    def __init__(
        self, writer: Writer, wanted: ElementFilter, prefixes_vary: Callable[[], bool]
    ) -> None:
        self._writer, self._wanted, self._prefixes_vary = writer, wanted, prefixes_vary
        self._is_xml = writer.traits.dialect.is_xml
        #: Rows before this one are open elements that did not match.
        self._first_new = 1
        #: The depth of the record that has started but not finished.
        self._open_depth: int | None = None
        self.count = 0
        self.has_seen_element = False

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
        self.has_seen_element = self.has_seen_element or str in map(type, table.names[1:])
        for row in writer.stack:
            table.sizes[row] = end - row
        rows = list(admitted_rows(table, self._wanted, self._first_new, end, as_records=True))
        self._open_depth = (
            writer.stack.index(rows[-1]) if rows and rows[-1] in writer.stack else None
        )
        self._first_new = writer.forget_before(end if self._open_depth is None else rows.pop())
        if self._is_xml:
            _pass_down_namespaces(table, rows)
            if self._prefixes_vary():
                _give_own_prefixes(table, rows)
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
                if declared := _declarations(values[row]):
                    scopes.append(
                        (row + sizes[row], tuple((dict(scopes[-1][1]) | declared).items()))
                    )
        passed = record + sizes[record]
        if in_scope := scopes[-1][1]:
            key = in_scope, id(table.traits[record])
            if key not in known:
                known[key] = table.traits[record]._replace(inherited=in_scope)
            table.traits[record] = known[key]


def _give_own_prefixes(table: Table, rows: list[int]) -> None:
    """Let searches from any row of a record know the prefixes as that record has them."""
    dialects: dict[Declarations, Dialect] = {}
    for record in rows:
        inside = range(record, record + table.sizes[record])
        declared = dict(table.traits[record].inherited)
        for row in inside:
            if table.names[row].__class__ is str and table.values[row]:
                for key, uri in _declarations(table.values[row]).items():
                    declared.setdefault(key, uri)
        prefixes = tuple((k[len("xmlns:") :], v) for k, v in declared.items() if k != "xmlns" and v)
        if prefixes not in dialects:
            namespaces = {**dict(prefixes), "xml": XML_NAMESPACE}
            dialects[prefixes] = table.traits[record].dialect.replace(namespaces=namespaces)
        for row in inside:
            table.traits[row] = Traits(dialects[prefixes], *table.traits[row][1:])


def _declarations(attrs: dict[str, str]) -> dict[str, str]:
    return {str(key): uri for key, uri in attrs.items() if key.partition(":")[0] == "xmlns"}
