"""Types for `Tag`'s methods, such as the overloads of `find`. Only type checkers import this."""

from collections.abc import Callable, Iterable, Mapping
from re import Pattern
from typing import Any, Literal, Protocol, overload

from tureen.element import NavigableString, ResultSet, Tag
from tureen.filter import ElementFilter

OneCondition = str | bytes | bool | Pattern[str] | Callable[[Any], Any]
Condition = OneCondition | Iterable[OneCondition]
Attributes = Mapping[str, Any] | Condition | None
#: The attributes whose values are lists in HTML, on some tags or all.
ListName = Literal[
    "accept-charset", "accesskey", "archive", "class", "dropzone", "for", "headers", "rel", "rev",
    "sandbox", "sizes",
]  # fmt: skip


class FindOne(Protocol):
    @overload
    def __call__(
        self, name: None = None, attrs: None = None, *, string: Condition, recursive: bool = True
    ) -> NavigableString | None:
        """Return the first string that matches, or None."""

    @overload
    def __call__(
        self, name: ElementFilter, *, recursive: bool = True
    ) -> Tag | NavigableString | None:
        """Return the first tag or string that the filter accepts, or None."""

    @overload
    def __call__(
        self, name: Condition | None = None, attrs: Attributes = None, *args: Any, **kwargs: Any
    ) -> Tag | None:
        """Return the first tag that matches by name, attributes and `string=`, or None."""


class FindAll(Protocol):
    @overload
    def __call__(
        self,
        name: None = None,
        attrs: None = None,
        *,
        string: Condition,
        recursive: bool = True,
        limit: int | None = None,
    ) -> ResultSet[NavigableString]:
        """Return the strings that match."""

    @overload
    def __call__(
        self, name: ElementFilter, *, recursive: bool = True, limit: int | None = None
    ) -> ResultSet[Tag | NavigableString]:
        """Return the tags and strings that the filter accepts."""

    @overload
    def __call__(
        self,
        name: Condition | None = None,
        attrs: Attributes = None,
        *args: Any,
        limit: int | None = None,
        **kwargs: Any,
    ) -> ResultSet[Tag]:
        """Return the tags that match by name, attributes and `string=`."""


def finds_one(method: Callable[..., Any]) -> FindOne:
    return method


def finds_all(method: Callable[..., Any]) -> FindAll:
    return method
