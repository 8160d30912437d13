"""The builders that answer to "lxml": its HTML parser, and the XML builder."""

from __future__ import annotations

from typing import Any, ClassVar

from tureen._tree.writer import Writer
from tureen.builder._base import HTMLTreeBuilder, Reader, TreeBuilder
from tureen.builder._parse import Parse
from tureen.builder._xml import XMLReader
from tureen.dammit._unicode import to_utf8
from tureen.element import Comment, Doctype, ProcessingInstruction
from tureen.element._strings import doctype_text
from tureen.exceptions import ParserRejectedMarkup

# libxml2 knows only HTML 4's void elements, and puts what follows these inside them.
_NEWER_VOID_ELEMENTS = ("embed", "source", "track", "wbr")


class _ReadsUTF8(TreeBuilder):
    _READS_UTF8 = True

    def __init__(self, *, huge_tree: bool = True, **kwargs: Any) -> None:
        """`huge_tree` is accepted for Beautiful Soup's sake. Huge trees are always allowed."""
        super().__init__(**kwargs)

    def feed(self, markup: str | bytes) -> None:
        """Parse text, or UTF-8 bytes."""
        parse = self.soup._parse
        reader = self._reader(parse)
        reader.feed(markup)
        reader.close()
        parse.deliver()

    def _reader(self, parse: Parse) -> Reader:
        raise NotImplementedError


class LXMLTreeBuilder(_ReadsUTF8, HTMLTreeBuilder):
    """lxml's HTML parser: fast and forgiving. This is the default."""

    NAME = "lxml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["lxml-html"]
    features: ClassVar[list[str]] = ["lxml-html", "lxml", "html", "fast", "permissive"]

    def _reader(self, parse: Parse) -> Reader:
        return _HTMLReader(parse)


class LXMLTreeBuilderForXML(_ReadsUTF8):
    """The XML builder. It repairs broken XML, and never reads a file that a document names."""

    NAME = "lxml-xml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["xml"]
    features: ClassVar[list[str]] = ["lxml-xml", "lxml", "xml", "fast", "permissive"]
    is_xml = True

    def _reader(self, parse: Parse) -> Reader:
        return XMLReader(parse)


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
    def __init__(self, parse: Parse) -> None:
        from lxml import etree

        self._parse, self._failure = parse, etree.LxmlError
        writer = parse.writer
        # lxml inspects each new target at length, so a parser that finished well is kept.
        self._parser, writer.idle_parser = writer.idle_parser, None
        if self._parser is None:
            target: Any = _Target(writer)
            self._parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
        writer.hooks = dict.fromkeys(_NEWER_VOID_ELEMENTS, writer.close_at_once)
        self._is_empty = True

    def feed(self, markup: str | bytes) -> None:
        if markup:
            self._is_empty = False
            self._call(self._parser.feed, to_utf8(markup) if isinstance(markup, str) else markup)

    def close(self) -> None:
        if not self._is_empty:
            self._call(self._parser.close)
            for entry in self._parser.feed_error_log:
                self._parse.report(entry.line, entry.column, entry.message.strip())
        self._parse.writer.idle_parser = self._parser

    def _call(self, step: Any, *args: bytes) -> None:
        try:
            step(*args)
        except self._failure as error:
            raise ParserRejectedMarkup(error) from error
