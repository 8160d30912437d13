"""Change some attributes of a start tag as it was written, and none of its other characters."""

from __future__ import annotations

import functools
import html.parser
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, Final

from tureen._core.revising import revised
from tureen._xml_syntax import LOOSE_ATTRIBUTE, NAME

#: The start and stop of some characters in a tag, and what takes their place.
Change = tuple[int, int, str]

# Only its own patterns say how this release of html.parser divides a tag.
_PARSER: Final[Any] = html.parser
_NEEDS_NO_QUOTES: Final = r"[-\w.:#%+/]*[-\w.:#%+]"
_QUOTES: Final = ('"', "'")


class _Attribute:
    """`before` is where the white space before it starts. With no "=", `value_start` is -1."""

    def __init__(self, key: str, before: int, start: int, value_start: int, stop: int) -> None:
        self.key, self.before, self.start = key, before, start
        self.value_start, self.stop = value_start, stop


def _touches(old: dict[str, str], new: dict[str, str], keys: list[str]) -> bool:
    """Whether any change is to a name that is repeated, or to one that is numbered after it."""
    repeated = {key for key, count in Counter(keys).items() if count > 1}
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    return any(key in repeated or key.rpartition("_")[0] in repeated for key in changed)


def _place(change: Change) -> int:
    """Where it sorts. What is added goes before what is removed from the same place."""
    return 2 * change[0] + (change[1] > change[0])


