"""Find what a document says of its own encoding: a byte-order mark, or a declaration."""

import codecs
import re

from tureen.dammit._codecs import find_codec

# UTF-32LE's mark begins with UTF-16LE's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32le"),
    (codecs.BOM_UTF32_BE, "utf-32be"),
    (codecs.BOM_UTF16_LE, "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16be"),
)
_WIDE_ENCODINGS = ("utf-32le", "utf-32be", "utf-16le", "utf-16be")
_EBCDIC_DECLARATION = "<?xml".encode("cp037")

_XML_DECLARATION = rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']\s*([^"'>\s]+)\s*["']"""
_INSIDE_TAG = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])))*+"""
# The parser would see no <meta> in these.
_TEXT_ONLY = b"|".join(
    rb"<%b[\s>].*?(?:</%b|\Z)" % (name, name)
    for name in (b"script", b"style", b"textarea", b"title")
)
# HTML, 13.2.3.2: step over comments and other tags to the next <meta>.
_NEXT_META = (
    rb"(?is)(?:[^<]++|<!(?=--).*?-->|%b|<(?!meta[\s/])/?[a-z]%b>|<(?!!--)[!/?][^>]*+>"
    rb"|<(?![a-z!/?]))*+<meta[\s/](?P<attributes>%b)>" % (_TEXT_ONLY, _INSIDE_TAG, _INSIDE_TAG)
)
_ATTRIBUTE = rb"""([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?"""
_CHARSET_IN_CONTENT = rb"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))"""


def strip_byte_order_mark(data: bytes) -> tuple[bytes, str | None]:
    for mark, label in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data[len(mark) :], label
    return data, None


def sniff_wide_encoding(data: bytes) -> str | None:
    """Recognise UTF-16 and UTF-32 with no mark by how the first `<` is spelt (XML, appendix F)."""
    head = data[:256]
    if b"\0" not in head:
        return None
    for label in _WIDE_ENCODINGS:
        if re.match(r"\s*<[!?/\w]", head.decode(label, "replace"), re.ASCII):
            return label
    return None


def sniff_ebcdic(data: bytes) -> str | None:
    if not data.startswith(_EBCDIC_DECLARATION):
        return None
    return find_declaration(data[:256].decode("cp037").encode(), is_html=False) or "cp037"


def find_declaration(data: bytes, is_html: bool) -> str | None:
    """Return the declared label in lower case. In HTML a <meta> outranks an XML declaration."""
    if is_html and (label := _find_meta_charset(data)):
        return label
    declared = re.match(_XML_DECLARATION, data, re.IGNORECASE)
    return _as_label(declared[1]) if declared else None


def _find_meta_charset(data: bytes) -> str | None:
    """Return the first label that names an encoding, or failing that the first label."""
    unknown, position, next_meta = None, 0, re.compile(_NEXT_META)
    while meta := next_meta.match(data, position):
        position = meta.end()
        label = _label_in_meta(meta["attributes"].lower())
        if label and find_codec(label):
            return label
        unknown = unknown or label
    return unknown


def _label_in_meta(source: bytes) -> str | None:
    if b"charset" not in source:
        return None
    pairs = reversed(re.findall(_ATTRIBUTE, source))  # The first of two duplicates counts.
    attributes = {name: b"".join(value) for name, *value in pairs}
    if b"charset" in attributes:
        return _as_label(attributes[b"charset"])
    if attributes.get(b"http-equiv") != b"content-type":
        return None
    found = re.search(_CHARSET_IN_CONTENT, attributes.get(b"content", b""))
    return _as_label(b"".join(found.groups(b""))) if found else None


def _as_label(raw: bytes) -> str:
    return raw.decode("ascii", "replace").strip().rstrip("/").lower()
