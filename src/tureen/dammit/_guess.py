"""Ask charset-normalizer about a document that gives no other evidence."""

import re
from collections.abc import Callable

from tureen.dammit._codecs import find_codec

# What the web really uses, commonest first. Rarer encodings only add wrong answers.
_CANDIDATES = (
    "windows-1252", "windows-1251", "shift_jis", "gb18030", "euc-kr", "euc-jp", "big5",
    "windows-1250", "iso-8859-2", "windows-1256", "windows-1254", "windows-874", "windows-1255",
    "windows-1253", "iso-8859-7", "windows-1257", "koi8-r", "koi8-u", "iso-8859-5", "ibm866",
    "iso-8859-6", "windows-1258",
)  # fmt: skip
_SAMPLE_SIZE = 8192
_CONTEXT = 60
# Scores that differ by less than these are the detector's noise.
_SAME_MESS = 0.005
_SAME_LANGUAGE = 0.05


def guess_encodings(data: bytes, is_allowed: Callable[[str], bool]) -> list[str]:
    """Return the plausible labels, best first."""
    from charset_normalizer import from_bytes

    labels = {find_codec(label) or label: label for label in _CANDIDATES if is_allowed(label)}
    if not labels:
        return []
    sample = _sample(data)
    matches = from_bytes(
        sample,
        steps=1,
        chunk_size=len(sample),
        cp_isolation=list(labels),
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    scores = [
        (labels[codec], match.chaos, match.coherence)
        for match in matches
        for name in match.could_be_from_charset
        if (codec := find_codec(name)) in labels
    ]
    return _rank(scores)


def _rank(scores: list[tuple[str, float, float]]) -> list[str]:
    if not scores:
        return []
    _, best_mess, best_language = scores[0]
    as_good = [
        label
        for label, mess, language in scores
        if mess <= best_mess + _SAME_MESS and language >= best_language - _SAME_LANGUAGE
    ]
    return [*sorted(as_good, key=_CANDIDATES.index), *(label for label, _, _ in scores)]


def _sample(data: bytes) -> bytes:
    """Gather the text around non-ASCII bytes. Markup and scripts only drown the evidence.

    Pieces end at `<`, `>`, `"` or white space, none of which is part of a multi-byte character.
    """
    pieces: dict[bytes, None] = {}
    size = position = 0
    stretch = re.compile(rb'[\x80-\xff][^<>"\n]{0,400}[^<>"\s]{0,%d}' % _SAMPLE_SIZE)
    while size < _SAMPLE_SIZE and (found := stretch.search(data, position)):
        before = data[max(position, found.start() - _CONTEXT) : found.start()]
        position = found.end()
        if position == len(data) and pieces:
            break  # The input may be cut in mid-character.
        piece = re.split(rb'[<>"\n]', before)[-1] + found[0]
        size += len(piece) if piece not in pieces else 16
        pieces[piece] = None
    return b" ".join(pieces) or data[:_SAMPLE_SIZE]
