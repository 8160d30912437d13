"""Turn a parser's events into rows. All the state of a parse lives here."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, Final

from tureen._core import attributes, lifetime
from tureen._core.columns import NO_ATTRIBUTES, Position, Token, Value, pack_position
from tureen._core.cursor import Walk
from tureen._core.dialect import MOST_NAMES, UNREAD, Node, Traits
from tureen._core.rows import Rows
from tureen._core.table import DOCUMENT_NAME, Table

_LONGEST_NAME: Final = 64


def _collapsed(text: str) -> str:
    """Shorten text that is all white space. As in Beautiful Soup, even `<!---->` holds a space."""
    if text == "\n" or text == " " or (text and not text.isspace()):
        return text
    # Only ASCII's white space counts. Compiled, strip() with an argument is many times slower.
    if text and (not text.encode().isspace() or "\v" in text):
        return text
    return "\n" if "\n" in text else " "


class Context:
    """What holds inside the element at some depth, and how to get back out."""

    def __init__(
        self, depth: int, text: Traits, collapses: bool, scope: object, outer: Context | None
    ) -> None:
        self.depth, self.text, self.collapses, self.outer = depth, text, collapses, outer
        #: Whatever the reader scopes to elements, such as XML's namespaces.
        self.scope = scope


class Mark:
    """The state of a parse, for `Writer.rewind`."""

    def __init__(self, count: int, stack: list[int], context: Context, pieces: list[str]) -> None:
        self.count, self.stack, self.context, self.pieces = count, stack, context, pieces


class Writer:
    """Appends rows for balanced events. A parser can call `start`, `end` and `data` itself.

    Args:
        traits: Those of an ordinary tag.
        kept_empty: Void elements that the parser takes for containers.
    """

    def __init__(self, traits: Traits, kept_empty: Container[str] = ()) -> None:
        self.begin(traits, kept_empty)

    def begin(self, traits: Traits, kept_empty: Container[str] = ()) -> None:
        """Start a document."""
        dialect = traits.dialect
        self.traits, self._kept_empty = traits, kept_empty
        self._names: list[str] = [DOCUMENT_NAME]
        self._values: list[Value] = [NO_ATTRIBUTES]
        self._sizes = [1]
        self._traits = [traits]
        self.growing_table = Table(self._names, self._values, self._sizes, self._traits)
        self.growing_table.is_growing = True
        #: The rows of the open elements. One that is kept empty stands here as row 0.
        self.open_rows = [0]
        #: For each row that holds an element that is kept empty, the first such.
        self.first_kept_empty: dict[int, int] = {}
        # Most text comes in one piece. Any more wait in `_later_pieces`.
        self._piece: str | None = None
        self._later_pieces: list[str] = []
        self._has_unread = False
        # Ordinary names seen so far. One lookup both skips `_enter` and shares the string.
        self._ordinary: dict[str, str] = {}
        text = self._string_traits(dialect.factory.string_class)
        self.context = Context(0, text, dialect.collapses_whitespace, None, None)

    def _string_traits(self, kind: type) -> Traits:
        dialect = self.traits.dialect
        return dialect.traits(dialect.class_for(kind))

    def start(self, name: str, attrs: object) -> None:
        """Open an element. `attrs` is a dict of strings that the writer may keep, or is empty."""
        if self._piece is not None:
            self.end_text()
        self.open_rows.append(len(self._names))
        shared = self._ordinary.get(name)
        self._names.append(self._enter(name) if shared is None else shared)
        self._values.append(attrs if isinstance(attrs, dict) and attrs else NO_ATTRIBUTES)
        self._sizes.append(1)
        self._traits.append(self.traits)

    def end(self, name: object = None) -> None:
        """Close the innermost element, whatever name is given."""
        if self._piece is not None:
            self.end_text(None, True)
        row = self.open_rows.pop()
        self._sizes[row] = len(self._sizes) - row
        context = self.context
        if context.depth == len(self.open_rows) and context.outer is not None:
            self.context = context.outer

    def data(self, text: str) -> None:
        """Add a piece of text."""
        if self._piece is None:
            self._piece = text
        else:
            self._later_pieces.append(text)

    def unread_reference(self, marked: str) -> None:
        """Add a reference to an entity that was not read, which starts with `UNREAD`."""
        self.data("")
        self.data(marked)
        self._has_unread = True

    def end_text(self, kind: type | None = None, is_last: bool = False) -> None:
        """End the text so far, as a string of the given kind or of the usual one."""
        text = self._piece
        if text is None:
            return
        self._piece = None
        if self._later_pieces:
            self._later_pieces.insert(0, text)
            text = "".join(self._later_pieces)
            self._later_pieces.clear()
            if self._has_unread:
                self._has_unread = False
                if UNREAD in text:
                    traits = self.context.text.replace(unread={"": text})
                    self._add_string(text.replace(UNREAD, "&"), traits)
                    return
        if self.context.collapses and not (is_last and self._is_xml_value()):
            text = _collapsed(text)
        self._add_string(text, self.context.text if kind is None else self._string_traits(kind))

    def _is_xml_value(self) -> bool:
        """Whether the last text is all that its element holds, and so is data and not layout."""
        return self.traits.dialect.is_xml is True and self.open_rows[-1] == len(self._names) - 1

    def _add_string(self, text: Value, traits: Traits) -> None:
        self._names.append("")
        self._values.append(text)
        self._sizes.append(1)
        self._traits.append(traits)

    def string(self, kind: type, text: str) -> None:
        """Add a whole string of some kind, such as a comment."""
        self.end_text()
        self._piece = text
        self.end_text(kind)

    def leave_for_later(self, token: Token) -> None:
        """Have the dialect's `late_reader` supply the newest tag's attributes."""
        self._values[-1] = token

    def string_for_later(self, token: Token) -> None:
        """Add a whole string, whose text the dialect's `late_reader` will supply."""
        if self._piece is not None:
            self.end_text()
        self._add_string(token, self.context.text)

    def set_attributes(self, attrs: Mapping[Any, Any]) -> None:
        """Give the newest tag attributes that need not all be strings."""
        self._values[-1] = attributes.adopt(self._names[-1], attrs, self.traits.dialect)

    def set_traits(self, traits: Traits) -> None:
        """Give the newest tag other traits than the ordinary ones."""
        self._traits[-1] = traits

    def set_unread(self, unread: dict[str, str]) -> None:
        """Say where the newest row refers to entities that were not read."""
        self._traits[-1] = self._traits[-1].replace(unread=unread)

    def set_position(self, line: int | None, column: int | None) -> None:
        """Say where the newest tag is in the source."""
        positions = self._padded_positions(len(self._names) - 1)
        if line is None or column is None or column < -1:
            positions.append((line, column))
        else:
            positions.append(pack_position(line, column))

    def _padded_positions(self, count: int) -> list[Position]:
        positions = self.growing_table.position_column
        if positions is None:
            positions = self.growing_table.position_column = []
        while len(positions) < count:
            positions.append(None)
        return positions

    def _enter(self, name: str) -> str:
        dialect, outer = self.traits.dialect, self.context
        is_container, preserves = (
            name in dialect.string_containers,
            dialect.preserves_whitespace(name),
        )
        if name in self._kept_empty:
            self.first_kept_empty.setdefault(self.open_rows[-2], self.open_rows[-1])
            self.open_rows[-1] = 0  # Its end will only touch the document's size.
        elif is_container or preserves:
            text = (
                self._string_traits(dialect.string_containers[name]) if is_container else outer.text
            )
            collapses = outer.collapses and not preserves
            self.context = Context(len(self.open_rows) - 1, text, collapses, outer.scope, outer)
        elif len(name) <= _LONGEST_NAME:
            if len(self._ordinary) > MOST_NAMES:
                self._ordinary.clear()
            self._ordinary[name] = name
        return name

    def enter_scope(self, collapses: bool, scope: object) -> None:
        """Change what holds until the innermost element ends."""
        depth, old = len(self.open_rows) - 1, self.context
        outer = old.outer if old.depth == depth else old
        self.context = Context(depth, old.text, collapses, scope, outer)

    @property
    def depth(self) -> int:
        """How many elements are open."""
        return len(self.open_rows) - 1

    @property
    def row_count(self) -> int:
        return len(self._names)

    @property
    def is_in_kept_empty(self) -> bool:
        return len(self.open_rows) > 1 and not self.open_rows[-1]

    @property
    def innermost_name(self) -> str:
        return self._names[self.open_rows[-1]]

    def open_names(self) -> list[str]:
        """The open elements' names, with any prefixes, outermost first."""
        return [self._traits[row].qualified(self._names[row]) for row in self.open_rows[1:]]

    def table_so_far(self) -> Table:
        """The table, in which each open element holds all that has followed it."""
        for row in self.open_rows:
            self._sizes[row] = len(self._sizes) - row
        if self.growing_table.position_column is not None:
            self._padded_positions(len(self._names))
        self.growing_table.forget_parents()
        return self.growing_table

    def rows(self) -> Rows:
        """The rows so far. Text that has not ended has none yet."""
        rows = Rows()
        rows.add_walked(Walk(self.table_so_far(), 0, True))
        return rows

    def newest_tag(self, document: Node) -> Node:
        """The node of the tag just started. So far it knows only its ancestors."""
        table, row = self.growing_table, len(self._names) - 1
        if table.position_column is not None:
            self._padded_positions(row + 1)
        if not table.up_column:
            table.up_column = [0]
            table.set_node(0, document)
        table.up_column += [0] * (row + 1 - len(table.up_column))
        table.up_column[row] = row - self.open_rows[-2]
        return table.node(row)

    def mark(self) -> Mark:
        pieces = [] if self._piece is None else [self._piece, *self._later_pieces]
        return Mark(len(self._names), self.open_rows.copy(), self.context, pieces)

    def rewind(self, mark: Mark) -> None:
        """Undo every event since the mark."""
        self._delete_rows(mark.count, len(self._names))
        self.open_rows, self.context = mark.stack.copy(), mark.context
        self._piece, self._later_pieces = mark.pieces[0] if mark.pieces else None, mark.pieces[1:]

    def _delete_rows(self, start: int, stop: int) -> None:
        del self._names[start:stop], self._values[start:stop]
        del self._sizes[start:stop], self._traits[start:stop]
        if self.growing_table.position_column is not None:
            del self.growing_table.position_column[start:stop]
        self.first_kept_empty.clear()

    def forget_before(self, first: int) -> int:
        """Drop the finished rows before `first`, and return where that row then is."""
        if first == len(self._names):  # Text that is in no record may go on for ever.
            self._piece, self._later_pieces = None, []
        positions = self.table_so_far().position_column
        count = 1
        for depth, row in enumerate(self.open_rows):
            if row >= first:
                self.open_rows[depth] = row - first + count
            elif row:
                self._names[count], self._values[count] = self._names[row], self._values[row]
                self._traits[count] = self._traits[row]
                if positions is not None:
                    positions[count] = positions[row]
                self.open_rows[depth] = count
                count += 1
        self._delete_rows(count, first)
        return count

    def finish(self) -> Table:
        """Close what is open, and hand over the table."""
        self.end_text()
        table = self.table_so_far()
        table.is_growing, table.listings = False, None
        return table


