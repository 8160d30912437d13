"""Read XML that is not well-formed, keeping all of its text and reporting each repair.

Whatever cannot be read as markup is text. No choice may depend on where the input was cut, so a
method that cannot yet tell returns `_WAIT`.
"""

from __future__ import annotations

import re

from tureen._core import UNREAD, OpenNames
from tureen._xml_syntax import FORBIDDEN_CHARACTER, NAME, QUOTED, SPACE, UNQUOTED
from tureen.builder._base import LONGEST_WAIT
from tureen.builder._parse import Parse
from tureen.builder._xml.doctype import DOCTYPE, DTD
from tureen.builder._xml.entities import HIGH_SURROGATE
from tureen.builder._xml.names import ElementWriter
from tureen.builder._xml.text import REFERENCE, TextReader
from tureen.builder._xml.window import Window
from tureen.element import Comment, Doctype, XMLProcessingInstruction

_WAIT, _NOT_MARKUP = -1, -2

_EQUALS = f"{SPACE}*+={SPACE}*+"
_TIDY_QUOTED = r""""[^"<]*+"|'[^'<]*+'"""
_TOKEN = (
    rf"(?P<text>[^<&\]{FORBIDDEN_CHARACTER[1:-1]}]++)|</(?P<end>{NAME}){SPACE}*+>"
    rf"|(?P<start><(?P<name>{NAME})(?:{SPACE}++{NAME}{_EQUALS}(?:{_TIDY_QUOTED}))*+{SPACE}*+/?>)"
    rf"|(?P<reference>{REFERENCE})|(?P<other><)|(?P<brackets>\]++>?)|(?P<forbidden>.)"
)
# As much as could be a tag. The first pattern lets a value hold "<".
_LOOSE_TAG, _TIDY_TAG = (
    rf"<(?P<name>{NAME})(?:{SPACE}*+{NAME}(?:{_EQUALS}(?:{quoted}|{UNQUOTED}|(?=/?>)))?+)*+{SPACE}*+"
    for quoted in (QUOTED, _TIDY_QUOTED)
)
_LOOSE_CUT, _TIDY_CUT = (
    rf"""(?:={SPACE}*+(?:"[^"{stop}]*+|'[^'{stop}]*+)?|/)?\Z""" for stop in ("", "<")
)
_CUT_MARKUP = rf"(?:<[/?]?|</{NAME}{SPACE}*+|(?i:<!(?:-|\[C?D?A?T?A?|D?O?C?T?Y?P?E?)))\Z"
_CUT_REFERENCE = rf"&(?:#[xX]?[0-9a-fA-F]*+|{NAME})?\Z"
_COMMENT_END = r"-->|<!--(?!-?>)"
_TARGET = rf"<\?({NAME})(?:{SPACE}++|(?=\??>|\??\Z))"
# XML, 2.8
_DECLARATION = (
    rf"""<\?xml{SPACE}++version{_EQUALS}(["'])1\.[0-9]+\1"""
    rf"""(?:{SPACE}++encoding{_EQUALS}(["'])[A-Za-z][-A-Za-z0-9._]*\2)?"""
    rf"""(?:{SPACE}++standalone{_EQUALS}(["'])(?P<standalone>yes|no)\3)?{SPACE}*+\?>"""
)


class _Progress:
    """What is known of one text, so that no part of it is searched twice in vain."""

    def __init__(self, is_last: bool) -> None:
        self.is_last = is_last
        self.has_open_doctype = False
        #: Where the last search for "?>" found one, or else the end of the text.
        self.instruction_end = -1
        #: Where the last attempt at a tag failed. Before there, no value may hold a "<".
        self.failed_at = 0


