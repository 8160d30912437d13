"""Write superscripts, subscripts and footnote marks so that none makes a new number."""

import re
from typing import Final

from tureen._extract.view.conventions import (
    FOOTNOTE_ATTRIBUTES,
    FOOTNOTE_MARK,
    FOOTNOTE_TARGETS,
    INDENTED,
    LOWERED,
    RAISED,
    SELF_CONTAINED,
)
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import HIDDEN, INLINE, KEPT_TEXT, TEXT

RAISED_DIGITS: Final = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED_DIGITS: Final = "₀₁₂₃₄₅₆₇₈₉"
_RAISE: Final = str.maketrans(
    "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
    RAISED_DIGITS + "⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
)
_LOWER: Final = str.maketrans(
    "0123456789+-−–=()aehijklmnoprstuvx", LOWERED_DIGITS + "₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
)
# Punctuation that parts marks, and reads the same on the line.
_NEUTRAL: Final = re.compile(r"[\s,;*†‡§¶#′]|\.$")
# "[3]", "(a)" and the cents in $19<sup>.99</sup> mean the same on the line, as ® and + do.
_CLEAR_AS_IT_IS: Final = re.compile(r"(?s)\[.*\]|(?:\(\w{1,4}\)[\s,]*)+|[.,]\d\d|[\W_]*|[ºª]")
_EXPRESSION: Final = re.compile(r"[-+−–(*†‡#,]?[\w(][^:]{0,30}")
_WORD: Final = re.compile(r"[a-zA-ZÀ-ž]{2}|[\u2e80-\ud7ff]")
_OPERATOR: Final = re.compile(r"^[-−]|[+=−]|\w/\d")
_ENDS_A_NUMBER: Final = re.compile(r"\d[.,]?$")
_STARTS_A_NUMBER: Final = re.compile(r"[.,]?\d")
# A script is short, and its neighbours are near.
_REACH: Final = 24


def shifted(text: str, is_raised: bool) -> str:
    """A script in Unicode's raised or lowered characters, or else as ^(text) or _(text)."""
    if not any(character.isalnum() for character in text) and text not in ("+", "-", "−", "∞"):
        return text
    if _has_glyphs(text, is_raised):
        return text.translate(_RAISE if is_raised else _LOWER)
    return f"{'^' if is_raised else '_'}({text})"


def _has_glyphs(text: str, is_raised: bool) -> bool:
    table = _RAISE if is_raised else _LOWER
    return all(ord(character) in table for character in _NEUTRAL.sub("", text))


def keep_numbers_apart(layout: Layout) -> None:
    # Inner scripts come first, so an outer one finds their characters, and adds brackets.
    for row in reversed(layout.of_kind(RAISED | LOWERED | FOOTNOTE_MARK | SELF_CONTAINED)):
        if not row or layout.roles[row] == HIDDEN:
            continue
        kinds = layout.kinds[row]
        if kinds & (RAISED | LOWERED):
            _write_script(layout, row, bool(kinds & RAISED))
        elif layout.roles[row] == INLINE:
            _write_link(layout, row, kinds)


def part_indented(layout: Layout) -> None:
    """Put a space where a style leaves one, as filings do after a bullet or a note's number."""
    for row in layout.of_kind(INDENTED):
        first = _nearest(layout, row + 1, 1)
        if 0 <= first < layout.rows.end(row) and layout.roles[first] == TEXT:
            layout.rows.set_text(first, " " + layout.rows.text(first))


