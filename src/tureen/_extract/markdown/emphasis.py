"""Put `*`, `**` and `~~` only where a parser will read them as meant (GFM, 6.4 and 6.5).

Markdown cannot say everything that HTML can: `a**(b)**c` is plain asterisks. So punctuation moves
out of the span, and if that is not enough the mark is dropped. The words never change.
"""

from itertools import groupby
from typing import Final

from tureen._extract.markdown.syntax import close_last_url

EMPHASIS: Final = 1
STRONG: Final = 2
STRUCK: Final = 4
ALL_MARKS: Final = EMPHASIS | STRONG | STRUCK

_DELIMITERS: Final = {STRUCK: "~~", STRONG: "**", EMPHASIS: "*"}
# The marks to keep, in the order to try them.
_FALLBACKS: Final = (ALL_MARKS, *(ALL_MARKS ^ mark for mark in reversed(_DELIMITERS)), *_DELIMITERS)

# Versions of the specification disagree on whether a symbol is punctuation.
_SPACE: Final = 0
_PUNCTUATION: Final = 1
_SYMBOL: Final = 2
_LETTER: Final = 3


class Piece:
    """Some Markdown with no white space at its ends, and the gap that comes before it."""

    __slots__ = ("gap", "gap_marks", "is_text", "marks", "text")

    def __init__(self, gap: str, gap_marks: int, text: str, marks: int, is_text: bool) -> None:
        self.gap, self.gap_marks = gap, gap_marks
        self.text, self.marks = text, marks
        #: False for a link, an image or code, which cannot be split.
        self.is_text = is_text


def emphasized(pieces: list[Piece], is_label: bool) -> str:
    """Join pieces, with delimiters around the marked ones. The first one's gap is left out."""
    pieces[0].gap = ""
    for position in range(1, len(pieces)):
        one, two = pieces[position - 1], pieces[position]
        if not two.gap:
            if one.is_text and not is_label and two.text.partition(" ")[0].strip("?!.,:;)"):
                closed = close_last_url(one.text)
                one.text, one.is_text = closed, closed == one.text
            if one.text[-1] == "!" and two.text[0] == "[":  # It would make the link an image.
                one.text = one.text[:-1] + "\\!"
            if one.marks != two.marks:
                _move_punctuation(one, two)
    parts: list[str] = []
    start = 0
    while start < len(pieces):
        piece, stop = pieces[start], start + 1
        if piece.marks:
            while stop < len(pieces) and _continues(pieces[stop - 1], pieces[stop]):
                stop += 1
            before = piece.gap or (pieces[start - 1].text if start else " ")
            after = (pieces[stop].gap or pieces[stop].text) if stop < len(pieces) else " "
            parts += piece.gap, _stretch(pieces[start:stop], before[-1], after[0])
        else:
            parts += piece.gap, piece.text
        start = stop
    return "".join(parts)


def _continues(one: Piece, two: Piece) -> bool:
    """Whether the delimiters of two neighbours depend on each other."""
    return bool(one.marks & two.gap_marks & two.marks if two.gap else two.marks)


def _kind(character: str) -> int:
    if character.isalnum():
        return _LETTER
    if character in " \n":
        return _SPACE
    if "!" <= character <= "~":
        return _PUNCTUATION
    from unicodedata import category  # Loading it would slow `import tureen`.

    group = category(character)
    return _SPACE if group == "Zs" else {"P": _PUNCTUATION, "M": _LETTER}.get(group[0], _SYMBOL)


def _move_punctuation(one: Piece, two: Piece) -> None:
    """Turn `**Note:**this` into `**Note**:this`, and `a**(b)**` into `a(**b)**`."""
    last, first = _kind(one.text[-1]), _kind(two.text[0])
    if one.marks & ~two.marks and one.is_text and last != _LETTER and first > _PUNCTUATION:
        if count := _before_a_letter(one.text[::-1]):
            one.text, two.gap = one.text[:-count], one.text[-count:]
    elif two.marks & ~one.marks and two.is_text and first != _LETTER and last > _PUNCTUATION:
        if count := _before_a_letter(two.text):
            two.gap, two.text = two.text[:count], two.text[count:]
    two.gap_marks = ALL_MARKS


