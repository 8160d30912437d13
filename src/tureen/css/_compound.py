"""The part of a compiled selector that can be tested on the columns."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from tureen._support import Memo
from tureen._tree.attributes import split_tokens
from tureen._tree.table import Table

_CHILD, _DESCENDANT = ">", " "
# Matching recurses once for each compound, so soupsieve gets the rest of a very long chain.
_LONGEST_CHAIN = 32
_MOST_NAMES, _LONGEST_NAME = 500, 100


class Undecided(Exception):
    """The answer turns on a fine point, such as the case of a name, that is soupsieve's to make."""


class Compound:
    """One step of a selector, such as `a.external[href]`.

    Attributes:
        left: The step before a descendant or child combinator.
        is_complete: Whether these tests, with those to the left, are all that the selector asks.
    """

    def __init__(self, part: Any, has_default_namespace: bool, length: int = 1) -> None:
        tag = part.tag
        self.name: str | None = tag.name if tag and tag.name != "*" else None
        tests = [test for test in part.attributes if _is_plain(test)]
        # Each is an attribute's name, text that its value must hold, and the whole test.
        self._tests: list[tuple[str, str, Any]] = [
            *(("id", wanted, wanted.__eq__) for wanted in part.ids),
            *(("class", wanted, None) for wanted in part.classes),
            *((t.attribute, "", t.pattern.search if t.pattern else _any_value) for t in tests),
        ]
        before = part.relation[0] if len(part.relation) == 1 else None
        combinator = getattr(before, "rel_type", None)
        self.is_child = combinator == _CHILD
        self.left = None
        if combinator in (_CHILD, _DESCENDANT) and length < _LONGEST_CHAIN:
            self.left = Compound(before, has_default_namespace, length + 1)
        self.is_complete: bool = not (
            has_default_namespace
            or (tag and tag.prefix is not None)
            or len(tests) < len(part.attributes)
            or any((part.nth, part.selectors, part.contains, part.lang, part.flags))
            or (len(part.relation) and not (self.left and self.left.is_complete))
        )

    def accepts(self, table: Table, row: int) -> bool:
        if self.name is not None and (name := table.names[row]) != self.name:
            if len(name) == len(self.name) and name.lower() == self.name.lower():
                raise Undecided
            return False
        if self._tests:
            attrs = table.values[row]
            for key, text, test in self._tests:
                value = attrs.get(key)
                if value.__class__ is not str:
                    value = _odd_value(attrs, key, is_class=test is None)
                    if value is None:
                        return False
                elif not text and attrs.__class__ is dict:
                    if key in table.traits[row].dialect.listed_attributes[table.names[row]]:
                        value = " ".join(split_tokens(value))
                if text not in value:
                    return False
                if not (text in split_tokens(value) if test is None else test(value)):
                    return False
        return True


def _any_value(value: str) -> bool:
    return True


def _is_plain(test: Any) -> bool:
    name = test.attribute
    has_fine_points = test.prefix or test.inverse or test.ignore_case or test.xml_type_pattern
    return not has_fine_points and name == name.lower() and ":" not in name and name != "xmlns"


def _odd_value(attrs: Mapping[str, Any], key: str, is_class: bool) -> str | None:
    """The text of a value that is a list, or None if there is plainly no such attribute."""
    if key not in attrs:
        # In HTML, soupsieve ignores the case of names that a program or SVG gave capitals.
        if attrs and not "".join(attrs).islower() and key in map(str.lower, attrs):
            raise Undecided
        return None
    value = attrs[key]
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list) and key != "id" and all(isinstance(item, str) for item in value):
        text = " ".join(value)
        if not is_class or split_tokens(text) == value:
            return text
    raise Undecided


@functools.lru_cache(maxsize=256)
def compounds_by_name(compiled: Any) -> Mapping[Any, list[Compound]]:
    """For each entry of the name column, the selector's last steps that it could match."""
    has_default_namespace = "" in (compiled.namespaces or ())
    # A selector that can match nothing, such as :focus, has no parts.
    lasts = [
        Compound(part, has_default_namespace) for part in compiled.selectors if hasattr(part, "tag")
    ]

    def for_name(name: Any) -> Any:
        if name.__class__ is not str:
            return ()
        found = [last for last in lasts if last.name is None or last.name.lower() == name.lower()]
        # Every template must be seen, so that its content can be passed over.
        return found or _NoCompounds() if name.lower() == "template" else found

    return _FewNames(for_name)


class _FewNames(Memo[Any, Any]):
    """It outlives the documents, so it keeps only a bounded number of short names."""

    def __missing__(self, name: Any) -> Any:
        if len(self) > _MOST_NAMES:
            self.clear()
        is_long = name.__class__ is str and len(name) > _LONGEST_NAME
        return self._compute(name) if is_long else super().__missing__(name)


class _NoCompounds(list[Compound]):
    def __bool__(self) -> bool:
        return True
