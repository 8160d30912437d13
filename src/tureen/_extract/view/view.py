"""A subtree as a browser lays it out: which rows are seen, and in what role."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tureen._core import DROP_FIRST_NEWLINE, Rows, Visitor, attribute_of, parent
from tureen._extract.view.implied_ends import end_unclosed
from tureen._extract.view.roles import (
    BLOCK,
    BOX,
    CELL,
    CELLS,
    DISPLAY_ROLES,
    HIDDEN,
    INLINE,
    KEEP_SPACES,
    KEPT_TEXT,
    LINE_BREAK,
    ROLES,
    SVG_ROLES,
    TEXT,
    is_text,
    parse_style,
)
from tureen._extract.view.spaces import collapse
from tureen._extract.view.xml_layout import rename_as_html
from tureen._support import plain_newlines

if TYPE_CHECKING:
    from tureen.element import Tag

# What a row inherits, as bits.
_KEEPS_LINES: Final = 1
_KEEPS_SPACES: Final = 2
_INVISIBLE: Final = 4
_IN_SVG: Final = 8
_SPACING_BITS: Final = _KEEPS_LINES | _KEEPS_SPACES
#: This one holds for children alone.
_IS_ITEM: Final = 16

_SPACING: Final = {
    **dict.fromkeys(["normal", "nowrap"], 0),
    **dict.fromkeys(["pre", "pre-wrap", "break-spaces"], _SPACING_BITS),
    "pre-line": _KEEPS_LINES,
}
_VISIBILITY: Final = {"visible": 0, "hidden": _INVISIBLE, "collapse": _INVISIBLE}
_ITEMS_ARE_BLOCKS: Final = frozenset({"flex", "grid", "inline-flex", "inline-grid"})
# A page that hides all of itself is waiting for a script to show it. The rest are void elements,
# which lxml fills with the text that follows them.
_NEVER_HIDDEN: Final = frozenset({"html", "body", "embed", "keygen", "source", "track", "wbr"})


class View:
    """A subtree's rows, with a role for each. Row 0 is seen, whatever it is.

    Names are in lower case, unclosed elements are ended, and kept text has plain newlines.

    Attributes:
        roles: Each row's role. All that is inside a hidden row is hidden too.
        skipped_cells: The cells that `skip` hid. Each still has its place in a table's grid.
    """

    def __init__(self, tag: Tag, skip: str | None = None) -> None:
        rows = Rows(tag)
        self.rows = rows
        self.roles = [HIDDEN] * len(rows)
        self.skipped_cells: set[int] = set()
        foreign = rename_as_html(rows) if rows.traits(0).dialect.is_xml else set()
        present = rows.distinct_names()
        if capitals := {name for name in present if name != name.lower()}:
            for row in rows.named(capitals):
                rows.rename(row, rows.name(row).lower())
            present = rows.distinct_names()
        end_unclosed(rows, present)
        matches = [] if skip is None or skip == "" else tag.select(skip)
        # A table is read by itself. That also saves working out every parent in the document.
        around = 0 if rows.name(0) == "table" else _spacing_around(tag)
        styler = _Styler(self, around, foreign, {rows.row_of(match) for match in matches})
        styler.enter(0)
        rows.visit(styler)

    def attribute(self, row: int, name: str) -> str:
        """A tag's attribute, or "" if it has none."""
        return self.rows.attribute(row, name) or ""

    def seen_rows(self, start: int, stop: int) -> list[int]:
        return [row for row in range(start, stop) if self.roles[row] != HIDDEN]

    def has_text(self, top: int) -> bool:
        """Whether anything but white space is seen inside a row."""
        for row in range(top + 1, self.rows.end(top)):
            if self.roles[row] <= KEPT_TEXT and self.rows.text(row).strip():
                return True
        return False


