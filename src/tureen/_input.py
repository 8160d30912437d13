"""Take what a user passes as markup, and warn of the usual mix-ups."""

import importlib
import io
import os
import re
from types import CoroutineType
from typing import IO, Any

from tureen import _response
from tureen._support import warn
from tureen.exceptions import (
    LimitExceeded,
    MarkupResemblesLocatorWarning,
    XMLParsedAsHTMLWarning,
)

MAX_INPUT_SIZE = 512 * 1024 * 1024

_LONGEST_LOCATOR = 256
_FILE_ENDINGS = (".html", ".htm", ".xml", ".xhtml", ".txt")
_COMPRESSED = {b"\x1f\x8b\x08": "gzip", b"\xfd7zXZ\0": "lzma", b"PK\x03\x04": "zipfile"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}
_COMPRESSED_STARTS = tuple(_COMPRESSED)
LONGEST_SIGNATURE = 10
_COMPRESSED_ENDINGS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_READ_SIZE = 16 * 1024 * 1024


def read_markup(source: Any) -> str | bytes:
    markup = source if isinstance(source, str | bytes) else _from_other_source(source)
    if len(markup) > MAX_INPUT_SIZE:
        raise LimitExceeded(
            f"The markup is larger than {MAX_INPUT_SIZE >> 20} MiB, which is the most that is "
            "parsed into one tree. Use tureen.iterparse() to read it a record at a time."
        )
    if isinstance(markup, str):
        return str.__str__(markup)
    refuse_compressed(markup)
    return markup


def find_decompressor(head: bytes) -> str | None:
    """The module that reads bytes which start like this, if they are compressed."""
    return next((name for start, name in _COMPRESSED.items() if head.startswith(start)), None)


def refuse_compressed(head: bytes) -> None:
    if head.startswith(_COMPRESSED_STARTS):
        module = find_decompressor(head)
        raise ValueError(f"These bytes are compressed. Open them with Python's {module} module.")


def open_binary(path: str | os.PathLike[str]) -> IO[bytes]:
    """Open a file, decompressing it if it is gzip, bzip2 or xz."""
    module = _COMPRESSED_ENDINGS.get(os.path.splitext(path)[1].lower())
    file: IO[bytes] = importlib.import_module(module or "io").open(path, "rb")
    return file


def _from_other_source(source: Any) -> str | bytes:
    if isinstance(source, bytearray | memoryview):
        return bytes(source)
    kind, is_response = type(source), _response.is_response(source)
    if is_response and (body := _response.body_of(source)) is not None:
        return body
    # Asked of the class, as a Tag answers every name.
    if hasattr(kind, "find_all"):
        hint = "To copy a tag use copy.copy(tag), or to parse it again pass str(tag)."
    elif callable(getattr(source, "read", None)):
        return _read_download(source) if is_response else _read_file(source)
    elif is_response or hasattr(source, "status_code"):
        hint = "For this kind of response, pass its bytes, such as response.content."
    elif isinstance(source, os.PathLike):
        hint = "For a path, pass open(path, 'rb')."
    else:
        hint = "Pass a str, bytes, an open file or an HTTP response."
    shown = "None" if source is None else f"an object of type {kind.__name__}"
    raise TypeError(f"Cannot parse {shown}. {hint}")


def _read_download(response: Any) -> str | bytes:
    """urllib undoes no compression, and notices a cut only if it is asked for all at once."""
    length = getattr(response, "length", None)
    is_small = isinstance(length, int) and length <= MAX_INPUT_SIZE
    body: str | bytes = response.read() if is_small else _read_file(response)
    coding = _response.header(response, "Content-Encoding").strip().lower()
    if isinstance(body, str) or coding in ("", "identity") or not body:
        return body
    if find_decompressor(body) == "gzip":
        import gzip

        return _read_file(gzip.open(io.BytesIO(body)))
    if coding == "deflate":
        import zlib

        # RFC 9110, 8.4.1.2: some servers leave out zlib's header.
        inflater = zlib.decompressobj(15 if int.from_bytes(body[:2]) % 31 == 0 else -15)
        body = inflater.decompress(body, MAX_INPUT_SIZE + 1)
        if not inflater.eof and len(body) <= MAX_INPUT_SIZE:
            raise EOFError("The response ends before its compressed body does.")
    elif coding in ("br", "compress", "zstd"):
        raise ValueError(f"This response is compressed with {coding}. Decompress its bytes first.")
    return body


def _read_file(file: Any) -> str | bytes:
    if not issubclass(type(file), io.IOBase):
        content = file.read()
    else:  # In pieces, so that an endless or huge file is refused before it fills memory.
        pieces, size = [file.read(_READ_SIZE)], 0
        while pieces[-1] and (size := size + len(pieces[-1])) <= MAX_INPUT_SIZE:
            pieces.append(file.read(_READ_SIZE))
        content = pieces[0][:0].join(filter(None, pieces))
    if isinstance(content, CoroutineType):
        content.close()
        raise TypeError("This is read asynchronously. Pass what `await response.read()` gives.")
    if not isinstance(content, str | bytes):
        raise TypeError(f"The file's read() gave {type(content).__name__}, not str or bytes.")
    return content


def warn_if_locator(markup: str | bytes) -> None:
    if len(markup) > _LONGEST_LOCATOR:
        return
    text = markup if isinstance(markup, str) else markup.decode("latin-1")
    if "<" in text or "\n" in text:
        return
    if text.startswith(("http:", "https:")) and " " not in text:
        what, how = "a URL", "Fetch the page first, for example with requests.get(url)"
    elif text.lower().endswith(_FILE_ENDINGS) and not re.search(r"[?*#&;>$|]|//|  |.{2}:|^:", text):
        what, how = "a filename", "Open the file first, with open(name, 'rb')"
    else:
        return
    warn(
        f"The markup {text!r} looks like {what}, and will be parsed as plain text. {how}, and pass "
        "that. If you do mean this text, filter out MarkupResemblesLocatorWarning.",
        MarkupResemblesLocatorWarning,
    )


def warn_if_xml(markup: str | bytes) -> None:
    """For markup that is on its way to an HTML parser. XHTML is fine."""
    if not (markup.startswith("<?xml") if isinstance(markup, str) else markup.startswith(b"<?xml")):
        return
    head = markup[:2048] if isinstance(markup, str) else markup[:2048].decode("latin-1")
    head = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", head)
    is_xml = re.match(r"(?s)<\?xml .*<[a-zA-Z]", head)
    if is_xml and not re.search(r"(?i)<(?:!doctype\s+|x)?html\b", head):
        warn(XMLParsedAsHTMLWarning.MESSAGE, XMLParsedAsHTMLWarning)
