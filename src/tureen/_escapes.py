"""Escape text for markup, and read character references as HTML does."""

import re
from html.entities import html5
from typing import Final

_HTML_REFERENCE: Final = re.compile(
    r"&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([a-zA-Z][a-zA-Z0-9]*;?)(=?))"
)
_LONGEST_BARE_NAME: Final = 6


def escape(text: str) -> str:
    """Replace `&`, `<` and `>`. Most text has none, and looking is quicker than replacing."""
    if "&" in text or "<" in text or ">" in text:
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text


def quote(value: str) -> str:
    """Put an attribute value in whichever quotation marks it lacks."""
    if '"' not in value:
        return f'"{value}"'
    if "'" not in value:
        return f"'{value}'"
    return '"' + value.replace('"', "&quot;") + '"'


def character_for_number(number: int) -> str:
    """HTML, 13.2.5.80: what a numeric character reference stands for."""
    if not 0 < number <= 0x10FFFF or 0xD800 <= number <= 0xDFFF:
        return "\ufffd"
    if 0x80 <= number <= 0x9F:
        return bytes([number]).decode("cp1252", "ignore") or chr(number)
    return chr(number)


def number_for_digits(digits: str, base: int) -> int:
    # Nine digits are already past Unicode, and int() refuses thousands of them.
    return int(digits.lstrip("0")[:9] or "0", base)


def unescape_html(text: str, in_attribute: bool = False) -> str:
    """Replace character references as the HTML tokenizer does (13.2.5.72 to 13.2.5.80)."""
    return _HTML_REFERENCE.sub(_read_in_attribute if in_attribute else _read_in_text, text)


def _read_in_text(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name, equals = reference.groups()
    if name is None:
        number = number_for_digits(decimal or hexadecimal, 10 if decimal else 16)
        return character_for_number(number)
    if name in html5:
        return html5[name] + equals
    for length in range(_LONGEST_BARE_NAME, 1, -1):
        if name[:length] in html5:
            return html5[name[:length]] + name[length:] + equals
    return reference[0]


def _read_in_attribute(reference: re.Match[str]) -> str:
    name, equals = reference.group(3, 4)
    # In a URL, `&copy=2` and `&region` are parameters.
    if name is not None and (name not in html5 or (equals and not name.endswith(";"))):
        return reference[0]
    return _read_in_text(reference)