def become_document(soup: Node, table: Table, name: str, source_size: int) -> None:
    """Make an object the root of a parsed table."""
    parsed = table.traits_column[0]
    traits = Traits(parsed.dialect, type(soup))
    traits.base = parsed.base
    table.name_column[0], table.traits_column[0] = name, traits
    table.is_parsed = True
    table.bind(0, soup)
    lifetime.note_tree(soup, len(table), source_size)


class OpenNames:
    """The names of the open elements, for sources whose end tags may be missing or stray."""

    def __init__(self) -> None:
        self.names: list[str] = []
        #: How many of each name are open. Made only when an end tag does not match at once.
        self._counts: dict[str, int] = {}
        self._counted = 0

    def push(self, name: str) -> None:
        self.names.append(name)

    def close(self, name: str, writer: Writer) -> int:
        """End each element that this end tag closes, and return how many there were."""
        names, counts = self.names, self._counts
        if not names or names[-1] != name:
            while self._counted < len(names):
                counts[names[self._counted]] = counts.get(names[self._counted], 0) + 1
                self._counted += 1
            if name not in counts:
                return 0
        closed = 0
        while True:
            innermost = names.pop()
            if len(names) < self._counted:
                self._counted -= 1
                counts[innermost] -= 1
                if not counts[innermost]:
                    del counts[innermost]
            writer.end()
            closed += 1
            if innermost == name:
                return closed
