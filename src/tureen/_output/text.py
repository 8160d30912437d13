"""The text of a subtree, as `get_text` and `strings` define it."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING, Any

from tureen._tree import walk

if TYPE_CHECKING:
    from tureen.element import PageElement


class EveryKind:
    def __contains__(self, name: object) -> bool:
        return name.__class__ is not str


def text_below(node: PageElement, kinds: Container[Any], separator: str, strip: bool) -> str:
    pieces: list[str] = []
    for table, start, stop in walk.runs_below(node):
        names, values = table.names, table.values
        for row in range(start, stop):
            if names[row] in kinds:
                pieces.append(values[row])
    return separator.join(filter(None, map(str.strip, pieces)) if strip else pieces)
