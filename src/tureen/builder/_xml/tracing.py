"""Read XML for `keep_source`, noting where each row is in the source."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_left
from typing import Any

from tureen._core import DECLARATION, Source, Tracer
from tureen._xml_syntax import QUOTED
from tureen.builder._parse import Parse
from tureen.builder._xml.doctype import DTD
from tureen.builder._xml.names import ElementWriter
from tureen.builder._xml.reader import XMLReader, _encode
from tureen.builder._xml.repair import RepairingReader, _Progress
from tureen.dammit._faults import Misencoded

_IN_TAG = rf"""(?:[^"'>\[]++|{QUOTED})*+"""
# Each group is named by its number, which is quickest to test.
_START_TAG, _END_TAG, _DECLARATION, _DELIMITED = 1, 2, 3, 4
_WELL_FORMED_MARKUP = (
    rf"(?s)<(?:([^/!?]{_IN_TAG}>)|(/[^>]*+>)|(\?xml[ \t\r\n].*?>)|!\[CDATA\[.*?\]\]>"
    rf"""|(!--.*?-->|\?.*?\?>|!{_IN_TAG}(?:\[(?:<!--.*?-->|{QUOTED}|[^"'\]])*+\][^>]*+)?>))"""
)
# What the repairing reader sees as one character fewer.
_SHORTENED = "\\A\ufeff|\r\n|[\ud800-\udbff][\udc00-\udfff]"


class _NeedsTracing(Exception):
    """The rows are not simply the document's own tags and text, in order."""


class TracingXMLReader(XMLReader):
    """Well-formed XML is traced after expat has read it. Anything else is read again, in Python."""

    def read_all(self, markup: str | bytes) -> None:
        text = markup if isinstance(markup, str) else markup.decode("utf-8", "surrogateescape")
        parse, mark = self._parse, self._writer.mark()
        source = parse.source = Source(text, True)
        try:
            super().read_all(markup)
        except _NeedsTracing:
            self._writer.rewind(mark)
            del parse.errors[isinstance(markup, Misencoded) :]
            self._read_again(source, _encode(markup) if isinstance(markup, str) else markup)
        else:
            _trace_well_formed(text, Tracer(self._writer, source, False))
        source.is_well_formed = self._dialect.is_well_formed = not parse.has_faults
        source.doctype = self._dialect.doctype

    def _check_ahead(self) -> None:
        if self._dialect.string_containers:  # They could make text look like a comment.
            raise _NeedsTracing
        super()._check_ahead()

    def _declare_entity(self, name: str, is_parameter: int, value: str | None, *_: Any) -> None:
        if value and "<" in value:
            raise _NeedsTracing
        super()._declare_entity(name, is_parameter, value)

    def _repair(self, is_last: bool) -> None:
        raise _NeedsTracing

    def _read_again(self, source: Source, data: bytes) -> None:
        self._dialect.doctype = self._dialect.standalone = ""
        self._dtd = DTD()
        self._dtd.entities.input_size = len(data)
        self._repairer = reader = _TracingRepairer(self._parse, self._elements, self._dtd, source)
        reader.feed(data.removeprefix(codecs.BOM_UTF8), True)
        reader.finish()
        self._expat = self._elements = self._repairer = None  # type: ignore[assignment]


def _trace_well_formed(text: str, tracer: Tracer) -> None:
    for markup in re.finditer(_WELL_FORMED_MARKUP, text):
        kind, (start, stop) = markup.lastindex, markup.span()
        if kind == _START_TAG:
            tracer.start_tag(start, stop, text[stop - 2] == "/", False)
        elif kind == _END_TAG:
            tracer.end_tag(start, stop, 1)
        elif kind == _DELIMITED:
            tracer.delimited(start, stop)
        elif kind == _DECLARATION:
            tracer.gap(start, stop, DECLARATION)
    tracer.finish()


class _Text:
    """The document or an entity's value, as it is copied into the source with entities expanded."""

    def __init__(self, text: str, shift: int, shortened: list[int]) -> None:
        self.text, self.shift, self._shortened = text, shift, shortened
        self.copied = 0

    def own_index(self, index: int) -> int:
        """Where in `text` an index of the reader's is."""
        return index + bisect_left(self._shortened, index) if self._shortened else index


class _TracingRepairer(RepairingReader):
    """It must be fed the whole document at once."""

    def __init__(self, parse: Parse, elements: ElementWriter, dtd: DTD, source: Source) -> None:
        super().__init__(parse, elements, dtd, (1, 1))
        self._source, self._tracer = source, Tracer(parse.writer, source, True)
        found = enumerate(re.finditer(_SHORTENED, source.text))
        self._texts = [_Text(source.text, 0, [each.end() - 2 - count for count, each in found])]
        self._expanded: list[str] = []
        #: The start and stop of the reference that is being read.
        self._reference_at = 0, 0
        #: How many pieces of markup and of text have been met, to tell what `_other` was.
        self._met = 0

    def finish(self) -> None:
        document = self._texts[0]
        self._source.text = "".join([*self._expanded, document.text[document.copied :]])
        self._tracer.finish()

    def _place(self, index: int) -> int:
        return self._texts[-1].own_index(index) + self._texts[-1].shift

    def _start_tag(self, tag: re.Match[str], end: int) -> None:
        super()._start_tag(tag, end)
        self._met += 1
        closes_itself = tag.string[end - 2] == "/"
        self._tracer.start_tag(self._place(tag.start()), self._place(end), closes_itself, False)

    def _end_tag(self, tag: re.Match[str]) -> None:
        depth = self._writer.depth
        super()._end_tag(tag)
        start, stop = self._place(tag.start()), self._place(tag.end())
        if self._writer.depth < depth:
            self._tracer.end_tag(start, stop, depth - self._writer.depth)
        else:
            self._tracer.gap(start, stop, tag["end"])

    def _characters(self, text: str, index: int, is_literal: bool = False) -> None:
        super()._characters(text, index, is_literal)
        self._met += 1

    def _other(self, text: str, at: int, progress: _Progress) -> int:
        met, row_count = self._met, self._writer.row_count
        end = super()._other(text, at, progress)
        if met == self._met and not text.startswith("<![CDATA[", at):
            start, stop = self._place(at), self._place(end)
            if row_count < self._writer.row_count:
                self._tracer.delimited(start, stop)
            else:
                is_declaration = text[at : at + 5].lower() == "<?xml" and text[end - 1] == ">"
                self._tracer.gap(start, stop, DECLARATION if is_declaration else "")
        return end

    def _reference(self, reference: str, index: int) -> None:
        self._reference_at = index, index + len(reference)
        super()._reference(reference, index)

    def _read(self, text: str, progress: _Progress) -> int:
        if not self.window.entity_depth:
            return super()._read(text, progress)
        outer = self._texts[-1]
        start, stop = map(outer.own_index, self._reference_at)
        self._expanded.append(outer.text[outer.copied : start])
        inner = _Text(text, start + outer.shift, [])
        self._texts.append(inner)
        end = super()._read(text, progress)
        self._texts.pop()
        self._expanded.append(text[inner.copied :])
        if len(self._texts) == 1:
            self._source.folds.append((start + outer.shift, len(text) + inner.shift, start, stop))
        outer.copied, outer.shift = stop, len(text) + inner.shift - stop
        return end
