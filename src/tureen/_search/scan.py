"""Pick rows by the name column alone, at C speed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from typing import Any

from tureen._tree.walk import Run

_FIRST_BLOCK = 64
_SHORT = 8


def rows_named(names: list[Any], name: str, start: int, stop: int) -> Iterator[int]:
    if stop - start <= _SHORT and name not in names[start:stop]:
        return  # Quicker than the exception below.
    find = names.index
    try:
        while True:
            start = find(name, start, stop)
            yield start
            start += 1
    except ValueError:
        return


def first_named(runs: Iterable[Run], name: str) -> Any:
    """The node of the first such row, or None. This is `tag.b`, so it starts no generator."""
    for table, start, stop in runs:
        if stop - start > _SHORT or name in table.names[start:stop]:
            try:
                return table.node(table.names.index(name, start, stop))
            except ValueError:
                pass
    return None


def is_plain_name(name: Any) -> bool:
    """Whether the name column alone can tell the tags that a condition matches."""
    return name.__class__ is str and ":" not in name and "{" not in name


def rows_where(
    names: list[Any], is_wanted: Callable[[Any], Any], start: int, stop: int
) -> Iterator[int]:
    """`is_wanted` should be a set's or a dict's own method. Blocks keep an early match cheap."""
    block = _FIRST_BLOCK
    while start < stop:
        end = min(start + block, stop)
        yield from compress(range(start, end), map(is_wanted, names[start:end]))
        start, block = end, block * 4
