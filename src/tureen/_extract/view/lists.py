"""The numbers and letters of a list's items (HTML, 4.4.5 and 4.4.8)."""

from typing import Final

from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import HIDDEN

# For each value of `type` and of `list-style-type`, its first label.
_FIRST_LABELS: Final = {
    **{label: label for label in "1aAiI"},
    **dict.fromkeys(["none", "disc", "circle", "square"], ""),
    **{"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"},
    **{"decimal": "1", "lower-roman": "i", "upper-roman": "I"},
}
_ROMAN_DIGITS: Final = ["", *"0 00 000 01 1 10 100 1000 02".split()]


class Numbering:
    """Counts the items of a list. `current` is the last number, and `number` the next."""

    def __init__(self, layout: Layout, row: int) -> None:
        self._layout, rows = layout, layout.rows
        self._first = self._first_label(row, "1" if rows.name(row) == "ol" else "")
        self.number = self.current = self._step = 1
        if rows.name(row) == "ol":
            if rows.has_attribute(row, "reversed"):
                items = [at for at in rows.children(row) if layout.roles[at] != HIDDEN]
                self.number, self._step = sum([rows.name(at) == "li" for at in items]), -1
            self.number = layout.integer(row, "start", self.number)

    def take(self, item: int) -> str:
        """The label of the next item, such as "2" or "iv", or "" if it has a bullet."""
        if not self._first:
            return ""
        first = self._first_label(item, self._first)
        self.current = number = self._layout.integer(item, "value", self.number)
        self.number = number + self._step
        label = ""
        if first in ("a", "A"):
            while number > 0:
                number, letter = divmod(number - 1, 26)
                label = chr(ord("a") + letter) + label
        elif first in ("i", "I") and 0 < number < 4000:
            for letters, digit in zip(("m", "cdm", "xlc", "ivx"), f"{number:04}", strict=True):
                label += "".join([letters[int(at)] for at in _ROMAN_DIGITS[int(digit)]])
        return first and ((label.upper() if first.isupper() else label) or str(number))

    def _first_label(self, row: int, inherited: str) -> str:
        style = self._layout.styles.get(row)
        for word in style.list_style.split() if style else []:
            if word in _FIRST_LABELS:
                return _FIRST_LABELS[word]
        return inherited and _FIRST_LABELS.get(self._layout.attribute(row, "type"), inherited)
