"""The builder for the standard library's html.parser."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import Any, ClassVar, Literal

from tureen._tree.dialect import TEXT_ONLY_ELEMENTS
from tureen.builder._base import HTMLTreeBuilder, Reader
from tureen.builder._parse import Parse
from tureen.dammit._entities import unescape_html
from tureen.element import CData, Comment, Declaration, Doctype, ProcessingInstruction

_Match = Callable[[str, int], re.Match[str] | None]
Pairs = list[tuple[str, str | None]]
OnDuplicate = Literal["replace", "ignore"] | Callable[[dict[str, Any], str, str], Any] | None

# html.parser reads references wrongly: `&copy=2` in a URL, for one. So it is shown this lone
# surrogate, which no real text holds, in place of each "&".
_AMPERSAND = "\ud826"

# Later patch releases of Python know more raw text elements, and <plaintext> with them.
_RAW_TEXT: tuple[str, ...] = tuple(HTMLParser.CDATA_CONTENT_ELEMENTS)
_RAW_TEXT += ("plaintext",) if "xmp" in _RAW_TEXT else ()
_SWITCH_MODE = TEXT_ONLY_ELEMENTS | {"noscript"}
_LONGEST_HELD, _LONGEST_REFERENCE = 1 << 16, 1 << 10
_MOST_RESCANS = 8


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
        self._reader(self.soup._parse_in_progress).read_all(markup)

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
        self._held_size = 0
        # The line that `rawdata[_counted]` is on, and where in `rawdata` that line starts.
        self._line, self._counted, self._line_start = 1, 0, 0
        self._match_start, self._find_attributes, self._match_end = _plain_syntax()

    def feed(self, data: str) -> None:
        data = data.replace(_AMPERSAND, "\ufffd").replace("&", _AMPERSAND)
        self._held.append(data)
        self._held_size += len(data)
        # A long unfinished token is read again only when there is twice as much, to stay linear.
        if len(self.rawdata) > max(self._held_size, _LONGEST_HELD):
            return
        if "<" not in data and self._held_size < _LONGEST_HELD:
            return
        # The last tag, or else the last reference, waits for more, so as not to be cut in two.
        text = "".join(self._held)
        cut = text.rfind("<", -_LONGEST_HELD // 2)
        cut = text.rfind(_AMPERSAND, -_LONGEST_REFERENCE) if cut < 0 else cut
        cut = len(text) if cut < 0 else cut
        self._held, self._held_size = [text[cut:]], len(text) - cut
        self._read(text[:cut])

    def _read(self, text: str) -> None:
        self.rawdata = text = self.rawdata + text
        self.goahead(False)  # In later releases feed() may put this off, and lines be miscounted.
        self._pass_over(text, len(text) - len(self.rawdata))

    def _pass_over(self, text: str, size: int) -> None:
        self._count_lines(text, size)
        self._counted, self._line_start = 0, self._line_start - size

    def read_all(self, markup: str) -> None:
        self.feed(markup)
        self.end_input()

    def end_input(self) -> bool:
        self._read("".join(self._held))
        is_cut = bool(self.rawdata) or self.cdata_elem is not None
        if is_cut and _reads_on_after_unfinished_markup():
            self._read_on()
        self.close()
        if self.rawdata:  # Some versions drop the text of a <script> that never ends.
            self.handle_data(self.rawdata)
        return is_cut

    def _read_on(self) -> None:
        """Take unfinished markup as text, as earlier releases do, but not in quadratic time.

        Each such token costs a scan to the end. After a few, all that is left is text.
        """
        budget = _MOST_RESCANS * len(self.rawdata) + _LONGEST_HELD
        while (rest := self.rawdata) and self.cdata_elem is None:
            budget -= len(rest)
            size = rest.find(">") + 1 if budget > 0 else 0
            size = size or len(rest)
            self.handle_data(rest[:size])
            self._pass_over(rest, size)
            self.rawdata = ""
            self._read(rest[size:])

    # The standard library counts lines at every token. We count them only at start tags.
    updatepos: Any = staticmethod(max)

    def _count_lines(self, text: str, end: int) -> None:
        if newlines := text.count("\n", self._counted, end):
            self._line += newlines
            self._line_start = text.rfind("\n", self._counted, end) + 1
        self._counted = end

    def parse_starttag(self, i: int) -> int:
        """Take a tag that has only one reading in one step. Leave the rest to html.parser."""
        self._count_lines(self.rawdata, i)
        plain = self._match_start(self.rawdata, i)
        if plain is None or plain[1] in _SWITCH_MODE:
            return super().parse_starttag(i)
        self._start(plain[1], self._find_attributes(plain[2]), plain[0], bool(plain[3]))
        return plain.end()

    def parse_endtag(self, i: int) -> int:
        plain = self._match_end(self.rawdata, i)
        if plain is None or self.cdata_elem is not None:
            return super().parse_endtag(i)
        self.handle_endtag(plain[1])
        return plain.end()

    def parse_html_declaration(self, i: int) -> int:
        try:
            return super().parse_html_declaration(i)
        except AssertionError:  # An unknown `<![keyword]>`, which browsers take for a comment.
            return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: Pairs) -> None:
        self._start(tag, attrs, self.get_starttag_text() or "", False)

    def handle_startendtag(self, tag: str, attrs: Pairs) -> None:
        self._start(tag, attrs, self.get_starttag_text() or "", True)

    def _start(self, tag: str, pairs: Pairs, source: str, closes_itself: bool) -> None:
        if _AMPERSAND in source:
            tag = _literal(tag)
            pairs = [(_literal(k), v and self._unescape(_literal(v), True)) for k, v in pairs]
        attrs: dict[str, Any] = dict(pairs)
        if len(attrs) < len(pairs) or None in attrs.values():
            attrs = self._parse.adopt(tag, self._merge(pairs))
        column = self._counted - self._line_start
        self._events.handle_starttag(
            tag, None, None, attrs, sourceline=self._line, sourcepos=column
        )
        if closes_itself:
            self._events.handle_endtag(tag)
        elif self._is_void(tag):
            self._events.handle_endtag(tag)
            self._void_seen[tag] = self._void_seen.get(tag, 0) + 1

    def _merge(self, pairs: Pairs) -> dict[str, Any]:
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


@functools.cache
def _reads_on_after_unfinished_markup() -> bool:
    """Later patch releases of Python let a tag or comment that never ends take all the rest."""
    parser = HTMLParser()
    parser.feed("<!-- ><a>")
    parser.close()
    return parser.lasttag == "a"


@functools.cache
def _plain_syntax() -> tuple[_Match, Callable[[str], Pairs], _Match]:
    """Lower-case names and double quotes, which is how nine tags in ten are written."""
    name, space = "[a-z][-a-z0-9_:]*+", "[ \t\n]"
    start = f'<({name})((?:{space}++{name}="[^"]*+")*+){space}*+(/?)>'
    attribute = f'({name})="([^"]*+)"'
    return re.compile(start).match, re.compile(attribute).findall, re.compile(f"</({name})>").match


def _literal(text: str) -> str:
    return text.replace(_AMPERSAND, "&")
