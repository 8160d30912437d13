"""What an encoding label means, and whether some bytes bear it out."""

import codecs
import functools
import re

PYTHON_SPECIFIC_ENCODINGS = frozenset(
    {"idna", "mbcs", "oem", "palmos", "punycode", "undefined"}
    | {name.replace("-", dash) for dash in "-_"
       for name in ("raw-unicode-escape", "string-escape", "unicode-escape")}
)  # fmt: skip

# Encoding standard, 10.1.1: the GBK decoder is the gb18030 decoder.
_BROWSER_SUPERSETS = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext", "x-user-defined": "cp1252"}
# Bytes that no Western text holds, so that they are damage and not another encoding.
_NEVER_WESTERN = frozenset(b"\x81\x8d\x8f\x90\x9d\xfe\xff")
_ASCII_BYTES = bytes(range(128))


@functools.lru_cache(maxsize=256)
def find_codec(label: str) -> str | None:
    """Return the Python codec for a label, read as a browser reads it where one knows it."""
    try:
        python = codecs.lookup(label).name
        "".encode(python)  # Refuses codecs such as base64, which are not for text.
    except (LookupError, ValueError):
        python = None
    if python in ("utf-8", "utf-8-sig"):
        return "utf-8"
    if python in PYTHON_SPECIFIC_ENCODINGS:
        return None

    import webencodings

    label = label.encode("ascii", "replace").decode()
    web = webencodings.lookup(label) or webencodings.lookup((python or "").replace("_", "-"))
    # Browsers blank a page in a "replacement" encoding. We can read it.
    if web is None or web.name == "replacement":
        return python
    return _BROWSER_SUPERSETS.get(web.codec_info.name, web.codec_info.name)


def _fill_gaps(error: UnicodeError) -> tuple[str, int]:
    """Decode what the Encoding standard's tables hold and Python's lack."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    byte, after = error.object[error.start], error.start + 1
    if error.encoding == "charmap" and 0x80 <= byte <= 0x9F:
        return chr(byte), after
    if error.encoding == "gb18030" and byte == 0x80:
        return "€", after
    if error.encoding == "euc_jp" and byte == 0xAD:  # NEC's row: ①, Ⅰ, ㈱
        symbol = error.object[error.start : after + 1].decode("euc_jis_2004", "ignore")
        if not symbol.isascii():
            return symbol, after + 1
    raise error


def _fill_gaps_or_replace(error: UnicodeError) -> tuple[str, int]:
    try:
        return _fill_gaps(error)
    except UnicodeDecodeError as bad:
        # A cut character must not take the markup that follows with it.
        cut = re.match(rb"(?s).[\x80-\xff]*", bad.object[bad.start : bad.end])
        whole = bad.encoding.startswith("utf") or cut is None
        return "\ufffd", bad.end if whole or cut is None else bad.start + cut.end()


codecs.register_error("tureen.strict", _fill_gaps)
codecs.register_error("tureen.replace", _fill_gaps_or_replace)


def lossy_errors(codec: str) -> str:
    """The name of the error handler that turns each bad sequence into U+FFFD."""
    return "replace" if codec.startswith("utf") else "tureen.replace"


def decode(data: bytes, codec: str) -> tuple[str, bool] | None:
    """Return the text and whether any was replaced, or None if the bytes contradict `codec`."""
    try:
        return data.decode(codec, "tureen.strict"), False
    except UnicodeError:
        pass
    # Not final: a cut in mid-character is no evidence against the encoding.
    try:
        text = codecs.getincrementaldecoder(codec)("replace").decode(data)
    except UnicodeError:
        return None
    if not _damage_is_slight(data, text, codec):
        return None
    return data.decode(codec, lossy_errors(codec)), True


def _damage_is_slight(data: bytes, text: str, codec: str) -> bool:
    replaced = text.count("\ufffd")
    if codec.startswith(("utf-16", "utf-32")):
        return replaced * 20 <= max(len(text), 20)
    good = count_non_ascii(text) - replaced
    if codec != "utf-8":
        return replaced <= max(good // 20, min(good, 2))
    written = data.count("\ufffd".encode())
    # Other encodings rarely form valid UTF-8 by chance, so a simple majority is enough.
    if replaced - written <= good + written:
        return True
    return replaced <= 8 and _NEVER_WESTERN.issuperset(data.translate(None, _ASCII_BYTES))


def count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def utf8_contradicts(data: bytes, codec: str) -> bool:
    """Whether bytes labelled with a legacy encoding are plainly UTF-8."""
    if codec.startswith("utf") or data.isascii():
        return False
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    good = count_non_ascii(text) - bad
    if not is_multibyte(codec):
        return good >= max(1, 2 * bad)
    # A few double-byte characters can be valid two-byte UTF-8 by chance.
    return good >= 10 * bad and (good >= 4 or max(text) >= "\u0800" or not decode(data, codec))


def is_multibyte(codec: str) -> bool:
    return codec.startswith(("gb", "big5", "euc", "cp932", "cp949", "cp950", "shift_jis"))


def reads_ascii(codec: str) -> bool:
    """Whether ASCII markup means the same in this codec, as it must if a label was read so."""
    sample = b"<?xml a='+\\'?>"
    return sample.decode(codec, "replace") == sample.decode("ascii")
