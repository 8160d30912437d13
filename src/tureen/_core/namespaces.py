"""Before XML is written, declare each namespace that an edit has left undeclared."""

from __future__ import annotations

from typing import Any, Final

from tureen._core import safety
from tureen._core.columns import Live, value_text
from tureen._core.cursor import at
from tureen._core.dialect import Node, Traits
from tureen._core.rows import Rows, Visitor
from tureen._core.table import Table
from tureen._xml_syntax import prefixes_in

_RESERVED: Final = ("xml", "xmlns")


def declare_namespaces(rows: Rows, top: Node, is_strict: bool) -> None:
    """Add what is needed to the rows' `inherited`. `is_strict` refuses an unknown prefix."""
    if not _is_as_parsed(rows, top):
        declarer = _Declarer(rows, top, is_strict)
        declarer.enter(0)
        rows.visit(declarer)


def _is_as_parsed(rows: Rows, top: Node) -> bool:
    """Whether this is an unedited part of a well-formed document. Such rows lack nothing."""
    table: Table = top._table_
    link = table.link(top._row_)
    # Only a row that has a link can have moved, and only a root must declare all that it uses.
    if link is not None and (link.is_open or _stands_alone(top)):
        return False
    if not (table.is_parsed and rows.traits(0).dialect.is_well_formed):
        return False
    for row, traits in enumerate(rows.traits_column):
        if traits.edited or isinstance(rows.value_column[row], Live):
            return False
    return True


def _prefix_declared_by(key: str) -> str | None:
    return key[len("xmlns:") :] if key == "xmlns" or key.startswith("xmlns:") else None


def _stands_alone(top: Node) -> bool:
    """Whether this is a whole document. A part is written as it stands among its ancestors."""
    place = at(top)
    traits = place.traits
    if traits.is_document:
        return True
    if not (place.to_parent() and place.traits.is_document):
        return False
    return traits.dialect.is_well_formed or traits.dialect is not place.traits.dialect


class _Declarer(Visitor):
    def __init__(self, rows: Rows, top: Node, is_strict: bool) -> None:
        self._rows, self._top = rows, rows.traits(0)
        self._is_whole = _stands_alone(top)
        self._refuses = is_strict and self._top.is_document and self._top.dialect.is_well_formed
        # Each prefix's URI as it will be written, and as it was parsed. Where the two differ, a
        # program has changed a declaration, and means that for all the names under it.
        self._written: dict[str, str] = {}
        self._parsed: dict[str, str] = {}
        self._undo: list[tuple[int, dict[str, str], str, str | None]] = []
        # The traits and attribute names that need nothing while the declarations stay as they are.
        self._settled: set[Traits] = set()
        self._settled_keys: dict[str, object] = {}

    def enter(self, row: int) -> bool:
        traits = self._rows.traits_column[row]
        stored = self._rows.stored_attributes(row)
        # A program may write a prefix into a name, and then the traits do not tell of it.
        can_settle = not (traits.edited and ":" in self._rows.name_column[row])
        if can_settle and traits in self._settled and not isinstance(stored, Live):
            if self._are_settled(stored):
                return True
        if traits.hidden:
            return True
        attrs: Any = stored.attrs if isinstance(stored, Live) else stored
        own = self._take_declarations(row, traits, attrs)
        name = self._rows.name(row)
        if traits.prefix or ":" not in name:
            self._require(row, traits.prefix or "", traits.namespace, own)
        elif traits.edited or not traits.dialect.is_xml:
            self._require_named(row, name, own)
        for key in attrs:
            if prefix := getattr(key, "prefix", None):
                self._require(row, prefix, key.namespace, own)
            elif ":" in str(key):
                self._require_named(row, str(key), own)
        self._require_for_values(row, traits, own)
        is_plain = can_settle and traits.dialect.is_xml and not traits.declared
        if is_plain and not (self._undo and self._undo[-1][0] == row):
            self._settled.add(traits)
            self._settled_keys.update(zip(attrs, attrs, strict=True))
        return True

    def _are_settled(self, attrs: dict[str, str]) -> bool:
        # By identity, as a name that is spelt the same may be in another namespace.
        for key in attrs:
            if key == "xmlns" or (":" in key and self._settled_keys.get(key) is not key):
                return False
        return True

    def _unsettle(self) -> None:
        self._settled.clear()
        self._settled_keys.clear()

    def leave(self, row: int) -> None:
        while self._undo and self._undo[-1][0] == row:
            _, scope, prefix, uri = self._undo.pop()
            self._unsettle()
            if uri is None:
                del scope[prefix]
            else:
                scope[prefix] = uri

    def _bind(self, row: int, scope: dict[str, str], prefix: str, uri: str) -> None:
        self._undo.append((row, scope, prefix, scope.get(prefix)))
        scope[prefix] = uri
        self._unsettle()

    def _take_declarations(self, row: int, traits: Traits, attrs: Any) -> set[str]:
        """Return the prefixes that the tag declares itself."""
        own: set[str] = set()
        for key, uri in traits.inherited + traits.declared:
            if (prefix := _prefix_declared_by(key)) is not None:
                self._bind(row, self._parsed, prefix, uri)
        for name, value in [*traits.inherited, *attrs.items()]:
            if (prefix := _prefix_declared_by(str(name))) is not None:
                own.add(prefix)
                if value or not prefix:  # Only the default namespace can be undeclared.
                    self._bind(row, self._written, prefix, value_text(value))
        return own

    def _require_named(self, row: int, name: str, own: set[str]) -> None:
        """For a name that a program wrote with its prefix, and with no namespace."""
        prefix, _, local = name.partition(":")
        if prefix and local:
            known = self._rows.traits(row).dialect.namespaces.get(prefix)
            self._require(row, prefix, None if prefix in self._written else known, own)

    def _require_for_values(self, row: int, traits: Traits, own: set[str]) -> None:
        """For the prefixes that its values were parsed with, as in `xsi:type="a:b"`."""
        uris = {key[:-1]: uri for key, uri in traits.declared if key.endswith(":")}
        if uris:
            for prefix in prefixes_in(" ".join(self._rows.attributes(row).values())):
                if prefix in uris:
                    self._require(row, prefix, uris[prefix], own)

    def _require(self, row: int, prefix: str, uri: str | None, own: set[str]) -> None:
        if prefix in own or prefix in _RESERVED:
            return
        own.add(prefix)
        traits, bound = self._rows.traits(row), self._written.get(prefix)
        if not uri:  # A tag with no namespace joins that of its new place, as a new tag does.
            if prefix and bound is None and self._refuses:
                safety.refuse_prefix(prefix)
            return
        if bound == uri or (self._parsed.get(prefix) == uri and (bound or not prefix)):
            return
        if not prefix and traits.edited and uri in self._parsed.values():
            return  # A program has taken its prefix away.
        if bound is None and self._is_bound_outside(traits, prefix, uri):
            return
        declaration = f"xmlns:{prefix}" if prefix else "xmlns", uri
        self._rows.traits_column[row] = traits.replace(inherited=(*traits.inherited, declaration))
        self._bind(row, self._written, prefix, uri)
        self._bind(row, self._parsed, prefix, uri)

    def _is_bound_outside(self, traits: Traits, prefix: str, uri: str) -> bool:
        top = self._top
        if self._is_whole:
            return False
        if traits.dialect is top.dialect:
            return True
        if prefix == (top.prefix or ""):
            return uri == top.namespace
        return top.dialect.namespaces.get(prefix) == uri
