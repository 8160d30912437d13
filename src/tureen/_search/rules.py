"""What one search argument means: a string, pattern, function, True, False or a list of these."""

from collections.abc import Callable, Iterable
from typing import Any

from mypy_extensions import mypyc_attr

from tureen._core import value_text
from tureen._support import warn
from tureen.exceptions import UnusualUsageWarning


@mypyc_attr(serializable=True)
class Rule:
    """The alternatives that one argument allows, sorted by how they are tested."""

    def __init__(self, spec: Any) -> None:
        self.present = False
        self.absent = False
        self.patterns: tuple[Any, ...] = ()
        self.functions: tuple[Callable[[Any], Any], ...] = ()
        self.strings: set[str] = set()
        #: Whether any string is a name with its namespace, as in `{uri}name`.
        self.has_namespaces = False
        if type(spec) is str:
            self._allow_text(spec)
        elif isinstance(spec, bool) or not _is_list(spec):
            self._allow(False if spec is None else spec)
        else:
            for item in spec:
                if _is_list(item):
                    message = "A list inside a list of search values is ignored. Flatten it."
                    warn(message, UnusualUsageWarning)
                elif item is not None:
                    self._allow(item)

    def _allow(self, item: Any) -> None:
        if item is True:
            self.present = True
        elif item is False:
            self.absent = True
        elif isinstance(item, bytes):
            self._allow_text(item.decode())
        elif callable(item):
            self.functions += (item,)
        elif hasattr(item, "search"):
            self.patterns += (item,)
        else:
            self._allow_text(str(item))

    def _allow_text(self, text: str) -> None:
        self.strings.add(text)
        self.has_namespaces = self.has_namespaces or text.startswith("{")

    def __repr__(self) -> str:
        flags = [True] * self.present + [False] * self.absent
        return repr([*sorted(self.strings), *self.patterns, *self.functions, *flags])

    @property
    def is_empty(self) -> bool:
        return not (self.present or self.absent or self.strings or self.patterns or self.functions)

    def plain_names(self) -> set[str] | None:
        """The strings, if they are all that is allowed and none has a prefix or a namespace."""
        if self.present or self.patterns or self.functions:
            return None
        return self.strings if all(is_plain_name(name) for name in self.strings) else None

    def matches_literally(self, text: str) -> bool:
        """Test everything but the functions."""
        if self.present or text in self.strings:
            return True
        for pattern in self.patterns:
            if pattern.search(text):
                return True
        return False

    def calls_accept(self, subject: Any) -> bool:
        for function in self.functions:
            if function(subject):
                return True
        return False

    def matches(self, text: str | None) -> bool:
        if self.absent if text is None else self.matches_literally(text):
            return True
        return self.calls_accept(text) if self.functions else False

    def matches_value(self, value: object) -> bool:
        """Test an attribute. A list matches by any one item, or as a whole."""
        if value is None or isinstance(value, str):
            return self.matches(value)
        if isinstance(value, (list, tuple)):
            for item in value:
                if self.matches(item if isinstance(item, str) else str(item)):
                    return True
            if len(value) == 1:
                return False
        return self.matches(value_text(value))


def is_plain_name(name: object) -> bool:
    """Whether a condition is one name, with no prefix or namespace."""
    return type(name) is str and isinstance(name, str) and ":" not in name and "{" not in name


def _is_list(spec: object) -> bool:
    return not isinstance(spec, (str, bytes)) and isinstance(spec, Iterable) and not callable(spec)
