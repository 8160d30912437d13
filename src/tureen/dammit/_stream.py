"""Decode a stream with the same evidence as a whole document, wherever its chunks are cut.

ASCII passes straight through. From each first other byte, a window of fixed size is gathered and
judged, so what is decided depends on the bytes alone.
"""

import codecs
import re
from collections.abc import Callable, Iterable

from tureen.dammit._codecs import lossy_errors, reads_ascii, utf8_contradicts
from tureen.dammit._detector import EncodingDetector
from tureen.dammit._faults import find_xml_fault
from tureen.dammit._unicode import UnicodeDammit
from tureen.exceptions import ParserRejectedMarkup

_WINDOW = 64 * 1024
_LONGEST_MARK = 4
_NOT_PLAIN = rb"[\x00\x1b\x80-\xff]"


class StreamDecoder:
    """Turns chunks of bytes into text. Its attributes are `UnicodeDammit`'s, so far."""

    def __init__(self, label: str | None, excluded: Iterable[str] | None, is_html: bool) -> None:
        self._labels, self._excluded, self._is_html = [label] if label else [], excluded, is_html
        self._buffer = bytearray()
        self._searched = 0
        self._is_at_start = True
        #: The start of the document, with any mark and declaration.
        self._head = b""
        self._last_window = b""
        self._codec: str | None = None
        self._decoder: codecs.IncrementalDecoder | None = None
        self.original_encoding: str | None = None
        self.contains_replacement_characters = False
        #: For XML, called with the first place where the bytes are not as they are labelled.
        self.report: Callable[[int, int, str], None] | None = None
        self._line = self._column = 1

    def decode(self, chunk: bytes, is_last: bool = False) -> str:
        buffer = self._buffer
        buffer += chunk
        if self._is_at_start and len(buffer) < _LONGEST_MARK and not is_last:
            return ""
        pieces = []
        while buffer and self._decoder is None:
            if size := self._plain_size():
                plain = self._take(size)
                self._head += plain[: max(_WINDOW - len(self._head), 0)]
                pieces.append(plain.decode("ascii"))
            elif size := self._window_size(is_last):
                pieces.append(self._read_window(size))
            else:
                break
            self._line, self._column = _advance(self._line, self._column, pieces[-1])
        if self._decoder is not None:
            pieces.append(self._decoder.decode(self._take(len(buffer)), is_last))
            self.contains_replacement_characters |= "\ufffd" in pieces[-1]
        if is_last and self._codec is None:
            self._decide(b"")
        return "".join(pieces)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._is_at_start, self._searched = False, 0
        return taken

    def _plain_size(self) -> int:
        buffer = self._buffer
        if self._searched:
            return 0
        if buffer.isascii() and b"\0" not in buffer and b"\x1b" not in buffer:
            return len(buffer)
        size = re.search(_NOT_PLAIN, buffer).start()  # type: ignore[union-attr]
        return 0 if self._is_at_start and size < _LONGEST_MARK else size

    def _window_size(self, is_last: bool) -> int:
        """A window ends before a "<", which is no part of any other character."""
        start = max(_WINDOW, self._searched)
        self._searched = len(self._buffer)
        end = self._buffer.find(b"<", start)
        if end < 0 and self._is_at_start:
            end = self._buffer.find("<".encode("cp037"), _WINDOW * 2)
        return end if end >= 0 else len(self._buffer) * is_last

    def _read_window(self, size: int) -> str:
        was_at_start, window = self._is_at_start, self._take(size)
        if was_at_start:
            whole, window = window, EncodingDetector.strip_byte_order_mark(window)[0]
            self._head = whole[: len(whole) - len(window)]
        text = self._read_as_before(window)
        if text is None:
            codec = self._decide(window)
            if not reads_ascii(codec) or codec.startswith(("iso2022", "hz")):
                # Such an encoding cannot be cut into windows, and is not mistaken for another.
                self._decoder = codecs.getincrementaldecoder(codec)(lossy_errors(codec))
                self._buffer[:0] = window
                return ""
            text = window.decode(codec, lossy_errors(codec))
        if was_at_start:
            self._head += re.split(rb"[\x80-\xff]", window[:_WINDOW], maxsplit=1)[0]
        self._last_window = window
        return text

    def _read_as_before(self, window: bytes) -> str | None:
        if self._codec is None or window.isascii() or utf8_contradicts(window, self._codec):
            return None
        try:
            return window.decode(self._codec, "tureen.strict")
        except UnicodeError:
            return None

    def _decide(self, window: bytes) -> str:
        # The last window shows a stray byte for what it is.
        context = self._last_window if self._codec == "utf-8" else b""
        dammit = UnicodeDammit(
            self._head + context + window,
            self._labels,
            is_html=self._is_html,
            exclude_encodings=self._excluded,
        )
        if dammit.unicode_markup is None:
            raise ParserRejectedMarkup("No encoding fits these bytes but those that were excluded.")
        self.original_encoding = dammit.original_encoding
        self.contains_replacement_characters |= dammit.contains_replacement_characters
        if self.report and (fault := find_xml_fault(dammit)):
            # Its place is counted from the start of the evidence, not of the window.
            line, column = _advance(1, 1, (self._head + context).decode("utf-8-sig", "replace"))
            shift = self._column - column if fault.line == line else 0
            place = self._line + fault.line - line, fault.column + shift
            report, self.report = self.report, None
            report(*(fault[:2] if fault[:2] < (line, column) else place), fault.message)
        self._codec = codec = dammit.tried_encodings[-1][0]
        return codec


def _advance(line: int, column: int, text: str) -> tuple[int, int]:
    """The place that comes after some text."""
    if newlines := text.count("\n"):
        return line + newlines, len(text) - text.rfind("\n")
    return line, column + len(text)
