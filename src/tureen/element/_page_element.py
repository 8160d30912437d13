"""What tags and strings have in common: relatives, searches around them, and moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex
from weakref import ref

from tureen import _core as core
from tureen import formatter as formatters
from tureen._search.axes import (
    ABOVE,
    AFTER,
    BEFORE,
    EARLIER_SIBLINGS,
    LATER_SIBLINGS,
    conditions,
    first,
    matches,
)
from tureen.element import _copying, _pickling
from tureen.filter import ElementFilter, ResultSet
from tureen.formatter import Formatter, FormatterChoice

if TYPE_CHECKING:
    from tureen.element import NavigableString, Tag
    from tureen.element._typing import finds_all, finds_one
else:
    finds_all = finds_one = lambda method: method

Kinds = type | Iterable[type] | None


def _link(derive: Callable[[core.Node], core.Node], doc: str) -> Any:
    # Programs that edit `.contents` go on to mend the links by hand. Ours are already right.
    return property(derive, lambda node, value: None, doc=doc)


class PageElement:
    """A node of a tree: a `Tag` or a `NavigableString`."""

    if not TYPE_CHECKING:
        __slots__ = ()

    _is_document: ClassVar[bool] = False
    _has_own_constructor: ClassVar[bool] = False

    #: As `types`, asks for the kinds of string that are usually this node's text.
    default: ClassVar[tuple[type, ...]] = ()
    hidden = False

    if TYPE_CHECKING:

        @property
        def name(self) -> str | None: ...

    parent: Tag | None = _link(core.parent, "The tag that holds this node, or None.")
    next_sibling: PageElement | None = _link(
        core.next_sibling, "The next child of the same parent. It is often white space."
    )
    previous_sibling: PageElement | None = _link(
        core.previous_sibling, "The previous child of the same parent. It is often white space."
    )
    next_element: PageElement | None = _link(
        core.next_element, "The node that starts next: a first child, if there is one."
    )

    @property
    def previous_element(self) -> PageElement | None:
        """The node that starts just before this one."""
        found: PageElement | None = core.previous_element(self)
        if found is None and core.parent(self) is None:
            assigned = vars(self).pop(_pickling.ASSIGNED_PREVIOUS, None)
            return assigned() if assigned else None
        return found

    @previous_element.setter
    def previous_element(self, value: PageElement | None) -> None:
        # Trees that are built by hand go on with `node.previous_element.next_element = node`.
        if value is not None and core.parent(self) is None:
            vars(self)[_pickling.ASSIGNED_PREVIOUS] = ref(value)

    @property
    def parents(self) -> Iterator[Tag]:
        """The parent, its parent, and so on up to the document."""
        return core.follow(core.parent(self), core.parent)

    @property
    def next_siblings(self) -> Iterator[PageElement]:
        """The later children of the same parent."""
        return core.follow(core.next_sibling(self), core.next_sibling)

    @property
    def previous_siblings(self) -> Iterator[PageElement]:
        """The earlier children of the same parent, nearest first."""
        return core.follow(core.previous_sibling(self), core.previous_sibling)

    @property
    def next_elements(self) -> Iterator[PageElement]:
        """Everything that starts after this node does, its own descendants first."""
        start = core.first_child(self) if self._is_document else core.next_element(self)
        return core.follow(start, core.next_element)

    @property
    def previous_elements(self) -> Iterator[PageElement]:
        """Everything that starts before this node does, nearest first."""
        return core.follow(core.previous_element(self), core.previous_element)

    @property
    def self_and_parents(self) -> Iterator[PageElement]:
        """This node, then `parents`."""
        return self._self_and(self.parents)

    @property
    def self_and_next_siblings(self) -> Iterator[PageElement]:
        """This node, then `next_siblings`."""
        return self._self_and(self.next_siblings)

    @property
    def self_and_previous_siblings(self) -> Iterator[PageElement]:
        """This node, then `previous_siblings`."""
        return self._self_and(self.previous_siblings)

    @property
    def self_and_next_elements(self) -> Iterator[PageElement]:
        """This node, then `next_elements`."""
        return self._self_and(self.next_elements)

    @property
    def self_and_previous_elements(self) -> Iterator[PageElement]:
        """This node, then `previous_elements`."""
        return self._self_and(self.previous_elements)

    def setup(self, *links: Any, **named_links: Any) -> None:
        """Do nothing. In Beautiful Soup this stores a node's links, which here are derived."""

    def _self_and(self, others: Iterable[PageElement]) -> Iterator[PageElement]:
        return chain(() if self.hidden else (self,), others)

    def _last_descendant(
        self, is_initialized: bool = True, accept_self: bool = True
    ) -> PageElement | None:
        last: PageElement = core.last_descendant(self)
        return last if accept_self or last is not self else None

    @finds_one
    def find_next(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the first match after this node's start, in document order, or None."""
        return first(self, AFTER, name, attrs, string, kwargs)

    @finds_all
    def find_all_next(
        self,
        name: Any = None,
        attrs: Any = None,
        string: Any = None,
        limit: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the matches after this node's start, in document order."""
        return self._find_all(AFTER, conditions(name, attrs, string, kwargs), limit)

    @finds_one
    def find_previous(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the nearest match that starts before this node, or None."""
        return first(self, BEFORE, name, attrs, string, kwargs)

    @finds_all
    def find_all_previous(
        self,
        name: Any = None,
        attrs: Any = None,
        string: Any = None,
        limit: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the matches that start before this node, nearest first."""
        return self._find_all(BEFORE, conditions(name, attrs, string, kwargs), limit)

    @finds_one
    def find_next_sibling(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the first later sibling that matches, or None."""
        return first(self, LATER_SIBLINGS, name, attrs, string, kwargs)

    @finds_all
    def find_next_siblings(
        self,
        name: Any = None,
        attrs: Any = None,
        string: Any = None,
        limit: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the later siblings that match."""
        return self._find_all(LATER_SIBLINGS, conditions(name, attrs, string, kwargs), limit)

    @finds_one
    def find_previous_sibling(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the nearest earlier sibling that matches, or None."""
        return first(self, EARLIER_SIBLINGS, name, attrs, string, kwargs)

    @finds_all
    def find_previous_siblings(
        self,
        name: Any = None,
        attrs: Any = None,
        string: Any = None,
        limit: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the earlier siblings that match, nearest first."""
        return self._find_all(EARLIER_SIBLINGS, conditions(name, attrs, string, kwargs), limit)

    def find_parent(self, name: Any = None, attrs: Any = None, **kwargs: Any) -> Tag | None:
        """Return the nearest ancestor that matches, or None."""
        found: Tag | None = first(self, ABOVE, name, attrs, kwargs.pop("string", None), kwargs)
        return found

    def find_parents(
        self, name: Any = None, attrs: Any = None, limit: int | None = None, **kwargs: Any
    ) -> ResultSet[Tag]:
        """Return the ancestors that match, nearest first."""
        wanted = conditions(name, attrs, kwargs.pop("string", None), kwargs)
        return self._find_all(ABOVE, wanted, limit)

    def _find_all(self, axis: str, wanted: Any, limit: int | None) -> ResultSet[Any]:
        return ResultSet(wanted, matches(self, axis, wanted, limit))

    def filter(self, element_filter: ElementFilter | Callable[[Any], Any]) -> Iterator[PageElement]:
        """Yield the descendants, tags and strings alike, that a filter or a function accepts."""
        if not isinstance(element_filter, ElementFilter):
            element_filter = ElementFilter(element_filter)
        return element_filter.filter(core.descendants(self))

    @property
    def known_xml(self) -> bool | None:
        """Whether this node came from an XML document, or None if it came from none."""
        return core.traits_of(self).dialect.is_xml

    @known_xml.setter
    def known_xml(self, value: bool | None) -> None:
        is_xml = value if value is None else bool(value)
        core.set_traits(self, dialect=core.traits_of(self).dialect.replace(is_xml=is_xml))

    @property
    def _is_xml(self) -> bool:
        return core.is_xml(self)

    @property
    def decomposed(self) -> bool:
        """Whether `decompose()` has destroyed this node."""
        return core.traits_of(self).decomposed

    def get_text(self, separator: str = "", strip: bool = False, types: Kinds = default) -> str:
        """Join the strings in this node. Comments, scripts and styles are left out.

        Args:
            separator: Goes between the strings.
            strip: Strip each string, and leave out the empty ones.
            types: The classes of string to take instead. None takes every string.
        """
        return core.get_text(self, separator, strip, types)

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
        return core.strings(self, strip, types)

    def formatter_for_name(self, formatter_name: FormatterChoice) -> Formatter:
        """Return the `Formatter` that a name or a function stands for in this document."""
        return formatters._resolve(formatter_name, core.is_xml(self))

    def format_string(self, s: str, formatter: FormatterChoice) -> str:
        """Escape text with a formatter."""
        return s if formatter is None else self.formatter_for_name(formatter).substitute(s)

    def extract(self, _self_index: int | None = None) -> Self:
        """Take this node out of its tree, and return it."""
        core.extract(self)
        return self

    def decompose(self) -> None:
        """Take this node out of its tree, and destroy it with all that it holds."""
        core.decompose(self)

    def replace_with(self, *args: PageElement | str) -> Self:
        """Put tags or text where this node is, and return this node."""
        core.replace(self, args)
        return self

    def wrap(self, wrap_inside: Tag) -> Tag:
        """Put a tag where this node is, move this node into it, and return that tag."""
        if not isinstance(wrap_inside, PageElement):
            core.as_nodes(self, [wrap_inside])  # This raises the usual errors.
        if isinstance(wrap_inside, str) or wrap_inside._is_document:
            raise TypeError("wrap() takes a tag, such as soup.new_tag('div').")
        core.wrap(self, wrap_inside)
        return wrap_inside

    def insert_before(self, *args: PageElement | str) -> list[PageElement]:
        """Put tags or text just before this node, and return them as nodes."""
        return core.insert_beside(self, args, False)

    def insert_after(self, *args: PageElement | str) -> list[PageElement]:
        """Put tags or text just after this node, and return them as nodes."""
        return core.insert_beside(self, args, True)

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
        root: PageElement = core.root(self)
        if not root._is_document:
            raise ValueError("This node is in no document. Call the method on the soup instead.")
        return root

    def __copy__(self) -> Self:
        """A copy of this node and all that it holds, in no tree."""
        twin: Self = _copying.copy_of(core.Rows(self))
        return twin

    def __deepcopy__(self, memo: dict[Any, Any] | None = None) -> Self:
        twin_of: Callable[[Self], Self] | None = (memo or {}).get(_copying.TWIN_OF)
        return self.__copy__() if twin_of is None else twin_of(self)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        stored = _pickling.FORMAT_VERSION, core.stored_form(self)
        return _pickling._restore, stored, self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return _pickling.own_attributes(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        _pickling.set_own_attributes(self, state)
