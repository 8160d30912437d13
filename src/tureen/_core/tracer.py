"""Give each row of a parse its span. A reader says where the markup is, and the rest is text."""

from __future__ import annotations

from tureen._core.columns import Live
from tureen._core.spans import (
    END_TAG,
    SLASH,
    VOID,
    WITH_INPUT,
    WITH_PARENT,
    Gap,
    Source,
    Span,
    document_span,
)
from tureen._core.writer import Writer


class Tracer:
    """Is told of each piece of markup in order, by its start and stop in the source.

    Args:
        is_live: Whether each is told just after it was written, and not once all have been.
    """

    def __init__(self, writer: Writer, source: Source, is_live: bool) -> None:
        self._writer, self._table = writer, writer.growing_table
        self._source, self._is_live = source, is_live
        self._raw_text = () if source.is_xml else writer.traits.dialect.raw_text
        self._spans = [document_span(source)]
        self._open_rows = [0]
        #: Where the last markup that ended any text stops, and the gaps since.
        self._at = 0
        self._gaps: list[Gap] = []

    def start_tag(self, start: int, stop: int, closes_itself: bool, is_void: bool) -> None:
        table = self._table
        self._pass(start, not table.is_tag(len(self._spans)))
        row, span = len(self._spans), self._add(start, stop)
        value = table.value_column[row]
        span.name = table.traits_column[row].qualified(table.name_column[row])
        span.value = table.attributes(row) if isinstance(value, Live) else value
        if closes_itself or is_void:
            span.ending = SLASH if closes_itself else VOID
        else:
            self._open_rows.append(row)

    def end_tag(self, start: int, stop: int, count: int) -> None:
        """It closed `count` elements."""
        self._pass(start, len(self._spans) < self._table.end(self._open_rows[-1]))
        for _ in range(count - 1):
            self._close(start, start, WITH_PARENT)
        self._close(start, stop, END_TAG)
        self._at = stop

    def delimited(self, start: int, stop: int) -> None:
        """A comment or the like."""
        table, row = self._table, len(self._spans)
        if self._is_live:
            self._pass(start, row + 1 < len(table))
        else:
            self._pass(start, not table.traits(row).node_class._is_preformatted)
        self._add(start, stop)

    def gap(self, start: int, stop: int, name: str) -> None:
        """Markup that made no row."""
        if self._is_live and len(self._spans) < len(self._table):
            self._pass(start, True)
        last = self._spans[-1]
        if last.ending == VOID and last.stop == start and last.name == name:  # As in <br></br>.
            last.end_stop = self._at = stop
        else:
            self._gaps.append((start, stop, name))

    def finish(self) -> None:
        self._writer.end_text()
        table, size = self._writer.table_so_far(), len(self._source.text)
        self._pass(size, len(self._spans) < len(table))
        while self._open_rows:
            self._close(size, size, WITH_INPUT)
        assert len(self._spans) == len(table)
        for row, position in enumerate(table.position_column or ()):
            assert not isinstance(position, Span)
            self._spans[row].position = position
        table.position_column = list(self._spans)

    def _add(self, start: int, stop: int) -> Span:
        span = Span(self._source, start, stop, self._spans[self._open_rows[-1]].start)
        self._spans.append(span)
        self._at = stop
        return span

    def _close(self, start: int, stop: int, ending: int) -> None:
        span = self._spans[self._open_rows.pop()]
        span.end_start, span.end_stop, span.ending = start, stop, ending

    def _pass(self, stop: int, is_string: bool) -> None:
        """Account for all up to `stop`. A gap in the middle of a string is part of that string."""
        gaps, first, last = self._gaps, 0, len(self._gaps)
        if is_string:
            while first < last and gaps[first][0] == self._at:
                self._add_gap(gaps[first])
                first += 1
            text_stop = stop
            while first < last and gaps[last - 1][1] == text_stop:
                last -= 1
                text_stop = gaps[last][0]
            span = self._add(self._at, text_stop)
            span.is_raw = self._spans[self._open_rows[-1]].name in self._raw_text
        if gaps:
            for gap in gaps[last if is_string else 0 :]:
                self._add_gap((self._at, gap[0], ""))
                self._add_gap(gap)
            gaps.clear()
        if self._at < stop:
            self._add_gap((self._at, stop, ""))

    def _add_gap(self, gap: Gap) -> None:
        if gap[0] < gap[1]:
            span = self._spans[self._open_rows[-1]]
            if span.gaps is None:
                span.gaps = []
            span.gaps.append(gap)
            self._at = gap[1]
