"""Write text, code and URLs so that a Markdown parser reads them back unchanged.

Section numbers are those of the GitHub Flavored Markdown specification.
"""

import re

from tureen._extract.visibility import collapse
from tureen._support import CONTROLS_AND_SPACE, Memo

_ENTITY_START = r"&(?=#?\w*(?:;|$))"
# Each pattern is compiled at first use. The end of a piece of text counts as the worst case, as
# anything may follow it.
_PATTERNS: Memo[str, re.Pattern[str]] = Memo(re.compile)
_ANY_INLINE_MARKUP = r"[\\`*\[\]~<&_]"
_INLINE_MARKUP = rf"[\\`*\[\]~]|<(?! )|{_ENTITY_START}|_(?:(?<![^\W_]_)|(?![^\W_]))"
_BLOCK_START = r"(?m)^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[>|]|(?:#+|\+|=+)(?:\s|$)|-(?:[-\s:|]|$)|:-))"
_BLOCK_START_CHARACTERS = frozenset("0123456789>|#+=-:")
_ANY_URL_MARKUP = r"[\x00-\x20\x7f\\()<>&]"
_URL_MARKUP = rf"[\\()<>]|{_ENTITY_START}"
_TITLE_MARKUP = rf'[\\"]|{_ENTITY_START}'
# Renderers refuse these, and would show the link's markup as text.
_REFUSED_URL = r"(?i)\s*(?:javascript:|vbscript:|file:|data:(?!image/(?:gif|png|jpeg|webp);))"
_PIPE = r"\|"


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def escape(text: str) -> str:
    """Escape what could be inline markup. `snake_case`, `a < b` and `R&D dept` need nothing."""
    if _PATTERNS[_ANY_INLINE_MARKUP].search(text) is None:
        return text
    return _PATTERNS[_INLINE_MARKUP].sub(_backslashed, text)


def escape_line_starts(paragraph: str) -> str:
    """Keep lines from starting a list, quote, heading, rule or table, or underlining a heading."""
    if paragraph[0] in _BLOCK_START_CHARACTERS or "\n" in paragraph:
        return _PATTERNS[_BLOCK_START].sub(r"\g<0>\\", paragraph)
    return paragraph


def heading(level: int, text: str) -> str:
    """4.2: a run of # at the end would be dropped."""
    stem = text.rstrip("#")
    if stem != text and not stem[-1:].strip():
        text = f"{stem}\\{text[len(stem) :]}"
    return f"{'#' * level} {text}"


def _backticks(code: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(least, longest + 1)


def code_span(code: str) -> str:
    """6.3. The code has no white space at its ends."""
    ticks = _backticks(code, 1)
    padding = " " if "`" in (code[0], code[-1]) else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def code_block(code: str, language: str) -> str:
    """4.5."""
    fence = _backticks(code, 3)
    code = code.removesuffix("\n")
    return f"{fence}{language}\n{code}\n{fence}"


def target(url: str, title: str) -> str:
    """6.6: what goes in a link's parentheses, or "" if the URL is empty or would be refused."""
    if _PATTERNS[_ANY_URL_MARKUP].search(url):
        # A browser ignores these too (URL, 4.4).
        url = _PATTERNS[r"[\t\n\r]"].sub("", url.strip(CONTROLS_AND_SPACE))
        url = _PATTERNS[r"[\x00-\x20\x7f]"].sub(lambda found: f"%{ord(found[0]):02X}", url)
        url = _PATTERNS[_URL_MARKUP].sub(_backslashed, url)
    if not url or _PATTERNS[_REFUSED_URL].match(url):
        return ""
    if title and (title := collapse(title)):
        return f'{url} "{_PATTERNS[_TITLE_MARKUP].sub(_backslashed, title)}"'
    return url


def pipe_table(rows: list[list[str]]) -> str:
    """4.10. The first row is the header. A pipe is escaped even inside code."""
    lines = [f"| {' | '.join([cell.replace('|', _PIPE) for cell in row])} |" for row in rows]
    lines.insert(1, "|" + " --- |" * len(rows[0]))
    return "\n".join(lines)
