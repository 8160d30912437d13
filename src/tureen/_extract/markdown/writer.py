"""Walk a view once, and write it as GitHub-flavoured Markdown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tureen._core import Visitor
from tureen._extract.images import image_address
from tureen._extract.markdown import syntax
from tureen._extract.markdown.blocks import MAX_DEPTH, Blocks, Container, List
from tureen._extract.markdown.emphasis import EMPHASIS, STRONG, STRUCK
from tureen._extract.markdown.inline import (
    BREAK,
    CODE,
    VERBATIM,
    Link,
    Run,
    inline_markdown,
    trimmed,
)
from tureen._extract.markdown.tables import Arranged, data_grid
from tureen._extract.players import player_link
from tureen._extract.tables.grid import TABLE_PARTS
from tureen._extract.text.writer import visible_text
from tureen._extract.view.code import code_language
from tureen._extract.view.layout import Formula
from tureen._extract.view.lists import Numbering
from tureen._extract.view.roles import (
    BLOCK,
    BOX,
    CODE_BLOCKS,
    HEADINGS,
    HIDDEN,
    INLINE,
    KEPT_TEXT,
    LINE_BREAK,
    LISTS,
    PLAYERS,
    TEXT,
)
from tureen._extract.view.spaces import collapse
from tureen._extract.view.view import View

if TYPE_CHECKING:
    from tureen.element import Tag

_MARKS: Final = {
    **dict.fromkeys(["b", "strong", "dt"], STRONG),
    **dict.fromkeys(["em", "i"], EMPHASIS),
    **dict.fromkeys(["del", "s", "strike"], STRUCK),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], CODE),
}
# Scripts and styles are seen only when they are the tag that was asked for.
_CODE_BLOCKS: Final = CODE_BLOCKS | {"script", "style"}
_STRUCTURES: Final = HEADINGS.union(LISTS, _CODE_BLOCKS, "blockquote dd dl dt hr li table".split())
_MEANINGFUL: Final = _STRUCTURES | {"a", "img", *_MARKS, *PLAYERS}
# How many rows into a <code> its first text may be.
_NEARBY: Final = 6
_ICON_ROWS: Final = 16


def to_markdown(tag: Tag, skip: str | None = None, links: bool = True, images: bool = True) -> str:
    view = View(tag, skip)
    if view.rows.name(0) in TABLE_PARTS:
        view.rows.rename(0, "table")
    writer = _Writer(view, links, images)
    if writer.enter(0):
        view.rows.visit(writer)
        writer.leave(0)
    writer.end_block()
    return writer.blocks.markdown()


class _Outside:
    """What held before an element started, and holds again at its end."""

    def __init__(self, row: int, writer: _Writer) -> None:
        self.row = row
        self.marks = writer.marks
        self.suspended = writer.suspended
        self.link = writer.link
        self.open_list = writer.open_list
        self.depth = len(writer.blocks.containers)


class _Writer(Visitor):
    """Gathers runs of text, and makes a block of them at each block's edge."""

    def __init__(self, view: View, links: bool, images: bool) -> None:
        self.view = view
        self._links = links
        self._images = images
        self._spent_on_targets: dict[str, int] = {}
        #: The marks that a style has turned off, and that one further in may turn on again.
        self.suspended = 0
        #: Whether a word must not join the alt text that has just been written.
        self._after_alt_text = False
        self.blocks = Blocks()
        self.marks = 0
        self.link: Link | None = None
        #: The list that an <li> would join, or None outside one.
        self.open_list: List | None = None
        self._runs: list[Run] = []
        #: A cell is one line, so all of its structure becomes spaces.
        self._is_cell = False
        self._has_items = False
        self._heading_level = 0
        self._stray_items = List()
        self._outsides: list[_Outside] = []
        #: The tables whose end is still to come.
        self._tables: dict[int, Arranged] = {}

    def text(self, row: int) -> None:
        role = self.view.roles[row]
        if role == TEXT:
            text = self.view.rows.text(row)
            if self._after_alt_text:
                text = " " + text if text[:1].isalnum() else text
                self._after_alt_text = False
            if self._runs or not text.isspace():
                self._runs.append((text, self.marks, self.link))
        elif role == KEPT_TEXT:
            self._add_lines(self.view.rows.text(row))

    def enter(self, row: int) -> bool:
        view = self.view
        role, name = view.roles[row], view.rows.name(row)
        if role == HIDDEN:
            return False
        if role == LINE_BREAK:
            self._add_break()
            return True
        is_meaningful = name in _MEANINGFUL
        is_structure = is_meaningful and name in _STRUCTURES
        if role != INLINE or is_structure:
            self._edge(role)
        if view.stand_ins and row in view.stand_ins:
            if row in view.formulas:
                self._add_formula(view.formulas[row])
                return True
            if name != "img":
                self._runs.append((view.stand_ins[row], self.marks, self.link))
        style = view.styles.get(row) if is_meaningful or self.marks or self.suspended else None
        if not is_meaningful and style is None:
            return True
        is_code = (is_structure and name in _CODE_BLOCKS) or (
            name == "code" and self._is_code_block(row)
        )
        if is_code and not self._is_cell:
            self._add_code(row)
            return False
        if name == "img":
            self._add_image(row)
            return True
        self._outsides.append(_Outside(row, self))
        if name == "a":
            self._start_link(row)
        elif is_structure:
            self._start_structure(row, name)
        elif name in PLAYERS:
            self._add_player(row)
        mark = _MARKS.get(name, 0)
        if style is None:
            self.marks |= mark
            return True
        is_off = (
            style.inherits_weight if mark == STRONG else style.is_undecorated and mark == STRUCK
        )
        self.marks |= (0 if is_off else mark) | (STRUCK if style.is_struck else 0)
        self._restyle(STRONG, style.is_bold)
        self._restyle(EMPHASIS, style.is_italic)
        return True

    def _restyle(self, mark: int, is_on: bool | None) -> None:
        if is_on is False:
            self.suspended |= self.marks & mark
            self.marks &= ~mark
        elif is_on:
            self.marks |= self.suspended & mark

    def _start_link(self, row: int) -> None:
        view = self.view
        if self._links and (href := view.rows.attribute(row, "href")):
            if target := syntax.target(href, view.attribute(row, "title")):
                self.link = Link(target, self.marks, self._spent_on_targets)
                if (label := _icon_label(view, row)) and not href.startswith("#"):
                    icon = f"[]({syntax.target(href, label)})"
                    self._runs.append((icon, self.marks | VERBATIM, None))

    def _add_player(self, row: int) -> None:
        label, address = player_link(self.view.rows, row)
        if self._links and (target := syntax.target(address, "")):
            link = self.link or Link(target, self.marks, self._spent_on_targets)
            self._runs += (" ", 0, None), (label, self.marks, link), (" ", 0, None)

    def _add_formula(self, formula: Formula) -> None:
        if formula.tex:
            is_display = formula.is_display and not self._is_cell and not self._heading_level
            self._runs.append(
                (syntax.formula(formula.tex, is_display), self.marks | VERBATIM, self.link)
            )
        elif formula.text:
            self._runs.append((formula.text, self.marks, self.link))

    def leave(self, row: int) -> None:
        role = self.view.roles[row]
        if self._outsides and self._outsides[-1].row == row:
            outside = self._outsides.pop()
            self.marks, self.suspended, self.link = outside.marks, outside.suspended, outside.link
            if self.view.rows.name(row) in _STRUCTURES:
                role, self.open_list = BLOCK, outside.open_list
                if not self._is_cell:
                    self._end_structure(outside)
        if role != INLINE and role != LINE_BREAK:
            self._edge(role)

    def end_block(self) -> None:
        """Write the runs so far as a paragraph or a heading."""
        if self._runs and (text := self._take_runs()):
            if self._heading_level:
                self.blocks.add(syntax.heading(self._heading_level, text))
            else:
                self.blocks.add(syntax.escape_line_starts(text), is_paragraph=True)

    def _take_runs(self) -> str:
        text = inline_markdown(self._runs)
        self._runs.clear()
        return text

    def _edge(self, role: int) -> None:
        """The start or end of a box, or of a block that Markdown has no syntax for."""
        if not self._runs:
            return
        if role == BOX:
            self._runs.append((" ", self.marks & ~CODE, self.link))
        elif self._is_cell or self._heading_level:
            self._runs.append((" ", self.marks, self.link))
        else:
            self.end_block()

    def _add_break(self) -> None:
        runs = self._runs
        while runs and runs[-1][0].isspace():
            runs.pop()
        if self._is_cell or self._heading_level or (runs and runs[-1][1] & BREAK):
            self._edge(BLOCK)
        elif runs:
            runs.append(("", self.marks | BREAK, self.link))

    def _add_lines(self, text: str) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self._add_break()
            if line:
                self._runs.append((line, self.marks, self.link))

    def _add_image(self, row: int) -> None:
        view = self.view
        words = view.stand_ins.get(row) or collapse(view.attribute(row, "alt"))
        address = image_address(view.rows, row) if self._images else None
        target = syntax.target(address or "", view.attribute(row, "title"))
        if target or (words and self._images):
            image = f"![{syntax.escape(words)}]({target})"
            self._runs.append((image, self.marks | VERBATIM, self.link))
        elif words:
            self._after_alt_text = words[0].isalnum()
            if self._after_alt_text and self._runs and self._runs[-1][0][-1:].isalnum():
                words = " " + words
            self._runs.append((words, self.marks, self.link))

    def _add_code(self, row: int) -> None:
        self.end_block()
        self._heading_level = 0
        if (code := visible_text(self.view, row)).strip():
            self.blocks.add(syntax.code_block(code, code_language(self.view, row)))

    def _start_structure(self, row: int, name: str) -> None:
        if self._is_cell:
            self.marks |= CODE if name in _CODE_BLOCKS else 0
        else:
            self.end_block()
            self._heading_level = int(name[1]) if name in HEADINGS else 0
        if name == "li" or name == "dt":
            self._start_item(row)
        elif name in LISTS or name == "dl" or name == "dd":
            # A definition, or a list directly in another, belongs to the item before it.
            inner_list = None if name == "dd" else List(Numbering(self.view, row))
            self._open(self.blocks.last_item(self.open_list), inner_list)
        elif self._is_cell:
            return
        elif name == "blockquote":
            self._open(Container(), None)
        elif name == "table":
            self._start_table(row)
        elif name == "hr":
            # After a bullet, hyphens would make a rule of the whole line.
            self.blocks.add("___" if self.blocks.containers else "---")

    def _end_structure(self, outside: _Outside) -> None:
        self.end_block()
        self._heading_level = 0
        del self.blocks.containers[outside.depth :]
        if outside.row in self._tables:
            table = self._tables.pop(outside.row)
            for title in table.titles:
                self.blocks.add(syntax.escape_line_starts(title), is_paragraph=True)
            if table.rows:
                self.blocks.add(syntax.pipe_table(table.rows))

    def _open(self, container: Container | None, inner_list: List | None) -> None:
        if container and not self._is_cell and len(self.blocks.containers) < MAX_DEPTH:
            self.blocks.containers.append(container)
        self.open_list = inner_list

    def _start_item(self, row: int) -> None:
        of_list, tick = self.open_list or self._stray_items, self.view.ticks.get(row, "")
        label = of_list.numbering.take(row) if of_list.numbering else ""
        if self._is_cell:
            # Its words must not run into those of the item before it.
            bullet = "•" if self._has_items and self._runs else ""
            if start := f"{label + '.' if label else bullet} {tick}".strip():
                self._runs.append((f" {start} ", 0, None))
            self._has_items = True
        self._open(of_list.new_item(label, tick), None)

    def _start_table(self, row: int) -> None:
        if grid := data_grid(self.view, row):
            self._is_cell = True
            table = Arranged(grid, self._write_cells)
            self._is_cell = False
            if table.is_padding:
                return
            self._tables[row] = table
            # The walk goes on through what is not in a cell, so a caption comes first.
            for cell in grid.cells():
                self.view.roles[cell.source] = HIDDEN

    def _write_cells(self, cells: list[int]) -> str:
        """Write a cell, or a number's cell and its signs' cells with nothing between them."""
        joined: list[Run] = []
        self._has_items = False
        for cell in cells:
            self.view.rows.visit(self, cell)
            if len(cells) > 1:
                joined += trimmed(self._runs)
                self._runs.clear()
        self._runs += joined
        return self._take_runs() if self._runs else ""

    def _is_code_block(self, row: int) -> bool:
        """Whether a <code> that no <pre> of the view holds keeps its lines apart all the same."""
        view = self.view
        if row and view.roles[row] == INLINE:
            return False
        return KEPT_TEXT in view.roles[row : min(view.rows.end(row), row + _NEARBY)]


def _icon_label(view: View, link: int) -> str:
    """What a link that shows neither words nor an image is called, or ""."""
    rows, stop = view.rows, view.rows.end(link)
    if stop - link > _ICON_ROWS:
        return ""
    title = ""
    for row in range(link, stop):
        role = view.roles[row]
        if role <= KEPT_TEXT:
            if rows.text(row).strip():
                return ""
        elif role != HIDDEN and (rows.name(row) == "img" or row in view.stand_ins):
            return ""
        elif rows.name(row) == "title" and rows.end(row) == row + 2 and not rows.is_tag(row + 1):
            title = rows.text(row + 1).strip()
    if rows.has_attribute(link, "class"):  # A style sheet draws the icon.
        title = title or view.attribute(link, "title")
    return view.attribute(link, "aria-label") or title
