"""Find the innermost tag by its visible text, which is worked out once for the whole subtree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from tureen._extract.text import text_by_row
from tureen._extract.visibility import View
from tureen._search.query import Query
from tureen._support import ASCII_SPACES

if TYPE_CHECKING:
    from tureen.element import Tag


def find_by_text(tag: Tag, wanted: str | re.Pattern[str], name: Any) -> Tag | None:
    pattern = _as_pattern(wanted)
    query = None if name is None else Query(name, None, None, {})
    view = View(tag)
    pieces = text_by_row(view)
    text = "".join(pieces)
    offsets = [0, *accumulate(map(len, pieces))]
    worded = [row for row, piece in enumerate(pieces) if piece.strip(ASCII_SPACES)]
    earliest = 0
    if (loose := _without_edges(pattern)) is not None:
        if (first := loose.search(text)) is None:
            return None
        earliest = first.start()
    failed = None
    for row in _innermost_first(view):
        low, high = bisect_left(worded, row), bisect_left(worded, row + view.sizes[row])
        span = start, stop = (
            (offsets[worded[low]], offsets[worded[high - 1] + 1]) if low < high else (0, 0)
        )
        if stop < earliest or span == failed:
            continue
        if query is None or query.accepts(view.snapshot.node(row)):
            if pattern.search(text[start:stop].strip(ASCII_SPACES)):
                found: Tag = view.snapshot.node(row)
                return found
            failed = span
    return None


def _as_pattern(wanted: Any) -> re.Pattern[str]:
    if isinstance(wanted, str):
        if not wanted.strip():
            raise ValueError("find_by_text needs some text to look for, but the string is blank.")
        return re.compile(r"\s+".join(map(re.escape, wanted.split())))
    if hasattr(wanted, "search") and isinstance(getattr(wanted, "pattern", None), str):
        pattern: re.Pattern[str] = wanted
        return pattern
    raise TypeError(
        f"find_by_text takes a str or a pattern compiled from one, not {type(wanted).__name__}."
    )


def _without_edges(pattern: re.Pattern[str]) -> re.Pattern[str] | None:
    """A pattern that matches the whole text wherever this one matches a part, if that is simple.

    One search with it rules out most tags, each of which would search its descendants' text again.
    """
    if not isinstance(pattern, re.Pattern) or pattern.flags & re.VERBOSE:
        return None
    # An escape, a set, the start of an extension, a possessive quantifier, or one character.
    tokens = re.findall(r"(?s)\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?[^:Pi]|[*+?}]\+|.", pattern.pattern)
    for token in tokens:
        if token in ("^", r"\A", "*+", "++", "?+", "}+") or token.startswith("(?"):
            return None
    loose = ("(?:)" if token in ("$", r"\b", r"\B", r"\Z", r"\z") else token for token in tokens)
    return re.compile("".join(loose), pattern.flags)


def _innermost_first(view: View) -> Iterator[int]:
    """The rows of the tags that are seen below row 0, in the order of their end tags."""
    names, sizes = view.names, view.sizes
    stack: list[int] = []
    for row in view.seen_rows(1, len(names)):
        while stack and stack[-1] + sizes[stack[-1]] <= row:
            yield stack.pop()
        if names[row].__class__ is str:
            stack.append(row)
    yield from reversed(stack)
