"""Give each row its role, from its name, its attributes and what it inherits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tureen._core import DROP_FIRST_NEWLINE, Rows, Visitor, attribute_of, parent
from tureen._extract.images import stands_alone
from tureen._extract.players import player_link
from tureen._extract.view.conventions import (
    BY_NAME,
    BY_ROLE,
    CODE_BLOCK,
    CODE_TABLE,
    INDENTED,
    LINE_NUMBER,
    LOWERED,
    RAISED,
    SELF_CONTAINED,
    STATES_OF_ITEMS,
    TASK,
    TEX,
    kinds_of_classes,
)
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import (
    BLOCK,
    BOX,
    CELL,
    CELLS,
    CODE_BLOCKS,
    DISPLAY_ROLES,
    HIDDEN,
    INLINE,
    KEEP_SPACES,
    KEPT_TEXT,
    LINE_BREAK,
    PLAYERS,
    ROLES,
    SVG_ROLES,
    TEXT,
    is_text,
)
from tureen._extract.view.spaces import collapse
from tureen._extract.view.styles import Style
from tureen._support import plain_newlines

if TYPE_CHECKING:
    from tureen.element import Tag

# What a row inherits, as bits.
_KEEPS_LINES: Final = 1
_KEEPS_SPACES: Final = 2
_INVISIBLE: Final = 4
_IN_SVG: Final = 8
_IN_CODE: Final = 16
_SPACING_BITS: Final = _KEEPS_LINES | _KEEPS_SPACES
#: This one holds for children alone.
_IS_ITEM: Final = 32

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
_PASSED_ON: Final = {
    **dict.fromkeys(KEEP_SPACES, _SPACING_BITS),
    **dict.fromkeys(CODE_BLOCKS, _SPACING_BITS | _IN_CODE),
    "svg": _IN_SVG,
}
# The role of these depends on more than their name.
_IT_DEPENDS: Final = PLAYERS | {"amp-img", "dialog", "noscript", "script", "title"}
_FEW_ROWS: Final = 16
# These and scripts are a seventh of a page's tags, and their attributes need not be read.
_WORDLESS: Final = frozenset("link meta source circle path polygon rect use".split())
_SPECIAL_NAMES: Final = _IT_DEPENDS.union(_WORDLESS, _PASSED_ON, BY_NAME)


def assign_roles(layout: Layout, tag: Tag, foreign: set[int], skipped: set[int]) -> None:
    """Fill in the roles, kinds and styles. `foreign` elements' attributes are not HTML's."""
    # A table is read by itself. That also saves working out every parent in the document.
    around = 0 if layout.rows.name(0) == "table" else _inherited_from_above(tag)
    if around & _IN_CODE:
        layout.add_kinds(0, CODE_BLOCK)
    cascade = _Cascade(layout, around, foreign, skipped)
    if cascade.enter(0):
        layout.rows.visit(cascade)


class _Cascade(Visitor):
    def __init__(self, layout: Layout, around: int, foreign: set[int], skipped: set[int]) -> None:
        self._layout = layout
        self._rows = layout.rows
        self._roles = layout.roles
        self._foreign = foreign
        self._skipped = skipped
        self._inherited = [around]
        self._text_class: type | None = None
        self._class_kinds: dict[str, int] = {}
        self._styles: dict[str, Style] = {}

    def enter(self, row: int) -> bool:
        rows = self._rows
        name = rows.name(row)
        above = self._inherited[-1]
        inherited = above & ~_IS_ITEM
        role, kinds = ROLES.get(name, INLINE), 0
        is_opaque = False
        if name in _SPECIAL_NAMES:
            if name in _WORDLESS and row and rows.end(row) == row + 1:
                return False
            is_opaque = name == "amp-img" or (name in PLAYERS and row > 0)
            role, kinds = self._role_in_context(row, name, role), BY_NAME.get(name, 0)
            inherited |= _PASSED_ON.get(name, 0)
            if name == "script" and role == INLINE:
                kinds = TEX
        if above & _IN_SVG:
            role = SVG_ROLES.get(name, role)
        if role == HIDDEN and row:
            return False
        if not (self._foreign and row in self._foreign):
            kinds |= self._kinds_by_attributes(row, name, role)
            if above & _IN_CODE and _is_unspoken_number(rows, row):
                kinds |= LINE_NUMBER
            display = ""
            if source := rows.attribute(row, "style"):
                style = self._style(row, source)
                display = style.display
                inherited = _styled(inherited, style, name, row == 0 or name in _NEVER_HIDDEN)
                kinds |= _kinds_by_style(style, role, above)
                if style.is_struck and name in ("span", "font", "div", "p"):
                    rows.rename(row, "s")
            if not display and _has_hidden(rows, row):
                display = "none"
            if display and row and name not in _NEVER_HIDDEN:
                role = _displayed(role, display)
        if above & _IS_ITEM and (role == INLINE or role == BOX):
            role = BLOCK
        if inherited & _INVISIBLE:
            kinds = 0
            if role == LINE_BREAK or name == "img" or name in PLAYERS:
                role = HIDDEN
        if role == HIDDEN:
            if row:
                return False
            role = BLOCK
        if self._skipped and row in self._skipped:
            self._skip(row, role)
            return False
        if kinds:
            if kinds & CODE_TABLE and not above & _IN_CODE and self._is_code_table(row):
                rows.rename(row, "pre")
                kinds |= CODE_BLOCK
                inherited |= _PASSED_ON["pre"]
            self._layout.add_kinds(row, kinds)
        self._roles[row] = role
        if is_opaque:
            return False
        self._inherited.append(inherited)
        return True

    def _role_in_context(self, row: int, name: str, role: int) -> int:
        rows = self._rows
        if name == "amp-img":
            rows.rename(row, "img")
        elif name in PLAYERS and row:
            return INLINE if player_link(rows, row)[1] else HIDDEN
        elif name == "dialog" and not rows.has_attribute(row, "open"):
            return HIDDEN
        elif name == "title" and rows.name(0) == "head":
            return BLOCK
        elif name == "script" and row:
            if (rows.attribute(row, "type") or "").startswith("math/tex"):
                return INLINE
        elif name == "noscript" and row and rows.end(row) - row < _FEW_ROWS:
            has_words = any(
                not rows.is_tag(at) and rows.text(at).strip() for at in range(row, rows.end(row))
            )
            if not has_words and stands_alone(rows, row):
                return INLINE
        return role

    def _kinds_by_attributes(self, row: int, name: str, role: int) -> int:
        purpose = self._rows.attribute(row, "role") if role < BLOCK else None
        kinds = BY_ROLE.get(purpose, 0) if purpose else 0
        if classes := self._rows.attribute(row, "class"):
            known = self._class_kinds.get(classes)
            if known is None:
                known = self._class_kinds[classes] = kinds_of_classes(classes)
            kinds |= known
        if name == "li" and any(self._rows.has_attribute(row, key) for key in STATES_OF_ITEMS):
            kinds |= TASK
        return kinds

    def _style(self, row: int, source: str) -> Style:
        style = self._styles.get(source)
        if style is None:
            style = self._styles[source] = Style(source)
        self._layout.styles[row] = style
        return style

    def _is_code_table(self, row: int) -> bool:
        """SyntaxHighlighter gives its class to a plain <pre>, too, until its script has run."""
        stop = min(self._rows.end(row), row + _FEW_ROWS)
        return bool(self._rows.named({"tr"}, row, stop))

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
            self._layout.skipped_cells.add(row)
        elif role >= BLOCK or self._rows.name(row) == "table":
            # An empty block stays, or the words on either side of it would run together.
            self._rows.rename(row, "div")
            self._roles[row] = BLOCK
        elif role == LINE_BREAK:
            self._roles[row] = BOX


def _has_hidden(rows: Rows, row: int) -> bool:
    """The browser's search, or a click, opens what is hidden "until-found" (HTML, 6.1)."""
    hidden = rows.attribute(row, "hidden")
    return hidden is not None and hidden.lower() != "until-found"


