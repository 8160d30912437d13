"""Find each formula once, though a page may hold it as MathML, TeX, styled spans and a picture."""

import re
from bisect import bisect_left
from typing import Final

from tureen._extract.view.conventions import FORMULA, FORMULA_FRAME, TEX
from tureen._extract.view.drawn_math import katex_text, mathjax_text
from tureen._extract.view.layout import Formula, Layout
from tureen._extract.view.mathml import all_text, linear_text, local_name
from tureen._extract.view.numbers import would_join_a_number
from tureen._extract.view.roles import BLOCK, BOX, HIDDEN, INLINE, KEPT_TEXT, TEXT

_MATH: Final = frozenset({"math", "m:math", "mml:math"})
# What opens and closes TeX in a page's text.
_DELIMITERS: Final = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "$": "$"}
_TEX_ATTRIBUTES: Final = ("alttext", "data-latex", "data-tex", "data-math")
_TEX_ENCODING: Final = re.compile(r"(?i)(?:application/x-|text/)?(?:la)?tex")
# JATS wraps a formula in a whole document, and MediaWiki in a style.
_WRAPPED: Final = re.compile(
    r"(?s)\\documentclass.*?\\begin\{document\}(.*)\\end\{document\}"
    r"|\{\\(?:display|text)style\s(.*)\}"
)
_COMMENT: Final = re.compile(r"(?<!\\)%.*")


def read_formulas(layout: Layout) -> None:
    holders = layout.of_kind(FORMULA | FORMULA_FRAME | TEX)
    if not holders:
        return
    rows = layout.rows
    maths = rows.named(_MATH)
    #: The outermost of MathJax 2's frames that ends before each row.
    frames: dict[int, int] = {}
    for row in holders:
        if layout.roles[row] == HIDDEN:
            continue
        kinds = layout.kinds[row]
        if kinds & FORMULA_FRAME:
            frames.setdefault(rows.end(row), row)
        formula = _from_mathml(layout, row, maths) if kinds & FORMULA else None
        if formula is None and kinds & TEX:
            formula = _from_tex(layout, row)
        if formula is None and kinds & FORMULA:
            formula = _from_drawing(layout, row, maths)
        if formula is None:
            continue
        if would_join_a_number(layout, row, formula.text):
            layout.roles[row] = max(layout.roles[row], BOX)  # 3 and 1/2 must not read as 31/2.
        if rows.name(row) == "script":
            _take_over_frames(layout, row, frames, formula)
            rows.rename(row, "span")
        layout.replace(row, formula.text)
        last = rows.end(row) - 1
        if not rows.is_tag(last) and rows.parent(last) == row and rows.name(row) not in _MATH:
            if rows.text(last).isspace():  # It parts the formula from the next word.
                layout.roles[last] = TEXT
        layout.formulas[row] = formula
        if formula.is_display and layout.roles[row] in (INLINE, BOX):
            layout.roles[row] = BLOCK


def _from_mathml(layout: Layout, holder: int, maths: list[int]) -> Formula | None:
    """The formula of a <math>, or of an element that holds one and no words beside it."""
    rows = layout.rows
    first = bisect_left(maths, holder)
    inside = bisect_left(maths, rows.end(holder)) - first
    if not inside or (inside > 1 and maths[first] != holder):
        return None
    math = maths[first]
    tex = ""
    for child in rows.children(holder) if math != holder else []:
        if rows.name(child) == "tex-math":
            tex = all_text(rows, child)
        elif rows.name(child) == "p" or (not rows.is_tag(child) and all_text(rows, child).strip()):
            return None
    for row in range(math, rows.end(math)):
        if local_name(rows, row) == "annotation" and not tex:
            if _TEX_ENCODING.fullmatch(layout.attribute(row, "encoding")):
                tex = all_text(rows, row)
    tex = _bare(tex or _tex_attribute(layout, math) or _tex_attribute(layout, holder))[0]
    is_display = layout.attribute(math, "display") == "block"
    return Formula(linear_text(rows, math) or tex, tex, is_display)


