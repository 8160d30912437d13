"""The text that the repairing reader has yet to read, and where in the document that is."""

from __future__ import annotations

import codecs

from tureen._support import plain_newlines
from tureen.builder._parse import Parse
from tureen.exceptions import ParseError


class Window:
    """A window on a document that arrives in pieces of UTF-8.

    Attributes:
        text: What is unread, with line ends as newlines (XML, 2.11), and bad bytes as surrogates.
        token: The index in `text` of the token that is being read.
        entity_depth: How many entities the reader is inside. Faults there are placed at `token`.
    """

    def __init__(self, parse: Parse, position: tuple[int, int]) -> None:
        self._parse = parse
        self._decode = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode
        self._waiting: list[str] = []
        self._waiting_size = 0
        self.text = ""
        self.token = self.entity_depth = 0
        # Places whose line and column are known. Counting on from them keeps the work linear.
        self._at_token = self._at_fault = (0, *position)
        self._told: set[str] = set()

    def extend(self, data: bytes | bytearray, is_last: bool) -> bool:
        """Take a piece, and return whether it is time to read on."""
        self._waiting.append(self._decode(data, is_last))
        self._waiting_size += len(data)
        # An unfinished token is read again only when there is twice as much, to stay linear.
        if self._waiting_size < len(self.text) and not is_last:
            return False
        new = "".join(self._waiting)
        held = "\r" if new.endswith("\r") and not is_last else ""
        self._waiting, self._waiting_size = [held], 0
        self.text += plain_newlines(new.removesuffix(held))
        return True

    def discard(self, size: int) -> None:
        self.token = size
        self._at_token = self._at_fault = (0, *self.position())
        self.text, self.token = self.text[size:], 0

    def position(self) -> tuple[int, int]:
        """The line and column of the token."""
        self._at_token = self._count(self._at_token, self.token)
        return self._at_token[1:]

    def report(self, message: str, index: int | None = None, is_fault: bool = True) -> None:
        """List a repair at an index in `text`, or else at the token."""
        position = self.position()
        if self.entity_depth:
            # An entity may hold a million copies of one fault.
            if message in self._told:
                return
            self._told.add(message)
        elif index is not None:
            known = self._at_fault if self.token <= self._at_fault[0] <= index else self._at_token
            self._at_fault = self._count(known, index)
            position = self._at_fault[1:]
        if is_fault:
            self._parse.report(*position, message)
        else:
            self._parse.errors.append(ParseError(*position, message))

    def enter_entity(self) -> None:
        if not self.entity_depth:
            self._told.clear()
        self.entity_depth += 1

    def _count(self, known: tuple[int, int, int], index: int) -> tuple[int, int, int]:
        start, line, column = known
        newline = self.text.rfind("\n", start, index)
        if newline < 0:
            return index, line, column + index - start
        return index, line + self.text.count("\n", start, index), index - newline
