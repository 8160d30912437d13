"""Bounded displays for IPython and Jupyter. They are plain text, so a page is never run."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tureen import _core as core
from tureen._escapes import escape

#: A node of up to this many characters is shown as its repr().
_SMALL = 1500
_LINES, _WIDTH = 60, 120
_CHILDREN = 8
_ITEMS, _ITEM_LINES = 10, 6
_ATTRIBUTES, _VALUE_WIDTH = 6, 60
_MORE = "…"

# A terminal would act on these, and a lone surrogate cannot be sent to a notebook.
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
#: IPython looks for each of these, and a tag would answer by searching for a child of that name.
OTHER_HOOKS = frozenset(
    """_ipython_canary_method_should_not_exist_ _ipython_display_ _repr_html_ _repr_javascript_
    _repr_jpeg_ _repr_json_ _repr_latex_ _repr_markdown_ _repr_mimebundle_ _repr_pdf_ _repr_png_
    _repr_svg_""".split()
)


def clipped(text: str, width: int) -> str:
    """The start of some text, on one line."""
    read = text[: width * 20]
    line = " ".join(read.split())
    return line if len(line) <= width and len(read) == len(text) else line[: width - 1] + _MORE


def show_node(node: Any, printer: Any, cycle: bool = False) -> None:
    _write(printer, _lines(node, _SMALL, _LINES))


def show_results(results: list[Any], printer: Any, cycle: bool = False) -> None:
    count = len(results)
    lines = [f"ResultSet of {count:,} {'item' if count == 1 else 'items'}"]
    for index, item in enumerate(results[:_ITEMS]):
        label = f"[{index}] "
        first, *rest = _lines(item, _WIDTH * 2, _ITEM_LINES)
        lines += [label + first, *(" " * len(label) + line for line in rest)]
    if count > _ITEMS:
        lines.append(f"{_MORE} and {count - _ITEMS:,} more")
    _write(printer, lines)


def _write(printer: Any, lines: list[str]) -> None:
    for number, line in enumerate(lines):
        if number:
            printer.break_()
        printer.text(re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], line))


def _lines(item: Any, small: int, most_lines: int) -> list[str]:
    try:
        if isinstance(item, str):
            more = f"{_MORE} ({len(item):,} characters)" if len(item) > small else ""
            return [repr(item[:small]) + more]
        if not hasattr(type(item), "_is_document"):
            return [clipped(repr(item), _WIDTH)]
        return _in_full(item, small, most_lines) or _Excerpt(item).lines(most_lines)
    except Exception as error:  # An attribute may hold any object, whose str() may fail.
        return [f"<{type(item).__name__} that cannot be shown: {type(error).__name__}>"]


def _in_full(tag: Any, small: int, most_lines: int) -> list[str] | None:
    """A small tag's repr(). Of a large one, only enough is read to tell that it is."""
    room, rows = small, core.walk(tag, True)
    while rows.advance():
        if rows.is_tag:
            room -= 1 + len(rows.name) + sum(1 + len(v) for v in rows.attributes().values())
        else:
            room -= len(rows.text) or 1
        if room < 0:
            return None
    try:
        text = str(tag)
    except ValueError:  # Output refuses some edits, and then it helps most to see the tree.
        return None
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if len(text) <= small and len(lines) <= most_lines else None


class _Excerpt:
    """An outline of a tag. Lines go to the upper levels first, so a long <head> hides no <body>."""

    def __init__(self, top: Any) -> None:
        self._top = top
        #: For each tag that is unfolded, by id: the children shown, and None for any others.
        self._shown: dict[int, list[Any]] = {}

    def lines(self, most: int) -> list[str]:
        room = most - (not self._top.hidden)
        waiting = deque([self._top])
        while waiting and room > 1:
            tag = waiting.popleft()
            # The top's children may take more, as nothing else competes with them.
            limit = min(most // 4 if tag is self._top else _CHILDREN, room - 1)
            children = _first_children(tag, max(limit, min(3, room - 1)))
            if children and (tag.hidden or not _is_one_line(children)):
                self._shown[id(tag)] = children
                room -= len(children) + (not tag.hidden)
                waiting += [child for child in children if getattr(child, "name", None)]
        return list(self._spell())

    def _spell(self) -> Iterator[str]:
        stack: list[tuple[Any, str, bool]] = [(self._top, "", False)]
        while stack:
            node, margin, is_end = stack.pop()
            if node is None or node.name is None:
                yield margin + _text(node)
            elif is_end:
                yield margin + _end_tag(node)
            elif id(node) not in self._shown:
                yield margin + _folded(node)
            else:
                if not node.hidden:
                    yield margin + _start_tag(node)
                    stack.append((node, margin, True))
                    margin += "  "
                stack += [(child, margin, False) for child in reversed(self._shown[id(node)])]


def _first_children(tag: Any, limit: int) -> list[Any]:
    """At most `limit` children that are not blank. The last is None if there are more."""
    children = core.follow(core.first_child(tag), core.next_sibling)
    looked_at = islice(children, limit * 4)
    found = list(islice((c for c in looked_at if c.name is not None or c.strip()), limit + 1))
    has_more = len(found) > limit or next(children, None) is not None
    return [*found[: limit - 1], None] if has_more else found


def _is_one_line(children: list[Any]) -> bool:
    return len(children) == 1 and isinstance(children[0], str)


def _folded(tag: Any) -> str:
    if tag.is_empty_element:
        return _start_tag(tag)[:-1] + "/>"
    children = _first_children(tag, 2)
    inside = _text(children[0]) if _is_one_line(children) else _MORE if children else ""
    return _start_tag(tag) + inside + _end_tag(tag)


def _start_tag(tag: Any) -> str:
    attrs = core.at(tag).attributes()
    markup = f"<{_name(tag)}"
    for number, (key, value) in enumerate(attrs.items()):
        if number == _ATTRIBUTES or len(markup) > _WIDTH - _VALUE_WIDTH // 2:
            return f"{markup} {_MORE}>"
        text = escape(clipped(value, _VALUE_WIDTH)).replace('"', "&quot;")
        markup += f' {clipped(str(key), _VALUE_WIDTH)}="{text}"'
    return markup + ">"


def _end_tag(tag: Any) -> str:
    return f"</{_name(tag)}>"


def _name(tag: Any) -> str:
    return clipped(core.traits_of(tag).qualified(tag.name), _VALUE_WIDTH)


def _text(string: Any) -> str:
    if string is None:
        return _MORE
    text = clipped(string, _VALUE_WIDTH)
    is_literal = string._is_preformatted or string.parent.name in core.RAW_TEXT_ELEMENTS
    return f"{string.PREFIX}{text if is_literal else escape(text)}{string.SUFFIX.strip()}"
