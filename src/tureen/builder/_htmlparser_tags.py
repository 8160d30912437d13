"""Write html.parser's tags, and read the plainly written ones without it.

The standard library's loop is most of the cost of its parse. Some 97% of real tags can be read in
only one way, so this takes those and the text between them, and leaves it all the rest.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from tureen._core import TEXT_ONLY_ELEMENTS, Tracer
from tureen._escapes import unescape_html
from tureen.builder._parse import Parse

_SPACE: Final = r"[ \t\n\r]"
_NAME: Final = r"[a-z_:@][-a-z0-9_:.@]*+"
_BARE_VALUE: Final = r"[-a-zA-Z0-9_./:#%+]++"
_START_TAG: Final = (
    rf"""<([a-z][-a-z0-9_:]*+)((?:{_SPACE}++{_NAME}(?:="[^"]*+"|='[^']*+'|={_BARE_VALUE})?+)*+)"""
    rf"{_SPACE}*+/?>"
)
_match_lower_case: Final = re.compile(_START_TAG).match
_match_any_case: Final = re.compile(_START_TAG, re.ASCII | re.IGNORECASE).match
_find_attributes: Final = re.compile(
    rf"""({_NAME})(?:="([^"]*+)"|='([^']*+)'|=({_BARE_VALUE}))?+""", re.ASCII | re.IGNORECASE
).findall

_SCRIPTS: Final = frozenset({"script", "style"})
# Which of these switch its mode depends on the release of Python.
_LEFT_TO_THE_PARSER: Final = (TEXT_ONLY_ELEMENTS | {"noscript"}) - _SCRIPTS
_MOST_NAMES: Final = 2000
_SLASH: Final = 47

Pairs = list[tuple[str, str | None]]


class SourceAttributes:
    """Splits a plain tag's attributes when they are first read, as most never are."""

    def attributes(self, token: Any) -> dict[str, str]:
        attrs: dict[str, str] = {}
        for found in _find_attributes(token):
            key, double, single, bare = found
            value: str = double or single or bare
            attrs[key] = unescape_html(value, True) if "&" in value else value
        return attrs

    def peek(self, token: Any, key: str) -> dict[str, str] | str | None:
        source: str = token
        return self.attributes(source) if key in source else None

    def text(self, token: Any) -> str:
        raise TypeError("Only attributes are left for later.")


class TagWriter:
    """Args:
    is_void: Tells whether a name is that of a void element.
    on_duplicate: The builder's `on_duplicate_attribute`.
    """

    def __init__(self, parse: Parse, is_void: Callable[[str], object], on_duplicate: Any) -> None:
        self._parse, self._writer, self._is_void = parse, parse.writer, is_void
        self._events: Any = parse if parse.relay is None else parse.relay
        self._on_duplicate = on_duplicate
        self._defers = parse.relay is None and on_duplicate in ("replace", None)
        parse.traits.dialect.late_reader = SourceAttributes()
        #: The plain names seen so far, and whether each is void.
        self._plain_names: dict[str, bool] = {}
        #: How many of each void element could still have a needless end tag.
        self._void_seen: dict[str, int] = {}
        #: The text being read, which the indexes below are into.
        self.source = ""
        # The line that `source[_counted]` is on, and where that line starts.
        self._line, self._counted, self._line_start = 1, 0, 0
        #: Set by `read_plain` if it stopped at the start of a script or a style.
        self.script_name = ""

    def count_lines(self, end: int) -> None:
        last = self.source.rfind("\n", self._counted, end)
        if last >= 0:
            self._line += self.source.count("\n", self._counted, end)
            self._line_start = last + 1
        self._counted = end

    def report(self, at: int, message: str) -> None:
        self.count_lines(at)
        self._parse.report(self._line, at - self._line_start + 1, message)

    def pass_over(self, size: int) -> None:
        """Drop the start of the source."""
        self.count_lines(size)
        self.source = self.source[size:]
        self._counted, self._line_start = 0, self._line_start - size

    def read_plain(self, at: int) -> int:
        """Read from one "<" as far as another that needs html.parser, and return where that is."""
        source = self.source
        self.script_name = ""
        while at + 1 < len(source):
            end = self._end_tag(at) if ord(source[at + 1]) == _SLASH else self._start_tag(at)
            if end < 0:
                return at
            at = -1 if self.script_name else source.find("<", end)
            if at < 0:
                return end
            if at > end:
                self.data(self.unescape(source[end:at], False))
        return at

    def _end_tag(self, at: int) -> int:
        end = self.source.find(">", at, at + 100)
        name = self.source[at + 2 : end] if end > 0 else ""
        if name not in self._plain_names:
            name = name.lower() if name.isascii() else ""
            if name not in self._plain_names:
                return -1
        self.end(name)
        return end + 1

    def _start_tag(self, at: int) -> int:
        source = self.source
        tag: Any = _match_lower_case(source, at)
        is_lower_case = tag is not None
        if not is_lower_case and (tag := _match_any_case(source, at)) is None:
            return -1
        name: str = tag[1] if is_lower_case else tag[1].lower()
        is_void = self._plain_names.get(name)
        if is_void is None:
            if name in _LEFT_TO_THE_PARSER:
                return -1
            if len(self._plain_names) > _MOST_NAMES:
                self._plain_names.clear()
            is_void = self._plain_names[name] = bool(self._is_void(name))
        attrs: str = tag[2]
        end: int = tag.end()
        # In `<a href=x/>` the slash is part of the value.
        closes_itself = ord(source[end - 2]) == _SLASH and end - at > len(name) + len(attrs) + 2
        self.count_lines(at)
        if self._defers and is_lower_case and "&#" not in attrs:
            self._writer.start(name, None)
            self._parse.open_names.push(name)
            if attrs:
                self._writer.leave_for_later(attrs)
            if self._parse.keeps_positions:
                self._writer.set_position(self._line, at - self._line_start)
            self._after_start(name, is_void, closes_itself)
        else:
            pairs: Pairs = [(k.lower(), a or b or c) for k, a, b, c in _find_attributes(attrs)]
            self.start(name, pairs, closes_itself)
        if name in _SCRIPTS and not closes_itself:
            self.script_name = name
        return end

    def start(self, name: str, pairs: Pairs, closes_itself: bool) -> None:
        """Open an element at the place that lines were last counted to."""
        attrs: dict[str, Any] = {}
        for key, written in pairs:
            value = self.unescape(written or "", True)
            if key in attrs and callable(self._on_duplicate):
                self._on_duplicate(attrs, key, value)
            elif key not in attrs or self._on_duplicate != "ignore":
                attrs[key] = value
        line, column = self._line, self._counted - self._line_start
        self._events.handle_starttag(name, None, None, attrs, sourceline=line, sourcepos=column)
        self._after_start(name, bool(self._is_void(name)), closes_itself)

    def _after_start(self, name: str, is_void: bool, closes_itself: bool) -> None:
        if closes_itself or is_void:
            self._close(name)
            if not closes_itself:
                self._void_seen[name] = self._void_seen.get(name, 0) + 1

    def end(self, name: str) -> None:
        if self._void_seen.get(name):
            self._void_seen[name] -= 1
        else:
            self._close(name)

    def _close(self, name: str) -> None:
        if self._parse.relay is None:
            self._parse.handle_endtag(name)
        else:
            self._events.handle_endtag(name)

    def data(self, text: str) -> None:
        if self._parse.relay is None:
            self._writer.data(text)
        else:
            self._events.handle_data(text)

    def string(self, kind: type, text: str) -> None:
        self._events.endData()
        self._events.handle_data(text)
        self._events.endData(kind)

    def unescape(self, source: str, in_attribute: bool) -> str:
        if "&" not in source:
            return source
        text = unescape_html(source, in_attribute)
        if "\ufffd" in text:
            written = re.findall(r"(?i)\ufffd|&#0*65533|&#x0*fffd", source)
            if text.count("\ufffd") > len(written):
                self._parse.replaced_characters = True
        return text


class TracingTagWriter(TagWriter):
    """Also tells a `Tracer` of each piece of markup, once `trace` has said where it was."""

    def __init__(
        self, parse: Parse, is_void: Callable[[str], object], on_duplicate: Any, tracer: Tracer
    ) -> None:
        super().__init__(parse, is_void, on_duplicate)
        self._tracer, self._passed = tracer, 0
        # What has been written and not yet traced.
        self._is_start = self._is_string = self._was_void = self._closed_itself = False
        self._ended, self._closed_count = "", 0

    def trace(self, start: int, stop: int) -> None:
        start, stop = start + self._passed, stop + self._passed
        if self._is_start:
            self._tracer.start_tag(start, stop, self._closed_itself, self._was_void)
        elif self._is_string:
            self._tracer.delimited(start, stop)
        elif self._closed_count:
            self._tracer.end_tag(start, stop, self._closed_count)
        elif self._ended:
            self._tracer.gap(start, stop, self._ended)
        self._is_start = self._is_string = False
        self._ended, self._closed_count = "", 0

    def pass_over(self, size: int) -> None:
        super().pass_over(size)
        self._passed += size

    def _start_tag(self, at: int) -> int:
        end = super()._start_tag(at)
        self.trace(at, end)
        return end

    def _end_tag(self, at: int) -> int:
        end = super()._end_tag(at)
        self.trace(at, end)
        return end

    def _after_start(self, name: str, is_void: bool, closes_itself: bool) -> None:
        super()._after_start(name, is_void, closes_itself)
        self._is_start, self._was_void, self._closed_itself = True, is_void, closes_itself

    def end(self, name: str) -> None:
        depth = self._writer.depth
        super().end(name)
        self._ended, self._closed_count = name, depth - self._writer.depth

    def string(self, kind: type, text: str) -> None:
        super().string(kind, text)
        self._is_string = True
