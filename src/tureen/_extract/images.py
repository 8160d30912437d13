"""The address that an image is really loaded from, once the page's scripts have run."""

import re
from typing import Final

from tureen._core import Cursor, Rows, at, walk
from tureen._extract.view.roles import is_text

#: Where lazy loaders keep `src` and `srcset`, the most telling first.
LAZY_ATTRIBUTES: Final = tuple(
    """data-src data-lazy-src data-original data-lazy data-lazyload data-lazy-load data-actualsrc
    data-original-src data-orig-src data-echo data-cfsrc data-ezsrc data-pagespeed-lazy-src
    nitro-lazy-src lazy-src data-srcset data-lazy-srcset data-original-set nitro-lazy-srcset
    file
    """.split()
)
# The names that sites make up for the same purpose, such as data-src-medium.
_HOME_MADE: Final = re.compile(
    r"(?!.*(?:fallback|error|placeholder))"
    r"(?:data-(?:.*(?:src|source|lazy).*|(?:full-?)?(?:img|image|url)(?:-?url)?)|[a-z_-]+src)"
)
_FLAGS: Final = frozenset("true false yes no on off 0 1 lazy auto loaded".split())
_ADDRESS: Final = re.compile(r'[^\s{\["<]*(?:/|\.[a-zA-Z])[^"<>]*')
_ADDRESS_IN_JSON: Final = re.compile(r'"((?:https?:)?/[^"\\]+)"')

# A file is a placeholder if its name has one of these words...
_PLACEHOLDER_WORDS: Final = tuple(
    "placeholder place-holder lazyload lazy-load lazy_load preloader spacer spinner lqip".split()
)
# ...or is made of nothing but these.
_PLACEHOLDER_NAME: Final = re.compile(
    r"""(?x)(?:1x1|1px|ajax|bg|black|blank|blur(?:red)?|clear|default|dot|dummy|empty|gr[ae]y
    |holder|image|img|lazy|load(?:er|ing)?|missing|no|none|pix(?:el)?|px|space|trans(?:parent)?|white
    |[-_.]|(?<![a-z\d])\d+x\d+)++|(?:blank|loading|pixel|transparent)[-.][\da-f]{5,}"""
)
# HTML, 4.8.4.3.10: a URL in a srcset may hold commas, though not at either end.
_CANDIDATE: Final = re.compile(r"(?a)([^\s,](?:\S*[^\s,])?)(?:\s+(\d{1,9}(?:\.\d+)?))?[^,]*")
# How many nodes may stand between an image and its twin.
_REACH: Final = 12


def image_address(rows: Rows, row: int) -> str | None:
    """The address of the <img> at a row, as it is written. A placeholder is the last resort.

    Its <picture> and its <noscript> twin are found in the tree, so they need not be among the rows.
    """
    if key := address_attribute(rows, row):
        address = _address_in(key, rows.attribute(row, key) or "")
        if "{width}" in address:  # lazysizes picks one, as in Shopify's themes.
            widths = re.findall(r"\d+", rows.attribute(row, "data-widths") or "")
            return address.replace("{width}", widths[-1]) if widths else address
        return address
    image = at(rows.node(row))
    return _in_picture(image) or _in_twin(image) or rows.attribute(row, "src")


def address_attribute(rows: Rows, row: int) -> str:
    """The attribute of an <img> or <source> that has its real address, or "" if none does."""
    source = rows.attribute(row, "src") or ""
    is_real = not _is_placeholder(source)
    if is_real and not _awaits_a_script(rows, row, source):
        return "src"
    keys = list(LAZY_ATTRIBUTES)
    if not is_real:
        keys += ["srcset", *[key for key in rows.attributes(row) if _HOME_MADE.fullmatch(key)]]
    for key in keys:
        value = rows.attribute(row, key)
        if value and not _is_placeholder(_address_in(key, value)):
            return key
    return "src" if is_real else ""


def _awaits_a_script(rows: Rows, row: int, source: str) -> bool:
    """Whether `src` gives way to a lazy loader's attribute, though its name is an ordinary one."""
    if (
        "lazy" in (rows.attribute(row, "class") or "").lower()
        or "blur" in source
        or _is_pixel(rows, row)
    ):
        return True
    return source.endswith(".gif") and ".gif" not in (rows.attribute(row, "data-src") or "")


