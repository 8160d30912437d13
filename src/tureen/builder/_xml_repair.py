"""Read XML that is not well-formed, keeping all of its text and reporting each repair.

Whatever cannot be read as markup is text.
"""

from __future__ import annotations

import codecs
import functools
import re
from html.entities import html5

from tureen._tree.writer import OpenNames
from tureen._xml_syntax import FORBIDDEN_CHARACTER, NAME
from tureen.builder._parse import Parse
from tureen.builder._xml_entities import PREDEFINED, Entities
from tureen.builder._xml_names import ElementWriter
from tureen.dammit._entities import character_for_digits
from tureen.element import Comment, Doctype, XMLProcessingInstruction

_S = r"[ \t\n]"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_VALUE = rf"""{_QUOTED}|(?!["'])(?:[^\s<>/]|/(?!>))++"""
_ATTRIBUTE = rf"({_S}*+)({NAME})(?:{_S}*+={_S}*+({_VALUE}))?"
_ATTRIBUTES = rf"(?:{_S}*+{NAME}(?:{_S}*+={_S}*+(?:{_VALUE}))?+)*+"
_REFERENCE = rf"&(?:#[0-9]++;|#[xX][0-9a-fA-F]++;|{NAME};)?"
_TOKEN = (
    rf"(?P<text>[^<&]++)|(?P<reference>{_REFERENCE})|</(?P<end>{NAME}){_S}*+>"
    rf"|(?P<start><(?P<name>{NAME})(?P<attributes>{_ATTRIBUTES}){_S}*+(?P<slash>/?)>)"
    r"|(?P<other><)"
)
_UNFINISHED_TAG = (
    rf"""</?(?:{NAME}{_ATTRIBUTES}{_S}*+(?:={_S}*+(?:"[^"]*+|'[^']*+)?|/)?)?\Z"""
    r"|(?i:<!(?:-|\[C?D?A?T?A?|D?O?C?T?Y?P?E?))\Z"
)
_DOCTYPE = (
    rf"""(?s)<!(?i:DOCTYPE){_S}*+((?:[^"'<>\[]|{_QUOTED})*+)"""
    rf"""(?:\[((?:<!--.*?-->|(?!<!--)[^"'\]]|{_QUOTED})*+)\]{_S}*+)?>"""
)
_SECTIONS = (("<!--", "-->", "comment"), ("<![CDATA[", "]]>", "CDATA section"), ("<?", "?>", ""))
_LONGEST_REFERENCE = 256

_compiled = functools.cache(re.compile)