def _is_unspoken_number(rows: Rows, row: int) -> bool:
    if rows.end(row) != row + 2 or rows.attribute(row, "aria-hidden") != "true":
        return False
    return not rows.is_tag(row + 1) and rows.text(row + 1).strip().isdecimal()


def _kinds_by_style(style: Style, role: int, above: int) -> int:
    kinds = LINE_NUMBER if style.is_set_apart and above & _IN_CODE else 0
    if role != INLINE:
        return kinds
    if style.shift:
        return kinds | (RAISED if style.shift > 0 else LOWERED)
    return (
        kinds | (INDENTED if style.is_indented else 0) | (SELF_CONTAINED if style.is_moved else 0)
    )


def _displayed(role: int, display: str) -> int:
    """The role that a value of `display` gives to an element."""
    wanted = DISPLAY_ROLES.get(display, role)
    if wanted == HIDDEN:
        return HIDDEN
    if role in (HIDDEN, LINE_BREAK, CELL, CELLS) or (wanted == BLOCK and role >= BLOCK):
        return role
    return BOX if wanted == INLINE and role == BOX else wanted


def _styled(inherited: int, style: Style, name: str, is_always_seen: bool) -> int:
    """What an element with a `style` attribute passes on."""
    if style.white_space in _SPACING:
        inherited = inherited & ~_SPACING_BITS | _SPACING[style.white_space]
    if is_always_seen and not inherited & _IN_CODE:
        return inherited
    if style.visibility in _VISIBILITY and not is_always_seen:
        inherited = inherited & ~_INVISIBLE | _VISIBILITY[style.visibility]
    if style.display in _ITEMS_ARE_BLOCKS:
        # In code, a flex box is one line, and a grid is a list of them.
        if not inherited & _IN_CODE or (style.display == "grid" and name in ("pre", "code")):
            inherited |= _IS_ITEM
    return inherited


def _inherited_from_above(tag: Tag) -> int:
    """The spacing that a tag inherits, as <code> does inside <pre>."""
    above = parent(tag)
    while above is not None:
        passed_on = _PASSED_ON.get(above.name, 0) & ~_IN_SVG
        source = attribute_of(above, "style")
        if source and "white-space" in source.lower():
            white_space = Style(source).white_space
            if white_space in _SPACING:
                return passed_on & _IN_CODE | _SPACING[white_space]
        if passed_on:
            return passed_on
        above = parent(above)
    return 0
