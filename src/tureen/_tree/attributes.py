"""Attribute containers, and the step from a parser's raw dict to the one that users see.

A tag's row holds a plain `dict` exactly while its attributes are raw. A raw dict is never
changed, so rows and copies share them freely.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any, Self

from tureen._tree import clock
from tureen.dammit._codecs import PYTHON_SPECIFIC_ENCODINGS

if TYPE_CHECKING:
    from tureen._tree.dialect import Dialect

NO_ATTRIBUTES: dict[str, Any] = {}

_TRUE_OR_FALSE = frozenset({"contenteditable", "draggable", "spellcheck"})


def _ticking(method: Callable[..., Any]) -> Any:
    def change(*args: Any, **kwargs: Any) -> Any:
        clock.attributes = object()
        return method(*args, **kwargs)

    change.__doc__ = method.__doc__
    return change


class AttributeValueList(list[str]):
    """The values of a multi-valued attribute such as `class`."""

    __slots__ = ()

    append, extend, insert = _ticking(list.append), _ticking(list.extend), _ticking(list.insert)
    pop, remove, clear = _ticking(list.pop), _ticking(list.remove), _ticking(list.clear)
    sort, reverse = _ticking(list.sort), _ticking(list.reverse)
    __setitem__, __delitem__ = _ticking(list.__setitem__), _ticking(list.__delitem__)
    __iadd__, __imul__ = _ticking(list.__iadd__), _ticking(list.__imul__)


class AttributeDict(dict[str, Any]):
    """A tag's attributes. This class stores values just as they are given."""

    __slots__ = ()

    pop, popitem, clear = _ticking(dict.pop), _ticking(dict.popitem), _ticking(dict.clear)
    __delitem__ = _ticking(dict.__delitem__)

    def __setitem__(self, key: str, value: Any) -> None:
        clock.attributes = object()
        if value.__class__ is not str:
            value = self._stored_form(key, value)
            if value is ...:
                dict.pop(self, key, None)
                return
        dict.__setitem__(self, key, value)

    def update(self, *args: Any, **kwargs: Any) -> None:
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self.get(key)

    def __ior__(self, other: Any) -> Self:  # type: ignore[override,misc]
        self.update(other)
        return self

    @staticmethod
    def _stored_form(key: str, value: Any) -> Any:
        """What to store for a value that is not a string, or `...` to remove the attribute."""
        return value


class XMLAttributeDict(AttributeDict):
    """Attributes by XML's rules: a number becomes a string, and None the empty string."""

    __slots__ = ()

    @staticmethod
    def _stored_form(key: str, value: Any) -> Any:
        if value is None:
            return ""
        return str(value) if isinstance(value, Number) and not isinstance(value, bool) else value


class HTMLAttributeDict(AttributeDict):
    """Attributes by HTML's rules (2.3.2).

    True stores the attribute's own name, False and None remove it, and a number becomes a string.
    Attributes that take "true" and "false", such as `aria-hidden`, get those words.
    """

    __slots__ = ()

    @staticmethod
    def _stored_form(key: str, value: Any) -> Any:
        if isinstance(value, bool):
            if key.lower() in _TRUE_OR_FALSE or key.lower().startswith("aria-"):
                return "true" if value else "false"
            return (getattr(key, "name", None) or key) if value else ...
        if value is None:
            return ...
        return str(value) if isinstance(value, Number) else value


_OUR_DICT_CLASSES = frozenset({HTMLAttributeDict, XMLAttributeDict, AttributeDict, dict})


class NamespacedAttribute(str):
    """An attribute's name, such as `xml:lang`, that knows its prefix and namespace."""

    prefix: str | None
    name: str | None
    namespace: str | None

    def __new__(
        cls, prefix: str | None, name: str | None = None, namespace: str | None = None
    ) -> Self:
        self = super().__new__(cls, f"{prefix}:{name}" if prefix and name else prefix or name)
        self.prefix, self.name, self.namespace = prefix, name or None, namespace
        return self


class AttributeValueWithCharsetSubstitution(str):
    """A value that names the document's encoding, and so is rewritten on output."""

    @property
    def original_value(self) -> str:
        """The value as it was parsed."""
        return str(self)

    def substitute_encoding(self, eventual_encoding: str = "utf-8") -> str:
        """Return the value as it should read in a document saved in `eventual_encoding`."""
        raise NotImplementedError


