"""Find a selector's matches without making nodes, asking soupsieve only where that is needed.

Names, ids, classes, attribute tests and the descendant and child combinators are tested here.
A tag that fails them cannot match. One that passes matches if the selector has nothing else in
it. Otherwise soupsieve judges, at many times the cost.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from tureen._core import Cursor, Node, split_tokens, walk

_MOST_NAMES: Final = 500
_LONGEST_NAME: Final = 100
# A climb that is shorter than this is quicker to repeat than to remember.
_SHORT_CLIMB: Final = 24

_NO: Final = 0
_YES: Final = 1
#: The answer turns on a fine point, such as the case of a name, that is soupsieve's to make.
_UNDECIDED: Final = 2


class Compound:
    """One step of a selector, such as `a.external[href]`."""

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.ids: list[str] = []
        self.classes: list[str] = []
        #: Attributes that must be there, each with any test of its value.
        self.attributes: list[tuple[str, Callable[[str], object] | None]] = []
        #: The step before a descendant or child combinator.
        self.left: Compound | None = None
        self.is_child = False
        #: Whether these tests, with those to the left, are all that the selector asks.
        self.is_complete = False

    def test(self, place: Cursor) -> int:
        name = place.name
        if self.name is not None and name != self.name:
            is_alike = len(name) == len(self.name) and name.lower() == self.name.lower()
            return _UNDECIDED if is_alike else _NO
        for wanted in self.ids:
            value = place.attribute_value("id")
            if not isinstance(value, str):
                return _if_missing(place, "id") if value is None else _UNDECIDED
            if value != wanted:
                return _NO
        for wanted in self.classes:
            if (text := place.attribute("class")) is None:
                return _if_missing(place, "class")
            if wanted not in text:
                return _NO
            value = place.attribute_value("class")
            words = split_tokens(text)
            if not isinstance(value, str) and value != words:
                return _UNDECIDED
            if wanted not in words:
                return _NO
        for key, accepts in self.attributes:
            if (text := place.attribute(key)) is None:
                return _if_missing(place, key)
            if accepts is not None and not accepts(text):
                return _NO
        return _YES


def _if_missing(place: Cursor, key: str) -> int:
    """In HTML, soupsieve ignores the case of names that a program or SVG gave capitals."""
    return _UNDECIDED if place.has_attribute_in_any_case(key) else _NO


class Selector:
    """The last steps of a selector's alternatives. It outlives the documents."""

    def __init__(self, lasts: list[Compound]) -> None:
        self._lasts = lasts
        self._by_name: dict[str, list[Compound]] = {}

    def lasts_for(self, name: str) -> list[Compound]:
        found = self._by_name.get(name)
        if found is None:
            lower = name.lower()
            found = [c for c in self._lasts if c.name is None or c.name.lower() == lower]
            if len(self._by_name) > _MOST_NAMES:
                self._by_name.clear()
            if len(name) <= _LONGEST_NAME:
                self._by_name[name] = found
        return found


class Selection:
    """One use of a selector, from one tag.

    Args:
        make_judge: Gives a function with soupsieve's own answer for a tag.
    """

    def __init__(
        self, selector: Selector, top: Node, make_judge: Callable[[], Callable[[Node], object]]
    ) -> None:
        self._selector, self._top, self._make_judge = selector, top, make_judge
        self._judge: Callable[[Node], object] | None = None
        #: For a compound and a tag, whether the tag or one above it matches what is to its left.
        self._known: dict[tuple[Compound, object], int] = {}
        self._steps = 0

    def descendants(self, limit: int) -> list[Node]:
        """The matches inside the top, as far as a limit, if that is positive."""
        found: list[Node] = []
        rows = walk(self._top).without_templates()
        while rows.seek_tag():
            if self.accepts(rows):
                found.append(rows.node())
                if len(found) == limit:
                    break
        return found

    def accepts(self, place: Cursor) -> bool:
        for compound in self._selector.lasts_for(place.name):
            self._steps = 0
            answer = self._test(compound, place)
            if answer == _YES and compound.is_complete:
                return True
            if answer != _NO:
                if self._judge is None:
                    self._judge = self._make_judge()
                return bool(self._judge(place.node()))
        return False

    def _test(self, compound: Compound, place: Cursor) -> int:
        answer, left = compound.test(place), compound.left
        if answer != _YES or left is None:
            return answer
        above, answer = place.copy(), _NO
        passed: list[object] | None = None
        while above.to_parent() and not above.traits.is_document:
            self._steps += 1
            if self._steps > _SHORT_CLIMB:
                if (known := self._known.get((compound, above.key()))) is not None:
                    answer = known
                    break
                passed = passed or []
                passed.append(above.key())
            answer = _UNDECIDED if above.is_template else self._test(left, above)
            if answer != _NO or compound.is_child:
                break
        for key in passed or ():
            self._known[compound, key] = answer
        return answer
