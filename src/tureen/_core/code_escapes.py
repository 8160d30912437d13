"""Write scripts and styles for an encoding that lacks some of their characters.

A reference such as `&#233;` means nothing there, so each language's own escape is used.
"""

import json
import re
from collections.abc import Callable

# A backslash is taken with what it escapes, so that it cannot pair with one of ours.
_BEYOND_ASCII = re.compile(r"\\\\|\\?([^\x00-\x7f])")
# Scripts of other types mostly hold HTML templates, where references do work.
_JAVASCRIPT_OR_JSON = (
    r"(?i)^\s*(?:module|importmap|speculationrules)?\s*$|(?:java|ecma|j)script|json"
)


def escape_code(name: str, script_type: str, code: str, encoding: str) -> str:
    if name == "style":
        return _escape(code, encoding, lambda character: f"\\{ord(character):x} ")
    if name == "script" and re.search(_JAVASCRIPT_OR_JSON, script_type):
        return _escape(code, encoding, lambda character: json.dumps(character)[1:-1])
    return code


def _escape(code: str, encoding: str, spell: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        is_lacking = found[1] and not found[1].encode(encoding, "ignore")
        return spell(found[1]) if is_lacking else found[0]

    return _BEYOND_ASCII.sub(replace, code)
