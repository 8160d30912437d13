"""`iterparse`: read a document of any size, one record at a time."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import IO, Any, Literal, Self

from tureen import _input
from tureen._core import RecordFinder, collect_if_due, note_tree
from tureen._soup import BeautifulSoup, Features, check_on_error
from tureen.builder._base import Reader
from tureen.builder._parse import Parse
from tureen.dammit._stream import StreamDecoder
from tureen.element import Tag
from tureen.exceptions import ParseError, ParserRejectedMarkup
from tureen.filter import ElementFilter, SoupStrainer

Source = str | os.PathLike[str] | IO[bytes] | bytes | Iterable[bytes]

_CHUNK_SIZE = 64 * 1024
_MOST_ERRORS = 1000
# Taking records costs time for each open element, so with very many it is done less often.
_SHALLOW, _BYTES_PER_LEVEL = 256, 32


def iterparse(
    source: Source,
    name: Any,
    features: Features = "xml",
    *,
    attrs: Any = None,
    from_encoding: str | None = None,
    exclude_encodings: Iterable[str] | None = None,
    base_url: str | None = None,
    on_error: Literal["repair", "raise"] = "repair",
    **kwargs: Any,
) -> Records:
    """Yield each matching element of a document as a `Tag` with no parent, and forget the rest.

    A match inside a match stays inside the outer one. If the input is cut off, the whole records
    are yielded, and then `ParserRejectedMarkup` is raised.

    Args:
        source: A path (.gz, .bz2 and .xz too), a binary file, or an iterable of chunks of bytes.
        name: What `SoupStrainer` takes as a name, or an `ElementFilter`. An element is judged by
            its start tag, before its content is read.
        features: "xml", "lxml" or "html.parser".
        attrs: Conditions on attributes, as in `find_all`.
        from_encoding: As in `BeautifulSoup`, and so are the other arguments.
    """
    if isinstance(source, str) and source.lstrip().startswith("<"):
        raise TypeError("iterparse() takes a path, not markup. For markup, use BeautifulSoup().")
    if hasattr(type(source), "iter_content") or hasattr(type(source), "iter_bytes"):
        raise TypeError("For an HTTP response, pass its iter_content(65536) or iter_bytes().")
    if "parse_only" in kwargs or (attrs and isinstance(name, ElementFilter)):
        raise TypeError("iterparse() takes one filter. Put all the conditions in its `name`.")
    wanted = name if isinstance(name, ElementFilter) else SoupStrainer(name, attrs)
    if isinstance(wanted, SoupStrainer) and wanted._query.string is not None:
        raise ValueError("iterparse() cannot match by string. Test each record's text instead.")
    soup = BeautifulSoup(b"", features, from_encoding=from_encoding, **kwargs)
    check_on_error(on_error)
    if not hasattr(soup.builder, "_reader"):
        raise ValueError(
            f"The {soup.builder.NAME} builder needs the whole document at once. "
            "iterparse() works with 'xml', 'lxml' and 'html.parser'."
        )
    decoder = StreamDecoder(from_encoding, exclude_encodings, is_html=not soup.is_xml)
    return Records(source, wanted, soup, decoder, base_url, on_error == "raise")


class Records(Iterator[Tag]):
    """What `iterparse` returns: an iterator of tags, which also tells what was repaired so far."""

    def __init__(
        self,
        source: Source,
        wanted: ElementFilter,
        soup: BeautifulSoup,
        decoder: StreamDecoder,
        base_url: str | None,
        raises: bool,
    ) -> None:
        self._decoder = decoder
        parse = soup._start_parse(base_url, raises)
        self._errors = parse.errors
        if soup.is_xml:
            decoder.report = parse.report
        reader = soup.builder._reader(parse)  # type: ignore[attr-defined]
        finder = RecordFinder(parse.writer, *wanted._row_test(for_records=True))
        self._tags = _read(_chunks(source), decoder, reader, finder, parse)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Tag:
        return next(self._tags)

    def close(self) -> None:
        """Stop early, and close the file if `iterparse` opened it."""
        self._tags.close()

    @property
    def original_encoding(self) -> str | None:
        """The encoding in use. It is None while all has been ASCII."""
        return self._decoder.original_encoding

    @property
    def contains_replacement_characters(self) -> bool:
        """Whether any bad bytes have become U+FFFD."""
        return self._decoder.contains_replacement_characters

    def get_parse_errors(self) -> list[ParseError]:
        """Return the first thousand faults met so far."""
        return self._errors[:_MOST_ERRORS]


def _read(
    chunks: Generator[bytes | str, None, None],
    decoder: StreamDecoder,
    reader: Reader,
    finder: RecordFinder,
    parse: Parse,
) -> Generator[Tag, None, None]:
    failure: Exception | None = None
    head, waiting_size = b"", 0
    with closing(chunks):
        try:
            while True:
                try:
                    chunk = next(chunks)
                except StopIteration:
                    break
                except Exception as error:  # What did arrive is still handed over.
                    failure = error
                    break
                if isinstance(chunk, bytes) and len(head) < _input.LONGEST_SIGNATURE:
                    _input.refuse_compressed(head := head + chunk[: _input.LONGEST_SIGNATURE])
                reader.feed(chunk if isinstance(chunk, str) else decoder.decode(chunk))
                waiting_size += len(chunk)
                excess_depth = parse.writer.depth - _SHALLOW
                if reader.is_settled and waiting_size > excess_depth * _BYTES_PER_LEVEL:
                    waiting_size = 0
                    del parse.errors[_MOST_ERRORS:]
                    yield from finder.take_finished(parse.trim_prefixes())
                note_tree(None, 0, len(chunk))
                collect_if_due()
            reader.feed(decoder.decode(b"", is_last=True))
            is_cut = reader.end_input()
        except ParserRejectedMarkup:
            yield from finder.take_finished(parse.trim_prefixes())
            if failure is None:
                raise
            is_cut = True
    yield from finder.take_finished(parse.trim_prefixes())
    if failure is not None and not isinstance(failure, EOFError):
        raise failure
    if failure or is_cut or finder.is_inside_record:
        raise ParserRejectedMarkup(
            f"The input ends{finder.describe_place()} before the document does, so it was probably "
            f"cut off. The {finder.count:,} whole records before that point were yielded."
        ) from failure
    if parse.traits.dialect.is_xml and not finder.has_seen_element:
        raise ParserRejectedMarkup("The input has no element, so it is cut off or is not XML.")


def _chunks(source: Any) -> Generator[bytes | str, None, None]:
    if isinstance(source, str | os.PathLike):
        with _input.open_binary(source) as file:
            yield from _chunks(file)
    elif hasattr(source, "read"):
        # read1() gives what has arrived, and the last of a cut-off archive before it fails.
        read = getattr(source, "read1", source.read)
        while chunk := read(_CHUNK_SIZE):
            yield chunk
    else:
        for chunk in [source] if isinstance(source, bytes | bytearray) else source:
            if not isinstance(chunk, bytes | bytearray | memoryview | str):
                raise TypeError(f"iterparse() needs chunks of bytes, not {type(chunk).__name__}.")
            for start in range(0, len(chunk), _CHUNK_SIZE):
                piece = chunk[start : start + _CHUNK_SIZE]
                yield piece if isinstance(piece, str) else bytes(piece)
