"""Keep mirrors for reuse, and make sure that none is ever out of date.

While the clock's tokens stand still, a mirror is good. After they move, comparing columns tells
whether the edit was in this subtree, for far less than a new mirror costs.
"""

from __future__ import annotations

import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, compress, count, repeat
from operator import is_not, ne
from typing import TYPE_CHECKING, Any

from tureen._support import lazy
from tureen._tree import attributes, clock, walk
from tureen._tree.snapshot import Snapshot
from tureen._tree.table import Table
from tureen._xpath._mirror import Mirror, attribute_texts
from tureen._xpath._reach import ANYWHERE

if TYPE_CHECKING:
    from tureen.element import PageElement

# Views hang from their top node's table, which pickles and copies leave behind.
_SHELF = "_xpath_shelf"
# A smaller view is kept only until the next, and all together hold only so many copies of a tree.
_LEAST_ROWS_KEPT = 64
_MOST_COPIES = 3

_TICKING_DICTS = frozenset(
    {attributes.AttributeDict, attributes.HTMLAttributeDict, attributes.XMLAttributeDict}
)
_SAFE_VALUES = frozenset(
    {
        str,
        type(None),
        attributes.AttributeValueList,
        attributes.CharsetMetaAttributeValue,
        attributes.ContentMetaAttributeValue,
    }
)


class View:
    """A mirror, and where its rows were in the tree at one moment. It never changes."""

    def __init__(
        self, top: PageElement, earlier: View | None, excerpt: Snapshot | None = None
    ) -> None:
        # Read first, so that an edit in the meantime can only cause a needless check.
        self._structure, self._attributes = clock.structure, clock.attributes
        self.top_row, self.is_whole = top._row_, walk.parent(top) is None
        snapshot = excerpt or Snapshot(top)
        # Weakly, as a table that the subtree no longer draws on must be free to go.
        self._runs = [(weakref.ref(table), start, stop) for table, start, stop in snapshot._runs]
        self._offsets = snapshot._offsets
        table = snapshot.table
        self.size = len(table.names)
        live = _live_attributes(table)
        is_tag = map(isinstance, table.names, repeat(str))
        self._keys = list(chain.from_iterable(compress(table.values, is_tag)))
        if earlier is not None and earlier._has_content_of(table, self._keys):
            self.mirror: Mirror = earlier.mirror
        else:
            for row, attrs in live.items():
                table.values[row] = _frozen(attrs)
            self.mirror = Mirror(table, top._is_document)
        self._may_change_unseen = _has_foreign_classes(table)
        self._watched = _not_ticking(live.values())
        self._watched_keys = list(chain.from_iterable(self._watched))
        self._watched_copies = list(map(_frozen, self._watched))

    def is_current(self, reads_attributes: bool) -> bool:
        """Whether the mirror is known to be right, without a look at the rows."""
        if self._structure is not clock.structure:
            return False
        return not reads_attributes or (
            self._attributes is clock.attributes
            and not self._may_change_unseen
            and self._watched == self._watched_copies
            and self._watched_keys == list(chain.from_iterable(self._watched))
        )

    def serves(self, node: PageElement, reads_attributes: bool, needs_whole: bool) -> bool:
        """Whether this is current and holds a node."""
        if self._structure is not clock.structure:
            return False
        row = self.row_of(node)
        if row is None:
            return False
        if row and not needs_whole and len(self._watched) > self.mirror.table.sizes[row]:
            return not reads_attributes  # A mirror of the subtree costs less than the check.
        return self.is_current(reads_attributes)

    def node(self, row: int) -> Any:
        run = bisect_right(self._offsets, row) - 1
        source, start, _ = self._runs[run]
        return source().node(start + row - self._offsets[run])  # type: ignore[union-attr]

    def row_of(self, node: PageElement) -> int | None:
        source, start, stop = self._runs[0]
        if source() is node._table_ and start <= node._row_ < stop:
            return node._row_ - start
        if len(self._runs) > 1 and (runs := self._runs_by_table.get(id(node._table_))):
            start, stop, offset = runs[bisect_right(runs, (node._row_ + 1,)) - 1]
            if start <= node._row_ < stop:
                return offset + node._row_ - start
        return None

    @lazy
    def _runs_by_table(self) -> dict[int, list[tuple[int, int, int]]]:
        found: dict[int, list[tuple[int, int, int]]] = {}
        for (source, start, stop), offset in zip(self._runs, self._offsets, strict=True):
            found.setdefault(id(source()), []).append((start, stop, offset))
        return {key: sorted(runs) for key, runs in found.items()}

    def _has_content_of(self, new: Table, keys: list[str]) -> bool:
        old = self.mirror.table
        if new.names != old.names or new.sizes != old.sizes or new.traits != old.traits:
            return False
        # Dicts are equal in any order, so where the keys differ, each new or live row is looked at.
        differs = ne if keys == self._keys else is_not
        if differs is ne and new.values == old.values:
            return True
        for row in compress(count(), map(differs, new.values, old.values)):
            name, value = new.names[row], new.values[row]
            if name.__class__ is not str:
                if value != old.values[row]:
                    return False
                continue
            texts = attribute_texts(name, value, new.traits[row].dialect)
            if list(texts.items()) != list(self.mirror.attributes_at(row).items()):
                return False
            # The same text in another form. Storing this form lets `==` settle it next time.
            old.values[row] = value if value.__class__ is dict else _frozen(value)
        return True


