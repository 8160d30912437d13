"""Show what the parsers make of a document, for when a tree is not what you expected."""

from __future__ import annotations

import io
import re
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any

from tureen._core import XHTML, Rows, Visitor, split_tokens
from tureen._input import read_markup
from tureen._response import charset_of, is_response
from tureen._soup import BeautifulSoup, Markup
from tureen._support import ASCII_SPACES, abridged
from tureen.dammit import UnicodeDammit
from tureen.dammit._detector import SENT_WITH
from tureen.dammit._unicode import to_utf8
from tureen.exceptions import ParserRejectedMarkup, UnusualUsageWarning

__all__ = ["diagnose", "htmlparser_trace", "lxml_trace"]

_MOST_LISTED = 10
_MOST_SHOWN_WHOLE = 30
_LONGEST_EXCERPT = 70
# How many tags and strings to look through for the place where two trees agree again.
_LOOKAHEAD = 200
_HEAD_SIZE = 64 * 1024


def diagnose(data: Markup) -> None:
    """Print the encoding chosen and why, each parser's errors, and where their trees differ."""
    markup = read_markup(data)
    charset = charset_of(data) if is_response(data) else None
    print(*_report(markup, _is_plainly_xml(markup), charset), sep="\n")


def lxml_trace(data: Markup, html: bool = True, **kwargs: Any) -> None:
    """Print the events that lxml itself sends for a document, with no tureen in between.

    Args:
        data: A str, bytes, or an open file.
        html: Whether to use lxml's HTML parser, and not its XML parser.
        **kwargs: Options for `lxml.etree.iterparse`, such as `events`.
    """
    from lxml import etree

    markup = read_markup(data)
    options = {"events": ("start", "end", "comment"), "recover": True, "resolve_entities": False}
    if isinstance(markup, str):
        markup, options["encoding"] = to_utf8(markup), "utf-8"
    try:
        for event, item in etree.iterparse(io.BytesIO(markup), html=html, **options | kwargs):
            if event == "start":
                _print_event(event, item.tag, dict(item.attrib))
            elif event == "end":
                _print_event(event, item.tag, item.text)
            else:
                _print_event(event, getattr(item, "text", item))
    except etree.XMLSyntaxError as error:
        _print_event("error", error.msg)


def htmlparser_trace(data: Markup) -> None:
    """Print the events that Python's html.parser sends for a document."""
    from html.parser import HTMLParser

    parser = HTMLParser()
    for event in ("starttag", "endtag", "data", "comment", "decl", "pi", "unknown_decl"):
        method = event if hasattr(parser, event) else f"handle_{event}"
        setattr(parser, method, partial(_print_event, event))
    parser.feed(UnicodeDammit(read_markup(data), is_html=True).unicode_markup or "")
    parser.close()


def _print_event(event: str, *details: Any) -> None:
    print(f"{event:8}", *(repr(detail) for detail in details if detail))


def _is_plainly_xml(markup: str | bytes, has_xml_name: bool = False) -> bool:
    """Judge by what comes up to the first tag. XHTML counts as HTML."""
    head = markup[:_HEAD_SIZE]
    # Without its zero bytes, markup in UTF-16 or UTF-32 reads as ASCII.
    text = head if isinstance(head, str) else head.replace(b"\0", b"").decode("latin-1")
    text = text.lstrip(f"\ufeff\xef\xbb\xbf\xfe\xff{ASCII_SPACES}")
    start = re.match(
        r"(?s)(?:\s|<!--.*?-->|<\?.*?>)*+<(?:!(?i:doctype)\s+)?([^\s/>\[]+)([^>]*)", text
    )
    if start and (start[1].lower() == "html" or f'xmlns="{XHTML}"' in start[2].replace("'", '"')):
        return False
    if has_xml_name or text.startswith("<?xml"):
        return True
    return bool(start and (start[1] == "rss" or re.search(r"\sxmlns\s*=", start[2])))


def _report(markup: str | bytes, is_xml: bool, charset: str | None = None) -> Iterator[str]:
    version = sys.modules["tureen"].__version__
    yield f"tureen {version} on Python {sys.version.split()[0]}"
    yield f"Format: {'XML' if is_xml else 'HTML'}"
    dammit = UnicodeDammit(markup, is_html=not is_xml, user_encodings=charset)
    yield from _encoding(dammit)
    told = charset if dammit.reason == SENT_WITH else None
    parsers = ["lxml-xml"] * is_xml + ["lxml", "html.parser", "html5lib"]
    outlines: dict[str, list[str]] = {}
    for parser in parsers + ["turbohtml"] * bool(find_spec("turbohtml")):
        yield ""
        try:
            with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
                soup = BeautifulSoup(markup, parser, from_encoding=told)
        except ParserRejectedMarkup as rejection:
            yield f"{parser} rejects the document: {rejection}"
            continue
        errors = soup.get_parse_errors()
        yield f"{parser} reports {len(errors) or 'no'} error{'s' * (len(errors) != 1)}"
        yield from _first_few(map(str, errors))
        outline = _outline(soup)
        yield from _comparison(outline, outlines)
        outlines[parser] = outline


