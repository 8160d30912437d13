"""Find what a document says of its own encoding: a byte-order mark, or a declaration."""

import codecs
import re

from tureen.dammit._codecs import find_codec
from tureen.dammit._sample import without_code

# UTF-32LE's mark begins with UTF-16LE's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32le"),
    (codecs.BOM_UTF32_BE, "utf-32be"),
    (codecs.BOM_UTF16_LE, "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16be"),
)
_WIDE_ENCODINGS = ("utf-32le", "utf-32be", "utf-16le", "utf-16be")
_WIDE_START = r"[\t\n\r -~]{4}|[\t\n\r ]*<(?:[!-~]|\w[^\0>]*>)"
_EBCDIC_STARTS = tuple(start.encode("cp037") for start in ("<?xm", "<!DO", "<!do", "<HTM", "<htm"))
_MOST_UNKNOWN_LABELS = 16

_XML_DECLARATION = re.compile(rb"""(?i)\s*<\?xml[^>]*?\sencoding\s*=\s*["']\s*([^"'>\s]+)\s*["']""")
_INSIDE_TAG = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])))*+"""
# The parser would see no <meta> in these.
_TEXT_ONLY = b"|".join(
    rb"<%b[\s>](?:[^<]++|<(?!/%b))*+" % (name, name)
    for name in (b"script", b"style", b"textarea", b"title")
)
# HTML, 13.2.3.2: step over comments and other tags to the next <meta>.
_NEXT_META, _NEXT_IN_PRESCAN = (
    rb"(?is)(?:[^<]++|<!(?=--).*?-->|%b<(?!meta[\s/])/?[a-z]%b>|<(?!!--)[!/?][^>]*+>"
    rb"|<(?![a-z!/?]))*+<meta[\s/](?P<attributes>%b)>" % (skipped, _INSIDE_TAG, _INSIDE_TAG)
    for skipped in (_TEXT_ONLY + b"|", b"")
)
PRESCAN_SIZE = 1024
_ATTRIBUTE = rb"""([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?"""
_CHARSET_IN_CONTENT = rb"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))"""
_MISPLACED = (
    rb"""(?i)<\s*(?:meta|\?\s*xml)[^<>]{0,256}?(?:charset(?:["']?\s+content)?|encoding)\s*[=:]"""
    rb"""(?:[\s"'\\]|&quot;)*+([\w.:-]++)(?!/\w)"""
)
_MISPLACED_HEAD_SIZE = 16 * 1024


def strip_byte_order_mark(data: bytes) -> tuple[bytes, str | None]:
    for mark, label in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            # A tool that adds a mark does not always look for one first.
            size = len(mark)
            while data.startswith(mark, size):
                size += len(mark)
            return data[size:], label
    return data, None


def sniff_wide_encoding(data: bytes) -> str | None:
    """Recognise UTF-16 and UTF-32 with no mark by how the start is spelt (XML, appendix F)."""
    head = data[:256]
    if b"\0" not in head:
        return None
    texts = {label: head.decode(label, "replace") for label in _WIDE_ENCODINGS}
    for label, text in texts.items():
        if re.match(_WIDE_START, text):
            return label
    # Words of another script come first. Then the bytes of most spaces must make whole characters.
    least = max((head.count(b" ") + head.count(b"\n")) / 2, 1)
    return next((label for label, t in texts.items() if t.count(" ") + t.count("\n") > least), None)


def sniff_ebcdic(data: bytes) -> str | None:
    if not data.startswith(_EBCDIC_STARTS):
        return None
    # The Turkish code page alone has moved the quotation mark.
    head = data[:256].replace(b"\xfc", b"\x7f").decode("cp037").replace("\x85", "\n")
    label = find_declaration(head.encode(), is_html=False) or ""
    codec = find_codec(label)
    return label if codec and data[:4].decode(codec, "replace") == "<?xm" else "cp037"


def head_size(size: int, is_html: bool) -> int:
    """How much of a document to search for its declaration."""
    return max(16 * 1024, size // 20) if is_html else 2048


def find_declaration(data: bytes, is_html: bool) -> str | None:
    """Return the declared label in lower case. In HTML a <meta> outranks an XML declaration."""
    # `find` takes half the time of `in`, which first tries its operand as a number.
    if is_html and (data.find(b"charset") >= 0 or data.lower().find(b"charset") >= 0):
        # A browser first looks at the top, even in scripts, but a true <meta> changes its mind.
        label = _find_meta_charset(data, _NEXT_META)
        if label := label or _find_meta_charset(data[:PRESCAN_SIZE], _NEXT_IN_PRESCAN):
            return label
    declared = _XML_DECLARATION.match(data)
    return _as_label(declared[1]) if declared else None


def find_misplaced_declaration(data: bytes) -> str | None:
    """Return the label in a misspelt <meta> or a late XML declaration. A browser ignores both."""
    found = re.search(_MISPLACED, without_code(data[:_MISPLACED_HEAD_SIZE]))
    return _as_label(found[1]) if found else None


def _find_meta_charset(data: bytes, pattern: bytes) -> str | None:
    """Return the first label that names an encoding, or failing that the first label."""
    unknown: list[str] = []
    position, next_meta = 0, re.compile(pattern)
    # Python searches the disk for each name that it does not know.
    while len(unknown) < _MOST_UNKNOWN_LABELS and (meta := next_meta.match(data, position)):
        position = meta.end()
        if label := _label_in_meta(meta["attributes"].lower()):
            if find_codec(label):
                return label
            unknown.append(label)
    return unknown[0] if unknown else None


def _label_in_meta(source: bytes) -> str | None:
    if b"charset" not in source:
        return None
    if source in (b'charset="utf-8"', b'charset="utf-8"/', b'charset="utf-8" /'):
        return "utf-8"
    pairs = reversed(re.findall(_ATTRIBUTE, source))  # The first of two duplicates counts.
    attributes = {name: b"".join(value) for name, *value in pairs}
    if b"charset" in attributes:
        return _as_label(attributes[b"charset"])
    if attributes.get(b"http-equiv") != b"content-type":
        return None
    found = re.search(_CHARSET_IN_CONTENT, attributes.get(b"content", b""))
    return _as_label(b"".join(found.groups(b""))) if found else None


def _as_label(raw: bytes) -> str:
    return raw.decode("ascii", "replace").strip().rstrip("/;").lower()
