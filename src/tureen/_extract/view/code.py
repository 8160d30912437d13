"""Reduce what highlighters make of some code to the code itself."""

import re
from bisect import bisect_left
from typing import Final

from tureen._extract.view.conventions import (
    CODE_BLOCK,
    CODE_LINE,
    CODE_TABLE,
    CODE_TRIM,
    COPY_BUTTON,
    LINE_NUMBER,
)
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import BLOCK, CELL, CELLS, HIDDEN, INLINE, KEPT_TEXT, LINE_BREAK

_LINE_NUMBERS: Final = re.compile(r"[\s\d:|.]*")
_SAYS_COPY: Final = re.compile(r"(?i)copy(?!right)|copied|clipboard")
_IS_COPY: Final = re.compile(r"(?i)(?:copy(?: code| to clipboard)?|copied!?|\s)+")
_IS_BUTTON: Final = re.compile(r"(?i)btn|button")
_INDENTATION: Final = re.compile(r"(?m)^[ \xa0]+")
_LANGUAGE_CLASS: Final = re.compile(
    r"(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*|(?:sourceCode|hljs)\s+(?!lang))"
    r"([\w+#.-]+)"
)
# How many rows to look through, around the start of some code, to learn its language.
_NEARBY: Final = 6
_LABELS: Final = ("class", "role", "aria-label", "title")
_TABLE_PARTS: Final = frozenset({"table", "tbody", "tr"})
# How many rows a button or a blank line has at most, and how far a button is from its code.
_SMALL: Final = 24


def tidy_code(layout: Layout) -> None:
    rows = layout.rows
    blocks: list[int] = []
    for row in layout.of_kind(CODE_BLOCK):
        if layout.roles[row] != HIDDEN and (not blocks or row >= rows.end(blocks[-1])):
            blocks.append(row)
    if not blocks:
        return
    ends = [rows.end(block) for block in blocks]
    for row in range(1, len(rows)):
        if layout.roles[row] < INLINE or layout.roles[row] == HIDDEN:
            continue
        if not layout.hinted_kinds(row) & (LINE_NUMBER | COPY_BUTTON | CODE_TRIM):
            continue
        near = bisect_left(ends, row - _SMALL)
        if near == len(blocks) or blocks[near] > rows.end(row) + _SMALL:
            continue
        around = bisect_left(ends, row + 1)
        is_inside = around < len(blocks) and blocks[around] < row
        if _is_furniture(layout, row, is_inside) or _is_trim(layout, row, blocks[near : near + 3]):
            layout.hide(row, rows.end(row))
    for block in blocks:
        if layout.roles[block] != HIDDEN and not _hide_if_gutter(layout, block):
            _set_lines(layout, _innermost_block(layout, block))


def _is_furniture(layout: Layout, row: int, is_inside: bool) -> bool:
    """Whether an element in or beside some code numbers its lines, or copies it."""
    rows, kinds = layout.rows, layout.hinted_kinds(row)
    if kinds & LINE_NUMBER and not kinds & (CODE_BLOCK | CODE_LINE):
        # Prism and VitePress give such classes to the code and its lines, too.
        if rows.name(row) == "code" or (not is_inside and rows.end(row) == row + 1):
            return False
        if is_inside and not _starts_a_line(layout, row):
            return False
        return _holds_only_numbers(layout, row) and (is_inside or _counts_up(layout, row))
    if not kinds & COPY_BUTTON or rows.end(row) - row > _SMALL:
        return False
    text = layout.joined_strings(row).strip()
    labels = " ".join([layout.attribute(row, key) for key in _LABELS])
    if rows.name(row) == "button":
        return is_inside or _SAYS_COPY.search(f"{text} {labels}") is not None
    if len(text) >= 40 or rows.named({"code", "pre"}, row, rows.end(row)):
        return False
    return bool(
        _IS_COPY.fullmatch(text) or (_SAYS_COPY.search(labels) and _IS_BUTTON.search(labels))
    )


def _is_trim(layout: Layout, row: int, blocks: list[int]) -> bool:
    """Whether an element is a blank overlay, or only says what the code's own class does."""
    rows = layout.rows
    if not layout.kinds.get(row, 0) & CODE_TRIM or rows.end(row) - row > _SMALL:
        return False
    label = layout.joined_strings(row).strip()
    if not label:
        return layout.roles[row] == BLOCK
    name = re.sub(r"\W", "", label.lower())
    for block in blocks:
        if block < row < rows.end(block) or block > rows.end(row) + _SMALL:
            continue
        language = code_language(layout, block).lower()
        # Prism's label is the language's full name, such as "JavaScript" for js.
        is_in_toolbar = rows.name(row) == "div" and not rows.has_attribute(block, "data-label")
        if language and (name == language or (is_in_toolbar and 0 <= row - rows.end(block) < 4)):
            return True
    return False


def code_language(layout: Layout, block: int) -> str:
    """The language that a code block, its <code> or a wrapper names."""
    rows = layout.rows
    codes = rows.named({"code"}, block + 1, min(rows.end(block), block + _NEARBY))
    around = [row for row in range(max(block - _NEARBY, 0), block) if rows.end(row) > block]
    for row in [*codes, block, *around[::-1]]:
        named = layout.attribute(row, "data-lang") or layout.attribute(row, "data-language")
        if found := _LANGUAGE_CLASS.search(f"lang-{named} {layout.attribute(row, 'class')}"):
            return found[1]
    # GitHub writes <pre lang="c"><code>. With no <code>, that is the language of the prose.
    named = layout.attribute(block, "lang")
    return named if codes and re.fullmatch(r"[\w+#]+", named) else ""


