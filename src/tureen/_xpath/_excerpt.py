"""The few rows around a node that a path such as `../@id` or `following-sibling::tr[1]` needs.

A loop that edits as it goes would otherwise mirror a whole table again for each of its rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._tree import walk
from tureen._tree.snapshot import Snapshot
from tureen._xpath._reach import Reach

if TYPE_CHECKING:
    from tureen.element import PageElement

_STEPS = {"preceding-sibling": walk.previous_sibling, "following-sibling": walk.next_sibling}


class Excerpt(Snapshot):
    """A snapshot of `top`, pruned to a node below it, its ancestors, and `width` tags beside it.

    Attributes:
        cut_axes: The sibling axes along which some nodes were left out.
    """

    __slots__ = ("cut_axes",)

    def __init__(self, node: PageElement, top: PageElement, reach: Reach, width: int) -> None:
        line: list[Any] = [node]
        while line[-1] is not top:
            line.append(walk.parent(line[-1]))
        named = (n for n, tag in enumerate(line) if tag._name_ in reach.whole_ancestors)
        core, *ancestors = line[max(named, default=0) :]
        self.cut_axes: set[str] = set()
        sides = {axis for axis, _ in reach.sibling_steps} if core is node else set()
        before, after = (
            list(self._siblings(node, axis, width)) if axis in sides else [] for axis in _STEPS
        )
        self._runs = [(tag._table_, tag._row_, tag._row_ + 1) for tag in reversed(ancestors)]
        open_spans: list[tuple[int, int]] = []
        self._runs += walk.runs([*reversed(before), core, *after], open_spans)
        above = len(ancestors)
        total = sum(stop - start for _, start, stop in self._runs)
        self._join_runs(
            [(row, total) for row in range(above)]
            + [(above + start, above + stop) for start, stop in open_spans]
        )

    def _siblings(self, node: Any, axis: str, width: int) -> Iterator[PageElement]:
        """Nearest first. They end at a tag, as strings that are side by side are one text node."""
        step = _STEPS[axis]
        for sibling in walk.follow(step(node), step):
            if not width:
                self.cut_axes.add(axis)
                return
            yield sibling
            width -= sibling.name is not None
