"""Write what was not edited as it was read, wherever that still means the same.

Whether a row was edited is found here, by comparing it with its span. Nearly all spelling means the
same anywhere, or by a simple rule. The rest is *fragile*: `<!--` is text only while no `-->`
follows, for one. This printer lists what it kept of that, for its caller to check.
"""

from __future__ import annotations

import re
from collections.abc import Container
from typing import Any, Final

from tureen._core import attributes, narrow, safety
from tureen._core.columns import join_tokens
from tureen._core.dialect import TEXT_ONLY_ELEMENTS, UNREAD, Node
from tureen._core.printer import Printer, Style, doctype_over
from tureen._core.revising import marked_like, revised
from tureen._core.spans import (
    DECLARATION,
    DOCUMENT,
    END_TAG,
    SLASH,
    VOID,
    WITH_INPUT,
    Gap,
    Source,
    Span,
)
from tureen._core.tag_edits import Change, StartTag
from tureen._escapes import escape
from tureen._support import ASCII_SPACES, plain_newlines
from tureen.dammit._resave import NEW, Passage, needs_declaration, relabelled, same_encoding

#: Names a piece of fragile spelling: its row, and its start in the source.
Fragile = tuple[int, int]

_STRAY_TAG: Final = -1
_DOCTYPE_OUT_OF_PLACE: Final = (-1, -1)
_HTML_OPENER: Final = "<[a-zA-Z/!?]"
_CDATA_OR_XML_OPENER: Final = r"(?s)<!\[CDATA\[.*?\]\]>|(<(?![ \t\n\r=]))"
# What could join with the text after it.
_OPEN_ENDED: Final = r"(?:&[^\s&;]*+|[<\]\r])\Z"


class _Open:
    """An element that is being written. `span` is None if its start tag is not from a source."""

    def __init__(self, row: int, name: str, span: Span | None) -> None:
        self.row, self.name, self.span = row, name, span
        self.is_raw = self.preserves = False
        self.gaps: list[Gap] | None = None
        #: How many of the gaps are behind us, and how far into the source its children have got.
        self.gap_count = self.at = 0


