"""Read XML as if it were HTML, without taking a feed's <title> for a page's."""

from tureen._extract.roles import HEADINGS, ROLES, TEXT, role_of
from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import XHTML
from tureen._tree.table import Table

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


def rename_as_html(table: Table) -> None:
    """Make a snapshot's other elements a <span> where they stand among words, or else a <div>."""
    names, values = table.names, table.values
    html_rows = set()

    def settle(row: int, has_html_name: bool, stand_in: str) -> None:
        namespace = table.traits[row].namespace
        if namespace in _WEB_NAMESPACES if namespace else has_html_name:
            html_rows.add(row)
        else:
            names[row], values[row] = stand_in, NO_ATTRIBUTES

    settle(0, names[0] in _STRUCTURE or names[0] in _PHRASES, "div")
    for parent in [row for row, size in enumerate(table.sizes) if size > 1]:
        children = list(table.child_rows(parent))
        has_words = any(role_of(names[row]) == TEXT and values[row].strip() for row in children)
        in_html = parent in html_rows
        for row in children:
            name = names[row]
            if name.__class__ is str:
                is_html = name in _STRUCTURE or (name in _PHRASES and (in_html or has_words))
                if in_html and name in ROLES:
                    is_html = name != "title" or names[parent] == "head"
                settle(row, is_html, "span" if has_words else "div")
