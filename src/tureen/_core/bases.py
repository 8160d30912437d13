"""The URL that a tag's links are relative to: `base_url`, then <base>, then `xml:base`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Final

from tureen._core.cache import KEPT_BASE, cached, root_at
from tureen._core.cursor import Cursor, Walk, at, walk
from tureen._core.dialect import XML_BASE, Node, Traits
from tureen._core.table import Watch

_BASE_TAGS: Final = Watch(frozenset({"base"}), frozenset())
_XML_BASES: Final = Watch(frozenset(), frozenset({XML_BASE}))
_KEPT_BASES: Final = Watch(frozenset(), frozenset({KEPT_BASE}))
_ANCESTRY: Final = Watch(None, frozenset({XML_BASE}))
# A longer climb is worth avoiding, or else remembering.
_DEEP: Final = 48


def join_url(base: str | None, url: str) -> str | None:
    """Resolve a URL by the URL Standard, or return None if that gives no absolute URL."""
    import ada_url

    try:
        return ada_url.join_url(base, url) if base else ada_url.normalize_url(url)
    except ValueError:
        return None


def rebase(base: str | None, url: str) -> str | None:
    return join_url(base, url) or join_url(None, url) or base


@functools.lru_cache(maxsize=32)
def frozen_base(address: str | None, href: str) -> str | None:
    """HTML, 4.2.3: what a <base> makes of the document's address."""
    base = rebase(address, href)
    return address if base and base.startswith(("data:", "javascript:")) else base


def base_url(tag: Node) -> str | None:
    """The base URL of a tag's own attributes and of its children."""
    return base_at(at(tag))


def base_at(place: Cursor, for_leaving: bool = False) -> str | None:
    above = place.copy()
    local: list[Cursor] = []
    for _ in range(_DEEP):
        if _has_local_base(above):
            local.append(above.copy())
        if not above.to_parent():
            base = _root_base(above, for_leaving)
            break
    else:
        base = _deep_base(above, for_leaving)
    for each in reversed(local):
        base = _inside(each, base)
    return base or place.traits.dialect.base_url or None


def _has_local_base(place: Cursor) -> bool:
    return bool(place.traits.base) or _has_xml_base(place)


def _has_xml_base(place: Cursor) -> bool:
    traits = place.traits
    if traits.inherited:
        return True
    return traits.dialect.is_xml is True and place.has_attribute(XML_BASE)


def _inside(place: Cursor, base: str | None) -> str | None:
    # In a tree that has no address, a tag that was moved here keeps the one it had.
    base = base or place.traits.base or place.traits.dialect.base_url
    for key, url in place.traits.inherited:
        if key == XML_BASE:
            base = rebase(base, url)
    own = place.attribute(XML_BASE) if place.traits.dialect.is_xml else None
    return base if own is None else rebase(base, own)


def _deep_base(place: Cursor, for_leaving: bool) -> str | None:
    top = root_at(place)
    root_base = _root_base(top, for_leaving)
    uses_kept_bases = not root_base and cached(top.node(), _holds_kept_base, _KEPT_BASES)
    if not (uses_kept_bases or cached(top.node(), _holds_xml_base, _XML_BASES)):
        return _inside(top, root_base)
    known = cached(top.node(), _no_bases_yet, _ANCESTRY).setdefault(root_base, {})
    path, above = [], place.copy()
    while above.key() not in known:
        path.append(above.copy())
        if not above.to_parent():
            break
    base = known.get(above.key(), root_base)
    for each in reversed(path):
        base = known[each.key()] = _inside(each, base) if _has_local_base(each) else base
    return base


def _no_bases_yet(root: Node) -> dict[str | None, dict[object, str | None]]:
    return {}


def _holds_kept_base(root: Node) -> bool:
    return _holds(root, lambda place: bool(place.traits.base))


def _holds_xml_base(root: Node) -> bool:
    return _holds(root, _has_xml_base)


def _holds(root: Node, test: Callable[[Cursor], bool]) -> bool:
    rows = walk(root)
    while rows.seek_tag():
        if test(rows):
            return True
    return False


def _root_base(top: Cursor, for_leaving: bool) -> str | None:
    """HTML, 2.4.1 and 4.2.3: the first <base> with an href counts, and only that one."""
    traits = top.traits
    address = traits.dialect.base_url or None
    # What leaves an extracted tag takes that tag's base. A search each time would be quadratic.
    if traits.is_document or traits.base is None or not for_leaving:
        for tag in cached(top.node(), _base_tags, _BASE_TAGS):
            if (href := at(tag).attribute("href")) is not None:
                return frozen_base(address, href)
    return traits.base or address


def _base_tags(root: Node) -> list[Node]:
    return [place.node() for place in find_base_tags(at(root))]


def find_base_tags(top: Cursor) -> list[Cursor]:
    """HTML's <base> tags in a subtree, in order."""
    found: list[Cursor] = []
    if Walk(top.at_table, top.at_row, True).seek("base"):  # Quicker, and most pages have none.
        rows = Walk(top.at_table, top.at_row, True).without_templates()
        while rows.seek("base"):
            if rows.traits.is_html:
                found.append(rows.copy())
    return found


def traits_for_leaving(place: Cursor) -> Traits:
    """The traits with which a row keeps its base, once it is taken or copied out of its tree."""
    traits, above = place.traits, place.copy()
    if not traits.is_tag or not above.to_parent():
        return traits
    return traits.on_leaving(base_at(above, True) or traits.base or "", traits.decomposed)
