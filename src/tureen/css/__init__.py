"""CSS selectors, as soupsieve defines them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tureen._core import traits_of
from tureen.css import _binding
from tureen.filter import ResultSet

if TYPE_CHECKING:
    from tureen.element import Tag

    class SelectorSyntaxError(Exception):
        """A selector is not valid CSS."""


__all__ = ["CSS", "SelectorSyntaxError"]

Namespaces = Mapping[str, str] | None


def __getattr__(name: str) -> Any:
    if name == "SelectorSyntaxError":
        return _binding.soupsieve().SelectorSyntaxError
    if name == "soupsieve":
        return _binding.soupsieve()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class CSS:
    """What `tag.css` returns: soupsieve's functions, applied to one tag.

    Each method takes a selector, as a string or compiled. `namespaces` maps the selector's
    prefixes to URIs, and defaults to the document's own. Other arguments go to soupsieve.
    """

    def __init__(self, tag: Tag, api: ModuleType | None = None) -> None:
        self.tag = tag
        self.api = api or _binding.soupsieve()

    def escape(self, ident: str) -> str:
        """Escape text for use as an id or a class in a selector."""
        return str(self.api.escape(ident))

    def compile(
        self, select: Any, namespaces: Namespaces = None, flags: int = 0, **kwargs: Any
    ) -> Any:
        """Parse a selector once, for use many times."""
        if not isinstance(select, str):
            return self.api.compile(_binding.adopt(select), namespaces, flags, **kwargs)
        if namespaces is None:
            namespaces = traits_of(self.tag).dialect.namespaces
        try:
            if kwargs or self.api is not _binding.soupsieve():
                return self.api.compile(select, namespaces, flags, **kwargs)
            return _binding.compile_plain(select, tuple(namespaces.items()), flags)
        except (NotImplementedError, _binding.soupsieve().SelectorSyntaxError) as error:
            from tureen.css._hints import hint_for

            if hint := hint_for(select, str(error), self.tag._is_xml):
                reason, newline, place = str(error).partition("\n")
                error.args = (f"{reason.rstrip('.')}. {hint}{newline}{place}",)
            raise

    def select_one(
        self, select: Any, namespaces: Namespaces = None, flags: int = 0, **kwargs: Any
    ) -> Tag | None:
        """Return the first descendant that matches, or None."""
        compiled = self.compile(select, namespaces, flags, **kwargs)
        found: list[Tag] = _binding.selection(compiled, self.tag).descendants(1)
        return found[0] if found else None

    def select(
        self,
        select: Any,
        namespaces: Namespaces = None,
        limit: int | None = 0,
        flags: int = 0,
        **kwargs: Any,
    ) -> ResultSet[Tag]:
        """Return the descendants that match, at most `limit` of them."""
        compiled = self.compile(select, namespaces, flags, **kwargs)
        return ResultSet(None, _binding.selection(compiled, self.tag).descendants(int(limit or 0)))

    def iselect(
        self,
        select: Any,
        namespaces: Namespaces = None,
        limit: int = 0,
        flags: int = 0,
        **kwargs: Any,
    ) -> Iterator[Tag]:
        """Yield the descendants that match, finding each when it is asked for."""
        # The caller may edit between matches, so soupsieve walks the nodes itself.
        compiled = self.compile(select, namespaces, flags, **kwargs)
        found: Iterator[Tag] = compiled.iselect(self.tag, limit)
        return found

    def closest(
        self, select: Any, namespaces: Namespaces = None, flags: int = 0, **kwargs: Any
    ) -> Tag | None:
        """Return this tag or its nearest ancestor that matches, or None."""
        found: Tag | None = self.compile(select, namespaces, flags, **kwargs).closest(self.tag)
        return found

    def match(
        self, select: Any, namespaces: Namespaces = None, flags: int = 0, **kwargs: Any
    ) -> bool:
        """Whether this tag matches."""
        return bool(self.compile(select, namespaces, flags, **kwargs).match(self.tag))

    def filter(
        self, select: Any, namespaces: Namespaces = None, flags: int = 0, **kwargs: Any
    ) -> ResultSet[Tag]:
        """Return the direct children that match."""
        return ResultSet(None, self.compile(select, namespaces, flags, **kwargs).filter(self.tag))
