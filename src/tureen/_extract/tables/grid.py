"""Place a table's cells in a grid, by the table model (HTML, 4.9.12.1)."""

from typing import Final

from tureen._extract.view.roles import HIDDEN
from tureen._extract.view.view import View
from tureen.exceptions import LimitExceeded

MAX_SLOTS: Final = 10_000_000
_MAX_COLSPAN: Final = 1000
_MAX_ROWSPAN: Final = 65534

_ROW_GROUPS: Final = ("thead", "tbody", "tfoot")
TABLE_PARTS: Final = frozenset({"table", "tr", *_ROW_GROUPS})


class Cell:
    """A <td> or <th>, and the slots that it covers. `source` is its row in the view."""

    __slots__ = ("height", "left", "right", "source")

    def __init__(self, source: int, left: int, right: int, height: int) -> None:
        self.source = source
        self.left = left
        self.right = right
        self.height = height


class Grid:
    """The cells of the table at a view's row `top`. It costs nothing for the slots of a span.

    Attributes:
        lines: For each row of the grid, the cells that start in it.
        head_lines: How many of those come from the first <thead>.
        width: The number of columns.
        has_columns: Whether any cell starts past the first of them.

    Raises:
        LimitExceeded: The grid has more than `max_slots` slots.
    """

    def __init__(self, view: View, top: int, max_slots: int = MAX_SLOTS) -> None:
        self.view = view
        self.lines: list[list[Cell]] = []
        self.width = 0
        self.has_columns = False
        groups = _row_groups(view, top)
        self.head_lines = len(groups[0][1]) if groups and groups[0][0] == "thead" else 0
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
        line = []
        below = [span for span in above if span[2] > number]
        left = passed = 0
        for source in sources:
            while passed < len(above) and above[passed][0] <= left:
                left = max(left, above[passed][1])
                passed += 1
            right = left + min(max(self.view.integer(source, "colspan", 1), 1), _MAX_COLSPAN)
            rowspan = self.view.integer(source, "rowspan", 1)
            height = 1 if rowspan < 0 else min(rowspan, _MAX_ROWSPAN, room) or room
            if height > 1:
                below.append((left, right, number + height - 1))
            line.append(Cell(source, left, right, height))
            left = right
        self.lines.append(line)
        self.width = max(self.width, left)
        self.has_columns = self.has_columns or bool(line and line[-1].left)
        return sorted(below)

    def cells(self) -> list[Cell]:
        """Every cell that was not skipped."""
        skipped = self.view.skipped_cells
        return [cell for line in self.lines for cell in line if cell.source not in skipped]

    def starting_columns(self) -> list[int]:
        """The columns in which some cell starts. A browser gives the others no width."""
        return sorted({cell.left for cell in self.cells()})

    def unskipped_columns(self) -> list[int]:
        """Every column but those in which only skipped cells start."""
        gone: set[int] = set()
        if self.view.skipped_cells:
            gone = {cell.left for line in self.lines for cell in line}
            gone.difference_update(self.starting_columns())
        return [column for column in range(self.width) if column not in gone]


def _row_groups(view: View, top: int) -> list[tuple[str, list[list[int]]]]:
    """Each group's name and its lines of cells, with the first head first and the first foot last.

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
        elif name in _ROW_GROUPS:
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
    # Further ones stay where they are (CSS 2, 17.2).
    for name, place in (("thead", 0), ("tfoot", len(groups))):
        names = [group[0] for group in groups]
        if name in names:
            groups.insert(place, groups.pop(names.index(name)))
    return groups
