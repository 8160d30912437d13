"""Write the content of one paragraph, heading or cell.

It comes as flat runs, each with all the marks that hold for it. So nested and adjacent tags merge,
and a link or an emphasis around several blocks is written again in each.
"""

from typing import Final

from tureen._extract.markdown.emphasis import ALL_MARKS, Piece, emphasized
from tureen._extract.markdown.syntax import code_span, escape, escape_prose
from tureen._extract.view.spaces import collapse

# Besides the marks of emphasis:
CODE: Final = 8
#: The run is Markdown already.
VERBATIM: Final = 16
BREAK: Final = 32

HARD_BREAK: Final = "  \n"

# HTML parsers copy an unclosed <a> into each block, so a long target counts even in a new one.
_LONG_TARGET: Final = 400
_MOST_REPEATED: Final = 50_000


class Link:
    """One <a>: what goes in its parentheses, and the marks that hold around it.

    `spent` has the characters that repeats of each target have taken in the whole document.
    """

    __slots__ = ("_is_new", "_spent", "marks", "target")

    def __init__(self, target: str, marks: int, spent: dict[str, int]) -> None:
        self.target = target
        self.marks = marks & ALL_MARKS
        self._spent = spent
        self._is_new = True

    def around(self, label: str) -> str:
        """A label as this link, unless the target has been repeated out of all proportion."""
        target = self.target
        if not self._is_new or len(target) > _LONG_TARGET:
            spent = self._spent.get(target, 0)
            if spent > _MOST_REPEATED:
                return label
            self._spent[target] = spent + len(target)
        self._is_new = False
        return f"[{label}]({target})"


Run = tuple[str, int, Link | None]


def inline_markdown(runs: list[Run]) -> str:
    """Write at least one run. The list may be changed."""
    while len(runs) > 1 and runs[-1][0].isspace():
        runs.pop()
    if len(runs) == 1:  # Most blocks.
        text, marks, link = runs[0]
        if not marks:
            text = collapse(text).strip()
            return link.around(escape(text)) if link and text else escape_prose(text)
        if marks == VERBATIM:
            return link.around(text) if link else text
    line, start = _Line(), 0
    for stop in range(1, len(runs) + 1):
        link = runs[start][2]
        if stop == len(runs) or runs[stop][2] is not link:
            if link is None:
                line.add_runs(runs[start:stop], None)
            else:
                line.add_link(runs[start:stop], link)
            start = stop
    return line.markdown()


def trimmed(runs: list[Run]) -> list[Run]:
    """Some runs without the white space at their two ends."""
    worded = [at for at, run in enumerate(runs) if run[0].strip()]
    kept = runs[worded[0] : worded[-1] + 1] if worded else []
    if kept:
        kept[0] = kept[0][0].lstrip(), kept[0][1], kept[0][2]
        kept[-1] = kept[-1][0].rstrip(), kept[-1][1], kept[-1][2]
    return kept


class _Line:
    """Gathers pieces, with the white space between them set apart."""

    __slots__ = ("gap", "gap_marks", "is_label", "pieces")

    def __init__(self, is_label: bool = False) -> None:
        self.is_label = is_label
        self.pieces: list[Piece] = []
        self.gap, self.gap_marks = "", ALL_MARKS

    def markdown(self) -> str:
        pieces = self.pieces
        if len(pieces) == 1 and not pieces[0].marks:
            return pieces[0].text
        return emphasized(pieces, self.is_label) if pieces else ""

    def add_link(self, runs: list[Run], link: Link) -> None:
        raw, marks, _ = runs[0]
        if len(runs) == 1 and marks == link.marks and raw and raw == raw.strip():  # Most links.
            self._add(link.around(escape(collapse(raw))), marks, False)
            return
        label = _Line(is_label=True)
        label.add_runs(runs, link)
        if label.pieces:
            self._add_gap(label.pieces[0].gap, link.marks)
            self._add(link.around(label.markdown()), link.marks, False)
        self._add_gap(label.gap, link.marks)

    def add_runs(self, runs: list[Run], link: Link | None) -> None:
        own_marks = ~link.marks if link else -1
        position, count = 0, len(runs)
        while position < count:
            raw, marks, _ = runs[position]
            start, position = position, position + 1
            if marks & (BREAK | VERBATIM):
                if marks & BREAK:
                    self._add_gap(HARD_BREAK, marks)
                else:
                    self._add(raw, marks & own_marks & ALL_MARKS, False)
                continue
            # Two code spans cannot touch, so they join whatever their emphasis.
            compared = ~ALL_MARKS if marks & CODE else -1
            while position < count and not (runs[position][1] ^ marks) & compared:
                position += 1
            if position > start + 1:
                raw = "".join([run[0] for run in runs[start:position]])
            self._add_text(raw, marks & own_marks, link)

    def _add_text(self, raw: str, marks: int, link: Link | None) -> None:
        if raw[:1].isspace():
            self._add_gap(" ", marks)
        if text := collapse(raw).strip():
            # In a link that starts a paragraph, "]:" would read as a link's definition.
            if marks & CODE and not (link and "]:" in text):
                self._add(code_span(text), marks & ALL_MARKS, False)
            else:
                written = escape(text) if link else escape_prose(text)
                self._add(
                    written, marks & ALL_MARKS, len(written) == len(text) or written == escape(text)
                )
            if raw[-1].isspace():
                self._add_gap(" ", marks)

    def _add_gap(self, gap: str, marks: int) -> None:
        if gap:
            self.gap_marks &= marks
            if self.gap != HARD_BREAK:
                self.gap = gap

    def _add(self, text: str, marks: int, is_text: bool) -> None:
        self.pieces.append(Piece(self.gap, self.gap_marks, text, marks, is_text))
        self.gap, self.gap_marks = "", ALL_MARKS
