"""Turn a parser's events into rows. All the state of a parse lives here."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tureen._support import ASCII_SPACES
from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import Traits
from tureen._tree.table import DOCUMENT_NAME, Position, Table


class Context(NamedTuple):
    """What holds inside the element at `row`, and how to get back out."""

    row: int
    text_kind: Any
    collapses: bool
    #: Whatever the reader scopes to elements, such as XML's namespaces.
    scope: Any
    outer: Any


class Writer:
    """Appends rows for balanced events.

    `start`, `end` and `data` are called for every node, so they are closures over local
    variables, and `data` is a list's own `append`.

    Attributes:
        start: Opens an element, given its name and a dict that the writer may keep.
        end: Closes the innermost element.
        data: Adds a piece of text.
        flush: Ends the text so far, as a string of the given kind or of the usual one.
        stack: The rows of the open elements.
        traits_at: The rows whose traits are not the default ones.
        position_at: The rows whose place in the source is known.
    """

    def __init__(self) -> None:
        names: list[Any] = []
        values: list[Any] = []
        sizes: list[int] = []
        stack: list[int] = []
        pieces: list[str] = []
        # Ordinary names seen so far. One lookup both skips `_enter` and shares the string.
        ordinary: dict[str, str] = {}
        join = "".join
        context_row, text_kind, collapses = -1, None, False

        def use(context: Context) -> None:
            nonlocal context_row, text_kind, collapses
            context_row, text_kind, collapses, _, _ = self.context = context

        def flush(kind: Any = None) -> None:
            text = join(pieces)
            pieces.clear()
            if collapses and not text.strip(ASCII_SPACES):
                text = "\n" if "\n" in text else " "
            names.append(kind or text_kind)
            values.append(text)
            sizes.append(1)

        def start(name: str, attrs: dict[str, Any]) -> None:
            if pieces:
                flush()
            stack.append(len(names))
            names.append(ordinary.get(name) or self._enter(name))
            values.append(attrs or NO_ATTRIBUTES)
            sizes.append(1)

        def end(_name: object = None) -> None:
            if pieces:
                flush()
            row = stack.pop()
            sizes[row] = len(names) - row
            if row == context_row:
                use(self.context.outer)

        self.start, self.end, self.data, self.flush, self.use = (
            start,
            end,
            pieces.append,
            flush,
            use,
        )
        self.names, self.values, self.sizes, self.stack = names, values, sizes, stack
        self.pieces, self._ordinary = pieces, ordinary
        self.traits_at: dict[int, Traits] = {}
        self.position_at: dict[int, Position] = {}
        self.context = Context(-1, None, False, None, None)
        #: Called when an element with one of these names starts, before its row is added.
        self.hooks: Mapping[str, Callable[[], None]] = {}
        #: A parser that is already tied to this writer's functions, and is not in use.
        self.idle_parser: Any = None

    def begin(self, traits: Traits, text_kind: Any) -> None:
        """Start a document, forgetting any other."""
        self.clear()
        self.traits, self.hooks = traits, {}
        self.names.append(DOCUMENT_NAME)
        self.values.append(NO_ATTRIBUTES)
        self.sizes.append(1)
        self.stack.append(0)
        text_kind = traits.dialect.element_classes.get(text_kind, text_kind)
        self.use(Context(-1, text_kind, traits.dialect.collapses_whitespace, None, None))

    def clear(self) -> None:
        for part in (self.names, self.values, self.sizes, self.stack, self.pieces):
            part.clear()
        for index in (self._ordinary, self.traits_at, self.position_at):
            index.clear()

    def _enter(self, name: str) -> str:
        dialect = self.traits.dialect
        kind = dialect.string_containers.get(name)
        preserves = name in (dialect.preserve_whitespace or ())
        if name in self.hooks:
            self.hooks[name]()
        elif kind is not None or preserves:
            kind = dialect.element_classes.get(kind, kind) or self.context.text_kind
            self.enter(kind, self.context.collapses and not preserves, self.context.scope)
        else:
            self._ordinary[name] = name
        return name

    def enter(self, text_kind: Any, collapses: bool, scope: Any) -> None:
        """Change what holds until the innermost element ends."""
        row, outer = self.stack[-1], self.context
        self.use(
            Context(row, text_kind, collapses, scope, outer.outer if outer.row == row else outer)
        )

    def close_at_once(self) -> None:
        """A hook that keeps an element empty. Its end will only touch the document's size."""
        self.stack[-1] = 0

    def end_text(self) -> None:
        if self.pieces:
            self.flush()

    def string(self, kind: Any, text: str) -> None:
        """Add a whole string of some kind, such as a comment."""
        self.end_text()
        self.pieces.append(text)
        self.flush(self.traits.dialect.element_classes.get(kind, kind))

    def mark(self) -> tuple[Any, ...]:
        """The state of the parse, for `rewind`."""
        return len(self.names), self.stack[:], self.pieces[:], self.context

    def rewind(self, mark: tuple[Any, ...]) -> None:
        """Undo every event since the mark."""
        count, self.stack[:], self.pieces[:], context = mark
        del self.names[count:], self.values[count:], self.sizes[count:]
        while self.traits_at and next(reversed(self.traits_at)) >= count:
            self.traits_at.popitem()
        self.use(context)

    def rows(self) -> Table:
        """A table of the rows so far. The sizes of elements that are still open are not final."""
        count = len(self.names)
        traits = [self.traits] * count
        for row, special in self.traits_at.items():
            traits[row] = special
        positions = list(map(self.position_at.get, range(count))) if self.position_at else None
        return Table(self.names[:], self.values[:], self.sizes[:], traits, positions)

    def finish(self) -> Table:
        """Close what is open, and hand over the table."""
        while self.stack:
            self.end()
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
        self._counts[name] = self._counts.get(name, 0) + 1

    def close(self, name: str, end: Callable[[], None]) -> int:
        """Call `end` for each element that this end tag closes, and return how many there were."""
        closed = 0
        if self._counts.get(name):
            innermost = None
            while innermost != name:
                innermost = self.names.pop()
                self._counts[innermost] -= 1
                end()
                closed += 1
        return closed
