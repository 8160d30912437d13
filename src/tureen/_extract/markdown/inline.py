"""Write the content of one paragraph, heading or cell.

It comes as flat runs, each with all the marks that hold for it. So nested and adjacent tags merge,
and a link or an emphasis around several blocks is written again in each.
"""

from itertools import groupby
from operator import itemgetter

from tureen._extract.markdown.emphasis import ALL_MARKS, Piece, emphasized
from tureen._extract.markdown.syntax import code_span, escape
from tureen._extract.view.spaces import collapse

# Besides the marks of emphasis:
CODE = 8
#: The run is Markdown already.
IMAGE = 16
BREAK = 32

HARD_BREAK = "  \n"


class Link:
    """One <a>: what goes in its parentheses, and the marks that hold around it."""

    __slots__ = ("marks", "target")

    def __init__(self, target: str, marks: int) -> None:
        self.target, self.marks = target, marks & ALL_MARKS


Run = tuple[str, int, Link | None]

_link_of = itemgetter(2)


def inline_markdown(runs: list[Run]) -> str:
    """Write at least one run. The list may be changed."""
    while len(runs) > 1 and runs[-1][0].isspace():
        runs.pop()
    if len(runs) == 1:  # Most blocks.
        text, marks, link = runs[0]
        if not marks:
            text = escape(collapse(text).strip())
            return f"[{text}]({link.target})" if link and text else text
    line = _Line()
    for link, group in groupby(runs, _link_of):
        if link is None:
            line.add_runs(list(group), None)
        else:
            line.add_link(list(group), link)
    return line.markdown()


class _Line:
    """Gathers pieces, with the white space between them set apart."""

    __slots__ = ("gap", "gap_marks", "pieces")

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.gap, self.gap_marks = "", ALL_MARKS

    def markdown(self) -> str:
        pieces = self.pieces
        if len(pieces) == 1 and not pieces[0].marks:
            return pieces[0].text
        return emphasized(pieces) if pieces else ""

    def add_link(self, runs: list[Run], link: Link) -> None:
        raw, marks, _ = runs[0]
        if len(runs) == 1 and marks == link.marks and raw and raw == raw.strip():  # Most links.
            self._add(f"[{escape(collapse(raw))}]({link.target})", marks, False)
            return
        label = _Line()
        label.add_runs(runs, link)
        if label.pieces:
            self._add_gap(label.pieces[0].gap, link.marks)
            self._add(f"[{label.markdown()}]({link.target})", link.marks, False)
        self._add_gap(label.gap, link.marks)

    def add_runs(self, runs: list[Run], link: Link | None) -> None:
        own_marks = ~link.marks if link else -1
        position, count = 0, len(runs)
        while position < count:
            raw, marks, _ = runs[position]
            start, position = position, position + 1
            if marks & (BREAK | IMAGE):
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
                self._add(escape(text), marks & ALL_MARKS, True)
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