class _Styler(Visitor):
    """Gives each row its role."""

    def __init__(self, view: View, around: int, foreign: set[int], skipped: set[int]) -> None:
        self._view = view
        self._rows = view.rows
        self._roles = view.roles
        self._foreign = foreign
        self._skipped = skipped
        self._inherited = [around]
        self._text_class: type | None = None

    def enter(self, row: int) -> bool:
        rows = self._rows
        name = rows.name(row)
        inherited = self._inherited[-1]
        is_item = bool(inherited & _IS_ITEM)
        inherited &= ~_IS_ITEM
        role = ROLES.get(name, INLINE)
        if inherited & _IN_SVG:
            role = SVG_ROLES.get(name, role)
        if name == "svg":
            inherited |= _IN_SVG
        elif name in KEEP_SPACES:
            inherited |= _SPACING_BITS
        elif name == "dialog" and not rows.has_attribute(row, "open"):
            role = HIDDEN
        elif name == "title" and rows.name(0) == "head":
            role = BLOCK
        source = rows.attribute(row, "style")
        is_hidden = rows.has_attribute(row, "hidden")
        if (source or is_hidden) and row not in self._foreign:
            style = parse_style(source or "")
            if style.white_space in _SPACING:
                inherited = inherited & ~_SPACING_BITS | _SPACING[style.white_space]
            if row and name not in _NEVER_HIDDEN:
                if style.visibility in _VISIBILITY:
                    inherited = inherited & ~_INVISIBLE | _VISIBILITY[style.visibility]
                role = _displayed(role, style.display or ("none" if is_hidden else ""))
                if style.display in _ITEMS_ARE_BLOCKS:
                    inherited |= _IS_ITEM
        if is_item and (role == INLINE or role == BOX):
            role = BLOCK
        if inherited & _INVISIBLE and (role == LINE_BREAK or name == "img"):
            role = HIDDEN
        if role == HIDDEN:
            if row:
                return False
            role = BLOCK
        if self._skipped and row in self._skipped:
            self._skip(row, role)
            return False
        self._roles[row] = role
        self._inherited.append(inherited)
        return True

    def leave(self, row: int) -> None:
        self._inherited.pop()

    def text(self, row: int) -> None:
        rows, inherited = self._rows, self._inherited[-1]
        traits = rows.traits(row)
        if traits.node_class is not self._text_class:
            if not is_text(traits.node_class):
                return
            self._text_class = traits.node_class
        if inherited & _INVISIBLE:
            return
        if not inherited & _KEEPS_LINES:
            self._roles[row] = TEXT
            return
        text = plain_newlines(rows.text(row))
        if rows.name(row - 1) in DROP_FIRST_NEWLINE and rows.end(row - 1) > row:
            # Where the parser has not dropped it already (HTML, 13.2.6.4.7).
            if traits.dialect.is_xml is False and not traits.dialect.drops_first_newline:
                text = text.removeprefix("\n")
        if not inherited & _KEEPS_SPACES:
            text = "\n".join([collapse(line) for line in f"<{text}>".split("\n")])[1:-1]
        self._roles[row] = KEPT_TEXT
        rows.set_text(row, text)

    def _skip(self, row: int, role: int) -> None:
        if role == CELL:
            self._view.skipped_cells.add(row)
        elif role >= BLOCK or self._rows.name(row) == "table":
            # An empty block stays, or the words on either side of it would run together.
            self._rows.rename(row, "div")
            self._roles[row] = BLOCK
        elif role == LINE_BREAK:
            self._roles[row] = BOX


def _displayed(role: int, display: str) -> int:
    """The role that a value of `display` gives to an element."""
    wanted = DISPLAY_ROLES.get(display, role)
    if wanted == HIDDEN:
        return HIDDEN
    if role in (HIDDEN, LINE_BREAK, CELL, CELLS) or (wanted == BLOCK and role >= BLOCK):
        return role
    return BOX if wanted == INLINE and role == BOX else wanted


def _spacing_around(tag: Tag) -> int:
    """The spacing that a tag inherits, as <code> does inside <pre>."""
    above = parent(tag)
    while above is not None:
        if style := attribute_of(above, "style"):
            white_space = parse_style(style).white_space
            if white_space in _SPACING:
                return _SPACING[white_space]
        if above.name in KEEP_SPACES:
            return _SPACING_BITS
        above = parent(above)
    return 0
