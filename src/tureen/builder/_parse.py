"""One parse in progress: where a builder's rows, events and errors go."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from typing import Any

from tureen._tree import attributes
from tureen._tree.dialect import XML_NAMESPACE, Traits
from tureen._tree.table import Table
from tureen._tree.writer import OpenNames, Writer
from tureen.builder._base import TreeBuilder
from tureen.element import NavigableString
from tureen.exceptions import ParseError, ParserRejectedMarkup

_MOST_TRAITS, _MOST_SHARED_PREFIXES = 1000, 200


class _Spare(threading.local):
    """A writer to use again. Making one, and lxml's parser for it, costs more than a snippet."""

    writer: Writer | None = None


_spare = _Spare()


class Parse:
    """Receives one document.

    A built-in builder writes rows through `writer`, or hands over a whole table. Other builders
    send the four events, which feed the same writer.

    Attributes:
        traits: The traits of an ordinary row.
        errors: The faults reported so far.
        relay: The soup, if its class overrides one of the four events and so must see them all.
    """

    def __init__(self, traits: Traits, builder: TreeBuilder, raises: bool, relay: Any) -> None:
        self.traits, self.raises, self.relay = traits, raises, relay
        self.keeps_positions = builder.store_line_numbers
        self.errors: list[ParseError] = []
        #: For a parser whose errors cost time to list: lists them when they are asked for.
        self.list_errors: Callable[[], list[ParseError]] | None = None
        self.replaced_characters = False
        self.open_names = OpenNames()
        self.writer, _spare.writer = _spare.writer or Writer(), None
        self.writer.begin(traits, NavigableString, builder._KEPT_EMPTY)
        self._traits: dict[tuple[str | None, str | None], Traits] = {}
        self._prefixes_vary = False
        self._table: Table | None = None
        self._handed_out: Table | None = None

    def report(self, line: int, column: int, message: str) -> None:
        error = ParseError(line, column, message)
        if self.raises:
            raise ParserRejectedMarkup(f"The markup has a fault at {error}")
        self.errors.append(error)

    def traits_for(self, namespace: str | None, prefix: str | None) -> Traits:
        key = namespace, prefix
        if key not in self._traits:
            if len(self._traits) > _MOST_TRAITS:
                self._traits.clear()
            traits = self.traits._replace(namespace=namespace, prefix=prefix)
            self._traits[key] = self.traits if traits == self.traits else traits
        return self._traits[key]

    def adopt(self, name: str, attrs: Mapping[str, Any]) -> Any:
        """Make attributes that need not all be strings fit for a row. None is a bare name."""
        given = {key: "" if value is None else value for key, value in attrs.items()}
        return attributes.adopt(name, given, self.traits.dialect)

    def note_prefix(self, prefix: str | None, uri: str | None) -> None:
        """Let CSS selectors use a prefix. The first declaration of it counts."""
        known: Any = self.traits.dialect.namespaces
        if prefix and uri:
            known.setdefault("xml", XML_NAMESPACE)
            self._prefixes_vary |= known.setdefault(prefix, uri) != uri

    def trim_prefixes(self) -> bool:
        """For a stream: bound the known prefixes, and return whether they fail some records."""
        known: Any = self.traits.dialect.namespaces
        while len(known) > _MOST_SHARED_PREFIXES:
            known.popitem()
            self._prefixes_vary = True
        return self._prefixes_vary

    def handle_starttag(
        self,
        name: str,
        namespace: str | None,
        nsprefix: str | None,
        attrs: Mapping[str, Any],
        sourceline: int | None = None,
        sourcepos: int | None = None,
    ) -> None:
        writer = self.writer
        writer.start(name, attrs)
        self.open_names.push(f"{nsprefix}:{name}" if nsprefix else name)
        if namespace != self.traits.namespace or nsprefix:
            writer.traits_at[len(writer.names) - 1] = self.traits_for(namespace, nsprefix or None)
        if self.keeps_positions and (sourceline is not None or sourcepos is not None):
            writer.position_at[len(writer.names) - 1] = sourceline, sourcepos

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        if not self.open_names.close(f"{nsprefix}:{name}" if nsprefix else name, self.writer.end):
            self.writer.end_text()

    def handle_data(self, data: str) -> None:
        self.writer.data(data)

    def endData(self, containerClass: Any = None) -> None:
        self.writer.end_text(None if containerClass is NavigableString else containerClass)

    def newest_tag(self, document: Any) -> Any:
        """The node of the tag just started, for a caller of the soup's `handle_starttag`."""
        writer, row = self.writer, len(self.writer.names) - 1
        if self._handed_out is None:
            # It shares the writer's lists, so that changes to the node reach the final table.
            self._handed_out = Table(writer.names, writer.values, writer.sizes, [], [])
            self._handed_out.nodes[0] = document
        table = self._handed_out
        writer.pad_sizes()
        new_rows = range(len(table.traits), row + 1)
        table.traits += [writer.traits_at.get(new, self.traits) for new in new_rows]
        table.positions += map(writer.position_at.get, new_rows)  # type: ignore[operator]
        tag = table.node(row)
        tag._parent_ = table.node(writer.stack[-2])
        return tag

    def deliver(self, table: Table | None = None) -> None:
        """Take a built-in builder's document: a table, or else the rows in the writer."""
        if self.relay is None:
            self._table = table
            return
        table = table or self.writer.finish()
        self.writer.clear()
        self.writer.begin(self.traits, NavigableString)
        _replay(table, self.relay)

    def finish(self) -> Table:
        table = self._table or self.writer.finish()
        if (early := self._handed_out) is not None:
            table.traits[: len(early.traits)] = early.traits
            table.nodes = early.nodes
            for node in table.nodes.values():
                node._table_ = table
        return table

    def release(self) -> None:
        self.writer.clear()
        _spare.writer = self.writer


def _replay(table: Table, soup: Any) -> None:
    """Describe a parsed table to a soup, event by event."""
    ends: list[tuple[int, str, str | None]] = []
    count = len(table.names)
    for row in range(1, count + 1):
        while ends and ends[-1][0] == row:
            soup.handle_endtag(*ends.pop()[1:])
        if row == count:
            return
        name, value, traits = table.names[row], table.values[row], table.traits[row]
        if name.__class__ is str:
            position = (table.positions and table.positions[row]) or ()
            soup.handle_starttag(name, traits.namespace, traits.prefix, dict(value), *position)
            ends.append((row + table.sizes[row], name, traits.prefix))
        else:
            soup.handle_data(value)
            soup.endData(name if name._is_preformatted else None)
