"""One parse in progress: where a builder's rows, events and errors go."""

from __future__ import annotations

import threading
from collections.abc import Callable, Container, Mapping
from typing import Any, Final

from tureen._core import (
    XML_NAMESPACE,
    Node,
    OpenNames,
    Rows,
    Source,
    Table,
    Traits,
    Visitor,
    Writer,
)
from tureen.element import Tag
from tureen.element._strings import NO_BUILDER
from tureen.exceptions import ParseError, ParserRejectedMarkup

_MOST_SHARED_PREFIXES: Final = 200
_IDLE: Final = NO_BUILDER.traits(Tag)

# Each thread keeps one writer, with lxml's parser for it. Making those costs more than a snippet.
_spare: Final = threading.local()


class Parse:
    """Receives one document.

    A built-in builder writes rows through `writer`. Other builders send the four events, which
    feed the same writer.

    Args:
        traits: The traits of an ordinary tag.
        relay: The soup, if its class overrides one of the four events and so must see them all.
    """

    def __init__(
        self,
        traits: Traits,
        kept_empty: Container[str],
        keeps_positions: bool,
        raises: bool,
        relay: Node,
    ) -> None:
        self.traits, self.keeps_positions = traits, keeps_positions
        self.raises, self.relay = raises, relay
        #: The faults reported so far.
        self.errors: list[ParseError] = []
        #: For a parser whose errors cost time to list: lists them when they are asked for.
        self.list_errors: Callable[[], list[ParseError]] | None = None
        self.replaced_characters = self.has_faults = False
        #: What a reader has kept for `keep_source`.
        self.source: Source | None = None
        self.open_names = OpenNames()
        self._prefixes_vary = False
        spare = _spare.__dict__.pop("pair", None)
        self.writer: Writer = Writer(traits, kept_empty) if spare is None else spare[0]
        #: A parser that is already tied to the writer's methods, and is not in use.
        self.idle_parser: Any = None if spare is None else spare[1]
        if spare is not None:
            self.writer.begin(traits, kept_empty)

    def report(self, line: int, column: int, message: str) -> None:
        error = ParseError(line, column, message)
        if self.raises:
            raise ParserRejectedMarkup(f"The markup has a fault at {error}")
        self.errors.append(error)
        self.has_faults = True

    def traits_for(self, namespace: str | None, prefix: str | None) -> Traits:
        return self.traits.dialect.traits(self.traits.node_class, namespace, prefix)

    def note_prefix(self, prefix: str | None, uri: str | None) -> None:
        """Let CSS selectors use a prefix. The first declaration of it counts."""
        known = self.traits.dialect.namespaces
        if prefix and uri:
            known.setdefault("xml", XML_NAMESPACE)
            if known.setdefault(prefix, uri) != uri:
                self._prefixes_vary = True

    def trim_prefixes(self) -> bool:
        """For a stream: bound the known prefixes, and return whether they fail some records."""
        known = self.traits.dialect.namespaces
        while len(known) > _MOST_SHARED_PREFIXES:
            known.popitem()
            self._prefixes_vary = True
        return self._prefixes_vary

    def handle_starttag(
        self,
        name: str,
        namespace: str | None,
        nsprefix: str | None,
        attrs: Mapping[str, Any] | None,
        sourceline: int | None = None,
        sourcepos: int | None = None,
    ) -> None:
        writer = self.writer
        writer.start(name, None)
        self.open_names.push(f"{nsprefix}:{name}" if nsprefix else name)
        if attrs:  # None is a bare name.
            writer.set_attributes({k: "" if value is None else value for k, value in attrs.items()})
        if namespace != self.traits.namespace or nsprefix:
            writer.set_traits(self.traits_for(namespace, nsprefix or None))
        if self.keeps_positions and (sourceline is not None or sourcepos is not None):
            writer.set_position(sourceline, sourcepos)

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        if not self.open_names.close(f"{nsprefix}:{name}" if nsprefix else name, self.writer):
            self.writer.end_text()

    def handle_data(self, data: str) -> None:
        self.writer.data(data)

    def endData(self, containerClass: type | None = None) -> None:
        is_usual = containerClass is self.traits.dialect.factory.string_class
        self.writer.end_text(None if is_usual else containerClass)

    def deliver(self) -> None:
        """Say that a built-in builder has written its whole document."""
        if self.relay is not None:
            self.writer.end_text()
            rows = self.writer.rows()
            self.writer.begin(self.traits)
            rows.visit(_Replay(rows, self.relay, self.writer))

    def finish(self) -> Table:
        return self.writer.finish()

    def release(self) -> None:
        self.writer.begin(_IDLE)
        _spare.pair = self.writer, self.idle_parser


class _Replay(Visitor):
    """Describes parsed rows to a soup, event by event."""

    def __init__(self, rows: Rows, soup: Node, writer: Writer) -> None:
        self._rows, self._soup, self._writer = rows, soup, writer

    def enter(self, row: int) -> bool:
        rows, traits = self._rows, self._rows.traits(row)
        name, attrs, (line, column) = rows.name(row), dict(rows.attributes(row)), rows.position(row)
        position = () if line is None else (line, column)
        count = self._writer.row_count
        self._soup.handle_starttag(name, traits.namespace, traits.prefix, attrs, *position)
        self._pass_on_unread(traits, count)
        return True

    def leave(self, row: int) -> None:
        self._soup.handle_endtag(self._rows.name(row), self._rows.traits(row).prefix)

    def text(self, row: int) -> None:
        rows, traits, count = self._rows, self._rows.traits(row), self._writer.row_count
        kind, text = traits.node_class, rows.text(row)
        if kind._is_preformatted:
            self._writer.end_text()
        self._soup.handle_data(text)
        if traits.dialect.is_xml and text.isspace() and not kind._is_preformatted:
            return  # The next event tells the writer whether this is a value.
        self._soup.endData(kind if kind._is_preformatted else None)
        self._pass_on_unread(traits, count)

    def _pass_on_unread(self, traits: Traits, count: int) -> None:
        if traits.unread and self._writer.row_count > count:
            self._writer.set_unread(traits.unread)
