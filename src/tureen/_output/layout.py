"""Join rows' opening and closing markup, as it is or one node to a line."""

from tureen._tree.table import Table
from tureen.formatter import Formatter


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
    row, stop = first, -1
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
        row += 1