def _holds_only_numbers(layout: Layout, top: int) -> bool:
    for row in range(top + 1, layout.rows.end(top)):
        if layout.roles[row] <= KEPT_TEXT and not _LINE_NUMBERS.fullmatch(layout.rows.text(row)):
            return False
        if (
            row > top + _SMALL
            and layout.hinted_kinds(row) & LINE_NUMBER
            and layout.rows.end(row) - row > _SMALL
        ):
            return False  # It is judged by itself, and deep nests of them stay linear.
    return True


def _starts_a_line(layout: Layout, row: int) -> bool:
    """Whether no code comes before an element on its line. A padded number may be a token."""
    if row not in layout.styles and not layout.attribute(row, "aria-hidden"):
        return True
    for before in range(row - 1, max(row - _SMALL, -1), -1):
        if layout.roles[before] <= KEPT_TEXT:
            return layout.rows.text(before).endswith("\n")
        if layout.roles[before] > HIDDEN or layout.kinds.get(before, 0) & CODE_LINE:
            break
    return True


def _counts_up(layout: Layout, top: int) -> bool:
    words = " ".join([layout.rows.text(row) for row in layout.strings(top)]).split()
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 10]
    # Pygments can show every fifth number.
    steps = {numbers[at] - numbers[at - 1] for at in range(1, len(numbers))}
    return len(numbers) == len(words) and len(steps) <= 1 and all(step > 0 for step in steps)


def _hide_if_gutter(layout: Layout, block: int) -> bool:
    """Hide a cell whose <pre> only counts the lines of the <pre> in the next cell."""
    rows = layout.rows
    for cell in range(block - 1, max(block - 6, 0), -1):
        if layout.roles[cell] == CELL and rows.end(cell) >= rows.end(block):
            stop = min(rows.end(rows.parent(cell)), rows.end(cell) + 8)
            if not rows.named({"pre"}, rows.end(cell), max(stop, rows.end(cell))):
                return False
            is_first = not rows.named({"td", "th"}, rows.parent(cell), cell)
            if is_first and _counts_up(layout, cell):
                layout.hide(cell, rows.end(cell))
                return True
            break
    return False


def _innermost_block(layout: Layout, block: int) -> int:
    """Where a <pre> frames a title bar and a <code>, make that <code> the block."""
    rows = layout.rows
    codes = rows.named({"code"}, block + 1, rows.end(block))
    if len(codes) != 1 or not block < codes[0] - 1 or rows.name(block) != "pre":
        return block
    code = codes[0]
    has_title = False
    for child in range(block + 1, code):
        is_bar = layout.roles[child] == BLOCK and rows.end(child) <= code
        if is_bar and rows.end(child) - child <= _SMALL and layout.joined_strings(child).strip():
            has_title = True
    if not has_title or any(
        rows.text(at).strip() for at in layout.strings(block) if at >= rows.end(code)
    ):
        return block
    rows.rename(block, "div")
    rows.rename(code, "pre")
    layout.roles[code] = BLOCK
    return code


def _set_lines(layout: Layout, block: int) -> None:
    """Make each element that stands for a line give exactly one."""
    rows, roles, stop = layout.rows, layout.roles, layout.rows.end(block)
    if rows.named(_TABLE_PARTS, block, stop):
        for row in layout.strings(block):
            if not rows.text(row).strip() and _is_between_blocks(layout, row, block):
                roles[row] = HIDDEN
    #: The rows before which a line ends.
    line_ends: set[int] = set()
    for row in range(block + 1, stop):
        role = roles[row]
        if role == KEPT_TEXT:
            if "\xa0" in (text := rows.text(row)):  # Some highlighters indent with these.
                rows.set_text(row, _INDENTATION.sub(lambda found: " " * len(found[0]), text))
            if row in line_ends:
                rows.set_text(row, rows.text(row).removeprefix("\n"))
            continue
        if role < INLINE or role == HIDDEN or role == LINE_BREAK:
            continue
        end = rows.end(row)
        is_line = _is_line(layout, row)
        if (
            is_line
            and role == INLINE
            and (row in line_ends or (end < stop and _is_line(layout, end)))
        ):
            role = roles[row] = BLOCK
        if role >= CELLS:
            follows_a_line = row in line_ends or (row - 1 in line_ends and not rows.is_tag(row - 1))
            is_line = is_line or follows_a_line
            line_ends.add(end)
            if end - row <= _SMALL and _is_blank_line(layout, row, is_line):
                layout.hide(row, end)
                roles[row] = LINE_BREAK


def _is_line(layout: Layout, row: int) -> bool:
    if layout.kinds.get(row, 0) & CODE_LINE:
        return True
    return layout.rows.name(row) == "tr" or layout.rows.has_attribute(row, "data-line")


def _is_blank_line(layout: Layout, row: int, is_line: bool) -> bool:
    text = layout.joined_strings(row)
    return (is_line or text == "\n") and text in ("", "\n", " ", "\xa0")


def _is_between_blocks(layout: Layout, row: int, block: int) -> bool:
    """Whether some white space only indents the markup of a table of lines."""
    above = layout.rows.parent(row)
    if layout.rows.name(above) in _TABLE_PARTS or layout.roles[above] == CELLS:
        return True
    return above == block and bool(layout.kinds.get(block, 0) & CODE_TABLE)
