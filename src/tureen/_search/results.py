"""The list that searches return."""

from collections.abc import Iterable
from itertools import islice
from sys import maxsize
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeVar

Found = TypeVar("Found")


def at_most(limit: float, matches: Iterable[Found]) -> Iterable[Found]:
    """Programs pass any number as a limit, infinity included."""
    return islice(matches, 1 if limit < 1 else int(limit) if limit < maxsize else None)


class ResultSet(list[Found]):
    """A list of matches. `source` is the filter that found them."""

    def __init__(self, source: Any, result: Iterable[Found] = ()) -> None:
        self[:] = result
        self._source = source

    @property
    def source(self) -> Any:
        """The `ElementFilter` that found these, or None for a CSS selection."""
        as_filter = getattr(self._source, "as_filter", None)
        return as_filter() if as_filter else self._source

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return type(self), (None, list(self))  # The filter may hold functions.

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(
                f'A ResultSet has no "{name}": it is a list of matches, not one match. '
                "Loop over it, or call find() or select_one() to get only the first."
            )
