"""Keep only some subtrees of a parse: for `parse_only`, or one by one for `iterparse`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tureen._core.bases import find_base_tags, frozen_base, rebase
from tureen._core.cursor import Cursor, Walk
from tureen._core.dialect import XML_BASE, XML_NAMESPACE, Declarations, Dialect, Node, Traits
from tureen._core.table import Table
from tureen._core.writer import Writer

#: Judges a row by itself, without what it holds.
Admits = Callable[[Cursor], bool]


def _admitted(table: Table, start: int, name: str | None, admits: Admits | None) -> list[int]:
    """The outermost rows that have the name and pass the test. Either may be None."""
    found, rows = [], Walk(table, 0)
    rows.run_start = start
    while rows.advance() if name is None else rows.seek(name):
        if admits is None or admits(rows):
            found.append(rows.at_row)
            rows.skip()
    return found


def _first_base(table: Table) -> tuple[int, str | None]:
    """The row of the <base> that counts, and the URL that it gives. With none, the last row."""
    for tag in find_base_tags(Cursor(table, 0)):
        if (href := tag.attribute("href")) is not None:
            return tag.at_row, frozen_base(tag.traits.dialect.base_url, href)
    return len(table), None


def strain(table: Table, name: str | None, admits: Admits | None) -> Table:
    """A document of the subtrees that are admitted."""
    kept, rows = table.slice(0, 1), _admitted(table, 1, name, admits)
    if table.traits(0).dialect.is_xml:
        _pass_down(table, rows, False)
    for row in rows:
        kept.extend(table, row, table.end(row))
    kept.size_column[0] = len(kept)
    kept.traits_column[0] = kept.traits(0).replace(base=_first_base(table)[1])
    kept.read_tokens()
    return kept


class RecordFinder:
    """Takes the outermost matches from a parse in progress, and has the writer forget the rest."""

    def __init__(self, writer: Writer, name: str | None, admits: Admits | None) -> None:
        self._writer, self._name, self._admits = writer, name, admits
        #: Rows before this one are open elements that did not match.
        self._first_new = 1
        #: The depth of the record that has started but not finished, or 0.
        self._open_depth = 0
        self._base: str | None = None
        #: How many records have been taken.
        self.count = 0
        #: Whether any element has started, matching or not.
        self.has_seen_element = False

    @property
    def is_inside_record(self) -> bool:
        return self._open_depth > 0

    def describe_place(self) -> str:
        rows = self._writer.open_rows[self._open_depth or 1 :]
        return f" inside <{self._writer.growing_table.name(rows[0])}>" if rows and rows[0] else ""

    def take_finished(self, prefixes_vary: bool) -> Iterator[Node]:
        """`prefixes_vary` says that the document's one dict of prefixes is wrong for some."""
        writer, depth = self._writer, self._open_depth
        if depth and writer.open_rows[depth : depth + 1] == [self._first_new]:
            return
        table = writer.table_so_far()
        self.has_seen_element = self.has_seen_element or Walk(table, 0).seek_tag()
        rows = _admitted(table, self._first_new, self._name, self._admits)
        is_open = bool(rows) and rows[-1] in writer.open_rows
        self._open_depth = writer.open_rows.index(rows[-1]) if is_open else 0
        unfinished = rows.pop() if is_open else len(table)
        if table.traits(0).dialect.is_xml:
            _pass_down(table, rows, True)
            if prefixes_vary:
                _give_own_prefixes(table, rows)
        self._pass_down_base(table, rows, unfinished)
        # One at a time, so that they die young. In a batch, collecting them took a fifth of a job.
        for row in rows:
            yield table.slice(row, table.end(row)).node(0)
        self._first_new = writer.forget_before(unfinished)
        self.count += len(rows)

    def _pass_down_base(self, table: Table, rows: list[int], unfinished: int) -> None:
        """A <base> counts for the records after it, however the input was cut into pieces."""
        start = 0
        if self._base is None:
            start, base = _first_base(table)
            self._base = base if start < unfinished else None
        if self._base is not None:
            for row in rows:
                if row > start:
                    table.traits_column[row] = table.traits(row).replace(base=self._base)


def _pass_down(table: Table, rows: list[int], with_namespaces: bool) -> None:
    """Give some rows the `xml:base`, and perhaps the namespaces, of their ancestors."""
    scopes: list[tuple[int, Declarations]] = [(len(table), ())]
    before = after = table.traits(0)
    known: Declarations = ()
    passed = 1
    for record in rows:
        for row in range(passed, record + 1):
            while row >= scopes[-1][0]:
                scopes.pop()
            if table.end(row) <= record or not table.is_tag(row):
                continue
            outer = scopes[-1][1]
            declared = _namespaces(table, row) if with_namespaces else {}
            if row < record and (url := table.attribute(row, XML_BASE)) is not None:
                base = dict(outer).get(XML_BASE) or table.traits(row).dialect.base_url
                if (base := rebase(base, url)) is not None:
                    declared[XML_BASE] = base
            if declared:
                scopes.append((table.end(row), tuple((dict(outer) | declared).items())))
        passed = table.end(record)
        if (in_scope := scopes[-1][1]) and table.is_tag(record):
            if table.traits(record) is not before or in_scope != known:
                before, known = table.traits(record), in_scope
                after = before.replace(inherited=in_scope)
            table.traits_column[record] = after


def _give_own_prefixes(table: Table, rows: list[int]) -> None:
    """Let searches from any row of a record know the prefixes as that record has them."""
    dialects: dict[Declarations, Dialect] = {}
    twins: dict[tuple[Traits, Dialect], Traits] = {}
    for record in rows:
        declared = dict(table.traits(record).inherited)
        for row in range(record, table.end(record)):
            for key, uri in _namespaces(table, row).items():
                declared.setdefault(key, uri)
        prefixes = tuple(
            (key.removeprefix("xmlns:"), uri)
            for key, uri in declared.items()
            if uri and key.startswith("xmlns:")
        )
        if prefixes not in dialects:
            namespaces = dict(prefixes) | {"xml": XML_NAMESPACE}
            dialects[prefixes] = table.traits(record).dialect.replace(namespaces=namespaces)
        for row in range(record, table.end(record)):
            pair = table.traits(row), dialects[prefixes]
            if pair not in twins:
                twins[pair] = pair[0].replace(dialect=pair[1])
            table.traits_column[row] = twins[pair]


def _namespaces(table: Table, row: int) -> dict[str, str]:
    attrs = table.attributes(row)
    return {str(k): uri for k, uri in attrs.items() if k == "xmlns" or k.startswith("xmlns:")}


def start_tag(place: Cursor) -> Node:
    """A copy of a row of a parse in progress, without what it holds."""
    return place.at_table.alone(place.at_row).node(0)
