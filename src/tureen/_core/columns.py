"""Rows in flat columns, in document order, so that a subtree is a range of rows."""

from __future__ import annotations

import re
from collections.abc import MutableMapping
from typing import Any, Final, Protocol

from tureen._core.dialect import LateReader, Traits
from tureen._core.spans import Span


class Live:
    """Attributes that a program can reach, and so may change, with values of any kind."""

    def __init__(self, attrs: MutableMapping[Any, Any]) -> None:
        self.attrs = attrs


class Token(Protocol):
    """Whatever a builder leaves in a row for its `LateReader`."""


#: A string's text, or a tag's attributes. Those in a plain dict are raw: they are as the parser
#: gave them, and are never changed, so rows and copies share them freely.
Value = str | dict[str, str] | Live | Token
#: A line and a column. A parser's own are packed into one int, which saves a tenth of the memory.
#: With `keep_source`, a span holds that and more.
Position = int | tuple[int | None, int | None] | Span | None

NO_ATTRIBUTES: Final[dict[str, str]] = {}
_NO_UPS: Final[list[int]] = []
_FEW_ROWS: Final = 6
_TOKEN: Final = re.compile(r"[^ \t\n\r\f]+")


def split_tokens(value: str) -> list[str]:
    """Split on ASCII white space alone. The only printable space is " ", so split() mostly does."""
    return value.split() if value.isprintable() else _TOKEN.findall(value)


def join_tokens(value: str) -> str:
    """Put exactly one space between tokens."""
    if value.isprintable() and not (value.startswith(" ") or value.endswith(" ") or "  " in value):
        return value
    return " ".join(split_tokens(value))


def value_text(value: object) -> str:
    """An attribute's value as one string."""
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)):
        return " ".join([str(item) for item in value])
    return "" if value is None else str(value)


def pack_position(line: int, column: int) -> int:
    return (line << 31) + column + 1  # html5lib may give a column of -1.


