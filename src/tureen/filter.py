"""Filters that can be kept and reused, in searches and as `parse_only`, and their results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeVar

from tureen import _display
from tureen._core import Cursor, start_tag
from tureen._search.axes import at_most
from tureen._search.query import Query
from tureen._support import warn_renamed

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

__all__ = ["ElementFilter", "SoupStrainer"]

Found = TypeVar("Found")
#: A name that rows must have, and a test that they must pass. Either may be None.
RowTest = tuple[str | None, Callable[[Cursor], bool] | None]


class ResultSet(list[Found]):
    """A list of matches. `source` is the filter that found them."""

    __slots__ = ("__dict__", "__weakref__", "_source")

    def __init__(self, source: Any, result: Iterable[Found] = ()) -> None:
        self[:] = result
        self._source = source

    @property
    def source(self) -> Any:
        """The `ElementFilter` that found these, or None for a CSS selection."""
        if not isinstance(self._source, Query):
            return self._source
        strainer = SoupStrainer()
        strainer._query = self._source
        return strainer

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return type(self), (None, list(self))  # The filter may hold functions.

    _repr_pretty_ = _display.show_results

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(
                f'A ResultSet has no "{name}": it is a list of matches, not one match. '
                "Loop over it, or call find() or select_one() to get only the first."
            )


class ElementFilter:
    """Decides which tags and strings match, by calling a function on each.

    Pass one as the first argument of any search. With no function, everything matches.
    """

    match_function: Callable[[Any], Any] | None = None

    def __init__(self, match_function: Callable[[Any], Any] | None = None) -> None:
        self.match_function = match_function

    @property
    def includes_everything(self) -> bool:
        """Whether this filter is known to match anything."""
        return self.match_function is None

    @property
    def excludes_everything(self) -> bool:
        """Whether this filter is known to match nothing."""
        return False

    def match(self, element: PageElement, _known_rules: bool = False) -> bool:
        """Whether a tag or string matches."""
        return self.match_function is None or bool(self.match_function(element))

    def filter(self, generator: Iterable[PageElement]) -> Iterator[Any]:
        """Yield the matches from any sequence of tags and strings."""
        return (element for element in generator if element is not None and self.match(element))

    def find(self, generator: Iterable[PageElement]) -> Any:
        """Return the first match in a sequence of tags and strings, or None."""
        return next(iter(self.filter(generator)), None)

    def find_all(
        self, generator: Iterable[PageElement], limit: int | None = None
    ) -> ResultSet[Any]:
        """Return the matches in a sequence of tags and strings, at most `limit` of them."""
        return ResultSet(self, at_most(limit, self.filter(generator)))

    def allow_tag_creation(
        self, nsprefix: str | None, name: str, attrs: Mapping[str, Any] | None
    ) -> bool:
        """As `parse_only`: whether to keep a tag that is not inside a kept one."""
        return True

    def allow_string_creation(self, string: str) -> bool:
        """As `parse_only`: whether to keep a string that is not inside a kept tag."""
        return True

    def _plain_query(self) -> Query | None:
        """The compiled conditions, if they alone decide what matches."""
        return None

    def _row_test(self, for_records: bool) -> RowTest:
        """How to choose rows of a parse. Records are tags, and must also `match`."""
        query = self._plain_query()
        if query is not None:
            return query.only_name, None if query.is_name_alone else query.admits

        def admits(place: Cursor) -> bool:
            if not place.is_tag:
                return not for_records and bool(self.allow_string_creation(place.text))
            prefix, attrs = place.traits.prefix, dict(place.attributes())
            if not self.allow_tag_creation(prefix, place.name, attrs):
                return False
            return not for_records or bool(self.match(start_tag(place)))

        return None, admits


class SoupStrainer(ElementFilter):
    """A filter made from the arguments that `find_all` takes.

    `BeautifulSoup(markup, "lxml", parse_only=SoupStrainer("a"))` keeps only the links.
    """

    _given_string: Any = None

    def __init__(self, name: Any = None, attrs: Any = None, string: Any = None, **kwargs: Any):
        self._given_string = kwargs.get("text") if string is None else string
        self._query = Query(name, attrs, string, kwargs)

    def __repr__(self) -> str:
        query = self._query
        name = query.only_name or query.name
        return f"<SoupStrainer name={name!r} attrs={dict(query.attributes)} string={query.string}>"

    @property
    def _has_tag_rules(self) -> bool:
        query = self._query
        return bool(query.only_name is not None or query.name or query.attributes)

    @property
    def includes_everything(self) -> bool:
        """Whether this filter has no conditions."""
        return not self._has_tag_rules and self._query.string is None

    @property
    def excludes_everything(self) -> bool:
        """Whether nothing can match as `parse_only`, which sees tags before their strings."""
        query = self._query
        rules = [query.name, query.string, *(rule for _, rule in query.attributes)]
        has_both = self._has_tag_rules and query.string is not None
        return has_both or any(rule is not None and rule.is_empty for rule in rules)

    def match(self, element: PageElement, _known_rules: bool = False) -> bool:
        """Whether a tag or string matches."""
        return self.includes_everything or self._query.accepts_node(element)

    def filter(self, generator: Iterable[PageElement]) -> Iterator[Any]:
        """Yield the matches. With no conditions those are the tags, as they are for `find_all`."""
        if self.includes_everything and type(self).match is SoupStrainer.match:
            generator = (element for element in generator if not isinstance(element, str))
        return super().filter(generator)

    def matches_tag(self, tag: Tag) -> bool:
        """Whether a tag meets the conditions on names, attributes and `.string`."""
        return self._has_tag_rules and self._query.accepts_node(tag)

    def matches_any_string_rule(self, string: str) -> bool:
        """Whether a string meets the `string` condition, if there is one."""
        return self._query.string is None or self._query.string.matches(string)

    def allow_tag_creation(
        self, nsprefix: str | None, name: str, attrs: Mapping[str, Any] | None
    ) -> bool:
        """As `parse_only`: whether to keep a tag. A function given as `name` gets the name."""
        return self._query.admits_start_tag(nsprefix, name, attrs or {})

    def allow_string_creation(self, string: str) -> bool:
        """As `parse_only`: whether to keep a string that is not inside a kept tag."""
        return not self._has_tag_rules and self.matches_any_string_rule(string)

    def _plain_query(self) -> Query | None:
        is_plain = type(self) is SoupStrainer and not self.includes_everything
        return self._query if is_plain else None

    @property
    def string(self) -> Any:
        """An old way to read back the `string` argument."""
        warn_renamed("SoupStrainer.string", "matches_any_string_rule()")
        return self._given_string

    text = string

    def search_tag(self, name: str, attrs: Mapping[str, Any] | None) -> bool:
        """An old name for `allow_tag_creation`."""
        warn_renamed("search_tag", "allow_tag_creation")
        return self.allow_tag_creation(None, name, attrs)

    def search(self, element: PageElement) -> PageElement | None:
        """An old form of `match`, which returns the element or None."""
        warn_renamed("search", "match")
        return element if self.match(element) else None
