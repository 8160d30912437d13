"""Choose the mirror for a search: one that the tree remembers, an excerpt, or a new one.

Each search first gets the least that will do. Once those have cost a good part of what one mirror
for all of them would, that is made. So a loop is linear whether or not it edits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from tureen import _core as core
from tureen._core import EVERYTHING, STRUCTURE, Node, Rows, Watch
from tureen._xpath.mirror import Mirror
from tureen._xpath.needs import ALL, Index, Needs
from tureen._xpath.reach import ANYWHERE

#: What any mirror costs, in rows. One that is smaller is as quickly made again as kept.
_OVERHEAD: Final = 64
#: The whole tree is mirrored if it has at most so many rows for each that has been spent.
_EAGERNESS: Final = 16


class _Stock:
    """The mirrors of one subtree."""

    def __init__(self, top: Node) -> None:
        self.index = Index(Rows(top))
        self._newest: Mirror | None = None
        #: By a path's needs, and the name of the tag that it starts from.
        self._served: dict[tuple[Needs, str], Mirror] = {}
        self._spent = 0

    def find(self, needs: Needs, name: str) -> Mirror | None:
        mirror, newest = self._served.get((needs, name)), self._newest
        if mirror is None and newest is not None and newest.needs.covers(_with_tag(needs, name)):
            mirror = self._serve(needs, name, newest)
        return mirror

    def make(self, needs: Needs, name: str, wanted: Needs) -> Mirror:
        count = len(self.index.rows)
        mirror = self._newest = Mirror(self.index, ALL if self._spent > 2 * count else wanted)
        self._spent += mirror.size + count // 32 + _OVERHEAD  # Even choosing passes over every row.
        return self._serve(needs, name, mirror)

    def _serve(self, needs: Needs, name: str, mirror: Mirror) -> Mirror:
        if len(self._served) > _OVERHEAD:  # A program may write a new path each time.
            self._served.clear()
        self._served[needs, name] = mirror
        return mirror


class _Spending:
    """What the searches in parts of a tree have needed and cost since its structure changed."""

    def __init__(self, root: Node) -> None:
        self.needs = Needs()
        self.rows, self.next_look = 0, 8 * _OVERHEAD

    def calls_for_whole(self, root: Node) -> bool:
        """The tree's rows are counted only when the cost has doubled."""
        if self.rows < self.next_look:
            return False
        self.next_look, rows = 2 * self.rows, core.walk(root)
        return not all(rows.advance() for _ in range(_EAGERNESS * self.rows))


def mirror_around(
    tag: Node,
    levels: float,
    needs: Needs,
    excerpt_of: Callable[[Node, Needs], Mirror | None] | None = None,
) -> Mirror:
    """A current mirror that has a tag, and what is needed inside its ancestor so many levels up.

    `excerpt_of` that ancestor may stand in for it.
    """
    root, name = core.root(tag), core.at(tag).name
    top = root if levels == ANYWHERE else tag
    while levels and (above := core.parent(top)) is not None:
        top, levels = above, levels - 1
    watch = EVERYTHING if needs.attributes else STRUCTURE
    for scope in [root, top]:
        stock = core.recall(scope, _Stock, watch, only_quickly=scope is not top)
        if isinstance(stock, _Stock) and (mirror := stock.find(needs, name)) is not None:
            return mirror
    spending, own = core.cached(root, _Spending, STRUCTURE), _with_tag(needs, name)
    if top is not root or (excerpt_of is not None and tag is not root):
        if not spending.needs.covers(own):
            spending.needs = spending.needs.plus(own)
        if spending.calls_for_whole(root):
            watch = EVERYTHING if spending.needs.attributes else STRUCTURE
            return _stock_of(root, watch).make(needs, name, spending.needs)
    mirror = excerpt_of(top, own) if excerpt_of is not None and top is not tag else None
    if mirror is None:
        mirror = _stock_of(top, watch).make(needs, name, own)
    spending.rows += len(mirror.rows) + _OVERHEAD
    return mirror


def _with_tag(needs: Needs, name: str) -> Needs:
    return Needs(needs.tags | {((name, "", ""),)}, needs.contents, needs.attributes)


def _stock_of(top: Node, watch: Watch) -> _Stock:
    stock = core.recall(top, _Stock, watch)
    if not isinstance(stock, _Stock):
        stock = _Stock(top)
        if len(stock.index.rows) >= _OVERHEAD or core.parent(top) is None:
            core.remember(top, _Stock, STRUCTURE, stock)
            core.remember(top, _Stock, watch, stock)
    return stock
