"""Decode a document with the first encoding that its bytes bear out."""

import re
from collections.abc import Iterable
from html.entities import codepoint2name
from typing import Literal

from tureen._escapes import character_for_number
from tureen.dammit._codecs import find_codec
from tureen.dammit._detector import EncodingDetector
from tureen.dammit._faults import Misencoded, find_xml_fault
from tureen.dammit._fit import decode_if_fitting
from tureen.exceptions import ParserRejectedMarkup

# What windows-1252 keeps in 0x80 to 0x9F, and the nearest ASCII for each.
_SMART_CHARACTERS = {
    "€": "EUR", "‚": ",", "ƒ": "f", "„": ",,", "…": "...", "†": "+", "‡": "++", "ˆ": "^",
    "‰": "%", "Š": "S", "‹": "<", "Œ": "OE", "Ž": "Z", "‘": "'", "’": "'", "“": '"', "”": '"',
    "•": "*", "–": "-", "—": "--", "˜": "~", "™": "(TM)", "š": "s", "›": ">", "œ": "oe",
    "ž": "z", "Ÿ": "Y",
}  # fmt: skip


class UnicodeDammit:
    """Turn bytes in an unknown encoding into text.

    Attributes:
        unicode_markup: The text, or None if every possible encoding was excluded.
        original_encoding: The label of the encoding that was used. None for a `str`.
        reason: Why that encoding was chosen, in words.
        contains_replacement_characters: Whether bad bytes were replaced with U+FFFD.
        tried_encodings: Each codec that was tried, with "strict" or "replace".
    """

    def __init__(
        self,
        markup: bytes | str,
        known_definite_encodings: Iterable[str] | None = None,
        smart_quotes_to: Literal["ascii", "xml", "html"] | None = None,
        is_html: bool = False,
        exclude_encodings: Iterable[str] | None = None,
        user_encodings: Iterable[str] | None = None,
        override_encodings: Iterable[str] | None = None,
    ) -> None:
        if isinstance(markup, bytearray | memoryview):
            markup = bytes(markup)
        self.detector = EncodingDetector(
            markup,  # type: ignore[arg-type]
            known_definite_encodings,
            is_html,
            exclude_encodings,
            user_encodings,
            override_encodings,
        )
        self.markup = self.detector.markup
        self.smart_quotes_to, self.is_html = smart_quotes_to, is_html
        self.contains_replacement_characters = False
        self.tried_encodings: list[tuple[str, str]] = []
        self.unicode_markup = markup if isinstance(markup, str) else None
        self.original_encoding: str | None = None
        self.reason: str | None = None
        if self.unicode_markup is None:
            self._decode()

    @property
    def declared_html_encoding(self) -> str | None:
        """The label that an HTML document declares, whether or not it is right."""
        return self.detector.declared_encoding if self.is_html else None

    def find_codec(self, charset: str) -> str | None:
        """Return the name of the Python codec that reads `charset` as a browser does."""
        return find_codec(charset)

    @classmethod
    def numeric_character_reference(cls, numeric: int) -> tuple[str, bool]:
        """Return the character that `&#numeric;` means in HTML, and whether it was replaced."""
        character = character_for_number(numeric)
        return character, character == "\ufffd" and numeric != 0xFFFD

    @classmethod
    def detwingle(
        cls, in_bytes: bytes, main_encoding: str = "utf8", embedded_encoding: str = "windows-1252"
    ) -> bytes:
        """Turn UTF-8 that has windows-1252 mixed into it into pure UTF-8."""
        if (find_codec(main_encoding), find_codec(embedded_encoding)) != ("utf-8", "cp1252"):
            raise NotImplementedError("detwingle() only repairs windows-1252 inside UTF-8.")

        def reread(stray: re.Match[str]) -> str:
            return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "tureen.strict")

        text = in_bytes.decode("utf-8", "surrogateescape")
        return re.sub("[\udc80-\udcff]+", reread, text).encode()

    def _decode(self) -> None:
        for label, reason in self.detector._candidates():
            codec = self.detector._codec(label)
            if codec is None or (codec, "strict") in self.tried_encodings:
                continue
            self.tried_encodings.append((codec, "strict"))
            valid = self.detector._utf8_text if codec == "utf-8" else None
            decoded = decode_if_fitting(self.markup, codec) if valid is None else (valid, False)
            if decoded is None:
                continue
            text, self.contains_replacement_characters = decoded
            if self.contains_replacement_characters:
                self.tried_encodings.append((codec, "replace"))
            if self.smart_quotes_to and codec == "cp1252":
                text = text.translate(_smart_quote_table(self.smart_quotes_to))
            self.unicode_markup, self.original_encoding, self.reason = text, label.lower(), reason
            return

    def _require_text(self) -> str:
        if self.unicode_markup is None:
            raise ParserRejectedMarkup("No encoding fits these bytes but those that were excluded.")
        return self.unicode_markup

    def _as_utf8(self) -> bytes:
        """The text in UTF-8, which is the input itself wherever that will do."""
        data = self.markup
        if self.tried_encodings[-1:] != [("utf-8", "strict")]:
            data = to_utf8(self._require_text())
        fault = None if self.is_html else find_xml_fault(self)
        return data if fault is None else Misencoded(data, fault)


def to_utf8(text: str) -> bytes:
    """Encode text for a parser. A surrogate pair is joined, and a lone one becomes U+FFFD."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _smart_quote_table(style: str) -> dict[int, str]:
    table = {}
    for character, plain in _SMART_CHARACTERS.items():
        code = ord(character)
        name = codepoint2name.get(code) if style == "html" else None
        table[code] = plain if style == "ascii" else f"&{name or f'#x{code:X}'};"
    return table