class SourcePrinter(Printer):
    """Args:
    encoding: What the output must say that it is in. None leaves that as it is.
    refuses: Whether to refuse a name or comment that the encoding cannot spell.
    allowed: The fragile spelling that may be kept. None means all.
    """

    def __init__(
        self,
        top: Node,
        style: Style,
        encoding: str | None,
        refuses: bool,
        allowed: Container[Fragile] | None,
    ) -> None:
        super().__init__(top, style, encoding)
        self._top, self._is_xml, self._allowed = top, style.is_xml, allowed
        #: The source that the output is a version of.
        self.home = self._first_source()
        self.is_same_encoding = same_encoding(encoding, self.home.encoding)
        self._label = encoding or ""
        self._relabels = encoding is not None and not self.is_same_encoding
        self._refuses = refuses and self._is_narrow
        #: The fragile spelling that was met.
        self.fragile: list[Fragile] = []
        #: For each piece, where it starts in the home source, or `NEW`.
        self._origins: list[int] = []
        self._open = [_Open(-1, "", None)]
        self._open_counts: dict[str, int] = {}
        #: The end tags that the source lacks, and that nothing has made necessary yet.
        self._owed: list[str] = []
        self._must_pay = False
        #: The latest strings and the stray end tags among them, each with the index of its piece.
        self._adjacent: list[tuple[int, int]] = []
        self._has_doctype = self._doctype_holds()
        self._writes_declaration = True
        self._has_one_root = self.rows.traits(0).is_document and self._is_one_root()

    def _is_one_root(self) -> bool:
        kinds = [self.rows.traits(row) for row in self.rows.children(0)]
        content = [kind for kind in kinds if kind.is_tag or not _is_delimited(kind.node_class)]
        return len(content) == 1 and content[0].is_tag and not content[0].hidden

    def _first_source(self) -> Source:
        for row in range(1 if self.rows.traits(0).is_document else len(self.rows)):
            if (span := self.rows.span(row)) is not None and span.source.is_xml == self._is_xml:
                return span.source
        return Source("", self._is_xml)

    def _doctype_holds(self) -> bool:
        """Whether the home source's entities and attribute defaults are still declared."""
        if not self.home.doctype or doctype_over(self._top) in (None, self.home.doctype):
            return True
        return not self.home.is_well_formed and self._allows(_DOCTYPE_OUT_OF_PLACE)

    def _allows(self, fragile: Fragile) -> bool:
        self.fragile.append(fragile)
        return self._allowed is None or fragile in self._allowed

    def passages(self, with_top: bool) -> list[Passage]:
        """The markup, in pieces that each say where in the folded home source they start."""
        self._writes_declaration = with_top
        if with_top:
            self.enter(0)
        else:
            self._open_element(0, self._span_of_tag(0), "")
        self.rows.visit(self)
        self._end(with_top)
        passages = self._joined_pieces()
        if self.home.folds and not self._has_doctype:
            passages = [(text, NEW) for text, _ in passages]
        elif self.home.folds:
            passages = [part for each in passages for part in self.home.refolded(each) if part[0]]
        text, origin = passages[0] if passages else ("", 0)
        if origin and text.startswith("\ufeff") and self.rows.traits(0).is_document:
            # It has come to the front, where it would be read as a byte-order mark.
            passages[:1] = ("&#xFEFF;", NEW), (text[1:], NEW if origin == NEW else origin + 1)
        return passages

    def is_unchanged(self, with_top: bool) -> bool:
        """Whether all that was written is just what the top row's source has."""
        span, passages = self.rows.span(0), self._joined_pieces()
        if span is None or len(passages) != 1:
            return False
        start, stop = (
            (max(span.start, 0), span.end_stop) if with_top else (span.stop, span.end_start)
        )
        return passages[0][1] == start and len(passages[0][0]) == stop - start

    def _joined_pieces(self) -> list[Passage]:
        passages: list[Passage] = []
        start = stop = 0
        for index, piece in enumerate(self.pieces):
            origin = self._origins[index]
            if origin == stop or not piece:
                stop += len(piece)
                continue
            if start < stop:
                passages.append((self.home.text[start:stop], start))
            if origin == NEW:
                passages.append((piece, NEW))
                start = stop = 0
            else:
                start, stop = origin, origin + len(piece)
        return [*passages, (self.home.text[start:stop], start)] if start < stop else passages

    # Pieces

    def _copy(self, source: Source, start: int, stop: int) -> None:
        self.pieces.append(source.text[start:stop])
        self._origins.append(start if source is self.home else NEW)

    def _write(self, markup: str) -> None:
        self.pieces.append(self._as_new(markup))
        self._origins.append(NEW)

    def _as_new(self, markup: str) -> str:
        if not self._is_xml:
            return markup
        safety.check_xml_characters(markup)
        return re.sub("\r?\n", "\r\n", markup) if self.home.has_crlf and "\n" in markup else markup

    def _pay(self, count: int) -> None:
        """Write the first few of the end tags that are owed, and forget the rest."""
        self._write("".join([f"</{name}>" for name in self._owed[:count]]))
        self._owed.clear()
        self._must_pay = False

    def _before_child(self, span: Span | None) -> None:
        """A gap stays in its element, between the same neighbours as far as they remain."""
        outer = self._open[-1]
        if outer.gaps is not None and outer.span is not None:
            own = outer.span
            if span is not None and span.source is own.source and span.parent == own.start:
                self._write_gaps(outer, span.start - 1)
                outer.at = max(outer.at, span.end_stop)
            else:
                self._write_gaps(outer, -1)
        if self._owed:
            self._end_text()
            self._pay(len(self._owed))

    def _write_gaps(self, element: _Open, limit: int) -> None:
        """Write those that start by `limit`, or just where the last child or gap stopped."""
        gaps, span = element.gaps or [], element.span
        while span is not None and element.gap_count < len(gaps):
            start, stop, name = gaps[element.gap_count]
            if start > max(limit, element.at):
                return
            element.gap_count, element.at = element.gap_count + 1, stop
            text = span.source.text[start:stop]
            if not self._keeps_gap(element, span.source, text, start, name):
                continue
            if self._owed:
                self._end_text()
                self._pay(len(self._owed))
            if name and not self._is_xml:
                self._adjacent.append((_STRAY_TAG, len(self.pieces)))
            if name == DECLARATION and self._relabels and (new := relabelled(text, self._label)):
                self._write(new)
            else:
                self._copy(span.source, start, stop)

    def _keeps_gap(self, element: _Open, source: Source, text: str, start: int, name: str) -> bool:
        if name == DECLARATION:
            return self._writes_declaration and source is self.home
        if (self._is_xml and not self._is_at_home(source)) or not self._fits(source, text):
            return False
        if name:
            return not self._open_counts.get(name)
        if element.row == 0 and not text.strip(ASCII_SPACES):
            return (self._writes_declaration or bool(self.pieces)) and (
                self._has_one_root or self._allows((0, start))
            )
        return self._allows((element.row, start))

    def _is_at_home(self, source: Source) -> bool:
        return source is self.home and self._has_doctype

    def _fits(self, source: Source, text: str) -> bool:
        """Whether some source can be encoded with no reference in place of a character."""
        if not self._is_narrow or (source is self.home and self.is_same_encoding):
            return True
        return text.encode(self._label, "ignore") == text.encode(self._label, "replace")

    # Elements

    def enter(self, row: int) -> bool:
        span = self._span_of_tag(row)
        self._before_child(self.rows.span(row))
        name = self.rows.traits_column[row].qualified(self.rows.name_column[row])
        if self.rows.traits_column[row].hidden:
            if row == 0 and self._is_xml and self.rows.traits(0).is_document:
                self._declare(span)
            self._open_element(row, span, "")
            return True
        self._end_text()
        if span is not None and self._copy_start_tag(row, span, name):
            self._open_element(row, span, name)
            return True
        if self._refuses:
            narrow.check_row(self.rows, row, self._label, self._is_xml)
        self._write(self.start_tag(row))
        self._push(row, None, name)
        return True

    def _declare(self, span: Span | None) -> None:
        """XML, 4.3.3: a document that is not in UTF-8 or UTF-16 must say so."""
        gaps = span and span.gaps
        if self._relabels and needs_declaration(self._label):
            if not any(gap[2] == DECLARATION for gap in gaps or ()):
                self._write(f'<?xml version="1.0" encoding="{self._label}"?>\n')

    def _span_of_tag(self, row: int) -> Span | None:
        """A tag's span, if its start tag means here what it did there."""
        span, traits = self.rows.span(row), self.rows.traits_column[row]
        if span is None or span.source.is_xml != self._is_xml or traits.decomposed:
            return None
        if traits.hidden:
            return span if traits.is_document else None
        for at in span.source.open_quotes:
            if span.start < at < span.stop and not self._allows((row, at)):
                return None
        if self._needs_proof(span.source):
            tag = span.source.text[span.start : span.stop]
            read = _attributes_when_alone(tag if span.ending == SLASH else f"{tag[:-1]}/>")
            return span if read == self.rows.parsed_attributes(row) else None
        return span

    def _needs_proof(self, source: Source) -> bool:
        """Whether XML may lean on a doctype that is not here, or bring its faults with it."""
        if not self._is_xml or self._is_at_home(source):
            return False
        return bool(source.doctype) or not source.is_well_formed

    def _open_element(self, row: int, span: Span | None, name: str) -> None:
        """Do what `start_tag` would, besides spelling it."""
        if self._note_special(row):
            self._specials[-1].first_piece = len(self.pieces)
        self.end_tags.append(f"</{name}>" if name else "")
        self._push(row, span, name)

    def _push(self, row: int, span: Span | None, name: str) -> None:
        element, own_name = _Open(row, name, span), self.rows.name_column[row]
        element.preserves = self._open[-1].preserves or self.dialect.preserves_whitespace(own_name)
        if not self._is_xml:
            if self.rows.traits_column[row].edited:
                element.name, own_name = name.lower(), own_name.lower()
            element.is_raw = own_name in self.dialect.raw_text
        elif (space := self.rows.attribute(row, "xml:space")) in ("preserve", "default"):
            element.preserves = space == "preserve"
        if span is not None and (own_name == span.name or own_name not in TEXT_ONLY_ELEMENTS):
            element.gaps, element.at = span.gaps, span.stop
        self._open.append(element)
        self._open_counts[element.name] = self._open_counts.get(element.name, 0) + 1

    def _copy_start_tag(self, row: int, span: Span, name: str) -> bool:
        """Return False if the tag must be spelt anew."""
        rows, source = self.rows, span.source
        is_same = rows.value_column[row] is span.value and name == span.name
        opens = span.ending == SLASH and self._needs_end_tag(row, span, name)
        if is_same and not (opens or rows.traits_column[row].inherited or self._is_narrow):
            if name != "meta":
                self._copy(source, span.start, span.stop)
                return True
        if self._refuses and not (source is self.home and self.is_same_encoding):
            narrow.check_row(rows, row, self._label, self._is_xml)
        changes = self._changes(row, span, name, opens)
        if changes is None:
            return False
        at = span.start
        for start, stop, text in changes:
            self._copy(source, at, span.start + start)
            self._write(text)
            at = span.start + stop
        self._copy(source, at, span.stop)
        return True

    def _needs_end_tag(self, row: int, span: Span, name: str) -> bool:
        """For an element that its start tag alone used to close."""
        if self.rows.size_column[row] > 1:
            return True
        if span.ending == VOID:
            return not self._is_void(name)
        return self._is_xml and self.rows.traits_column[row].can_be_empty is False

    def _is_void(self, name: str) -> bool:
        void = self.dialect.void
        return not self._is_xml and (void is None or name.lower() in void)

    def _changes(self, row: int, span: Span, name: str, opens: bool) -> list[Change] | None:
        dialect, new = self.rows.traits(row).dialect, self._attributes_to_write(row, span)
        old = self.rows.parsed_attributes(row)
        if old != new:
            old = {k: join_tokens(v) if dialect.lists(span.name, k) else v for k, v in old.items()}
            if not self._is_xml:  # `viewBox` was read as "viewbox", and a program may say either.
                new = {k.lower() if k.lower() in old else k: v for k, v in new.items()}
        if old == new and name == span.name and not opens:
            return []
        text, escape_value = span.source.text[span.start : span.stop], self.style.escape_value
        if (unread := self.rows.traits(row).unread) and self._is_at_home(span.source):
            old = {key: marked_like(unread.get(key, ""), value) for key, value in old.items()}
            new = {key: marked_like(unread.get(key, ""), value) for key, value in new.items()}
            tag = StartTag(text, True, lambda value: escape_value(value).replace(UNREAD, "&"))
        else:
            tag = StartTag(text, self._is_xml, escape_value)
        if name != span.name:
            self._check_name(name, True)
            tag.rename(name)
        for key in new:
            if key not in old:
                self._check_name(key, False)
        tag.update(old, new)
        if opens:
            tag.drop_slash()
        return tag.changes()

    def _check_name(self, name: str, is_tag: bool) -> None:
        safety.check_name(name, is_tag, self._is_xml, self.dialect.is_sgml_like)
        if self._refuses:
            safety.check_encodable("the name", name, self._label)

    def _attributes_to_write(self, row: int, span: Span) -> dict[str, str]:
        attrs = self.rows.attributes(row)
        for key, uri in self.rows.traits(row).inherited:
            if key.startswith("xmlns") and key not in attrs:
                attrs = attrs | {key: uri}
        is_meta = self.encoding and not self._is_xml and self.rows.name(row) == "meta"
        if not (is_meta and (key := attributes.charset_key(attrs))):
            return attrs
        # A program's own label stays. In the encoding that it was read in, so does a wrong one.
        is_edited = attrs[key] != self.rows.parsed_attributes(row).get(key)
        if is_edited or (span.source is self.home and self.is_same_encoding):
            return attrs
        if same_encoding(self._label, re.sub(r"(?is)\A.*charset\s*=\s*|;.*", "", attrs[key])):
            return attrs
        return attrs | {key: attributes.with_charset(key, attrs[key], self._label)}

    def leave(self, row: int) -> None:
        self._end(True)

    def _end(self, with_end_tag: bool) -> None:
        element = self._open[-1]
        row, span, name = element.row, element.span, element.name
        if span is not None and element.gaps is not None:
            self._write_gaps(element, span.end_start)
        if name or not row:
            self._end_text()
        self._open.pop()
        self._open_counts[name] -= 1
        spelt = self.end_tag(row)
        if not (spelt and with_end_tag):
            return
        if span is None:
            self._settle(name)
            self._write(spelt)
            return
        is_renamed = name != span.name
        if span.ending in (SLASH, VOID) and not self._needs_end_tag(row, span, name):
            if not is_renamed:
                self._copy(span.source, span.end_start, span.end_stop)
        elif span.end_start < span.end_stop and not is_renamed:
            self._settle(name)
            self._copy(span.source, span.end_start, span.end_stop)
        elif span.ending in (END_TAG, SLASH, VOID) or self._must_close(span, name):
            self._settle(name)
            self._write(spelt)
        elif not self._is_void(name):
            self._owed.append(spelt[2:-1])
            if span.ending == WITH_INPUT and not self._is_xml and name in TEXT_ONLY_ELEMENTS:
                self._must_pay = True

    def _must_close(self, span: Span, name: str) -> bool:
        """For an element that had no end tag: whether no other end tag can stand in for its own."""
        if self._is_xml:
            return span.source is not self.home
        return name != span.name and name in TEXT_ONLY_ELEMENTS

    def _settle(self, name: str) -> None:
        """An end tag closes all that is open inside its element, but for others of its name."""
        if self._owed:
            names = self._owed if self._is_xml else [owed.lower() for owed in self._owed]
            count = len(names) - names[::-1].index(name) if name in names else 0
            self._pay(len(names) if self._must_pay else count)

    # Strings

    def text(self, row: int) -> None:
        span = self.rows.span(row)
        self._before_child(span)
        kind = self.rows.traits_column[row].node_class
        is_text = not (_is_delimited(kind) if self._is_xml else kind._is_preformatted)
        if is_text:
            self._adjacent.append((row, len(self.pieces)))
        else:
            self._end_text()
        if kind.output_ready is not kind._usual_output:
            span = None
        if span is not None and span.value is None and self._keeps_string(row, span, is_text):
            self._copy(span.source, span.start, span.stop)
            return
        if self._refuses:
            narrow.check_row(self.rows, row, self._label, self._is_xml)
        markup = self.string(row)
        if span is not None and isinstance(span.value, str):
            markup = self._revised(row, span, span.value, markup)
        self._write(markup if is_text or kind.SUFFIX != ">\n" else markup.removesuffix("\n"))

    def _revised(self, row: int, span: Span, old: str, markup: str) -> str:
        """Text that replaced a string, with as much of that one's spelling as is safe."""
        written, text = span.source.text[span.start : span.stop], self.rows.text(row)
        if self._open[-1].is_raw or not self._is_at_home(span.source):
            return markup
        if self._is_xml and "<" in written:
            was_section = plain_newlines(written) == f"<![CDATA[{old}]]>"
            fits = not ("]]>" in text or "\r" in text) and (text.isascii() or not self._is_narrow)
            is_wanted = markup != text or not set(old.split()).isdisjoint(text.split())
            return f"<![CDATA[{text}]]>" if was_section and fits and is_wanted else markup
        if self._is_fragile(row, span, written):
            return markup
        if unread := self.rows.traits(row).unread:
            return revised(markup, marked_like(unread[""], old), written, _escape_marked, True)
        return revised(markup, old, written, escape, self._is_xml)

    def _keeps_string(self, row: int, span: Span, is_text: bool) -> bool:
        outer, source = self._open[-1], span.source
        text = source.text[span.start : span.stop]
        if source.is_xml != self._is_xml or span.is_raw != outer.is_raw:
            return False
        has_escapes = is_text and not outer.is_raw and "<" not in text
        if not (has_escapes or self._fits(source, text)):
            return False
        if not is_text:
            return not _is_unfinished(text) or self._allows((row, span.start))
        if self._needs_proof(source) and _attributes_when_alone(f"<a>{text}</a>") is None:
            return False
        if outer.preserves and not self._keeps_white_space(row, text):
            return False
        return not self._is_fragile(row, span, text) or self._allows((row, span.start))

    def _is_fragile(self, row: int, span: Span, text: str) -> bool:
        if span.is_raw:
            return span.stop == len(span.source.text)
        if not self._is_xml:
            return "<" in text and re.search(_HTML_OPENER, text) is not None
        if span.parent == DOCUMENT or self.rows.traits(self._open[-1].row).is_document:
            return True  # Outside the root, some white space is not text.
        if "<" not in text or span.source.is_well_formed:
            return False
        return any(found[1] for found in re.finditer(_CDATA_OR_XML_OPENER, text))

    def _keeps_white_space(self, row: int, text: str) -> bool:
        """In a place where white space is not shortened, as it may have been where it was read."""
        value = self.rows.text(row)
        if value not in (" ", "\n") or text == value:
            return True
        if self._is_xml and value == "\n" and text in ("\r\n", "\r"):
            return True
        return bool(text.strip(ASCII_SPACES)) and self._allows((row, -1))

    def _end_text(self) -> None:
        if len(self._adjacent) > 1:
            for strings in self._as_read(self._adjacent):
                if len(strings) > 1:
                    self._keep_apart(strings)
        self._adjacent.clear()

    def _as_read(self, adjacent: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
        """A stray end tag divides text. It is dropped if that would shorten space between words."""
        groups: list[list[tuple[int, int]]] = [[]]
        for row, index in adjacent:
            if row == _STRAY_TAG:
                groups.append([])
            else:
                groups[-1].append((row, index))
        texts = ["".join([self.rows.text(row) for row, _ in group]) for group in groups]
        shortens = any(t not in ("", " ", "\n") and not t.strip(ASCII_SPACES) for t in texts)
        if not (shortens and "".join(texts).strip(ASCII_SPACES)) or self._open[-1].preserves:
            return groups
        for row, index in adjacent:
            if row == _STRAY_TAG:
                self.pieces[index] = ""
        return [[string for group in groups for string in group]]

    def _keep_apart(self, strings: list[tuple[int, int]]) -> None:
        """Spell anew each string that would be read otherwise beside its new neighbours."""
        has_words = any(self.rows.text(row).strip(ASCII_SPACES) for row, _ in strings)
        for place, (row, index) in enumerate(strings):
            text = self.pieces[index]
            if self.rows.span(row) is None:
                continue
            joins = place + 1 < len(strings) and re.search(_OPEN_ENDED, text) is not None
            joins = joins or (place > 0 and self._is_xml and text.startswith((">", "]>")))
            if joins or (has_words and not self._keeps_white_space(row, text)):
                if (spelt := self._as_new(self.string(row))) != text:
                    self.pieces[index], self._origins[index] = spelt, NEW


def _escape_marked(text: str) -> str:
    return escape(text).replace(UNREAD, "&")


def _is_delimited(kind: Any) -> bool:
    """Whether XML reads a kind of string as a node of its own."""
    return bool(kind._is_preformatted and kind.PREFIX != "<![CDATA[")


def _is_unfinished(markup: str) -> bool:
    """Whether a comment or the like was ended by the end of the input."""
    if markup.startswith("<!--"):
        return len(markup) < len("<!---->") or not markup.endswith("-->")
    return not markup.endswith("]]>" if markup.startswith("<![CDATA[") else ">")


def _attributes_when_alone(element: str) -> dict[str, str] | None:
    """The attributes of an element with no children, or None if it is not well-formed XML."""
    from pyexpat import ExpatError, ParserCreate

    found: list[dict[str, str]] = []
    expat = ParserCreate("utf-8")
    expat.StartElementHandler = lambda name, attrs: found.append(attrs)
    try:
        expat.Parse(element.encode("utf-8", "surrogatepass"), True)
    except ExpatError:
        return None
    return found[0]
