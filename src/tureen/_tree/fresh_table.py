"""A table straight from a parser, which has yet to have its white space shortened."""

from typing import Any

from tureen._support import ASCII_SPACES, Memo, lazy
from tureen._tree.table import Table


class Verbatim(str):
    """White space that is to stay as it is, such as that in a <pre>."""


def _shortened(space: str) -> str:
    return space if space.strip(ASCII_SPACES) else "\n" if "\n" in space else " "


def shorten_spaces(raw: list[Any], has_verbatim: bool) -> list[Any]:
    shortened = Memo(_shortened)
    values = [shortened[v] if type(v) is str and v.isspace() else v for v in raw]
    return [str(v) if type(v) is Verbatim else v for v in values] if has_verbatim else values


class FreshTable(Table):
    """Each string of only white space becomes one character when `values` is first read.

    In the parser's callbacks this would be a fifth of their work.
    """

    #: A table with fewer rows gains less by waiting than the waiting costs.
    LEAST_ROWS = 100

    def __init__(self, names: list[Any], values: list[Any], *others: Any) -> None:
        self.names, self._raw_values = names, values
        self.sizes, self.traits, self.positions, self._has_verbatim = others
        self.nodes, self._loose_root = {}, None

    @lazy
    def values(self) -> list[Any]:
        values = shorten_spaces(self._raw_values, self._has_verbatim)
        # Published before the raw list goes, so that a thread which comes late finds this one.
        published: list[Any] = vars(self).setdefault("values", values)
        self._raw_values = []
        self.__class__ = Table  # type: ignore[assignment]  # Plain attributes are quicker to read.
        return published
