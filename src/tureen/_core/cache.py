"""The one cache. Each tree has its own, and an edit drops from it only what that edit affects.

The first result that is remembered marks the tree's links, so an edit finds the cache at once,
and an edit of a tree that has none costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar, cast
from weakref import ref

from tureen._core.columns import Live, value_text
from tureen._core.cursor import Cursor, Walk, at
from tureen._core.dialect import TEXT_ONLY_ELEMENTS, XML_BASE, Node
from tureen._core.table import Link, Table, Tree, Watch, publishing

T = TypeVar("T")

# A larger subtree is taken to matter without a look, so that moving one stays cheap.
_MOST_ROWS_CHECKED: Final = 2000
_FEW: Final = 16
# Readers pass over what these hold.
_OPAQUE: Final = TEXT_ONLY_ELEMENTS | {"template"}

#: Watched like an attribute, this stands for the base URL that a tag brought from another tree.
KEPT_BASE: Final = "kept base"
EVERYTHING: Final = Watch(None, None)
STRUCTURE: Final = Watch(None, frozenset())


class _Entry:
    def __init__(self, scope: Node, value: object, watch: Watch) -> None:
        self.scope, self.value, self._watch = ref(scope), value, watch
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


def marked_tree(table: Table, row: int) -> Tree:
    tree = tree_at(table, row)
    if tree is not None:
        return tree
    with publishing:
        link = table.owner(row)
        if link is None:
            link = Link(table, 0)
            table.set_link(0, link)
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
    link = marked_tree(place.at_table, place.at_row).root
    return Cursor(link.table, link.row)


def root(node: Node) -> Node:
    """The root of a node's tree."""
    return root_at(at(node)).node()


def recall(scope: Node, key: object, watch: Watch, only_quickly: bool = False) -> object:
    """What was remembered for a node and its descendants, or None if that no longer holds.

    With `only_quickly`, it is also None if many plain dicts or lists would have to be compared.
    """
    entry = _shelf(scope, watch).get((key, id(scope)))
    if isinstance(entry, _Entry) and entry.scope() is scope and entry.holds(only_quickly):
        return entry.value
    return None


def _shelf(scope: Node, watch: Watch) -> dict[object, object]:
    tree = tree_at(scope._table_, scope._row_)
    shelf = None if tree is None else tree.shelves.get(watch)
    return {} if shelf is None else shelf


def remember(scope: Node, key: object, watch: Watch, value: object) -> None:
    """Keep a result that depends only on a node and its descendants."""
    shelves = marked_tree(scope._table_, scope._row_).shelves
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
        if count > _MOST_ROWS_CHECKED or (rows.is_tag and _is_watched(watch, rows)):
            return True
    return False


def _is_watched(watch: Watch, tag: Cursor) -> bool:
    if watch.tags is None or tag.name in watch.tags or watch.attributes is None:
        return True
    traits = tag.traits
    for key in watch.attributes:
        if tag.has_attribute(key) or (key == KEPT_BASE and traits.base):
            return True
        if key == XML_BASE and traits.inherited:
            return True
    return watch.reads_attributes and _silent_attributes(tag, watch) is not None


def note_change(node: Node) -> None:
    """A node has other traits."""
    tree = tree_at(node._table_, node._row_)
    if tree is not None:
        tree.shelves.clear()


def note_name(tag: Node) -> None:
    """A tag is about to lose its name, or has just been given it."""
    tree, place = tree_at(tag._table_, tag._row_), at(tag)
    if tree is not None:
        for watch in list(tree.shelves):
            if place.name.lower() in _OPAQUE or _is_watched(watch, place):
                del tree.shelves[watch]


def note_attribute_edit(node: Node, key: object = None) -> None:
    """One attribute of a tag is changing, or with no key, any may be."""
    tree = tree_at(node._table_, node._row_)
    if tree is not None and tree.shelves:
        for watch in list(tree.shelves):
            keys = watch.attributes
            if keys is None or (bool(keys) if key is None else key in keys):
                tree.shelves.pop(watch, None)
