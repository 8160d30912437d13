"""The names and classes by which pages, and the tools that make them, say what an element is.

To teach the view another tool's habit, add a row here.
"""

import re
from typing import Final

from tureen._core import split_tokens

# The kinds, as bits. Each has a module that reads it, and that checks the element's content first.
RAISED: Final = 1
LOWERED: Final = 2
#: A link, a field or an old price, which is never part of a number that it touches.
SELF_CONTAINED: Final = 4
FOOTNOTE_MARK: Final = 8
#: Holds one formula, maybe in several forms.
FORMULA: Final = 16
#: What MathJax 2 puts before the <script> that has a formula's source.
FORMULA_FRAME: Final = 32
#: Holds TeX for a script to typeset, or is a picture of it.
TEX: Final = 64
CODE_BLOCK: Final = 128
CODE_LINE: Final = 256
LINE_NUMBER: Final = 512
COPY_BUTTON: Final = 1024
#: Shows something that is not among its strings, and that may be all that a cell says.
WIDGET: Final = 2048
#: A list item with an attribute that ticks or unticks it.
TASK: Final = 4096
TICK_BOX: Final = 8192
#: A table of code that has no <pre>.
CODE_TABLE: Final = 16384
QUOTED: Final = 32768
#: A style leaves a gap before it.
INDENTED: Final = 65536
#: Names the language of some code, or is drawn over its lines.
CODE_TRIM: Final = 131072


def _table(rows: list[tuple[int, str]]) -> dict[str, int]:
    kinds: dict[str, int] = {}
    for kind, words in rows:
        for word in words.split():
            kinds[word] = kinds.get(word, 0) | kind
    return kinds


BY_NAME: Final = _table(
    [
        (RAISED, "sup"),
        (LOWERED, "sub"),
        (QUOTED, "q"),
        (FORMULA, "math m:math mml:math mjx-container"),
        (FORMULA, "alternatives inline-formula"),  # JATS
        (TEX, "tex-math math-renderer"),  # JATS, GitHub
        (CODE_BLOCK, "pre listing plaintext xmp"),
        (COPY_BUTTON, "button clipboard-copy"),
        (WIDGET, "img input select svg"),
        (TICK_BOX, "input"),
    ]
)
_BY_CLASS: Final = _table(
    [
        (RAISED, "sup super superscript"),
        (LOWERED, "subscript"),
        (FORMULA, "katex katex-display"),
        (FORMULA, "mwe-math-element"),  # MediaWiki
        (FORMULA | FORMULA_FRAME, "MathJax MathJax_CHTML MathJax_SVG MathJax_MathML"),
        (FORMULA_FRAME, "MathJax_Preview MathJax_Display MathJax_SVG_Display MJXc-display"),
        (TEX, "math arithmatex math-container math-tex math-inline math-display latex tex"),
        (TEX, "mwe-math-fallback-image-inline mwe-math-fallback-image-display"),
        (CODE_LINE, "line"),  # Chroma, Shiki
        (CODE_LINE, "token-line code-line"),  # Prism
        (CODE_LINE, "ec-line cm-line giallo-l"),  # Expressive Code, CodeMirror, Zola
        (LINE_NUMBER, "linenos lineno linenodiv"),  # Pygments
        (LINE_NUMBER, "ln lnt"),  # Chroma
        (LINE_NUMBER, "line-numbers-rows linenumber react-syntax-highlighter-line-number"),  # Prism
        (LINE_NUMBER, "line-number line-numbers line-numbers-wrapper giallo-ln"),  # Shiki's users
        (LINE_NUMBER, "hljs-ln-numbers hljs-line-numbers pre-numbering"),  # highlight.js
        (LINE_NUMBER, "gutter rouge-gutter line_numbers blob-num"),  # Rouge, GeSHi, GitHub
        (LINE_NUMBER, "select-none"),  # Tailwind
        (COPY_BUTTON, "hljs-button btn-clipboard"),
        (CODE_TRIM, "toolbar-item line-highlight"),  # Prism
        (CODE_TRIM, "lang"),  # VitePress
        (CODE_TABLE, "js-file-line-container syntaxhighlighter"),  # GitHub's gists, WordPress
        (TICK_BOX, "checkbox-on checkbox-off"),  # Notion
    ]
)
#: By the `role` attribute.
BY_ROLE: Final = {"img": WIDGET, "checkbox": TICK_BOX, "button": COPY_BUTTON}

_OF_ONE_NUMBER: Final = (
    r"frac|cents|decimal|(?<!ac)count(?!r)|badge|price|(?<!p)ref|cit[ae]|\b(?:sub|num)\b"
)
# Searching for these is slow, so it is done only beside code, and where two numbers touch.
_BY_PATTERN: Final = [
    (re.compile(source), kind)
    for kind, source in [
        (COPY_BUTTON, r"(?i)copy"),
        (LINE_NUMBER, r"(?i)line[-_]?n(?:o|um(?!s))"),
        (FOOTNOTE_MARK, r"(?i)note-?(?:ref|mark|anc)|(?<!\S)(?:fn|fnref|fnanchor|footnote)(?!\S)"),
        (SELF_CONTAINED, rf"(?is)\A(?!.*digit).*?(?:{_OF_ONE_NUMBER})"),
    ]
]
SELF_CONTAINED_NAMES: Final = frozenset("a cite del ins label s small strike time".split())

#: How the address of a link to a footnote starts.
FOOTNOTE_TARGETS: Final = (
    "#fn", "#footnote", "#note", "#endnote", "#_ftn", "#_edn", "#cite_note", "#user-content-fn",
)  # fmt: skip
#: Attributes that make a link a footnote's mark, with the values that do.
FOOTNOTE_ATTRIBUTES: Final = {
    "epub:type": ("noteref",),
    "role": ("doc-noteref",),
    "rel": ("footnote",),
    "ref-type": ("fn", "table-fn", "bibr", "aff"),  # JATS
}
#: The attributes and classes that tick or untick an item, or a box that is no <input>.
TICKED: Final = {
    "aria-checked": {"true": True, "false": False},
    "data-checked": {"true": True, "false": False},  # Tiptap
    "data-list": {"checked": True, "unchecked": False},  # Quill
    "class": {"checkbox-on": True, "checkbox-off": False},  # Notion
}
STATES_OF_ITEMS: Final = [key for key in TICKED if key != "class"]


def kinds_of_classes(classes: str) -> int:
    kinds = 0
    for token in split_tokens(classes):
        kinds |= _BY_CLASS.get(token, 0)
    return kinds


def kinds_by_pattern(classes: str) -> int:
    return sum([kind for pattern, kind in _BY_PATTERN if pattern.search(classes)])
