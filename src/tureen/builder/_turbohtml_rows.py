"""Copy turbohtml's tree into rows. Text and attributes are read only when they are asked for."""

from __future__ import annotations

from typing import Any, Final

from tureen._core import XML_NAMESPACE, XMLNS_NAMESPACE
from tureen.builder._parse import Parse
from tureen.element import Comment, Doctype, NamespacedAttribute, ProcessingInstruction
from tureen.element._strings import doctype_text

_FOREIGN: Final = {
    "svg": "http://www.w3.org/2000/svg",
    "math": "http://www.w3.org/1998/Math/MathML",
}
_ATTRIBUTE_NAMESPACES: Final = {
    "xlink": "http://www.w3.org/1999/xlink",
    "xml": XML_NAMESPACE,
    "xmlns": XMLNS_NAMESPACE,
}
_NAMESPACED_ATTRIBUTES: Final = {"xml:lang", "xml:space", "xmlns", "xmlns:xlink"} | {
    f"xlink:{name}" for name in ("actuate", "arcrole", "href", "role", "show", "title", "type")
}


class _NodeReader:
    def __init__(self, splits_class: bool) -> None:
        self._splits_class = splits_class

    def attributes(self, token: Any) -> dict[str, str]:
        attrs: dict[str, str] = {}
        items: list[tuple[str, Any]] = token.attrs.items()
        for key, value in items:
            if not isinstance(value, str):  # It splits some values, which loses their spacing.
                is_split = self._splits_class and key == "class"
                value = " ".join(value) if is_split else token.attr(key)
            if key in _NAMESPACED_ATTRIBUTES and token.namespace.value in _FOREIGN:
                key = _foreign_name(key)
            attrs[key] = value
        return attrs

    def peek(self, token: Any, key: str) -> dict[str, str] | str | None:
        # Its own lookup ignores case, and fails on a lone surrogate.
        if not (key.isascii() and key.islower()):
            return self.attributes(token)
        value: str | None = token.attr(key)
        return value

    def text(self, token: Any) -> str:
        text: str = token.data
        return text


def _foreign_name(key: str) -> str:
    """HTML, 13.2.6.1: the attributes of SVG and MathML elements that have a namespace."""
    prefix, _, local = key.rpartition(":")
    return NamespacedAttribute(prefix or None, local, _ATTRIBUTE_NAMESPACES[prefix or local])


def write_rows(root: Any, parse: Parse, api: Any) -> None:
    writer, element, text = parse.writer, api.Element, api.Text
    dialect = parse.traits.dialect
    dialect.late_reader = _NodeReader(dialect.lists("*", "class"))
    path: list[Any] = [root]
    # Below this depth, elements may be SVG or MathML.
    foreign_depth = 0
    svg, math = parse.traits_for(_FOREIGN["svg"], None), parse.traits_for(_FOREIGN["math"], None)
    in_svg, in_math = api.Namespace.SVG, api.Namespace.MATHML
    for node in root.descendants:
        parent = node.parent
        # Without the GIL, turbohtml may give two objects for one node.
        while parent is not path[-1] and parent != path[-1]:
            if type(path.pop()) is element:
                writer.end()
        kind = type(node)
        if kind is text:
            writer.string_for_later(node)
        elif kind is element:
            name: str = node.tag
            writer.start(name, None)
            writer.leave_for_later(node)
            if not foreign_depth or len(path) <= foreign_depth:
                foreign_depth = len(path) if name in _FOREIGN else 0
            if foreign_depth and ((space := node.namespace) is in_svg or space is in_math):
                writer.set_traits(svg if space is in_svg else math)
            if parse.keeps_positions and (position := node.position) is not None:
                writer.set_position(position[0], position[1])
            path.append(node)
        elif kind is api.Comment:
            writer.string(Comment, node.data)
        elif kind is api.Doctype:
            writer.string(Doctype, doctype_text(node.name, node.public_id, node.system_id))
        elif kind is api.ProcessingInstruction:
            writer.string(ProcessingInstruction, f"{node.target} {node.data}?")
        else:  # A template's content hangs from a fragment, which gets no row.
            path.append(node)
