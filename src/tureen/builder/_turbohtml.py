"""The builder for turbohtml. Its parse is so cheap that only the names are listed at once."""

from __future__ import annotations

from functools import partial
from itertools import compress
from operator import attrgetter
from typing import Any, ClassVar

from tureen._support import lazy
from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import XHTML, XML_NAMESPACE, XMLNS_NAMESPACE
from tureen._tree.table import DOCUMENT_NAME, DeferredValues, Table
from tureen.builder._base import BROWSER_SYNTAX, HTMLTreeBuilder
from tureen.builder._parse import Parse
from tureen.element import (
    Comment,
    Doctype,
    NamespacedAttribute,
    NavigableString,
    ProcessingInstruction,
)
from tureen.element._strings import doctype_text
from tureen.exceptions import FeatureNotFound, ParseError

_FOREIGN = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
_ATTRIBUTE_NAMESPACES = {
    "xlink": "http://www.w3.org/1999/xlink",
    "xml": XML_NAMESPACE,
    "xmlns": XMLNS_NAMESPACE,
}
_NAMESPACED_ATTRIBUTES = {"xml:lang", "xml:space", "xmlns", "xmlns:xlink"} | {
    f"xlink:{name}" for name in ("actuate", "arcrole", "href", "role", "show", "title", "type")
}


class TurboHTMLTreeBuilder(HTMLTreeBuilder):
    """turbohtml: a browser's tree at C speed. It needs the `fast` extra."""

    NAME = "turbohtml"
    features: ClassVar[list[str]] = ["turbohtml", "html5", "html", "fast", "permissive"]
    _SYNTAX = BROWSER_SYNTAX
    _NAMESPACE = XHTML

    def feed(self, markup: str) -> None:
        """Parse text."""
        try:
            import turbohtml
        except ImportError:
            raise FeatureNotFound(
                "The turbohtml builder needs the turbohtml package. Install tureen's 'fast' extra "
                '(pip install ".[fast]" in its folder), or run: pip install turbohtml'
            ) from None

        parse, context = self.soup._parse_in_progress, self._context
        options = {"positions": parse.keeps_positions, "allow_declarative_shadow_roots": False}
        if context is None:
            root: Any = turbohtml.parse(markup, **options)
            parse.list_errors = partial(_errors, root)
            for error in _errors(root) if parse.raises else ():
                parse.report(*error)
        else:
            root = turbohtml.parse_fragment(markup, context, **options)
        parse.deliver(_TurboTable(root, parse, turbohtml))


def _errors(document: Any) -> list[ParseError]:
    return [ParseError(error.line, error.col + 1, error.code) for error in document.errors]


