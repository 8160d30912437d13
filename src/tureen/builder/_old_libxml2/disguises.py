"""Put each token that libxml2 would misread in a disguise, and take it off the events.

Markup that it reads rightly, which is nearly all, passes as it is. Section numbers are HTML's.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from html.entities import html5, name2codepoint
from typing import Any

from tureen._escapes import unescape_html

#: How `</html>` is given back. Nothing else that is given back holds a carriage return.
HTML_END = b"</html\r>"

# A disguised character is this noncharacter, and then the character moved to another plane.
_ESCAPE, _SHIFT = "\ufdd0", 0x10000
# A disguised tag has only this attribute, which holds its real name and attributes.
_CARRIER = "_"
_CONTROLS = bytes(code for code in range(0x20) if code not in b"\t\n")
_NONCHARACTERS = f"{_ESCAPE}\ufffe\uffff"
# "-" is awkward only where it could end a comment.
_AWKWARD = re.compile(rf"[<>&{_CONTROLS.decode()}{_NONCHARACTERS}]|-(?=-|\Z)")

# What the standard reads (13.2.5).
_SPACE, _NAME_END = rb"[\t\n\f ]", rb"[\t\n\f />]"
_KEY, _VALUE = rb"[^\t\n\f />][^\t\n\f />=]*+", rb""""[^"]*+"|'[^']*+'|(?!["'])[^\t\n\f >]*+"""
_ATTRIBUTE = re.compile(rb"(%b)(?:%b*+=%b*+(%b))?" % (_KEY, _SPACE, _SPACE, _VALUE))
_TOKEN = re.compile(
    rb"(?P<text>[^<]++|<(?![a-zA-Z/!?])|</\Z)"
    rb"|<(?P<end>/?)(?P<name>[a-zA-Z][^\t\n\f />]*+)"
    rb"(?P<attributes>(?:%(space)b++|/(?!>)|%(key)b"
    rb"(?:%(space)b*+=%(space)b*+(?:%(value)b)|(?!%(space)b*+=)))*+)(?P<slash>/?)>"
    rb"|<!--(?:-?>|(?P<comment>(?s:.*?))(?:--!?>|(?P<open_comment>(?:--!|--?)?\Z)))"
    rb"|<!(?i:doctype)(?P<doctype>[^>]*+)>?"
    rb"|(?P<nothing></>)"
    rb"|<(?:!|/(?![a-zA-Z])|(?=\?))(?P<bogus>[^>]*+)>?"
    % {b"space": _SPACE, b"key": _KEY, b"value": _VALUE}
)
_IDENTIFIER = r"""[\t\n\f ]*("[^"]*|'[^']*)["']?"""
_DOCTYPE = re.compile(
    r"(?ai)[\t\n\f ]*([^\t\n\f ]+)?[\t\n\f ]*"
    rf"(?:public{_IDENTIFIER}(?:{_IDENTIFIER})?|system{_IDENTIFIER})?"
)
# After "<!--", a script may hold a whole <script> element (13.2.5.18 to 13.2.5.31).
_SCRIPT = (
    rb"(?is)(?:[^<]++|<!(?=--)(?:<script%(end)b(?:%(inner)b)*+(?:</script%(end)b)?|%(inner)b)*+"
    rb"|<(?!/script%(end)b))*+"
    % {b"end": _NAME_END, b"inner": rb"[^<-]++|(?!-->|</script%b)." % _NAME_END}
)
_RAW_TEXT = {b"script": re.compile(_SCRIPT), b"plaintext": re.compile(rb"(?s).*")} | {
    name: re.compile(rb"(?i)(?:[^<]++|<(?!/%b%b))*+" % (name, _NAME_END))
    for name in b"iframe noembed noframes style textarea title xmp".split()
}
_HOLDS_REFERENCES = (b"textarea", b"title")

