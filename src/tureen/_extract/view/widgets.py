"""Say what a browser draws and no string says: ticks, choices, pictures in cells, and quotes."""

from typing import Final

from tureen._core import Visitor
from tureen._extract.view.conventions import QUOTED, TASK, TICK_BOX, TICKED, WIDGET
from tureen._extract.view.layout import Layout
from tureen._extract.view.mathml import all_text
from tureen._extract.view.options import chosen_options, option_text
from tureen._extract.view.roles import BOX, CELL, HIDDEN, INLINE
from tureen._extract.view.spaces import collapse

_TICKS: Final = {True: "[x]", False: "[ ]"}
_QUOTATION_MARKS: Final = frozenset("\"'“‘„«»「")
# The types of <input> whose value is not what they show.
_VALUE_UNSEEN: Final = frozenset("color file hidden password range button reset submit".split())
# How many rows into its item a box may be.
_REACH: Final = 12


def read_widgets(layout: Layout) -> None:
    _add_quotation_marks(layout)
    _read_ticks(layout)
    if CELL in layout.roles and _has_widgets(layout):
        finder = _WidgetsInCells(layout)
        finder.enter(0)
        layout.rows.visit(finder)
        for _, row in finder.found:
            if layout.rows.name(row) == "select":
                _show(layout, row, _options_shown(layout, row))
        layout.forget_lengths()
        for cell, row in [pair for pair in finder.found if not layout.has_text(pair[0])]:
            _show(layout, row, collapse(_description(layout, cell, row)).strip())
    layout.forget_lengths()


def _has_widgets(layout: Layout) -> bool:
    rows = layout.rows
    for row in rows.named({"i", "span"}):
        if rows.end(row) == row + 1 and rows.has_attribute(row, "class"):  # A style sheet's icon.
            layout.add_kinds(row, WIDGET)
    return bool(layout.of_kind(WIDGET))


def _show(layout: Layout, row: int, text: str) -> None:
    if layout.roles[row] != HIDDEN and (text or layout.rows.name(row) == "select"):
        layout.replace(row, text)
        if layout.roles[row] == INLINE or layout.rows.name(row) == "select":
            layout.roles[row] = BOX


class _WidgetsInCells(Visitor):
    """Pairs each widget with the innermost cell that holds it."""

    def __init__(self, layout: Layout) -> None:
        self.found: list[tuple[int, int]] = []
        self._layout = layout
        self._cells: list[int] = []

    def enter(self, row: int) -> bool:
        role = self._layout.roles[row]
        if role == CELL:
            self._cells.append(row)
        elif self._cells and role != HIDDEN and self._layout.kinds.get(row, 0) & WIDGET:
            self.found.append((self._cells[-1], row))
            return self._layout.rows.name(row) != "select"
        return role != HIDDEN

    def leave(self, row: int) -> None:
        if self._layout.roles[row] == CELL:
            self._cells.pop()


def _options_shown(layout: Layout, select: int) -> str:
    chosen = chosen_options(layout.rows, select)
    labels = [layout.attribute(row, "label") or option_text(layout.rows, row) for row in chosen]
    return ", ".join([collapse(label) for label in labels])


def _description(layout: Layout, cell: int, row: int) -> str:
    rows, name = layout.rows, layout.rows.name(row)
    if name == "input":
        kind = layout.attribute(row, "type").lower()
        if kind in ("checkbox", "radio"):
            # In a header it selects all the rows.
            return "" if rows.name(cell) == "th" else _TICKS[rows.has_attribute(row, "checked")]
        if kind != "image":
            return "" if kind in _VALUE_UNSEEN else layout.attribute(row, "value")
    if name == "select" or (name == "img" and rows.attribute(row, "alt") == ""):
        return ""
    for key in ("alt", "aria-label", "title"):
        if text := layout.attribute(row, key):
            return text
    titles = [child for child in rows.children(row) if rows.name(child) == "title"]
    return all_text(rows, titles[0]) if titles else ""


def _add_quotation_marks(layout: Layout) -> None:
    """A browser draws them round a <q> (HTML, 15.3.4). Some pages type them as well."""
    rows = layout.rows
    done = 0
    for row in layout.of_kind(QUOTED):
        if row < done or not row or layout.roles[row] == HIDDEN:
            continue
        done = rows.end(row)
        strings = [at for at in layout.strings(row) if rows.text(at).strip()]
        if not strings:
            continue
        before = "" if rows.is_tag(row - 1) else rows.text(row - 1)[-1:]
        text = rows.text(strings[0])
        words = text.lstrip()
        if _QUOTATION_MARKS.isdisjoint(before + words[0]):
            rows.set_text(strings[0], text[: len(text) - len(words)] + "“" + words)
            text = rows.text(strings[-1])
            rows.set_text(strings[-1], text.rstrip() + "”" + text[len(text.rstrip()) :])


def _read_ticks(layout: Layout) -> None:
    boxes: dict[int, list[int]] = {}
    for row in layout.of_kind(TICK_BOX):
        if layout.roles[row] != HIDDEN and _is_tick_box(layout, row):
            boxes.setdefault(_item_of(layout, row), []).append(row)
    for item in {*layout.of_kind(TASK), *[row for row in boxes if row >= 0]}:
        is_ticked = _state(layout, item) if layout.kinds.get(item, 0) & TASK else None
        if item in boxes and len(boxes[item]) == 1:
            is_ticked = bool(_state(layout, boxes[item][0]) or is_ticked)
        if is_ticked is not None and layout.roles[item] != HIDDEN and layout.has_text(item):
            layout.ticks[item] = _TICKS[is_ticked]


def _item_of(layout: Layout, box: int) -> int:
    """The list item at whose start a box stands, or -1."""
    rows = layout.rows
    for row in range(box - 1, max(box - _REACH, -1), -1):
        if rows.end(row) > box and rows.name(row) in ("li", "table", "form"):
            return row if rows.name(row) == "li" else -1
    return -1


def _is_tick_box(layout: Layout, row: int) -> bool:
    if layout.rows.name(row) != "input":
        return True
    # Menus open and close by a box that no one sees.
    is_switch = "toggle" in layout.attribute(row, "class")
    return layout.attribute(row, "type").lower() == "checkbox" and not is_switch


def _state(layout: Layout, row: int) -> bool | None:
    if layout.rows.name(row) == "input":
        return layout.rows.has_attribute(row, "checked")
    for key, states in TICKED.items():
        if value := layout.rows.attribute(row, key):
            for word, state in states.items():
                if word in value and word in value.split():
                    return state
    return None
