"""Say what a browser draws and no string says: ticks, choices, pictures in cells, and quotes."""

from typing import Final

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
    if CELL in layout.roles and (found := _widgets_in_cells(layout)):
        for _, row in found:
            if layout.rows.name(row) == "select":
                _show(layout, row, _options_shown(layout, row))
        layout.forget_lengths()
        for cell, row in [pair for pair in found if not layout.has_text(pair[0])]:
            _show(layout, row, collapse(_description(layout, cell, row)).strip())
    layout.forget_lengths()


def _show(layout: Layout, row: int, text: str) -> None:
    if layout.roles[row] != HIDDEN and (text or layout.rows.name(row) == "select"):
        layout.replace(row, text)
        if layout.roles[row] == INLINE or layout.rows.name(row) == "select":
            layout.roles[row] = BOX


def _widgets_in_cells(layout: Layout) -> list[tuple[int, int]]:
    """Each widget, after the innermost cell that holds it."""
    rows, found = layout.rows, []
    cells: list[int] = []
    for row, role in enumerate(layout.roles):
        if role == CELL:
            cells.append(row)
        elif cells and role >= INLINE and role != HIDDEN:
            is_icon = rows.end(row) == row + 1 and rows.has_attribute(row, "class")
            if (is_icon and rows.name(row) in ("i", "span")) or layout.kinds.get(row, 0) & WIDGET:
                while cells and rows.end(cells[-1]) <= row:
                    cells.pop()
                found += [(cell, row) for cell in cells[-1:]]
    return found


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
        if not (strings := layout.worded_strings(row)):
            continue
        before = "" if rows.is_tag(row - 1) else rows.text(row - 1)[-1:]
        if _QUOTATION_MARKS.isdisjoint(before + rows.text(strings[0]).lstrip()[0]):
            layout.enclose(strings, "“", "”")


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
