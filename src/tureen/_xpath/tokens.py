"""Split a path into tokens (XPath 1.0, 3.7), and say where one is wrong."""

import re
from typing import NamedTuple, NoReturn

from tureen._support import abridged
from tureen._xml_syntax import NAME

_LONGEST_SHOWN = 80


class Token(NamedTuple):
    #: "literal", "number", "variable", "name", "symbol" or "end".
    kind: str
    text: str
    position: int


def _pattern() -> str:
    part = NAME.replace("[^", "[^:")  # A name with no colon.
    return (
        r"""\s*+(?:(?P<literal>"[^"]*"|'[^']*')"""
        r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
        rf"|(?P<variable>\${part})|(?P<name>{part}(?::(?:\*|{part}))?|\*)"
        r"|(?P<symbol>//|::|\.\.|[!<>]=|\S)|(?P<end>\Z))"
    )


class Tokens:
    """A path's tokens, and a place among them."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._tokens = [
            Token(kind := found.lastgroup or "", found[kind], found.start(kind))
            for found in re.finditer(_pattern(), path)
        ]
        self._index = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._index + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self._index += 1
        return token

    def accept(self, *texts: str) -> str:
        """Take the next token if it is one of these. Return it, or the empty string."""
        return self.take().text if self.peek().text in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.refuse_next(repr(text))

    def expect_end(self) -> None:
        if self.peek().kind != "end":
            self.refuse_next("an operator or the end")

    def refuse_next(self, wanted: str) -> NoReturn:
        token = self.peek()
        if token.text in ("'", '"'):
            self.refuse(token, "this quote is never closed")
        found = "the path ends" if token.kind == "end" else f"found {token.text!r}"
        hint = ""
        if token.text in ("@", ":") and self.path[: token.position].endswith("@"):
            hint = ". For a name that XML forbids, write @*[name()='...']"
        elif token.text == "#" or self.path[: token.position].endswith("."):
            hint = ". For a CSS selector, use select()"
        self.refuse(token, f"expected {wanted}, but {found}{hint}")

    def refuse(self, token: Token, why: str) -> NoReturn:
        raise ValueError(f"Bad XPath {shown(self.path)}, at character {token.position + 1}: {why}.")


def shown(path: str) -> str:
    return repr(abridged(path, _LONGEST_SHOWN))