def _from_drawing(layout: Layout, holder: int, maths: list[int]) -> Formula | None:
    rows, stop = layout.rows, layout.rows.end(holder)
    if bisect_left(maths, holder) < bisect_left(maths, stop):
        return None
    first_rows = range(holder + 1, min(holder + 3, stop))
    if rows.name(holder) == "mjx-container":
        text, is_display = mathjax_text(rows, holder), layout.attribute(holder, "display") == "true"
    elif any(
        "katex-html" in rows.tokens(row, "class") and rows.end(row) == stop for row in first_rows
    ):
        text, is_display = katex_text(rows, holder), "katex-display" in rows.tokens(holder, "class")
    else:
        return None
    return Formula(text, _tex_attribute(layout, holder), is_display)


def _tex_attribute(layout: Layout, row: int) -> str:
    for key in _TEX_ATTRIBUTES:
        if tex := layout.attribute(row, key):
            # Some publishers' alttext is a sentence to be read aloud.
            if key != "alttext" or "\\" in tex or not re.search(r"[a-zA-Z]{3} |^Math", tex):
                return tex
    return ""


def _from_tex(layout: Layout, row: int) -> Formula | None:
    """A class such as "math" may mean anything, so the text in it must have TeX's delimiters."""
    rows, name = layout.rows, layout.rows.name(row)
    if name == "img":
        source = layout.attribute(row, "alt")
    else:
        # Sphinx puts an equation's number first.
        last = rows.end(row) - 1
        if last == row or layout.roles[last] > KEPT_TEXT or rows.parent(last) != row:
            return None
        if last > row + 1 and name not in ("script", "tex-math"):
            return _after_a_label(layout, row, last)
        source = all_text(rows, row)
    tex, delimiter = _bare(source)
    if not tex or not (
        delimiter or name in ("img", "script", "tex-math") or tex.startswith("\\begin")
    ):
        return None
    is_display = "mode=display" in layout.attribute(row, "type") or tex.startswith("\\begin")
    return Formula(tex, tex, is_display or (delimiter in ("$$", "\\[") and name != "tex-math"))


def _after_a_label(layout: Layout, row: int, last: int) -> Formula | None:
    tex, delimiter = _bare(layout.rows.text(last))
    if delimiter != "\\[" or last - row > 8:
        return None
    label = "".join([layout.rows.text(at) for at in layout.strings(row)[:-1]]).strip().rstrip("¶#")
    if not re.fullmatch(r"\([\w.]+\)|", label):
        return None
    tex += f" \\tag{{{label[1:-1]}}}" if label else ""
    return Formula(tex, tex, True)


def _bare(source: str) -> tuple[str, str]:
    """Some TeX on one line without its wrappers, and the delimiter that opened it, or ""."""
    lines, _, last = source.rpartition("\n")  # In the last line, % is more likely a percent sign.
    tex = " ".join(f"{_COMMENT.sub('', lines)} {last}".split())
    if found := _WRAPPED.fullmatch(tex):
        tex = (found[1] or found[2] or "").strip()
    for opening, closing in _DELIMITERS.items():
        inside = tex[len(opening) : -len(closing)]
        if inside and tex.startswith(opening) and tex.endswith(closing):
            if closing not in inside.replace("\\$", ""):
                return inside.strip(), opening
    return tex, ""


def _take_over_frames(
    layout: Layout, script: int, frames: dict[int, int], formula: Formula
) -> None:
    """Hide what MathJax 2 made of a script. Its MathML reads better than TeX, so that is kept."""
    start = script
    while start:
        if start in frames:
            for row in range(frames[start], start):
                if row in layout.formulas:
                    formula.text = layout.formulas.pop(row).text
            layout.hide(frames[start], start)
            start = frames[start]
        elif not layout.rows.is_tag(start - 1) and not layout.rows.text(start - 1).strip():
            start -= 1
        else:
            break
