"""The URL that a tag's links are relative to: `base_url`, then <base>, then `xml:base`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from tureen._extract.page_scan import (
    attribute_text,
    closed_top,
    is_html,
    notes_on,
    rows_in,
    runs_of,
)
from tureen._tree import clock, walk
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import Tag

_BASE = frozenset({"base"})
# A climb through more ancestors than this is worth remembering.
_DEEP = 64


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


def base_of(tag: Tag, rows_read: int = 1) -> str | None:
    """The base URL of a tag's own attributes and of its children.

    `rows_read` is the size of the caller's own job, which a search for <base> may match.
    """
    now = clock.structure, clock.attributes
    notes = notes_on(tag._table)
    then, known = notes.get("deep bases", (None, {}))
    if then != now:
        known = {}
    is_xml = tag._table.traits[tag._row].dialect.is_xml
    path = [tag if is_xml else closed_top(tag)]
    while id(path[-1]) not in known and (above := walk.parent(path[-1])) is not None:
        path.append(above)
    top = path[-1]
    base: str | None = known[id(path.pop())] if id(top) in known else _document_base(top, rows_read)
    is_deep = bool(known) or len(path) > _DEEP
    if base and not (is_xml or is_deep):
        return base
    for node in reversed(path):
        # In a tree that has no address, a tag that was moved here keeps the one it had.
        base = base or node._kept_base or address_of(node)
        if is_xml and node.has_attr("xml:base"):
            base = _rebase(base, attribute_text(node._table, node._row, "xml:base"))
        if is_deep:
            known[id(node)] = base
    if is_deep:
        notes["deep bases"] = now, known
    return base


def address_of(tag: Tag) -> str | None:
    """The `base_url` of the parse that made a tag."""
    return tag._table.traits[tag._row].dialect.base_url or None


def _rebase(base: str | None, url: str) -> str | None:
    return join(base, url) or join(None, url) or base


def _document_base(root: Tag, rows_read: int = 1) -> str | None:
    """HTML, 2.4.1 and 4.2.3: the first <base> with an href counts, and only that one."""
    notes = notes_on(root._table)
    search = notes.get(("bases", root._row))
    if search is None:
        search = notes["bases", root._row] = _BaseSearch(root)
    for tag in search.tags(rows_read):
        if tag.has_attr("href"):
            notes["sets a base"] = True
            return _frozen(address_of(root), attribute_text(tag._table, tag._row, "href"))
    if root._kept_base or root._is_document:
        return root._kept_base or address_of(root)
    # What clear() removes still shares a table with its page.
    page = root._table.node(0)
    return _document_base(page) if page._is_document else address_of(root)


@functools.lru_cache(maxsize=32)
def _frozen(address: str | None, href: str) -> str | None:
    base = _rebase(address, href)
    return address if base and base.startswith(("data:", "javascript:")) else base


class _BaseSearch:
    """The <base> tags of a tree, kept between calls. Their attributes are always read afresh.

    After a change of structure the tree is searched again. So that a loop which edits a big page
    stays linear, those searches are paid for from an allowance that each call adds to. While it
    is spent, only the known tags and the rows before <body> are looked at.
    """

    _FREE_SEARCHES = 8
    _CREDIT_PER_ROW = 10
    _ALWAYS_SEARCHED = 200

    def __init__(self, root: Tag) -> None:
        self._root = root
        self._found: list[Tag] = []
        self._searched_at: object = None
        self._head_rows = self._rows = self._debt = 0

    def tags(self, rows_read: int) -> list[Tag]:
        self._debt = max(self._debt - self._CREDIT_PER_ROW * rows_read, 0)
        now = clock.structure
        if self._searched_at is now:
            return self._found
        if self._rows > self._ALWAYS_SEARCHED and self._debt > self._rows * self._FREE_SEARCHES:
            early = self._search(_first_rows(runs_of(self._root), self._head_rows))
            if any(tag.has_attr("href") for tag in early):
                self._found = early
                return early
            if all(tag._name == "base" and walk.root(tag) is self._root for tag in self._found):
                return self._found
        runs = list(runs_of(self._root))
        self._found, self._searched_at = self._search(runs), now
        self._rows = sum(stop - start for _, start, stop in runs)
        self._head_rows = _rows_before_body(runs) + 4
        self._debt += self._rows
        return self._found

    def _search(self, runs: Iterable[walk.Run]) -> list[Tag]:
        found = rows_in(runs, _BASE, self._root)
        return [table.node(row) for table, row in found if is_html(table.traits[row])]


def _first_rows(runs: Iterable[walk.Run], count: int) -> Iterator[walk.Run]:
    for table, start, stop in runs:
        yield table, start, min(stop, start + count)
        count -= stop - start
        if count <= 0:
            return


def _rows_before_body(runs: list[walk.Run]) -> int:
    done = 0
    for table, start, stop in runs:
        try:
            return done + table.names.index("body", start, stop) - start
        except ValueError:
            done += stop - start
    return 0


def base_to_keep(tag: Tag) -> str | None:
    """The base that a tag would lose on leaving its tree. Most tables need one look to say None."""
    notes = notes_on(tag._table)
    if (may_lose := notes.get("sets a base")) is None:
        may_lose = notes["sets a base"] = _sets_a_base(tag._table)
    if not (may_lose or tag._kept_base):
        return None
    above = walk.parent(tag)
    if above is None:
        return tag._kept_base
    page = tag._table.node(0)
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
        notes_on(tag._table)["sets a base"] = True
    return tag
