"""Text as a reader sees it, after the standard's `innerText` (HTML, 3.2.7)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tureen._core import Visitor
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import (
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
from tureen._extract.view.spaces import collapse
from tureen._extract.view.view import View
from tureen._support import ASCII_SPACES

if TYPE_CHECKING:
    from tureen.element import Tag


def to_text(tag: Tag, skip: str | None = None) -> str:
    return visible_text(View(tag, skip))


def visible_text(view: Layout, top: int = 0) -> str:
    """The text inside one row of a view."""
    is_one_string = view.rows.end(top) == top + 2 and view.roles[top + 1] == TEXT
    if is_one_string and not view.ticks:  # Most cells.
        return collapse(view.rows.text(top + 1))
    if view.stand_ins and top in view.stand_ins:
        return view.stand_ins[top]
    writer = TextWriter(view)
    if top in view.ticks:
        writer.enter(top)
    view.rows.visit(writer, top)
    return "".join(writer.pieces)


class TextWriter(Visitor):
    """White space is owed until more text comes, so that none is left at the edges.

    Attributes:
        pieces: The text, each piece with the white space that comes before it.
        sources: The row that each piece came from.
    """

    def __init__(self, view: Layout) -> None:
        self.pieces: list[str] = []
        self.sources: list[int] = []
        self._rows = view.rows
        self._roles = view.roles
        self._stand_ins = view.stand_ins
        self._ticks = view.ticks
        #: The newlines that are owed, and those that the text already ends with.
        self._newlines = 0
        self._written_newlines = 0
        self._space = False
        #: Whether the line or the cell has text that a space could follow.
        self._in_line = False
        self._at_cell_edge = False
        self._after_cell = False

    def enter(self, row: int) -> bool:
        role = self._roles[row]
        if role == LINE_BREAK:
            if not self._at_cell_edge:
                self._newlines += 1
        elif role == CELL:
            if self._after_cell:
                self._space = False
                self._write(row, "\t")
                self._in_line = False
            self._space, self._at_cell_edge, self._after_cell = True, True, False
        elif role > HIDDEN:
            self._edge(role)
        elif role == HIDDEN:
            return False
        if self._stand_ins and (text := self._stand_ins.get(row)):
            self._write(row, text)
        elif self._ticks and row in self._ticks:
            self._write(row, self._ticks[row])
            self._space = self._at_cell_edge = True  # The item's first block stays on this line.
        return True

    def leave(self, row: int) -> None:
        role = self._roles[row]
        if role == CELL:
            if self.sources and self.sources[-1] >= row:
                self._newlines = 0
            self._space = self._at_cell_edge = self._after_cell = True
        elif role != INLINE and role != LINE_BREAK:
            self._edge(role)

    def text(self, row: int) -> None:
        role = self._roles[row]
        if role > KEPT_TEXT or not (raw := self._rows.text(row)):
            return
        if role == KEPT_TEXT:
            self._write(row, raw)
            return
        if raw[0] in ASCII_SPACES:
            self._space = True
            if len(raw) == 1:  # As between most tags.
                return
        if text := collapse(raw):
            self._write(row, text)
            self._space = raw[-1] in ASCII_SPACES

    def _edge(self, role: int) -> None:
        """The start or end of a box or a block."""
        if role == BOX:
            self._space = True
            return
        if role == CELLS and self._after_cell:
            self._at_cell_edge = self._after_cell = False
        if not self._at_cell_edge:
            # A line that <br> or a newline has ended needs no second end.
            wanted = (2 if role == PARAGRAPH else 1) - self._written_newlines
            self._newlines = max(self._newlines, wanted)

    def _write(self, row: int, text: str) -> None:
        if self._newlines:
            if self.pieces:
                text = "\n" * self._newlines + text
            self._newlines = 0
        elif self._space and self._in_line:
            text = " " + text
        self.pieces.append(text)
        self.sources.append(row)
        self._in_line = not text.endswith("\n")
        self._written_newlines = 0 if self._in_line else 2 if text.endswith("\n\n") else 1
        self._space = self._at_cell_edge = self._after_cell = False