class CharsetMetaAttributeValue(AttributeValueWithCharsetSubstitution):
    """The value in `<meta charset="...">`."""

    def substitute_encoding(self, eventual_encoding: str = "utf-8") -> str:
        return "" if eventual_encoding in PYTHON_SPECIFIC_ENCODINGS else eventual_encoding


class ContentMetaAttributeValue(AttributeValueWithCharsetSubstitution):
    """The value in `<meta http-equiv="Content-Type" content="...">`."""

    def substitute_encoding(self, eventual_encoding: str = "utf-8") -> str:
        def rewrite(found: re.Match[str]) -> str:
            is_portable = eventual_encoding not in PYTHON_SPECIFIC_ENCODINGS
            return found[1] + eventual_encoding if is_portable else ""

        return re.sub(r"(?i)((?:^|;|\s)\s*charset\s*=\s*)[^;]*", rewrite, self)


class PlainAttributes(Mapping[str, Any]):
    """Stands in a row for a plain dict that the user holds, which would else pass for raw."""

    def __init__(self, attrs: dict[str, Any]) -> None:
        self.attrs = attrs

    def __getitem__(self, key: str) -> Any:
        return self.attrs[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.attrs)

    def __len__(self) -> int:
        return len(self.attrs)


def for_row(attrs: dict[str, Any]) -> Mapping[str, Any]:
    return PlainAttributes(attrs) if attrs.__class__ is dict else attrs


def split_tokens(value: str) -> list[str]:
    """Split on ASCII white space alone. The only printable space is " ", so split() mostly does."""
    return value.split() if value.isprintable() else re.findall(r"[^ \t\n\r\f]+", value)


def value_text(value: Any) -> str:
    """An attribute's value as one string."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else str(value)


def cook(name: str, raw: Mapping[str, Any], dialect: "Dialect") -> dict[str, Any]:
    """Build the dict that users see from a tag's raw attributes."""
    dict_class = dialect.dict_class
    # Filling our own classes at C speed also keeps reading from looking like an edit.
    is_ours = dict_class in _OUR_DICT_CLASSES
    attrs = dict_class(raw) if is_ours else dict(raw)
    if raw:
        for key in dialect.listed_attributes[name]:
            if key in raw and isinstance(value := raw[key], str):
                dict.__setitem__(attrs, key, dialect.list_class(split_tokens(value)))
        if name == "meta" and dialect.is_xml is False:
            dict.update(attrs, _charset_values(raw))
    return attrs if is_ours else filled(dict_class, attrs)


def filled(dict_class: type[dict[str, Any]], values: Mapping[str, Any]) -> dict[str, Any]:
    """Make an attribute dict item by item, so that its class's rules apply."""
    attrs = dict_class()
    for key, value in values.items():
        attrs[key] = value
    return attrs


def _charset_values(raw: Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(raw.get("charset"), str):
        return {"charset": CharsetMetaAttributeValue(raw["charset"])}
    is_content_type = value_text(raw.get("http-equiv")).lower() == "content-type"
    if is_content_type and isinstance(raw.get("content"), str):
        return {"content": ContentMetaAttributeValue(raw["content"])}
    return {}


def as_seen(name: str, value: Any, dialect: "Dialect") -> Mapping[str, Any]:
    """A row's attributes as users would see them, for reading only. The row stays as it is."""
    attrs: Mapping[str, Any] = cook(name, value, dialect) if value.__class__ is dict else value
    return attrs


def copied(value: Any) -> Any:
    """A tag row's value for a copy of the tag, sharing nothing that can change."""
    if value.__class__ is dict:
        return value
    source = value.attrs if value.__class__ is PlainAttributes else value
    return _own_copy(source, type(source))


def adopt(name: str, given: Mapping[str, Any], dialect: "Dialect") -> Any:
    """The row's value for a new tag. Attributes that a parser could have given stay raw."""
    for value in given.values():
        if value.__class__ is not str:
            return _own_copy(cook(name, given, dialect), dialect.dict_class)
    return dict(given)


def _own_copy(source: Mapping[str, Any], dict_class: type[dict[str, Any]]) -> Mapping[str, Any]:
    items = {key: type(v)(v) if isinstance(v, list) else v for key, v in source.items()}
    return for_row(filled(dict_class, items))
