"""Which form each control belongs to, and whether it is disabled (HTML, 4.10.17.3, 4.10.18.5)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tureen._extract.page_scan import attribute_text, notes_on, page_of, rows_from
from tureen._search.scan import rows_where
from tureen._tree import clock, walk
from tureen._tree.attributes import AttributeDict
from tureen._tree.dialect import TEXT_ONLY_ELEMENTS, XHTML
from tureen._tree.snapshot import Snapshot
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import Tag

T = TypeVar("T")

_CONTROLS = frozenset({"button", "input", "select", "textarea"})
# Some parsers make tags of what a browser takes for these elements' text.
_HOLD_NO_CONTROLS = TEXT_ONLY_ELEMENTS | {"template"}
_RELEVANT = _CONTROLS | _HOLD_NO_CONTROLS | {"fieldset", "form", "legend", "table"}
_TABLE_PARTS = frozenset({"table", "tbody", "tfoot", "thead", "tr"})


class Control(NamedTuple):
    tag: Tag
    is_disabled: bool
    #: The form that it stands in. A `form` attribute overrules this.
    form: Tag | None


def controls_of(form: Tag) -> list[Control]:
    """A form's controls in document order, wherever they are."""
    if form.get("id") or _was_emptied_by_table(form):
        page = page_of(form)
        if not walk.has_children(form) or _remembered(page, _uses_form_attributes):
            if (owned := _remembered(page, _controls_by_form).get(id(form))) is not None:
                return owned
    return [c for c in controls_in(form) if c.form is form and not c.tag.has_attr("form")]


def form_of(tag: Tag) -> Tag | None:
    """The form that a control belongs to."""
    if not tag.has_attr("form"):
        if (form := tag.find_parent("form")) is not None:
            return form
    return _remembered(page_of(tag), _forms_by_control).get(id(tag))


def controls_in(top: Tag) -> list[Control]:
    """The controls in a tag, itself included."""
    snapshot = Snapshot(top)
    table = snapshot.table
    names, values, sizes, end = table.names, table.values, table.sizes, len(table.names)
    controls = []
    # Each entry is the row at which a state ends, and that state.
    disabled = [(end, _is_in_disabled_fieldset(top))]
    table_ends = [end]
    first_legends: dict[int, bool] = {}
    form = None
    form_row = form_end = resume = 0
    for row in rows_where(names, _RELEVANT.__contains__, 0, end):
        if row < resume or table.traits[row].namespace not in (None, XHTML):
            continue
        name, stop = names[row], row + sizes[row]
        while disabled[-1][0] <= row:
            disabled.pop()
        while table_ends[-1] <= row:
            table_ends.pop()
        if name in _CONTROLS:
            is_disabled = disabled[-1][1] or "disabled" in values[row]
            controls.append(
                Control(snapshot.node(row), is_disabled, form if row < form_end else None)
            )
        if name in _HOLD_NO_CONTROLS and (row or name != "template"):
            resume = stop
        elif name == "table":
            table_ends.append(stop)
        elif name == "fieldset" and "disabled" in values[row]:
            legend = next((r for r in table.child_rows(row) if names[r] == "legend"), -1)
            first_legends[legend] = disabled[-1][1]
            disabled.append((stop, True))
        elif row in first_legends:
            disabled.append((stop, first_legends[row]))
        elif name == "form" and row < min(form_end, form_row + sizes[form_row]):
            form_end = _end_after_inner_form(table, form_row, row)
        elif name == "form":
            form, form_row = snapshot.node(row), row
            form_end = table_ends[-1] if _was_emptied_by_table(form) else stop
    return controls


def _end_after_inner_form(table: Table, outer: int, inner: int) -> int:
    """HTML, 13.2.6.4.7: a <form> in a form is ignored, and its end tag ends the outer one."""
    while inner - table.ups[inner] != outer:
        inner -= table.ups[inner]
    return inner + table.sizes[inner]


def _was_emptied_by_table(form: Tag) -> bool:
    """HTML, 13.2.6.4.9: `<table><form><tr>` leaves the form empty, yet it owns what follows."""
    if walk.has_children(form):
        return False
    above = walk.parent(form)
    return above is not None and above._name_ in _TABLE_PARTS


def _is_in_disabled_fieldset(tag: Tag) -> bool:
    while (above := walk.parent(tag)) is not None and above._name_ != "template":
        if above._name_ == "fieldset" and above.has_attr("disabled"):
            if tag._name_ != "legend" or above.find("legend", recursive=False) is not tag:
                return True
        tag = above
    return False


def _uses_form_attributes(page: Tag) -> bool:
    return any("form" in table.values[row] for table, row in rows_from(page, _CONTROLS))


def _owners(page: Tag) -> list[tuple[Control, Tag | None]]:
    every_name = {name for name in set(Snapshot(page).table.names) if name.__class__ is str}
    first_with_id: dict[str, tuple[Table, int]] = {}
    for source, row in rows_from(page, every_name):
        if "id" in source.values[row]:
            first_with_id.setdefault(attribute_text(source, row, "id"), (source, row))
    first_with_id.pop("", None)

    def owner(control: Control) -> Tag | None:
        tag = control.tag
        if not tag.has_attr("form"):
            return control.form
        place = first_with_id.get(attribute_text(tag._table_, tag._row_, "form"))
        return place[0].node(place[1]) if place and place[0].names[place[1]] == "form" else None

    return [(control, owner(control)) for control in controls_in(page)]


def _controls_by_form(page: Tag) -> dict[int, list[Control]]:
    owned: dict[int, list[Control]] = {}
    for control, form in _owners(page):
        owned.setdefault(id(form), []).append(control)
    return owned


def _forms_by_control(page: Tag) -> dict[int, Tag | None]:
    return {id(control.tag): form for control, form in _owners(page)}


def _remembered(page: Tag, search: Callable[[Tag], T]) -> T:
    """Search a whole page once for all of its forms, and again only after an edit."""
    notes, now = notes_on(page._table_), (clock.structure, clock.attributes)
    then, found = notes.get((search, page._row_), (None, None))
    if then != now:
        found = search(page)
        is_watched = all(_edits_are_seen(*place) for place in rows_from(page, _RELEVANT))
        notes[search, page._row_] = now if is_watched else None, found
    return found  # type: ignore[no-any-return]


def _edits_are_seen(table: Table, row: int) -> bool:
    """The clock does not move when a program changes a plain dict of attributes."""
    attrs: Any = table.values[row]
    is_raw = attrs.__class__ is dict
    return issubclass(
        table.traits[row].dialect.dict_class if is_raw else type(attrs), AttributeDict
    )
