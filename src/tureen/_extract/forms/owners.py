"""Which form each control belongs to, and whether it is disabled (HTML, 4.10.17.3, 4.10.18.5)."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from tureen import _core as core
from tureen._core import TEXT_ONLY_ELEMENTS, XHTML, Rows, Watch, at, cached
from tureen._extract.page_scan import attribute_text, tags_from

if TYPE_CHECKING:
    from tureen.element import Tag

_CONTROLS = frozenset({"button", "input", "select", "textarea"})
_RELEVANT = _CONTROLS | TEXT_ONLY_ELEMENTS | {"fieldset", "form", "legend", "table", "template"}
_TABLE_PARTS = frozenset({"table", "tbody", "tfoot", "thead", "tr"})
_FORM_CONTENT = _TABLE_PARTS | {"td", "th", "button", "input", "select"}
# Filling in a form changes none of these, so a page is searched once for all of its forms.
_NESTING = Watch(_RELEVANT | _FORM_CONTENT, frozenset({"disabled"}))
_FORM_ATTRIBUTES = Watch(frozenset(), frozenset({"form"}))
_REFERENCES = Watch(frozenset(), frozenset({"form", "id"}))


class Control(NamedTuple):
    tag: Tag
    is_disabled: bool
    #: The form that it stands in. A `form` attribute overrules this.
    form: Tag | None


class _Target:
    """The first tag with some id, and the controls before and after its start that name it."""

    def __init__(self) -> None:
        self.tag: Tag | None = None
        self.before: list[Tag] = []
        self.after: list[Tag] = []


def controls_of(form: Tag) -> list[Control]:
    """A form's controls in document order, wherever they are."""
    if _was_emptied_by_table(form):
        near = cached(core.root(form), _controls_by_form, _NESTING).get(id(form), [])
    else:
        near = controls_in(form)
    target = _target(form, "id")
    if target.tag is not form:
        target = _Target()
    joined = {id(tag) for tag in target.after}
    own = [
        c for c in near if id(c.tag) in joined or (c.form is form and not c.tag.has_attr("form"))
    ]
    joined.difference_update(id(control.tag) for control in own)
    before = [controls_in(tag)[0] for tag in target.before]
    return before + own + [controls_in(tag)[0] for tag in target.after if id(tag) in joined]


def form_of(tag: Tag) -> Tag | None:
    """The form that a control belongs to."""
    if tag.has_attr("form"):
        named = _target(tag, "form").tag
        return named if named is not None and named.name == "form" else None
    form: Tag | None = tag.find_parent("form")
    return form or cached(core.root(tag), _forms_by_control, _NESTING).get(id(tag))


def controls_in(top: Tag) -> list[Control]:
    """The controls in a tag, itself included."""
    rows = Rows(top)
    end = len(rows)
    controls = []
    # Each entry is the row at which a state ends, and that state.
    disabled = [(end, _is_in_disabled_fieldset(top))]
    table_ends = [end]
    first_legends: dict[int, bool] = {}
    form = None
    form_row = form_end = resume = 0
    for row in rows.named(_RELEVANT):
        if row < resume or rows.traits(row).namespace not in (None, XHTML):
            continue
        name, stop = rows.name(row), rows.end(row)
        while disabled[-1][0] <= row:
            disabled.pop()
        while table_ends[-1] <= row:
            table_ends.pop()
        if name in _CONTROLS:
            is_disabled = disabled[-1][1] or rows.has_attribute(row, "disabled")
            controls.append(Control(rows.node(row), is_disabled, form if row < form_end else None))
        # Some parsers make tags of what a browser takes for text.
        if name in TEXT_ONLY_ELEMENTS or (row and rows.is_template(row)):
            resume = stop
        elif name == "table":
            table_ends.append(stop)
        elif name == "fieldset" and rows.has_attribute(row, "disabled"):
            legend = next((r for r in rows.children(row) if rows.name(r) == "legend"), -1)
            first_legends[legend] = disabled[-1][1]
            disabled.append((stop, True))
        elif row in first_legends:
            disabled.append((stop, first_legends[row]))
        elif name == "form" and row < min(form_end, rows.end(form_row)):
            form_end = _end_after_inner_form(rows, form_row, row)
        elif name == "form":
            form, form_row = rows.node(row), row
            form_end = table_ends[-1] if _was_emptied_by_table(form) else stop
    return controls


def _end_after_inner_form(rows: Rows, outer: int, inner: int) -> int:
    """HTML, 13.2.6.4.7: a <form> in a form is ignored, and its end tag ends the outer one."""
    while rows.parent(inner) != outer:
        inner = rows.parent(inner)
    return rows.end(inner)


def _was_emptied_by_table(form: Tag) -> bool:
    """HTML, 13.2.6.4.9: `<table><form><tr>` leaves the form empty, yet it owns what follows."""
    above, own = at(form), core.traits_of(form)
    if not above.to_parent() or above.name not in _TABLE_PARTS:
        return False
    if own.namespace == XHTML and not (own.edited or own.dialect.is_xml):
        return True  # A browser's parser made it.
    # Another parser may have read what a browser saved. What a program has added does not count.
    inside = core.walk(form)
    while inside.seek_any(_FORM_CONTENT):
        if inside.traits.dialect is own.dialect and not inside.traits.edited:
            return False
    return True


def _is_in_disabled_fieldset(tag: Tag) -> bool:
    while (above := core.parent(tag)) is not None and not at(above).is_template:
        if above.name == "fieldset" and above.has_attr("disabled"):
            if tag.name != "legend" or above.find("legend", recursive=False) is not tag:
                return True
        tag = above
    return False


def _target(tag: Tag, key: str) -> _Target:
    """What one of a tag's attributes stands for, as an id."""
    if name := attribute_text(at(tag), key):
        page = core.root(tag)
        if name in cached(page, _form_attributes, _FORM_ATTRIBUTES):
            return cached(page, _targets, _REFERENCES).get(name) or _Target()
    return _Target()


def _form_attributes(page: Tag) -> set[str]:
    return {attribute_text(place, "form") for place in tags_from(page, _CONTROLS)}


def _targets(page: Tag) -> dict[str, _Target]:
    targets: defaultdict[str, _Target] = defaultdict(_Target)
    rows = core.walk(page, True).without_templates()
    while rows.seek_tag():
        if (name := attribute_text(rows, "id")) and targets[name].tag is None:
            targets[name].tag = rows.node()
        if rows.traits.namespace not in (None, XHTML):
            continue
        if rows.name in _CONTROLS and (name := attribute_text(rows, "form")):
            target = targets[name]
            (target.before if target.tag is None else target.after).append(rows.node())
        if rows.name in TEXT_ONLY_ELEMENTS:
            rows.skip()
    return targets


def _controls_by_form(page: Tag) -> dict[int, list[Control]]:
    standing: dict[int, list[Control]] = {}
    for control in controls_in(page):
        standing.setdefault(id(control.form), []).append(control)
    return standing


def _forms_by_control(page: Tag) -> dict[int, Tag | None]:
    return {id(control.tag): control.form for control in controls_in(page)}
