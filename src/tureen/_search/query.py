"""A search's conditions, compiled once from its arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mypy_extensions import mypyc_attr

from tureen._core import Cursor, Node, Walk, at, end_of_only_children, split_tokens
from tureen._search.rules import Rule, is_plain_name
from tureen._support import outermost_call, warn, warn_renamed
from tureen.exceptions import AttributeResemblesVariableWarning


@mypyc_attr(serializable=True)
class Query:
    """The conditions on a tag's name, attributes and string, or on a string alone."""

    def __init__(self, name: Any, attrs: Any, string: Any, keywords: dict[str, Any]) -> None:
        if keywords:
            if string is None and "text" in keywords:
                warn_renamed("The text= argument", "string=")
                string = keywords.pop("text")
            keywords.pop("_stacklevel", None)
        #: The one name that a tag must have, where that is the whole condition on it.
        self.only_name: str | None = name if is_plain_name(name) else None
        self.name = None if name is None or self.only_name is not None else Rule(name)
        self.string = None if string is None else Rule(string)
        self.attributes = _attribute_rules(attrs, keywords)
        self.wants_tags = string is None or name is not None or bool(self.attributes)

    @property
    def hands_out_nodes(self) -> bool:
        """Whether the user's functions get nodes, through which they could edit the tree."""
        if self.name is not None and self.name.functions:
            return True
        return self.string is not None and bool(self.string.functions)

    @property
    def is_name_alone(self) -> bool:
        return self.only_name is not None and self.string is None and not self.attributes

    def matches_along(self, rows: Walk, most: int) -> list[Node]:
        found: list[Node] = []
        name, names = self.only_name, None if self.name is None else self.name.plain_names()
        while len(found) < most:
            if name is not None:
                goes_on = rows.seek(name)
            elif names is not None:
                goes_on = rows.seek_any(names)
            else:
                goes_on = rows.seek_tag() if self.wants_tags else rows.advance()
            if not goes_on:
                break
            if self.accepts(rows):
                found.append(rows.node())
        return found

    def accepts_node(self, node: Node) -> bool:
        return self.accepts(at(node))

    def accepts(self, place: Cursor) -> bool:
        if not place.is_tag:
            return not self.wants_tags and self._accepts_string(place)
        if not self.wants_tags:
            return False
        if self.name is None:
            if self.only_name is not None and place.name != self.only_name:
                return False
        elif not self._accepts_name(place.name, place.traits.prefix, place.traits.namespace):
            if not self.name.functions:
                return False
            node = place.node()
            if not self.name.calls_accept(node):
                return False
            place = at(node)  # The function may have moved it.
        if not self._accepts_attributes(place):
            return False
        if self.string is None:
            return True
        last = end_of_only_children(place.copy())
        return not last.is_tag and self._accepts_string(last)

    def admits(self, place: Cursor) -> bool:
        """Test a row by itself, as `parse_only` does."""
        if not place.is_tag:
            return (
                not self.wants_tags and self.string is not None and self.string.matches(place.text)
            )
        traits = place.traits
        is_named = self._admits_name(place.name, traits.prefix, traits.namespace)
        return is_named and self._accepts_attributes(place)

    def admits_start_tag(self, prefix: str | None, name: str, attrs: Mapping[str, Any]) -> bool:
        """`admits`, for a tag that has no row."""
        if not self._admits_name(name, prefix, None):
            return False
        for key, rule in self.attributes:
            value = attrs.get(key)
            if key == "class" and isinstance(value, str):
                value = split_tokens(value)
            if not rule.matches_value(value):
                return False
        return True

    def _admits_name(self, name: str, prefix: str | None, namespace: str | None) -> bool:
        """There is no tag yet, so a function gets its name."""
        if self.string is not None:
            return False
        if self._accepts_name(name, prefix, namespace):
            return True
        rule = self.name
        if rule is None:
            return False
        return rule.calls_accept(name) or (bool(prefix) and rule.calls_accept(f"{prefix}:{name}"))

    def _accepts_name(self, name: str, prefix: str | None, namespace: str | None) -> bool:
        """Test `name`, `prefix:name` and `{uri}name` against all but the functions."""
        rule = self.name
        if rule is None:
            return self.only_name is None or self.only_name == name
        if rule.matches_literally(name):
            return True
        if prefix and rule.matches_literally(f"{prefix}:{name}"):
            return True
        return rule.has_namespaces and f"{{{namespace or ''}}}{name}" in rule.strings

    def _accepts_attributes(self, place: Cursor) -> bool:
        for key, rule in self.attributes:
            if not rule.matches_value(place.attribute_value(key)):
                return False
        return True

    def _accepts_string(self, place: Cursor) -> bool:
        rule = self.string
        assert rule is not None
        if rule.matches_literally(place.text):
            return True
        return bool(rule.functions) and rule.calls_accept(place.node())


def _attribute_rules(attrs: Any, keywords: dict[str, Any]) -> list[tuple[str, Rule]]:
    rules: list[tuple[str, Rule]] = []
    if not attrs:
        pass
    elif isinstance(attrs, Mapping):
        rules += [(str(key), Rule(spec)) for key, spec in attrs.items()]
    else:
        rules.append(("class", Rule(attrs)))
    for key, spec in keywords.items():
        if key == "_class" and outermost_call() != "SoupStrainer":  # As in Beautiful Soup.
            warn(
                "This searches for an attribute called '_class'. For a CSS class, write class_=. "
                "If you do mean '_class', pass attrs={'_class': ...}.",
                AttributeResemblesVariableWarning,
            )
        rules.append(("class" if key == "class_" else key, Rule(spec)))
    return rules
