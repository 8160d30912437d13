"""Work out how much of the tree a path can see, as its steps are read."""

from __future__ import annotations

from typing import NamedTuple

from tureen._xpath.needs import ALL, ANY, TOP, Needs, Test, Trail

ANYWHERE = float("inf")

#: The fewest levels that a step along each axis goes down.
AXES = {
    "ancestor": -ANYWHERE, "ancestor-or-self": -ANYWHERE, "attribute": 1, "child": 1,
    "descendant": 1, "descendant-or-self": 0, "following": -ANYWHERE, "following-sibling": 0,
    "namespace": -ANYWHERE, "parent": -1, "preceding": -ANYWHERE, "preceding-sibling": 0, "self": 0,
}  # fmt: skip

_BARE = -1
_LONGEST_TRAIL = 6
_UPWARD = ("ancestor", "ancestor-or-self", "parent", "self")
_INWARD = ("child", "descendant", "descendant-or-self", "self")


class Place(NamedTuple):
    """What is known of the nodes that part of a path gives. The default is the context node."""

    #: The fewest levels that they can be below the context node, negative if above.
    level: float = 0
    #: The fewest levels that they can be below the top of a subtree that an excerpt holds in full,
    #: or -1 for ancestors, which it holds without their other children.
    depth: int = 0
    #: The name that such ancestors must have, if any.
    name: str = ""
    is_context: bool = True
    #: Each of them is, or is inside, one of these tags. None is for attributes, and for no nodes.
    within: Trail | None = TOP


def either(places: list[Place]) -> Place:
    """The place of a union."""
    levels, depths, *_ = zip(*places, strict=True)
    withins = {place.within for place in places}
    within = withins.pop() if len(withins) == 1 else TOP
    return Place(min(levels), min(depths), is_context=False, within=within)


class Reach:
    """What a path can see.

    Attributes:
        needs: Which kinds of node.
        levels: All of it is in the subtree of the ancestor so many levels up.
        fits_excerpt: Whether less will do: the context node's subtree, its ancestors' own names
            and attributes, and what the next two attributes add.
        whole_ancestors: The names of the ancestors that the path looks inside.
        sibling_steps: The axis and text of each step such as `following-sibling::tr[1]`. Once
            one has found its node, no further sibling can matter to it.
    """

    def __init__(self) -> None:
        self.levels: float = 0
        self.needs = Needs()
        self.fits_excerpt = True
        self.whole_ancestors: set[str] = set()
        self.sibling_steps: list[tuple[str, str]] = []

    def anywhere(self) -> Place:
        self.levels, self.fits_excerpt = ANYWHERE, False
        return Place(-ANYWHERE, is_context=False)

    def everything(self) -> Place:
        self.needs = self.needs.plus(ALL)
        return self.anywhere()

    def read_text(self, place: Place) -> None:
        self._look_inside(place)
        if place.within is not None:
            self.needs.contents.add(place.within)

    def _look_inside(self, place: Place) -> None:
        if place.depth == _BARE and place.name:
            self.whole_ancestors.add(place.name)
        elif place.depth == _BARE:
            self.fits_excerpt = False

    def step(self, start: Place, axis: str, test: Test | None) -> Place:
        """Where a step leads. With no `test`, it may find nodes of any type."""
        if axis == "namespace":
            return self.everything()
        name = "" if test is None or test[0] == ANY else test[0]
        within = start.within if axis in _INWARD else TOP
        if axis == "attribute":
            self.needs.attributes.add(name or ANY)
            within = None
        elif test is not None:
            within = (*(within or TOP)[:_LONGEST_TRAIL], test)
        if within is not None and axis not in _UPWARD:
            (self.needs.tags if test else self.needs.contents).add(within)
        return self._move(start, axis, name)._replace(within=within)

    def descend(self, start: Place, next_axis: str) -> Place:
        """Where `//` leads. A step down from there reads no more than it would by itself."""
        if next_axis in ("child", "descendant"):
            return self._move(start, "descendant-or-self", "")._replace(within=start.within)
        test = (ANY, "", "") if next_axis == "attribute" else None
        return self.step(start, "descendant-or-self", test)

    def _move(self, start: Place, axis: str, name: str) -> Place:
        if axis in ("following", "preceding"):
            return self.anywhere()
        if axis == "self":
            return start
        level, depth = start.level + AXES[axis], start.depth
        self.levels = max(self.levels, axis.endswith("-sibling") - level)
        if axis.startswith("ancestor"):
            depth = _BARE
        elif axis == "parent":
            depth = max(depth - 1, _BARE)
        elif axis == "attribute":
            depth += 1
        elif not axis.endswith("-sibling"):
            self._look_inside(start)
            depth = max(depth, 0) + int(AXES[axis])
        return Place(level, depth, name, is_context=False)

    def limit_siblings(self, start: Place, axis: str, numbered_step: str) -> None:
        """Note a sibling step, given as far as the predicate that picks one node, or as ""."""
        if start.is_context and numbered_step:
            self.sibling_steps.append((axis, numbered_step))
        elif start.depth < 1:
            self.fits_excerpt = False
