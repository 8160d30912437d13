"""Read HTML with lxml's parser-target interface, whole or in pieces."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

from tureen._core import TEXT_ONLY_ELEMENTS, Rows, Writer
from tureen.builder._base import LONGEST_WAIT, STRAY_OPENER
from tureen.builder._parse import Parse
from tureen.dammit._unicode import to_utf8
from tureen.element import Comment, Doctype, ProcessingInstruction
from tureen.element._strings import doctype_text
from tureen.exceptions import ParserRejectedMarkup

# libxml2 knows only HTML 4's void elements, and puts what follows these inside them. The writer
# keeps them empty, which is enough unless a later start tag should close their parent.
NEWER_VOID_ELEMENTS = ("embed", "source", "track", "wbr")
_NEEDS_HELP = (
    rb"""(?i)<(embed|source|track|wbr)(?=[\s/>])(?:[^<>=]|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>"""
    rb"|</template\s*+>"
)
# Nor does it know <template>, whose end tag it ignores if a <div> or a table is open inside it.
_TEMPLATE_FAULT = "Opening and ending tag mismatch: template and"
_NEVER_CLOSED_BY_A_START = frozenset(
    {"audio", "body", "div", "figure", "object", "picture", "video"}
)
_CLOSE_NOTHING = frozenset({*NEWER_VOID_ELEMENTS, *"a b br code em i img small span sup".split()})
_LONGEST_HELD = 1 << 16
# libxml2 keeps every byte that it is fed, so a stream gets a new parser after this many.
_RENEWAL_SIZE = 1 << 21
_TAG_OR_COMMENT = rb"(?i)<(?!embed|source|track|wbr)(?:/?[a-z]|!--)[^<>]*+(?=>)"
_END_OF_INPUT = "end of input"


class _Target:
    """lxml calls the writer's own functions, with nothing in between."""

    def __init__(self, writer: Writer) -> None:
        self.start, self.end, self.data = writer.start, writer.end, writer.data
        self._string = writer.string

    def comment(self, text: str) -> None:
        self._string(Comment, text)

    def doctype(self, name: str | None, public_id: str | None, system_id: str | None) -> None:
        self._string(Doctype, doctype_text(name, public_id, system_id))

    def pi(self, target: str, data: str | None) -> None:
        self._string(ProcessingInstruction, f"{target} {data or ''}")

    def close(self) -> None:
        pass


class HTMLReader:
    is_settled = True
    #: For a stream: the bytes and newlines that this parser has had, and the newlines before it.
    _fed_size = _fed_lines = _earlier_lines = 0

    def __init__(self, parse: Parse) -> None:
        self._parse, self._etree, self._reported = parse, _etree(), 0
        #: For a stream: a tag that is cut off, and all since a "<!--" that has not ended.
        self._held, self._open_comment = b"", bytearray()
        # lxml inspects each new target at length, so a parser that finished well is kept.
        self._parser, parse.idle_parser = parse.idle_parser, None
        if self._parser is None:
            self._parser = self._new_parser()

    def _new_parser(self) -> Any:
        return self._etree.HTMLParser(
            target=self._new_target(), encoding="utf-8", huge_tree=True, collect_ids=False
        )

    def _new_target(self) -> object:
        return _Target(self._parse.writer)

    def _parse_whole(self, data: bytes) -> None:
        self._etree.fromstring(data, self._parser)

    def read_all(self, markup: str | bytes) -> None:
        writer = self._parse.writer
        start = writer.mark()
        self._read(markup, self._parse_whole, "error_log")
        voids = writer.first_kept_empty
        rows = writer.rows() if voids else Rows()
        is_misread = any(_held_open(rows, parent, void) for parent, void in voids.items() if parent)
        if is_misread or any(e.message.startswith(_TEMPLATE_FAULT) for e in self._parse.errors):
            writer.rewind(start)
            self._parse.errors.clear()
            self._reported = 0
            self._read(markup, self._feed_with_help, "feed_error_log")
            self._close()
        self._parse.idle_parser = self._parser

    def feed(self, markup: str | bytes) -> None:
        data = self._held + (to_utf8(markup) if isinstance(markup, str) else markup)
        cut = data.rfind(b"<")
        is_in_tag = cut >= 0 and data.find(b">", cut) < 0 and len(data) - cut < _LONGEST_HELD
        data, self._held = (data[:cut], data[cut:]) if is_in_tag else (data, b"")
        self._feed_closed_comments(data)

    def _feed_closed_comments(self, data: bytes) -> None:
        """libxml2 would wait for ever for the end of a comment, so we do the waiting."""
        waiting = self._open_comment
        searched = max(len(waiting) - len(b"--!"), 0)
        waiting += data
        if searched or b"<!--" in data:
            closed = max(waiting.rfind(b"-->", searched), waiting.rfind(b"--!>", searched), 0)
            while (opener := waiting.find(b"<!--", closed)) >= 0:
                self._feed_renewing(bytes(waiting[:opener]))
                del waiting[:opener]
                if self._parse.writer.innermost_name in TEXT_ONLY_ELEMENTS:
                    self._feed_piece(b"<")
                elif len(waiting) > LONGEST_WAIT and b"<" in data:
                    self._parse.report(self._earlier_lines + self._fed_lines + 1, 1, STRAY_OPENER)
                    self._feed_piece(b"&lt;")
                else:
                    return
                del waiting[:1]
                closed = 0
        self._open_comment = bytearray()
        self._feed_renewing(bytes(waiting))

    def _feed_renewing(self, data: bytes) -> None:
        if self._fed_size > _RENEWAL_SIZE and (tag := re.search(_TAG_OR_COMMENT, data)):
            writer = self._parse.writer
            self._feed_piece(data[: tag.end()])
            before = writer.row_count, writer.depth
            self._feed_piece(b">")
            if before != (writer.row_count, writer.depth):  # So that ">" did end it.
                self._renew_parser()
            data = data[tag.end() + 1 :]
        self._feed_piece(data)

    def _feed_piece(self, data: bytes) -> None:
        self._fed_size += len(data)
        self._fed_lines += data.count(b"\n")
        self._read(data, self._feed_with_help, "feed_error_log")

    def _renew_parser(self) -> None:
        """Between two tags, hand over to a parser that has read only the open elements' tags."""
        writer = self._parse.writer
        names = writer.open_names()
        if len(names) < 2 or names[-1] in TEXT_ONLY_ELEMENTS:
            return
        mark, parser, self._fed_size = writer.mark(), self._new_parser(), 0
        parser.feed(self._start_tags(names))
        if writer.open_names()[len(names) :] == names:
            self._parser.close()
            self._parser, self._reported = parser, len(parser.feed_error_log)
            self._earlier_lines, self._fed_lines = self._earlier_lines + self._fed_lines, 0
        writer.rewind(mark)

    def _start_tags(self, names: list[str]) -> bytes:
        return "".join(f"<{name}>" for name in names).encode()

    def _feed_with_help(self, data: bytes) -> None:
        """Give libxml2 the end tags that it needs for elements newer than HTML 4."""
        writer, done = self._parse.writer, 0
        for tag in re.finditer(_NEEDS_HELP, data):
            self._push(data[done : tag.start()])
            done = tag.end()
            if not tag[1]:
                self._end_template(tag[0])
                continue
            self._push(tag[0])
            if writer.is_in_kept_empty:  # It was a tag, and not in a script or a comment.
                self._push(b"</%b>" % tag[1])
        self._push(data[done:])

    def _end_template(self, tag: bytes) -> None:
        writer = self._parse.writer
        depth, fault_count = writer.depth, len(self._parser.feed_error_log)
        self._push(tag)
        faults = self._parser.feed_error_log
        is_new = len(faults) > fault_count and faults[-1].message.startswith(_TEMPLATE_FAULT)
        if is_new and writer.depth == depth:
            names = writer.open_names()[::-1]
            self._push("".join(f"</{n}>" for n in names[: names.index("template") + 1]).encode())

    def _push(self, data: bytes) -> None:
        # Fed in pieces, libxml2 stalls at a NUL, which it would read as U+FFFD.
        self._parser.feed(data.replace(b"\0", "\ufffd".encode()))

    def _close(self) -> None:
        self._parser.close()

    def end_input(self) -> bool:
        """lxml's close() would close every element. A comment shows if it is between tags."""
        ends_in_bracket = self._held == b"<"
        self.feed(f"<!--{_END_OF_INPUT}--><!-- in case the last token is held back -->")
        rows = self._parse.writer.rows()
        strings = (row for row in range(len(rows))[-2:] if not rows.is_tag(row))
        return ends_in_bracket or _END_OF_INPUT not in map(rows.text, strings)

    def _read(self, markup: str | bytes, step: Callable[[bytes], Any], log_name: str) -> None:
        if not markup:
            return
        try:
            step(to_utf8(markup) if isinstance(markup, str) else markup)
        except self._etree.LxmlError as error:
            raise ParserRejectedMarkup(error) from error
        self._report_faults(getattr(self._parser, log_name))

    def _report_faults(self, log: Any) -> None:
        if len(log) > self._reported:
            for entry in list(log)[self._reported :]:
                self._report_fault(entry)
            self._reported = len(log)

    def _report_fault(self, entry: Any) -> None:
        self._parse.report(self._earlier_lines + entry.line, entry.column, entry.message.strip())


def has_standard_tokenizer() -> bool:
    return bool(_etree().LIBXML_VERSION >= (2, 14))


def _held_open(rows: Rows, parent: int, void: int) -> bool:
    """Whether a void element may have kept its parent open, as in `<li>a<wbr>b<li>`."""
    name = rows.name(parent)
    if name in _NEVER_CLOSED_BY_A_START:
        return False
    later = (rows.name(row) for row in rows.children(parent) if row > void and rows.is_tag(row))
    return name == "head" or any(other == name or other not in _CLOSE_NOTHING for other in later)


@functools.cache
def _etree() -> Any:
    from lxml import etree

    return etree
