"""Which nodes a path can read. A mirror that has only those gives the same result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from tureen._core import Rows

#: In each of the three sets, this stands for every name.
ANY: Final = "*"


class Needs:
    """
    Attributes:
        tags: The names of the tags. Their ancestors come with them.
        contents: The names of those whose every descendant is needed, text included.
        attributes: The names of the attributes.
    """

    def __init__(
        self, tags: Iterable[str] = (), contents: Iterable[str] = (), attributes: Iterable[str] = ()
    ) -> None:
        self.tags, self.contents, self.attributes = set(tags), set(contents), set(attributes)

    def plus(self, other: Needs) -> Needs:
        return Needs(
            self.tags | other.tags,
            self.contents | other.contents,
            self.attributes | other.attributes,
        )

    def covers(self, other: Needs) -> bool:
        if not _covers(self.attributes, other.attributes):
            return False
        if ANY in self.contents:
            return True
        return _covers(self.tags, other.tags) and _covers(self.contents, other.contents)

    def choose(self, rows: Rows) -> list[int]:
        """The rows that are needed, in order."""
        count = len(rows)
        if ANY in self.contents:
            return list(range(count))
        if ANY in self.tags:
            is_needed = [rows.is_tag(row) for row in range(count)]
        else:
            is_needed = [False] * count
            for row in rows.named(self.tags):
                while row >= 0 and not is_needed[row]:
                    is_needed[row] = True
                    row = rows.parent(row)
        done = 0
        for row in rows.named(self.contents, 0, count if self.contents else 0):
            if row >= done:
                done = rows.end(row)
                is_needed[row:done] = [True] * (done - row)
        return [row for row in range(count) if is_needed[row]]


def _covers(names: set[str], others: set[str]) -> bool:
    return ANY in names or others <= names


ALL: Final = Needs([ANY], [ANY], [ANY])
