"""The builders that answer to "lxml": its HTML parser, and the XML builder."""

from __future__ import annotations

from typing import Any, ClassVar

from tureen.builder._base import HTMLTreeBuilder, Reader, TreeBuilder
from tureen.builder._lxml_html import NEWER_VOID_ELEMENTS, HTMLReader, has_standard_tokenizer
from tureen.builder._parse import Parse


class _ReadsUTF8(TreeBuilder):
    _READS_UTF8 = True

    def __init__(self, *, huge_tree: bool = True, **kwargs: Any) -> None:
        """`huge_tree` is accepted for Beautiful Soup's sake. Huge trees are always allowed."""
        super().__init__(**kwargs)

    def feed(self, markup: str | bytes) -> None:
        """Parse text, or UTF-8 bytes."""
        parse = self.soup._parse_in_progress
        self._reader(parse).read_all(markup)
        parse.deliver()

    def _reader(self, parse: Parse) -> Reader:
        raise NotImplementedError


class LXMLTreeBuilder(_ReadsUTF8, HTMLTreeBuilder):
    """lxml's HTML parser: fast and forgiving. This is the default."""

    NAME = "lxml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["lxml-html"]
    features: ClassVar[list[str]] = ["lxml-html", "lxml", "html", "fast", "permissive"]
    _KEPT_EMPTY = NEWER_VOID_ELEMENTS

    def _reader(self, parse: Parse) -> Reader:
        if has_standard_tokenizer():
            return HTMLReader(parse)
        from tureen.builder._old_libxml2.reader import OldHTMLReader

        return OldHTMLReader(parse)


class LXMLTreeBuilderForXML(_ReadsUTF8):
    """The XML builder. It repairs broken XML, and never reads a file that a document names."""

    NAME = "lxml-xml"
    ALTERNATE_NAMES: ClassVar[list[str]] = ["xml"]
    features: ClassVar[list[str]] = ["lxml-xml", "lxml", "xml", "fast", "permissive"]
    is_xml = _CAN_KEEP_SOURCE = True

    def _reader(self, parse: Parse) -> Reader:
        if parse.traits.dialect.keeps_source:
            from tureen.builder._xml.tracing import TracingXMLReader

            return TracingXMLReader(parse)
        from tureen.builder._xml.reader import XMLReader  # It is a fifth of the time of our import.

        return XMLReader(parse)
