"""Write a subtree as markup, in one pass."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Container, Iterable
from typing import Any, Final

from tureen._core import attributes, narrow, safety
from tureen._core.cache import root
from tureen._core.columns import Live, join_tokens, value_text
from tureen._core.cursor import at
from tureen._core.dialect import (
    DROP_FIRST_NEWLINE,
    RAW_TEXT_ELEMENTS,
    TEXT_ONLY_ELEMENTS,
    UNREAD,
    XHTML,
    Dialect,
    Node,
    Traits,
)
from tureen._core.namespaces import declare_namespaces
from tureen._core.relatives import first_child
from tureen._core.revising import marked_like
from tureen._core.rows import Rows, Visitor
from tureen._escapes import escape, quote

_SPECIAL_NAMES: Final = TEXT_ONLY_ELEMENTS | DROP_FIRST_NEWLINE | {"meta"}
# HTML, 13.2.6.4.7: a browser that runs scripts reads a <noscript> as raw text.
_READ_AS_TEXT: Final = (TEXT_ONLY_ELEMENTS | {"noscript"}) - {"plaintext"}
_NO_NAMES: Final[frozenset[str]] = frozenset()


class Style:
    """A `Formatter`'s settings, read once.

    Args:
        formatter: It may be of the user's own class.
        substitute: What escapes plain text. None means that the formatter must be shown nodes.
    """

    def __init__(self, formatter: Any, substitute: Callable[[str], str] | None) -> None:
        self.formatter, self.substitute = formatter, substitute
        self.is_minimal = substitute is escape
        self.is_xml: bool = formatter.language == "xml"
        #: A formatter that escapes nothing is the way to write raw markup, so it is not checked.
        self.escapes: bool = formatter._escapes
        self.void_end = f"{formatter.void_element_close_prefix or ''}>"
        self.empty_is_bare = bool(formatter.empty_attributes_are_booleans)
        self.raw_text: Container[str] = formatter.cdata_containing_tags

    def is_checked(self, traits: Traits) -> bool:
        """What a parser made is trusted, if it is written in the language that it was read in."""
        return self.escapes and (traits.edited or traits.dialect.is_xml is not self.is_xml)

    def is_raw_text(self, name: str, traits: Traits) -> bool:
        return is_raw_text(name, traits, self.raw_text, self.is_xml)

    def escape_value(self, value: str) -> str:
        if self.is_minimal:
            value = escape(value)
        else:
            value = (self.substitute or self.formatter.attribute_value)(value)
        if self.is_xml and self.escapes and not value.isprintable():
            # XML, 3.3.3: a parser turns literal white space in an attribute into spaces.
            return value.replace("\n", "&#10;").replace("\t", "&#9;").replace("\r", "&#13;")
        return value

    def delimited(
        self, kind: Any, text: str, traits: Traits, dialect: Dialect, is_raw: bool
    ) -> str | None:
        """A comment or the like, with its delimiters. None means: write it as text."""
        # In a raw text element, delimiters mean nothing, and the element's own check applies.
        if is_raw or not self.is_checked(traits):
            if self.is_xml and _is_parsed_doctype(traits, text):
                text = traits.dialect.doctype
            return f"{kind.PREFIX}{text}{kind.SUFFIX}"
        is_ours = self.substitute is not None
        return safety.delimited(kind.PREFIX, text, kind.SUFFIX, self.is_xml, dialect, is_ours)


def _is_parsed_doctype(traits: Traits, text: str) -> bool:
    """Whether this is the node of its dialect's `doctype`."""
    whole = traits.dialect.doctype
    if traits.edited or traits.node_class.PREFIX != "<!DOCTYPE " or not whole:
        return False
    return whole == text or whole.startswith(f"{text} [")


def doctype_over(node: Node) -> str | None:
    """The parsed XML doctype that a node's document now has, or "". None if it is in none."""
    top = root(node)
    if not at(top).traits.is_document:
        return None
    child = first_child(top)
    place = at(top if child is None else child)
    while not place.is_tag:
        if _is_parsed_doctype(place.traits, place.text):
            return place.traits.dialect.doctype
        if not place.to_next_sibling():
            break
    return ""


