"""The builder for the standard library's html.parser."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from html.parser import HTMLParser
from typing import Any, ClassVar, Literal

from tureen.builder._base import LONGEST_WAIT, STRAY_OPENER, HTMLTreeBuilder, Reader
from tureen.builder._parse import Parse
from tureen.element import CData, Comment, Declaration, Doctype, ProcessingInstruction

Pairs = list[tuple[str, str | None]]
OnDuplicate = Literal["replace", "ignore"] | Callable[[dict[str, Any], str, str], Any] | None

# html.parser reads references wrongly: `&copy=2` in a URL, for one. So it is shown this lone
# surrogate, which no real text holds, in place of each "&".
_AMPERSAND = "\ud826"

# Later patch releases of Python know more raw text elements, and <plaintext> with them.
_RAW_TEXT: tuple[str, ...] = tuple(HTMLParser.CDATA_CONTENT_ELEMENTS)
_RAW_TEXT += ("plaintext",) if "xmp" in _RAW_TEXT else ()
_LONGEST_HELD, _LONGEST_REFERENCE = 1 << 16, 1 << 10
_MOST_RESCANS = 8
_RUNAWAY = r"<!(?:--|\[(?!CDATA))[^<]*+<"


class HTMLParserTreeBuilder(HTMLTreeBuilder):
    """Python's own html.parser. It adds no tags, and reports where each one was.

    Args:
        on_duplicate_attribute: "replace" keeps an attribute's last value, and "ignore" its first.
            A function is called with the attributes so far, the name and the new value.
    """

    NAME = "html.parser"
    features: ClassVar[list[str]] = ["html.parser", "html", "strict"]
    TRACKS_LINE_NUMBERS = _CAN_KEEP_SOURCE = True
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
        if parse.traits.dialect.keeps_source:
            from tureen.builder._htmlparser_tracing import TracingReader  # It builds on `_Reader`.

            return TracingReader(parse, self)
        return _Reader(parse, self)


class _Reader(HTMLParser):
    is_settled = True

    def __init__(self, parse: Parse, builder: HTMLParserTreeBuilder) -> None:
        super().__init__()
        # Its patterns take a while to compile.
        from tureen.builder._htmlparser_tags import TagWriter

        self._tags = TagWriter(parse, builder.can_be_empty_element, builder.on_duplicate_attribute)
        self._held: list[str] = []
        self._held_size = 0
        #: An opener such as "<!--", and the index in `rawdata` before which it is only text.
        self._stray = "", 0

    def feed(self, data: str) -> None:
        before = self.rawdata
        self._take(data)
        if (rest := self.rawdata) is before or self.cdata_elem:
            return
        if len(rest) > LONGEST_WAIT and re.match(_RUNAWAY, rest):
            self._stray = rest[:4], len(rest) - LONGEST_WAIT
            self._read("")
            self._stray = "", 0

    def _take(self, data: str) -> None:
        data = data.replace(_AMPERSAND, "\ufffd")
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
        cut = text.rfind("&", -_LONGEST_REFERENCE) if cut < 0 else cut
        cut = len(text) if cut < 0 else cut
        self._held, self._held_size = [text[cut:]], len(text) - cut
        self._read(text[:cut])

    def _read(self, text: str) -> None:
        self._tags.source += text
        self.rawdata += text.replace("&", _AMPERSAND)
        self.goahead(False)  # In later releases feed() may put this off, and lines be miscounted.
        self._tags.pass_over(len(self._tags.source) - len(self.rawdata))

    def read_all(self, markup: str) -> None:
        self._held = [markup.replace(_AMPERSAND, "\ufffd")]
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
            self._tags.pass_over(size)
            self.rawdata = rest[size:]
            self._read("")

    # The standard library counts lines at every token. We count them only at start tags.
    updatepos: Any = staticmethod(max)

    def parse_starttag(self, i: int) -> int:
        if (end := self._read_plain(i)) > i:
            return end
        self._tags.count_lines(i)
        return super().parse_starttag(i)

    def parse_endtag(self, i: int) -> int:
        if self.cdata_elem is None and (end := self._read_plain(i)) > i:
            return end
        return super().parse_endtag(i)

    def _read_plain(self, start: int) -> int:
        end = self._tags.read_plain(start)
        if self._tags.script_name:
            self.set_cdata_mode(self._tags.script_name)
        return end

    def parse_comment(self, i: int, report: bool = True) -> int:
        return self._pass_stray(i) or super().parse_comment(i, report)

    def _pass_stray(self, i: int) -> int:
        opener, end = self._stray
        if i >= end or not self.rawdata.startswith(opener, i):
            return 0
        self._tags.report(i, STRAY_OPENER)
        self.handle_data("<")
        return i + 1

    def parse_html_declaration(self, i: int) -> int:
        try:
            return self._pass_stray(i) or super().parse_html_declaration(i)
        except AssertionError:  # An unknown `<![keyword]>`, which browsers take for a comment.
            return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: Pairs) -> None:
        self._tags.start(_literal(tag), _literal_pairs(attrs), False)

    def handle_startendtag(self, tag: str, attrs: Pairs) -> None:
        self._tags.start(_literal(tag), _literal_pairs(attrs), True)

    def handle_endtag(self, tag: str) -> None:
        self._tags.end(_literal(tag))

    def handle_data(self, data: str) -> None:
        data = _literal(data)
        is_raw = self.cdata_elem is not None and self.cdata_elem not in ("textarea", "title")
        self._tags.data(data if is_raw else self._tags.unescape(data, False))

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
        self._tags.string(kind, _literal(text))


@functools.cache
def _reads_on_after_unfinished_markup() -> bool:
    """Later patch releases of Python let a tag or comment that never ends take all the rest."""
    parser = HTMLParser()
    parser.feed("<!-- ><a>")
    parser.close()
    return parser.lasttag == "a"


def _literal_pairs(pairs: Pairs) -> Pairs:
    return [(_literal(key), value and _literal(value)) for key, value in pairs]


def _literal(text: str) -> str:
    return text.replace(_AMPERSAND, "&")