class StartTag:
    """Collects changes to one tag. Each value is given as it is to be read."""

    def __init__(self, text: str, is_xml: bool, escape: Callable[[str], str]) -> None:
        self._text, self._is_xml, self._escape = text, is_xml, escape
        self._changes: list[Change] = []
        self._attributes: list[_Attribute] = []
        self._name_stop = self._stop = 0
        #: Whether each attribute is like ` a="b"`, so that no change can affect another.
        self._is_tidy = True
        if is_xml:
            self._divide_xml()
        else:
            self._divide_html()
        #: The names and written values that the changed tag must be read as.
        self._expected: list[tuple[str, str] | None] = [
            (each.key, self._written(each)) for each in self._attributes
        ]
        self._closes_itself = text[self._stop :].endswith("/>")

    def _divide_html(self) -> None:
        found = _PARSER.tagfind_tolerant.match(self._text, 1)
        self._name_stop = self._stop = found.end(1)
        while found := _PARSER.attrfind_tolerant.match(self._text, found.end()):
            stop = found.end(3 if found[2] else 1)
            self._note(found[1].lower(), found.start(1), found.start(3) if found[2] else -1, stop)

    def _divide_xml(self) -> None:
        text, next_attribute = self._text, re.compile(LOOSE_ATTRIBUTE).match
        name = re.compile(NAME).match(text, 1)  # None if a str began it with surrogates.
        self._name_stop = self._stop = name.end() if name else 1
        while found := next_attribute(text, self._stop, len(text) - 1 - text.endswith("/>")):
            has_equals = found.end() > found.end(2)
            value_start = found.start(3) if found[3] else found.end() if has_equals else -1
            self._note(found[2], found.start(2), value_start, found.end())

    def _note(self, key: str, start: int, value_start: int, stop: int) -> None:
        self._attributes.append(_Attribute(key, self._stop, start, value_start, stop))
        is_quoted = value_start >= 0 and self._text[value_start] in _QUOTES
        self._is_tidy = self._is_tidy and is_quoted and self._text[self._stop : start].isspace()
        self._stop = stop

    def _written(self, attribute: _Attribute) -> str:
        start = attribute.value_start
        return "" if start < 0 else self._text[start : attribute.stop]

    def rename(self, name: str) -> None:
        self._changes.append((1, self._name_stop, name))

    def drop_slash(self) -> None:
        stop = len(self._text) - 1
        start = len(self._text[: stop - 1].rstrip(" "))
        is_own_line = self._text[start - 1].isspace()
        self._changes.append((stop - 1 if is_own_line else max(start, self._stop), stop, ""))
        self._closes_itself = False

    def update(self, old: dict[str, str], new: dict[str, str]) -> None:
        """Go from the attributes that were read to those that there are now."""
        changed = {key for key in old if new.get(key) != old[key]}
        keys = [attribute.key for attribute in self._attributes]
        # In XML the values of a repeated name were read as name_2 and so on, and are written so.
        spelt_out = self._is_xml and len(set(keys)) < len(keys) and _touches(old, new, keys)
        seen: set[str] = set()
        for index, attribute in enumerate(self._attributes):
            key = attribute.key
            if (key in changed and key not in new) or (spelt_out and key in seen):
                self._remove(index)
            elif key in changed:
                self._set(index, old[key], new[key])
            seen.add(key)
        for key, value in new.items():
            if key not in seen and (spelt_out or value != old.get(key)):
                self._close_last_value()
                quoted = f'"{self._inside_quotes(value, _QUOTES[0])}"'
                self._changes.append((self._stop, self._stop, f" {key}={quoted}"))
                self._expected.append((key if self._is_xml else key.lower(), quoted))

    def _close_last_value(self) -> None:
        """A final `a=` would take what is added for its value."""
        if len(self._expected) == len(self._attributes) > 0:
            last = self._attributes[-1]
            if last.value_start == last.stop and self._expected[-1] == (last.key, ""):
                self._set(len(self._attributes) - 1, "", "")

    def _inside_quotes(self, value: str, mark: str) -> str:
        return self._escape(value).replace(mark, "&quot;" if mark == '"' else "&#39;")

    def _remove(self, index: int) -> None:
        attribute, text = self._attributes[index], self._text
        following = text[attribute.stop]
        is_apart = following.isspace() or following == ">"
        # A slash would become part of a value that has no quotation marks.
        is_apart = is_apart or (following == "/" and (self._is_xml or not self._has_bare_value()))
        start = attribute.before if is_apart else attribute.start
        self._changes.append((start, attribute.stop, ""))
        self._expected[index] = None

    def _has_bare_value(self) -> bool:
        return any(pair and pair[1] and not pair[1].startswith(_QUOTES) for pair in self._expected)

    def _set(self, index: int, old: str, new: str) -> None:
        attribute = self._attributes[index]
        written = self._written(attribute)
        if written.startswith(_QUOTES):
            mark = written[0]
            escape = functools.partial(self._inside_quotes, mark=mark)
            spelt = mark + revised(escape(new), old, written[1:-1], escape, self._is_xml) + mark
        elif written and not self._is_xml and re.fullmatch(_NEEDS_NO_QUOTES, new, re.ASCII):
            spelt = new
        else:
            spelt = f'"{self._inside_quotes(new, _QUOTES[0])}"'
        if attribute.value_start < 0:
            self._changes.append((attribute.stop, attribute.stop, f"={spelt}"))
        else:
            self._changes.append((attribute.value_start, attribute.stop, spelt))
        self._expected[index] = attribute.key, spelt

    def changes(self) -> list[Change] | None:
        """The changes in order, or None if the tag is too broken to be read as intended after."""
        changes = sorted(self._changes, key=_place)
        if self._is_tidy and self._text[self._stop :].lstrip() in (">", "/>"):
            return changes
        pieces, at = [], 0
        for start, stop, text in changes:
            pieces += [self._text[at:start], text]
            at = stop
        result = StartTag("".join(pieces) + self._text[at:], self._is_xml, self._escape)
        rest = result._text[result._stop : -1]
        is_same = result._expected == [pair for pair in self._expected if pair is not None]
        # The repairing reader takes `<a b>` for words.
        is_text = self._is_xml and result._attributes and not ("=" in result._text or "/" in rest)
        is_whole = result._closes_itself == self._closes_itself and not rest.strip(" \t\n\r\f/")
        return changes if is_same and is_whole and not is_text else None
