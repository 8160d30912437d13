"""Which nodes a path can read. A mirror that has only those gives the same result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from tureen._core import Rows

#: As the name of a tag or an attribute, this stands for every name.
ANY: Final = "*"
#: A tag's name, then perhaps an attribute that it must have, and part of that one's value.
Test = tuple[str, str, str]
#: Stands for the tags that pass its last test, and are or are inside those of the tests before.
Trail = tuple[Test, ...]
#: Stands for the top of the rows.
TOP: Final[Trail] = ()

_MOST_TRAILS: Final = 32


class Needs:
    """
    Attributes:
        tags: Which tags. Their ancestors come with them.
        contents: Those whose every descendant is needed too, text included.
        attributes: The names of the attributes.
    """

    def __init__(
        self,
        tags: Iterable[Trail] = (),
        contents: Iterable[Trail] = (),
        attributes: Iterable[str] = (),
    ) -> None:
        self.tags, self.contents, self.attributes = set(tags), set(contents), set(attributes)

    def plus(self, other: Needs) -> Needs:
        tags, contents = self.tags | other.tags, self.contents | other.contents
        attributes = self.attributes | other.attributes
        is_few = len(tags) + len(contents) + len(attributes) <= _MOST_TRAILS
        return Needs(tags, contents, attributes) if is_few else ALL

    def covers(self, other: Needs) -> bool:
        if not (ANY in self.attributes or other.attributes <= self.attributes):
            return False
        return TOP in self.contents or (other.tags <= self.tags and other.contents <= self.contents)


ALL: Final = Needs([], [TOP], [ANY])


class Index:
    """Finds the rows that are needed."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        tags = [row for row in range(len(rows)) if rows.is_tag(row)]
        self._named: dict[str, list[int]] = {}
        for row in tags:
            if (named := self._named.get(rows.name(row))) is None:
                named = self._named[rows.name(row)] = []
            named.append(row)
        self._named[ANY] = tags

    def choose(self, needs: Needs) -> list[int]:
        rows, count = self.rows, len(self.rows)
        is_needed = [False] * count
        for trail in needs.tags | needs.contents:
            done, is_whole = 0, trail in needs.contents
            for row in self._follow(trail):
                above = row
                while above >= 0 and not is_needed[above]:
                    is_needed[above] = True
                    above = rows.parent(above)
                if is_whole and row >= done:
                    done = rows.end(row)
                    for inner in range(row, done):
                        is_needed[inner] = True
        return [row for row in range(count) if is_needed[row]]

    def _follow(self, trail: Trail) -> list[int]:
        rows, found = self.rows, [0]
        for name, key, part in trail:
            outer, found, passed, stop = found, [], 0, 0
            for row in self._named.get(name, []):
                while passed < len(outer) and outer[passed] <= row:
                    stop = max(stop, rows.end(outer[passed]))
                    passed += 1
                if row < stop and (value := rows.attribute(row, key) if key else "") is not None:
                    if not part or part in value:
                        found.append(row)
        return found
