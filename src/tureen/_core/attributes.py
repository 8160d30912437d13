"""A tag's attributes, and the step from a parser's raw dict to the live one that users see."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping, MutableMapping
from typing import Any, Final
from weakref import ref

from tureen._core.cache import note_attribute_edit
from tureen._core.columns import NO_ATTRIBUTES, Live, split_tokens, value_text
from tureen._core.dialect import Dialect, Factory, Node
from tureen._core.table import Table, publishing
from tureen.dammit._codecs import PYTHON_SPECIFIC_ENCODINGS

_MOST_COPIED: Final = 32


def attribute_of(node: Node, key: str) -> str | None:
    """An attribute as one string, or None."""
    table: Table = node._table_
    return table.attribute(node._row_, key)


def has_attribute(tag: Node, key: object) -> bool:
    table: Table = tag._table_
    return table.has_attribute(tag._row_, key) if isinstance(key, str) else key in attrs_of(tag)


def get_attribute(tag: Node, key: object, default: object) -> Any:
    """`attrs_of(tag).get(key, default)`. Most values are the same raw, which saves making that."""
    table: Table = tag._table_
    row: int = tag._row_
    if isinstance(key, str) and not isinstance(table.value_column[row], Live):
        text, name = table.raw_attribute(row, key), table.name_column[row]
        if text is None:
            return default
        if name != "meta" and not table.traits_column[row].dialect.lists(name, key):
            return text
    return attrs_of(tag).get(key, default)


def attrs_of(tag: Node) -> MutableMapping[Any, Any]:
    """The dict that users see, which from now on is the row's own."""
    table: Table = tag._table_
    row: int = tag._row_
    stored = table.stored_attributes(row)
    if isinstance(stored, Live):
        return stored.attrs
    dialect = table.traits_column[row].dialect
    live = cook(table.name_column[row], stored, dialect)
    if not claim(tag, live.attrs, dialect.factory):
        note_attribute_edit(tag)  # What is remembered would not hear of a change.
    with publishing:
        first = table.value_column[row]
        if isinstance(first, Live):
            return first.attrs
        table.set_value(row, live)
    return live.attrs


def set_attribute(tag: Node, key: object, value: object) -> None:
    """`tag[key] = value`."""
    table: Table = tag._table_
    row: int = tag._row_
    name, traits, stored = table.name(row), table.traits(row), table.stored_attributes(row)
    dialect = traits.dialect
    # What a parser could have given stays raw, which saves three objects for each tag.
    if type(key) is str and type(value) is str and _needs_no_check(key, value):
        if not isinstance(stored, Live) and len(stored) < _MOST_COPIED and name != "meta":
            is_ours = dialect.dict_class in dialect.factory.reporting_classes
            if is_ours and not dialect.lists(name, key):
                note_attribute_edit(tag, key)
                table.set_value(row, stored | {key: value})
                return
    attrs = attrs_of(tag)
    if type(value) is str or hasattr(type(attrs), "_owner_"):
        attrs[key] = value
    elif ruled := filled(dialect.dict_class, {key: value}):  # The user's own dict has no rules.
        attrs.update(ruled)
    else:
        attrs.pop(key, None)
    if isinstance(value, str) and "\r" in value and not traits.edited:
        table.set_traits(row, traits.replace(edited=True))  # So that output escapes it.


def _needs_no_check(key: str, value: str) -> bool:
    return (
        key.isascii()
        and key.replace("-", "_").isidentifier()
        and key[0] != "-"
        and value.isprintable()
    )


def set_attrs(tag: Node, attrs: MutableMapping[Any, Any]) -> None:
    table: Table = tag._table_
    table.set_value(tag._row_, Live(attrs))
    note_attribute_edit(tag)


def claim(tag: Node, attrs: Any, factory: Factory) -> bool:
    """Have new containers report their changes to a tag, and return whether they all will.

    They refer to it weakly, so that a program which keeps `tag.attrs` does not keep the page.
    """
    owner, is_complete = ref(tag), type(attrs) in factory.reporting_classes
    if is_complete:
        attrs._owner_ = owner
    for key, value in attrs.items():
        if not isinstance(value, str):
            container: Any = value
            if type(value) in factory.reporting_classes:
                container._owner_, container._key_ = owner, key
            else:
                is_complete = False
    return is_complete


def cook(name: str, given: dict[Any, Any], dialect: Dialect) -> Live:
    """Split lists such as `class`, mark a declared encoding, and apply the dict class's rules."""
    values, are_texts = given.copy(), True
    for key, value in given.items():
        if not isinstance(value, str):
            are_texts = False
            values[key] = _own_copy(value)
        elif isinstance(key, str) and dialect.lists(name, key):
            values[key] = dialect.list_class(split_tokens(value))
    if name == "meta" and dialect.is_xml is False and (key := charset_key(given)):
        values[key] = dialect.factory.meta_values[key](given[key])
    if are_texts and dialect.dict_class in dialect.factory.reporting_classes:
        return Live(dialect.dict_class(values))
    return Live(filled(dialect.dict_class, values))


def filled(dict_class: type, values: Mapping[Any, Any]) -> MutableMapping[Any, Any]:
    """Make an attribute dict item by item, so that its class's rules apply."""
    attrs: MutableMapping[Any, Any] = dict_class()
    for key, value in values.items():
        attrs[key] = value
    return attrs


def adopt(name: str, given: Mapping[Any, Any] | None, dialect: Dialect) -> dict[str, str] | Live:
    """A new tag's value. Attributes that a parser could have given stay raw."""
    if not given:
        return NO_ATTRIBUTES
    attrs = dict(given)
    for key, value in attrs.items():
        if type(value) is not str or not isinstance(key, str):
            return cook(name, attrs, dialect)
    return attrs


def copied(live: Live) -> Live:
    """Attributes for a copy of a tag, sharing nothing that can change."""
    return Live(filled(type(live.attrs), {k: _own_copy(v) for k, v in live.attrs.items()}))


def _own_copy(value: Any) -> Any:
    if isinstance(value, list):
        return type(value)(value)
    return copy.copy(value) if isinstance(value, (dict, set, bytearray)) else value


def charset_key(attrs: Mapping[Any, Any]) -> str:
    """The attribute in which a <meta> names the document's encoding, or ""."""
    if isinstance(attrs.get("charset"), str):
        return "charset"
    is_content_type = value_text(attrs.get("http-equiv")).lower() == "content-type"
    return "content" if is_content_type and isinstance(attrs.get("content"), str) else ""


def with_charset(key: str, value: str, encoding: str) -> str:
    """What that attribute should say in a document that is saved in some encoding."""
    is_portable = encoding not in PYTHON_SPECIFIC_ENCODINGS
    if key == "charset":
        return encoding if is_portable else ""
    replacement = r"\g<1>" + encoding.replace("\\", r"\\") if is_portable else ""
    return re.sub(r"(?i)((?:^|;|\s)\s*charset\s*=\s*)[^;]*", replacement, value)
