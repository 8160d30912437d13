"""The builders that answer to "lxml": its HTML parser, and the XML builder."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ClassVar

from tureen._tree.writer import Writer
from tureen.builder._base import HTMLTreeBuilder, Reader, TreeBuilder
from tureen.builder._parse import Parse
from tureen.builder._xml import XMLReader
from tureen.dammit._unicode import to_utf8
from tureen.element import Comment, Doctype, ProcessingInstruction
from tureen.element._strings import doctype_text
from tureen.exceptions import ParserRejectedMarkup

_END_OF_INPUT = "end of input"


class _ReadsUTF8(TreeBuilder):
    _READS_UTF8 = True

    def __init__(self, *, huge_tree: bool = True, **kwargs: Any) -> None:
        """`huge_tree` is accepted for Beautiful Soup's sake. Huge trees are always allowed."""
        super().__init__(**kwargs)

    def feed(self, markup: str | bytes) -> None:
        """Parse text, or UTF-8 bytes."""
        parse = self.soup._parse
        self._reader(parse).read_all(markup)
        parse.deliver()

    def _reader(self, parse: Parse) -> Reader:
        raise NotImplementedError


class LXMLTreeBuilder(_ReadsUTF8, HTMLTreeBuilder):
    """lxml's HTML parser: fast and forgiving. This is the default."""

    NAME = "lxml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["lxml-html"]
    features: ClassVar[list[str]] = ["lxml-html", "lxml", "html", "fast", "permissive"]
    # libxml2 knows only HTML 4's void elements, and puts what follows these inside them.
    _KEPT_EMPTY = ("embed", "source", "track", "wbr")

    def _reader(self, parse: Parse) -> Reader:
        return _HTMLReader(parse)


class LXMLTreeBuilderForXML(_ReadsUTF8):
    """The XML builder. It repairs broken XML, and never reads a file that a document names."""

    NAME = "lxml-xml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["xml"]
    features: ClassVar[list[str]] = ["lxml-xml", "lxml", "xml", "fast", "permissive"]
    is_xml = True

    def _reader(self, parse: Parse) -> Reader:
        return _XMLReader(parse)


class _XMLReader(XMLReader):
    def read_all(self, markup: str | bytes) -> None:
        self.feed(markup)
        self.close()

    def end_input(self) -> bool:
        self.close()
        return len(self._writer.stack) > 1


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


class _HTMLReader:
    is_settled = True

    def __init__(self, parse: Parse) -> None:
        self._parse, self._etree, self._reported = parse, _etree(), 0
        writer = parse.writer
        # lxml inspects each new target at length, so a parser that finished well is kept.
        self._parser, writer.idle_parser = writer.idle_parser, None
        if self._parser is None:
            target = _Target(writer)
            self._parser = self._etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)

    def read_all(self, markup: str | bytes) -> None:
        self._read(markup, lambda data: self._etree.fromstring(data, self._parser), "error_log")
        self._parse.writer.idle_parser = self._parser

    def feed(self, markup: str | bytes) -> None:
        self._read(markup, self._parser.feed, "feed_error_log")

    def end_input(self) -> bool:
        """lxml's close() would close every element. A comment shows if it is between tags."""
        self.feed(f"<!--{_END_OF_INPUT}--><!-- in case the last token is held back -->")
        return _END_OF_INPUT not in self._parse.writer.values[-2:]

    def _read(self, markup: str | bytes, step: Callable[[bytes], Any], log_name: str) -> None:
        if not markup:
            return
        try:
            step(to_utf8(markup) if isinstance(markup, str) else markup)
        except self._etree.LxmlError as error:
            raise ParserRejectedMarkup(error) from error
        if len(log := getattr(self._parser, log_name)) > self._reported:
            for entry in list(log)[self._reported :]:
                self._parse.report(entry.line, entry.column, entry.message.strip())
            self._reported = len(log)


@functools.cache
def _etree() -> Any:
    from lxml import etree

    return etree
