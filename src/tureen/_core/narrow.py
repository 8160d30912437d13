"""Write for an encoding that lacks some characters, where `&#233;` would not be read as one.

Scripts and styles have escapes of their own. Names and comments have none, and are refused.
"""

import re
from collections.abc import Callable

from tureen._core import safety
from tureen._core.rows import Rows
from tureen._xml_syntax import QUOTED

# A backslash is taken with what it escapes, so that it cannot pair with one of ours.
_BEYOND_ASCII = r"\\\\|\\?([^\x00-\x7f])"
# Scripts of other types mostly hold HTML templates, where references do work.
_JAVASCRIPT_OR_JSON = (
    r"(?i)^\s*(?:module|importmap|speculationrules)?\s*$|(?:java|ecma|j)script|json"
)
# In a doctype, references work in an entity's value and in an attribute's default.
_DOCTYPE_PART = (
    r"(?s)<!--.*?-->|<\?.*?\?>"
    rf"""|(<!ENTITY\s++(?:%\s++)?\S++\s++(?:{QUOTED})|<!ATTLIST(?:[^"'>]++|{QUOTED})*+)|{QUOTED}"""
)
_KINDS = {"<!--": "the comment", "<!DOCTYPE ": "the doctype", "<?": "the instruction"}


def check_row(rows: Rows, row: int, encoding: str, is_xml: bool) -> None:
    """Refuse a name, a comment or the like that the encoding cannot spell."""
    traits = rows.traits(row)
    if traits.is_tag and not traits.hidden:
        safety.check_encodable("the tag name", traits.qualified(rows.name(row)), encoding)
        for key in rows.attributes(row):
            safety.check_encodable("the attribute name", key, encoding)
    elif not traits.is_tag and (what := _KINDS.get(traits.node_class.PREFIX)):
        if not (is_xml and what == "the doctype"):  # That is checked as it is fitted.
            safety.check_encodable(what, rows.text(row), encoding)


def fitted_xml(markup: str, encoding: str) -> str:
    """Put references where they work in a CDATA section or a doctype."""

    def with_references(found: re.Match[str]) -> str:
        return found[0].encode(encoding, "xmlcharrefreplace").decode(encoding)

    def outside_section(found: re.Match[str]) -> str:
        spelt = with_references(found)
        return f"]]>{spelt}<![CDATA[" if "&" in spelt else found[0]

    def in_values(part: re.Match[str]) -> str:
        return re.sub(QUOTED, with_references, part[0]) if part[1] else part[0]

    if markup.startswith("<![CDATA["):
        return re.sub(r"[^\x00-\x7f]+", outside_section, markup)
    if markup.startswith("<!DOCTYPE"):
        markup = re.sub(_DOCTYPE_PART, in_values, markup)
        safety.check_encodable("the doctype", markup, encoding)
    return markup


def fitted_code(name: str, script_type: str, code: str, encoding: str) -> str:
    import json  # Few programs need it.

    if name == "style":
        return _escape(code, encoding, lambda character: f"\\{ord(character):x} ")
    if name == "script" and re.search(_JAVASCRIPT_OR_JSON, script_type):
        return _escape(code, encoding, lambda character: json.dumps(character)[1:-1])
    return code


def _escape(code: str, encoding: str, spell: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        is_lacking = found[1] and not found[1].encode(encoding, "ignore")
        return spell(found[1]) if is_lacking else found[0]

    return re.sub(_BEYOND_ASCII, replace, code)
