"""Choose the mirror for a search: one that the tree remembers, an excerpt, or a new one.

Each search first gets the least that will do. Once those have cost a good part of what a mirror of
the whole tree would, that is made for all of them. So a loop is linear whether or not it edits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from tureen import _core as core
from tureen._core import EVERYTHING, STRUCTURE, Node, Rows
from tureen._xpath.mirror import Mirror
from tureen._xpath.needs import ALL, Needs

#: What any mirror costs, in rows. One that is smaller is as quickly made again as kept.
_OVERHEAD: Final = 64
#: The whole tree is mirrored if it has at most so many rows for each that has been spent.
_EAGERNESS: Final = 8
#: How often a mirror is made again for lack of something, before it gets everything.
_MOST_MISSES: Final = 2


class _Spending:
    """What the searches of one tree have needed and cost, since its structure last changed."""

    def __init__(self, root: Node) -> None:
        self.needs = Needs()
        self.rows, self.next_look, self.misses = 0, 8 * _OVERHEAD, 0

    def calls_for_whole(self, root: Node) -> bool:
        """The tree's rows are counted only when the cost has doubled."""
        if self.rows < self.next_look:
            return False
        self.next_look, rows = 2 * self.rows, core.walk(root)
        return not all(rows.advance() for _ in range(_EAGERNESS * self.rows))

    def needs_of_next(self, top: Node) -> Needs:
        last = core.recall(top, Mirror, STRUCTURE)
        if isinstance(last, Mirror) and not last.needs.covers(self.needs):
            self.misses += 1
            if self.misses > _MOST_MISSES:
                return ALL
        return self.needs


def mirror_around(
    tag: Node,
    levels: float,
    needs: Needs,
    excerpt_of: Callable[[Node, Needs], Mirror | None] | None = None,
) -> Mirror:
    """A current mirror that has a tag, and what is needed inside its ancestor so many levels up.

    `excerpt_of` that ancestor may stand in for it.
    """
    root = core.root(tag)
    top = root if levels == float("inf") else tag
    while levels and (above := core.parent(top)) is not None:
        top, levels = above, levels - 1
    watch = EVERYTHING if needs.attributes else STRUCTURE
    for scope in (root, top):
        known = core.recall(scope, Mirror, watch, only_quickly=scope is not top)
        if isinstance(known, Mirror) and known.needs.covers(needs):
            if known.element_of(tag) is not None:
                return known
    spending = core.cached(root, _Spending, STRUCTURE)
    needs = needs.plus(Needs([core.name_of(tag)]))
    if not spending.needs.covers(needs):
        spending.needs = spending.needs.plus(needs)
    if top is not root and spending.calls_for_whole(root):
        top, excerpt_of = root, None
    mirror = excerpt_of(top, needs) if excerpt_of is not None and top is not tag else None
    if mirror is None:
        rows = Rows(top)
        if top is root or len(rows) >= _OVERHEAD:
            mirror = Mirror(rows, spending.needs_of_next(top))
            core.remember(top, Mirror, STRUCTURE, mirror)
            if mirror.needs.attributes:
                core.remember(top, Mirror, EVERYTHING, mirror)
        else:
            mirror = Mirror(rows, needs)
    spending.rows += len(mirror.rows) + _OVERHEAD
    return mirror