def _encoding(dammit: UnicodeDammit) -> Iterator[str]:
    if dammit.original_encoding is None:
        yield "Encoding: none, as this is a str. Pass bytes to have it worked out."
        return
    yield f"Encoding: {dammit.original_encoding}, because {dammit.reason}"
    declared = dammit.detector.declared_encoding
    if declared and declared.lower() != dammit.original_encoding:
        yield f"  The document declares {declared}."
    if dammit.contains_replacement_characters:
        yield "  Some bytes are not valid in it, and became U+FFFD."


def _first_few(lines: Iterator[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in islice(lines, _MOST_LISTED))
    if next(lines, None) is not None:
        yield "  ... and more"


class _Outline(Visitor):
    """Each start tag, end tag and string. White space is evened out, as parsers all vary in it."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self.items: list[str] = []

    def enter(self, row: int) -> bool:
        pairs = sorted(self._rows.attributes(row).items())
        attrs = "".join(f" {key}={_evened(value)!r}" for key, value in pairs)
        self.items.append(f"<{self._name(row)}{attrs}>")
        return True

    def leave(self, row: int) -> None:
        self.items.append(f"</{self._name(row)}>")

    def text(self, row: int) -> None:
        kind, text = self._rows.traits(row).node_class, _evened(self._rows.text(row))
        if kind._is_preformatted:
            self.items.append(f"{kind.PREFIX}{text}{kind.SUFFIX.strip()}")
        elif text:
            self.items.append(repr(text))

    def _name(self, row: int) -> str:
        return self._rows.traits(row).qualified(self._rows.name(row))


def _outline(soup: BeautifulSoup) -> list[str]:
    rows = Rows(soup)
    rows.visit(outline := _Outline(rows))
    return outline.items


def _evened(text: str) -> str:
    return " ".join(split_tokens(text))


def _comparison(outline: list[str], earlier: dict[str, list[str]]) -> Iterator[str]:
    for parser, other in earlier.items():
        if outline == other:
            yield f"  Its tree is the same as {parser}'s."
            return
    if len(outline) <= _MOST_SHOWN_WHOLE:
        yield f"  Its tree: {''.join(map(_excerpt, outline)) or 'empty'}"
    for parser, other in islice(earlier.items(), 1):
        yield f"  Its tree differs from {parser}'s:"
        yield from (f"  {line}" for line in _first_few(_differences(other, outline)))


def _differences(old: list[str], new: list[str]) -> Iterator[str]:
    """One pass with a bounded look ahead. A full diff would take quadratic time."""
    path: list[str] = []
    i = j = 0
    while i < len(old) or j < len(new):
        dropped, added = 1, 1
        if old[i : i + 1] != new[j : j + 1]:
            dropped, added = _distance_to_agreement(old, i, new, j)
            was, now = "".join(old[i : i + dropped]), "".join(new[j : j + added])
            place = " > ".join(["..."] * (len(path) > 4) + path[-4:]) or "the document"
            yield f"in {place}: {_change(was, now)}"
        for piece in new[j : j + added]:
            if piece.startswith("</"):
                path.pop()
            elif tag := re.match(r"<([^!?][^ >]*)", piece):
                path.append(tag[1])
        i, j = i + dropped, j + added


def _distance_to_agreement(old: list[str], i: int, new: list[str], j: int) -> tuple[int, int]:
    for total in range(1, _LOOKAHEAD):
        for dropped in range(total + 1):
            a, b = i + dropped, j + total - dropped
            if a <= len(old) and b <= len(new) and old[a : a + 1] == new[b : b + 1]:
                return a - i, b - j
    return len(old) - i, len(new) - j


def _change(was: str, now: str) -> str:
    if not (was and now):
        return f"adds {_excerpt(now)}" if now else f"lacks {_excerpt(was)}"
    # Cut what the two share, where it would push the difference out of sight.
    shared = next((n for n, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), 0)
    if shared > _LONGEST_EXCERPT - 20:
        was, now = f"...{was[shared - 20 :]}", f"...{now[shared - 20 :]}"
    return f"has {_excerpt(now)} for {_excerpt(was)}"


def _excerpt(text: str) -> str:
    return abridged(text, _LONGEST_EXCERPT)
