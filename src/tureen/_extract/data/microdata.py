"""Microdata's items (HTML, 5.2), in the shape of JSON-LD's objects."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Any, Final

from tureen._core import EVERYTHING, Rows, at, cached, root, split_tokens, walk
from tureen._extract.images import image_address
from tureen._extract.links import resolve_at
from tureen._extract.page_scan import with_plain_newlines
from tureen._extract.text.writer import visible_text
from tureen._extract.view.implied_ends import end_unclosed
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import BLOCK, BOX, HIDDEN, INLINE, ROLES, TEXT, is_text
from tureen.exceptions import LimitExceeded

if TYPE_CHECKING:
    from tureen.element import Tag

# HTML, 5.2.4: where an element keeps its value, if not in its text.
_URL_SOURCES: Final = {
    **dict.fromkeys(["audio", "embed", "iframe", "img", "source", "track", "video"], "src"),
    **dict.fromkeys(["a", "area", "link"], "href"),
    "object": "data",
}
_SOURCES: Final = {"meta": "content", "data": "value", "meter": "value", "time": "datetime"}
# Unlike `to_text()`, a value has what is hidden, as data often is.
_ROLES: Final = {
    **{name: role for name, role in ROLES.items() if role != HIDDEN},
    **dict.fromkeys(["noscript", "script", "style"], HIDDEN),
    **{"br": BLOCK, "tr": BLOCK, "table": BLOCK, "td": BOX, "th": BOX},
}
# With itemref or nested properties, a small page can stand for a vast result.
_MOST_STEPS: Final = 200_000
_STEPS_PER_ROW: Final = 20


def get_microdata(tag: Tag) -> list[dict[str, Any]]:
    if not _has_an_item(tag):
        return []
    page = _Page(Rows(tag))
    if any(page.rows.has_attribute(row, "itemref") for row in page.marked):  # It may go anywhere.
        whole = cached(root(tag), _whole_page, EVERYTHING)
        if whole.is_live(top := whole.rows.row_of(tag)):
            return _Reader(whole).items_in(top)
    return _Reader(page).items_in(0)


def _has_an_item(top: Tag) -> bool:
    tags = walk(top, True)
    while tags.seek_tag():
        if tags.has_attribute("itemscope"):
            return True
    return False


def _whole_page(top: Tag) -> _Page:
    return _Page(Rows(top))


class _Page:
    """The rows that microdata reads, none of them inside a <template>."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        end_unclosed(rows, rows.distinct_names())
        self._live = rows.without_templates()
        self.marked = [
            row
            for row in self._live
            if rows.is_tag(row)
            and (rows.has_attribute(row, "itemprop") or rows.has_attribute(row, "itemscope"))
        ]
        self._ids: dict[str | None, int] | None = None
        self._layout = Layout(rows)

    def text(self, top: int) -> str:
        rows, roles = self.rows, self._layout.roles
        for row in rows.without_templates(top):
            if rows.is_tag(row):
                roles[row] = _ROLES.get(rows.name(row), INLINE)
            elif is_text(rows.traits(row).node_class):
                roles[row] = TEXT
        return visible_text(self._layout, top).strip()

    def is_live(self, row: int) -> bool:
        """Whether a row is among them, with what it holds."""
        is_among = bisect_left(self._live, row) < bisect_left(self._live, row + 1)
        return is_among and not (row and self.rows.is_template(row))

    def with_id(self, name: str) -> int | None:
        if self._ids is None:
            self._ids = {self.rows.attribute(row, "id"): row for row in reversed(self._live)}
        return self._ids.get(name)


