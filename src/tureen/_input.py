"""Take what a user passes as markup, and warn of the usual mix-ups."""

import importlib
import io
import os
import re
from typing import IO, Any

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
    kind = type(source)
    # Asked of the class, as a Tag answers every name, and a response's `content` may do I/O.
    if hasattr(kind, "find_all"):
        hint = "To copy a tag use copy.copy(tag), or to parse it again pass str(tag)."
    elif hasattr(source, "status_code"):
        hint = "For an HTTP response, pass response.content."
    elif callable(getattr(source, "read", None)):
        return _read_file(source)
    elif isinstance(source, os.PathLike):
        hint = "For a path, pass open(path, 'rb')."
    else:
        hint = "Pass a str, bytes or an open file."
    shown = "None" if source is None else f"an object of type {kind.__name__}"
    raise TypeError(f"Cannot parse {shown}. {hint}")


def _read_file(file: Any) -> str | bytes:
    if not issubclass(type(file), io.IOBase):
        content = file.read()
    else:  # In pieces, so that an endless or huge file is refused before it fills memory.
        pieces, size = [file.read(_READ_SIZE)], 0
        while pieces[-1] and (size := size + len(pieces[-1])) <= MAX_INPUT_SIZE:
            pieces.append(file.read(_READ_SIZE))
        content = pieces[0][:0].join(filter(None, pieces))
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
        what, how = "a URL", "Fetch the page first, for example with requests.get(url).content"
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
    if not re.search(r"(?i)<(?:!doctype\s+)?html\b", head):
        warn(XMLParsedAsHTMLWarning.MESSAGE, XMLParsedAsHTMLWarning)
