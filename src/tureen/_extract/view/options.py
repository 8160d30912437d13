"""Which options of a <select> are chosen (HTML, 4.10.7)."""

import re
from typing import Final

from tureen._core import Rows
from tureen._extract.view.roles import is_text
from tureen._extract.view.spaces import collapse

_SEVERAL_LINES: Final = re.compile(r"(?a)\s*\+?0*(?:[2-9]|[1-9]\d)")


def chosen_options(rows: Rows, select: int) -> dict[int, bool]:
    """Each chosen option's row, and whether it is enabled.

    A drop-down shows its last selected option, or else its first enabled one.
    """
    options = _options(rows, select)
    chosen = [row for row in options if rows.has_attribute(row, "selected")]
    if not rows.has_attribute(select, "multiple"):
        is_list_box = _SEVERAL_LINES.match(rows.attribute(select, "size") or "")
        chosen = chosen[-1:] or ([] if is_list_box else [r for r in options if options[r]][:1])
    return {row: options[row] for row in chosen}


def _options(rows: Rows, select: int) -> dict[int, bool]:
    options: dict[int, bool] = {}
    disabled_until = resume = 0
    for row in rows.without_templates(select)[1:]:
        name = rows.name(row) if row >= resume else ""
        if name == "option":
            options[row] = row >= disabled_until and not rows.has_attribute(row, "disabled")
        elif name in ("datalist", "select"):
            resume = rows.end(row)
        elif name == "optgroup" and rows.has_attribute(row, "disabled"):
            disabled_until = rows.end(row)
    return options


def option_text(rows: Rows, option: int) -> str:
    pieces, resume = [], 0
    for row in rows.without_templates(option):
        if rows.name(row) == "script":
            resume = rows.end(row)
        elif row >= resume and is_text(rows.traits(row).node_class):
            pieces.append(rows.text(row))
    return collapse("".join(pieces))
