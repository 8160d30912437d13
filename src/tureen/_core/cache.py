"""The one cache. Each tree has its own, and an edit drops from it only what that edit affects.

The first result that is remembered marks the tree's links, so an edit finds the cache at once,
and an edit of a tree that has none costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

from tureen._core.columns import Live, value_text
from tureen._core.cursor import Cursor, Walk, at
from tureen._core.dialect import Node
from tureen._core.table import Link, Table, Tree, Watch, publishing

T = TypeVar("T")

# A larger subtree is taken to matter without a look, so that moving one stays cheap.
_MOST_ROWS_CHECKED: Final = 2000
_FEW: Final = 16


EVERYTHING: Final = Watch(None, None)
STRUCTURE: Final = Watch(None, frozenset())


class _Entry:
    def __init__(self, scope: Node, value: object, watch: Watch) -> None:
        self.scope, self.value, self._watch = scope, value, watch
        #: Attributes that could change without a word, such as a plain dict, and how they read.
        self._silent: list[tuple[Live, object]] = []
        rows = Walk(scope._table_, scope._row_, True)
        while watch.reads_attributes and rows.advance():
            if (live := _silent_attributes(rows, watch)) is not None:
                self._silent.append((live, _texts(live, watch)))

    def holds(self, only_quickly: bool) -> bool:
        if only_quickly and len(self._silent) > _FEW:
            return False
        for live, texts in self._silent:
            if _texts(live, self._watch) != texts:
                return False
        return True


def _texts(live: Live, watch: Watch) -> object:
    keys = watch.attributes
    return [(k, value_text(v)) for k, v in live.attrs.items() if keys is None or k in keys]


def _silent_attributes(place: Cursor, watch: Watch) -> Live | None:
    live = place.at_table.value_column[place.at_row]
    if not isinstance(live, Live):
        return None
    node = place.at_table.made_node(place.at_row)
    if not _reports_to(live.attrs, node):
        return live
    for key, value in live.attrs.items():
        if value is None or isinstance(value, str):
            continue
        if watch.attributes is None or key in watch.attributes:
            if not (_reports_to(value, node) and value._key_ == key):
                return live
    return None


def _reports_to(container: Any, node: Node) -> bool:
    if node is None or not hasattr(type(container), "_owner_"):
        return False
    owner = getattr(container, "_owner_", None)
    return owner is not None and owner() is node


def tree_at(table: Table, row: int) -> Tree | None:
    owner = table.owner(row)
    return None if owner is None else owner.tree


def _marked_tree(place: Cursor) -> Tree:
    tree = tree_at(place.at_table, place.at_row)
    if tree is not None:
        return tree
    with publishing:
        link = place.at_table.owner(place.at_row)
        if link is None:
            link = Link(place.at_table, 0)
            place.at_table.set_link(0, link)
        while link.parent is not None:
            link = link.parent
        tree = link.tree or Tree(link)
        mark(link, tree)
    return tree


def mark(top: Link, tree: Tree | None) -> None:
    """Say which tree a subtree is now in."""
    if top.tree is tree:
        return
    runs = Walk(top.table, top.row)
    top.tree = tree
    while runs.next_run():
        assert runs.run_link is not None
        runs.run_link.tree = tree


def root_at(place: Cursor) -> Cursor:
    """The root of a row's tree. After the first time, this takes no climb."""
    link = _marked_tree(place).root
    return Cursor(link.table, link.row)


def root(node: Node) -> Node:
    """The root of a node's tree."""
    return root_at(at(node)).node()


def recall(scope: Node, key: object, watch: Watch, only_quickly: bool = False) -> object:
    """What was remembered for a node and its descendants, or None if that no longer holds.

    With `only_quickly`, it is also None if many plain dicts or lists would have to be compared.
    """
    entry = _shelf(scope, watch).get((key, id(scope)))
    return entry.value if isinstance(entry, _Entry) and entry.holds(only_quickly) else None


def _shelf(scope: Node, watch: Watch) -> dict[object, object]:
    tree = tree_at(scope._table_, scope._row_)
    shelf = None if tree is None else tree.shelves.get(watch)
    return {} if shelf is None else shelf


def remember(scope: Node, key: object, watch: Watch, value: object) -> None:
    """Keep a result that depends only on a node and its descendants."""
    shelves = _marked_tree(at(scope)).shelves
    shelves.setdefault(watch, {})[key, id(scope)] = _Entry(scope, value, watch)


def cached(scope: Node, compute: Callable[[Node], T], watch: Watch) -> T:
    """`compute(scope)`, worked out again only after an edit that matters. It must not be None."""
    value = recall(scope, compute, watch)
    if value is None:
        value = compute(scope)
        remember(scope, compute, watch, value)
    return cast(T, value)


def note_move(link: Link) -> None:
    """A subtree has just come into its tree, or is about to go."""
    tree = link.tree
    if tree is not None and tree.shelves:
        for watch in list(tree.shelves):
            if _is_affected(watch, link):
                del tree.shelves[watch]


def _is_affected(watch: Watch, top: Link) -> bool:
    if watch.tags is None:
        return True
    rows, count = Walk(top.table, top.row, True), 0
    while rows.advance():
        count += 1
        if count > _MOST_ROWS_CHECKED:
            return True
        if not rows.is_tag:
            continue
        if rows.name in watch.tags or watch.attributes is None:
            return True
        for key in watch.attributes:
            # A tag that brings a base of its own is as good as one with that attribute.
            if rows.has_attribute(key) or (key == "xml:base" and _has_kept_base(rows)):
                return True
        if watch.reads_attributes and _silent_attributes(rows, watch) is not None:
            return True
    return False


def _has_kept_base(place: Cursor) -> bool:
    return bool(place.traits.base or place.traits.inherited)


def note_change(node: Node) -> None:
    """A node has other traits."""
    tree = tree_at(node._table_, node._row_)
    if tree is not None:
        tree.shelves.clear()


def note_rename(tag: Node, old: str, new: str) -> None:
    tree = tree_at(tag._table_, tag._row_)
    if tree is not None:
        for watch in list(tree.shelves):
            names = watch.tags
            is_watched = names is None or old in names or new in names
            if is_watched or "template" in (old.lower(), new.lower()):  # That hides what it holds.
                del tree.shelves[watch]


def note_attribute_edit(node: Node, key: object = None) -> None:
    """One attribute of a tag is changing, or with no key, any may be."""
    tree = tree_at(node._table_, node._row_)
    if tree is not None and tree.shelves:
        for watch in list(tree.shelves):
            keys = watch.attributes
            if keys is None or (bool(keys) if key is None else key in keys):
                tree.shelves.pop(watch, None)