class Columns:
    """Columns of equal length, and the ways to read one row of them."""

    def __init__(
        self,
        names: list[str],
        values: list[Value],
        sizes: list[int],
        traits: list[Traits],
        positions: list[Position] | None = None,
    ) -> None:
        #: A tag's name, or "" for a string.
        self.name_column = names
        self.value_column = values
        #: The rows in each subtree. Being relative, these are as good in a slice.
        self.size_column = sizes
        self.traits_column = traits
        #: Each row's place in the source, if the builder reports it.
        self.position_column = positions
        #: Rows back to each row's parent, or 0 where there is none. Worked out at first use.
        self.up_column = _NO_UPS

    def __len__(self) -> int:
        return len(self.name_column)

    def is_tag(self, row: int) -> bool:
        return self.traits_column[row].is_tag

    def name(self, row: int) -> str:
        """A tag's name, or "" for a string."""
        return self.name_column[row]

    def is_template(self, row: int) -> bool:
        """Whether what a row holds is inert, and no part of the page (HTML, 4.12.3)."""
        name = self.name_column[row]
        return len(name) == 8 and name.lower() == "template" and self.traits_column[row].is_html

    def traits(self, row: int) -> Traits:
        return self.traits_column[row]

    def end(self, row: int) -> int:
        """The row after a subtree."""
        return row + self.size_column[row]

    def parent(self, row: int) -> int:
        """The parent's row, or -1."""
        if not self.up_column:
            self.up_column = _ups(self.size_column)
        up = self.up_column[row]
        return row - up if up else -1

    def children(self, row: int) -> list[int]:
        sizes, rows = self.size_column, []
        stop = row + sizes[row]
        row += 1
        while row < stop:
            rows.append(row)
            row += sizes[row]
        return rows

    def position(self, row: int) -> tuple[int | None, int | None]:
        """The line and the column of a tag in the source."""
        position = None if self.position_column is None else self.position_column[row]
        if isinstance(position, Span):
            position = position.position
        if isinstance(position, int):
            return position >> 31, (position & 0x7FFFFFFF) - 1
        return (None, None) if position is None else position

    def span(self, row: int) -> Span | None:
        position = None if self.position_column is None else self.position_column[row]
        return position if isinstance(position, Span) else None

    def parsed_attributes(self, row: int) -> dict[str, str]:
        """The raw attributes that a tag with a span was parsed with."""
        span = self.span(row)
        assert span is not None
        if isinstance(span.value, dict):
            return span.value
        return self._late_reader(row).attributes(span.value)

    def text(self, row: int) -> str:
        """A string's text."""
        value = self.value_column[row]
        if isinstance(value, str):
            return value
        text = self.value_column[row] = self._late_reader(row).text(value)
        return text

    def attribute(self, row: int, key: str) -> str | None:
        """An attribute as one string, or None if the row has no such thing."""
        value = self.value_column[row]
        if isinstance(value, Live):
            return value_text(value.attrs[key]) if key in value.attrs else None
        text = self.raw_attribute(row, key)
        if text is None or not self.traits_column[row].dialect.lists(self.name_column[row], key):
            return text
        return join_tokens(text)

    def attribute_value(self, row: int, key: str) -> object:
        """What `tag.get(key)` would give, for reading only."""
        value = self.value_column[row]
        if isinstance(value, Live):
            return value.attrs.get(key)
        text = self.raw_attribute(row, key)
        if text is None or not self.traits_column[row].dialect.lists(self.name_column[row], key):
            return text
        return split_tokens(text)

    def has_attribute(self, row: int, key: str) -> bool:
        value = self.value_column[row]
        if isinstance(value, Live):
            return key in value.attrs
        return self.raw_attribute(row, key) is not None

    def has_attribute_in_any_case(self, row: int, lower_key: str) -> bool:
        value, traits = self.value_column[row], self.traits_column[row]
        if isinstance(value, Live):
            return any(str(key).lower() == lower_key for key in value.attrs)
        if traits.is_html and not (traits.edited or isinstance(value, dict)):
            return self.has_attribute(row, lower_key)  # The parser gave them in lower case.
        for key in value if isinstance(value, dict) else self.attributes(row):
            if len(key) == len(lower_key) and key.lower() == lower_key:
                return True
        return False

    def tokens(self, row: int, key: str) -> list[str]:
        """The words of an attribute such as `class`."""
        text = self.attribute(row, key)
        return split_tokens(text) if text else []

    def attributes(self, row: int) -> dict[str, str]:
        """Each `attribute` of a row, in order. The dict must not be changed."""
        if not self.traits_column[row].is_tag:
            return NO_ATTRIBUTES
        stored = self.stored_attributes(row)
        if isinstance(stored, Live):
            return {value_text(key): value_text(item) for key, item in stored.attrs.items()}
        texts, name, dialect = stored, self.name_column[row], self.traits_column[row].dialect
        for key, text in stored.items():
            if dialect.lists(name, key) and (joined := join_tokens(text)) is not text:
                texts = texts | {key: joined}
        return texts

    def raw_attribute(self, row: int, key: str) -> str | None:
        """One attribute of a row that is not live."""
        value = self.value_column[row]
        if isinstance(value, dict):
            found: str | None = value.get(key)
            return found
        if isinstance(value, Live):  # Another thread has just made it so.
            return self.attribute(row, key)
        seen = self._late_reader(row).peek(value, key) if self.is_tag(row) else None
        if not isinstance(seen, dict):
            return seen
        if self.value_column[row] is value:  # Else another thread has made it live.
            self.value_column[row] = seen
        return seen.get(key)

    def stored_attributes(self, row: int) -> dict[str, str] | Live:
        value = self.value_column[row]
        if isinstance(value, dict) or isinstance(value, Live):
            return value
        return self._late_reader(row).attributes(value)

    def _late_reader(self, row: int) -> LateReader:
        reader = self.traits_column[row].dialect.late_reader
        assert reader is not None
        return reader

    def read_tokens(self) -> None:
        """Read all that a builder left for later, so that these rows do not keep it alive."""
        for row, traits in enumerate(self.traits_column):
            if traits.dialect.late_reader is not None:
                is_tag = traits.is_tag
                self.value_column[row] = self.stored_attributes(row) if is_tag else self.text(row)

    def extend(self, source: Columns, start: int, stop: int) -> None:
        """Add some rows of other columns."""
        theirs = source.position_column
        if theirs is not None and self.position_column is None:
            self.position_column = [None] * len(self.name_column)
        if self.position_column is not None:
            self.position_column += (
                [None] * (stop - start) if theirs is None else theirs[start:stop]
            )
        if stop - start <= _FEW_ROWS:  # As most are, in an edited tree.
            for row in range(start, stop):
                self.name_column.append(source.name_column[row])
                self.value_column.append(source.value_column[row])
                self.size_column.append(source.size_column[row])
                self.traits_column.append(source.traits_column[row])
        elif stop - start == len(source.name_column):
            self.name_column += source.name_column
            self.value_column += source.value_column
            self.size_column += source.size_column
            self.traits_column += source.traits_column
        else:
            self.name_column += source.name_column[start:stop]
            self.value_column += source.value_column[start:stop]
            self.size_column += source.size_column[start:stop]
            self.traits_column += source.traits_column[start:stop]

    def forget_parents(self) -> None:
        self.up_column = _NO_UPS


def _ups(sizes: list[int]) -> list[int]:
    ups = [0] * len(sizes)
    for row, size in enumerate(sizes):
        up = 1
        while up < size:
            ups[row + up] = up
            up += sizes[row + up]
    return ups
