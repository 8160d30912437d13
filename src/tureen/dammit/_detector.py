"""Put the evidence about a document's encoding in order."""

import codecs
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tureen._support import lazy, warn_renamed
from tureen.dammit import _labels
from tureen.dammit._codecs import find_codec, reads_ascii, utf8_contradicts
from tureen.dammit._guess import guess_encodings

Markup = TypeVar("Markup", str, bytes)

_HEAD_SIZE = 2048
_ISO_2022_JP_SHIFTS = (b"\x1b$B", b"\x1b$@")


class EncodingDetector:
    """List the encodings that some bytes may be in, the best supported first.

    The order is: `known_definite_encodings`, a byte-order mark, `user_encodings`, the document's
    declaration, UTF-8, charset-normalizer's guesses, windows-1252.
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
        """Return the label in the XML declaration or, for HTML, in a <meta> tag near the top."""
        head = markup if search_entire_document else markup[:_HEAD_SIZE]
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
        return None if text.isascii() and self._shifts_to_japanese() else text

    def _shifts_to_japanese(self) -> bool:
        return b"\x1b" in self.markup and any(map(self.markup.__contains__, _ISO_2022_JP_SHIFTS))

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """Yield each label once, with the reason for trying it."""
        seen = set()
        for label, reason in self._evidence():
            if label and label.lower() not in seen and self._is_allowed(label):
                seen.add(label.lower())
                yield label, reason

    def _evidence(self) -> Iterator[tuple[str | None, str]]:
        yield from self._from_caller(self.known_definite_encodings)
        yield self.sniffed_encoding, "the byte-order mark says so"
        yield from self._from_caller(self.user_encodings)
        if isinstance(self.markup, bytes):
            spelling = _labels.sniff_wide_encoding(self.markup) or _labels.sniff_ebcdic(self.markup)
            yield spelling, "the first characters are spelt that way"
        if self._declaration_is_credible():
            yield self.declared_encoding, "the document declares it"
        if self._utf8_text is None and self._shifts_to_japanese():
            yield "iso-2022-jp", "the bytes hold its escape sequences"
        yield "utf-8", "the bytes are UTF-8"
        if self._utf8_text is None:
            for label in guess_encodings(self.markup, self._is_allowed):
                yield label, "charset-normalizer found it the best fit"
        yield "windows-1252", "nothing else fits"

    def _from_caller(self, labels: list[str]) -> Iterator[tuple[str, str]]:
        for label in labels:
            if _python_name(label) != "ascii" or self.markup.isascii():
                yield label, "the caller asked for it"

    def _codec(self, label: str) -> str | None:
        """Plain "utf-16" and "utf-32" leave the byte order to the mark."""
        mark = self.sniffed_encoding
        return find_codec(mark if mark and mark[:-2] == _python_name(label) else label)

    def _declaration_is_credible(self) -> bool:
        codec = find_codec(self.declared_encoding or "utf-8")
        if codec in (None, "utf-8") or isinstance(self.markup, str):
            return True
        # Read as ASCII, a document that claims UTF-16 cannot be (HTML, 13.2.3.2).
        return reads_ascii(codec) and not utf8_contradicts(self.markup, codec)

    def _is_allowed(self, label: str) -> bool:
        excluded = self.exclude_encodings
        return not excluded or _python_name(label) not in map(_python_name, excluded)


def _python_name(label: str) -> str:
    try:
        return codecs.lookup(label).name
    except (LookupError, ValueError):
        return label.lower()


def _as_list(labels: Iterable[str] | None) -> list[str]:
    return [labels] if isinstance(labels, str) else [label for label in labels or () if label]