class _Reader:
    def __init__(self, page: _Page) -> None:
        self._page = page
        self._rows = page.rows
        self._steps_left = self._most_steps = _MOST_STEPS + _STEPS_PER_ROW * len(page.rows)
        self._properties: dict[int, list[int]] = {}
        self._values: dict[int, str] = {}
        self._done: set[int] = set()

    def items_in(self, top: int) -> list[dict[str, Any]]:
        rows, marked = self._rows, self._page.marked
        inside = marked[bisect_left(marked, top) : bisect_left(marked, rows.end(top))]
        scopes = [row for row in inside if rows.has_attribute(row, "itemscope")]
        owned = {row for scope in scopes for row in self._properties_of(scope)}
        # The standard drops a property that belongs to no item. If it is an item, we keep it.
        items = {row: self._item(row) for row in scopes if row not in owned}
        items |= {row: self._item(row) for row in scopes if row not in self._done}
        return [items[row] for row in sorted(items)]

    def _properties_of(self, item: int) -> list[int]:
        """HTML, 5.2.5: the rows of an item's properties, in order."""
        if item in self._properties:
            return self._properties[item]
        rows, marked = self._rows, self._page.marked
        ranges = [(item + 1, rows.end(item))]
        for name in set(rows.tokens(item, "itemref")):
            if (target := self._page.with_id(name)) is not None:
                ranges.append((target, rows.end(target)))
        found = set()
        for start, stop in ranges:
            while (index := bisect_left(marked, start)) < len(marked) and marked[index] < stop:
                row = marked[index]
                self._spend(1)
                if row != item and rows.tokens(row, "itemprop"):
                    found.add(row)
                start = rows.end(row) if rows.has_attribute(row, "itemscope") else row + 1
        return self._properties.setdefault(item, sorted(found))

    def _item(self, top: int) -> dict[str, Any]:
        """HTML, 5.7."""
        rows = self._rows
        result = self._start(top)
        #: The items that are being filled, outermost first, each with the properties still to add.
        filling = {top: (result, iter(self._properties_of(top)))}
        while filling:
            scope, (item, properties) = filling.popitem()
            if (row := next(properties, None)) is None:
                continue
            filling[scope] = item, properties
            value: Any
            if not rows.has_attribute(row, "itemscope"):
                value = self._values.get(row) or self._values.setdefault(row, self._value(row))
            elif row in filling:
                value = "ERROR"  # The standard's word for an item that holds itself.
            else:
                value = self._start(row)
                filling[row] = value, iter(self._properties_of(row))
            for name in dict.fromkeys(rows.tokens(row, "itemprop")):
                self._spend(1)
                _add(item, name, value)
        return result

    def _start(self, row: int) -> dict[str, Any]:
        self._done.add(row)
        item: dict[str, Any] = {}
        for kind in split_tokens(self._attribute(row, "itemtype") or ""):
            _add(item, "@type", kind)
        if identifier := self._attribute(row, "itemid"):
            item["@id"] = resolve_at(at(self._rows.node(row)), identifier)
        return item

    def _value(self, row: int) -> str:
        rows, name = self._rows, self._rows.name(row)
        if name in _URL_SOURCES:
            url = image_address(rows, row) if name == "img" else None
            if (url := url or self._attribute(row, _URL_SOURCES[name])) is not None:
                return resolve_at(at(rows.node(row)), url)
        # schema.org's examples put `content` on any element, and search engines read it there.
        for key in (_SOURCES.get(name, "content"), "content"):
            if (value := self._attribute(row, key)) is not None:
                return value
        if name in _URL_SOURCES or name == "meta":
            return ""
        text = self._page.text(row)
        self._spend(rows.end(row) - row + len(text) // 100)
        return text

    def _attribute(self, row: int, key: str) -> str | None:
        value = self._rows.attribute(row, key)
        return value and with_plain_newlines(str(value), self._rows.traits(row))

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise LimitExceeded(
                "The microdata repeats itself too often, through itemref or properties inside "
                f"properties: it would take over {self._most_steps:,} steps to read."
            )


def _add(item: dict[str, Any], name: str, value: object) -> None:
    if name not in item:
        item[name] = value
    elif isinstance(item[name], list):
        item[name].append(value)
    else:
        item[name] = [item[name], value]
