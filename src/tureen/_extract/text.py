"""Text as a reader sees it, after the standard's `innerText` (HTML, 3.2.7)."""

from itertools import compress
from operator import not_

from tureen._extract.roles import (
    BOX,
    CELL,
    CELLS,
    HIDDEN,
    INLINE,
    KEPT_TEXT,
    LINE_BREAK,
    PARAGRAPH,
    TEXT,
)
from tureen._extract.visibility import View, collapse
from tureen._support import ASCII_SPACES

_ONLY_TEXT = [TEXT]
_WITHIN_A_LINE = frozenset({TEXT, INLINE})


def visible_text(view: View, top: int = 0) -> str:
    """The text inside one row of a view."""
    start, stop = top + 1, top + view.sizes[top]
    roles = view.roles[start:stop]
    # Most cells and links are one line of text, which needs no walk.
    if roles == _ONLY_TEXT:
        return collapse(view.values[start])
    if _WITHIN_A_LINE.issuperset(roles):
        return collapse("".join(compress(view.values[start:stop], map(not_, roles))))
    return "".join(text_by_row(view, top))


def text_by_row(view: View, top: int = 0) -> list[str]:
    """What each row from `top` on adds to the text, with the white space that comes before it."""
    roles, values, sizes = view.roles, view.values, view.sizes
    stop = end = top + sizes[top]
    pieces = [""] * (stop - top)
    stack: list[tuple[int, int]] = []
    # White space is owed until more text comes, so that none is left at the edges.
    newlines = 0  # One for each <br>.
    margin = 0  # The most newlines that the edges of blocks have asked for.
    space = False
    in_line = False  # Whether the line or the cell has text that a space could follow.
    at_cell_edge = after_cell = False
    last = 0  # The last row that wrote something.
    row = top + 1
    while row < stop:
        if row >= end:
            opened, end = stack.pop()
            role = roles[opened]
            if role == CELL:
                if last >= opened:
                    newlines = margin = 0
                space = at_cell_edge = after_cell = True
                continue
        else:
            role = roles[row]
            if role == INLINE:
                row += 1
                continue
            if role <= KEPT_TEXT:
                raw = text = values[row]
                ends_in_space = False
                # Most text has nothing to collapse inside it, and this saves a call for each.
                if role == TEXT:
                    text = raw.strip(ASCII_SPACES)
                    if text is not raw and raw:
                        space = space or raw[0] in ASCII_SPACES
                        ends_in_space = raw[-1] in ASCII_SPACES
                    if "  " in text or not text.isprintable():
                        text = collapse(text)
                if text:
                    if newlines or margin:
                        pieces[row - top] = "\n" * (newlines + margin) + text if last else text
                        newlines = margin = 0
                    else:
                        pieces[row - top] = " " + text if space and in_line else text
                    space = ends_in_space
                    in_line = text[-1] != "\n"
                    at_cell_edge = after_cell = False
                    last = row
                row += 1
                continue
            if role == HIDDEN:
                row += sizes[row]
                continue
            row += 1
            if role == LINE_BREAK:
                if not at_cell_edge:
                    newlines, margin = newlines + margin + 1, 0
                continue
            stack.append((row - 1, end))
            end = row - 1 + sizes[row - 1]
            if role == CELL:
                if after_cell:
                    pieces[row - 1 - top] = "\n" * (newlines + margin) + "\t" if last else "\t"
                    newlines, margin, last, in_line = 0, 0, row - 1, False
                space, at_cell_edge, after_cell = True, True, False
                continue
        # What follows holds at both edges of an element.
        if role == BOX:
            space = True
            continue
        if role == CELLS and after_cell:
            at_cell_edge = after_cell = False
        if not at_cell_edge:
            margin = 2 if role == PARAGRAPH else margin or 1
    return pieces
