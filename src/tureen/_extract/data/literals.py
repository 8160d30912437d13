"""Read JSON, and the JavaScript literals that pages write in its place (ECMAScript, 12.9, 13.2).

Libraries such as chompjs turn `f(x)` and `undefined` into strings. Here an expression is an error.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any, Final

from tureen._escapes import unescape_html

GAP: Final = r"(?:[\s\ufeff]+|//[^\n\r]*|/\*(?s:.*?)\*/)*+"
# Pages often leave real line breaks in their strings.
_STRING: Final = r""""(?:[^"\\]+|\\.)*+"|'(?:[^'\\]+|\\.)*+'|`(?:[^`\\$]+|\\.|\$(?!\{))*+`"""
_NUMBER: Final = r"0[xX]\w+|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:[eE][-+]?\d+)?\w*"
_TOKEN: Final = re.compile(rf"(?s){GAP}({_STRING}|{_NUMBER}|[\w$]+|.|)")
_ESCAPE: Final = re.compile(
    r"(?as)\\(?:(?:x|u(?=\w{4}))((?<=x)\w\w|\w{4})|u\{(\w+)\}|([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))"
)
_ESCAPED: Final = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True)) | dict.fromkeys(
    "\n\r\u2028\u2029", ""
)
_CONSTANTS: Final = {
    **{"true": True, "false": False, "null": None, "undefined": None},
    **{"NaN": math.nan, "Infinity": math.inf},
}
# How minifiers write true, false and undefined.
_IDIOMS: Final = {("!", "0"): True, ("!", "1"): False, ("void", "0"): None}
_CLOSERS: Final = {"{": "}", "[": "]", "(": ")"}
# What pages put around their JSON: HTML's and JavaScript's comments, CDATA marks and separators.
_WRAPPING: Final = re.compile(
    r"(?s)(?:[\s\ufeff;,]+|<!--(?![\s/*]*+[\[{<])(?:(?!<!--).)*?-->|<!--|-->|<!\[CDATA\[|\]\]>"
    r"|/\*.*?\*/|//\s*(?:<!\[CDATA\[|<!--)|//[^\n]*)*+"
)
_DECODER: Final = json.JSONDecoder(strict=False)


class NotData(ValueError):
    """Some text is code, or is broken, from a position on."""

    def __init__(self, text: str, position: int) -> None:
        super().__init__(text, position)
        self.text, self.position = text, position

    def __str__(self) -> str:
        if not (rest := self.text[self.position : self.position + 40]):
            return "it ends too soon"
        line = self.text.count("\n", 0, self.position) + 1
        return f"line {line} has {' '.join(rest.split())!r}, which is not data"


def values_in(text: str) -> Iterator[Any]:
    """The values in a text that holds nothing else, but for comments and the like."""
    position = _after_wrapping(text, 0)
    # A template engine has escaped the whole of it, if that is how its first string opens.
    if re.compile(r"[\[{\s]*+&(?:quot|apos|#0*3[49]|#[xX]0*2[27]);").match(text, position):
        text = re.sub(r"&#?\w+;", lambda found: unescape_html(found[0]), text[position:])
        position = 0
    while position < len(text):
        value, position = read_literal(text, position)
        yield value
        position = _after_wrapping(text, position)


def _after_wrapping(text: str, position: int) -> int:
    found = _WRAPPING.match(text, position)
    return found.end() if found else position


def read_literal(text: str, position: int) -> tuple[Any, int]:
    """The value that starts at a position, and where it ends."""
    return read_strictly(text, position) or _Reader(text, position).read()


def read_strictly(text: str, position: int) -> tuple[Any, int] | None:
    """As `read_literal`, for an object or array that is true JSON. Most are, and this is quick."""
    if not text.startswith(("{", "["), position):
        return None
    size = 1024
    while True:
        # An error counts all the lines before it. So far into a text, try a piece, and then more.
        piece, start = (
            (text[position : position + size], 0) if position > size else (text, position)
        )
        try:
            value, end = _DECODER.raw_decode(piece, start)
        except json.JSONDecodeError as error:
            may_be_cut = error.pos > size // 2 or error.msg.startswith("Unterminated")
            if piece is text or not may_be_cut:
                return None
            size *= 4
        except (ValueError, RecursionError):
            return None
        else:
            return value, position + end - start


