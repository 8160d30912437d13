# mypy: disable-error-code="misc"
"""Edits that take markup or class names."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from tureen._tree import edit
from tureen._tree.attributes import split_tokens, value_text

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag


class MarkupEditing:
    """Edits that take markup or class names."""

    __slots__ = ()

    #: Parsing is a layer above this one, so `tureen._fragment` sets this.
    _parse_inside: ClassVar[Callable[[Any, Any], list[PageElement]]]

    def set_inner_html(self: Tag, markup: str | bytes) -> None:
        """Replace this tag's children with parsed markup, using the document's own parser.

        The markup is trusted. To insert text that must stay text, assign to `string` instead.
        """
        edit.assign(self, self._parse_inside(markup))

    def add_class(self: Tag, *names: str) -> None:
        """Add CSS classes that this tag does not yet have."""
        _set_classes(self, list(dict.fromkeys([*_tokens(self.get("class")), *_tokens(names)])))

    def remove_class(self: Tag, *names: str) -> None:
        """Remove CSS classes, if this tag has them. The attribute goes with the last one."""
        unwanted = _tokens(names)
        _set_classes(self, [name for name in _tokens(self.get("class")) if name not in unwanted])


def _tokens(value: Any) -> list[str]:
    if isinstance(value, tuple) and not all(isinstance(name, str) for name in value):
        raise TypeError("Each class name must be a str. To pass a list, write *names.")
    return split_tokens(value_text(value))


def _set_classes(tag: Tag, names: list[str]) -> None:
    current = tag.get("class")
    if not names:
        del tag["class"]
    elif isinstance(current, list):
        current[:] = names
    elif "class" in tag._traits.dialect.listed_attributes[tag.name]:
        tag["class"] = tag.attribute_value_list_class(names)
    else:
        tag["class"] = " ".join(names)
