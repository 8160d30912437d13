"""The XPath functions that need real names, which the mirror does not have."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import NamedTuple

from lxml.etree import _Element, _ElementUnicodeResult

from tureen._core import XHTML, XML_NAMESPACE, Dialect, split_tokens
from tureen._xpath.copier import opener_of, split_instruction
from tureen._xpath.mirror import Mirror
from tureen._xpath.spelling import StandIns, decode_name, encode_name
from tureen._xpath.variables import in_full

Compiled = Callable[..., object]


class Name(NamedTuple):
    prefix: str = ""
    local: str = ""
    uri: str = ""


class Functions:
    """The functions for one evaluation. lxml passes nodes as lists, here of one node at most."""

    def __init__(
        self,
        mirror: Mirror,
        given: Mapping[str, str],
        declared: Mapping[str, str],
        stand_ins: StandIns,
        collected: list[object],
    ) -> None:
        self._mirror, self._stand_ins = mirror, stand_ins
        self._given, self._declared = given, declared
        self._collected = collected

    def name(self, nodes: list[object]) -> str:
        prefix, local, _ = self._name_of(nodes)
        return self._stand_ins.encode(f"{prefix}:{local}" if prefix else local)

    def local_name(self, nodes: list[object]) -> str:
        return self._stand_ins.encode(self._name_of(nodes).local)

    def namespace_uri(self, nodes: list[object]) -> str:
        return self._stand_ins.encode(self._name_of(nodes).uri)

    def is_named(self, nodes: list[object], prefix: str, local: str) -> bool:
        """A prefix that the caller gave stands for its URI. Any other is matched as written."""
        name, given = self._name_of(nodes), self._given.get(prefix)
        if not name.prefix and ":" in name.local:  # HTML has no prefixes, only names with colons.
            name = Name(*name.local.split(":", 1))
        if not name.local or local not in ("*", name.local):
            return False
        if given is not None and (name.uri or not prefix):
            return name.uri == given
        return name.prefix == prefix or name.uri == self._declared.get(prefix)

    def collect(self, nodes: list[object]) -> bool:
        """As a last predicate, takes the results before libxml2 can sort them."""
        self._collected += nodes
        return False

    def in_full(self, number: float) -> str | float:
        return in_full(number)

    def id(self, wanted: object) -> list[_Element | None]:
        """XPath 1.0, 4.1. Any `id` attribute counts, with no need of a DTD."""
        texts = map(_string_value, wanted if isinstance(wanted, list) else [wanted])
        ids = split_tokens(self._stand_ins.decode(" ".join(texts)))
        rows = {self._mirror.rows_by_id().get(one, -1) for one in ids} - {-1}
        return [self._mirror.element_at(row) for row in sorted(rows)]

    def lang(self, nodes: list[_Element], wanted: str) -> bool:
        """XPath 1.0, 4.3. HTML's `lang` counts as well as `xml:lang`."""
        if not nodes:
            return False
        language = nodes[0].get(encode_name("xml:lang"), nodes[0].get("lang"))
        return f"{language}-".lower().startswith(f"{wanted}-".lower())

    def _name_of(self, nodes: list[object]) -> Name:
        node, rows = nodes[0] if nodes else None, self._mirror.rows
        if isinstance(node, tuple):  # A namespace node, as (prefix, URI).
            return Name(local=decode_name(node[0]))
        if isinstance(node, _ElementUnicodeResult) and node.attrname:
            row, written = self._mirror.row_of(node.getparent()), decode_name(str(node.attrname))
            key = next(key for key in rows.attributes(row) if str(key) == written)
            uri = getattr(key, "namespace", None)
            return _resolved(None, written, uri, rows.traits(row).dialect)
        if not isinstance(node, _Element) or node.getparent() is None:
            return Name()
        traits = rows.traits(row := self._mirror.row_of(node))
        if not traits.is_tag:
            return Name(local=split_instruction(rows, row)[0] * (opener_of(rows, row) == "<?"))
        return _resolved(traits.prefix, rows.name(row), traits.namespace, traits.dialect)


def _resolved(prefix: str | None, local: str, uri: str | None, dialect: Dialect) -> Name:
    """Fill in what a program left out when it wrote `new_tag("dc:title")` or `tag["xml:id"]`."""
    if not prefix and ":" in local[1:-1] and (dialect.is_xml or uri not in (None, XHTML)):
        prefix, local = local.split(":", 1)
    if prefix and not uri:
        uri = XML_NAMESPACE if prefix == "xml" else dialect.namespaces.get(prefix)
    return Name(prefix or "", local, uri or "")


def _string_value(item: object) -> str:
    if isinstance(item, float):
        return f"{item:.15g}"
    return str(item.xpath("string()") if isinstance(item, _Element) else item)


#: Compiled paths are shared, so their functions find the evaluation in progress here.
current: ContextVar[Functions] = ContextVar("current")


def for_lxml(uri: str) -> dict[tuple[str, str], Callable[..., object]]:
    def relay(method: Callable[..., object]) -> Callable[..., object]:
        return lambda _context, *arguments: method(current.get(), *arguments)

    return {
        (uri, name.replace("_", "-")): relay(method)
        for name, method in vars(Functions).items()
        if not name.startswith("_")
    }