class _Shelf:
    """The views whose top nodes are in one table. A race here costs only a rebuild."""

    def __init__(self) -> None:
        self._latest: View | None = None
        self._largest: View | None = None
        self._by_row: dict[int, View] = {}
        self._rows_added = 0
        #: The clock when an excerpt was last made, and the rows of all those made at that time.
        self._excerpted: tuple[object, int] = (None, 0)

    def rows_excerpted(self, more: int = 0) -> int:
        """The rows of the excerpts made since the last edit, after counting some more."""
        now, (then, rows) = (clock.structure, clock.attributes), self._excerpted
        rows = more + (rows if then == now else 0)
        self._excerpted = now, rows
        return rows

    def near(self, row: int) -> Iterator[View]:
        """The views that are likely to hold a row."""
        return filter(None, (self._by_row.get(row), self._largest, self._latest))

    def add(self, view: View, table_size: int) -> None:
        self._latest = view
        largest = self._largest
        if largest is None or view.size >= largest.size or view.top_row == largest.top_row:
            largest = self._largest = view
        if view.size >= _LEAST_ROWS_KEPT:
            self._rows_added += view.size * (view.top_row not in self._by_row)
            if self._rows_added > _MOST_COPIES * max(table_size, largest.size):
                self._by_row, self._rows_added = {}, view.size
            self._by_row[view.top_row] = view


def view_around(
    node: PageElement,
    levels: float,
    reads_attributes: bool,
    excerpt_of: Callable[[PageElement], View | None] | None = None,
) -> View:
    """A current view of the subtree of a node's ancestor, so many levels up, or of more.

    If an edit has outdated that view, `excerpt_of` the ancestor may stand in for it, until the
    excerpts since the last edit have cost as much as a new view would.
    """
    # Asking the node's own table first saves the climb, in a deep tree.
    if levels == ANYWHERE and (shelf := vars(node._table_).get(_SHELF)):
        for view in shelf.near(0):
            if view.is_whole and view.serves(node, reads_attributes, needs_whole=True):
                return view  # type: ignore[no-any-return]
    top = node
    while levels and (above := walk.parent(top)) is not None:
        top, levels = above, levels - 1
    table, earlier = top._table_, None
    shelf = vars(table).get(_SHELF) or vars(table).setdefault(_SHELF, _Shelf())
    for view in shelf.near(top._row_):
        if view.serves(top, reads_attributes, needs_whole=False):
            return view  # type: ignore[no-any-return]
        if view.top_row == top._row_:
            earlier = view
    if excerpt_of and earlier and top is not node and shelf.rows_excerpted() < earlier.size:
        if earlier.size >= _LEAST_ROWS_KEPT and (excerpt := excerpt_of(top)):
            shelf.rows_excerpted(excerpt.size)
            return excerpt
    fresh = View(top, earlier)
    shelf.add(fresh, len(table.names))
    return fresh


def _live_attributes(table: Table) -> dict[int, Mapping[str, Any]]:
    """The attribute dicts that a program can reach, by row."""
    kinds = list(map(type, table.values))
    is_live = dict.fromkeys(kinds, True) | {str: False, dict: False}
    return {
        row: value.attrs if value.__class__ is attributes.PlainAttributes else value
        for row, value in compress(enumerate(table.values), map(is_live.__getitem__, kinds))
        if not isinstance(value, str)
    }


def _frozen(attrs: Mapping[str, Any]) -> attributes.AttributeDict:
    """A copy that shares nothing mutable. An unusual value becomes text, and so is never equal."""
    copy: dict[str, Any] = {}
    for key, value in attrs.items():
        if isinstance(value, list):
            copy[key] = list(map(str, value))
        else:
            copy[key] = None if value is None else str.__str__(attributes.value_text(value))
    return attributes.AttributeDict(copy)


def _not_ticking(live: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """The attribute dicts that can change while the clock stands still."""
    dicts = list(live)
    if _TICKING_DICTS.issuperset(map(type, dicts)):
        values: Iterable[Any] = chain.from_iterable(map(dict.values, dicts))  # type: ignore[arg-type]
        if _SAFE_VALUES.issuperset(map(type, values)):
            return []
    return [
        attrs
        for attrs in dicts
        if type(attrs) not in _TICKING_DICTS
        or not _SAFE_VALUES.issuperset(map(type, attrs.values()))
    ]


def _has_foreign_classes(table: Table) -> bool:
    """Whether merely reading a raw row would give it a container that does not tick."""
    return any(
        dialect.dict_class not in _TICKING_DICTS or dialect.list_class not in _SAFE_VALUES
        for dialect in set(map(getattr, table.traits, repeat("dialect")))
    )