def _before_a_letter(text: str) -> int:
    return next((at for at, character in enumerate(text) if _kind(character) == _LETTER), 0)


def _stretch(pieces: list[Piece], before: str, after: str) -> str:
    """Marked pieces that touch or share a mark, with as many of their marks as can be written."""
    if len(pieces) == 1 and before == " " and after in " .,":  # Nearly always.
        if delimiter := _DELIMITERS.get(pieces[0].marks):
            return delimiter + pieces[0].text + delimiter
    for kept in _FALLBACKS:
        if (written := _delimited(pieces, kept, before, after)) is not None:
            return written
    return "".join(piece.gap + piece.text for piece in pieces)[len(pieces[0].gap) :]


def _delimited(pieces: list[Piece], kept: int, before: str, after: str) -> str | None:
    """The pieces with the marks in `kept`, or None if a parser would misread a delimiter."""
    parts: list[str] = []
    stack: list[int] = []
    runs = _Runs()
    for position, piece in enumerate([*pieces, Piece("", 0, after, 0, True)]):
        gap = piece.gap if position else ""
        marks = piece.marks & kept
        lasting = marks & piece.gap_marks if gap else marks
        closing = []
        while sum(stack) & ~lasting:
            closing.append(stack.pop())
        opening = [mark for mark in _DELIMITERS if mark & marks & ~sum(stack)]
        if len(opening) > 1:
            opening = _longest_first(opening, pieces, position)
        stack += opening
        if gap:
            ends = runs.write(closing, [], before, gap[0])
            starts = runs.write([], opening, gap[-1], piece.text[0])
        else:
            ends, starts = "", runs.write(closing, opening, before, piece.text[0])
        if ends is None or starts is None:
            return None
        parts += ends, gap, starts, piece.text
        before = piece.text[-1]
    return "".join(parts[:-1])


def _longest_first(marks: list[int], pieces: list[Piece], position: int) -> list[int]:
    """Order marks that open together, so that the first to close is innermost."""
    together = sum(marks)
    for later in range(position + 1, len(pieces)):
        piece = pieces[later]
        lasting = piece.marks & piece.gap_marks if piece.gap else piece.marks
        if together & ~lasting:
            return sorted(marks, key=lambda mark: not mark & lasting)
    return marks


class _Runs:
    """Writes runs of delimiters, and checks each against the rules for opening and closing."""

    def __init__(self) -> None:
        #: For each open mark of asterisks, the length of the run that opened it.
        self._opened_by: dict[int, int] = {}

    def write(self, closing: list[int], opening: list[int], before: str, after: str) -> str | None:
        steps = [(mark, False) for mark in closing] + [(mark, True) for mark in opening]
        runs = [list(run) for _, run in groupby(steps, key=lambda step: step[0] == STRUCK)]
        for position, run in enumerate(runs):
            left = _PUNCTUATION if position else _kind(before)
            right = _PUNCTUATION if position < len(runs) - 1 else _kind(after)
            if not self._accepts(run, left, right):
                return None
        return "".join(_DELIMITERS[mark] for mark, _ in steps)

    def _accepts(self, run: list[tuple[int, bool]], left: int, right: int) -> bool:
        length = sum(len(_DELIMITERS[mark]) for mark, _ in run)
        if len({mark for mark, _ in run}) < len(run):
            return False
        for mark, opens in run:
            inner, outer = (right, left) if opens else (left, right)
            if inner == _SPACE or (inner != _LETTER and outer > _PUNCTUATION):
                return False
            if mark == STRUCK:
                continue
            if not opens:
                del self._opened_by[mark]
                continue
            could_close = left != _SPACE and (left, right) != (_PUNCTUATION, _LETTER)
            # Rules 9 and 10: runs whose lengths add up to three do not pair.
            if could_close and length < 3 and 3 in self._opened_by.values():
                return False
            self._opened_by[mark] = length
        return True
