"""Write characters as references, and read references as HTML does."""

import functools
import re
from html.entities import codepoint2name, html5

_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_WHOLE_REFERENCE = r"(?:#\d+|#[xX][0-9a-fA-F]+|\w+);"
_HTML_REFERENCE = r"&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([a-zA-Z][a-zA-Z0-9]*;?)(=?))"
_LONGEST_BARE_NAME = 6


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
    return re.sub(_HTML_REFERENCE, _read_in_attribute if in_attribute else _read_in_text, text)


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


@functools.cache
def _named_characters() -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for the characters worth naming, and their references. HTML 4's names win."""
    references = {
        characters: "&" + name
        for name, characters in sorted(html5.items())
        if name.endswith(";") and not characters.isascii()
    }
    for characters in references:
        name = codepoint2name.get(ord(characters[0]))
        if name and html5[name + ";"] == characters:
            references[characters] = f"&{name};"
    seconds = "".join({characters[1] for characters in references if len(characters) == 2})
    references["<"], references[">"] = "&lt;", "&gt;"
    return re.compile(f"[<>\x80-\U0010ffff][{seconds}]?|[=][{seconds}]"), references


def _name_characters(text: str) -> str:
    if text.isascii() and "<" not in text and ">" not in text:
        return text
    pattern, references = _named_characters()

    def name(found: re.Match[str]) -> str:
        return references.get(found[0]) or "".join(references.get(c, c) for c in found[0])

    return pattern.sub(name, text)


def _escape_if_read_as_reference(ampersand: re.Match[str]) -> str:
    run = ampersand[0]
    is_safe = not run.endswith(";") and unescape_html(run) == run
    return run if is_safe else "&amp;" + run[1:]


class EntitySubstitution:
    """Ways to replace characters with HTML or XML references."""

    @classmethod
    def quoted_attribute_value(cls, value: str) -> str:
        """Put a value in quotation marks, escaping any that it must."""
        return quote(value)

    @classmethod
    def substitute_xml(cls, value: str, make_quoted_attribute: bool = False) -> str:
        """Escape every `&`, `<` and `>`."""
        value = escape(str(value))
        return quote(value) if make_quoted_attribute else value

    @classmethod
    def substitute_xml_containing_entities(
        cls, value: str, make_quoted_attribute: bool = False
    ) -> str:
        """Escape `<`, `>`, and each `&` that does not already begin a reference."""
        value = re.sub(f"[<>]|&(?!{_WHOLE_REFERENCE})", lambda c: _XML_ESCAPES[c[0]], value)
        return quote(value) if make_quoted_attribute else value

    @classmethod
    def substitute_html(cls, s: str) -> str:
        """Escape `&`, `<` and `>`, and write each other character that HTML names by its name."""
        return _name_characters(s.replace("&", "&amp;"))

    @classmethod
    def substitute_html5(cls, s: str) -> str:
        """Like `substitute_html`, but leave an `&` that no parser could take for a reference."""
        if "&" in s:
            s = re.sub(r"&#?\w+;?", _escape_if_read_as_reference, s)
        return _name_characters(str(s))

    @classmethod
    def substitute_html5_raw(cls, s: str) -> str:
        """Like `substitute_html5`, for text whose named references are meant as references."""

        def keep_known(found: re.Match[str]) -> str:
            return found[0] if found[1] in html5 else "&amp;" + found[1]

        return _name_characters(re.sub(f"&({_WHOLE_REFERENCE})", keep_known, s))
