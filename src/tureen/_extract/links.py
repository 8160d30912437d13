"""Read and rewrite the attributes that hold URLs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tureen._core import (
    XHTML,
    Cursor,
    Rows,
    at,
    base_at,
    join_url,
    root,
    traits_of,
    walk,
)
from tureen._extract.images import address_attribute, image_address
from tureen._extract.page_scan import attribute_text, tags_from
from tureen._support import CONTROLS_AND_SPACE, Memo, warn
from tureen.exceptions import UnusualUsageWarning

if TYPE_CHECKING:
    from tureen.element import Tag

_HREFS = ("href", "xlink:href")

_ON_ANY_TAG = frozenset({*_HREFS, "srcset", "imagesrcset", "src"})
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
_LINKS = _HYPERLINKS | {"loc"}
_XML_LINKS = _LINKS | {"link"}

# In each pattern, group 1 is what comes before a URL, group 2 the URL, and group 3 what follows.
# HTML, 4.8.4.3.10: a URL in a srcset may hold commas, though not at either end.
_SOURCE = r"(?a)()([^\s,](?:\S*[^\s,])?)((?:[^,(]|\([^)]*\)?)*+)"
_WORD = r"(?a)()(\S+)()"
# HTML, 4.2.5.3
_REFRESH = (
    r"""(?ais)\A(\s*[\d.]++[\s;,]++(?:url\s*=\s*)?+['"]?+)((?<=')[^']+|(?<=")[^"]+|[^'"].*)()"""
)


def get_url(tag: Tag, attribute: str | None) -> str | None:
    place = at(tag)
    if attribute is None:
        if place.name == "img" and (address := image_address(Rows(tag), 0)):
            return resolve_at(place, address)
        attribute = next(filter(place.has_attribute, ("href", "src", "xlink:href")), "")
    elif not isinstance(attribute, str):
        raise TypeError(f"get_url() takes an attribute's name, not {type(attribute).__name__}.")
    if not place.has_attribute(attribute):
        return None
    if _is_empty_action(place, attribute):
        page = traits_of(root(tag)).dialect.base_url or place.traits.dialect.base_url
        return _resolve(page, page or "")
    base = _base_for(place)
    return _rewrite(place, attribute, lambda url: _resolve(base, url))


def _is_empty_action(place: Cursor, key: str) -> bool:
    """HTML, 4.10.22.3: such a form is sent to the page's own address, whatever <base> says."""
    is_action = key in ("action", "formaction") and place.name in _ON_SOME_TAGS[key]
    return is_action and not attribute_text(place, key).strip(CONTROLS_AND_SPACE)


def get_links(tag: Tag) -> list[str]:
    resolved = Memo(_resolve_pair)
    return [
        resolved[base_at(place), url]
        for place in tags_from(tag, _XML_LINKS if tag._is_xml else _LINKS)
        if (url := _written_link(place)) is not None
    ]


def _written_link(place: Cursor) -> str | None:
    name = place.name
    if name == "loc":
        # In a sitemap, an image or a video has a <loc> too.
        above = place.copy()
        is_alone = not above.to_parent() or above.traits.is_document
        if above.name not in ("url", "sitemap") and not (is_alone and place.traits.dialect.is_xml):
            return None
    elif name == "link" and place.traits.namespace == XHTML:
        return None
    elif key := next(filter(place.has_attribute, _HREFS), None):
        return attribute_text(place, key)
    return None if name in _HYPERLINKS else place.node().get_text().strip() or None


def make_absolute(tag: Tag) -> None:
    resolved = Memo(_resolve_pair)
    base: str | None = None
    left_relative = []

    def absolute(url: str) -> str:
        if not base and _is_relative(url):
            left_relative.append(url)
            return url
        return resolved[base, url]

    changes = []
    for place, key in _url_attributes(tag):
        base = _base_for(place)
        new = _rewrite(place, key, absolute)
        if new != attribute_text(place, key):
            changes.append((place.node(), key, new))
    for node, key, new in changes:
        node[key] = new
    if left_relative:
        warn(
            f"Relative URLs such as {left_relative[0][:80]!r} were left as they are, because the "
            "page's address is unknown. Pass it to BeautifulSoup() as base_url.",
            UnusualUsageWarning,
        )


def _url_attributes(tag: Tag) -> Iterator[tuple[Cursor, str]]:
    rows = walk(tag, True)
    while rows.seek_tag():
        for key in rows.attributes():
            if key in _URL_ATTRIBUTES and _is_relative_to_base(rows, key):
                yield rows.copy(), key
        # Otherwise a lazily loaded image would still be relative in Markdown.
        if rows.name in ("img", "source"):
            key = address_attribute(Rows(rows.node()), 0)
            if key and key not in _ON_ANY_TAG and not _holds_json(rows, key):
                yield rows.copy(), key


def _holds_json(place: Cursor, key: str) -> bool:
    return attribute_text(place, key).lstrip().startswith(("{", "["))


def _is_relative_to_base(place: Cursor, key: str) -> bool:
    name = place.name
    if key not in _ON_ANY_TAG and name not in _ON_SOME_TAGS[key]:
        return False
    if key == "content":
        return _is_refresh(place)
    if key in _HREFS and name in _HYPERLINKS:
        return True
    # An empty src loads nothing, and SVG's <use href="#icon"> means this document, wherever it is.
    url = attribute_text(place, key).strip(CONTROLS_AND_SPACE)
    # <img src="#"> is a placeholder, and must still look like one.
    is_local = name == "img" or (key in _HREFS and name != "link")
    return bool(url) and not (is_local and url.startswith("#"))


def _is_refresh(place: Cursor) -> bool:
    return attribute_text(place, "http-equiv").lower() == "refresh"


def _base_for(place: Cursor) -> str | None:
    is_base = place.name == "base" and place.traits.is_html
    return (place.traits.dialect.base_url or None) if is_base else base_at(place)


def _rewrite(place: Cursor, key: str, change: Callable[[str], str]) -> str:
    """An attribute's value, with a function applied to each URL in it."""
    value = attribute_text(place, key)
    if key.endswith(("srcset", "-set")):
        pattern = _SOURCE
    elif key == "ping":
        pattern = _WORD
    elif key == "content" and _is_refresh(place):
        pattern = _REFRESH
    else:
        return change(value)
    return re.sub(pattern, lambda found: found[1] + change(found[2]) + found[3], value)


def resolve_at(place: Cursor, url: str) -> str:
    """A URL as a browser resolves it, if it stands in some tag."""
    return _resolve(base_at(place), url)


def _resolve(base: str | None, url: str) -> str:
    resolved = join_url(base, url)
    if resolved is not None:
        return resolved
    if base and join_url(None, base) is None:
        raise ValueError(
            f"base_url must be a whole URL, such as 'https://example.com/page', not {base!r}. "
            "For a file, use Path(name).resolve().as_uri()."
        )
    return url.strip(CONTROLS_AND_SPACE) if _is_relative(url) else url


def _resolve_pair(base_and_url: tuple[str | None, str]) -> str:
    return _resolve(*base_and_url)


def _is_relative(url: str) -> bool:
    """Whether a URL lacks nothing but a base."""
    return join_url(None, url) is None and join_url("x://host/", url) is not None
