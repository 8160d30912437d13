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
    SELF_CONTAINED_NAMES,
)
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import HIDDEN, KEPT_TEXT, TEXT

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
    rows, left = layout.rows, -1
    for row, role in enumerate(layout.roles):
        if role > HIDDEN:
            left = -1
        elif role <= KEPT_TEXT and (text := rows.text(row)):
            if left >= 0 and text[0].isalnum():
                _part_touching(layout, left, row)
            left = row if ord(text[-1]) > ord(" ") else -1
    # Inner scripts come first, so an outer one finds their characters, and adds brackets.
    for row in reversed(layout.of_kind(RAISED | LOWERED)):
        if row and layout.roles[row] != HIDDEN:
            _write_script(layout, row, bool(layout.kinds[row] & RAISED))
    for row in layout.of_kind(INDENTED):  # As filings do after a bullet or a note's number.
        first = _nearest(layout, row + 1, 1)
        if 0 <= first < rows.end(row) and layout.roles[first] == TEXT:
            rows.set_text(first, " " + rows.text(first))


def _part_touching(layout: Layout, left: int, right: int) -> None:
    """Where only inline tags stand between two strings, raise a footnote's mark or add a space."""
    rows = layout.rows
    before, text = rows.text(left)[-1], rows.text(right)
    are_digits = before.isdigit() and text[0].isdecimal()
    are_words = text[0].isupper() and (before.islower() or before.isdecimal())
    if before in "([{,-–" or not (are_words or text[0].isdecimal() or len(text) == 1):
        return
    opened = [row for row in range(max(left, right - _REACH), right) if rows.end(row) > right]
    closed = [row for row in range(max(left - _REACH, 0), left) if left < rows.end(row) <= right]
    marks = [row for row in opened if _is_footnote_mark(layout, row)]
    is_apart = False
    if are_digits:
        # Raising one of the two is enough.
        is_apart = any(_is_self_contained(layout, row) for row in opened + closed) and (
            _has_script(layout, closed) or not _has_script(layout, opened)
        )
    elif are_words and not marks and layout.roles[right] == TEXT:
        # A style sheet parts the links of a menu, but not those of a listing.
        one, two = _address(layout, closed), _address(layout, opened)
        is_apart = one is not None and two is not None and one != two
    if marks:
        _write_script(layout, marks[0], True)
    if is_apart:
        rows.set_text(right, " " + rows.text(right))


def _address(layout: Layout, tags: list[int]) -> str | None:
    links = [row for row in tags if layout.rows.name(row) == "a"]
    return layout.rows.attribute(links[0], "href") if links else None


def _is_self_contained(layout: Layout, row: int) -> bool:
    is_named = layout.rows.name(row) in SELF_CONTAINED_NAMES
    return is_named or bool(layout.hinted_kinds(row) & (SELF_CONTAINED | FOOTNOTE_MARK))


def _has_script(layout: Layout, tags: list[int]) -> bool:
    return any(
        layout.kinds.get(row, 0) & (RAISED | LOWERED) or _is_footnote_mark(layout, row)
        for row in tags
    )


def _is_footnote_mark(layout: Layout, row: int) -> bool:
    for key, values in FOOTNOTE_ATTRIBUTES.items():
        if layout.attribute(row, key) in values:
            return True
    is_link = layout.attribute(row, "href").lower().startswith(FOOTNOTE_TARGETS)
    return is_link or bool(layout.hinted_kinds(row) & FOOTNOTE_MARK)


def _write_script(layout: Layout, row: int, is_raised: bool) -> None:
    rows = layout.rows
    if rows.end(row) - row > _REACH:
        _part_from_numbers(layout, row)
        return
    strings = layout.worded_strings(row)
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
        layout.enclose(strings, "^(" if is_raised else "_(", ")")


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


def would_join_a_number(layout: Layout, row: int, text: str) -> bool:
    """Whether digits would meet, if some text stood in an element's place."""
    before = _text(layout, _nearest(layout, row - 1, -1))[-1:] + text[:1]
    after = text[-1:] + _text(layout, _nearest(layout, layout.rows.end(row), 1))[:1]
    return any(len(pair) == 2 and pair.isdecimal() for pair in (before, after))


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
