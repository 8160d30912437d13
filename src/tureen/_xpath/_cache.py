"""Choose the mirror for a search: one that the tree remembers, an excerpt, or a new one."""

from __future__ import annotations

from collections.abc import Callable

from tureen import _core as core
from tureen._core import EVERYTHING, STRUCTURE, Node, Rows
from tureen._xpath._mirror import Mirror
from tureen._xpath._reach import ANYWHERE

# A smaller mirror is as quickly made again as kept.
_LEAST_ROWS_KEPT = 64


class _Recent:
    """What searches of one tree have done since its structure last changed."""

    def __init__(self, root: Node) -> None:
        #: The top of the latest mirror that was kept.
        self.top = root
        #: The rows of the excerpts since then, and how many call for a look at the alternative.
        self.excerpted, self.next_look = 0, 0


def mirror_around(
    node: Node,
    levels: float,
    reads_attributes: bool,
    excerpt_of: Callable[[Node], Mirror | None] | None = None,
) -> Mirror:
    """A current mirror of the subtree of a node's ancestor, so many levels up, or of more.

    `excerpt_of` that ancestor stands in for it, until excerpts have cost as much as it would.
    """
    root = core.root(node)
    top = root if levels == ANYWHERE else node
    while levels and (above := core.parent(top)) is not None:
        top, levels = above, levels - 1
    recent = core.cached(root, _Recent, STRUCTURE)
    for scope in (top, recent.top, root):
        watch = EVERYTHING if reads_attributes else STRUCTURE
        known = core.recall(scope, Mirror, watch, only_quickly=scope is not top)
        if isinstance(known, Mirror) and known.rows.row_of(top) >= 0:
            return known
    if excerpt_of and top is not node and _is_worth_excerpting(top, recent):
        if (excerpt := excerpt_of(top)) is not None:
            recent.excerpted += len(excerpt.rows)
            return excerpt
    mirror = Mirror(Rows(top))
    if top is root or len(mirror.rows) >= _LEAST_ROWS_KEPT:
        is_superseded = mirror.rows.row_of(recent.top) > 0
        for watch in (EVERYTHING, STRUCTURE):
            if is_superseded:
                core.forget(recent.top, Mirror, watch)
            core.remember(top, Mirror, watch, mirror)
        recent.top, recent.excerpted, recent.next_look = top, 0, 0
    return mirror


def _is_worth_excerpting(top: Node, recent: _Recent) -> bool:
    """Whether a subtree has more rows than the excerpts. It is counted when they double."""
    if recent.excerpted < recent.next_look:
        return True
    limit, rows = max(2 * recent.excerpted, _LEAST_ROWS_KEPT), core.walk(top)
    if not all(rows.advance() for _ in range(limit)):
        return False
    recent.next_look = limit
    return True
