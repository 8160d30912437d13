"""Read XML as if it were HTML, without taking a feed's <title> for a page's."""

from bisect import bisect_right
from typing import Final

from tureen._core import XHTML, Rows
from tureen._extract.view.conventions import SELF_CONTAINED
from tureen._extract.view.layout import Layout
from tureen._extract.view.roles import HEADINGS, ROLES, is_text

_MATHML: Final = "http://www.w3.org/1998/Math/MathML"
_WEB_NAMESPACES: Final = frozenset({XHTML, "http://www.w3.org/2000/svg", _MATHML})
_WORD: Final = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
# In no namespace, these mean what they do in HTML wherever they stand.
_BLOCKS: Final = HEADINGS.union(
    "blockquote body div dl html li ol p pre table tbody td tfoot th thead tr ul".split()
)
_ALWAYS_HTML: Final = _BLOCKS | {"br", "math", "tex-math"}
# These do so only in HTML or among words. Elsewhere <a> or <code> is a field of a record.
_PHRASES: Final = frozenset(
    "a abbr b cite code del em head i img ins kbd mark q s small span strong sub sup u".split()
)
# The inline markup of HTML, JATS, DocBook and TEI, with its name in HTML.
_FORMATTING: Final = {
    **{name: name for name in "b em i strong sub sup u".split()},
    **{"italic": "i", "bold": "b", "monospace": "code", "strike": "s", "break": "br"},
    **{"emphasis": "em", "superscript": "sup", "subscript": "sub", "lb": "br"},
    **{"super": "sup", "named-content": "span"},
    **dict.fromkeys("underline overline sc roman sans-serif styled-content hi".split(), "span"),
}
# Word splits a sentence, and even a word, into these.
_RUNS: Final = frozenset(
    "r t hyperlink ins smartTag rPr proofErr bookmarkStart bookmarkEnd".split()
)
# All that these hold is one line.
_LINES: Final = HEADINGS | {"p", "td", "th"}


def rename_as_html(layout: Layout) -> set[int]:
    """Make other elements a <span> where they stand in a line, or else a <div>. Return those."""
    renamer = _Renamer(layout)
    renamer.settle(0, "", False, False)
    for row in range(len(layout.rows)):
        if layout.rows.end(row) > row + 1:
            renamer.settle_children(row)
    return renamer.foreign


class _Renamer:
    def __init__(self, layout: Layout) -> None:
        self.foreign: set[int] = set()
        self._rows = layout.rows
        self._layout = layout
        self._blocks = layout.rows.named(_BLOCKS)
        #: The elements that stand in a line, and those in which all is inline, as in a browser.
        self._inline: set[int] = set()
        self._on_the_web: set[int] = set()

    def settle_children(self, parent: int) -> None:
        rows = self._rows
        children = rows.children(parent)
        tags = [row for row in children if rows.is_tag(row)]
        if not tags:
            return
        name = rows.name(parent)
        on_the_web = parent in self._on_the_web
        in_line = (
            parent in self._inline
            or name in _LINES
            or any(_is_words(rows, row) for row in children)
            or _is_phrase(rows, children, tags)
        )
        previous = -1
        for row in tags:
            is_field = self.settle(row, "" if parent in self.foreign else name, in_line, on_the_web)
            # <surname> and <given-names> are two words, though nothing stands between them.
            if is_field and previous >= 0 and rows.end(previous) == row:
                _put_space_before(rows, row)
            previous = row if is_field else -1

    def settle(self, row: int, html_parent: str, in_line: bool, on_the_web: bool) -> bool:
        """Rename an element if need be. Return whether it is a field that stands in a line."""
        rows = self._rows
        name, namespace = rows.name(row), rows.traits(row).namespace
        if not namespace and rows.traits(row).prefix == "mml":  # JATS's DTD declares it.
            namespace = _MATHML
        if (
            namespace in _WEB_NAMESPACES
            or on_the_web
            or (name in ("html", "math") and not namespace)
        ):
            self._on_the_web.add(row)
        if namespace in _WEB_NAMESPACES or (
            on_the_web and not namespace and not rows.traits(row).prefix
        ):
            return False
        if not namespace and _has_html_name(name, html_parent, in_line or row == 0):
            if name in _PHRASES and name != "head":
                self._inline.add(row)
                if not html_parent and in_line:
                    self._layout.add_kinds(row, SELF_CONTAINED)
            return False
        if name in ("alternatives", "inline-formula") and rows.named(
            {"math"}, row, min(rows.end(row), row + 16)
        ):
            self._inline.add(row)
            return False
        self.foreign.add(row)
        is_run = namespace == _WORD and name in _RUNS
        if on_the_web or is_run:
            rows.rename(row, "span")
            self._inline.add(row)
            return False
        at = bisect_right(self._blocks, row)
        if not in_line or (at < len(self._blocks) and self._blocks[at] < rows.end(row)):
            rows.rename(row, "div")
            if name in _FORMATTING:
                self._inline.add(row)
            return False
        self._inline.add(row)
        rendition = rows.attribute(row, "rend") if name == "hi" else None  # TEI
        rows.rename(row, _FORMATTING.get(rendition or name, "span"))
        if name not in _FORMATTING:
            self._layout.add_kinds(row, SELF_CONTAINED)
        return name not in _FORMATTING and name != "xref"


def _has_html_name(name: str, html_parent: str, in_line: bool) -> bool:
    if html_parent and name in ROLES:
        return name != "title" or html_parent == "head"
    return name in _ALWAYS_HTML or (name in _PHRASES and (in_line or bool(html_parent)))


def _is_phrase(rows: Rows, children: list[int], tags: list[int]) -> bool:
    """Whether an element with no words of its own holds inline markup, not a record's fields."""
    names = [rows.name(row) for row in tags]
    formatting = [name for name in names if name in _FORMATTING]
    if len(formatting) == len(names):
        return True
    # <b> and <i> are also the names of fields, but those are not parted by one space.
    has_a_space = any(not rows.is_tag(row) and rows.text(row) == " " for row in children)
    return any(has_a_space or len(name) > 3 for name in formatting)


def _is_words(rows: Rows, row: int) -> bool:
    if rows.is_tag(row):
        return False
    return bool(rows.text(row).strip()) and is_text(rows.traits(row).node_class)


def _put_space_before(rows: Rows, top: int) -> None:
    for row in range(top + 1, min(rows.end(top), top + 8)):
        if not rows.is_tag(row):
            rows.set_text(row, " " + rows.text(row))
            return
