# mypy: disable-error-code="misc"
"""The edits of a tag's children."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import groupby
from operator import index
from typing import TYPE_CHECKING, Any, TypeVar, overload

from tureen._support import warn
from tureen._tree import edit, walk
from tureen._tree.snapshot import Snapshot
from tureen.element._page_element import PageElement
from tureen.element._strings import NavigableString
from tureen.exceptions import UnusualUsageWarning

if TYPE_CHECKING:
    from tureen.element import Tag

Node = TypeVar("Node", bound=PageElement)


class Editing:
    """Ways to change what a tag holds.

    A node that is already in a tree is moved, not copied. A `str` becomes text, never markup.
    A whole `BeautifulSoup` stands for its children.
    """

    __slots__ = ()

    def insert(self: Tag, position: int, *new_children: PageElement | str) -> list[PageElement]:
        """Put tags or text at a position in `contents`, and return them as nodes."""
        nodes = self._as_nodes(new_children)
        edit.insert(self, index(position), nodes)
        return nodes

    @overload
    def append(self, tag: Node) -> Node: ...
    @overload
    def append(self, tag: str) -> NavigableString: ...
    def append(self: Any, tag: Any) -> Any:
        """Add a tag or text at the end, and return it as a node."""
        nodes = self.insert(sys.maxsize, tag)
        return nodes if isinstance(tag, PageElement) and tag._is_document else nodes[0]

    def extend(self: Tag, tags: Iterable[PageElement | str]) -> list[PageElement]:
        """Add several tags or texts at the end, or all of another tag's children."""
        if isinstance(tags, str):
            warn("extend() takes a list. Use append() for a single string.", UnusualUsageWarning)
            tags = [tags]
        return self.insert(sys.maxsize, *tags)

    def clear(self: Tag, decompose: bool = False) -> None:
        """Remove all children, destroying them too if `decompose` is true."""
        for child in edit.clear(self):
            if decompose:
                child.decompose()

    def unwrap(self: Tag) -> Tag:
        """Replace this tag with its children, and return it, now empty."""
        edit.unwrap(self)
        return self

    def smooth(self: Tag) -> None:
        """Join each run of neighbouring strings below this tag into one."""
        snapshot = Snapshot(self)
        is_text = [_is_joinable(name) for name in snapshot.table.names]
        rows = [row for row in range(1, len(is_text)) if is_text[row] and is_text[row - 1]]
        neighbours = [(snapshot.node(row - 1).parent, snapshot.node(row).parent) for row in rows]
        for parent in {id(one): one for one, other in neighbours if one is other}.values():
            children: list[Any] = []
            for joins, group in groupby(parent.contents, lambda node: _is_joinable(type(node))):
                nodes = list(group)
                children += ["".join(nodes)] if joins and len(nodes) > 1 else nodes
            edit.assign(parent, children)

    def index(self: Tag, element: PageElement) -> int:
        """Return a child's position in `contents`. It is found by identity, not by `==`."""
        if not isinstance(element, PageElement) or element.parent is not self:
            raise ValueError("That element is not a child of this tag.")
        return walk.index(element, edit.contents(self))


def _is_joinable(kind: Any) -> bool:
    return (
        isinstance(kind, type) and issubclass(kind, NavigableString) and not kind._is_preformatted
    )
