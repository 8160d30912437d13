"""The data that a page keeps in its scripts."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING, Any

from tureen._core import Cursor, at
from tureen._extract.data.assignments import Assignment, assignments_in, plain_name
from tureen._extract.data.literals import NotData, values_in
from tureen._extract.page_scan import attribute_text, source_text, tags_from
from tureen._extract.selection import describe
from tureen._support import abridged
from tureen.exceptions import NoMatchError

if TYPE_CHECKING:
    from tureen.element import Tag

# Consent managers and optimisers make up types for code, so these are the ones that are not code.
_NOT_CODE = re.compile(r"(?i)json|importmap|speculationrules|template|tmpl|html|handlebars")
_MOST_NAMES = 50


class _Script:
    """A script, which is either all data or code that may assign some."""

    def __init__(self, place: Cursor) -> None:
        self.place = place
        self.id = attribute_text(place, "id")
        self.text = source_text(place)
        self.is_code = not _NOT_CODE.search(attribute_text(place, "type"))

    def assignments(self) -> list[Assignment]:
        return assignments_in(self.text) if self.is_code and self.place.name == "script" else []


def get_json(tag: Tag, name: str | None) -> Any:
    if not isinstance(name, str | None):
        raise TypeError(f"get_json() takes a name, as a str, not {type(name).__name__}.")
    scripts = [_Script(place) for place in tags_from(tag, {"script"})]
    if name is not None:
        return _named(tag, scripts, name)
    if not scripts:  # A browser shows JSON in a <pre>, and some pages hide it in a <textarea>.
        return _unnamed(_Script(at(tag)))
    scripts = [script for script in scripts if script.text.strip()]
    if len(scripts) == 1:
        return _unnamed(scripts[0])
    problem = f"{len(scripts)} scripts" if scripts else "no script"
    raise NoMatchError(f"There is text in {problem} in {describe(tag)}. {_names_in(scripts)}")


def _named(tag: Tag, scripts: list[_Script], name: str) -> Any:
    if not name:
        raise NoMatchError(f"No data has an empty name. {_names_in(scripts)}")
    wanted = plain_name(name)
    last_part = wanted.rpartition(".")[2]
    with_id = [script for script in scripts if script.id == name and script.text.strip()][:1]
    found = [
        assignment
        for script in with_id or scripts
        if last_part in script.text
        for assignment in script.assignments()
        if assignment.name == wanted or assignment.name.endswith(f".{wanted}")
    ]
    if found:
        return _assigned([each for each in found if each.name == wanted] or found)
    if with_id:
        return _unnamed(with_id[0])
    raise NoMatchError(
        f"No script in {describe(tag)} has the id {name!r} or assigns to it. {_names_in(scripts)}"
    )


def _unnamed(script: _Script) -> Any:
    where = describe(script.place.node())
    try:
        values = list(values_in(script.text))
    except NotData as error:
        if script.is_code and not script.text.lstrip().startswith(("{", "[")):
            return _only_assigned(script, where)
        raise ValueError(f"The JSON in {where} cannot be read: {error}.") from None
    if not values:
        raise NoMatchError(f"There is no data in {where}.")
    if len(values) > 1:
        raise ValueError(f"There are {len(values)} values in {where}, with no array around them.")
    return values[0]


def _only_assigned(script: _Script, where: str) -> Any:
    found = script.assignments()
    names = {each.name for each in found if each.starts_as_data}
    if len(names) == 1:
        return _assigned([each for each in found if each.name in names])
    problem = "Say which data you want" if names else "There is no JSON"
    raise NoMatchError(f"{problem} in {where}. {_names_in([script])}") from None


def _assigned(found: list[Assignment]) -> Any:
    """The value that a name has once the page has loaded, if that is plain without running it."""
    name = found[0].name
    if len(names := list(dict.fromkeys(each.name for each in found))) > 1:
        raise NoMatchError(f"Several properties have that name. Pass one of: {_listed(names)}.")
    # A default gives way to any other value, and to an earlier default.
    found = [each for each in found if not each.is_default] or found[:1]
    try:
        values = _last_values(found)
    except NotData as error:
        raise ValueError(
            f"What is assigned to {name!r} is not a plain literal, and no code is run. "
            f"In its script, {error}."
        ) from None
    if any(value != values[0] for value in values[1:]):
        raise ValueError(
            f"{name!r} is given {len(values)} values in functions or branches, and only running "
            "them would show which one holds. If they are in different scripts, call get_json() "
            "on each."
        )
    if found[0].is_default and _is_empty(values[0]):  # As in `dataLayer = dataLayer || []`.
        raise ValueError(
            f"{name!r} is not a plain literal: it starts empty, and no code is run to fill it."
        )
    return values[0]


def _last_values(found: list[Assignment]) -> list[Any]:
    """The values that may be the last, or else one that is empty."""
    # Pages set their data to null once they have used it.
    certain = (each.read() for each in reversed(found) if each.is_certain)
    values = list(islice((value for value in certain if value is not None), 1))
    # An empty value may only hold the place of one that a function sets.
    if all(map(_is_empty, values)):
        values += [each.read() for each in found if not each.is_certain]
    return [value for value in values if not _is_empty(value)] or values[:1] or [None]


def _is_empty(value: object) -> bool:
    return value in (None, "", [], {})


def _names_in(scripts: list[_Script]) -> str:
    found = [assignment for script in scripts for assignment in script.assignments()]
    found = [each for each in found if each.starts_as_data or each.is_certain]
    found.sort(key=lambda each: (not each.starts_as_data, not each.is_certain))
    ids = [script.id for script in scripts if script.id and script.text.strip()]
    names = list(dict.fromkeys([*ids, *(each.name.lstrip(".") for each in found)]))
    return f"The names there are: {_listed(names)}." if names else "There are no names."


def _listed(names: list[str]) -> str:
    shown = ", ".join(abridged(name, 60) for name in names[:_MOST_NAMES])
    return shown + (f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else "")
