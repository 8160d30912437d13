"""Read an HTTP response by its shape, so that no HTTP library is imported."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any, Protocol

# RFC 9110, 5.6.6. A comma parts two headers that the library has joined.
_PARAMETER = r""";\s*([^\s;,=]+)\s*=\s*("(?:\\.|[^"\\])*"?|[^;,]*)"""


class URL(Protocol):
    """An address that `str()` spells, such as an `httpx.URL`."""

    @property
    def scheme(self) -> str: ...
    @property
    def host(self) -> str | None: ...


class _Headers(Protocol):
    def get(self, name: str, /) -> object: ...


class _Located(Protocol):
    @property
    def url(self) -> str | URL | None: ...
    @property
    def headers(self) -> _Headers: ...


class _WithContent(_Located, Protocol):
    @property
    def content(self) -> bytes: ...


class _WithBody(_Located, Protocol):
    @property
    def body(self) -> bytes: ...


class _Readable(_Located, Protocol):
    def read(self) -> bytes: ...


#: A response of requests or httpx, of Scrapy, or of urllib.
Response = _WithContent | _WithBody | _Readable


def is_response(source: object) -> bool:
    """A Tag answers every name. An uploaded file has headers too, but no status."""
    if hasattr(type(source), "find_all") or not hasattr(source, "headers"):
        return False
    return hasattr(source, "status_code") or hasattr(source, "status")


def body_of(response: Any) -> bytes | None:
    """The body, decompressed. None if the response is to be read as a file, as urllib's is."""
    if hasattr(type(response), "aread"):  # httpx leaves a stream unread.
        if response.is_stream_consumed or hasattr(response.stream, "__iter__"):
            return bytes(response.read())
        raise TypeError("This response has not been read. Call `await response.aread()` first.")
    for name in ("content", "body", "data"):
        body = getattr(response, name, None)
        if isinstance(body, bytes):
            return body
    return None


def header(response: Any, name: str) -> str:
    value = response.headers.get(name)
    return value.decode("latin-1") if isinstance(value, bytes) else str(value or "")


def charset_of(response: Any) -> str | None:
    """What the header states. The libraries' own `encoding` is made up when it states none."""
    for name, value in re.findall(_PARAMETER, header(response, "Content-Type")):
        if name.lower() == "charset" and (label := str(value).strip("\"' \t").lower()):
            return label
    return None


def url_of(response: Any) -> str | None:
    """The address after any redirects, without the password that every link would inherit."""
    with suppress(RuntimeError):  # httpx has none for a response that a program made.
        url = str(getattr(response, "url", None) or "")
        if "://" in url:
            return re.sub(r"\A([^/]*//)[^/?#]*@", r"\1", url)
    return None