def is_raw_text(name: str, traits: Traits, declared: Container[str], is_xml: bool) -> bool:
    """Whether a parser would take a tag's text literally, so that escapes would garble it."""
    if name not in declared:
        if is_xml or not declared or name not in traits.dialect.raw_text:
            return False
    elif name not in RAW_TEXT_ELEMENTS:
        return True
    # Inside <svg> and <math>, a <style> is an ordinary element (HTML, 13.2.6.5).
    return is_xml or (traits.namespace in (None, XHTML) and not traits.prefix)


def print_string(string: Node, style: Style) -> str:
    """Write one string as markup."""
    kind, place = type(string), at(string)
    traits, own_text = place.traits, place.text
    text: str = style.formatter.substitute(string)
    if not kind._is_preformatted:
        return str(kind.PREFIX + text + kind.SUFFIX)
    is_raw = place.to_parent() and style.is_raw_text(place.name, place.traits)
    whole = style.delimited(kind, own_text, traits, place.traits.dialect, is_raw)
    return text if whole is None else whole


class _Special:
    """An open element whose text has rules of its own, such as a <script>."""

    def __init__(self, row: int, depth: int, first_piece: int) -> None:
        self.row, self.depth, self.first_piece = row, depth, first_piece
        self.is_raw = self.is_text_only = self.drops_newline = False


class _Usual:
    """The markup of a tag that has been seen to need no more than the usual treatment."""

    def __init__(self, name: str, traits: Traits, is_checked: bool) -> None:
        self.traits, self.is_checked, self.is_void = traits, is_checked, traits.is_void(name)
        self.opening, self.end_tag = f"<{name}", f"</{name}>"