# What libxml2 reads in the same way.
_HTML4_NAMES = (name for name, code in name2codepoint.items() if html5[f"{name};"] == chr(code))
_PLAIN_NAME = rb"[a-zA-Z][-a-zA-Z0-9_:]{0,90}+"
_PLAIN_PARTS = {
    b"name": _PLAIN_NAME,
    b"reference": rb"&(?:amp|nbsp|quot|lt|gt|#0*+(?:3[2-9]|[4-9]\d|1[016-9]\d|[2-9]\d\d|\d{4})"
    rb"|#x(?:[2-7][0-9a-fA-F]|[12][0-9a-fA-F]{3})|%b);" % "|".join(_HTML4_NAMES).encode(),
    b"special": b"|".join(_RAW_TEXT),
}
# In a stream it would obey a <meta> that names an encoding, though it is given UTF-8.
_PLAIN_PARTS[b"attributes"] = (
    rb"""(?:[\t\n ]++(?!(?i:charset|http-equiv))%(name)b(?:="[^"&]*+(?:"""
    rb"""(?:%(reference)b|&[a-zA-Z0-9]++=)[^"&]*+)*+"|='[^'&]*+'|=[-\w#%%.:]++(?=[\t\n >]))?+)*+"""
    rb"[\t\n ]*+" % _PLAIN_PARTS
)
_PLAIN = re.compile(
    rb"(?:[^<&]++|</(?!(?i:html))%(name)b>|<(?!(?i:%(special)b))%(name)b%(attributes)b/?>"
    rb"|%(reference)b|&(?= )"
    rb"|<script%(attributes)b>(?:(?!<)(?:[^<]++|<(?!/(?i:script)|!--))*+)?</script>"
    rb"|<style%(attributes)b>[^<]*+</style>|<!--(?!-?>)(?:[^-]++|-(?!-))*+-->)*+" % _PLAIN_PARTS
)
_NOTHING = re.compile(b"")


class Rewriter:
    """Takes UTF-8 in pieces, and gives back whole tokens on the same lines."""

    def __init__(self) -> None:
        #: The start of a token that holds a ">" and has not ended, and all after the last ">".
        self._unfinished, self._waiting = bytearray(), bytearray()
        #: The element whose raw text comes next.
        self._raw_element: bytes | None = None

    @property
    def is_between_tokens(self) -> bool:
        return not (self._unfinished or self._waiting or self._raw_element)

    def feed(self, data: bytes, is_last: bool = False) -> bytes:
        """Read up to the last ">", which is never inside a character, a reference or a CRLF."""
        self._waiting += data
        if b">" not in data and not is_last:
            return b""
        size = len(self._waiting) if is_last else self._waiting.rfind(b">") + 1
        new = bytes(self._waiting[:size]).replace(b"\0", "\ufffd".encode())
        del self._waiting[:size]
        if b"\r" in new:  # 13.2.3.5
            new = new.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if self._unfinished and not is_last and not re.search(self._awaited(), new):
            self._unfinished += new
            return b""
        return self._read(bytes(self._unfinished) + new, is_last)

    def _awaited(self) -> bytes:
        """What the unfinished token needs in order to end. Until then it is not read again."""
        if self._raw_element:
            return b"(?i)</" + self._raw_element
        return rb"--!?>" if self._unfinished.startswith(b"<!--") else rb"[\"']"

    def _read(self, data: bytes, is_last: bool) -> bytes:
        at, pieces = 0, []
        plain = _NOTHING if _has_awkward_characters(data) else _PLAIN
        while at < len(data):
            if self._raw_element:
                end = _end_of(_RAW_TEXT[self._raw_element], data, at)
                if end == len(data) and not is_last:
                    break
                pieces.append(_text(data[at:end], self._raw_element in _HOLDS_REFERENCES))
                at, self._raw_element = end, None
            end = _end_of(plain, data, at)
            pieces.append(data[at:end])
            token = _TOKEN.match(data, at := end)
            if token is None or (token["open_comment"] is not None and not is_last):
                break
            pieces.append(self._disguise(token))
            at = token.end()
        self._unfinished = bytearray(data[at:])  # At the very end, a cut-off tag is dropped.
        return b"".join(pieces)

    def _disguise(self, token: re.Match[bytes]) -> bytes:
        if token["text"]:
            return _text(token[0], has_references=True)
        if token["name"]:
            return self._tag(token)
        if token["doctype"] is not None:
            return _doctype(token["doctype"])
        if token["nothing"]:
            return b""
        return b"<!--%b-->" % _text(token["comment"] or token["bogus"] or b"", has_references=False)

    def _tag(self, token: re.Match[bytes]) -> bytes:
        name = alias = token["name"].lower()
        if not re.fullmatch(_PLAIN_NAME, name):
            alias = b"x.%x" % hash(name)
        newlines = b"\n" * token[0].count(b"\n")
        if token["end"]:
            return HTML_END + newlines if name == b"html" else b"</%b%b>" % (alias, newlines)
        attrs: dict[str, str] = {}
        for key, value in _ATTRIBUTE.findall(token["attributes"]):
            text = _decode(value[1:-1] if value.startswith((b'"', b"'")) else value)
            attrs.setdefault(_decode(key.lower()), unescape_html(text, in_attribute=True))
        slash = token["slash"]
        if name in _RAW_TEXT and not slash:
            self._raw_element = name
        carried = _pack(_decode(name), attrs)
        return b'<%b %b="%b"%b%b>' % (alias, _CARRIER.encode(), carried, newlines, slash)


