"""A subtree as a browser lays it out: which rows are seen, and in what role."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING, Any

from tureen._extract.implied_ends import end_before, end_unclosed
from tureen._extract.roles import (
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
    parse_style,
    role_of,
)
from tureen._extract.xml_layout import rename_as_html
from tureen._search.scan import rows_named, rows_where
from tureen._support import plain_newlines
from tureen._tree import walk
from tureen._tree.attributes import value_text
from tureen._tree.dialect import DROP_FIRST_NEWLINE
from tureen._tree.snapshot import Snapshot

if TYPE_CHECKING:
    from tureen.element import Tag

# Values of `white-space`. "" is the usual collapsing.
_SPACING = {"normal": "", "nowrap": "", "pre-line": "lines"}
_SPACING |= dict.fromkeys(["pre", "pre-wrap", "break-spaces"], "all")
_IS_INVISIBLE = {"visible": False, "hidden": True, "collapse": True}
_ITEMS_ARE_BLOCKS = frozenset({"flex", "grid", "inline-flex", "inline-grid"})
# A page that hides all of itself is waiting for a script to show it. The rest are void elements,
# which lxml fills with the text that follows them.
_NEVER_HIDDEN = frozenset({"html", "body", "embed", "keygen", "source", "track", "wbr"})


class View:
    """The columns of a snapshot, with a role for each row. Row 0 is seen, whatever it is.

    Names are in lower case, unclosed elements are ended, and kept text has plain newlines. The
    rows inside a hidden row keep their roles, so a walker must step over them.

    Attributes:
        skipped_cells: The cells that `skip` hid. Each still has its place in a table's grid.
    """

    __slots__ = ("names", "roles", "sizes", "skipped_cells", "snapshot", "table", "values")

    def __init__(self, tag: Tag, skip: Any = None) -> None:
        self.snapshot = Snapshot(tag)
        table = self.table = self.snapshot.table
        if table.traits[0].dialect.is_xml:
            rename_as_html(table)
        present = set(table.names)
        if capitals := {n: n.lower() for n in present if n.__class__ is str and not n.islower()}:
            table.names = list(map(capitals.get, table.names, table.names))
            present = set(table.names)
        names = self.names = table.names
        self.values, self.sizes = table.values, table.sizes
        self.roles = list(map({name: role_of(name) for name in present}.__getitem__, names))
        end_unclosed(names, self.sizes, present)
        self._apply_context(present)
        spacing = self._apply_styles()
        if not KEEP_SPACES.isdisjoint(present):
            for row in rows_where(names, KEEP_SPACES.__contains__, 0, len(names)):
                if self.roles[row] != HIDDEN or not row:
                    spacing.setdefault(row, "all")
        # A table is read by itself. That also saves working out every parent in the document.
        if 0 not in spacing and names[0] != "table" and (inherited := _spacing_around(tag)):
            spacing[0] = inherited
        if spacing:
            self._keep_spaces(spacing)
        self.skipped_cells: set[int] = set()
        if skip is not None and skip != "":
            self._skip(tag, skip)
        if self.roles[0] == HIDDEN:
            self.roles[0] = BLOCK

    def attribute(self, row: int, name: str) -> str:
        """A tag's attribute as one string, or "" if it has none."""
        value = self.values[row].get(name, "")
        return value if value.__class__ is str else value_text(value)

    def seen_rows(self, start: int, stop: int) -> Iterator[int]:
        """The rows of a range that are neither hidden nor inside a hidden row."""
        roles, sizes = self.roles, self.sizes
        while start < stop:
            if roles[start] == HIDDEN:
                start += sizes[start]
            else:
                yield start
                start += 1

    def has_text(self, top: int) -> bool:
        """Whether anything but white space is seen inside a row."""
        rows = self.seen_rows(top + 1, top + self.sizes[top])
        return any(self.roles[row] <= KEPT_TEXT and self.values[row].strip() for row in rows)

    def _apply_context(self, present: set[Any]) -> None:
        """Set the roles that depend on more than a name."""
        names, roles, count = self.names, self.roles, len(self.names)
        if "svg" in present and not present.isdisjoint(SVG_ROLES):
            done = 0
            for svg in rows_named(names, "svg", 0, count):
                start, done = max(svg, done), max(done, svg + self.sizes[svg])
                for row in rows_where(names, SVG_ROLES.get, start, done):
                    roles[row] = SVG_ROLES[names[row]]
        if "dialog" in present:
            for row in rows_named(names, "dialog", 0, count):
                if "open" not in self.values[row]:
                    roles[row] = HIDDEN
        if names[0] == "head":
            for row in rows_named(names, "title", 0, count):
                roles[row] = BLOCK

    def _apply_styles(self) -> dict[int, str]:
        """Apply `hidden` and `style` attributes, and return the rows that set their spacing."""
        names, values, roles = self.names, self.values, self.roles
        spacing: dict[int, str] = {}
        invisible: dict[int, bool] = {}
        # Only text has the role 0.
        not_text = compress(range(len(roles)), roles)
        for row in [row for row in not_text if "style" in values[row] or "hidden" in values[row]]:
            if names[row].__class__ is not str:
                continue
            display, visibility, white_space = parse_style(self.attribute(row, "style"))
            if white_space in _SPACING:
                spacing[row] = _SPACING[white_space]
            if not row or names[row] in _NEVER_HIDDEN:
                continue
            if visibility in _IS_INVISIBLE:
                invisible[row] = _IS_INVISIBLE[visibility]
            if display == "none" or (not display and "hidden" in values[row]):
                self._hide(row)
            elif display in DISPLAY_ROLES and roles[row] not in (HIDDEN, LINE_BREAK, CELL, CELLS):
                self._set_display(row, display)
        for start, stop, _ in self._inherit(invisible):
            for row in range(start, stop):
                if roles[row] in (TEXT, LINE_BREAK) or names[row] == "img":
                    roles[row] = HIDDEN
        return spacing

    def _set_display(self, row: int, display: str) -> None:
        roles, role = self.roles, DISPLAY_ROLES[display]
        if role != BLOCK or roles[row] < BLOCK:
            roles[row] = BOX if role == INLINE and roles[row] == BOX else role
        if display in _ITEMS_ARE_BLOCKS:
            for child in self.table.child_rows(row):
                if roles[child] in (INLINE, BOX):
                    roles[child] = BLOCK

    def _hide(self, row: int) -> None:
        self.roles[row] = HIDDEN
        if self.names[row] == "p" and self.table.traits[row].dialect.is_sgml_like:
            # html.parser puts all that follows an unclosed <p> inside it.
            for child in self.table.child_rows(row):
                if ROLES.get(self.names[child], INLINE) >= CELLS:
                    end_before(self.sizes, row, child)
                    break

    def _skip(self, tag: Tag, selector: Any) -> None:
        matches = tag.select(selector)
        skipped = set(map(id, matches))
        for row, node in self.snapshot.existing_nodes():
            if id(node) not in skipped:
                continue
            role = self.roles[row]
            self._hide(row)
            if role == CELL:
                self.skipped_cells.add(row)
            elif role >= BLOCK or self.names[row] == "table":
                # An empty block stays, or the words on either side of it would run together.
                self.names[row], self.roles[row] = "div", BLOCK
                for child in self.table.child_rows(row):
                    self.roles[child] = HIDDEN
            elif role == LINE_BREAK:
                self.roles[row] = BOX

    def _keep_spaces(self, spacing: Mapping[int, str]) -> None:
        names, values, roles = self.names, self.values, self.roles
        for start, stop, kept in self._inherit(spacing):
            for row in range(start, stop):
                if roles[row] != TEXT:
                    continue
                text = plain_newlines(values[row])
                if names[row - 1] in DROP_FIRST_NEWLINE and self.sizes[row - 1] > 1:
                    dialect = self.table.traits[row].dialect
                    # Where the parser has not dropped it already (HTML, 13.2.6.4.7).
                    if dialect.is_xml is False and not dialect.drops_first_newline:
                        text = text.removeprefix("\n")
                if kept == "lines":
                    text = "\n".join(map(collapse, f"<{text}>".split("\n")))[1:-1]
                roles[row], values[row] = KEPT_TEXT, text

    def _inherit(self, settings: Mapping[int, Any]) -> Iterator[tuple[int, int, Any]]:
        """Given the rows that set an inherited property, yield the ranges in which it is true."""
        stack: list[tuple[int, Any]] = []
        start = 0
        for row in [*sorted(settings), len(self.names)]:
            while stack:
                end, value = stack[-1]
                if value:
                    yield start, min(end, row), value
                if end > row:
                    break
                start = stack.pop()[0]
            if row in settings:
                stack.append((row + self.sizes[row], settings[row]))
                start = row


def collapse(text: str) -> str:
    """Trim ASCII white space, and make each run of it one space. A no-break space stays."""
    text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
    return " ".join(filter(None, text.split(" "))) if "  " in text else text.strip(" ")


def _spacing_around(tag: Tag) -> str:
    """The spacing that a tag inherits, as <code> does inside <pre>."""
    above = walk.parent(tag)
    while above is not None:
        if style := above._table_.values[above._row_].get("style"):
            white_space = parse_style(value_text(style)).white_space
            if white_space in _SPACING:
                return _SPACING[white_space]
        if above._name_ in KEEP_SPACES:
            return "all"
        above = walk.parent(above)
    return ""
