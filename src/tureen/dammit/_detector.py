"""Put the evidence about a document's encoding in order."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tureen._support import lazy, warn_renamed
from tureen.dammit import _labels
from tureen.dammit._codecs import find_codec, is_wide, python_name, reads_ascii
from tureen.dammit._fit import utf8_contradicts
from tureen.dammit._sample import ASCII_BYTES, count_high_bytes

Markup = TypeVar("Markup", str, bytes)

_MOST_STRAY_BYTES = 8
_SHIFTS = {b"\x1b$B": "iso-2022-jp", b"\x1b$@": "iso-2022-jp", b"\x1b$)C": "iso-2022-kr"}
# A letter such as "é" at the very end could be the start of a UTF-8 character, but rarely is.
_WESTERN_ENDING = rb"[a-zA-Z][\xdf-\xe1\xe4-\xf4]"
_ASCII_AND_PUNCTUATION = ASCII_BYTES + "\xa0‘’“”–—…•™€".encode("cp1252")

ASKED_FOR = "the caller asked for it"
SENT_WITH = "the document came with that label"


class EncodingDetector:
    """List the encodings that some bytes may be in, the best supported first.

    The order is: a byte-order mark, `known_definite_encodings`, `user_encodings` (such as an HTTP
    header's), the document's declaration, UTF-8, charset-normalizer's guesses, windows-1252.
    """

    def __init__(
        self,
        markup: bytes,
        known_definite_encodings: Iterable[str] | None = None,
        is_html: bool | None = False,
        exclude_encodings: Iterable[str] | None = None,
        user_encodings: Iterable[str] | None = None,
        override_encodings: Iterable[str] | None = None,
    ) -> None:
        self.known_definite_encodings = _as_list(known_definite_encodings)
        if override_encodings:
            warn_renamed("override_encodings", "known_definite_encodings")
            self.known_definite_encodings += _as_list(override_encodings)
        self.user_encodings = _as_list(user_encodings)
        self.exclude_encodings = {label.lower() for label in _as_list(exclude_encodings)}
        self.is_html = bool(is_html)
        self.markup, self.sniffed_encoding = self.strip_byte_order_mark(markup)

    @property
    def encodings(self) -> Iterator[str]:
        """Each candidate's label. Later ones are worked out only if they are asked for."""
        return (label for label, _ in self._candidates())

    @lazy
    def declared_encoding(self) -> str | None:
        """The label that the document declares, if any."""
        return self.find_declared_encoding(self.markup, self.is_html, not self._utf8_text)

    @classmethod
    def strip_byte_order_mark(cls, data: Markup) -> tuple[Markup, str | None]:
        """Return the data without its byte-order mark, and the encoding that the mark implies."""
        return (data, None) if isinstance(data, str) else _labels.strip_byte_order_mark(data)

    @classmethod
    def find_declared_encoding(
        cls, markup: str | bytes, is_html: bool = False, search_entire_document: bool = False
    ) -> str | None:
        """Return the label in the XML declaration or, for HTML, in a `<meta>` tag near the top."""
        size = len(markup) if search_entire_document else _labels.head_size(len(markup), is_html)
        head = markup[:size]
        if isinstance(head, str):
            head = head.encode("utf-8", "replace")
        return _labels.find_declaration(head, is_html)

    @lazy
    def _utf8_text(self) -> str | None:
        """The text, if the bytes are valid UTF-8 and are not a 7-bit encoding in disguise."""
        data = self.markup
        if isinstance(data, str):
            return data
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            return None
        return None if text.isascii() and self._shifted else text

    @lazy
    def _shifted(self) -> str | None:
        """The 7-bit encoding whose escape sequences the bytes hold, if any."""
        data = self.markup
        if isinstance(data, str) or 0x1B not in data or count_high_bytes(data) > _MOST_STRAY_BYTES:
            return None
        return next((label for shift, label in _SHIFTS.items() if shift in data), None)

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """Yield each label once, with the reason for trying it."""
        seen = set()
        for label, reason in self._evidence():
            if label and label.lower() not in seen and self._is_allowed(label):
                seen.add(label.lower())
                yield label, reason

    def _evidence(self) -> Iterator[tuple[str | None, str]]:
        known = list(filter(self._is_possible, self.known_definite_encodings))
        if mark := self.sniffed_encoding:
            agreeing = (label for label in known if self._codec(label) == find_codec(mark))
            yield next(agreeing, mark), "the byte-order mark says so"
        yield from ((label, ASKED_FOR) for label in known)
        for label in filter(self._is_possible, self.user_encodings):
            if self._is_credible(label):
                yield label, SENT_WITH
        yield self._spelling, "the first characters are spelt that way"
        declared, reason = self.declared_encoding, "the document declares it"
        if self._utf8_text is None and not (declared and find_codec(declared)):
            declared = _labels.find_misplaced_declaration(self.markup) or declared
            reason = "the document declares it, though not as it should"
        # Read as ASCII, a document that claims UTF-16 cannot be (HTML, 13.2.3.2).
        codec = declared and find_codec(declared)
        if declared and reads_ascii(codec or "utf-8") and self._is_credible(declared):
            yield declared, reason
        if self._utf8_text is None:
            yield self._shifted, "the bytes hold its escape sequences"
        if not self._is_western_at_the_end():
            yield "utf-8", "the bytes are UTF-8"
        if self._utf8_text is None and self.markup.translate(None, _ASCII_AND_PUNCTUATION):
            from tureen.dammit._guess import guess_encodings

            for label in guess_encodings(self.markup, self._is_allowed):
                yield label, "charset-normalizer found it the best fit"
        yield "windows-1252", "nothing else fits"

    @lazy
    def _spelling(self) -> str | None:
        """The encoding, if it is one that does not spell markup as ASCII does."""
        if isinstance(self.markup, str):
            return None
        return _labels.sniff_wide_encoding(self.markup) or _labels.sniff_ebcdic(self.markup)

    def _is_western_at_the_end(self) -> bool:
        data = self.markup
        if self._utf8_text is not None:
            return False
        return bool(re.fullmatch(_WESTERN_ENDING, data[-2:])) and data[:-1].isascii()

    def _is_possible(self, label: str) -> bool:
        """False if the bytes rule out an encoding that would nevertheless decode them."""
        codec, data = self._codec(label), self.markup
        if codec is None or isinstance(data, str):
            return True
        evident = find_codec(self.sniffed_encoding or self._spelling or "utf-8") or ""
        if is_wide(evident):
            return codec == evident
        if is_wide(codec):
            return 0 in data or not re.match(rb"\s*<[!?a-zA-Z][ -~]", data)
        return python_name(label) != "ascii" or data.isascii()

    def _codec(self, label: str) -> str | None:
        """Plain "utf-16" and "utf-32" leave the byte order to the bytes."""
        evident = self.sniffed_encoding or self._spelling
        return find_codec(evident if evident and evident[:-2] == python_name(label) else label)

    def _is_credible(self, label: str) -> bool:
        """False if the bytes are plainly in another encoding, though this one can read them."""
        codec = find_codec(label)
        if codec is None or isinstance(self.markup, str):
            return True
        if codec == "utf-8":
            return not (self.markup.isascii() and self._shifted)
        if utf8_contradicts(self.markup, codec):
            return False
        try:
            self.markup.decode("ascii" if python_name(label) == "ascii" else codec)
        except UnicodeError:
            from tureen.dammit._guess import is_outweighed

            return is_wide(codec) or not is_outweighed(self.markup, codec, self._is_allowed)
        return True

    def _is_allowed(self, label: str) -> bool:
        excluded = self.exclude_encodings
        return not excluded or python_name(label) not in map(python_name, excluded)


def _as_list(labels: Iterable[str] | None) -> list[str]:
    return [labels] if isinstance(labels, str) else [label for label in labels or () if label]
