"""Spell each row of a subtree as markup. `layout` then joins the pieces."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from tureen._output import layout, safety
from tureen._support import Memo
from tureen._tree import attributes, walk
from tureen._tree.dialect import DROP_FIRST_NEWLINE, TEXT_ONLY_ELEMENTS, XHTML, Dialect, Traits
from tureen._tree.snapshot import Snapshot
from tureen.dammit import EntitySubstitution
from tureen.dammit._entities import escape, quote
from tureen.formatter import Formatter

if TYPE_CHECKING:
    from tureen.element import NavigableString, Tag

# The substitutions that need only the text, not its node.
_ON_PLAIN_TEXT: dict[Any, Callable[[str], str]] = {
    None: str,
    EntitySubstitution.substitute_xml: escape,
    EntitySubstitution.substitute_html: EntitySubstitution.substitute_html,
    EntitySubstitution.substitute_html5: EntitySubstitution.substitute_html5,
}
_SPECIAL_NAMES = TEXT_ONLY_ELEMENTS | DROP_FIRST_NEWLINE | {"meta"}
_NAMES_ENCODING = attributes.AttributeValueWithCharsetSubstitution
_HOOKS = ("substitute", "attribute_value", "attributes")


def render(
    tag: Tag, formatter: Formatter, encoding: str | None, level: int | None, with_self: bool = True
) -> str:
    """Write a tag as markup, indented from `level` unless that is None."""
    speller = _Speller(tag, formatter, encoding)
    speller.spell()
    first = 0 if with_self else 1
    table = speller.table
    if level is None:
        markup = layout.compact(speller.opening, speller.closing, table.sizes, first)
    else:
        markup = layout.indented(speller.opening, speller.closing, table, first, level, formatter)
    if speller.is_xml and speller.escapes and speller.has_unparsed_rows:
        safety.check_xml_characters(markup)
    return markup


def render_string(string: NavigableString, formatter: Formatter) -> str:
    """Write one string as markup."""
    kind, traits = type(string), string._traits
    text = formatter.substitute(string)
    if kind._is_preformatted:
        above = walk.parent(string)
        dialect = (traits if above is None else above._traits).dialect
        is_raw = not formatter._escapes or (
            above is not None and formatter._is_raw_text(above.name, above._traits)
        )
        whole = _delimit(kind, string, traits, formatter.language == formatter.XML, dialect, is_raw)
        return text if whole is None else whole
    return kind.PREFIX + text + kind.SUFFIX


def _delimit(
    kind: Any, text: str, traits: Traits, is_xml: bool, dialect: Dialect, is_raw: bool
) -> str | None:
    # In a raw text element, delimiters mean nothing, and the element's own check applies.
    if is_raw or not (traits.edited or traits.dialect.is_xml != is_xml):
        return f"{kind.PREFIX}{text}{kind.SUFFIX}"
    return safety.delimited(kind.PREFIX, str(text), kind.SUFFIX, is_xml, dialect)


class _Speller:
    """Works out `opening` and `closing`: the markup before and after each row's descendants."""

    def __init__(self, tag: Tag, formatter: Formatter, encoding: str | None) -> None:
        self.snapshot = Snapshot(tag)
        self.table = self.snapshot.table
        self.formatter, self.encoding = formatter, encoding
        self.dialect = self.table.traits[0].dialect
        self.is_xml = formatter.language == formatter.XML
        self.escapes = formatter._escapes
        self.void_end = f"{formatter.void_element_close_prefix or ''}>"
        self.opening = [""] * len(self.table.names)
        self.closing = self.opening[:]
        self.has_unparsed_rows = False
        self.raw_rows: set[int] = set()
        self.text_only_rows: list[int] = []
        self.newline_rows: list[int] = []
        # None when the formatter is the user's, and so must be shown nodes.
        self.substitute = _plain_substitution(formatter)
        self.escape_value = self.substitute or formatter.attribute_value
        if self.is_xml and self.escapes:
            self.escape_value = _keeping_white_space(self.escape_value)
        self.quoted_tokens = Memo(partial(_quoted_tokens, self.escape_value))

    def spell(self) -> None:
        """The loop does the usual rows itself, which saves two calls on each."""
        table, substitute, raw_rows = self.table, self.substitute, self.raw_rows
        opening, closing = self.opening, self.closing
        special = _SPECIAL_NAMES.union(self.formatter.cdata_containing_tags)
        attribute_markup, void_end = self.attribute_markup, self.void_end
        text_kind = known = None
        is_usual, row = False, -1
        for name, value, size, traits in zip(
            table.names, table.values, table.sizes, table.traits, strict=True
        ):
            row += 1
            if traits is not known:
                known, is_usual = traits, self.is_usual(traits)
                void, listed = traits.dialect.void, traits.dialect.listed_attributes
            if name is text_kind and row not in raw_rows:
                opening[row] = value if value == "\n" else substitute(value)  # type: ignore[misc]
            elif name.__class__ is not str:
                opening[row] = self.string(row, name, value, traits)
                if substitute and row not in raw_rows and name._is_plain_text():
                    text_kind = name
            elif is_usual and value.__class__ is dict and name not in special:
                attrs = attribute_markup(value, listed[name]) if value else ""
                if size == 1 and (void is None or name in void):
                    opening[row] = f"<{name}{attrs}{void_end}"
                else:
                    opening[row] = f"<{name}{attrs}>"
                    closing[row] = f"</{name}>"
            else:
                self.tag(row, name, value, traits, is_usual)
        self.finish()

    def is_usual(self, traits: Traits) -> bool:
        if traits.edited or traits.dialect.is_xml != self.is_xml:
            self.has_unparsed_rows = True
            return False
        return bool(
            self.substitute
            and not (traits.hidden or traits.prefix or traits.inherited)
            and traits.can_be_empty is None
            and not self.formatter.empty_attributes_are_booleans
        )

    def attribute_markup(self, raw: dict[str, str], listed: frozenset[str]) -> str:
        """For a parser's own attributes. Most values are seen at a glance to need no call."""
        markup, is_minimal = "", self.escape_value is escape
        for key in sorted(raw) if len(raw) > 1 else raw:
            value = raw[key]
            if key in listed:
                markup += f" {key}={self.quoted_tokens[value]}"
            elif is_minimal and not ("&" in value or '"' in value or "<" in value or ">" in value):
                markup += f' {key}="{value}"'
            else:
                markup += f" {key}={quote(self.escape_value(value))}"
        return markup

    def tag(self, row: int, name: str, value: Any, traits: Traits, is_usual: bool) -> None:
        if self.formatter._is_raw_text(name.lower() if traits.edited else name, traits):
            self.raw_rows.update(self.table.child_rows(row))
        if traits.hidden or (not name and self.snapshot.node(row).decomposed):
            return
        is_checked = self.escapes and (traits.edited or traits.dialect.is_xml != self.is_xml)
        full_name = traits.qualified(name)
        if is_checked:
            safety.check_name(full_name, True, self.is_xml, self.dialect.is_sgml_like)
        if not self.is_xml and traits.namespace in (None, XHTML):
            if is_checked and name.lower() in TEXT_ONLY_ELEMENTS:
                self.text_only_rows.append(row)
            if name in DROP_FIRST_NEWLINE and self.dialect.drops_first_newline:
                self.newline_rows.append(row)
        names_encoding = name == "meta" and ("charset" in value or "http-equiv" in value)
        if is_usual and value.__class__ is dict and not names_encoding:
            attrs = self.attribute_markup(value, traits.dialect.listed_attributes[name])
        else:
            attrs = self.any_attribute_markup(row, name, value, traits)
        is_void = self.table.sizes[row] == 1 and traits.is_void(name)
        self.opening[row] = f"<{full_name}{attrs}{self.void_end if is_void else '>'}"
        self.closing[row] = "" if is_void else f"</{full_name}>"

    def any_attribute_markup(self, row: int, name: str, attrs: Any, traits: Traits) -> str:
        items: Iterable[tuple[str, Any]] = ()
        if self.substitute is None:
            items = self.formatter.attributes(self.snapshot.node(row))
        elif attrs:
            items = self.formatter._in_order(
                attributes.as_seen(name, attrs, traits.dialect).items()
            )
        if traits.inherited:
            items = [*items, *(item for item in traits.inherited if item[0] not in attrs)]
        is_checked = self.escapes and (
            traits.edited or attrs.__class__ is not dict or traits.dialect.is_xml != self.is_xml
        )
        markup = ""
        for key, value in items:
            if is_checked:
                safety.check_name(str(key), False, self.is_xml, self.dialect.is_sgml_like)
            if value is None:
                markup += f" {key}"
                continue
            if value.__class__ is not str:
                if self.encoding and isinstance(value, _NAMES_ENCODING):
                    value = value.substitute_encoding(self.encoding)
                value = str(attributes.value_text(value))
            if is_checked and self.is_xml:
                safety.check_xml_characters(value)
            elif is_checked and "\0" in value and _cleans_input(traits.dialect):
                safety.refuse_null(value)
            markup += f" {key}={quote(self.escape_value(value))}"
        return markup

    def string(self, row: int, kind: Any, text: str, traits: Traits) -> str:
        if self.substitute is None or kind.output_ready is not kind._usual_output:
            ready: str = self.snapshot.node(row).output_ready(self.formatter)
            return ready
        is_raw = row in self.raw_rows
        if kind._is_preformatted:
            is_raw |= not self.escapes
            whole = _delimit(kind, text, traits, self.is_xml, self.dialect, is_raw)
            return self.substitute(text) if whole is None else whole
        return f"{kind.PREFIX}{text if is_raw else self.substitute(text)}{kind.SUFFIX}"

    def finish(self) -> None:
        """Apply the rules that need an element's content to have been spelt."""
        opening, table = self.opening, self.table
        if self.is_xml and self.escapes and "\r" in "".join(opening):
            # XML, 2.11: a parser turns a literal carriage return into a newline.
            for row, kind in enumerate(table.names):
                if kind.__class__ is not str and not kind._is_preformatted:
                    opening[row] = opening[row].replace("\r", "&#13;")
        elif self.has_unparsed_rows and self.escapes and _cleans_input(self.dialect):
            self.protect_control_characters()
        if self.encoding and self.escapes and not self.encoding.lower().startswith("utf"):
            self.fit_code_to(self.encoding)
        for row in self.newline_rows:
            if table.sizes[row] > 1 and opening[row + 1].startswith("\n"):
                opening[row] += "\n"
        for row in self.text_only_rows:
            inside = slice(row + 1, row + table.sizes[row])
            content = layout.compact(opening[inside], self.closing[inside], table.sizes[inside], 0)
            if "<" in content:
                is_raw = row + 1 in self.raw_rows
                in_foreign = is_raw and _is_in_foreign_content(self.snapshot.node(row))
                safety.check_text_only(table.names[row].lower(), content, is_raw, in_foreign)

    def fit_code_to(self, encoding: str) -> None:
        from tureen._output.code_escapes import escape_code  # Few programs need it, or its json.

        for row in self.raw_rows:
            if self.table.names[row].__class__ is not str and not self.opening[row].isascii():
                tag: Any = walk.parent(self.snapshot.node(row))
                name, script_type = tag.name.lower(), str(tag.get("type") or "")
                self.opening[row] = escape_code(name, script_type, self.opening[row], encoding)

    def protect_control_characters(self) -> None:
        """HTML, 13.2.3.5: a parser makes a carriage return a newline. It drops or replaces NUL."""
        whole, table = "".join(self.opening), self.table
        if "\r" not in whole and "\0" not in whole:
            return
        for row, markup in enumerate(self.opening):
            if ("\r" in markup or "\0" in markup) and table.traits[row].edited:
                if "\0" in markup:
                    safety.refuse_null(markup)
                kind = table.names[row]
                if kind.__class__ is str or not (kind._is_preformatted or row in self.raw_rows):
                    self.opening[row] = markup.replace("\r", "&#13;")