class RepairingReader:
    """Takes over from expat at the start of a document or inside its root, and reads the rest."""

    is_stream = False

    def __init__(
        self, parse: Parse, elements: ElementWriter, dtd: DTD, position: tuple[int, int]
    ) -> None:
        self._writer, self._elements, self._dtd = parse.writer, elements, dtd
        self._dialect, self.window = parse.traits.dialect, Window(parse, position)
        self._report, self._text = self.window.report, TextReader(self.window, dtd)
        self._open = OpenNames()
        for name in self._writer.open_names():
            self._open.push(name)
        self._has_root = self._has_content = bool(self._open.names)
        self._progress = _Progress(is_last=False)
        # Outside the root: white space that is text only if more follows, and whether it has.
        self._blanks: list[str] = []
        self._is_in_stray_text = False
        #: How many elements were open where the innermost entity began.
        self._entity_floor = 0

    def feed(self, data: bytes | bytearray, is_last: bool) -> None:
        window, progress = self.window, self._progress
        if not window.extend(data, is_last):
            return
        progress.is_last, progress.instruction_end = is_last, -1
        done = self._read(window.text, progress)
        window.discard(done)
        progress.failed_at -= done
        if is_last:
            for name in reversed(self._open.names):
                self._report(f"The document ends before </{name}>.")
            if not self._has_root:
                self._report("The document has no root element.")

    def _read(self, text: str, progress: _Progress) -> int:
        """Read whole tokens, and return where they end."""
        window, is_open, add = self.window, self._open.names, self._writer.data
        next_token, at, is_outermost = re.compile(_TOKEN).match, 0, not window.entity_depth
        while token := next_token(text, at):
            if is_outermost:
                window.token = at
            kind, end = token.lastgroup, token.end()
            if kind == "text":
                if is_open:
                    add(token[0])
                else:
                    self._characters(token[0], at, is_literal=True)
            elif kind == "start":
                self._start_tag(token, end)
            elif kind == "end":
                self._end_tag(token)
            elif kind == "other":
                if (end := self._other(text, at, progress)) == _WAIT:
                    break
            elif not progress.is_last and _may_go_on(token):
                break
            elif kind == "reference":
                self._reference(token[0], at)
            elif token[0] in ("\0", "\x1a") and not is_open:
                self._text.clean(token[0], at)  # Padding at the end of a file is not text.
            else:
                self._characters(self._text.clean(token[0], at), at)
                if token[0].endswith("]]>"):
                    self._report("']]>' ends no CDATA section, and was kept as text.", end - 3)
            at = end
        return at

    def _characters(self, text: str, index: int, is_literal: bool = False) -> None:
        if self._open.names or self._is_in_stray_text:
            self._writer.data(text)
            return
        words = text.lstrip(" \t\n\r")
        blank = len(text) - len(words)
        self._blanks.append(text[:blank])
        if words or not is_literal:
            self._report("There is text outside the root element.", index + blank * is_literal)
        if words:
            self._keep_blanks()
            self._is_in_stray_text = True
            self._writer.data(words)

    def _keep_blanks(self) -> None:
        """White space between the parts of a fragment keeps their words apart."""
        if self._has_content and (blanks := "".join(self._blanks)):
            self._writer.data(blanks)
        self._blanks.clear()
        self._has_content, self._is_in_stray_text = True, False

    def _string(self, kind: type, text: str) -> None:
        self._is_in_stray_text = False
        self._writer.string(kind, text)

    def _start_tag(self, tag: re.Match[str], end: int) -> None:
        name, text = tag["name"], tag.string
        if not self._open.names:
            if self._has_root:
                self._report(f"<{name}> is a second root element.")
            self._has_root = True
            self._keep_blanks()
        is_empty = text[end - 2] == "/"
        attrs = self._text.attributes(name, text, tag.end("name"), end - 1 - is_empty)
        unread = {key: value for key, value in attrs.items() if UNREAD in value}
        self._elements.start(name, attrs | {k: v.replace(UNREAD, "&") for k, v in unread.items()})
        if unread:
            self._writer.set_unread(unread)
        if is_empty:
            self._writer.end(name)
        else:
            self._open.push(name)

    def _end_tag(self, tag: re.Match[str]) -> None:
        name, names = tag["end"], self._open.names
        innermost = names[-1] if names else None
        closed = self._open.close(name, self._writer)
        if not closed:
            self._report(f"</{name}> closes nothing, and was dropped.")
        elif closed > 1:
            self._report(f"</{innermost}> is missing before </{name}>.")
        elif len(names) < self._entity_floor:
            self._report(f"</{name}> is in an entity, but its start tag is not.")

    def _reference(self, reference: str, index: int) -> None:
        if not self._open.names and reference[1:-1] in self._dtd.entities.values:
            self._report(f"{reference} is outside the root element.")
        replacement = self._text.enter_entity(reference)
        if replacement is None:
            characters = self._text.characters_for(reference, index)
            if characters[0] == UNREAD and self._open.names:
                self._writer.unread_reference(characters)
            else:
                self._characters(characters.replace(UNREAD, "&"), index)
            return
        outer_floor, self._entity_floor = self._entity_floor, len(self._open.names)
        plain = self._dtd.entities.plain_text(reference[1:-1])
        if plain is None:
            self._read(replacement, _Progress(is_last=True))
        elif plain:
            self._characters(plain, index)
        if len(self._open.names) > self._entity_floor:
            self._report(f"The entity {reference} leaves an element open.")
        self._entity_floor = outer_floor
        self._text.leave_entity()

    def _other(self, text: str, at: int, progress: _Progress) -> int:
        """Read a "<" that begins no tidy tag, and return where to go on."""
        if text.startswith("<!--", at):
            end = self._comment(text, at, progress)
        elif text.startswith("<![CDATA[", at):
            end = self._cdata(text, at, progress)
        elif text[at : at + 9].upper() == "<!DOCTYPE":
            end = self._doctype(text, at, progress)
        elif re.compile(_CUT_MARKUP).match(text, at):
            end = self._cut_tag(text, at, progress)
        elif text.startswith("<?", at):
            end = self._instruction(text, at, progress)
        else:
            end = self._loose_tag(text, at, progress)
        if end != _NOT_MARKUP:
            return end
        self._report("A '<' that begins no tag was kept as text.")
        self._characters("<", at)
        return at + 1

    def _is_runaway(self, text: str, at: int, end: int) -> bool:
        """Whether markup takes in other markup for longer than a stream can wait."""
        return self.is_stream and end - at > LONGEST_WAIT and text.find("<", at + 1, end) >= 0

    def _loose_tag(self, text: str, at: int, progress: _Progress) -> int:
        may_hold_tags = at >= progress.failed_at
        tag = re.compile(_LOOSE_TAG if may_hold_tags else _TIDY_TAG).match(text, at)
        if tag is None:
            return _NOT_MARKUP
        end = tag.end()
        # Without a value or a slash, these are words, as in "a <b and c> d".
        if text.startswith("/>", end) or (text.startswith(">", end) and "=" in tag[0]):
            end = text.index(">", end) + 1
            self._start_tag(tag, end)
            return end
        if re.compile(_LOOSE_CUT if may_hold_tags else _TIDY_CUT).match(text, end):
            if (cut := self._cut_tag(text, at, progress)) != _NOT_MARKUP:
                return cut
        progress.failed_at = max(progress.failed_at, end)
        return _NOT_MARKUP

    def _cut_tag(self, text: str, at: int, progress: _Progress) -> int:
        if not progress.is_last and not self._is_runaway(text, at, len(text)):
            return _WAIT
        if self.window.entity_depth or text.find("<", at + 1) >= 0:
            return _NOT_MARKUP
        rest = text[at:]
        # Several words after a "<" are more likely text.
        if ">" in rest or not ("=" in rest or (len(rest.split()) == 1 and self._open.names)):
            return _NOT_MARKUP
        self._report(f"The document ends inside the tag {rest[:200]!r}, which was dropped.")
        return len(text)

    def _comment(self, text: str, at: int, progress: _Progress) -> int:
        start = at + len("<!--")
        found = re.compile(_COMMENT_END).search(text, start)
        if self._is_runaway(text, at, found.start() if found else len(text)):
            return _NOT_MARKUP
        if not progress.is_last and (found is None or found.end() + 2 > len(text)):
            return _WAIT
        # A comment that was left open must not hide what follows it.
        if found[0] != "-->" if found else text.find("<", start) >= 0:
            return _NOT_MARKUP
        content = text[start : found.start() if found else None]
        if found is None:
            self._report("The document ends inside a comment.")
            content = content.rstrip("-").removesuffix("<!")
        elif (dashes := (content + "-").find("--")) >= 0:
            self._report("A comment holds '--'.", start + dashes)
        self._string(Comment, self._text.clean(content, start))
        return found.end() if found else len(text)

    def _cdata(self, text: str, at: int, progress: _Progress) -> int:
        start = at + len("<![CDATA[")
        end = text.find("]]>", start)
        if end < 0 and not progress.is_last:
            return _WAIT
        content = self._text.clean(text[start : end if end >= 0 else None], start)
        if content or not (self._open.names or self._is_in_stray_text):
            self._characters(content, at)
        if end < 0:
            self._report("The document ends inside a CDATA section.", len(text))
        return end + len("]]>") if end >= 0 else len(text)

    def _instruction(self, text: str, at: int, progress: _Progress) -> int:
        target = re.compile(_TARGET).match(text, at)
        if target is None:
            return _NOT_MARKUP
        if target[1].lower() == "xml":
            return self._declaration(text, at, progress)
        if text.startswith(">", target.end(1)):
            return _NOT_MARKUP
        if progress.instruction_end < target.end():
            found = text.find("?>", target.end())
            progress.instruction_end = len(text) if found < 0 else found
        if self._is_runaway(text, at, end := progress.instruction_end):
            return _NOT_MARKUP
        if end == len(text):
            return _NOT_MARKUP if progress.is_last else _WAIT
        self._elements.check_target(target[1])
        data = self._text.clean(text[target.end() : end], target.end()).lstrip(" ")
        self._string(XMLProcessingInstruction, f"{target[1]} {data}")
        return end + len("?>")

    def _declaration(self, text: str, at: int, progress: _Progress) -> int:
        end = re.compile("[<>]").search(text, at + 1)
        if end is None:
            return self._cut_tag(text, at, progress)
        if end[0] == "<":
            return _NOT_MARKUP
        declaration = re.compile(_DECLARATION).fullmatch(text, at, end.end())
        if self.window.position() != (1, 1):
            self._report("The XML declaration is not at the very start.")
        elif declaration is None:
            self._report("The XML declaration is not well-formed.")
        else:
            self._dtd.is_standalone = declaration["standalone"] == "yes"
            self._dialect.standalone = declaration["standalone"] or ""
        return end.end()

    def _doctype(self, text: str, at: int, progress: _Progress) -> int:
        if progress.has_open_doctype:
            return _NOT_MARKUP
        doctype = re.compile(DOCTYPE).match(text, at)
        is_runaway = self._is_runaway(text, at, doctype.end() if doctype else len(text))
        if doctype is None and not (progress.is_last or is_runaway):
            return _WAIT
        if doctype is None or is_runaway or self.window.entity_depth:
            progress.has_open_doctype = True
            return _NOT_MARKUP
        if self._has_root or self._dtd.is_present:
            self._report("A doctype may come only once, before the root element.")
        heading = self._dtd.read(doctype, self._report, self._default_value)
        heading = re.sub(FORBIDDEN_CHARACTER, "\ufffd", heading)
        self._dialect.doctype = self._dialect.doctype or self._dtd.whole_text(heading)
        self._string(Doctype, heading)
        return doctype.end()

    def _default_value(self, text: str, index: int) -> str:
        return self._text.value(text, index).replace(UNREAD, "&")


def _may_go_on(token: re.Match[str]) -> bool:
    """Whether more input could make this token part of a longer one."""
    if token[0] == "&":
        return bool(re.compile(_CUT_REFERENCE).match(token.string, token.start()))
    if token[0].startswith("&#") and re.fullmatch(HIGH_SURROGATE, token[0]):
        return bool(re.compile(rf"\Z|{_CUT_REFERENCE}").match(token.string, token.end()))
    return token[0][-1] == "]" and token.end() == len(token.string)
