"""Pick rows by the name column alone, at C speed."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import Any

_BLOCK = 512


def rows_named(names: list[Any], name: str, start: int, stop: int) -> Iterator[int]:
    find = names.index
    try:
        while True:
            start = find(name, start, stop)
            yield start
            start += 1
    except ValueError:
        return


def rows_where(
    names: list[Any], is_wanted: Callable[[Any], Any], start: int, stop: int
) -> Iterator[int]:
    """`is_wanted` should be a set's or a dict's own method. Blocks keep an early match cheap."""
    while start < stop:
        end = min(start + _BLOCK, stop)
        yield from compress(range(start, end), map(is_wanted, names[start:end]))
        start = end
