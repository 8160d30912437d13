"""The containers and special strings that a tag's attributes are made of."""

from collections.abc import Callable
from numbers import Number
from typing import Any, Self

from tureen._core import note_attribute_edit, with_charset

_TRUE_OR_FALSE = frozenset({"contenteditable", "draggable", "spellcheck"})


def _report(container: object, key: object) -> None:
    """Tell the tag that a container belongs to, so that its tree can drop what it remembers."""
    owner = getattr(container, "_owner_", None)
    if owner is not None and (tag := owner()) is not None:
        note_attribute_edit(tag, key)


def _reporting(method: Callable[..., Any]) -> Any:
    def change(self: object, *args: Any, **kwargs: Any) -> Any:
        _report(self, getattr(self, "_key_", None))
        return method(self, *args, **kwargs)

    change.__doc__ = method.__doc__
    return change


def _without_owner(container: object) -> dict[str, Any] | None:
    return getattr(container, "__dict__", None) or None


class AttributeValueList(list[str]):
    """The values of a multi-valued attribute such as `class`."""

    __slots__ = ("_key_", "_owner_")

    append, extend = _reporting(list.append), _reporting(list.extend)
    insert, pop, remove = _reporting(list.insert), _reporting(list.pop), _reporting(list.remove)
    sort, reverse, clear = _reporting(list.sort), _reporting(list.reverse), _reporting(list.clear)
    __setitem__, __delitem__ = _reporting(list.__setitem__), _reporting(list.__delitem__)
    __iadd__, __imul__ = _reporting(list.__iadd__), _reporting(list.__imul__)
    __getstate__ = _without_owner


class AttributeDict(dict[str, Any]):
    """A tag's attributes. This class stores values just as they are given."""

    __slots__ = ("_owner_",)

    popitem, clear = _reporting(dict.popitem), _reporting(dict.clear)
    __getstate__ = _without_owner

    def __setitem__(self, key: str, value: Any) -> None:
        _report(self, key)
        if value.__class__ is not str:
            value = self._stored_form(key, value)
            if value is ...:
                dict.pop(self, key, None)
                return
        dict.__setitem__(self, key, value)

    def __delitem__(self, key: str) -> None:
        _report(self, key)
        dict.__delitem__(self, key)

    def pop(self, key: str, *default: Any) -> Any:
        _report(self, key)
        return dict.pop(self, key, *default)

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
        return with_charset("charset", self, eventual_encoding)


class ContentMetaAttributeValue(AttributeValueWithCharsetSubstitution):
    """The value in `<meta http-equiv="Content-Type" content="...">`."""

    def substitute_encoding(self, eventual_encoding: str = "utf-8") -> str:
        return with_charset("content", self, eventual_encoding)
