"""Read a formula that MathJax or KaTeX drew, where the page has neither its MathML nor its TeX."""

import re
import unicodedata
from typing import Final

from tureen._core import Rows
from tureen._extract.view.mathml import DEEPEST, all_text, combined, one_line

# MathJax keeps MathML's names, but has the children in the order that it draws them.
_MATHJAX_NAME: Final = re.compile(r"mjx-(m[a-z]+|texatom)")
_SVG_ORDER: Final = {"msubsup": (0, 2, 1), "mroot": (0, 1)}
_HTML_ORDER: Final = {
    "msubsup": (0, 2, 1), "mover": (1, 0), "munderover": (1, 2, 0), "mroot": (2, 0),
}  # fmt: skip
# In a line of text, a sum's limits stand beside it.
_LIMITS_BESIDE: Final = {"munderover": "msubsup", "mover": "msup"}
_MOVED_UP: Final = re.compile(r"translate\([^,]*,\s*\d")
_GLYPH_CLASS: Final = re.compile(r"mjx-c([\dA-F]{1,5})\b")
_GLYPH_CODE: Final = re.compile(r"([\dA-F]{1,5})$")
_ACCENTED: Final = frozenset({"accent", "katex-accent"})
_FIRST_STYLED_LETTER: Final = 0x1D400


def mathjax_text(rows: Rows, top: int) -> str:
    return one_line(combined("mrow", _mathjax_parts(rows, top, 0)))


def _mathjax_parts(rows: Rows, top: int, depth: int) -> list[str]:
    """The text of each outermost MathML element and glyph in a row. Other boxes only place them."""
    parts = []
    row, stop = top + 1, rows.end(top)
    while row < stop:
        if depth < DEEPEST and (name := _mathml_name(rows, row, top)):
            inside = _mathjax_parts(rows, row, depth + 1)
            is_svg = rows.name(row) == "g"
            order = (_SVG_ORDER if is_svg else _HTML_ORDER).get(name, ())
            if order and len(inside) > max(order):
                inside = [inside[at] for at in order]
            if name == "msqrt" and inside:
                del inside[-1 if is_svg else 0]  # The root sign.
            parts.append(combined(name, inside))
            row = rows.end(row)
        else:
            if glyph := _glyph(rows, row):
                parts.append(glyph)
            row += 1
    return parts


def _mathml_name(rows: Rows, row: int, above: int) -> str:
    """The MathML element that a row is drawn as, or ""."""
    if name := rows.attribute(row, "data-mml-node"):
        limits = rows.children(row)[1:] if name == "munderover" else []
        is_beside = limits and _MOVED_UP.match(rows.attribute(limits[0], "transform") or "")
        return "msubsup" if is_beside else name
    found = _MATHJAX_NAME.fullmatch(rows.name(row))
    if found is None:
        return ""
    if rows.attribute(row, "limits") == "false":
        return _LIMITS_BESIDE.get(found[1], found[1])
    is_lower_half = rows.name(row - 1) == "mjx-box" and rows.name(above) == "mjx-munderover"
    return "" if is_lower_half else found[1]


def _glyph(rows: Rows, row: int) -> str:
    if not rows.is_tag(row):
        return all_text(rows, row).strip()
    found = _GLYPH_CODE.match(rows.attribute(row, "data-c") or "") or _GLYPH_CLASS.match(
        rows.attribute(row, "class") or ""
    )
    if found is None or (rows.name(row) == "mjx-c" and rows.end(row) > row + 1):
        return ""
    code = int(found[1], 16)
    glyph = "" if 0xD800 <= code < 0xE000 else chr(code)
    is_styled = code >= _FIRST_STYLED_LETTER or glyph == "ℎ"
    return unicodedata.normalize("NFKC", glyph) if is_styled else glyph


def katex_text(rows: Rows, top: int) -> str:
    return one_line(_katex(rows, top, 0))


def _katex(rows: Rows, row: int, depth: int) -> str:
    if not rows.is_tag(row) or depth > DEEPEST:
        return all_text(rows, row, " ").strip().replace("\u200b", "")
    classes = rows.tokens(row, "class")
    children = rows.children(row)
    stacks = [child for child in children if "vlist-t" in rows.tokens(child, "class")]
    if not stacks:
        parts = [_katex(rows, child, depth + 1) for child in children]
        if "mtable" in classes:  # It is drawn a column at a time.
            lines = zip(*[part.split("\n") for part in parts if part], strict=False)
            return combined("mtable", [combined("mtr", list(line)) for line in lines])
        return "".join(parts) if all(len(part) < 2 for part in parts) else _katex_row(parts)
    # A stack lists its items from the bottom up.
    holders = rows.children(stacks[0])[:1]
    items = [item for at in holders for box in rows.children(at) for item in rows.children(box)]
    parts = [part for item in items if (part := _katex(rows, item, depth + 3))]
    if "mfrac" in classes:
        return combined("mfrac", parts[::-1])
    if "sqrt" in classes:
        roots = [_katex(rows, child, depth + 1) for child in children if child < stacks[0]]
        return combined("mroot", [*parts, *roots]) if any(roots) else combined("msqrt", parts)
    if "msupsub" in classes:
        is_lowered = "vlist-t2" in rows.tokens(stacks[0], "class")
        name = "msubsup" if len(parts) > 1 else "msub" if is_lowered else "msup"
        return combined(name, ["", *parts])
    if "op-limits" in classes and len(parts) > 1:
        has_lower = "vlist-t2" in rows.tokens(stacks[0], "class")
        name = "msubsup" if len(parts) > 2 else "msub" if has_lower else "msup"
        return combined(name, [parts[1], parts[0], *parts[2:]] if name != "msup" else parts)
    if any(name.startswith("col-align") for name in classes):
        return "\n".join(parts)
    return combined("mrow" if _ACCENTED.isdisjoint(classes) else "mover", parts)


def _katex_row(parts: list[str]) -> str:
    """KaTeX may give each digit of a number a box of its own."""
    terms: list[str] = []
    for part in parts:
        if terms and terms[-1].replace(".", "").isdecimal() and "/" not in part:
            terms[-1] += part
        elif part:
            terms.append(part)
    return combined("mrow", terms)
