# mypy: disable-error-code="misc"
"""`find`, `find_all` and their relatives: each is a direction to walk in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from tureen._search.query import Query
from tureen._search.results import ResultSet, at_most
from tureen._search.scan import first_named, is_plain_name
from tureen._tree import walk
from tureen.css import CSS, Namespaces
from tureen.filter import ElementFilter

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag
    from tureen.element._typing import finds_all, finds_one
else:
    finds_all = finds_one = lambda method: method


class _Axis(NamedTuple):
    nodes: Callable[[Any], Iterable[Any]]
    #: The same as rows, where that is quicker.
    runs: Callable[[Any], Iterable[walk.Run]] | None = None


_BELOW = _Axis(lambda tag: tag.descendants, walk.runs_below)
_CHILDREN = _Axis(lambda tag: tag.children)
_AFTER = _Axis(lambda node: node.next_elements, walk.runs_after)
_BEFORE = _Axis(lambda node: node.previous_elements)
_LATER_SIBLINGS = _Axis(lambda node: node.next_siblings)
_EARLIER_SIBLINGS = _Axis(lambda node: node.previous_siblings)
_ABOVE = _Axis(lambda node: node.parents)


def _matches(
    node: Any, axis: _Axis, name: Any, attrs: Any, string: Any, keywords: dict[str, Any]
) -> tuple[Any, Iterator[Any]]:
    """Return what does the matching, and the matches."""
    if name.__class__ is not str and isinstance(name, ElementFilter):
        source: Any = name
        query = name._plain_query()
        if query is None:
            return name, iter(name.filter(axis.nodes(node)))
    else:
        source = query = Query(name, attrs, string, keywords)
    if axis.runs is None or query.hands_out_nodes:
        return source, filter(query.accepts, axis.nodes(node))
    return source, query.nodes_in(axis.runs(node))


def _all(found: tuple[Any, Iterator[Any]], limit: int | None) -> Any:
    return ResultSet(found[0], at_most(limit, found[1]) if limit else found[1])


class SearchesAround:
    """The searches that start from any node. Each takes `Tag.find_all`'s arguments."""

    __slots__ = ()

    @finds_one
    def find_next(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the first match after this node's start, in document order, or None."""
        return next(_matches(self, _AFTER, name, attrs, string, kwargs)[1], None)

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
        return _all(_matches(self, _AFTER, name, attrs, string, kwargs), limit)

    @finds_one
    def find_previous(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the nearest match that starts before this node, or None."""
        return next(_matches(self, _BEFORE, name, attrs, string, kwargs)[1], None)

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
        return _all(_matches(self, _BEFORE, name, attrs, string, kwargs), limit)

    @finds_one
    def find_next_sibling(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the first later sibling that matches, or None."""
        return next(_matches(self, _LATER_SIBLINGS, name, attrs, string, kwargs)[1], None)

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
        return _all(_matches(self, _LATER_SIBLINGS, name, attrs, string, kwargs), limit)

    @finds_one
    def find_previous_sibling(
        self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any
    ) -> Any:
        """Return the nearest earlier sibling that matches, or None."""
        return next(_matches(self, _EARLIER_SIBLINGS, name, attrs, string, kwargs)[1], None)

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
        return _all(_matches(self, _EARLIER_SIBLINGS, name, attrs, string, kwargs), limit)

    def find_parent(self, name: Any = None, attrs: Any = None, **kwargs: Any) -> Tag | None:
        """Return the nearest ancestor that matches, or None."""
        return next(
            _matches(self, _ABOVE, name, attrs, kwargs.pop("string", None), kwargs)[1], None
        )

    def find_parents(
        self, name: Any = None, attrs: Any = None, limit: int | None = None, **kwargs: Any
    ) -> ResultSet[Tag]:
        """Return the ancestors that match, nearest first."""
        found = _matches(self, _ABOVE, name, attrs, kwargs.pop("string", None), kwargs)
        return _all(found, limit)  # type: ignore[no-any-return]

    def filter(self, element_filter: ElementFilter | Callable[[Any], Any]) -> Iterator[PageElement]:
        """Yield the descendants, tags and strings alike, that a filter or a function accepts."""
        if not isinstance(element_filter, ElementFilter):
            element_filter = ElementFilter(element_filter)
        return element_filter.filter(walk.nodes_after(self, self))  # type: ignore[arg-type]


class SearchesBelow:
    """The searches of a tag's descendants."""

    __slots__ = ()

    @finds_one
    def find(
        self,
        name: Any = None,
        attrs: Any = None,
        recursive: bool = True,
        string: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the first descendant that matches, or None. See `find_all` for the arguments."""
        if recursive and is_plain_name(name) and not (attrs or kwargs or string is not None):
            return first_named(walk.runs_below(self), name)  # type: ignore[arg-type]
        axis = _BELOW if recursive else _CHILDREN
        return next(_matches(self, axis, name, attrs, string, kwargs)[1], None)

    @finds_all
    def find_all(
        self,
        name: Any = None,
        attrs: Any = None,
        recursive: bool = True,
        string: Any = None,
        limit: int | None = None,
        **kwargs: Any,
    ) -> Any:
        """Return the descendants that match, in document order.

        Each condition may be a string, a compiled pattern, a function, True, or a list of these.

        Args:
            name: A condition on the tag's name, or an `ElementFilter`. A function gets the tag.
                `"prefix:name"` and `"{uri}name"` also match by prefix and by namespace.
            attrs: Conditions on attributes, as a dict. Anything else is a condition on `class`.
            recursive: False looks only at direct children.
            string: Alone, finds strings. With other conditions, tests the tag's `.string`.
            limit: Stop after this many matches.
            **kwargs: Conditions on attributes. Write `class_` for `class`.
        """
        return _all(
            _matches(self, _BELOW if recursive else _CHILDREN, name, attrs, string, kwargs), limit
        )

    @finds_all
    def __call__(self: Any, *args: Any, **kwargs: Any) -> Any:
        """`tag("a")` is `tag.find_all("a")`."""
        return self.find_all(*args, **kwargs)

    @property
    def css(self: Tag) -> CSS:
        """All of soupsieve's functions for this tag: `closest`, `match`, `filter` and more."""
        return CSS(self)

    def select(
        self: Tag,
        selector: Any,
        namespaces: Namespaces = None,
        limit: int | None = 0,
        **kwargs: Any,
    ) -> ResultSet[Tag]:
        """Return the descendants that match a CSS selector, at most `limit` of them."""
        return CSS(self).select(selector, namespaces, limit, **kwargs)

    def select_one(
        self: Tag, selector: Any, namespaces: Namespaces = None, **kwargs: Any
    ) -> Tag | None:
        """Return the first descendant that matches a CSS selector, or None."""
        return CSS(self).select_one(selector, namespaces, **kwargs)
