"""Turn a parser's events into rows. All the state of a parse lives here."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import Traits
from tureen._tree.fresh_table import FreshTable, Verbatim, shorten_spaces
from tureen._tree.table import DOCUMENT_NAME, Position, Table

_SOME_ONES = [1] * 64
_MOST_NAMES, _LONGEST_NAME = 2000, 64


class Context(NamedTuple):
    """What holds inside the element at `row`, and how to get back out."""

    row: int
    text_kind: Any
    collapses: bool
    #: Whatever the reader scopes to elements, such as XML's namespaces.
    scope: Any
    outer: Any


# A NamedTuple's own constructor costs as much as three rows.
_context: Callable[[tuple[Any, ...]], Context] = partial(tuple.__new__, Context)


class Writer:
    """Appends rows for balanced events.

    `start`, `end` and `data` are called for every node, so they are closures over local variables.

    Attributes:
        start: Opens an element, given its name and a dict that the writer may keep.
        end: Closes the innermost element, whatever name it is given.
        data: Adds a piece of text.
        stack: The rows of the open elements.
        traits_at: The rows whose traits are not the default ones.
        position_at: The rows whose place in the source is known.
        on_kept_empty: Called when one of `begin`'s `kept_empty` elements starts.
    """

    def __init__(self) -> None:
        names: list[Any] = []
        values: list[Any] = []
        # Ones, of any length, until an end tag says otherwise. That saves an append for each row.
        sizes: list[int] = []
        stack: list[int] = []
        # Most text comes in one piece, which gets its row at once. While more may follow, that is
        # `first_piece`. Any more wait in `later_pieces`, and are joined when the text ends.
        first_piece: str | None = None
        later_pieces: list[str] = []
        # Ordinary names seen so far. One lookup both skips `_enter` and shares the string.
        ordinary: dict[str, str] = {}
        context_row, text_kind, collapses = -1, None, False

        def use(context: Context) -> None:
            nonlocal context_row, text_kind, collapses
            context_row, text_kind, collapses, _, _ = self.context = context

        def data(text: str) -> None:
            nonlocal first_piece
            if first_piece is None:
                first_piece = text
                names.append(text_kind)
                values.append(text if collapses else self._kept(text))
            else:
                later_pieces.append(text)

        def start(name: str, attrs: Any) -> None:
            nonlocal first_piece
            if later_pieces:
                end_text()
            first_piece = None
            stack.append(len(names))
            names.append(ordinary.get(name) or self._enter(name))
            values.append(attrs or NO_ATTRIBUTES)

        def end(name: object) -> None:
            nonlocal first_piece
            if later_pieces:
                end_text()
            first_piece = None
            row = stack.pop()
            try:
                sizes[row] = len(names) - row
            except IndexError:
                self.pad_sizes(len(names) // 2 + 64)
                sizes[row] = len(names) - row
            if row == context_row:
                use(self.context.outer)

        def end_text(kind: Any = None) -> None:
            """End the text so far, as a string of the given kind or of the usual one."""
            nonlocal first_piece
            if first_piece is not None:
                # As Beautiful Soup has it, even `<!---->` holds a space.
                if later_pieces or not first_piece:
                    text = first_piece + "".join(later_pieces)
                    later_pieces.clear()
                    values[-1] = (text or " ") if collapses else self._kept(text)
                if kind is not None:
                    names[-1] = self._dialect.element_classes.get(kind, kind)
                first_piece = None

        def swap_first_piece(new: str | None) -> str | None:
            nonlocal first_piece
            old, first_piece = first_piece, new
            return old

        self.start, self.end, self.data, self.end_text, self.use = start, end, data, end_text, use
        self.names, self.values, self.sizes, self.stack = names, values, sizes, stack
        self._swap_first_piece, self._later_pieces = swap_first_piece, later_pieces
        self._ordinary = ordinary
        self._special: set[str] = set()
        self.traits_at: dict[int, Traits] = {}
        self.position_at: dict[int, Position] = {}
        self.context = Context(-1, None, False, None, None)
        #: A parser that is already tied to this writer's functions, and is not in use.
        self.idle_parser: Any = None

    def begin(self, traits: Traits, text_kind: Any, kept_empty: Collection[str] = ()) -> None:
        """Start a document. `kept_empty` names void elements that the parser takes for others."""
        dialect = self._dialect = traits.dialect
        self.traits, self._kept_empty, self._has_verbatim = traits, kept_empty, False
        self.on_kept_empty: Callable[[], Any] = tuple
        special = {*dialect.string_containers, *(dialect.preserve_whitespace or ()), *kept_empty}
        if special != self._special:
            self._special = special
            self._ordinary.clear()
        self.names.append(DOCUMENT_NAME)
        self.values.append(NO_ATTRIBUTES)
        self.stack.append(0)
        self.sizes += _SOME_ONES
        text_kind = dialect.element_classes.get(text_kind, text_kind)
        self.use(_context((-1, text_kind, dialect.collapses_whitespace, None, None)))

    def clear(self) -> None:
        del self.names[:], self.values[:], self.sizes[:], self.stack[:], self._later_pieces[:]
        self._swap_first_piece(None)
        self.traits_at.clear()
        self.position_at.clear()

    def _enter(self, name: str) -> str:
        if name not in self._special:
            if len(self._ordinary) > _MOST_NAMES:
                self._ordinary.clear()
            if len(name) <= _LONGEST_NAME:  # These outlive the document.
                self._ordinary[name] = name
        elif name in self._kept_empty:
            self.stack[-1] = 0  # Its end will only touch the document's size.
            self.on_kept_empty()
        else:
            dialect, outer = self._dialect, self.context
            _, kind, collapses, scope, _ = outer
            if name in dialect.string_containers:
                kind = dialect.string_containers[name]
                kind = dialect.element_classes.get(kind, kind)
            if name in (dialect.preserve_whitespace or ()):
                collapses = False
            self.use(_context((self.stack[-1], kind, collapses, scope, outer)))
        return name

    def enter(self, text_kind: Any, collapses: bool, scope: Any) -> None:
        """Change what holds until the innermost element ends."""
        row, outer = self.stack[-1], self.context
        outer = outer.outer if outer.row == row else outer
        self.use(_context((row, text_kind, collapses, scope, outer)))

    def _kept(self, text: str) -> str:
        if self._dialect.collapses_whitespace and text.isspace():
            self._has_verbatim = True
            return Verbatim(text)
        return text

    def pad_sizes(self, spare: int = 0) -> None:
        """Make `sizes` as long as the other columns, with some rows to spare."""
        count = len(self.names) + spare
        self.sizes[count:] = []
        self.sizes += [1] * (count - len(self.sizes))

    def string(self, kind: Any, text: str) -> None:
        """Add a whole string of some kind, such as a comment."""
        self.end_text()
        self.names.append(self._dialect.element_classes.get(kind, kind))
        self.values.append((text or " ") if self.context.collapses else self._kept(text))

    def mark(self) -> tuple[Any, ...]:
        """The state of the parse, for `rewind`."""
        first_piece = self._swap_first_piece(None)
        self._swap_first_piece(first_piece)
        text = first_piece, self._later_pieces[:], self.values[-1]
        return len(self.names), self.stack[:], self.context, *text

    def rewind(self, mark: tuple[Any, ...]) -> None:
        """Undo every event since the mark."""
        count, self.stack[:], context, first_piece, self._later_pieces[:], last_value = mark
        del self.names[count:], self.values[count:], self.sizes[count:]
        self.values[-1] = last_value
        self._swap_first_piece(first_piece)
        for index in (self.traits_at, self.position_at):
            while index and next(reversed(index)) >= count:
                index.popitem()
        self.use(context)

    def forget_before(self, first: int) -> int:
        """Drop the finished rows before `first`, and return where that row then is."""
        kept = [row for row in dict.fromkeys(self.stack) if row < first]
        new_rows = {row: new for new, row in enumerate(kept)} | {-1: -1}
        shift = first - len(kept)
        if first == len(self.names):
            self.end_text()
        self.pad_sizes()
        for column in (self.names, self.values, self.sizes):
            column[:first] = [column[row] for row in kept]
        self.stack[:] = [new_rows.get(row, row - shift) for row in self.stack]
        index: Any
        for index in (self.traits_at, self.position_at):
            rows = [*kept, *range(first, len(self.names) + shift)]
            entries = {new_rows.get(r, r - shift): index[r] for r in rows if r in index}
            index.clear()
            index.update(entries)
        contexts = [self.context]
        while contexts[-1].outer is not None:
            contexts.append(contexts[-1].outer)
        context: Any = None
        for old in reversed(contexts):
            context = old._replace(row=new_rows.get(old.row, old.row - shift), outer=context)
        self.use(context)
        return len(kept)

    def rows(self) -> Table:
        """A table of the rows so far. The sizes of elements that are still open are not final."""
        count = len(self.names)
        traits = [self.traits] * count
        for row, special in self.traits_at.items():
            traits[row] = special
        positions = list(map(self.position_at.get, range(count))) if self.position_at else None
        self.pad_sizes()
        names, values, others = self.names[:], self.values[:], (self.sizes[:], traits, positions)
        if self._dialect.collapses_whitespace:
            if count >= FreshTable.LEAST_ROWS:
                return FreshTable(names, values, *others, self._has_verbatim)
            values = shorten_spaces(values, self._has_verbatim)
        return Table(names, values, *others)

    def finish(self) -> Table:
        """Close what is open, and hand over the table."""
        while self.stack:
            self.end(None)
        table = self.rows()
        self.clear()
        return table


class OpenNames:
    """The names of the open elements, for sources whose end tags may be missing or stray."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._counts: dict[str, int] = {}

    def push(self, name: str) -> None:
        self.names.append(name)
        if name in self._counts:
            self._counts[name] += 1
            return
        if len(self._counts) > 2 * len(self.names) + _MOST_NAMES:  # A stream may have any number.
            self._counts = {known: count for known, count in self._counts.items() if count}
        self._counts[name] = 1

    def close(self, name: str, end: Callable[[str], None]) -> int:
        """Call `end` for each element that this end tag closes, and return how many there were."""
        closed = 0
        if self._counts.get(name):
            innermost = None
            while innermost != name:
                innermost = self.names.pop()
                self._counts[innermost] -= 1
                end(innermost)
                closed += 1
        return closed
