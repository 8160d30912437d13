"""Write MathML on one line, as people type mathematics: (a+b)/2, x², √(x+1)."""

import re
from typing import Final

from tureen._core import Rows
from tureen._extract.view.numbers import shifted
from tureen._extract.view.roles import is_text

# Each child's part: "b" the base, "_" a subscript, "^" a superscript.
_SCRIPTED: Final = {
    "msub": "b_", "msup": "b^", "msubsup": "b_^", "munder": "b_", "mover": "b^",
    "munderover": "b_^",
}  # fmt: skip
# What comes before and between the children.
_LISTS: Final = {
    "mtable": ("", "; "), "mtr": ("", ", "), "mlabeledtr": ("", ", "),
    "mspace": (" ", ""),
}  # fmt: skip
_ONLY_THE_FIRST: Final = frozenset({"semantics", "maction"})
_UNSEEN: Final = frozenset({"annotation", "annotation-xml", "mphantom"})
_ROOTS: Final = {"2": "√", "3": "∛", "4": "∜"}
# Marks over a letter, as combining characters.
_ACCENTS: Final = {
    "¯": "\u0304", "‾": "\u0304", "―": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303",
    "˜": "\u0303", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7",
}  # fmt: skip
# Function application, times, separator and plus.
_INVISIBLE: Final = {0x2061: " ", 0x2062: "", 0x2063: ",", 0x2064: " "}
_ONE_TERM: Final = re.compile(r"(?:\d+(?:[.,]\d+)*|[^\W\d][\u0300-\u036f]?|.|\([^()]*\))")
_SCRIPTS_AT_END: Final = re.compile(r"[²³¹\u02b0-\u02e4\u1d2c-\u1dbf\u2070-\u209c]{1,20}$")
# Deeper elements are only listed, so that nothing recurses on a document's depth.
DEEPEST: Final = 60


def local_name(rows: Rows, row: int) -> str:
    return rows.name(row).rpartition(":")[2]


def linear_text(rows: Rows, math: int) -> str:
    return one_line(_written(rows, math, 0))


def one_line(text: str) -> str:
    return " ".join(text.translate(_INVISIBLE).split())


def all_text(rows: Rows, top: int, separator: str = "") -> str:
    """All the text inside a row, seen or not."""
    inside = [row for row in range(top, rows.end(top)) if not rows.is_tag(row)]
    return separator.join([rows.text(at) for at in inside if is_text(rows.traits(at).node_class)])


def _written(rows: Rows, row: int, depth: int) -> str:
    name = local_name(rows, row)
    if name in _UNSEEN:
        return ""
    if not name or depth > DEEPEST:
        return all_text(rows, row, " ").strip()
    if name in ("mtext", "ms"):
        return all_text(rows, row)
    children = [at for at in rows.children(row) if rows.is_tag(at) or all_text(rows, at).strip()]
    if name in _ONLY_THE_FIRST:
        children = children[:1]
    parts = [_written(rows, child, depth + 1) for child in children]
    if name == "mfrac" and re.fullmatch(
        r"0[.0]*[a-z]*", rows.attribute(row, "linethickness") or ""
    ):
        return " choose ".join(parts)
    if name == "mmultiscripts" and parts:
        return _with_many_scripts([local_name(rows, child) for child in children], parts)
    if name == "mfenced":
        opening, closing = rows.attribute(row, "open"), rows.attribute(row, "close")
        between = rows.attribute(row, "separators")
        inside = _in_a_row(parts) if between == "" else (between or ",").strip()[:1].join(parts)
        return (
            ("(" if opening is None else opening) + inside + (")" if closing is None else closing)
        )
    return combined(name, parts)


def combined(name: str, parts: list[str]) -> str:
    """An element's text, from that of its children."""
    if name in ("mi", "mn", "mo", "mtext"):
        return "".join(parts)
    if name == "mfrac" and len(parts) == 2:
        return f"{_term(parts[0])}/{_term(parts[1])}"
    if name == "msqrt":
        return "√" + _term(_in_a_row(parts))
    if name == "mroot" and len(parts) == 2:
        return (_ROOTS.get(parts[1]) or shifted(parts[1], True) + "√") + _term(parts[0])
    if len(parts) > 1 and len(_SCRIPTED.get(name, "")) == len(parts):
        return _with_scripts(name, parts)
    if name in _LISTS:
        before, separator = _LISTS[name]
        # Equations are aligned by a cell that starts at their "=".
        return (before + separator.join([part for part in parts if part])).replace(", =", "=")
    return _in_a_row(parts)


def _in_a_row(parts: list[str]) -> str:
    """Join terms, with a space wherever 3 and 1/2 would read as 31/2, or 1/2 and x as 1/2x."""
    pieces: list[str] = []
    last = ""
    for part in parts:
        if not part.strip("\u2062"):
            continue
        if (
            last
            and (last[-1].isalnum() or last[-1] == ")")
            and (part[0].isalnum() or part[0] in "(√")
        ):
            digits_meet = last[-1].isdecimal() and part[0].isdecimal()
            is_word = last.isalpha() and len(last) > 1 and part[0] != "("
            if digits_meet or is_word or "/" in last or "/" in part or "√" in last:
                pieces.append(" ")
        pieces.append(part)
        last = part
    return "".join(pieces)


def _term(text: str) -> str:
    """Some text as one operand."""
    text = text.strip()
    return text if _ONE_TERM.fullmatch(_SCRIPTS_AT_END.sub("", text)) else f"({text})"


def _with_scripts(name: str, parts: list[str]) -> str:
    base = parts[0].strip(" \u2061")
    if name == "mover" and parts[1] in _ACCENTS:
        return _term(base) + _ACCENTS[parts[1]]
    is_word = base.isalpha() and base.isascii() and len(base) > 2  # Such as lim or log.
    text = base if is_word or not base else _term(base)
    for at in range(1, len(parts)):
        text += shifted(parts[at].strip(), _SCRIPTED[name][at] == "^")
    return text


def _with_many_scripts(names: list[str], parts: list[str]) -> str:
    """The scripts come in pairs, the lower first. Those after <mprescripts> precede the base."""
    split = names.index("mprescripts") if "mprescripts" in names else len(names)
    after = [shifted(parts[at], at % 2 == 0) for at in range(1, split)]
    before = [shifted(parts[at], (at - split) % 2 == 0) for at in range(split + 1, len(parts))]
    return "".join([*before, parts[0], *after])
