"""Where each row stood in its source, for `keep_source`. None of this changes after the parse."""

from __future__ import annotations

from bisect import bisect_right
from operator import itemgetter
from typing import Any, Final

from tureen.dammit._resave import NEW, Passage

#: Source that made no row: its start, its stop, and the name in it if it is a stray end tag.
Gap = tuple[int, int, str]
#: In place of a gap's name.
DECLARATION: Final = "?xml"
#: An entity's expansion in `Source.text`, then its reference in `Source.folded`.
Fold = tuple[int, int, int, int]

# How an element ended.
END_TAG: Final = 0
SLASH: Final = 1
VOID: Final = 2
WITH_PARENT: Final = 3
WITH_INPUT: Final = 4

#: The start of a document's own span.
DOCUMENT: Final = -1
_NO_PARENT: Final = -2


class Source:
    """A document as it was read."""

    def __init__(self, text: str, is_xml: bool) -> None:
        #: What spans point into. An entity that holds markup is expanded, so its rows have spans.
        self.text = text
        #: The same as it was written, and the places where the two differ.
        self.folded = text
        self.folds: list[Fold] = []
        self.is_xml = is_xml
        self.has_crlf = text.endswith("\r\n", 0, text.find("\n") + 1)
        #: Where a quotation mark opens a value that only the lack of another leaves unquoted.
        self.open_quotes = [at for at in map(text.rfind, "'\"") if _follows_equals(text, at)]
        #: For XML. The doctype is its dialect's.
        self.is_well_formed, self.doctype = False, ""
        #: The bytes that were given and their encoding, or else a str's byte-order mark.
        self.data = b""
        self.encoding = self.mark = ""

    def refolded(self, passage: Passage) -> list[Passage]:
        """A passage of `text` as one of `folded`. Part of an expansion, at either end, is new."""
        text, origin = passage
        start, stop = origin, origin + len(text)
        first, last = self._fold_around(start), self._fold_around(stop)
        start, stop = start if first is None else first[1], stop if last is None else last[0]
        if origin == NEW or start >= stop:
            return [(text, NEW)]
        whole = self.folded[self._folded_index(start) : self._folded_index(stop)]
        head, tail = text[: start - origin], text[stop - origin :]
        return [(head, NEW), (whole, self._folded_index(start)), (tail, NEW)]

    def _folds_before(self, index: int) -> int:
        return bisect_right(self.folds, index, key=itemgetter(1))

    def _fold_around(self, index: int) -> Fold | None:
        count = self._folds_before(index)
        is_inside = count < len(self.folds) and self.folds[count][0] < index
        return self.folds[count] if is_inside else None

    def _folded_index(self, index: int) -> int:
        count = self._folds_before(index)
        return index + self.folds[count - 1][3] - self.folds[count - 1][1] if count else index


def _follows_equals(text: str, at: int) -> bool:
    return at > 0 and text[max(at - 80, 0) : at].rstrip().endswith("=")


class Span:
    """A string, or an element from its start tag to its end."""

    def __init__(self, source: Source, start: int, stop: int, parent: int) -> None:
        #: `start` and `stop` are those of the string or the start tag.
        self.source, self.start, self.stop = source, start, stop
        #: The `start` of the element that it was in.
        self.parent = parent
        #: The end tag, which is empty if there was none.
        self.end_start = self.end_stop = stop
        self.ending = END_TAG
        #: Whether a string was in an element such as <script>.
        self.is_raw = False
        #: A tag's name with any prefix, and its value as the parser left it. A string has a value
        #: only where its row now holds other text.
        self.name = ""
        self.value: object = None
        #: The gaps among its children.
        self.gaps: list[Gap] | None = None
        #: The line and column, which a row without a span has in its place.
        self.position: int | tuple[int | None, int | None] | None = None

    def shifted(self, source: Source, by: int) -> Span:
        start = self.start if self.start == DOCUMENT else self.start + by
        is_inside = self.parent + by >= 0 and self.parent >= 0
        parent = (
            self.parent + by if is_inside else DOCUMENT if self.parent == DOCUMENT else _NO_PARENT
        )
        twin = Span(source, start, self.stop + by, parent)
        twin.end_start, twin.end_stop = self.end_start + by, self.end_stop + by
        twin.ending, twin.is_raw, twin.position = self.ending, self.is_raw, self.position
        twin.name, twin.value = self.name, self.value
        twin.gaps = self.gaps and [(a + by, b + by, name) for a, b, name in self.gaps]
        return twin


def document_span(source: Source) -> Span:
    return Span(source, DOCUMENT, 0, _NO_PARENT)


# What pickles store, by these names and in this order.
_SOURCE: Final = (
    "text", "is_xml", "folded", "folds", "is_well_formed", "doctype", "data", "encoding", "mark",
)  # fmt: skip


def stored_spans(spans: dict[int, Span], values: dict[int, object]) -> list[dict[str, Any]]:
    """The spans of some rows in built-in containers, with only the source that they need."""
    rows_by_source: dict[Source, list[int]] = {}
    for row, span in spans.items():
        rows_by_source.setdefault(span.source, []).append(row)
    stored = []
    for source, rows in rows_by_source.items():
        start = min([spans[row].start for row in rows])
        if start == DOCUMENT or source.folds:
            part, start = source, 0
        else:
            stop = max([spans[row].end_stop for row in rows])
            part = Source(source.text[start:stop], source.is_xml)
            part.is_well_formed, part.doctype = source.is_well_formed, source.doctype
        records = [_record(row, spans[row].shifted(part, -start), values) for row in rows]
        stored.append({name: getattr(part, name) for name in _SOURCE} | {"spans": records})
    return stored


def _record(row: int, span: Span, values: dict[int, object]) -> tuple[object, ...]:
    edges = span.start, span.stop, span.end_start, span.end_stop, span.parent
    return row, *edges, span.ending, span.is_raw, span.name, values.get(row, span.value), span.gaps


def restored_spans(stored: list[dict[str, Any]]) -> dict[int, Span]:
    spans = {}
    for fields in stored:
        source = Source(fields["text"], fields["is_xml"])
        for name in _SOURCE:
            setattr(source, name, fields[name])
        for row, start, stop, end_start, end_stop, parent, *rest in fields["spans"]:
            span = spans[row] = Span(source, start, stop, parent)
            span.end_start, span.end_stop = end_start, end_stop
            span.ending, span.is_raw, span.name, span.value, span.gaps = rest
    return spans
