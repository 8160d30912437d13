"""A tag as nested dicts, by the conventions of xmltodict."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tureen._core import Rows, Visitor
from tureen._extract.page_scan import with_plain_newlines
from tureen._extract.view.roles import is_text

if TYPE_CHECKING:
    from tureen.element import Tag


def to_dict(tag: Tag, lists: object) -> dict[str, Any]:
    rows = Rows(tag)
    builder = _Builder(rows, _names(lists), lists is True)
    if rows.traits(0).is_document:
        rows.visit(builder)
    elif builder.enter(0):
        rows.visit(builder)
        builder.leave(0)
    return builder.finish()


def _names(lists: object) -> set[str]:
    if lists is None or isinstance(lists, bool):
        return set()
    if isinstance(lists, str):
        return {lists}
    if not isinstance(lists, Iterable):
        raise TypeError(f"lists must be some names of tags, or True, not {type(lists).__name__}.")
    return {str(name) for name in lists}


class _Builder(Visitor):
    def __init__(self, rows: Rows, lists: set[str], all_are_lists: bool) -> None:
        self._rows = rows
        self._lists = lists
        self._all_are_lists = all_are_lists
        #: The fields and the strings of the innermost open tag, and of those around it.
        self._fields: dict[str, Any] = {}
        self._strings: list[str] = []
        self._outer: list[tuple[dict[str, Any], list[str]]] = []
        self._is_after_tag = False
        self._text_class: object = None

    def enter(self, row: int) -> bool:
        rows = self._rows
        attributes = rows.attributes(row)
        if not attributes and rows.end(row) == row + 2 and self._is_text(row + 1):  # Most tags.
            self._end(row, self._plain(rows.text(row + 1), row + 1).strip() or None)
            return False
        self._outer.append((self._fields, self._strings))
        self._fields, self._strings = {}, []
        for key, value in attributes.items():
            self._fields["@" + key] = self._plain(str(value), row)
        return True

    def _is_text(self, row: int) -> bool:
        kind = self._rows.traits(row).node_class
        if kind is not self._text_class:
            if self._rows.is_tag(row) or not is_text(kind):
                return False
            self._text_class = kind
        return True

    def text(self, row: int) -> None:
        text, strings = self._rows.text(row), self._strings
        if not text or not self._is_text(row):
            return
        # xmltodict makes "onetwo" of one<br/>two, and so loses both words.
        if self._is_after_tag and strings and text[0].isalnum() and strings[-1][-1].isalnum():
            strings.append(" ")
        strings.append(self._plain(text, row))
        self._is_after_tag = False

    def _plain(self, text: str, row: int) -> str:
        return with_plain_newlines(text, self._rows.traits(row)) if "\r" in text else text

    def leave(self, row: int) -> None:
        value = self.finish() if self._fields else "".join(self._strings).strip() or None
        self._fields, self._strings = self._outer.pop()
        self._end(row, value)

    def _end(self, row: int, value: object) -> None:
        self._add(self._rows.traits(row).qualified(self._rows.name(row)), value)
        self._is_after_tag = True

    def finish(self) -> dict[str, Any]:
        """The innermost open tag's fields, with its text among them."""
        if text := "".join(self._strings).strip():
            self._add("#text", text)
        return self._fields

    def _add(self, key: str, value: object) -> None:
        fields = self._fields
        if key not in fields:
            fields[key] = [value] if self._all_are_lists or key in self._lists else value
        elif isinstance(earlier := fields[key], list):
            earlier.append(value)
        else:
            fields[key] = [earlier, value]
