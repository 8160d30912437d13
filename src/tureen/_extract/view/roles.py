"""The part that each element plays in a page's layout (HTML, 15.3)."""

from typing import Final

# Plain integers, as the walkers test them for every row.
TEXT: Final = 0
#: Text whose white space is shown as it is.
KEPT_TEXT: Final = 1
INLINE: Final = 2
HIDDEN: Final = 3
LINE_BREAK: Final = 4
#: Inline, but never part of a neighbouring word.
BOX: Final = 5
CELL: Final = 6
#: A table or a row: a block that ends a run of cells.
CELLS: Final = 7
BLOCK: Final = 8
PARAGRAPH: Final = 9

HEADINGS: Final = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS: Final = frozenset({"ul", "ol", "menu", "dir"})
CODE_BLOCKS: Final = frozenset({"pre", "listing", "plaintext", "xmp"})
#: These are seen, but what they hold is only for browsers that cannot show them.
PLAYERS: Final = frozenset({"audio", "iframe", "video"})
KEEP_SPACES: Final = CODE_BLOCKS | {"textarea", "script", "style"}

_BLOCKS: Final = """address article aside blockquote body caption center dd details dialog
    div dl dt fieldset figcaption figure footer form header hgroup hr html legend li main nav
    optgroup option search section select summary textarea"""
# <head> is not here. All that belongs in it is, and some parsers leave the page's body inside it.
_UNSEEN: Final = """annotation annotation-xml audio canvas datalist iframe noembed noframes noscript
    rp script style template title video"""

ROLES: Final[dict[str, int]] = {
    **dict.fromkeys([*_BLOCKS.split(), *HEADINGS, *LISTS, *CODE_BLOCKS], BLOCK),
    **dict.fromkeys(_UNSEEN.split(), HIDDEN),
    **{"p": PARAGRAPH, "br": LINE_BREAK, "button": BOX},
    **{"table": CELLS, "tr": CELLS, "td": CELL, "th": CELL},
}
SVG_ROLES: Final = {"text": BLOCK} | dict.fromkeys(["defs", "desc", "metadata", "symbol"], HIDDEN)

DISPLAY_ROLES: Final = {
    **dict.fromkeys(["block", "flex", "flow-root", "grid", "list-item"], BLOCK),
    **dict.fromkeys(["contents", "inline", "inline-block", "inline-flex", "inline-grid"], INLINE),
    **{"table": CELLS, "table-row": CELLS, "table-cell": CELL, "none": HIDDEN},
}


def is_text(kind: object) -> bool:
    """Whether strings of a class are shown. Comments and the like are not."""
    is_markup = getattr(kind, "_is_preformatted", True)
    return not is_markup or getattr(kind, "PREFIX", "") == "<![CDATA["
