"""Write characters as references."""

import functools
import re
from html.entities import codepoint2name, html5

from tureen._escapes import escape, quote, unescape_html

_WHOLE_REFERENCE = r"(?:#\d+|#[xX][0-9a-fA-F]+|\w+);"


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
        value = re.sub(f"[<>]|&(?!{_WHOLE_REFERENCE})", lambda c: escape(c[0]), value)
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
