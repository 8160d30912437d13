"""`iterparse` and `aiterparse`: read a document of any size, one record at a time."""

from __future__ import annotations

import os
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Generator,
    Iterable,
    Iterator,
)
from contextlib import aclosing, closing
from typing import IO, Any, Literal

from tureen import _input
from tureen._core import RecordFinder, collect_if_due, note_tree
from tureen._response import URL
from tureen._soup import BeautifulSoup, Features, check_on_error
from tureen._support import warn
from tureen.builder._base import Reader
from tureen.dammit._codecs import find_codec
from tureen.dammit._stream import StreamDecoder
from tureen.element import Tag
from tureen.exceptions import ParseError, ParserRejectedMarkup, UnusualUsageWarning
from tureen.filter import ElementFilter, SoupStrainer

Input = str | os.PathLike[str] | IO[bytes] | bytes | Iterable[bytes]

_CHUNK_SIZE = 64 * 1024
_MOST_ERRORS = 1000
# Taking records costs time for each open element, so with very many it is done less often.
_SHALLOW, _BYTES_PER_LEVEL = 256, 32


def iterparse(
    source: Input,
    name: Any,
    features: Features = "xml",
    *,
    attrs: Any = None,
    from_encoding: str | None = None,
    exclude_encodings: Iterable[str] | None = None,
    base_url: str | URL | None = None,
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
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        raise TypeError("iterparse() takes a path, not a URL. Pass urllib.request.urlopen(url).")
    if hasattr(type(source), "iter_content") or hasattr(type(source), "iter_bytes"):
        raise TypeError("For an HTTP response, pass its iter_content(65536) or iter_bytes().")
    if isinstance(source, AsyncIterable) and not isinstance(source, Iterable):
        raise TypeError("For chunks that arrive asynchronously, use `async for` and aiterparse().")
    stream = _Stream(
        name, features, attrs, from_encoding, exclude_encodings, base_url, on_error, kwargs
    )
    return Records(stream, source)


def aiterparse(
    chunks: AsyncIterable[bytes],
    name: Any,
    features: Features = "xml",
    *,
    attrs: Any = None,
    from_encoding: str | None = None,
    exclude_encodings: Iterable[str] | None = None,
    base_url: str | URL | None = None,
    on_error: Literal["repair", "raise"] = "repair",
    **kwargs: Any,
) -> AsyncRecords:
    """`iterparse` for `async for`.

    Args:
        chunks: An async iterable of bytes, such as `response.aiter_bytes()` in httpx, or
            `response.content.iter_any()` in aiohttp.
        name: As in `iterparse`, and so are the other arguments.
    """
    if not isinstance(chunks, AsyncIterable):
        raise TypeError(
            f"aiterparse() takes an async iterable of bytes, such as response.aiter_bytes(), not "
            f"{type(chunks).__name__}. For a path, a file or a list, use iterparse()."
        )
    stream = _Stream(
        name, features, attrs, from_encoding, exclude_encodings, base_url, on_error, kwargs
    )
    return AsyncRecords(stream, chunks)


class _Stream:
    """Is given chunks, and gives records. It does no I/O."""

    def __init__(
        self,
        name: Any,
        features: Features,
        attrs: Any,
        encoding: str | None,
        excluded: Iterable[str] | None,
        base_url: str | URL | None,
        on_error: str,
        options: dict[str, Any],
    ) -> None:
        if "parse_only" in options or (attrs and isinstance(name, ElementFilter)):
            raise TypeError("A stream takes one filter. Put all the conditions in `name`.")
        if options.get("keep_source"):
            raise ValueError("A stream forgets its source. For keep_source, use BeautifulSoup().")
        wanted = name if isinstance(name, ElementFilter) else SoupStrainer(name, attrs)
        if isinstance(wanted, SoupStrainer) and wanted._query.string is not None:
            raise ValueError("A stream cannot match by string. Test each record's text instead.")
        if encoding and not find_codec(encoding):
            warn(
                f"from_encoding={encoding!r} names no encoding, and is ignored.",
                UnusualUsageWarning,
            )
        soup = BeautifulSoup(b"", features, **options)
        check_on_error(on_error)
        if not hasattr(soup.builder, "_reader"):
            raise ValueError(
                f"The {soup.builder.NAME} builder needs the whole document at once. "
                "Streaming works with 'xml', 'lxml' and 'html.parser'."
            )
        self.decoder = StreamDecoder(encoding, excluded, is_html=not soup.is_xml)
        self.parse = soup._start_parse(base_url, on_error == "raise")
        if soup.is_xml:
            self.decoder.report = self.parse.report
        self._reader: Reader = soup.builder._reader(self.parse)
        self._finder = RecordFinder(self.parse.writer, *wanted._row_test(for_records=True))
        self._head, self._waiting_size = b"", 0
        #: What the source raised. It waits until all that did arrive has been handed over.
        self.failure: Exception | None = None

    def feed(self, chunk: bytes | str) -> Iterator[Tag]:
        if isinstance(chunk, str):
            if self._head:  # It would overtake the bytes that the decoder is holding.
                raise TypeError("A stream needs chunks of bytes, but a str came after them.")
        elif len(self._head) < _input.LONGEST_SIGNATURE:
            self._head += chunk[: _input.LONGEST_SIGNATURE]
            _input.refuse_compressed(self._head)
        try:
            self._reader.feed(chunk if isinstance(chunk, str) else self.decoder.decode(chunk))
        except ParserRejectedMarkup:
            yield from self._take()
            raise
        self._waiting_size += len(chunk)
        excess_depth = self.parse.writer.depth - _SHALLOW
        if self._reader.is_settled and self._waiting_size > excess_depth * _BYTES_PER_LEVEL:
            self._waiting_size = 0
            del self.parse.errors[_MOST_ERRORS:]
            yield from self._take()
        note_tree(None, 0, len(chunk))
        collect_if_due()

    def finish(self) -> Iterator[Tag]:
        finder, failure = self._finder, self.failure
        try:
            self._reader.feed(self.decoder.decode(b"", is_last=True))
            is_cut = self._reader.end_input()
        except ParserRejectedMarkup:
            if failure is None:
                yield from self._take()
                raise
            is_cut = True
        yield from self._take()
        if failure is not None and not isinstance(failure, EOFError):
            raise failure
        if failure or is_cut or finder.is_inside_record:
            raise ParserRejectedMarkup(
                f"The input ends{finder.describe_place()} before the document does, so it was "
                f"probably cut off. The {finder.count:,} whole records before that point were "
                "yielded."
            ) from failure
        if self.parse.traits.dialect.is_xml and not finder.has_seen_element:
            raise ParserRejectedMarkup("The input has no element, so it is cut off or is not XML.")

    def _take(self) -> Iterator[Tag]:
        return self._finder.take_finished(self.parse.trim_prefixes())


class _Reporting:
    _stream: _Stream

    @property
    def original_encoding(self) -> str | None:
        """The encoding in use. It is None while all has been ASCII."""
        return self._stream.decoder.original_encoding

    @property
    def contains_replacement_characters(self) -> bool:
        """Whether any bad bytes have become U+FFFD."""
        return self._stream.decoder.contains_replacement_characters

    def get_parse_errors(self) -> list[ParseError]:
        """Return the first thousand faults met so far."""
        return self._stream.parse.errors[:_MOST_ERRORS]


class Records(_Reporting, Iterator[Tag]):
    """What `iterparse` returns: an iterator of tags, which also tells what was repaired so far."""

    def __init__(self, stream: _Stream, source: Input) -> None:
        def arrivals() -> Generator[bytes | str, None, None]:
            try:
                yield from _chunks(source)
            except Exception as error:
                stream.failure = error

        def tags() -> Generator[Tag, None, None]:
            with closing(arrivals()) as chunks:
                for chunk in chunks:
                    yield from stream.feed(chunk)
            yield from stream.finish()

        self._stream, self._tags = stream, tags()

    def __next__(self) -> Tag:
        return next(self._tags)

    def close(self) -> None:
        """Stop early, and close the file if `iterparse` opened it."""
        self._tags.close()


class AsyncRecords(_Reporting, AsyncIterator[Tag]):
    """What `aiterparse` returns: `Records` for `async for`."""

    def __init__(self, stream: _Stream, source: AsyncIterable[bytes]) -> None:
        async def arrivals() -> AsyncGenerator[bytes | str, None]:
            try:
                async for chunk in source:
                    for piece in _pieces(chunk):
                        yield piece
            except Exception as error:
                stream.failure = error

        async def tags() -> AsyncGenerator[Tag, None]:
            async with aclosing(arrivals()) as chunks:
                async for chunk in chunks:
                    for tag in stream.feed(chunk):
                        yield tag
            for tag in stream.finish():
                yield tag

        self._stream, self._tags = stream, tags()

    async def __anext__(self) -> Tag:
        return await anext(self._tags)

    async def aclose(self) -> None:
        """Stop early. The source is yours to close."""
        await self._tags.aclose()


def _chunks(source: Any) -> Iterator[bytes | str]:
    if isinstance(source, str | os.PathLike):
        with _input.open_binary(source) as file:
            yield from _chunks(file)
    elif hasattr(source, "read"):
        # read1() gives what has arrived, and the last of a cut-off archive before it fails.
        read = getattr(source, "read1", source.read)
        while chunk := read(_CHUNK_SIZE):
            yield chunk
    else:
        for chunk in [source] if isinstance(source, bytes | bytearray | memoryview) else source:
            yield from _pieces(chunk)


def _pieces(chunk: object) -> Iterator[bytes | str]:
    if not isinstance(chunk, bytes | bytearray | memoryview | str):
        raise TypeError(f"A stream needs chunks of bytes, not {type(chunk).__name__}.")
    for start in range(0, len(chunk), _CHUNK_SIZE):
        piece = chunk[start : start + _CHUNK_SIZE]
        yield piece if isinstance(piece, str) else bytes(piece)
