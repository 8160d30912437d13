"""Join rows' opening and closing markup, as it is or one node to a line."""

from tureen._tree.table import Table
from tureen.exceptions import LimitExceeded
from tureen.formatter import Formatter

MAX_INDENTATION = 200_000_000
_WIDE_MARGIN = 1000


def compact(opening: list[str], closing: list[str], sizes: list[int], first: int) -> str:
    pieces: list[str] = []
    # The end tags that are due, innermost last, and the row before which each goes.
    end_tags: list[str] = []
    stops: list[int] = []
    stop = -1
    for row in range(first, len(sizes)):
        while row == stop:
            pieces.append(end_tags.pop())
            stop = stops.pop()
        pieces.append(opening[row])
        if end_tag := closing[row]:
            end_tags.append(end_tag)
            stops.append(stop)
            stop = row + sizes[row]
    return "".join(pieces + end_tags[::-1])


def indented(
    opening: list[str],
    closing: list[str],
    table: Table,
    first: int,
    level: int,
    formatter: Formatter,
) -> str:
    lines: list[str] = []
    add = lines.append
    waiting: list[tuple[int, str]] = []
    names, sizes, traits, step = table.names, table.sizes, table.traits, formatter.indent
    margin, is_xml = step * level, formatter.language == formatter.XML
    row, stop, wide_margins = first, -1, 0
    while True:
        while row == stop:
            stop, end_tag = waiting.pop()
            margin = step * (level + len(waiting))
            add(f"{margin}{end_tag}\n")
        if row == len(names):
            return "".join(lines)
        name = names[row]
        if name.__class__ is not str:
            if text := opening[row].strip():
                add(f"{margin}{text}\n")
        elif closing[row] and (
            name in (traits[row].dialect.preserve_whitespace or ())
            or (is_xml and table.values[row].get("xml:space") == "preserve")
        ):
            whole = slice(row, row + sizes[row])
            add(f"{margin}{compact(opening[whole], closing[whole], sizes[whole], 0)}\n")
            row = whole.stop - 1
        elif opening[row]:
            add(f"{margin}{opening[row]}\n")
            if closing[row]:
                waiting.append((stop, closing[row]))
                stop, margin = row + sizes[row], margin + step
                if len(margin) > _WIDE_MARGIN:
                    wide_margins += 2 * len(margin)
                    _check_indentation(wide_margins, len(waiting))
        row += 1


def _check_indentation(size: int, depth: int) -> None:
    """Indentation grows as the square of the depth."""
    if size > MAX_INDENTATION:
        raise LimitExceeded(
            f"The tree is at least {depth:,} levels deep, and indenting it would take over "
            f"{MAX_INDENTATION:,} characters. Use str() instead of prettify()."
        )