def _write_link(layout: Layout, row: int, kinds: int) -> None:
    first = _nearest(layout, row + 1, 1)
    if not 0 <= first < layout.rows.end(row):
        return
    text = layout.rows.text(first)
    if len(text) > 1 and not text[0].isdecimal() and not text[-1].isdecimal():
        return
    before = _text(layout, _nearest(layout, row - 1, -1))[-1:]
    is_attached = bool(before.strip()) and before not in "([{,-–"
    if is_attached and (kinds & FOOTNOTE_MARK or _is_footnote_link(layout, row)):
        _write_script(layout, row, True)
    elif before.isdecimal() and text[0].isdecimal():
        layout.rows.set_text(first, " " + text)
    elif layout.rows.name(row) != "a" and text[-1].isdecimal():
        after = _nearest(layout, layout.rows.end(row), 1)
        if layout.rows.end(row) == first + 1 and _text(layout, after)[:1].isdecimal():
            layout.rows.set_text(first, text + " ")


def _is_footnote_link(layout: Layout, row: int) -> bool:
    for key, values in FOOTNOTE_ATTRIBUTES.items():
        if layout.attribute(row, key) in values:
            return True
    return layout.attribute(row, "href").lower().startswith(FOOTNOTE_TARGETS)


def _write_script(layout: Layout, row: int, is_raised: bool) -> None:
    rows = layout.rows
    if rows.end(row) - row > _REACH:
        _part_from_numbers(layout, row)
        return
    strings = [at for at in layout.strings(row) if rows.text(at).strip()]
    text = layout.joined_strings(row).strip()
    if not text or _is_written(text, is_raised):
        return
    has_operator = _OPERATOR.search(text) is not None
    is_prose = not _EXPRESSION.fullmatch(text) or (_WORD.search(text) and not has_operator)
    if is_prose or _CLEAR_AS_IT_IS.fullmatch(text):  # Such as 21st, small print or [3].
        _part_from_numbers(layout, row)
    elif not is_raised and not has_operator and _is_part_of_a_name(layout, row):
        return
    elif _has_glyphs(text, is_raised):
        for at in strings:
            rows.set_text(at, rows.text(at).translate(_RAISE if is_raised else _LOWER))
    else:
        rows.set_text(strings[0], ("^(" if is_raised else "_(") + rows.text(strings[0]).lstrip())
        last = rows.text(strings[-1])
        rows.set_text(strings[-1], last.rstrip() + ")" + last[len(last.rstrip()) :])


def _is_written(text: str, is_raised: bool) -> bool:
    """Whether a script is in such characters already, as when a style and a <sup> both raise it."""
    glyphs = (_RAISE if is_raised else _LOWER).values()
    if text.startswith(("^(", "_(")):
        return True
    return not text.isascii() and all(ord(one) in glyphs for one in _NEUTRAL.sub("", text))


def _is_part_of_a_name(layout: Layout, row: int) -> bool:
    """Whether a subscript follows a letter and no number follows it. People search for "CO2"."""
    before = _text(layout, _nearest(layout, row - 1, -1))
    after = _text(layout, _nearest(layout, layout.rows.end(row), 1))
    return before[-1:].isalpha() and not _STARTS_A_NUMBER.match(after)


def _part_from_numbers(layout: Layout, row: int) -> None:
    """Put a space at each edge of an element where digits would meet."""
    rows = layout.rows
    for edge in (row, rows.end(row)):
        left, right = _nearest(layout, edge - 1, -1), _nearest(layout, edge, 1)
        if _ENDS_A_NUMBER.search(_text(layout, left)[-2:]) and _text(layout, right)[:1].isdecimal():
            rows.set_text(right, " " + rows.text(right))


def ends_with_a_digit(layout: Layout, row: int) -> bool:
    """Whether the text that is seen before a row does."""
    return _text(layout, _nearest(layout, row - 1, -1))[-1:].isdecimal()


def _nearest(layout: Layout, row: int, step: int) -> int:
    """The first row of text that is seen, going one way from a row, or -1."""
    roles = layout.roles
    for _ in range(_REACH):
        if not 0 <= row < len(roles) or roles[row] > HIDDEN:
            break
        if roles[row] <= KEPT_TEXT and layout.rows.text(row):
            return row
        row += step
    return -1


def _text(layout: Layout, row: int) -> str:
    return layout.rows.text(row) if row >= 0 else ""
