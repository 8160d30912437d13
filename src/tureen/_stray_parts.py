"""Put a table around each row, cell and the like that has none, as a browser would drop its tags.

No one context will do for a fragment (HTML, 13.4): that of a cell ignores `<tr>`, and that of a
`<col>` ignores all else.
"""

import re
from collections.abc import Iterator

from tureen._core import TEXT_ONLY_ELEMENTS

#: The attribute of each tag that is added.
MARK = "tureen-wrapper"

_CELLS = ("td", "th")
_PARTS = ("caption", "col", "colgroup", "tbody", "tfoot", "thead", "tr", *_CELLS)
# What may start inside each without ending it (HTML, 13.2.6.4.9 to 15).
_HOLDS: dict[str, tuple[str, ...]] = {
    "table": _PARTS,
    **dict.fromkeys(["tbody", "tfoot", "thead"], ("tr", *_CELLS)),
    "tr": _CELLS,
    "colgroup": ("col",),
    "col": (),
    **dict.fromkeys(["caption", *_CELLS], ("table",)),
}
_PARENTS = {
    **dict.fromkeys(_PARTS, "table"),
    **{"col": "colgroup", "tr": "tbody", "td": "tr", "th": "tr"},
}
_COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))"
# A comment, an element whose content is not part of the fragment, or any other tag.
_TOKEN = (
    rf"(?is){_COMMENT}|<(?:[!?]|/(?![a-z]))[^>]*+>?"
    rf"|<(?P<opaque>template|{'|'.join(sorted(TEXT_ONLY_ELEMENTS))})[\s/>].*?"
    r"(?:</(?P=opaque)(?=[\s/>])|\Z)"
    r"""|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?"""
)
_END = "</table>"


def with_tables(text: str, context: str) -> str:
    """The markup for the inside of a tag called `context`, ready to be parsed inside a <div>."""
    pieces: list[str] = []
    done, last_start_tags, is_gap = 0, "", re.compile(rf"(?s)(?:\s|{_COMMENT})*+").fullmatch
    for position, added in _additions(text, context):
        if added == last_start_tags and is_gap(text, done, position):
            pieces[-1] = text[done:position]  # Neighbours share a table.
        else:
            pieces += text[done:position], added
        done, last_start_tags = position, last_start_tags if added == _END else added
    return "".join([*pieces, text[done:]])


def _additions(text: str, context: str) -> Iterator[tuple[int, str]]:
    token = None
    opened: list[str] = []
    for token in re.finditer(_TOKEN, text):
        name, outermost = (token["name"] or "").lower(), opened[0] if opened else "table"
        if name not in _HOLDS:
            continue
        stop = token.start()
        if not token["slash"]:
            while opened and name not in _HOLDS[opened[-1]]:
                if opened.pop() == "table":  # In a fragment, html5lib would drop the second table.
                    yield stop, _END
        elif name in (scope := _in_table_scope(opened)):
            del opened[-1 - scope.index(name) :]
            stop = token.end()
        elif "table" not in scope and outermost in _HOLDS[name]:  # It would end one of ours.
            opened.clear()
        if not opened and outermost != "table":
            yield stop, _END
        if token["slash"]:
            continue
        if not opened and name != "table":
            yield stop, _start_tags(name, context)
        if name != "col":
            opened.append(name)
        elif not opened:
            yield token.end(), _END
    # An end tag must not become part of a comment, a script or a tag that is cut off.
    if token and opened and opened[0] != "table":
        if token.end() < len(text) or (token["name"] and text.endswith(">")):
            yield len(text), _END


def _start_tags(name: str, context: str) -> str:
    """Those that a part needs. Any below the context are the parser's to imply, and will stay."""
    line = [context if name in _HOLDS.get(context, ()) else _PARENTS[name]]
    while line[-1] != "table":
        line.append(_PARENTS[line[-1]])
    return "".join(f"<{parent} {MARK}>" for parent in reversed(line))


def _in_table_scope(opened: list[str]) -> list[str]:
    """The open parts of the innermost table, from the inside out."""
    scope = opened[:-5:-1]
    return scope[: scope.index("table") + 1] if "table" in scope else scope
