"""Write text, code and URLs so that a Markdown parser reads them back unchanged.

Section numbers are those of the GitHub Flavored Markdown specification.
"""

import re
from typing import Final

from tureen._extract.view.spaces import collapse
from tureen._support import CONTROLS_AND_SPACE

_ANY_INLINE_MARKUP: Final = tuple("\\`*[]~<&_")
# The end of a piece of text counts as the worst case, as anything may follow it. A pattern that
# starts with a set of characters is searched for several times as quickly.
_INLINE_MARKUP: Final = re.compile(
    r"[\\`*\[\]~<&_](?:(?<![<&_])|(?<=<)(?! )|(?<=&)(?=#?\w*(?:;|$))"
    r"|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))"
)
_BLOCK_START: Final = re.compile(
    r"(?m)^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[>|]|(?:#+|\+|=+)(?:\s|$)|-(?:[-\s:|]|$)|:-))"
)
_BLOCK_START_CHARACTERS: Final = frozenset("0123456789>|#+=-:")
_ANY_URL_MARKUP: Final = tuple(" \\()<>;")
_URL_MARKUP: Final = re.compile(r"[\\()<>&](?:(?<!&)|(?=#?\w*;))")
_UNPRINTABLE: Final = re.compile(r"[\x00-\x20\x7f]")
_TITLE_MARKUP: Final = re.compile(r'[\\"&](?:(?<!&)|(?=#?\w*;))')
# Renderers refuse these, and would show the link's markup as text.
_REFUSED_URL: Final = re.compile(
    r"(?i)\s*(?:javascript:|vbscript:|file:|data:(?!image/(?:gif|png|jpeg|webp);))"
)
_BARE_URL: Final = re.compile(r"(?:(?<![a-zA-Z])(?i:https?|ftp)://|(?<![^\s*_~(])www\.)\w[^\s<]*<?")
_AFTER_A_URL: Final = "?!.,:;*'\"`"
_ENTITY: Final = re.compile(r"&#?\w+;")
# \(inline\), \[display\], $$display$$ and $inline$.
_TEX: Final = re.compile(
    r"\\\(\s*+((?:[^\\]|\\[^()])++)\\\)|\\\[((?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$\$([^$]++)\$\$|\$(?!\s)([^$]++)(?<!\s)\$(?!\d)"
)
_TEX_SYNTAX: Final = re.compile(r"(?<![:\\])\\[a-zA-Z]{2}|\w\^|\w ?= ?\w")
_MARKUP_IN_TEX: Final = re.compile(r"<(?=[a-zA-Z/!?])(?!\w*$)|\](?=\()")
_PIPE: Final = r"\|"


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _percent_encoded(found: re.Match[str]) -> str:
    """A browser ignores the tabs and newlines in a URL (URL, 4.4)."""
    return "" if found[0] in "\t\n\r" else f"%{ord(found[0]):02X}"


def _has_any(text: str, characters: tuple[str, ...]) -> bool:
    """Most text has none. Searching for each is several times as quick as one pattern."""
    for character in characters:
        if character in text:
            return True
    return False


def escape(text: str) -> str:
    """Escape what could be inline markup. `snake_case`, `a < b` and `R&D dept` need nothing."""
    if not _has_any(text, _ANY_INLINE_MARKUP):
        return text
    return _INLINE_MARKUP.sub(_backslashed, text)


def escape_prose(text: str) -> str:
    """Escape text outside a link, except for the TeX that MathJax or KaTeX would typeset."""
    if "\\" not in text:
        return _escape_around_urls(text)
    parts: list[str] = []
    done = 0
    for found in _TEX.finditer(text):
        tex = (found[1] or found[2] or found[3] or found[4]).strip()
        if found[1] or _TEX_SYNTAX.search(tex):
            before = _escape_around_urls(text[done : found.start()])
            parts += before, formula(tex, bool(found[2] or found[3]))
            done = found.end()
    return "".join(parts) + _escape_around_urls(text[done:])


def _escape_around_urls(text: str) -> str:
    """A backslash would become part of a bare URL (6.9)."""
    if not _has_any(text, _ANY_INLINE_MARKUP):
        return text
    parts: list[str] = []
    done = 0
    for found in _BARE_URL.finditer(text) if "://" in text or "www." in text else ():
        if escape(found[0]) != found[0]:
            parts += escape(text[done : found.start()]), _closed_url(found[0])
            done = found.end()
    return "".join(parts) + escape(text[done:])


def close_last_url(markdown: str) -> str:
    """End a bare URL at the end of some escaped text, or it would swallow the markup after it."""
    start = max(markdown.rfind(" "), markdown.rfind("<")) + 1
    found = _BARE_URL.search(markdown, start)
    if found is None or "\\" in found[0] or markdown[found.start() - 2 : found.start()] == "](":
        return markdown
    if markdown[found.start() - 1 : found.start()] == "<" and markdown[start - 2 : start] != "\\<":
        return markdown
    return markdown[: found.start()] + _closed_url(found[0])


def _closed_url(word: str) -> str:
    """Write a word that starts with a URL, and mark where that ends."""
    url = word.rstrip("<").partition(">")[0].rstrip(_AFTER_A_URL)
    for opening, closing in (("(", ")"), ("[", "]")):
        surplus = min(url.count(closing) - url.count(opening), len(url) - len(url.rstrip(closing)))
        if surplus > 0:
            url = url[:-surplus].rstrip(_AFTER_A_URL)
    rest = word[len(url) :]
    if rest.startswith(">") or not _BARE_URL.fullmatch(url):  # It stays text, as it was.
        return escape(word).replace("://", "\\://").replace("www.", "www\\.")
    if url.startswith("www.") or _ENTITY.search(url) or not url.isprintable():
        address = target(f"http://{url}" if url.startswith("www.") else url, "")
        return f"[{escape(url)}]({address}){escape(rest)}"
    return f"<{url}>{escape(rest)}"


def formula(tex: str, is_display: bool) -> str:
    """TeX between dollar signs. TeX ignores spaces, so they keep it from being read as markup."""
    tex = _MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("`", "‘")
    if tex.endswith("\\"):
        tex += " {}"
    return f"$${tex}$$" if is_display else f"${tex}$"


def escape_line_starts(paragraph: str) -> str:
    """Keep lines from starting a list, quote, heading, rule or table, or underlining a heading."""
    if paragraph[0] in _BLOCK_START_CHARACTERS or "\n" in paragraph:
        return _BLOCK_START.sub(r"\g<0>\\", paragraph)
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
    if _has_any(url, _ANY_URL_MARKUP) or not url.isprintable():
        url = _UNPRINTABLE.sub(_percent_encoded, url.strip(CONTROLS_AND_SPACE))
        url = _URL_MARKUP.sub(_backslashed, url)
    if not url or (url[0] not in "h/" and _REFUSED_URL.match(url)):
        return ""
    if title and (title := collapse(title)):
        if _has_any(title, ("\\", '"', ";")):
            title = _TITLE_MARKUP.sub(_backslashed, title)
        return f'{url} "{title}"'
    return url


def pipe_table(rows: list[list[str]]) -> str:
    """4.10. The first row is the header. A pipe is escaped even inside code."""
    lines = [f"| {' | '.join([cell.replace('|', _PIPE) for cell in row])} |" for row in rows]
    lines.insert(1, "|" + " --- |" * len(rows[0]))
    return "\n".join(lines)
