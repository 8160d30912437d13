"""Place a table's cells in a grid, by the table model (HTML, 4.9.12.1)."""

from itertools import chain
from typing import NamedTuple

from tureen._extract.view.roles import HIDDEN
from tureen._extract.view.view import View
from tureen._support import ASCII_SPACES
from tureen.exceptions import LimitExceeded

MAX_SLOTS = 10_000_000
_MAX_COLSPAN = 1000
_MAX_ROWSPAN = 65534

ROW_GROUPS = ("thead", "tbody", "tfoot")


class Cell(NamedTuple):
    """A <td> or <th>, and the slots that it covers."""

    #: Its row in the view, not in the grid.
    source: int
    left: int
    right: int
    height: int


class Grid:
    """The cells of the table at a view's row `top`. It costs nothing for the slots of a span.

    Attributes:
        lines: For each row of the grid, the cells that start in it.
        head_lines: How many of those come from a <thead>.
        width: The number of columns.

    Raises:
        LimitExceeded: The grid has more than `max_slots` slots.
    """

    def __init__(self, view: View, top: int, max_slots: int = MAX_SLOTS) -> None:
        self.view = view
        self.lines: list[list[Cell]] = []
        self.width = 0
        groups = _row_groups(view, top)
        self.head_lines = sum(len(lines) for name, lines in groups if name == "thead")
        height = sum(len(lines) for _, lines in groups)
        for _, lines in groups:
            #: The left, right and last line of each cell that reaches down into the next line.
            above: list[tuple[int, int, int]] = []
            for number, sources in enumerate(lines):
                above = self._place(sources, above, number, len(lines) - number)
                if self.width * height > max_slots:
                    raise LimitExceeded(
                        f"This table has {height:,} rows and at least {self.width:,} columns, "
                        f"which is over the limit of {max_slots:,} cells. Check its colspan "
                        "attributes, or read it a row at a time."
                    )

    def _place(
        self, sources: list[int], above: list[tuple[int, int, int]], number: int, room: int
    ) -> list[tuple[int, int, int]]:
        """Add a line, and return the cells that reach below it. None leaves its row group."""
        rows = self.view.rows
        line = []
        below = [span for span in above if span[2] > number]
        left = passed = 0
        for source in sources:
            while passed < len(above) and above[passed][0] <= left:
                left = max(left, above[passed][1])
                passed += 1
            right, height = left + 1, 1
            if colspan := rows.attribute(source, "colspan"):
                right = left + min(parse_count(colspan) or 1, _MAX_COLSPAN)
            rowspan = rows.attribute(source, "rowspan")
            if rowspan and (count := parse_count(rowspan)) is not None:
                height = min(count, _MAX_ROWSPAN, room) or room
                if height > 1:
                    below.append((left, right, number + height - 1))
            line.append(Cell(source, left, right, height))
            left = right
        self.lines.append(line)
        self.width = max(self.width, left)
        return sorted(below)

    def starting_columns(self) -> list[int]:
        """The columns in which some cell starts. A browser gives the others no width."""
        skipped = self.view.skipped_cells
        cells = chain.from_iterable(self.lines)
        return sorted({cell.left for cell in cells if cell.source not in skipped})

    def is_heading_line(self, number: int) -> bool:
        """Whether a line is in the <thead>, or is made of <th> cells and empty corners."""
        if number < self.head_lines:
            return True
        view, line = self.view, self.lines[number]
        others = [cell.source for cell in line if view.rows.name(cell.source) != "th"]
        if not others:
            return bool(line)
        # One <th> and then empty cells is a row of data with nothing filled in.
        if others[-1] == line[-1].source and len(line) - len(others) < 2:
            return False
        return not any(map(view.has_text, others))


def parse_count(value: str) -> int | None:
    """The number that a value starts with (HTML, 2.3.4.2), or None. Ten digits are read at most."""
    text = value.lstrip(ASCII_SPACES).removeprefix("+")
    digits = text[: len(text) - len(text.lstrip("0123456789"))]
    return int(digits.lstrip("0")[:10] or 0) if digits else None


def _row_groups(view: View, top: int) -> list[tuple[str, list[list[int]]]]:
    """Each group's name and its lines of cells, with heads first and feet last.

    Tags that a browser would imply may be missing, and others, such as <form>, may be in the way.
    """
    rows, roles = view.rows, view.roles
    groups: list[tuple[str, list[list[int]]]] = []
    row, stop = top, rows.end(top)
    group_end = line_end = 0
    in_implied_group = False
    line: list[int] = []
    while row < stop:
        name, following = rows.name(row), row + 1
        is_hidden = roles[row] == HIDDEN and row not in view.skipped_cells
        if is_hidden or (name in ("table", "caption") and row != top):
            following = rows.end(row)
        elif name in ROW_GROUPS:
            groups.append((name, []))
            group_end, line_end, in_implied_group = rows.end(row), 0, False
        elif name in ("td", "th", "tr"):
            if name == "tr" or row >= line_end:
                if row >= group_end and not in_implied_group:
                    groups.append(("tbody", []))
                    in_implied_group = True
                line = []
                groups[-1][1].append(line)
                implied_end = stop if in_implied_group else group_end
                line_end = rows.end(row) if name == "tr" else implied_end
            if name != "tr":
                line.append(row)
                following = rows.end(row)
        row = following
    return sorted(groups, key=lambda group: ROW_GROUPS.index(group[0]))
