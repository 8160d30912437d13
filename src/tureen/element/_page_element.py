"""What tags and strings have in common."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex

from tureen import formatter as formatters
from tureen._output.text import EveryKind
from tureen._tree import edit, walk
from tureen._tree.dialect import Traits
from tureen._tree.table import Table
from tureen.element import _copying
from tureen.element._navigation import Navigation
from tureen.element._searching import SearchesAround
from tureen.formatter import Formatter, FormatterChoice

if TYPE_CHECKING:
    from tureen.element import NavigableString, Tag

Kinds = type | Iterable[type] | None

# The final underscores leave names such as `_row` and `_parent` free for users' own attributes.
NODE_SLOTS = ("__dict__", "__weakref__", "_order_", "_parent_", "_row_", "_table_")


class PageElement(Navigation, SearchesAround):
    """A node of a tree: a `Tag` or a `NavigableString`."""

    if not TYPE_CHECKING:
        __slots__ = ()

    # `tureen._tree.walk` describes these.
    _table_: Table
    _row_: int
    _parent_: Any
    _order_: int
    _name_: str | None
    _open_: bool = False
    _contents_: Any = None

    _is_document: ClassVar[bool] = False
    _decomposed = False
    _string_class: ClassVar[type[NavigableString]]

    #: As `types`, asks for the kinds of string that are usually this node's text.
    default: ClassVar[tuple[type, ...]] = ()
    hidden = False

    if TYPE_CHECKING:

        @property
        def name(self) -> str | None: ...

    @property
    def _traits(self) -> Traits:
        return self._table_.traits[self._row_]

    @property
    def known_xml(self) -> bool | None:
        """Whether this node came from an XML document, or None if it came from none."""
        return self._traits.dialect.is_xml

    @known_xml.setter
    def known_xml(self, value: bool | None) -> None:
        edit.set_traits(self, dialect=self._traits.dialect.replace(is_xml=value))

    @property
    def _is_xml(self) -> bool:
        node: PageElement | None = self
        while node is not None:
            if (known := node._table_.traits[node._row_].dialect.is_xml) is not None:
                return known
            node = walk.parent(node)
        return False

    @property
    def decomposed(self) -> bool:
        """Whether `decompose()` has destroyed this node."""
        return self._decomposed

    def get_text(self, separator: str = "", strip: bool = False, types: Kinds = default) -> str:
        """Join the strings in this node. Comments, scripts and styles are left out.

        Args:
            separator: Goes between the strings.
            strip: Strip each string, and leave out the empty ones.
            types: The classes of string to take instead. None takes every string.
        """
        return separator.join(self._all_strings(strip, types))

    @property
    def text(self) -> str:
        """The same as `get_text()`."""
        return self.get_text()

    @property
    def strings(self) -> Iterator[NavigableString]:
        """The strings that `get_text()` joins."""
        return self._all_strings()

    @property
    def stripped_strings(self) -> Iterator[str]:
        """`strings`, each stripped, without the empty ones."""
        return self._all_strings(True)

    def _all_strings(self, strip: bool = False, types: Kinds = default) -> Iterator[Any]:
        kinds = self._text_kinds(types)
        nodes: Iterable[Any] = (self,) if isinstance(self, str) else walk.nodes_after(self, self)
        strings = (node for node in nodes if isinstance(node, str) and type(node) in kinds)
        return filter(None, map(str.strip, strings)) if strip else strings

    def _text_kinds(self, types: Kinds) -> Container[Any]:
        if types is None:
            return EveryKind()
        if isinstance(types, type):
            return (types,)
        return self._usual_text_kinds() if types == () else frozenset(types)

    def _usual_text_kinds(self) -> Container[Any]:
        raise NotImplementedError

    def formatter_for_name(self, formatter_name: FormatterChoice) -> Formatter:
        """Return the `Formatter` that a name or a function stands for in this document."""
        return formatters._resolve(formatter_name, self._is_xml)

    def format_string(self, s: str, formatter: FormatterChoice) -> str:
        """Escape text with a formatter."""
        return s if formatter is None else self.formatter_for_name(formatter).substitute(s)

    def extract(self, _self_index: int | None = None) -> Self:
        """Take this node out of its tree, and return it."""
        edit.extract(self)
        return self

    def decompose(self) -> None:
        """Take this node out of its tree, and destroy it with all that it holds."""
        edit.decompose(self)

    def replace_with(self, *args: PageElement | str) -> Self:
        """Put tags or text where this node is, and return this node."""
        edit.replace(self, self._as_nodes(args))
        return self

    def wrap(self, wrap_inside: Tag) -> Tag:
        """Put a tag where this node is, move this node into it, and return that tag."""
        if not isinstance(wrap_inside, PageElement):
            self._as_nodes([wrap_inside])  # This raises the usual errors.
        if isinstance(wrap_inside, str) or wrap_inside._is_document:
            raise TypeError("wrap() takes a tag, such as soup.new_tag('div').")
        edit.wrap(self, wrap_inside)
        return wrap_inside

    def insert_before(self, *args: PageElement | str) -> list[PageElement]:
        """Put tags or text just before this node, and return them as nodes."""
        return self._insert_beside(args, 0)

    def insert_after(self, *args: PageElement | str) -> list[PageElement]:
        """Put tags or text just after this node, and return them as nodes."""
        return self._insert_beside(args, 1)

    def _insert_beside(self, values: Iterable[Any], offset: int) -> list[PageElement]:
        if self._is_document:
            raise NotImplementedError("Nothing can go beside a document. Use insert() or append().")
        nodes = self._as_nodes(values)
        if any(node is self for node in nodes):
            raise ValueError("Cannot insert an element beside itself.")
        parent, position = edit.place_of(self, "insert beside")
        edit.insert(parent, position + offset, nodes)
        return nodes

    def _as_nodes(self, values: Iterable[Any]) -> list[PageElement]:
        """Turn what a user asks to insert into nodes, before anything is changed."""
        nodes: list[PageElement] = []
        for value in values:
            if isinstance(value, PageElement):
                nodes += edit.contents(value) if value._is_document else (value,)  # type: ignore[arg-type]
            elif isinstance(value, str):
                nodes.append(self._string_class(value))
            elif value is None:
                raise ValueError("Cannot insert None. Did a search find nothing?")
            else:
                raise TypeError(f"Cannot insert {type(value).__name__}: only a tag or a str.")
        return nodes

    def new_tag(
        self,
        name: str,
        namespace: str | None = None,
        nsprefix: str | None = None,
        attrs: Mapping[str, Any] | None = None,
        sourceline: int | None = None,
        sourcepos: int | None = None,
        string: str | None = None,
        **kwattrs: Any,
    ) -> Tag:
        """Make a tag for this node's document. It is not yet in the tree.

        Attributes go in keywords, or in `attrs` for names such as `class` and `data-id`.
        """
        make: Callable[..., Tag] = self._document().new_tag
        return make(name, namespace, nsprefix, attrs, sourceline, sourcepos, string, **kwattrs)

    def new_string(self, s: str, subclass: type[NavigableString] | None = None) -> NavigableString:
        """Make a string for this node's document, of a kind such as `Comment` if one is given."""
        return self._document().new_string(s, subclass)

    def _document(self) -> PageElement:
        root = walk.root(self)
        if not root._is_document:
            raise ValueError("This node is in no document. Call the method on the soup instead.")
        return root

    def __copy__(self) -> Self:
        """A copy of this node and all that it holds, in no tree."""
        return _copying.copy(self)  # type: ignore[no-any-return]

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self.__copy__()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _copying._restore, _copying.stored_form(self), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return _copying.own_attributes(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        _copying.set_own_attributes(self, state)