def _cleans_input(dialect: Dialect) -> bool:
    """Whether the document's parser is one that changes carriage returns and NULs in HTML."""
    return dialect.is_xml is False and not dialect.is_sgml_like


def _quoted_tokens(escape_value: Callable[[str], str], value: str) -> str:
    return quote(escape_value(" ".join(attributes.split_tokens(value))))


def _plain_substitution(formatter: Formatter) -> Callable[[str], str] | None:
    cls = type(formatter)
    for hook in _HOOKS:
        if getattr(cls, hook) is not getattr(Formatter, hook) or hook in vars(formatter):
            return None
    how = formatter.entity_substitution
    return next((plain for known, plain in _ON_PLAIN_TEXT.items() if known == how), None)


def _keeping_white_space(escape_value: Callable[[str], str]) -> Callable[[str], str]:
    """XML, 3.3.3: a parser turns literal white space in an attribute into spaces."""

    def escape_all(value: str) -> str:
        value = escape_value(value)
        if value.isprintable():
            return value
        return value.replace("\n", "&#10;").replace("\t", "&#9;").replace("\r", "&#13;")

    return escape_all


def _is_in_foreign_content(tag: Tag) -> bool:
    nearest = tag.find_parent(["svg", "math", "foreignObject", "foreignobject"])
    return nearest is not None and nearest.name in ("svg", "math")
