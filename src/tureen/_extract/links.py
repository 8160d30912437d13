"""Read and rewrite the attributes that hold URLs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tureen._extract import bases
from tureen._extract.page_scan import attribute_text, is_html, rows_from, runs_of
from tureen._support import CONTROLS_AND_SPACE, Memo, warn
from tureen._tree.dialect import XHTML
from tureen._tree.table import Table
from tureen.exceptions import UnusualUsageWarning

if TYPE_CHECKING:
    from tureen.element import Tag

_HREFS = ("href", "xlink:href")
_SOURCE_SETS = ("srcset", "imagesrcset")

_ON_ANY_TAG = frozenset({*_HREFS, *_SOURCE_SETS, "src"})
# The other attributes that hold URLs, with the tags on which they do (HTML, index and 16.2).
_ON_SOME_TAGS = {
    "action": ("form",),
    "background": ("body", "table", "thead", "tbody", "tfoot", "tr", "td", "th"),
    "cite": ("blockquote", "del", "ins", "q"),
    "content": ("meta",),
    "data": ("object",),
    "formaction": ("button", "input"),
    "longdesc": ("frame", "iframe", "img"),
    "manifest": ("html",),
    "ping": ("a", "area"),
    "poster": ("video",),
}
_URL_ATTRIBUTES = _ON_ANY_TAG.union(_ON_SOME_TAGS)
_HYPERLINKS = frozenset({"a", "area"})

# In each pattern, group 1 is what comes before a URL, group 2 the URL, and group 3 what follows.
# HTML, 4.8.4.3.10: a URL in a srcset may hold commas, though not at either end.
_SOURCE = r"(?a)()([^\s,](?:\S*[^\s,])?)((?:[^,(]|\([^)]*\)?)*+)"
_WORD = r"(?a)()(\S+)()"
# HTML, 4.2.5.3
_REFRESH = (
    r"""(?ais)\A(\s*[\d.]++[\s;,]++(?:url\s*=\s*)?+['"]?+)((?<=')[^']+|(?<=")[^"]+|[^'"].*)()"""
)


def get_url(tag: Tag, attribute: str | None) -> str | None:
    if attribute is None:
        attribute = next(filter(tag.has_attr, ("href", "src", "xlink:href")), "")
    elif not isinstance(attribute, str):
        raise TypeError(f"get_url() takes an attribute's name, not {type(attribute).__name__}.")
    if not tag.has_attr(attribute):
        return None
    table, row = tag._table_, tag._row_
    base = bases.address_of(tag) if _is_base(table, row) else bases.base_of(tag)
    return _rewrite(table, row, attribute, lambda url: _resolve(base, url))


def get_links(tag: Tag) -> list[str]:
    base_at, resolved = _base_finder(tag), Memo(_resolve_pair)
    links = []
    for table, row in rows_from(tag, _HYPERLINKS | {"link"} if tag._is_xml else _HYPERLINKS):
        traits = table.traits[row]
        is_feed_link = table.names[row] == "link"
        if is_feed_link and traits.namespace == XHTML:
            continue
        if key := next(filter(table.values[row].__contains__, _HREFS), None):
            links.append(resolved[base_at(table, row), attribute_text(table, row, key)])
        elif is_feed_link and (text := table.node(row).get_text().strip()):
            links.append(resolved[base_at(table, row), text])
    return links


def make_absolute(tag: Tag) -> None:
    base_at, resolved = _base_finder(tag), Memo(_resolve_pair)
    base: str | None = None
    left_relative = []

    def absolute(url: str) -> str:
        if not base and _is_relative(url):
            left_relative.append(url)
            return url
        return resolved[base, url]

    changes = []
    for table, row, key in _url_attributes(tag):
        base = bases.address_of(table.node(row)) if _is_base(table, row) else base_at(table, row)
        new = _rewrite(table, row, key, absolute)
        if new != attribute_text(table, row, key):
            changes.append((table.node(row), key, new))
    for node, key, new in changes:
        node[key] = new
    if left_relative:
        warn(
            f"Relative URLs such as {left_relative[0][:80]!r} were left as they are, because the "
            "page's address is unknown. Pass it to BeautifulSoup() as base_url.",
            UnusualUsageWarning,
        )


def _url_attributes(tag: Tag) -> Iterator[tuple[Table, int, str]]:
    has_none = _URL_ATTRIBUTES.isdisjoint
    for table, start, stop in runs_of(tag):
        for row, attrs in enumerate(table.values_between(start, stop), start):
            if attrs.__class__ is str or has_none(attrs):
                continue
            for key in filter(_URL_ATTRIBUTES.__contains__, attrs):
                if _is_relative_to_base(table, row, key):
                    yield table, row, key


def _is_relative_to_base(table: Table, row: int, key: str) -> bool:
    name = table.names[row]
    if key not in _ON_ANY_TAG and name not in _ON_SOME_TAGS[key]:
        return False
    if key == "content":
        return _is_refresh(table, row)
    if key in _HREFS and name in _HYPERLINKS:
        return True
    # An empty src loads nothing, and SVG's <use href="#icon"> means this document, wherever it is.
    url = attribute_text(table, row, key).strip(CONTROLS_AND_SPACE)
    return bool(url) and not (key in _HREFS and name != "link" and url.startswith("#"))


def _is_refresh(table: Table, row: int) -> bool:
    return attribute_text(table, row, "http-equiv").lower() == "refresh"


def _is_base(table: Table, row: int) -> bool:
    return table.names[row] == "base" and is_html(table.traits[row])


def _base_finder(top: Tag) -> Callable[[Table, int], str | None]:
    """Return a function that gives the base of any row in a tag."""
    base = bases.base_of(top)
    if top._is_xml or (top._open_ and not base):
        return lambda table, row: bases.base_of(table.node(row))
    return lambda table, row: base


def _rewrite(table: Table, row: int, key: str, change: Callable[[str], str]) -> str:
    """An attribute's value, with a function applied to each URL in it."""
    value = attribute_text(table, row, key)
    if key.endswith(_SOURCE_SETS):
        pattern = _SOURCE
    elif key == "ping":
        pattern = _WORD
    elif key == "content" and _is_refresh(table, row):
        pattern = _REFRESH
    else:
        return change(value)
    return re.sub(pattern, lambda found: found[1] + change(found[2]) + found[3], value)


def _resolve(base: str | None, url: str) -> str:
    resolved = bases.join(base, url)
    if resolved is not None:
        return resolved
    if base and bases.join(None, base) is None:
        raise ValueError(
            f"base_url must be a whole URL, such as 'https://example.com/page', not {base!r}. "
            "For a file, use Path(name).resolve().as_uri()."
        )
    return url.strip(CONTROLS_AND_SPACE) if _is_relative(url) else url


def _resolve_pair(base_and_url: tuple[str | None, str]) -> str:
    return _resolve(*base_and_url)


def _is_relative(url: str) -> bool:
    """Whether a URL lacks nothing but a base."""
    return bases.join(None, url) is None and bases.join("x://host/", url) is not None
