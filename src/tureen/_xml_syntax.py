"""Patterns from the XML 1.0 standard, fifth edition, for reading and for writing."""

# Section 2.3. The classes are written as what they leave out, which compiles far more quickly.
_NEVER = (
    "\x00-,/;-@\\[-^`{-\xb6\xb8-\xbf\xd7\xf7\u037e\u2000-\u200b\u200e-\u203e\u2041-\u206f"
    "\u2190-\u2bff\u2ff0-\u3000\ud800-\uf8ff\ufdd0-\ufdef\ufffe\uffff\U000f0000-\U0010ffff"
)
NAME = f"(?![-.0-9\xb7\u0300-\u036f\u203f\u2040])[^{_NEVER}]++"
SPACE = r"[ \t\n\r]"
QUOTED = r""""[^"]*+"|'[^']*+'"""

# Not from the standard: what is taken for an attribute in a tag that needs repair.
UNQUOTED = r"""(?!["'])(?:[^\s<>/]|/(?!>))++"""
LOOSE_ATTRIBUTE = rf"({SPACE}*+)({NAME})(?:{SPACE}*+={SPACE}*+({QUOTED}|{UNQUOTED})?)?"

# Section 2.2.
FORBIDDEN_CHARACTER = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def prefixes_in(value: str) -> list[str]:
    """What may be the prefixes in a value that is a list of names (XML Schema, 3.2.18)."""
    return [word.partition(":")[0] for word in value.split() if ":" in word]
