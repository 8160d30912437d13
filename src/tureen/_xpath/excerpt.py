"""The few rows around a node that a path such as `../@id` or `following-sibling::tr[1]` needs.

A loop that edits as it goes would otherwise mirror a whole table again for each of its rows.
"""

from __future__ import annotations

from collections.abc import Iterator

from tureen import _core as core
from tureen._core import Node
from tureen._xpath.reach import Reach

_STEPS = {"preceding-sibling": core.previous_sibling, "following-sibling": core.next_sibling}


class Excerpt:
    """The `rows` of `top`, pruned to a node below it, its ancestors, and `width` tags beside it.

    Attributes:
        cut_axes: The sibling axes along which some nodes were left out.
    """

    def __init__(self, node: Node, top: Node, reach: Reach, width: int) -> None:
        line = [node]
        while line[-1] is not top:
            line.append(core.parent(line[-1]))
        named = (n for n, tag in enumerate(line) if tag.name in reach.whole_ancestors)
        middle, *ancestors = line[max(named, default=0) :]
        self.cut_axes: set[str] = set()
        sides = {axis for axis, _ in reach.sibling_steps} if middle is node else set()
        before, after = (
            list(self._siblings(node, axis, width)) if axis in sides else [] for axis in _STEPS
        )
        rows = self.rows = core.Rows()
        for tag in reversed(ancestors):
            rows.add_start(tag)
        for whole in [*reversed(before), middle, *after]:
            rows.add(whole)
        for row in range(len(ancestors)):
            rows.set_end(row, len(rows))

    def _siblings(self, node: Node, axis: str, width: int) -> Iterator[Node]:
        """Nearest first. They end at a tag, as strings that are side by side are one text node."""
        step = _STEPS[axis]
        for sibling in core.follow(step(node), step):
            if not width:
                self.cut_axes.add(axis)
                return
            yield sibling
            width -= sibling.name is not None