class _TurboTable(Table):
    """A table that reads turbohtml's nodes as its columns are asked for."""

    def __init__(self, root: Any, parse: Parse, api: Any) -> None:
        dialect = parse.traits.dialect
        element, text = api.Element, api.Text
        kinds = {
            text: NavigableString,
            api.Comment: Comment,
            api.Doctype: Doctype,
            api.ProcessingInstruction: ProcessingInstruction,
        }
        kinds = {theirs: dialect.element_classes.get(ours, ours) for theirs, ours in kinds.items()}
        source, plain = [root, *root.descendants], kinds[text]
        names = [
            node.tag if (cls := type(node)) is element else plain if cls is text else kinds.get(cls)
            for node in source
        ]
        names[0] = DOCUMENT_NAME
        special_names = {*dialect.string_containers, *_FOREIGN, "template"}
        special = list(root.iter_elements(special_names))
        # A template's content hangs from a fragment, which gets no row.
        self._fragments = {}
        if any(node.tag == "template" for node in special):
            self._fragments = {id(n): n for n, name in zip(source, names, strict=True) if not name}
            source, names = list(compress(source, names)), list(filter(None, names))
            special = [n for n in source[1:] if type(n) is element and n.tag in special_names]

        self.names, self.nodes, self._loose_root = names, {}, None
        self.traits = [parse.traits] * len(names)
        self.positions = [node.position for node in source] if parse.keeps_positions else None
        self._source = source
        self.values = _Values(source, api)  # type: ignore[assignment]
        self._mark_special_rows(special, parse, plain)

    def _mark_special_rows(self, elements: list[Any], parse: Parse, plain: Any) -> None:
        """Give strings in <script> and the like their kinds, and SVG and MathML namespaces."""
        names, dialect = self.names, parse.traits.dialect
        kinds = {n: dialect.element_classes.get(k, k) for n, k in dialect.string_containers.items()}
        text_kinds = {plain, *kinds.values()}
        row = foreign_stop = 0
        for node in elements:
            name = node.tag
            row = names.index(name, row + 1)
            if name in kinds:
                for inner in range(row + 1, self._stop_of(row)):
                    if names[inner] in text_kinds:
                        names[inner] = kinds[name]
            elif name in _FOREIGN and row >= foreign_stop:
                foreign_stop = self._stop_of(row)
                self._mark_foreign_rows(row, foreign_stop, parse)

    def _stop_of(self, row: int) -> int:
        inside = list(self._source[row].descendants)
        fragments = (
            sum(map(self._fragments.__contains__, map(id, inside))) if self._fragments else 0
        )
        return row + 1 + len(inside) - fragments

    def _mark_foreign_rows(self, start: int, stop: int, parse: Parse) -> None:
        known, traits = None, parse.traits
        for row, node in enumerate(self._source[start:stop], start):
            if namespace := getattr(node, "namespace", None):
                if namespace is not known:
                    known = namespace
                    traits = parse.traits_for(_FOREIGN.get(namespace.value, XHTML), None)
                self.traits[row] = traits

    @lazy
    def sizes(self) -> list[int]:
        source = self._source
        parents = list(map(attrgetter("parent"), source))
        if self._fragments:
            parents = [p.parent if id(p) in self._fragments else p for p in parents]
        sizes, stack = [1] * len(source), []
        top_row, top = 0, source[0]
        for row in range(1, len(source)):
            parent = parents[row]
            if parent is top:
                continue
            if parent is source[row - 1]:
                stack.append(top_row)
                top_row, top = row - 1, parent
                continue
            while top is not parent:
                sizes[top_row] = row - top_row
                top_row = stack.pop()
                top = source[top_row]
        for row in (*stack, top_row):
            sizes[row] = len(source) - row
        return sizes


class _Values(DeferredValues):
    """It is apart from the table, so that the two make no cycle."""

    __slots__ = ("_api", "_element", "_source", "_text")

    def __init__(self, source: list[Any], api: Any) -> None:
        self._source, self._api, self._element, self._text = source, api, api.Element, api.Text
        self[0] = NO_ATTRIBUTES

    def __missing__(self, row: int) -> Any:
        node = self._source[row]
        return node.data if type(node) is self._text else self.setdefault(row, self._read(node))

    def between(self, start: int, stop: int) -> list[Any]:
        text, read, known = self._text, self._read, self
        return [
            known[row] if row in known else node.data if type(node) is text else read(node)
            for row, node in enumerate(self._source[start:stop], start)
        ]

    def _read(self, node: Any) -> Any:
        if type(node) is self._element:
            # `attrs` itself splits some values into lists, which loses their spacing.
            attrs = {}
            for key in node.attrs:
                if key in _NAMESPACED_ATTRIBUTES and node.namespace is not self._api.Namespace.HTML:
                    key = _foreign_name(key)
                try:
                    attrs[key] = node.attr(key)
                except UnicodeEncodeError:  # It cannot look up a name that has a lone surrogate.
                    attrs[key] = node.attrs.copy()[key]
            return attrs
        if type(node) is self._api.Doctype:
            return doctype_text(node.name, node.public_id, node.system_id)
        if type(node) is self._api.ProcessingInstruction:
            return f"{node.target} {node.data}?"
        return node.data


def _foreign_name(key: str) -> str:
    """HTML, 13.2.6.1: the attributes of SVG and MathML elements that have a namespace."""
    prefix, _, local = key.rpartition(":")
    return NamespacedAttribute(prefix or None, local, _ATTRIBUTE_NAMESPACES[prefix or local])
