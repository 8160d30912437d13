"""XML counts a wrong encoding as a fault (4.3.3), even where we could read the text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tureen.dammit._codecs import find_codec, python_name, reads_ascii
from tureen.dammit._detector import ASKED_FOR, SENT_WITH
from tureen.exceptions import ParseError

if TYPE_CHECKING:
    from tureen.dammit._unicode import UnicodeDammit


class Misencoded(bytes):
    """Good UTF-8, which tells the XML reader what was wrong with the bytes that it came from."""

    fault: ParseError

    def __new__(cls, data: bytes, fault: ParseError) -> Misencoded:
        self = super().__new__(cls, data)
        self.fault = fault
        return self


def find_xml_fault(dammit: UnicodeDammit) -> ParseError | None:
    """Return the first place where the bytes are not in the encoding that they should be in."""
    detector, used = dammit.detector, dammit.original_encoding
    is_told = dammit.reason in (ASKED_FOR, SENT_WITH)  # Either outranks a declaration (XML, F.2).
    label = used if is_told else detector.sniffed_encoding or detector._spelling
    if label is None:
        label = detector.declared_encoding or "utf-8"
        if not reads_ascii(find_codec(label) or "utf-16"):
            return ParseError(1, 1, f"The document cannot be in {label!r}. It was read as {used}.")
    codec = "ascii" if python_name(label) == "ascii" else detector._codec(label) or "utf-8"
    if dammit.tried_encodings[-1:] == [(codec, "strict")]:
        return None
    try:
        dammit.markup.decode(codec, "tureen.strict")
    except UnicodeDecodeError as bad:
        lines = re.split(r"\r\n?|\n", dammit.markup[: bad.start].decode(codec, "replace"))
        message = f"These bytes are not valid {label}. The document was read as {used}"
        if dammit.contains_replacement_characters:
            message += ", with U+FFFD for each bad sequence"
        return ParseError(len(lines), len(lines[-1]) + 1, message + ".")
    return None
