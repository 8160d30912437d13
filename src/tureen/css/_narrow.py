"""Find a selector's candidates on the columns, and let soupsieve judge only those.

Every test here is one that a match must pass. None is enough to make one.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from tureen._search.scan import rows_where
from tureen._support import Memo
from tureen._tree import walk
from tureen._tree.attributes import value_text
from tureen.css import _binding

if TYPE_CHECKING:
    from tureen.element import Tag


class _Need(NamedTuple):
    """What one compound selector asks of an element, with names in lower case."""

    name: str | None
    #: Each attribute that must be there, and text that its value must contain.
    attributes: tuple[tuple[str, str], ...]


def select(compiled: Any, tag: Tag) -> Iterator[Tag]:
    """Yield the descendants of a tag that a compiled selector matches."""
    matcher = None
    in_templates: set[int] = set()
    for candidate in _candidates(_needs(compiled), tag):
        if matcher is None:
            new_matcher = _binding.soupsieve().css_match.CSSMatch
            matcher = new_matcher(compiled.selectors, tag, compiled.namespaces, compiled.flags)
        if in_templates and id(candidate) in in_templates:
            continue
        # To soupsieve, as to a browser, a template's content is not part of the document.
        if len(candidate._name) == len("template") and matcher.is_template(candidate):
            in_templates.update(map(id, candidate.find_all()))
        if matcher.match(candidate):
            yield candidate


@functools.lru_cache(maxsize=256)
def _needs(compiled: Any) -> tuple[_Need, ...]:
    # A selector that can match nothing, such as :focus, has no parts.
    needs = [_need(part) for part in compiled.selectors if hasattr(part, "tag")]
    return (*needs, _Need("template", ()))


def _need(compound: Any) -> _Need:
    name = compound.tag.name.lower() if compound.tag and compound.tag.name != "*" else None
    attributes = [("id", wanted) for wanted in compound.ids]
    attributes += [("class", wanted) for wanted in compound.classes]
    attributes += [
        (test.attribute.lower(), "")
        for test in compound.attributes
        if not test.prefix and not test.inverse
    ]
    return _Need(name, tuple(attributes))


def _candidates(needs: tuple[_Need, ...], tag: Tag) -> Iterator[Tag]:
    def needs_for(name: Any) -> list[_Need]:
        if name.__class__ is not str:
            return []
        return [need for need in needs if need.name in (None, name.lower())]

    by_name = Memo(needs_for)
    for table, start, stop in walk.runs_below(tag):
        names, values = table.names, table.values
        for row in rows_where(names, by_name.__getitem__, start, stop):
            for need in by_name[names[row]]:
                if not need.attributes or _has_attributes(values[row], need):
                    yield table.node(row)
                    break


def _has_attributes(attrs: Mapping[str, Any], need: _Need) -> bool:
    for key, text in need.attributes:
        if key not in attrs or text not in value_text(attrs[key]):
            # In HTML, soupsieve ignores the case of names that a program or SVG gave capitals.
            return not "".join(attrs).islower() and any(k != k.lower() for k in attrs)
    return True
