"""Find the innermost tag by its visible text, which is worked out once for the whole subtree."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from tureen._extract.text.writer import TextWriter
from tureen._extract.view.numbers import LOWERED_DIGITS, RAISED_DIGITS
from tureen._extract.view.roles import HIDDEN
from tureen._extract.view.view import View
from tureen._search.query import Query
from tureen._support import ASCII_SPACES

if TYPE_CHECKING:
    from tureen.element import Tag


def find_by_text(tag: Tag, wanted: str | re.Pattern[str], name: Any) -> Tag | None:
    pattern = _as_pattern(wanted)
    query = None if name is None else Query(name, None, None, {})
    view = View(tag)
    writer = TextWriter(view)
    view.rows.visit(writer)
    text = "".join(writer.pieces)
    offsets = [0, *accumulate(map(len, writer.pieces))]
    worded = [at for at, piece in enumerate(writer.pieces) if piece.strip(ASCII_SPACES)]
    sources = [writer.sources[at] for at in worded]
    earliest = 0
    if (loose := _without_edges(pattern)) is not None:
        if (first := loose.search(text)) is None:
            return None
        earliest = first.start()
    failed = None
    rows = view.rows
    tags = [
        row for row in range(len(rows) - 1, 0, -1) if view.roles[row] != HIDDEN and rows.name(row)
    ]
    for row in sorted(tags, key=rows.end):  # In the order of their end tags.
        low, high = bisect_left(sources, row), bisect_left(sources, view.rows.end(row))
        span = start, stop = (
            (offsets[worded[low]], offsets[worded[high - 1] + 1]) if low < high else (0, 0)
        )
        if stop < earliest or span == failed:
            continue
        if query is None or query.accepts_node(view.tag(row)):
            if pattern.search(text[start:stop].strip(ASCII_SPACES)):
                return view.tag(row)
            failed = span
    return None


def _as_pattern(wanted: Any) -> re.Pattern[str]:
    if isinstance(wanted, str):
        if not wanted.strip():
            raise ValueError("find_by_text needs some text to look for, but the string is blank.")
        source = r"\s+".join(map(re.escape, wanted.split()))
        # "km2" finds km², but "106" does not find 10⁶.
        return re.compile(re.sub(r"(?<=[^\W\d])[0-9]+", _in_any_position, source))
    if hasattr(wanted, "search") and isinstance(getattr(wanted, "pattern", None), str):
        pattern: re.Pattern[str] = wanted
        return pattern
    raise TypeError(
        f"find_by_text takes a str or a pattern compiled from one, not {type(wanted).__name__}."
    )


def _in_any_position(digits: re.Match[str]) -> str:
    return "".join(f"[{d}{RAISED_DIGITS[int(d)]}{LOWERED_DIGITS[int(d)]}]" for d in digits[0])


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
