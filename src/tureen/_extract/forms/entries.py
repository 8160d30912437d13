"""The names and values that a browser would submit (HTML, 4.10.22.4)."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from tureen import _core as core
from tureen._core import Rows, at, traits_of
from tureen._extract.forms.input_values import sanitized
from tureen._extract.forms.owners import Control, controls_in, controls_of, form_of
from tureen._extract.page_scan import attribute_text, tags_from, with_plain_newlines
from tureen._extract.view.implied_ends import end_unclosed
from tureen._extract.view.options import chosen_options, option_text
from tureen._extract.view.roles import is_text
from tureen._support import plain_newlines

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

Pair = tuple[str, str]

_BUTTONS = frozenset({"button", "image", "reset", "submit"})
_WITHOUT_DIRECTION = frozenset(
    """button checkbox color date datetime-local file image month number radio range reset select
    time week""".split()
)


def get_form_data(tag: Tag) -> list[Pair]:
    pressed = tag if _kind(tag) in ("submit", "image") else None
    controls = _controls_for(tag, pressed)
    # Checking a radio button unchecks the rest of its group, so the last one wins.
    checked = {
        _attribute(control.tag, "name"): control.tag
        for control in controls
        if control.tag.has_attr("checked") and _kind(control.tag) == "radio"
    }
    pairs: list[Pair] = []
    for field, is_disabled, _ in controls:
        kind, name = _kind(field), _attribute(field, "name")
        if is_disabled or (kind in _BUTTONS and field is not pressed):
            continue
        if kind == "image":
            pairs += [(f"{name}.{axis}" if name else axis, "0") for axis in "xy"]
        elif name and (kind != "radio" or checked.get(name) is field):
            values = _values(field, kind, name)
            pairs += [(name, value) for value in values]
            if field.has_attr("dirname") and kind not in _WITHOUT_DIRECTION:
                pairs.append((_attribute(field, "dirname"), _direction(field, values[0])))
    return pairs


def _controls_for(tag: Tag, pressed: Tag | None) -> list[Control]:
    if pressed is not None and (form := form_of(pressed)) is not None:
        return controls_of(form)
    if tag.name == "form":
        return controls_of(tag)
    forms = [place.node() for place in tags_from(tag, {"form"})]
    if len(forms) > 1:
        raise ValueError(
            f"There are {len(forms)} forms here, and a browser submits only one. Call "
            "get_form_data() on the one that you want: see find_all('form')."
        )
    return controls_of(forms[0]) if forms else controls_in(tag)


def _attribute(tag: Tag, name: str) -> str:
    return attribute_text(at(tag), name)


def _kind(tag: Tag) -> str:
    """A control's type, and "" for any other tag."""
    if tag.name == "input":
        return _attribute(tag, "type").lower() or "text"
    if tag.name == "button":
        return "button" if _attribute(tag, "type").lower() in ("button", "reset") else "submit"
    return tag.name if tag.name in ("select", "textarea") else ""


def _values(field: Tag, kind: str, name: str) -> list[str]:
    if field.name == "select":
        return _selected_values(field)
    if field.name == "textarea":
        return [_written_text(field)]
    if kind in ("checkbox", "radio"):
        value = _attribute(field, "value") if field.has_attr("value") else "on"
        return [value] if field.has_attr("checked") else []
    if kind == "file":
        return [""]
    if kind == "hidden" and name.lower() == "_charset_":
        return ["UTF-8"]
    if kind == "submit":
        has_own_label = field.name == "button" or field.has_attr("value")
        return [_attribute(field, "value") if has_own_label else "Submit"]
    return [sanitized(kind, partial(_attribute, field), field.has_attr("multiple"))]


def _written_text(textarea: Tag) -> str:
    traits = traits_of(textarea)
    text = plain_newlines("".join(map(_as_written, textarea.contents)))
    # HTML, 13.2.6.4.7: a newline just after the start tag is dropped, but not by every parser.
    keeps_first = traits.edited or traits.dialect.is_xml or traits.dialect.drops_first_newline
    return text if keeps_first else text.removeprefix("\n")


def _as_written(node: PageElement) -> str:
    """html.parser makes tags and comments of what is only text in a <textarea>."""
    traits = traits_of(node)
    if traits.is_tag:
        return cast("Tag", node).decode(formatter=None)
    kind = traits.node_class
    return str(node) if is_text(kind) else f"{kind.PREFIX}{node}{kind.SUFFIX}"


def _selected_values(select: Tag) -> list[str]:
    rows = Rows(select)
    end_unclosed(rows, rows.distinct_names())
    chosen = chosen_options(rows, 0)
    return [_option_value(rows, row) for row, is_enabled in chosen.items() if is_enabled]


def _option_value(rows: Rows, row: int) -> str:
    value = rows.attribute(row, "value")
    return option_text(rows, row) if value is None else with_plain_newlines(value, rows.traits(row))


def _direction(field: Tag, value: str) -> str:
    """HTML, 3.2.6.4: the direction of a field's text, which `dirname` asks for."""
    import unicodedata

    node: Tag | None = field
    while node is not None:
        stated = _attribute(node, "dir").lower()
        if stated == "auto":
            classes = map(unicodedata.bidirectional, value if node is field else node.get_text())
            return (
                "ltr" if next((c for c in classes if c in ("L", "R", "AL")), "L") == "L" else "rtl"
            )
        if stated in ("ltr", "rtl"):
            return stated
        if _kind(node) == "tel":
            break
        node = core.parent(node)
    return "ltr"
