"""`Tag.contents`: a list whose changes are edits of the tree."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, Self, SupportsIndex

from tureen import _core as core


def _rewriting(method: Callable[..., Any]) -> Any:
    def change(self: "Contents", *args: Any, **kwargs: Any) -> Any:
        if self.owner is None:
            return method(self, *args, **kwargs)
        children = list(self)
        result = method(children, *args, **kwargs)
        core.assign(self.owner, children)
        return self if result is children else result

    return change


class Contents(list[Any]):
    """A tag's live list of children. Once the tag is given another, this is an ordinary list."""

    __slots__ = ("__weakref__", "owner")

    #: The tag, or None. The core sets it.
    owner: core.Node

    sort, reverse, clear = _rewriting(list.sort), _rewriting(list.reverse), _rewriting(list.clear)
    __imul__, _set = _rewriting(list.__imul__), _rewriting(list.__setitem__)
    _delete = _rewriting(list.__delitem__)

    def __setitem__(self, where: Any, value: Any) -> None:
        if self.owner is None or isinstance(where, slice):
            self._set(where, value)
        else:
            core.set_child(self.owner, where.__index__(), value)

    def __delitem__(self, where: Any) -> None:
        if self.owner is None or isinstance(where, slice):
            self._delete(where)
        else:
            core.delete_child(self.owner, where.__index__())

    def __iadd__(self, values: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self

    def append(self, value: Any) -> None:
        self.extend([value])

    def extend(self, values: Iterable[Any]) -> None:
        if self.owner is None:
            list.extend(self, values)
        else:
            core.insert(self.owner, sys.maxsize, values)

    def insert(self, position: SupportsIndex, value: Any) -> None:
        if self.owner is None:
            list.insert(self, position, value)
        else:
            core.insert(self.owner, position.__index__(), [value])

    def pop(self, position: SupportsIndex = -1) -> Any:
        child = self[position]
        del self[position]
        return child

    def remove(self, value: Any) -> None:
        is_child = self.owner is not None and getattr(value, "parent", None) is self.owner
        del self[core.index(self.owner, value) if is_child else self.index(value)]

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)
