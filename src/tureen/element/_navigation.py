# mypy: disable-error-code="misc"
"""A node's relatives. Every link is derived from the tree, and none is stored."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from tureen._tree import walk

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag


def _link(derive: Callable[[Any], Any], doc: str, assign: Any = lambda node, value: None) -> Any:
    # Programs that edit `.contents` go on to mend the links by hand. Ours are already right.
    return property(derive, assign, doc=doc)


class Navigation:
    """Ways to move up, sideways, and in document order."""

    __slots__ = ()

    parent: Tag | None = _link(walk.parent, "The tag that holds this node, or None.")
    next_sibling: PageElement | None = _link(
        walk.next_sibling, "The next child of the same parent. It is often white space."
    )
    previous_sibling: PageElement | None = _link(
        walk.previous_sibling, "The previous child of the same parent. It is often white space."
    )
    next_element: PageElement | None = _link(
        walk.next_element, "The node that starts next: a first child, if there is one."
    )
    previous_element: PageElement | None = _link(
        walk.previous_element,
        "The node that starts just before this one.",
        walk.assign_previous_element,
    )

    @property
    def parents(self: PageElement) -> Iterator[Tag]:
        """The parent, its parent, and so on up to the document."""
        return walk.follow(walk.parent(self), walk.parent)

    @property
    def next_siblings(self: PageElement) -> Iterator[PageElement]:
        """The later children of the same parent."""
        return walk.follow(walk.next_sibling(self), walk.next_sibling)

    @property
    def previous_siblings(self: PageElement) -> Iterator[PageElement]:
        """The earlier children of the same parent, nearest first."""
        return walk.follow(walk.previous_sibling(self), walk.previous_sibling)

    @property
    def next_elements(self: PageElement) -> Iterator[PageElement]:
        """Everything that starts after this node does, its own descendants first."""
        return walk.nodes_after(self)

    @property
    def previous_elements(self: PageElement) -> Iterator[PageElement]:
        """Everything that starts before this node does, nearest first."""
        return walk.follow(walk.previous_element(self), walk.previous_element)

    @property
    def self_and_parents(self: PageElement) -> Iterator[PageElement]:
        """This node, then `parents`."""
        return self._self_and(self.parents)

    @property
    def self_and_next_siblings(self: PageElement) -> Iterator[PageElement]:
        """This node, then `next_siblings`."""
        return self._self_and(self.next_siblings)

    @property
    def self_and_previous_siblings(self: PageElement) -> Iterator[PageElement]:
        """This node, then `previous_siblings`."""
        return self._self_and(self.previous_siblings)

    @property
    def self_and_next_elements(self: PageElement) -> Iterator[PageElement]:
        """This node, then `next_elements`."""
        return self._self_and(self.next_elements)

    @property
    def self_and_previous_elements(self: PageElement) -> Iterator[PageElement]:
        """This node, then `previous_elements`."""
        return self._self_and(self.previous_elements)

    def setup(self, *links: Any, **named_links: Any) -> None:
        """Do nothing. In Beautiful Soup this stores a node's links, which here are derived."""

    def _self_and(self: PageElement, others: Iterable[PageElement]) -> Iterator[PageElement]:
        return chain(() if self.hidden else (self,), others)

    def _last_descendant(
        self: PageElement, is_initialized: bool = True, accept_self: bool = True
    ) -> PageElement | None:
        last: PageElement = walk.last_descendant(self)
        return last if accept_self or last is not self else None
