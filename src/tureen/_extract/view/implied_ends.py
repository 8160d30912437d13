"""End the elements whose end tags are optional (HTML, 13.1.2.4), where a parser nested them.

Rows are in document order either way, so only their ends change.
"""

from typing import Final

from tureen._core import Rows

# For each name: the least rank that its start tag ends, and its own rank while it is open.
_Family = dict[str, tuple[int, int]]
_SCOPE: Final = (9, 0)

_TABLES: _Family = {
    **dict.fromkeys(["table", "template"], _SCOPE),
    **dict.fromkeys(["thead", "tbody", "tfoot"], (1, 1)),
    **dict.fromkeys(["caption", "colgroup"], (1, 3)),
    **{"tr": (2, 2), "td": (3, 3), "th": (3, 3)},
}
_LIST_SCOPES: Final = "article aside blockquote dir dl menu nav ol section table template ul"
_LISTS: _Family = {
    **dict.fromkeys(_LIST_SCOPES.split(), _SCOPE),
    **dict.fromkeys(["li", "dd", "dt"], (1, 1)),
}
_OPTIONS: _Family = {"select": _SCOPE, "datalist": _SCOPE, "optgroup": (1, 1), "option": (2, 2)}
_RUBY: _Family = {"ruby": _SCOPE, "rp": (1, 1), "rt": (1, 1)}

_FAMILIES: Final = [
    (frozenset(name for name in family if family[name] != _SCOPE), family)
    for family in (_TABLES, _LISTS, _OPTIONS, _RUBY)
]
_P: Final = frozenset({"p"})
_ENDS_A_P: Final = frozenset(
    """address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext
    pre search section summary table ul xmp""".split()
)


def end_unclosed(rows: Rows, present: set[str]) -> None:
    """`present` is the set of the rows' names. Row 0 keeps all that it holds."""
    families = [family for members, family in _FAMILIES if not members.isdisjoint(present)]
    found = rows.named({name for family in families for name in family}, 1) if families else []
    for family in families:
        _end_family(rows, family, found)
    # html.parser puts all that follows an unclosed <p> inside it.
    if "p" in present and rows.traits(0).dialect.is_sgml_like:
        for row in rows.named(_P, 1):
            for child in rows.children(row):
                if rows.name(child) in _ENDS_A_P:
                    _end_before(rows, row, child)
                    break


def _end_family(rows: Rows, family: _Family, candidates: list[int]) -> None:
    stack: list[tuple[int, int, int]] = []
    top, stop, top_rank = 0, len(rows), 0
    for row in candidates:
        if rows.name(row) not in family:
            continue
        while stop <= row:
            top, stop, top_rank = stack.pop()
        ends, rank = family[rows.name(row)]
        while top_rank >= ends:
            _end_before(rows, top, row)
            top, stop, top_rank = stack.pop()
        stack.append((top, stop, top_rank))
        top, stop, top_rank = row, rows.end(row), rank


def _end_before(rows: Rows, row: int, stop: int) -> None:
    """Make an element, and whatever is open inside it, end just before the row `stop`."""
    while row < stop:
        if rows.end(row) > stop:
            rows.set_end(row, stop)
            row += 1
        else:
            row = rows.end(row)
