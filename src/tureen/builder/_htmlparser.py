"""The builder for the standard library's html.parser."""

from __future__ import annotations

import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import Any, ClassVar, Literal

from tureen.builder._base import HTMLTreeBuilder, Reader
from tureen.builder._parse import Parse
from tureen.dammit._entities import unescape_html
from tureen.element import CData, Comment, Declaration, Doctype, ProcessingInstruction

OnDuplicate = Literal["replace", "ignore"] | Callable[[dict[str, Any], str, str], Any] | None

# html.parser reads references wrongly: `&copy=2` in a URL, for one. So it is shown this lone
# surrogate, which no real text holds, in place of each "&".
_AMPERSAND = "\ud826"

# Later patch releases of Python know more raw text elements, and <plaintext> with them.
_RAW_TEXT: tuple[str, ...] = tuple(HTMLParser.CDATA_CONTENT_ELEMENTS)
_RAW_TEXT += ("plaintext",) if "xmp" in _RAW_TEXT else ()


class HTMLParserTreeBuilder(HTMLTreeBuilder):
    """Python's own html.parser. It adds no tags, and reports where each one was.

    Args:
        on_duplicate_attribute: "replace" keeps an attribute's last value, and "ignore" its first.
            A function is called with the attributes so far, the name and the new value.
    """

    NAME = "html.parser"
    features: ClassVar[list[str]] = ["html.parser", "html", "strict"]
    TRACKS_LINE_NUMBERS = True
    _SYNTAX: ClassVar[dict[str, Any]] = {
        "collapses_whitespace": True,
        "is_sgml_like": True,
        "raw_text": _RAW_TEXT,
    }

    def __init__(self, *, on_duplicate_attribute: OnDuplicate = "replace", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choice = on_duplicate_attribute
        if not (callable(choice) or choice in (None, "replace", "ignore")):
            raise ValueError("on_duplicate_attribute must be 'replace', 'ignore' or a function.")
        self.on_duplicate_attribute = choice

    def feed(self, markup: str) -> None:
        """Parse text."""
        self._reader(self.soup._parse).read_all(markup)

    def _reader(self, parse: Parse) -> Reader:
        return _Reader(parse, self)


class _Reader(HTMLParser):
    is_settled = True

    def __init__(self, parse: Parse, builder: HTMLParserTreeBuilder) -> None:
        super().__init__()
        self._parse, self._events = parse, parse.relay or parse
        self._is_void = builder.can_be_empty_element
        self._on_duplicate = builder.on_duplicate_attribute
        #: How many of each void element could still have a needless end tag.
        self._void_seen: dict[str, int] = {}
        self._held: list[str] = []

    def feed(self, data: str) -> None:
        # Text after the last "<" waits for more, so that no reference is cut in two.
        data = data.replace(_AMPERSAND, "\ufffd").replace("&", _AMPERSAND)
        cut = data.rfind("<")
        if cut >= 0:
            ready, self._held = "".join([*self._held, data[:cut]]), []
            super().feed(ready)
        self._held.append(data[max(cut, 0) :])

    def close(self) -> None:
        super().feed("".join(self._held))
        super().close()
        if self.rawdata:  # Some versions drop the text of a <script> that never ends.
            self.handle_data(self.rawdata)

    def read_all(self, markup: str) -> None:
        self.feed(markup)
        self.close()

    def end_input(self) -> bool:
        last_piece = "".join(self._held)
        self.close()
        return re.fullmatch("<(?:[a-zA-Z/!][^>]*)?", last_piece) is not None

    def updatepos(self, i: int, j: int) -> int:
        """The standard library counts lines in every token. Most have none."""
        return super().updatepos(i, j) if self.rawdata.find("\n", i, j) >= 0 else self._move(i, j)

    def _move(self, i: int, j: int) -> int:
        self.offset += j - i
        return j

    def parse_html_declaration(self, i: int) -> int:
        try:
            return super().parse_html_declaration(i)
        except AssertionError:  # An unknown `<![keyword]>`, which browsers take for a comment.
            return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = self._start(tag, attrs)
        if self._is_void(tag):
            self._events.handle_endtag(tag)
            self._void_seen[tag] = self._void_seen.get(tag, 0) + 1

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._events.handle_endtag(self._start(tag, attrs))

    def _start(self, tag: str, pairs: list[tuple[str, str | None]]) -> str:
        if _AMPERSAND in (self.get_starttag_text() or ""):
            tag = _literal(tag)
            pairs = [(_literal(k), v and self._unescape(_literal(v), True)) for k, v in pairs]
        attrs: dict[str, Any] = dict(pairs)
        if len(attrs) < len(pairs) or None in attrs.values():
            attrs = self._merge(pairs)
        line, column = self.getpos()
        self._events.handle_starttag(tag, None, None, attrs, sourceline=line, sourcepos=column)
        return tag

    def _merge(self, pairs: list[tuple[str, str | None]]) -> dict[str, Any]:
        attrs: dict[str, Any] = {}
        for key, value in pairs:
            if key in attrs and callable(self._on_duplicate):
                self._on_duplicate(attrs, key, value or "")
            elif key not in attrs or self._on_duplicate != "ignore":
                attrs[key] = value or ""
        return attrs

    def handle_endtag(self, tag: str) -> None:
        if self._void_seen.get(tag):
            self._void_seen[tag] -= 1
        else:
            self._events.handle_endtag(_literal(tag) if _AMPERSAND in tag else tag)

    def handle_data(self, data: str) -> None:
        if _AMPERSAND in data:
            data = _literal(data)
            if self.cdata_elem is None or self.cdata_elem in ("textarea", "title"):
                data = self._unescape(data, False)
        self._events.handle_data(data)

    def _unescape(self, source: str, in_attribute: bool) -> str:
        text = unescape_html(source, in_attribute)
        if "\ufffd" in text:
            written = re.findall(r"(?i)\ufffd|&#0*65533|&#x0*fffd", source)
            self._parse.replaced_characters |= text.count("\ufffd") > len(written)
        return text

    def handle_comment(self, data: str) -> None:
        self._string(Comment, data)

    def handle_decl(self, decl: str) -> None:
        self._string(Doctype, decl[len("DOCTYPE ") :])

    def unknown_decl(self, data: str) -> None:
        if data.upper().startswith("CDATA["):
            self._string(CData, data[len("CDATA[") :])
        else:
            self._string(Declaration, data)

    def handle_pi(self, data: str) -> None:
        self._string(ProcessingInstruction, data)

    def _string(self, kind: type, text: str) -> None:
        self._events.endData()
        self._events.handle_data(_literal(text))
        self._events.endData(kind)


def _literal(text: str) -> str:
    return text.replace(_AMPERSAND, "&")