class Printer(Visitor):
    """Spells each row. A subclass may lay the pieces out in another way."""

    def __init__(self, top: Node, style: Style, encoding: str | None) -> None:
        self.rows, self.style, self.encoding = Rows(top), style, encoding
        self.dialect = self.rows.traits(0).dialect
        if style.is_xml and self.dialect.is_xml:
            declare_namespaces(self.rows, top, style.escapes)
        self.pieces: list[str] = []
        #: What will close each open element.
        self.end_tags: list[str] = []
        self._specials: list[_Special] = []
        self._has_checked_rows = False
        self._doctype: str | None = None
        self._enclosing: dict[int, frozenset[str]] = {}
        self._is_narrow = style.escapes and not (encoding or "utf").lower().startswith("utf")
        self._usual_tags: dict[str, _Usual] = {}
        #: For each attribute's name, what comes before the value.
        self._attribute_starts: dict[str, str] = {}
        #: The latest text that needed only escapes, and the same unless it has a CR or a NUL.
        self._usual_text: Traits | None = None
        self._checked_text: Traits | None = None

    def print(self, with_top: bool) -> str:
        if with_top:
            if self.enter(0):
                self.rows.visit(self)
                self.leave(0)
        else:
            self._note_special(0)
            self.end_tags.append("")
            self.rows.visit(self)
            self.leave(0)
        markup = "".join(self.pieces)
        if self._has_checked_rows and self.style.is_xml:
            safety.check_xml_characters(markup)
        return markup

    def enter(self, row: int) -> bool:
        self._write_start_tag(row)
        return True

    def leave(self, row: int) -> None:
        self.pieces.append(self.end_tag(row))

    def text(self, row: int) -> None:
        self.pieces.append(self.string(row))

    def start_tag(self, row: int) -> str:
        """Open an element. Each call must be matched by one of `end_tag`."""
        first = len(self.pieces)
        self._write_start_tag(row)
        return self._take_pieces(first)

    def _take_pieces(self, first: int) -> str:
        markup = "".join(self.pieces[first:])
        del self.pieces[first:]
        return markup

    def _write_start_tag(self, row: int) -> None:
        rows, pieces = self.rows, self.pieces
        name, traits = rows.name_column[row], rows.traits_column[row]
        stored, usual = rows.stored_attributes(row), self._usual_tags.get(name)
        if (
            usual is None
            or usual.traits is not traits
            or isinstance(stored, Live)
            or (usual.is_checked and not _are_printable(stored))
        ):
            pieces.append(self._any_start_tag(row, name, traits, stored))
            return
        pieces.append(usual.opening)
        if stored:
            self._write_attributes(name, stored, traits.dialect, usual.is_checked)
        is_void = usual.is_void and rows.size_column[row] == 1
        pieces.append(self.style.void_end if is_void else ">")
        self.end_tags.append("" if is_void else usual.end_tag)

    def end_tag(self, row: int) -> str:
        if self._specials and self._specials[-1].row == row:
            special = self._specials.pop()
            if special.is_text_only:
                self._check_text_only(special)
        return self.end_tags.pop()

    def _any_start_tag(
        self, row: int, name: str, traits: Traits, stored: dict[str, str] | Live
    ) -> str:
        style = self.style
        is_special = self._note_special(row)
        if traits.hidden or (traits.decomposed and row):
            self.end_tags.append("")
            return ""
        full_name = traits.qualified(name)
        is_checked = style.is_checked(traits) and not traits.decomposed  # That has no name.
        if is_checked:
            self._has_checked_rows = True
            safety.check_name(full_name, True, style.is_xml, self.dialect.is_sgml_like)
        is_rare = style.empty_is_bare or traits.inherited or traits.unread
        is_plain = style.substitute is not None and not is_rare
        if is_plain and not (is_special or traits.prefix or traits.decomposed):
            self._usual_tags[name] = _Usual(name, traits, is_checked)
        if is_plain and not isinstance(stored, Live) and not (stored and is_checked):
            first = len(self.pieces)
            self._write_attributes(name, self._with_encoding(row, stored), traits.dialect, False)
            attrs = self._take_pieces(first)
        else:
            attrs = self._any_attributes(row, stored, is_checked)
        is_void = self.rows.size_column[row] == 1 and traits.is_void(name)
        self.end_tags.append("" if is_void else f"</{full_name}>")
        markup = f"<{full_name}{attrs}{style.void_end if is_void else '>'}"
        return self._protected(markup, True) if traits.edited else markup

    def _note_special(self, row: int) -> bool:
        name, traits, style = self.rows.name(row), self.rows.traits(row), self.style
        lower_name = name.lower() if traits.edited else name
        if lower_name not in _SPECIAL_NAMES and lower_name not in style.raw_text:
            return False
        special = _Special(row, len(self.end_tags) + 1, len(self.pieces) + 1)
        special.is_raw = style.is_raw_text(lower_name, traits)
        if not (style.is_xml or traits.hidden) and traits.namespace in (None, XHTML):
            special.is_text_only = style.is_checked(traits) and lower_name in TEXT_ONLY_ELEMENTS
            special.drops_newline = name in DROP_FIRST_NEWLINE and self.dialect.drops_first_newline
        self._specials.append(special)
        return True

    def _write_attributes(
        self, name: str, raw: dict[str, str], dialect: Dialect, is_checked: bool
    ) -> None:
        if len(raw) == 1:
            for key, value in raw.items():
                self._write_attribute(key, value, dialect.lists(name, key), is_checked)
        else:
            for key in sorted(raw):
                self._write_attribute(key, raw[key], dialect.lists(name, key), is_checked)

    def _write_attribute(self, key: str, value: str, is_list: bool, is_checked: bool) -> None:
        if is_checked:
            safety.check_name(str(key), False, self.style.is_xml, self.dialect.is_sgml_like)
        pieces, start = self.pieces, self._attribute_starts.get(key)
        if start is None:
            start = self._attribute_starts[key] = f' {key}="'
        value = self.style.escape_value(join_tokens(value) if is_list else value)
        if '"' in value:
            pieces.append(f" {key}={quote(value)}")
        else:
            pieces.append(start)
            pieces.append(value)
            pieces.append('"')

    def _with_encoding(self, row: int, raw: dict[str, str]) -> dict[str, str]:
        if self.encoding and self.rows.name(row) == "meta":
            if self.rows.traits(row).dialect.is_xml is False and (
                key := attributes.charset_key(raw)
            ):
                return raw | {key: attributes.with_charset(key, raw[key], self.encoding)}
        return raw

    def _items(self, row: int, stored: dict[str, str] | Live) -> Iterable[tuple[Any, Any]]:
        if self.style.substitute is None:
            items: Iterable[tuple[Any, Any]] = self.style.formatter.attributes(self.rows.node(row))
            return items
        if isinstance(stored, Live):
            pairs = list(stored.attrs.items())
        else:
            pairs = list(self._with_encoding(row, self.rows.attributes(row)).items())
        if self.style.empty_is_bare:
            pairs = [(key, None if value == "" else value) for key, value in pairs]
        pairs.sort()
        return pairs

    def _any_attributes(self, row: int, stored: dict[str, str] | Live, is_checked: bool) -> str:
        style, traits = self.style, self.rows.traits(row)
        items = list(self._items(row, stored))
        for key, uri in traits.inherited:
            if key.startswith("xmlns") and not self.rows.has_attribute(row, key):
                items.append((key, uri))
        is_checked = is_checked or (style.escapes and isinstance(stored, Live))
        pieces: list[str] = []
        for name, value in items:
            if is_checked:
                safety.check_name(str(name), False, style.is_xml, self.dialect.is_sgml_like)
            if value is None:
                pieces.append(f" {name}")
                continue
            if type(value) is not str:
                if (
                    self.encoding
                    and isinstance(value, str)
                    and hasattr(value, "substitute_encoding")
                ):
                    value = value.substitute_encoding(self.encoding)
                value = str(value_text(value))
            if is_checked and style.is_xml:
                safety.check_xml_characters(value)
            elif is_checked and "\0" in value and _cleans_input(traits.dialect):
                safety.refuse_null(value)
            escaped = self._with_references(traits, str(name), value) if traits.unread else None
            pieces.append(f" {name}={quote(escaped or style.escape_value(value))}")
        return "".join(pieces)

    def _with_references(self, traits: Traits, key: str, value: str) -> str | None:
        """A value with its references to unread entities, while their doctype is still over it."""
        marked = (traits.unread or {}).get(key)
        if marked is None or not self.style.is_xml:
            return None
        if self._doctype is None:
            self._doctype = doctype_over(self.rows.node(0)) or ""
        if self._doctype != traits.dialect.doctype:
            return None
        style, pieces = self.style, re.split(f"{UNREAD}([^;]*;)", marked_like(marked, value))
        substitute: Any = style.escape_value if key else style.formatter.substitute
        return "".join([f"&{p}" if at % 2 else substitute(p) for at, p in enumerate(pieces)])

    def string(self, row: int) -> str:
        traits = self.rows.traits_column[row]
        if (traits is self._usual_text or traits is self._checked_text) and not self._specials:
            text = self.rows.text(row)
            if traits is self._usual_text or not ("\r" in text or "\0" in text):
                return escape(text)
        special = self._specials[-1] if self._specials else None
        if special is not None and special.depth != len(self.end_tags):
            special = None
        is_raw = special is not None and special.is_raw
        markup = self._spelt(row, is_raw)
        can_escape = not traits.node_class._is_preformatted
        if self.style.is_checked(traits):
            self._has_checked_rows = True
            if not (can_escape or self.style.is_xml) and "</" in markup:
                safety.check_inside(set(self._names_around(row) & _READ_AS_TEXT), markup)
        if self._is_narrow and self.style.is_xml and not (can_escape or markup.isascii()):
            markup = narrow.fitted_xml(markup, self.encoding or "")
        if self.style.is_xml and self.style.escapes and can_escape:
            markup = markup.replace("\r", "&#13;")  # XML, 2.11: a parser would make it a newline.
        elif traits.edited:
            markup = self._protected(markup, can_escape and not is_raw)
        if special is None:
            return markup
        if is_raw and self._is_narrow and not markup.isascii():
            markup = self._fitted(special.row, markup)
        is_first = special.drops_newline and row == special.row + 1
        return "\n" + markup if is_first and markup.startswith("\n") else markup

    def _spelt(self, row: int, is_raw: bool) -> str:
        style, traits, text = self.style, self.rows.traits(row), self.rows.text(row)
        kind, substitute = traits.node_class, style.substitute
        if traits.unread and (with_references := self._with_references(traits, "", text)):
            return with_references
        if substitute is None or kind.output_ready is not kind._usual_output:
            ready: str = self.rows.node(row).output_ready(style.formatter)
            return ready
        if kind._is_preformatted:
            whole = style.delimited(kind, text, traits, self.dialect, is_raw)
            return substitute(text) if whole is None else whole
        if kind.PREFIX or kind.SUFFIX:
            return f"{kind.PREFIX}{text if is_raw else substitute(text)}{kind.SUFFIX}"
        if style.is_minimal and not is_raw:
            if style.is_xml or style.is_checked(traits):
                self._checked_text = traits
            else:
                self._usual_text = traits
        return text if is_raw else substitute(text)

    def _protected(self, markup: str, can_escape: bool) -> str:
        """HTML, 13.2.3.5: a parser makes a carriage return a newline. It drops or replaces NUL."""
        if not (self.style.escapes and _cleans_input(self.dialect)):
            return markup
        if "\0" in markup:
            safety.refuse_null(markup)
        return markup.replace("\r", "&#13;") if can_escape else markup

    def _fitted(self, row: int, code: str) -> str:
        script_type = self.rows.attribute(row, "type") or ""
        return narrow.fitted_code(
            self.rows.name(row).lower(), script_type, code, self.encoding or ""
        )

    def _check_text_only(self, special: _Special) -> None:
        first = special.first_piece if special.row or self.end_tags[0] else 0
        content = "".join(self.pieces[first:])
        if "<" in content:
            name, around = self.rows.name(special.row).lower(), self._names_around(special.row)
            in_foreign = "svg" in around or "math" in around
            in_foreign = in_foreign or (name != "script" and "select" in around)
            safety.check_text_only(name, content, special.is_raw, in_foreign)
            safety.check_inside(set(around & _READ_AS_TEXT) - {name}, content)

    def _names_around(self, row: int) -> frozenset[str]:
        """The ancestors that change how a browser reads what they hold."""
        rows, known, path = self.rows, self._enclosing, []
        while (row := rows.parent(row)) >= 0 and row not in known:
            path.append(row)
        if row < 0 and row not in known:
            above, outer = at(rows.node(0)), []
            while above.to_parent():
                outer.append(above.name)
            known[row] = functools.reduce(_names_inside, reversed(outer), _NO_NAMES)
        names = known[row]
        for row in reversed(path):
            names = known[row] = _names_inside(names, rows.name(row))
        return names


def _are_printable(attrs: dict[str, str]) -> bool:
    """Only other characters can need a check, or more than the usual escapes."""
    for value in attrs.values():
        if not value.isprintable():
            return False
    return True


def _cleans_input(dialect: Dialect) -> bool:
    """Whether the document's parser is one that changes carriage returns and NULs in HTML."""
    return dialect.is_xml is False and not dialect.is_sgml_like


def _names_inside(names: frozenset[str], name: str) -> frozenset[str]:
    name = name.lower()
    if name == "foreignobject":  # HTML, 13.2.6: it holds HTML, if it is SVG's.
        return names - {"svg"}
    return names | {name} if name in _READ_AS_TEXT or name in ("svg", "math", "select") else names