class Restorer:
    """A parser target that hands another the events that the markup would have given."""

    def __init__(self, target: Any) -> None:
        self._target, self._start, self._data = target, target.start, target.data
        self.end, self.close = target.end, target.close
        self._is_in_escape = False

    def start(self, name: str, attrs: Mapping[str, str]) -> None:
        if attrs and _CARRIER in attrs:
            name, attrs = _unpack(attrs[_CARRIER])
        self._start(name, attrs)

    def data(self, text: str) -> None:
        if self._is_in_escape or _ESCAPE in text:  # libxml2 may cut text at any character.
            text = _ESCAPE * self._is_in_escape + text
            self._is_in_escape = text.endswith(_ESCAPE)
            text = _restore(text.removesuffix(_ESCAPE))
        self._data(text)

    def comment(self, text: str) -> None:
        if text.startswith(_ESCAPE * 2):
            self._target.doctype(*_unpack(text[2:]))
        else:
            self._target.comment(_restore(text))


def _has_awkward_characters(data: bytes) -> bool:
    has_controls = len(data.translate(None, _CONTROLS)) < len(data)
    return has_controls or (b"\xef" in data and any(c.encode() in data for c in _NONCHARACTERS))


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else start


def _decode(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def _text(source: bytes, has_references: bool) -> bytes:
    text = unescape_html(_decode(source)) if has_references else _decode(source)
    return _AWKWARD.sub(lambda found: _ESCAPE + chr(ord(found[0]) + _SHIFT), text).encode()


def _restore(text: str) -> str:
    return re.sub(f"{_ESCAPE}(.)", lambda found: chr(ord(found[1]) - _SHIFT), text)


def _doctype(source: bytes) -> bytes:
    """A doctype changes nothing in the tree, so it travels as a comment."""
    parts = _DOCTYPE.match(_decode(source))
    assert parts is not None
    name, public_id, system_id = parts[1], parts[2], parts[3] or parts[4]
    packed = _pack(name, public_id and public_id[1:], system_id and system_id[1:])
    return b"<!--%b%b%b-->" % (_ESCAPE.encode() * 2, packed, b"\n" * source.count(b"\n"))


def _pack(*values: object) -> bytes:
    return json.dumps(values).encode().hex().encode()


def _unpack(digits: str) -> Any:
    return json.loads(bytes.fromhex(digits))
