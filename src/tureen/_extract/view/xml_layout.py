"""Read XML as if it were HTML, without taking a feed's <title> for a page's."""

from tureen._core import XHTML, Rows
from tureen._extract.view.roles import HEADINGS, ROLES, is_text

_WEB_NAMESPACES = frozenset(
    {XHTML, "http://www.w3.org/2000/svg", "http://www.w3.org/1998/Math/MathML"}
)
# In no namespace, these mean what they do in HTML wherever they stand.
_STRUCTURE = HEADINGS.union(
    "blockquote body br div dl html li ol p pre table tbody td tfoot th thead tr ul".split()
)
# These do so only in HTML or among words. Elsewhere <a> or <code> is a field of a record.
_PHRASES = frozenset(
    "a abbr b cite code del em head i img ins kbd mark q s small span strong sub sup u".split()
)


def rename_as_html(rows: Rows) -> set[int]:
    """Make other elements a <span> where they stand among words, or else a <div>. Return those."""
    foreign: set[int] = set()
    if not _is_html(rows, 0, rows.name(0) in _STRUCTURE or rows.name(0) in _PHRASES):
        foreign.add(0)
        rows.rename(0, "div")
    for parent in range(len(rows)):
        children = rows.children(parent)
        has_words = any(_is_words(rows, row) for row in children)
        in_html = parent not in foreign
        for row in children:
            if not rows.is_tag(row):
                continue
            name = rows.name(row)
            has_html_name = name in _STRUCTURE or (name in _PHRASES and (in_html or has_words))
            if in_html and name in ROLES:
                has_html_name = name != "title" or rows.name(parent) == "head"
            if not _is_html(rows, row, has_html_name):
                foreign.add(row)
                rows.rename(row, "span" if has_words else "div")
    return foreign


def _is_html(rows: Rows, row: int, has_html_name: bool) -> bool:
    namespace = rows.traits(row).namespace
    return namespace in _WEB_NAMESPACES if namespace else has_html_name


def _is_words(rows: Rows, row: int) -> bool:
    if rows.is_tag(row):
        return False
    return bool(rows.text(row).strip()) and is_text(rows.traits(row).node_class)
