"""The lxml reader, with the standard's tokenizer in front of libxml2's own."""

from __future__ import annotations

import re
from typing import Any

from tureen.builder._lxml_html import HTMLReader
from tureen.builder._old_libxml2.disguises import HTML_END, Restorer, Rewriter
from tureen.builder._parse import Parse

# The faults that later versions report. The others are about HTML 4, as in "Tag nav invalid".
_REAL_FAULTS = frozenset({"ERR_TAG_NAME_MISMATCH", "HTML_STRUCURE_ERROR"})
_END_TAG_BEFORE_CONTENT = re.compile(rb"(?s)(\s*+(?:<!--.*?-->\s*+)*+)</[^>]*+>")


class OldHTMLReader(HTMLReader):
    def __init__(self, parse: Parse) -> None:
        super().__init__(parse)
        self._rewriter, self._pushed_lines = Rewriter(), 0

    def _new_target(self) -> object:
        return Restorer(super()._new_target())

    def _parse_whole(self, data: bytes) -> None:
        super()._parse_whole(Rewriter().feed(data, is_last=True) or b" ")

    def _start_tags(self, names: list[str]) -> bytes:
        return Rewriter().feed(super()._start_tags(names))

    def _renew_parser(self) -> None:
        if self._rewriter.is_between_tokens:
            super()._renew_parser()

    def _push(self, data: bytes) -> None:
        self._push_tokens(self._rewriter.feed(data))

    def _close(self) -> None:
        self._push_tokens(self._rewriter.feed(b"", is_last=True))
        super()._close()

    def _push_tokens(self, tokens: bytes) -> None:
        """Fed in pieces, libxml2 stops for good at an end tag that leaves nothing open."""
        *documents, rest = tokens.split(HTML_END)
        for document in documents:
            self._push_without_strays(document + HTML_END)
            if not self._parse.writer.depth:
                self._restart()
        self._push_without_strays(rest)

    def _push_without_strays(self, tokens: bytes) -> None:
        writer, done = self._parse.writer, 0
        while not writer.depth and (stray := _END_TAG_BEFORE_CONTENT.match(tokens, done)):
            self._parser.feed(stray[1])
            done = stray.end()
        self._parser.feed(tokens[done:])
        self._pushed_lines += tokens.count(b"\n")

    def _restart(self) -> None:
        self._report_faults(self._parser.feed_error_log)
        self._parser.close()
        self._parser.feed(b"")
        self._fed_lines -= self._pushed_lines - self._earlier_lines
        self._earlier_lines, self._reported = self._pushed_lines, 0

    def _report_fault(self, entry: Any) -> None:
        if entry.type_name in _REAL_FAULTS:
            super()._report_fault(entry)
