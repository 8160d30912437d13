"""The URL that a tag's links are relative to: `base_url`, then <base>, then `xml:base`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from tureen._extract.page_scan import (
    attribute_text,
    closed_top,
    is_html,
    notes_on,
    rows_in,
    runs_of,
)
from tureen._tree import clock, edit, walk
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import Tag

_BASE = frozenset({"base"})
# A climb through more ancestors than this is worth remembering.
_DEEP = 64
# A subtree that is larger than this is taken to hold a <base>, without looking.
_MOST_ROWS_CHECKED = 2000


@functools.cache
def _ada() -> tuple[Callable[[str, str], str], Callable[[str], str]]:
    from ada_url import join_url, normalize_url

    return join_url, normalize_url


def join(base: str | None, url: str) -> str | None:
    """Resolve a URL by the URL Standard, or return None if that gives no absolute URL."""
    join_url, normalize_url = _ada()
    try:
        return join_url(base, url) if base else normalize_url(url)
    except ValueError:
        return None


def base_of(tag: Tag) -> str | None:
    """The base URL of a tag's own attributes and of its children."""
    now = clock.structure, clock.attributes
    notes = notes_on(tag._table_)
    then, known = notes.get("deep bases", (None, {}))
    if then != now:
        known = {}
    is_xml = tag._table_.traits[tag._row_].dialect.is_xml
    path = [tag if is_xml else closed_top(tag)]
    while id(path[-1]) not in known and (above := walk.parent(path[-1])) is not None:
        path.append(above)
    top = path[-1]
    base: str | None = known[id(path.pop())] if id(top) in known else _document_base(top)
    is_deep = bool(known) or len(path) > _DEEP
    if base and not (is_xml or is_deep):
        return base
    for node in reversed(path):
        # In a tree that has no address, a tag that was moved here keeps the one it had.
        base = base or node._kept_base or address_of(node)
        if is_xml and node.has_attr("xml:base"):
            base = _rebase(base, attribute_text(node._table_, node._row_, "xml:base"))
        if is_deep:
            known[id(node)] = base
    if is_deep:
        notes["deep bases"] = now, known
    return base


def address_of(tag: Tag) -> str | None:
    """The `base_url` of the parse that made a tag."""
    return tag._table_.traits[tag._row_].dialect.base_url or None


def _rebase(base: str | None, url: str) -> str | None:
    return join(base, url) or join(None, url) or base


def _document_base(root: Tag) -> str | None:
    """HTML, 2.4.1 and 4.2.3: the first <base> with an href counts, and only that one."""
    notes = notes_on(root._table_)
    search = notes.get(("bases", root._row_))
    if search is None:
        search = notes["bases", root._row_] = _BaseSearch(root)
    for tag in search.tags():
        if tag.has_attr("href"):
            notes["sets a base"] = True
            return _frozen(address_of(root), attribute_text(tag._table_, tag._row_, "href"))
    if root._kept_base or root._is_document:
        return root._kept_base or address_of(root)
    # What clear() removes still shares a table with its page.
    page = root._table_.node(0)
    return _document_base(page) if page._is_document else address_of(root)


@functools.lru_cache(maxsize=32)
def _frozen(address: str | None, href: str) -> str | None:
    base = _rebase(address, href)
    return address if base and base.startswith(("data:", "javascript:")) else base


class _BaseSearch:
    """The <base> tags of a tree, kept between calls. Their attributes are always read afresh.

    Most edits cannot change them, so a loop that edits a big page and reads its URLs is linear.
    """

    #: Changes whenever a <base> may have been put somewhere, in any tree.
    last_arrival = object()

    def __init__(self, root: Tag) -> None:
        self._root = root
        self._found: list[Tag] = []
        self._seen_arrival: object = None
        edit.watch_arrivals(_note_arrival)

    def tags(self) -> list[Tag]:
        arrival = self.last_arrival
        if self._seen_arrival is not arrival or not all(map(self._is_in_place, self._found)):
            rows = rows_in(runs_of(self._root), _BASE, self._root)
            self._found = [table.node(row) for table, row in rows if is_html(table.traits[row])]
            self._seen_arrival = arrival
        return self._found

    def _is_in_place(self, tag: Tag) -> bool:
        return tag._name_ == "base" and walk.root(tag) is self._root


def _note_arrival(tag: Tag) -> None:
    budget = _MOST_ROWS_CHECKED
    for table, start, stop in runs_of(tag):
        budget -= stop - start
        if budget < 0 or "base" in table.names[start:stop]:
            _BaseSearch.last_arrival = object()
            return


def base_to_keep(tag: Tag) -> str | None:
    """The base that a tag would lose on leaving its tree. Most tables need one look to say None."""
    notes = notes_on(tag._table_)
    if (may_lose := notes.get("sets a base")) is None:
        may_lose = notes["sets a base"] = _sets_a_base(tag._table_)
    if not (may_lose or tag._kept_base):
        return None
    above = walk.parent(tag)
    if above is None:
        return tag._kept_base
    page = tag._table_.node(0)
    # Asking the page that it came from saves a climb on each extract().
    return _document_base(page) if page._is_document and not page._is_xml else base_of(above)


def _sets_a_base(table: Table) -> bool:
    if "base" in table.names:
        return True
    return bool(table.traits[0].dialect.is_xml) and any(
        attrs.__class__ is not str and "xml:base" in attrs for attrs in table.values
    )


def keep_base(tag: Tag, base: str | None) -> Tag:
    """Have a tag that is in no tree go on resolving its links against a base."""
    if base is not None:
        tag._kept_base = base
        notes_on(tag._table_)["sets a base"] = True
    return tag