def _is_pixel(rows: Rows, row: int) -> bool:
    return rows.attribute(row, "width") in ("0", "1") or rows.attribute(row, "height") in ("0", "1")


def _is_placeholder(address: str) -> bool:
    address = address.strip().lower()
    if not address or address.startswith(("data:", "about:", "blob:", "javascript:", "#", "//:0")):
        return True
    file = address.partition("?")[0].rpartition("/")[2]
    stem = file.rpartition(".")[0]
    for word in _PLACEHOLDER_WORDS:
        if word in file:
            return True
    return stem not in ("image", "img", "default") and _PLACEHOLDER_NAME.fullmatch(stem) is not None


def _address_in(key: str, value: str) -> str:
    """The address in an attribute's value, or "". From a srcset it is the largest image's."""
    if key == "src":
        return value
    value = value.strip()
    if key.endswith("set"):
        best, best_size = "", -1.0
        for address, descriptor in _CANDIDATE.findall(value):
            size = float(descriptor or 1)
            if size > best_size and not _is_placeholder(address):
                best, best_size = address, size
        return best
    if value.startswith(("{", "[")):
        found = _ADDRESS_IN_JSON.search(value)
        return found[1] if found else ""
    if key in LAZY_ATTRIBUTES:
        return "" if value.lower() in _FLAGS else value
    return value if _ADDRESS.fullmatch(value) else ""


def _first_address(holder: Cursor, name: str) -> str:
    """The first real address among the elements of one name in a <picture> or <noscript>."""
    inside = walk(holder.node())
    for _ in range(4 * _REACH):
        if not inside.advance():
            break
        if inside.name == name:
            rows = Rows(inside.node())
            if not _is_pixel(rows, 0) and (key := address_attribute(rows, 0)):
                return _address_in(key, rows.attribute(0, key) or "")
    return ""


def _in_picture(image: Cursor) -> str:
    above = image.copy()
    for _ in range(_REACH):
        if not above.to_parent():
            break
        if above.name == "picture":
            return _first_address(above, "source")
    return ""


def _in_twin(image: Cursor) -> str:
    twin = _next_picture(image)
    if twin is None or twin.name != "noscript":
        twin = _previous_picture(image)
        if twin is None or twin.name != "noscript" or _is_image(_previous_picture(twin)):
            return ""
    return _first_address(twin, "img") or _first_address(twin, "source")


def stands_alone(rows: Rows, noscript: int) -> bool:
    """Whether a <noscript> holds a picture that a script shows, and that no <img> stands for."""
    images = rows.named({"img"}, noscript, rows.end(noscript))
    if len(images) != 1 or _is_pixel(rows, images[0]):
        return False
    place = at(rows.node(noscript))
    above = place.copy()
    # A counter of visits stands in the body itself, or has neither words nor a frame.
    if not above.to_parent() or above.name in ("body", "head"):
        return False
    if not (above.name in ("a", "figure", "picture") or rows.attribute(images[0], "alt")):
        return False
    return not (_is_image(_previous_picture(place)) or _is_image(_next_picture(place)))


def _is_image(place: Cursor | None) -> bool:
    return place is not None and place.name == "img"


def _next_picture(start: Cursor) -> Cursor | None:
    """The <img> or <noscript> that comes next, with no words before it."""
    place = start.copy()
    place.to_last_descendant()
    for _ in range(_REACH):
        if not place.to_next() or _parts_pictures(place):
            break
        if place.name in ("img", "noscript"):
            return place
    return None


def _previous_picture(start: Cursor) -> Cursor | None:
    place = start.copy()
    for _ in range(_REACH):
        if not place.to_previous() or _parts_pictures(place):
            break
        if place.name == "img":
            above = place.copy()
            for _ in range(3):
                if above.to_parent() and above.name == "noscript":
                    return above
            return place
    return None


def _parts_pictures(place: Cursor) -> bool:
    if place.is_tag:
        return place.name in ("article", "figure", "li", "td")
    return is_text(place.traits.node_class) and bool(place.text.strip())