class _Reader:
    def __init__(self, text: str, position: int) -> None:
        self._text = text
        self._tokens = _TOKEN.finditer(text, position)
        self._start = self._end = position

    def read(self) -> tuple[Any, int]:
        # The innermost open bracket: what closes it, what it holds, and the key that is due.
        closer, key = "", ""
        holder: Any = None
        outer: list[tuple[str, Any, str]] = []
        while True:
            token = self._next()
            if token == closer and closer in ("]", "}"):
                value = holder
                closer, holder, key = outer.pop()
            elif token == "," and closer == "]":
                holder.append(None)
                continue
            else:
                if closer == "}":
                    key = self._key(token)
                    self._expect(":")
                    token = self._next()
                if token in _CLOSERS:
                    outer.append((closer, holder, key))
                    closer, holder = _CLOSERS[token], {} if token == "{" else []
                    continue
                value = self._scalar(token)
            while closer:
                if closer == "}":
                    holder[key] = value
                else:
                    holder.append(value)
                token = self._next()
                if token == "," and closer != ")":
                    break
                if token != closer:
                    raise NotData(self._text, self._start)
                value = value if closer == ")" else holder
                closer, holder, key = outer.pop()
            else:
                return value, self._end

    def _next(self) -> str:
        found = next(self._tokens, None)
        if found is None:
            raise NotData(self._text, len(self._text))
        self._start, self._end = found.span(1)
        return found[1]

    def _expect(self, *tokens: str) -> None:
        for token in tokens:
            if self._next() != token:
                raise NotData(self._text, self._start)

    def _key(self, token: str) -> str:
        if token.replace("$", "_").isidentifier():
            return token
        if not (_is_string(token) or token.lstrip(".")[:1].isdigit()):
            raise NotData(self._text, self._start)
        key = self._scalar(token)
        return key if isinstance(key, str) else str(key).removesuffix(".0")

    def _scalar(self, token: str) -> Any:
        start = self._start
        try:
            if _is_string(token):
                return unquoted(token)
            if token in _CONSTANTS:
                return _CONSTANTS[token]
            if token in ("!", "void"):
                return _IDIOMS[token, self._next()]
            if token in ("-", "+"):
                return _number(self._next()) * (-1 if token == "-" else 1)
            if token == "JSON":
                self._expect(".", "parse", "(")
                source = self._next()
                self._expect(")")
                return _DECODER.decode(unquoted(source) if _is_string(source) else "")
            return _number(token)
        except (ValueError, KeyError, OverflowError, RecursionError):
            raise NotData(self._text, start) from None


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'`"


def unquoted(string: str) -> str:
    """The value of a string literal."""
    if "\\" not in string:
        return string[1:-1]
    text = _ESCAPE.sub(_unescaped, string[1:-1])
    # Two escapes may be the halves of one character.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _unescaped(escape: re.Match[str]) -> str:
    short, long, octal, other = escape.groups()
    if other is None:
        return chr(int(octal, 8) if octal else int(short or long, 16))
    if other in "ux":
        raise ValueError("An escape lacks its digits.")
    return _ESCAPED.get(other, other)


def _number(token: str) -> int | float:
    if token != "Infinity" and not (token.isascii() and token.lstrip(".")[:1].isdigit()):
        raise ValueError("This is not a number.")
    if token.isdigit():
        is_octal = token[0] == "0" and max(token) < "8"
        return int(token, 8 if is_octal else 10)
    if token.endswith("n") or token[1:2].lower() in ("b", "o", "x"):
        return int(token.removesuffix("n"), 0)
    return int(token) if token.replace("_", "").isdigit() else float(token)
