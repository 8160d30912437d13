"""Small tools that every layer uses."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

ASCII_SPACES = " \t\n\r\f"
# URL Standard, 4.4: what the parser trims from both ends.
CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))


def plain_newlines(text: str) -> str:
    """Turn CRLF and CR into LF, as parsers do (HTML, 13.2.3.5 and XML, 2.11)."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def abridged(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


class Memo(dict[K, V]):
    """A dict that works out a missing value, so that a repeated question is a C-speed lookup."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._compute(key))


class lazy(Generic[V]):
    """An attribute computed at first use. Threads that race for it all get the same object."""

    def __init__(self, compute: Callable[[Any], V]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> V:
        if instance is None:
            return self  # type: ignore[return-value]
        value: V = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


def _own_calls() -> list[FrameType]:
    """The calls in progress, from the caller's out to the one that the user made."""
    frame: FrameType | None = sys._getframe(1)
    frames = []
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "tureen":
        frames.append(frame)
        frame = frame.f_back
    return frames


def outermost_call() -> str:
    return _own_calls()[-1].f_code.co_qualname.removesuffix(".__init__")


def is_called_from_a_file() -> bool:
    """False at a prompt and in a notebook, where there is no program to put right."""
    caller = _own_calls()[-1].f_back
    return bool(caller and caller.f_globals.get("__file__"))


def warn(message: str, category: type[Warning]) -> None:
    """Issue a warning that points at the first line outside tureen."""
    warnings.warn(message, category, stacklevel=len(_own_calls()) + 1)


def warn_renamed(old: str, new: str) -> None:
    warn(f"{old} is an old name. Use {new} instead.", DeprecationWarning)


def publish(module: str, *objects: Any) -> None:
    """Name objects after their public module, so that stored pickles outlive moves of our files."""
    for public in objects:
        public.__module__ = module
