"""The builder for turbohtml. Its parse is so cheap that only the names are listed at once."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from tureen._search.scan import rows_where
from tureen._support import Memo, lazy
from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import XHTML, XML_NAMESPACE, XMLNS_NAMESPACE
from tureen._tree.table import DOCUMENT_NAME, DeferredColumn, Table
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


class TurboHTMLTreeBuilder(HTMLTreeBuilder):
    """turbohtml: a browser's tree at C speed. It needs the `fast` extra."""

    NAME = "turbohtml"
    features: ClassVar[list[str]] = ["turbohtml", "html5", "html", "fast", "permissive"]
    _SYNTAX = BROWSER_SYNTAX
    _NAMESPACE = XHTML

    def feed(self, markup: str) -> None:
        """Parse text."""
        self._read(markup, None)

    def _read(self, markup: str, context: str | None) -> None:
        """Parse a document, or the content of an element called `context`."""
        try:
            import turbohtml
        except ImportError:
            raise FeatureNotFound(
                "The turbohtml builder needs the turbohtml package. Install tureen's 'fast' extra "
                '(pip install ".[fast]" in its folder), or run: pip install turbohtml'
            ) from None

        parse = self.soup._parse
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
    """A table that reads turbohtml's nodes as its rows are asked for."""

    def __init__(self, root: Any, parse: Parse, api: Any) -> None:
        classes = parse.traits.dialect.element_classes
        kinds = {
            api.Text: NavigableString,
            api.Comment: Comment,
            api.Doctype: Doctype,
            api.ProcessingInstruction: ProcessingInstruction,
        }
        kinds = {theirs: classes.get(ours, ours) for theirs, ours in kinds.items()}
        element = api.Element
        source = [root, *root.descendants]
        names = [n.tag if n.__class__ is element else kinds.get(n.__class__) for n in source]
        names[0] = DOCUMENT_NAME
        if (root.__class__ is element and root.tag == "template") or "template" in names:
            # A template's content hangs from a fragment, which has no row.
            source = [node for node, name in zip(source, names, strict=True) if name]
            names = [name for name in names if name]
        self.names, self.nodes = names, {}
        self.traits = [parse.traits] * len(names)
        self.positions = [node.position for node in source] if parse.keeps_positions else None
        self._source = source
        cells = _Cells(source, api)
        self.values = DeferredColumn(len(names), cells.read_row, cells.read_range)  # type: ignore[assignment]
        self._mark_special_rows(parse, kinds[api.Text], cells)

    def _mark_special_rows(self, parse: Parse, text_kind: Any, cells: _Cells) -> None:
        """Give strings in <script> and the like their kinds, and SVG and MathML namespaces."""
        names, source, dialect = self.names, self._source, parse.traits.dialect
        containers = dialect.string_containers
        inner_kinds = {text_kind}
        foreign_traits: Memo[Any, Any] = Memo(
            lambda ns: parse.traits_for(_FOREIGN.get(ns.value, XHTML), None)
        )
        for row in list(rows_where(names, {*containers, *_FOREIGN}.__contains__, 1, len(names))):
            name = names[row]
            stop = (
                row
                + 1
                + sum(1 for n in source[row].descendants if n.__class__ is not cells.fragment)
            )
            if name in containers:
                kind = dialect.element_classes.get(containers[name], containers[name])
                for inner in range(row + 1, stop):
                    if names[inner] in inner_kinds:
                        names[inner] = kind
                inner_kinds.add(kind)
            if name in _FOREIGN:
                for inner in range(row, stop):
                    if names[inner].__class__ is str:
                        self.traits[inner] = foreign_traits[source[inner].namespace]

    @lazy
    def sizes(self) -> list[int]:
        source = self._source
        row_of = dict(zip(map(id, source), range(len(source)), strict=True))
        sizes = [1] * len(source)
        for row in range(len(source) - 1, 0, -1):
            parent = source[row].parent
            sizes[
                row_of.get(id(parent))
                or row_of[id(parent if parent is source[0] else parent.parent)]
            ] += sizes[row]
        return sizes


class _Cells:
    """Reads the value column. It is apart from the table so that the two make no cycle."""

    def __init__(self, source: list[Any], api: Any) -> None:
        self._source, self._api = source, api
        self._element, self._text, self.fragment = api.Element, api.Text, api.DocumentFragment

    def read_range(self, start: int, stop: int) -> list[Any]:
        return list(map(self.read_row, range(start, stop)))

    def read_row(self, row: int) -> Any:
        node = self._source[row]
        if node.__class__ is self._text:
            return node.data
        if row == 0:
            return NO_ATTRIBUTES
        if node.__class__ is self._element:
            read = node.attr
            attrs = {key: read(key) or "" for key in node.attrs}
            if attrs and node.namespace is not self._api.Namespace.HTML:
                return {_foreign_name(key): value for key, value in attrs.items()}
            return attrs
        if isinstance(node, self._api.Doctype):
            return doctype_text(node.name, node.public_id, node.system_id)
        if isinstance(node, self._api.ProcessingInstruction):
            return f"{node.target} {node.data}?"
        return node.data


def _foreign_name(key: str) -> str:
    """HTML, 13.2.6.1: the attributes of SVG and MathML elements that have a namespace."""
    prefix, _, local = key.partition(":")
    if prefix not in _ATTRIBUTE_NAMESPACES or not (local or prefix == "xmlns"):
        return key
    return NamespacedAttribute(
        prefix if local else None, local or key, _ATTRIBUTE_NAMESPACES[prefix]
    )
