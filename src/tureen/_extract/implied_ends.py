"""End the elements whose end tags are optional (HTML, 13.1.2.4), where a parser nested them.

Rows are in document order either way, so only the sizes of a snapshot change.
"""

from collections.abc import Set
from typing import Any

from tureen._search.scan import rows_where

# For each name: the least rank that its start tag ends, and its own rank while it is open.
_Family = dict[str, tuple[int, int]]
_SCOPE = (9, 0)

_TABLES: _Family = {
    **dict.fromkeys(["table", "template"], _SCOPE),
    **dict.fromkeys(["thead", "tbody", "tfoot"], (1, 1)),
    **dict.fromkeys(["caption", "colgroup"], (1, 3)),
    **{"tr": (2, 2), "td": (3, 3), "th": (3, 3)},
}
_LIST_SCOPES = "article aside blockquote dir dl menu nav ol section table template ul"
_LISTS: _Family = {
    **dict.fromkeys(_LIST_SCOPES.split(), _SCOPE),
    **dict.fromkeys(["li", "dd", "dt"], (1, 1)),
}
_OPTIONS: _Family = {"select": _SCOPE, "datalist": _SCOPE, "optgroup": (1, 1), "option": (2, 2)}
_RUBY: _Family = {"ruby": _SCOPE, "rp": (1, 1), "rt": (1, 1)}

_FAMILIES = [
    (frozenset(name for name in family if family[name] != _SCOPE), family)
    for family in (_TABLES, _LISTS, _OPTIONS, _RUBY)
]


def end_unclosed(names: list[Any], sizes: list[int], present: Set[Any]) -> None:
    """`present` is the set of `names`. Row 0 keeps all that it holds."""
    for members, family in _FAMILIES:
        if not members.isdisjoint(present):
            _end_family(names, sizes, family)


def _end_family(names: list[Any], sizes: list[int], family: _Family) -> None:
    stack: list[tuple[int, int, int]] = []
    top, stop, top_rank = 0, len(names), 0
    for row in rows_where(names, family.get, 1, stop):
        while stop <= row:
            top, stop, top_rank = stack.pop()
        ends, rank = family[names[row]]
        while top_rank >= ends:
            end_before(sizes, top, row)
            top, stop, top_rank = stack.pop()
        stack.append((top, stop, top_rank))
        top, stop, top_rank = row, row + sizes[row], rank


def end_before(sizes: list[int], row: int, stop: int) -> None:
    """Make an element, and whatever is open inside it, end just before the row `stop`."""
    while row < stop:
        if row + sizes[row] > stop:
            sizes[row] = stop - row
            row += 1
        else:
            row += sizes[row]
