"""The rows of a subtree, with what is known of how each is shown."""

import re
from typing import Final

from tureen._core import Rows
from tureen._extract.view.conventions import kinds_by_pattern
from tureen._extract.view.roles import HIDDEN, KEPT_TEXT
from tureen._extract.view.styles import Style

_INTEGER: Final = re.compile(r"(?a)\s*([-+]?)0*(\d{1,10})")


class Formula:
    """A formula on one line, and its TeX, or "" if the page has none."""

    def __init__(self, text: str, tex: str, is_display: bool) -> None:
        self.text = text
        self.tex = tex
        self.is_display = is_display


class Layout:
    """What the view's passes fill in, and the writers read.

    Attributes:
        roles: Each row's role. All that is inside a hidden row is hidden too.
        kinds: The conventions that an element follows.
        styles: The elements' `style` attributes.
        stand_ins: The text of elements whose own strings do not say what they show.
        formulas: The stand-ins that are formulas.
        ticks: For the items of task lists, "[x]" or "[ ]".
        skipped_cells: The cells that `skip` hid. Each still has its place in a table's grid.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.roles = [HIDDEN] * len(rows)
        self.kinds: dict[int, int] = {}
        self._kinds_present = 0
        self.styles: dict[int, Style] = {}
        self.stand_ins: dict[int, str] = {}
        self.formulas: dict[int, Formula] = {}
        self.ticks: dict[int, str] = {}
        self.skipped_cells: set[int] = set()
        self._text_before: list[int] = []
        self._hints: dict[str, int] = {}

    def attribute(self, row: int, name: str) -> str:
        """A tag's attribute, or "" if it has none."""
        return self.rows.attribute(row, name) or ""

    def integer(self, row: int, name: str, default: int) -> int:
        """The number that an attribute starts with (HTML, 2.3.4.1), to ten digits at most."""
        value = self.rows.attribute(row, name)
        found = _INTEGER.match(value) if value else None
        return int(found[1] + found[2]) if found else default

    def add_kinds(self, row: int, kinds: int) -> None:
        self.kinds[row] = kinds | self.kinds.get(row, 0)
        self._kinds_present |= kinds

    def hinted_kinds(self, row: int) -> int:
        """A row's kinds, with those that a part of its class suggests."""
        classes = self.attribute(row, "class")
        if classes not in self._hints:
            self._hints[classes] = kinds_by_pattern(classes)
        return self._hints[classes] | self.kinds.get(row, 0)

    def of_kind(self, kind: int) -> list[int]:
        if not kind & self._kinds_present:
            return []
        return sorted([row for row, kinds in self.kinds.items() if kinds & kind])

    def hide(self, start: int, stop: int) -> None:
        for row in range(start, stop):
            self.roles[row] = HIDDEN

    def replace(self, row: int, text: str) -> None:
        """Show some text in place of what an element holds."""
        self.hide(row + 1, self.rows.end(row))
        self.stand_ins[row] = text

    def strings(self, top: int) -> list[int]:
        """The rows of the text that is seen inside a row."""
        return [row for row in range(top + 1, self.rows.end(top)) if self.roles[row] <= KEPT_TEXT]

    def worded_strings(self, top: int) -> list[int]:
        return [row for row in self.strings(top) if self.rows.text(row).strip()]

    def enclose(self, strings: list[int], opening: str, closing: str) -> None:
        """Put marks round some worded strings, inside the white space at their ends."""
        text = self.rows.text(strings[0])
        self.rows.set_text(strings[0], text.removesuffix(text.lstrip()) + opening + text.lstrip())
        text = self.rows.text(strings[-1])
        self.rows.set_text(strings[-1], text.rstrip() + closing + text[len(text.rstrip()) :])

    def joined_strings(self, top: int) -> str:
        return "".join([self.rows.text(row) for row in self.strings(top)])

    def has_text(self, top: int) -> bool:
        """Whether anything but white space is seen in a row."""
        return self.text_length(top) > 0

    def text_length(self, top: int) -> int:
        """How much text is seen in a row. The first call measures all, so a loop is linear."""
        before = self._text_before
        if not before:
            total = 0
            for row, role in enumerate(self.roles):
                before.append(total)
                if role <= KEPT_TEXT:
                    total += len(self.rows.text(row).strip())
                elif self.stand_ins and role != HIDDEN:
                    total += len(self.stand_ins.get(row, ""))
            before.append(total)
        return before[self.rows.end(top)] - before[top]

    def forget_lengths(self) -> None:
        """Call this after changing what is seen, if `text_length` was called before."""
        self._text_before = []
