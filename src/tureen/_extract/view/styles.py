"""What a `style` attribute says about the things that text, Markdown and tables can show."""

import re
from typing import Final

_COMMENT: Final = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_LENGTH: Final = re.compile(r"([-+]?)[0.]*[1-9][\d.]*[a-z%]+")
# About as wide as a space, or wider.
_GAP: Final = re.compile(
    r"(?:[3-9]|[1-9]\d+)(?:\.\d+)?p[tx]|(?:[1-9][\d.]*|0?\.[2-9]\d*)(?:r?em|in|cm)"
)
_SHIFTS: Final = {"super": 1, "sub": -1}
# These raise or lower text only if it is made smaller too.
_SHIFTS_IF_RESIZED: Final = {"top": 1, "text-top": 1}
_IS_BOLD: Final = {
    **dict.fromkeys("normal initial lighter 100 200 300 350 400 450 500".split(), False),
    **dict.fromkeys("bold bolder 600 700 800 900".split(), True),
}
_IS_ITALIC: Final = {"normal": False, "initial": False, "italic": True, "oblique": True}


class Style:
    """The declarations that matter. One that is missing is "" or None.

    Attributes:
        shift: 1 for a superscript, -1 for a subscript, or else 0.
        is_moved: Whether it stands off the line, though perhaps not as a script.
        is_indented: Whether there is a gap on its left.
        is_set_apart: Whether it is padded or cannot be selected, as line numbers are.
    """

    def __init__(self, source: str) -> None:
        declared = _declarations(source)
        self.display = declared.get("display", "")
        self.visibility = declared.get("visibility", "")
        self.white_space = declared.get("white-space", "")
        self.list_style = declared.get("list-style-type") or declared.get("list-style", "")
        weight = declared.get("font-weight") or declared.get("font", "")
        self.inherits_weight = weight in ("inherit", "unset")
        self.is_bold = _IS_BOLD.get(declared.get("font-weight", ""))
        if self.is_bold is None and " " in declared.get("font", ""):  # It resets the weight.
            self.is_bold = any(_IS_BOLD.get(word) for word in declared["font"].split())
        self.is_italic = _IS_ITALIC.get(declared.get("font-style", ""))
        lines = declared.get("text-decoration-line") or declared.get("text-decoration", "")
        self.is_undecorated, self.is_struck = lines == "none", "line-through" in lines
        offset = declared.get("top") or declared.get("bottom") or declared.get("vertical-align", "")
        self.is_moved = offset in _SHIFTS_IF_RESIZED or bool(_GAP.match(offset.lstrip("-")))
        self.shift = _shift(declared)
        self.is_indented = bool(
            _GAP.match(declared.get("padding-left", ""))
            or _GAP.match(declared.get("margin-left", ""))
        )
        self.is_set_apart = (
            declared.get("user-select", declared.get("-webkit-user-select", "")) == "none"
            or "padding-right" in declared
            or "padding" in declared
        )


def _declarations(source: str) -> dict[str, str]:
    source = source.lower()
    if "/*" in source:
        source = _COMMENT.sub("", source)
    normal: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in source.split(";"):
        name, _, value = declaration.partition(":")
        if "!" in value:
            important[name.strip()] = value.partition("!")[0].strip()
        else:
            normal[name.strip()] = value.strip()
    normal.update(important)
    return normal


def _shift(declared: dict[str, str]) -> int:
    alignment = declared.get("vertical-align", "")
    if alignment in _SHIFTS or "font-size" not in declared:
        return _SHIFTS.get(alignment, 0)
    if declared.get("position") == "relative":
        return _sign(declared.get("bottom", "")) or -_sign(declared.get("top", ""))
    return _SHIFTS_IF_RESIZED.get(alignment, 0) or _sign(alignment)


def _sign(length: str) -> int:
    found = _LENGTH.fullmatch(length)
    return 0 if found is None else -1 if found[1] == "-" else 1