class RepairingReader:
    """Takes over from expat at some point of a document, and reads the rest in pieces."""

    def __init__(
        self,
        parse: Parse,
        elements: ElementWriter,
        entities: Entities,
        position: tuple[int, int],
        has_root: bool,
    ) -> None:
        self._parse, self._writer = parse, parse.writer
        self._elements, self._entities, self._has_root = elements, entities, has_root
        self._open = OpenNames()
        for row in self._writer.stack[1:]:
            traits = self._writer.traits_at.get(row, parse.traits)
            self._open.push(traits.qualified(self._writer.names[row]))
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._buffer = ""
        self._waiting: list[str] = []
        self._waiting_size = 0
        # The line and column of `_counted` in the buffer, and the token that is being read.
        self._line, self._column = position
        self._counted = self._token_start = self._entity_depth = 0
        self._unclosed: set[str] = set()
        self.saw_non_ascii_name = False

    def feed(self, data: bytes | bytearray, is_last: bool) -> None:
        self._waiting.append(self._decode(data, is_last))
        self._waiting_size += len(data)
        # An unfinished token is read again only when there is twice as much, to stay linear.
        if self._waiting_size < len(self._buffer) and not is_last:
            return
        text = "".join([self._buffer, *self._waiting])
        held = "\r" if text.endswith("\r") and not is_last else ""
        self._waiting, self._waiting_size = [held], 0
        self._buffer = text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n")
        self._token_start = self._read(self._buffer, is_last)
        self.position()
        self._buffer = self._buffer[self._token_start :]
        self._counted = self._token_start = 0
        if is_last:
            for name in reversed(self._open.names):
                self._report(f"The document ends before </{name}>.")

    def position(self) -> tuple[int, int]:
        passed = self._buffer[self._counted : self._token_start]
        self._counted = self._token_start
        if "\n" in passed:
            self._line, self._column = self._line + passed.count("\n"), 1
        self._column += len(passed) - passed.rfind("\n") - 1
        return self._line, self._column

    def _report(self, message: str) -> None:
        self._parse.report(*self.position(), message)

    def _read(self, text: str, is_last: bool) -> int:
        """Read whole tokens, and return where they end."""
        next_token, at = _compiled(_TOKEN).match, 0
        self._unclosed = set()
        while token := next_token(text, at):
            if not self._entity_depth:
                self._token_start = at
            kind, end = token.lastgroup, token.end()
            if kind == "text":
                self._text(token[0])
            elif kind == "start" and self._start_tag(token):
                pass
            elif kind == "end":
                self._end_tag(token["end"])
            elif kind == "reference":
                if token[0] == "&" and not is_last and len(text) - at < _LONGEST_REFERENCE:
                    break
                self._reference(token[0])
            elif (end := self._other(text, at, is_last)) < 0:
                break
            at = end
        return at

    def _clean(self, text: str) -> str:
        if text.isprintable():
            return text
        return re.sub(FORBIDDEN_CHARACTER, self._replace_character, text)

    def _replace_character(self, found: re.Match[str]) -> str:
        replacement = " " if found[0].isspace() else "\ufffd"
        self._report(f"XML forbids the character U+{ord(found[0]):04X}. It became {replacement!r}.")
        return replacement

    def _text(self, text: str) -> None:
        if not self._open.names:
            if not self._writer.pieces and not text.strip(" \t\n\0\x1a\ufeff"):
                return
            if not self._writer.pieces:
                self._report("There is text outside the root element.")
        if "]]>" in text:
            self._report("']]>' ends no CDATA section, and was kept as text.")
        self._writer.data(self._clean(text))

    def _start_tag(self, token: re.Match[str]) -> bool:
        name, source, slash = token.group("name", "attributes", "slash")
        if source and not slash and "=" not in source:
            return False  # As in "a <b and c> d": words, not attributes.
        if not self._open.names and self._has_root:
            self._report(f"<{name}> is a second root element.")
        self._has_root = True
        self.saw_non_ascii_name |= not name.isascii()
        self._elements.start(name, self._attributes(source) if source else {})
        if slash:
            self._writer.end()
        else:
            self._open.push(name)
        return True

    def _attributes(self, source: str) -> dict[str, str]:
        attrs: dict[str, str] = {}
        for space, name, value in _compiled(_ATTRIBUTE).findall(source):
            self.saw_non_ascii_name |= not name.isascii()
            if value[:1] in ("'", '"'):
                value = value[1:-1]
            else:
                self._report(f"The attribute {name!r} has no quoted value.")
            if not space or "<" in value:
                self._report(f"The attribute {name!r} lacks a space before it, or holds a '<'.")
            value = self._attribute_value(value)
            if attrs.setdefault(name, value) is not value:
                self._report(f"The attribute {name!r} is repeated. Its later value was {value!r}.")
        return attrs

    def _attribute_value(self, value: str) -> str:
        value = self._clean(value).replace("\n", " ").replace("\t", " ")
        return re.sub(_REFERENCE, self._in_attribute, value) if "&" in value else value

    def _in_attribute(self, reference: re.Match[str]) -> str:
        replacement = self._enter_entity(reference[0])
        if replacement is None:
            return self._characters_for(reference[0])
        value = self._attribute_value(replacement)
        self._entity_depth -= 1
        return value

    def _reference(self, reference: str) -> None:
        replacement = self._enter_entity(reference)
        if replacement is None:
            self._writer.data(self._characters_for(reference))
        else:
            self._read(replacement, True)
            self._entity_depth -= 1

    def _enter_entity(self, reference: str) -> str | None:
        replacement = self._entities.values.get(reference[1:-1])
        if replacement is not None:
            if not self._entity_depth:
                self._entities.spend(reference[1:-1])
            self._entity_depth += 1
        return replacement

    def _characters_for(self, reference: str) -> str:
        name = reference[1:-1]
        if name in PREDEFINED:
            return PREDEFINED[name]
        if name.startswith("#"):
            is_hex = name[1] in "xX"
            digits, base = name[1 + is_hex :], 16 if is_hex else 10
            character = character_for_digits(digits, base)
            number = int(digits.lstrip("0")[:9] or "0", base)
            if character == "\ufffd" and number != 0xFFFD:
                self._report(f"{reference[:20]} is not a character. It became U+FFFD.")
            return chr(number) if 0x80 <= number <= 0x9F else self._clean(character)
        if not name:
            self._report("A bare '&' was kept as text.")
        elif name in self._entities.values:
            self._report(f"The external entity {reference} is never read. It was kept as text.")
        elif name + ";" in html5:
            if not self._entities.has_external_dtd:
                self._report(f"The entity {reference} is not declared. It was read as in HTML.")
            return html5[name + ";"]
        else:
            self._report(f"The entity {reference} is not declared. It was kept as text.")
        return reference

    def _end_tag(self, name: str) -> None:
        innermost = self._open.names[-1] if self._open.names else None
        closed = self._open.close(name, self._writer.end)
        if not closed:
            self._report(f"</{name}> closes nothing, and was dropped.")
            self._writer.end_text()
        elif closed > 1:
            self._report(f"</{innermost}> is missing before </{name}>.")

    def _other(self, text: str, at: int, is_last: bool) -> int:
        """Read a "<" that begins no tag. Return where to go on, or -1 to wait for more."""
        for opener, closer, what in _SECTIONS:
            if text.startswith(opener, at) and closer not in self._unclosed:
                end = text.find(closer, at + len(opener))
                if end >= 0:
                    if self._section(opener, text[at + len(opener) : end]):
                        return end + len(closer)
                elif not is_last:
                    return -1
                elif opener == "<![CDATA[" or (what and "<" not in text[at + 1 :]):
                    self._report(f"The document ends inside a {what}.")
                    self._section(opener, text[at + len(opener) :])
                    return len(text)
                else:
                    self._unclosed.add(closer)
        if text[at : at + 9].upper() == "<!DOCTYPE" and "doctype" not in self._unclosed:
            if doctype := _compiled(_DOCTYPE).match(text, at):
                self._doctype(*doctype.groups())
                return doctype.end()
            if not is_last:
                return -1
            self._unclosed.add("doctype")
        if _compiled(_UNFINISHED_TAG).match(text, at):
            if not is_last:
                return -1
            if ">" not in text[at:] and self._is_cut_tag(text[at:]):
                self._report(f"The document ends inside the tag {text[at : at + 200]!r}.")
                return len(text)
        self._report("A '<' that begins no tag was kept as text.")
        self._writer.data("<")
        return at + 1

    def _is_cut_tag(self, rest: str) -> bool:
        """Several words after a "<" are more likely text."""
        return not self._entity_depth and ("=" in rest or len(rest.split()) == 1)

    def _section(self, opener: str, content: str) -> bool:
        if opener == "<![CDATA[":
            if content:
                self._writer.data(self._clean(content))
        elif opener == "<!--":
            if "--" in content or content.endswith("-"):
                self._report("A comment holds '--'.")
            self._writer.string(Comment, self._clean(content))
        elif not (found := _compiled(rf"(?s)({NAME})(?:{_S}++(.*))?").fullmatch(content)):
            return False
        elif found[1].lower() != "xml":
            self._writer.string(
                XMLProcessingInstruction, f"{found[1]} {self._clean(found[2] or '')}"
            )
        elif self.position() != (1, 1):
            self._report("The XML declaration is not at the very start.")
        return True

    def _doctype(self, heading: str, subset: str | None) -> None:
        if self._has_root:
            self._report("There is a doctype after the root element's start.")
        words = re.findall(rf"{_QUOTED}|[^\s\"']+", heading)
        quoted = (f'"{w[1:-1]}"' if w[0] == "'" and '"' not in w else w for w in words)
        self._writer.string(Doctype, self._clean(" ".join(quoted)))
        self._entities.has_external_dtd |= len(words) > 2
        self._entities.read_subset(subset or "")
