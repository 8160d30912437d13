"""Decode a stream with the same evidence as a whole document, wherever its chunks are cut.

ASCII passes straight through. From each first other byte, a window of fixed size is gathered and
judged with the evidence before it, so what is decided depends on the bytes alone.
"""

import codecs
import re
from collections.abc import Callable, Iterable

from tureen.dammit._codecs import correct, decode, reads_ascii
from tureen.dammit._detector import EncodingDetector
from tureen.dammit._faults import find_xml_fault
from tureen.dammit._fit import decode_if_fitting, utf8_contradicts
from tureen.dammit._labels import sniff_ebcdic
from tureen.dammit._plain import count_utf8_characters
from tureen.dammit._sample import count_high_bytes, without_code
from tureen.dammit._unicode import UnicodeDammit

_WINDOW, _LONG_WINDOW = 64 * 1024, 1024 * 1024
_LONGEST_MARK, _LONGEST_HTML_HEAD = 4, 256 * 1024
_NOT_PLAIN = rb"[\x00\x1b\x80-\xff]"
# These are no part of any other character.
_WINDOW_END = rb"[< \n]"
# With less than this, a stray byte could settle the encoding of all that follows.
_ENOUGH_HIGH_BYTES = 2000


class StreamDecoder:
    """Turns chunks of bytes into text. Its attributes are `UnicodeDammit`'s, so far."""

    def __init__(self, label: str | None, excluded: Iterable[str] | None, is_html: bool) -> None:
        self._labels, self._is_html = [label] if label else [], is_html
        self._excluded = excluded if isinstance(excluded, str) else list(excluded or ())
        self._buffer = bytearray()
        self._searched, self._least_size = 0, _WINDOW
        self._is_at_start = True
        #: The start of the document, with any mark and declaration.
        self._head = bytearray()
        self._head_size = _LONGEST_HTML_HEAD if is_html else _WINDOW
        #: The first passages that were not ASCII, and whether they are enough to go by.
        self._evidence, self._is_sure = b"", False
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
                self._head += plain[: max(self._head_size - len(self._head), 0)]
                pieces.append(plain.decode("ascii"))
            elif size := self._window_size(is_last):
                if self._least_size == _WINDOW and self._is_doubtful(bytes(buffer[:size])):
                    self._least_size = _LONG_WINDOW
                    continue
                pieces.append(self._read_window(size))
            else:
                break
            self._line, self._column = _advance(self._line, self._column, pieces[-1])
        if self._decoder is not None:
            text = self._decode_on(self._decoder, self._take(len(buffer)), is_last)
            pieces.append(correct(text, self._codec or ""))
        if is_last and self._codec is None:
            self._accept(self._judge(b""))
        return "".join(pieces)

    def _decode_on(self, decoder: codecs.IncrementalDecoder, data: bytes, is_last: bool) -> str:
        """Read an encoding that cannot be cut into windows. It is strict until the first fault."""
        state = decoder.getstate()
        try:
            text = decoder.decode(data, is_last)
        except UnicodeDecodeError as bad:
            decoder.setstate(state)
            decoder.errors = "tureen.replace"
            self.contains_replacement_characters = True
            good_size = max(len(data) - len(bad.object) + bad.start, 0)
            text = decoder.decode(data[:good_size])
            if self.report:
                message = f"These bytes are not valid {self.original_encoding}."
                self.report(*_advance(self._line, self._column, text), message)
                self.report = None
            return text + decoder.decode(data[good_size:], is_last)
        self._line, self._column = _advance(self._line, self._column, text)
        return text

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._is_at_start, self._searched, self._least_size = False, 0, _WINDOW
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
        buffer, start = self._buffer, max(self._least_size, self._searched)
        if self._is_at_start and len(buffer) > _WINDOW and sniff_ebcdic(bytes(buffer[:256])):
            return _WINDOW
        end = re.compile(_WINDOW_END).search(buffer, start)
        self._searched = end.start() if end else len(buffer)
        return self._searched if end or is_last else 0

    def _is_doubtful(self, window: bytes) -> bool:
        """A few bytes that are not UTF-8 may be damage or another encoding. What follows tells."""
        if self._is_sure or b"\0" in window or count_high_bytes(window) > _ENOUGH_HIGH_BYTES:
            return False
        return count_utf8_characters(window) is None

    def _read_window(self, size: int) -> str:
        was_at_start, window = self._is_at_start, self._take(size)
        if was_at_start:
            whole, window = window, EncodingDetector.strip_byte_order_mark(window)[0]
            self._head[:] = whole[: len(whole) - len(window)]
        if self._is_sure and self._codec:
            if utf8_contradicts(window, self._codec):
                self._evidence, self._is_sure = b"", False
            elif b"\x1b" not in window and (decoded := decode_if_fitting(window, self._codec)):
                if not decoded[1]:
                    return decoded[0]
        dammit = self._judge(window)
        codec = dammit.tried_encodings[-1][0]
        if not reads_ascii(codec) or codec.startswith(("iso2022", "hz")):
            # Such an encoding is not mistaken for another. The window may end in mid-character.
            decoder = codecs.getincrementaldecoder(codec)("replace")
            decoder.decode(window)
            self._accept(self._judge(window[: len(window) - len(decoder.getstate()[0])]))
            self._codec, self._decoder = codec, type(decoder)("tureen.strict")
            self._buffer[:0] = window
            return ""
        self._accept(dammit)
        self._remember(window, dammit, was_at_start)
        return decode(window, codec, "tureen.replace")

    def _judge(self, window: bytes) -> UnicodeDammit:
        dammit = UnicodeDammit(
            b"".join([self._head, self._evidence, window]),
            self._labels,
            is_html=self._is_html,
            exclude_encodings=self._excluded,
        )
        dammit._require_text()
        return dammit

    def _accept(self, dammit: UnicodeDammit) -> None:
        earlier_codec, self._codec = self._codec or "utf-8", dammit.tried_encodings[-1][0]
        self.original_encoding = dammit.original_encoding
        self.contains_replacement_characters |= dammit.contains_replacement_characters
        if self.report and (fault := find_xml_fault(dammit)):
            # Its place is counted from the start of the evidence, not of the window.
            before = self._head.removeprefix(codecs.BOM_UTF8) + self._evidence
            line, column = _advance(1, 1, before.decode(earlier_codec, "replace"))
            shift = self._column - column if fault.line == line else 0
            place = self._line + fault.line - line, fault.column + shift
            report, self.report = self.report, None
            report(*(fault[:2] if fault[:2] < (line, column) else place), fault.message)

    def _remember(self, window: bytes, dammit: UnicodeDammit, was_at_start: bool) -> None:
        """Keep what later windows are to be judged with."""
        if label := dammit.declared_html_encoding:
            mark = codecs.BOM_UTF8 * self._head.startswith(codecs.BOM_UTF8)
            self._head[:] = mark + f'<meta charset="{label}">'.encode("ascii", "replace")
            self._head_size = 0
        elif was_at_start:
            self._head += re.split(rb"[\x80-\xff]", window[:_WINDOW], maxsplit=1)[0]
        if not self._is_sure:
            passages = without_code(window).replace(b">", b"<").split(b"<")
            self._evidence += b"".join(b"<p>%b " % p for p in passages if not p.isascii())
            self._is_sure = (
                len(self._evidence) > _WINDOW
                or count_high_bytes(self._evidence) > _ENOUGH_HIGH_BYTES
            )


def _advance(line: int, column: int, text: str) -> tuple[int, int]:
    """The line and column that come after some text."""
    if newlines := text.count("\n"):
        return line + newlines, len(text) - text.rfind("\n")
    return line, column + len(text)
