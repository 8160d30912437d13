"""Read with html.parser for `keep_source`, noting where each row is in the source."""

from __future__ import annotations

from tureen._core import Source, Tracer
from tureen.builder._htmlparser import HTMLParserTreeBuilder, _Reader
from tureen.builder._htmlparser_tags import TracingTagWriter
from tureen.builder._parse import Parse


class TracingReader(_Reader):
    _tags: TracingTagWriter

    def __init__(self, parse: Parse, builder: HTMLParserTreeBuilder) -> None:
        super().__init__(parse, builder)
        self._parse, self._builder = parse, builder

    def read_all(self, markup: str) -> None:
        parse, builder = self._parse, self._builder
        parse.source = Source(markup, False)
        tracer = Tracer(parse.writer, parse.source, True)
        self._tags = TracingTagWriter(
            parse, builder.can_be_empty_element, builder.on_duplicate_attribute, tracer
        )
        super().read_all(markup)
        tracer.finish()

    def updatepos(self, i: int, j: int) -> int:
        """html.parser calls this after each token."""
        self._tags.trace(i, j)
        return max(i, j)
