"""Write a subtree as markup, one node to a line."""

from __future__ import annotations

from typing import Final

from tureen._core.dialect import Node
from tureen._core.printer import Printer, Style
from tureen.exceptions import LimitExceeded

_MOST_INDENTATION: Final = 200_000_000
_WIDE_MARGIN: Final = 1000


class IndentingPrinter(Printer):
    def __init__(self, top: Node, style: Style, encoding: str | None, level: int) -> None:
        super().__init__(top, style, encoding)
        self._step: str = style.formatter.indent
        self._margins = [self._step * level]
        #: The row whose white space is being kept as it is, or -1.
        self._kept_row = -1
        self._wide_margins = 0

    def enter(self, row: int) -> bool:
        markup = self.start_tag(row)
        if self._kept_row >= 0 or not markup:
            self.pieces.append(markup)
        elif self.end_tags[-1] and self._keeps_white_space(row):
            self._kept_row = row
            self.pieces.append(self._margins[-1] + markup)
        else:
            self.pieces.append(f"{self._margins[-1]}{markup}\n")
            if self.end_tags[-1]:
                self._indent()
        return True

    def leave(self, row: int) -> None:
        markup = self.end_tag(row)
        if row == self._kept_row:
            self._kept_row = -1
            self.pieces.append(markup + "\n")
        elif self._kept_row >= 0:
            self.pieces.append(markup)
        elif markup:
            self._margins.pop()
            self.pieces.append(f"{self._margins[-1]}{markup}\n")

    def text(self, row: int) -> None:
        markup = self.string(row)
        if self._kept_row >= 0:
            self.pieces.append(markup)
        elif markup := markup.strip():
            self.pieces.append(f"{self._margins[-1]}{markup}\n")

    def _keeps_white_space(self, row: int) -> bool:
        if self.rows.traits(row).dialect.preserves_whitespace(self.rows.name(row)):
            return True
        return self.style.is_xml and self.rows.attribute(row, "xml:space") == "preserve"

    def _indent(self) -> None:
        margin = self._margins[-1] + self._step
        self._margins.append(margin)
        if len(margin) > _WIDE_MARGIN:  # Indentation grows as the square of the depth.
            self._wide_margins += 2 * len(margin)
            if self._wide_margins > _MOST_INDENTATION:
                raise LimitExceeded(
                    f"The tree is at least {len(self._margins) - 1:,} levels deep, and indenting "
                    f"it would take over {_MOST_INDENTATION:,} characters. Use str() instead of "
                    "prettify()."
                )
