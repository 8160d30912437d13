"""Choose the printer for a tag, and turn its markup into bytes."""

from __future__ import annotations

import io
from collections.abc import Container
from contextlib import suppress

from tureen import _core as core
from tureen.dammit._codecs import writing_label
from tureen.dammit._resave import Passage, encode_part, resave
from tureen.formatter import Formatter, FormatterChoice, HTMLFormatter, XMLFormatter

_ESCAPING = "xmlcharrefreplace"
_MOST_TRIALS = 24


class _Unsaid(str):
    """The default `eventual_encoding`. Unlike one that is asked for, it rewrites no kept source."""


UNSAID_ENCODING: str = _Unsaid("utf-8")


def keeps_source(tag: core.Node, level: int | None, formatter: Formatter) -> bool:
    dialect = core.traits_of(tag).dialect
    if not dialect.keeps_source or level is not None:
        return False
    return formatter is (XMLFormatter if dialect.is_xml else HTMLFormatter).REGISTRY["minimal"]


def as_text(
    tag: core.Node, with_top: bool, level: int | None, encoding: str | None, formatter: Formatter
) -> str:
    if keeps_source(tag, level, formatter):
        said = None if encoding is UNSAID_ENCODING else encoding and writing_label(encoding)
        printer, passages = _kept(tag, with_top, formatter, said, False)
        mark = printer.home.mark if with_top and tag._is_document else ""
        return mark + _joined(passages)
    if level is None:
        return core.Printer(tag, formatter._style(), encoding).print(with_top)
    level = 0 if isinstance(level, bool) else max(level, 0)
    return core.IndentingPrinter(tag, formatter._style(), encoding, level).print(with_top)


def as_bytes(
    tag: core.Node,
    with_top: bool,
    level: int | None,
    encoding: str | None,
    choice: FormatterChoice,
    errors: str = _ESCAPING,
) -> bytes:
    """`encoding` may be any `original_encoding`, which is None for a str."""
    encoding, formatter = writing_label(encoding or "utf-8"), tag.formatter_for_name(choice)
    if keeps_source(tag, level, formatter):
        return _encoded_as_read(tag, with_top, encoding, formatter, errors)
    # Through the public methods, which a subclass may override.
    markup: str = (tag.decode if with_top else tag.decode_contents)(level, encoding, choice)
    if errors == _ESCAPING and formatter._escapes and not encoding.lower().startswith("utf"):
        try:
            return markup.encode(encoding)
        except UnicodeEncodeError:
            pass
        rows, is_xml = core.Rows(tag), formatter.language == Formatter.XML
        for row in range(0 if with_top else 1, len(rows)):
            core.check_row(rows, row, encoding, is_xml)
    return markup.encode(encoding, errors)


def _encoded_as_read(
    tag: core.Node, with_top: bool, encoding: str, formatter: Formatter, errors: str
) -> bytes:
    printer, passages = _kept(tag, with_top, formatter, encoding, errors == _ESCAPING)
    home, is_whole = printer.home, with_top and tag._is_document
    if printer.is_same_encoding:
        if is_whole and passages == [(home.folded, 0)]:
            return home.data
        if is_whole:
            return resave(passages, home.data, home.encoding, errors)
        return encode_part(_joined(passages), encoding, errors)
    has_mark = is_whole and home.mark and "\ufeff".encode(encoding, "ignore") == "\ufeff".encode()
    return ((home.mark if has_mark else "") + _joined(passages)).encode(encoding, errors)


def _joined(passages: list[Passage]) -> str:
    return "".join([text for text, _ in passages])


def _kept(
    tag: core.Node, with_top: bool, formatter: Formatter, encoding: str | None, refuses: bool
) -> tuple[core.SourcePrinter, list[Passage]]:
    """Print with as much of the fragile spelling as is read back like the safe kind."""
    style = formatter._style()

    def trial(allowed: Container[core.Fragile] | None) -> tuple[core.SourcePrinter, list[Passage]]:
        printer = core.SourcePrinter(tag, style, encoding, refuses, allowed)
        return printer, printer.passages(with_top)

    def reads_back(allowed: Container[core.Fragile] | None) -> bool:
        try:
            _, passages = fullest if fullest and allowed is None else trial(allowed)
            return _read_back(passages, style.is_xml) == meaning
        except ValueError:
            return False

    fullest = None
    with suppress(ValueError):  # If fragile spelling is not the cause, it is raised again below.
        fullest = trial(None)
        if not fullest[0].fragile or fullest[0].is_unchanged(with_top):
            return fullest
    safest = core.SourcePrinter(tag, style, encoding, False, ())
    meaning = _read_back(safest.passages(with_top), style.is_xml)
    if fullest and reads_back(None):
        return fullest
    kept: set[core.Fragile] = set()
    groups = _halves(list(dict.fromkeys((fullest[0] if fullest else safest).fragile)))
    for _ in range(_MOST_TRIALS):
        if not groups:
            break
        group = groups.pop(0)
        if reads_back(kept.union(group)):
            kept.update(group)
        else:
            groups += _halves(group)
    return trial(kept)


def _halves(group: list[core.Fragile]) -> list[list[core.Fragile]]:
    middle = len(group) // 2
    return [group[:middle], group[middle:]] if middle else []


def _read_back(passages: list[Passage], is_xml: bool) -> str:
    from tureen._soup import BeautifulSoup  # Parsing is a layer above this one.

    # As a file that starts with no declaration, so as to draw no warning.
    markup = io.StringIO(("" if is_xml else "<br>") + _joined(passages), newline="")
    return BeautifulSoup(markup, "xml" if is_xml else "html.parser").decode()
