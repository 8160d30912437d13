"""What a page says about itself: <meta> tags and JSON-LD."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._core import Cursor, split_tokens
from tureen._extract.data.literals import values_in
from tureen._extract.page_scan import attribute_text, source_text, tags_from
from tureen._support import ASCII_SPACES, warn

if TYPE_CHECKING:
    from tureen.element import Tag

_ONLY_ABOUT_THE_GRAPH = frozenset({"@context", "@graph", "@id"})


def get_meta(tag: Tag) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for place in tags_from(tag, {"meta"}):
        attrs = place.attributes()
        if "charset" in attrs:
            found.setdefault("charset", []).append(attribute_text(place, "charset"))
        # Twitter's cards were long documented with `value`.
        if source := next(filter(attrs.__contains__, ("content", "value")), None):
            for name in _meta_names(place):
                found.setdefault(name, []).append(attribute_text(place, source))
    return found


def _meta_names(place: Cursor) -> Iterator[str]:
    """HTML, 4.2.5: names ignore case. Microdata's do not, and they and RDFa's come in lists."""
    names = []
    for key in place.attributes():
        if key in ("name", "http-equiv"):
            names.append(attribute_text(place, key).strip(ASCII_SPACES).lower())
        elif key == "property":
            names += split_tokens(attribute_text(place, key).lower())
        elif key == "itemprop":
            names += split_tokens(attribute_text(place, key))
    return filter(None, dict.fromkeys(names))


def get_json_ld(tag: Tag) -> list[dict[str, Any]]:
    objects: list[dict[str, Any]] = []
    blocks = (place for place in tags_from(tag, {"script"}) if _is_json_ld(place))
    for number, place in enumerate(blocks, 1):
        text = source_text(place)
        try:
            for value in values_in(text):
                if not isinstance(value, dict | list | None):
                    raise ValueError("it must hold objects or arrays")
                objects += _flattened(value)
        except ValueError as error:
            start = " ".join(text[:200].split())[:60]
            warn(f"JSON-LD block {number} is broken ({error}). It begins {start!r}.", UserWarning)
    return objects


def _is_json_ld(place: Cursor) -> bool:
    media_type = attribute_text(place, "type").partition(";")[0]
    return media_type.strip().lower() == "application/ld+json"


def _flattened(value: Any) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            if isinstance(value.get("@graph"), dict | list):
                waiting.append(value.pop("@graph"))
                if _ONLY_ABOUT_THE_GRAPH.issuperset(value):
                    continue
            yield value
