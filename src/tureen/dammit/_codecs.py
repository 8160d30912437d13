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
ASCII_BYTES = bytes(range(128))
# Python reads the bytes that Shift_JIS leaves out as these private characters.
CP932_BAD_BYTES = "\uf8f0\uf8f1\uf8f2\uf8f3"
_LIKELY_IN_UTF8 = r"(?<![^\0-\x7f])[\xa0-\u017f\u2010-\u2122]++(?![^\0-\x7f])"
_FEW = 8
_ENOUGH_TO_JUDGE = 16 * 1024


@functools.lru_cache(maxsize=256)
def find_codec(label: str) -> str | None:
    """Return the Python codec for a label, read as a browser reads it where one knows it."""
    if '"' in label or "'" in label:  # Python would overlook the mark, and a browser does not.
        return None
    try:
        python = codecs.lookup(label).name
        "".encode(python)  # Refuses codecs such as base64, which are not for text.
    except (LookupError, ValueError):
        python = None
    if python in ("utf-8", "utf-8-sig"):
        return "utf-8"
    if python in PYTHON_SPECIFIC_ENCODINGS or python == "charmap":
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
    if error.encoding == "big5hkscs":  # Microsoft's additions: €, 碁
        symbol = error.object[error.start : after + 1].decode("cp950", "ignore")
        if not symbol.isascii():
            return symbol, after + 1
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
        text = data.decode(codec, "tureen.strict")
    except UnicodeError:
        return (decode_lossily(data, codec), True) if _damage_is_slight(data, codec) else None
    if codec == "cp932" and any(map(text.__contains__, CP932_BAD_BYTES)):
        return decode_lossily(data, codec), True
    return text, False


def decode_lossily(data: bytes, codec: str) -> str:
    text = data.decode(codec, lossy_errors(codec))
    return re.sub(f"[{CP932_BAD_BYTES}]", "\ufffd", text) if codec == "cp932" else text


def _damage_is_slight(data: bytes, codec: str) -> bool:
    # Not final: a cut in mid-character is no evidence against the encoding.
    try:
        text = codecs.getincrementaldecoder(codec)("replace").decode(data)
    except UnicodeError:
        return False
    if codec == "utf-8":
        return _is_mostly_utf8(data, text) or _is_scrap_of_utf8(data, text)
    bad = text.count("\ufffd")
    if is_wide(codec):
        return bad <= max(len(text) // 20, 2)
    good = _count_non_ascii(text) - bad
    return bad <= max(good // 20, min(good // 3, _FEW), min(good, 2))


def _count_utf8(data: bytes, text: str) -> tuple[int, int]:
    """How many non-ASCII characters were read, and how many bad sequences."""
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    return _count_non_ascii(text) - bad, bad


def count_high_bytes(data: bytes) -> int:
    return len(data.translate(None, ASCII_BYTES))


def _count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _is_mostly_utf8(data: bytes, text: str) -> bool:
    """Other encodings form valid UTF-8 by chance only here and there, amid bad bytes."""
    good, bad = _count_utf8(data, text)
    if 2 * bad <= good or not good:
        return 2 * bad <= good
    # Chance gives the letters of any script. These are what a Western text would hold.
    likely = len(re.findall(_LIKELY_IN_UTF8, text))
    return bad <= 4 * likely + 4 if likely else good >= max(bad, _FEW)


def _is_scrap_of_utf8(data: bytes, text: str) -> bool:
    """With too little to count, the bad bytes must be no letters, or as few as one."""
    good, bad = _count_utf8(data, text)
    if bad > _FEW:
        return False
    if good == bad == 1 and not re.search("[^\0-\x7f]{2}", text):
        return True
    strays = re.findall("[\udc80-\udcff]", data.decode("utf-8", "surrogateescape"))
    return all(ord(stray) - 0xDC00 in _NEVER_WESTERN for stray in strays)


def utf8_contradicts(data: bytes, codec: str) -> bool:
    """Whether bytes labelled with a legacy encoding are plainly UTF-8."""
    if codec.startswith("utf") or data.isascii():
        return False
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as first:
        # A page that is rightly labelled soon shows it, and need not be read to its end.
        # One or two bad bytes show nothing, as they may be strays.
        end = first.start + _ENOUGH_TO_JUDGE
        if count_high_bytes(data[first.start : end]) > 2:
            data = data[:end]
        text = codecs.utf_8_decode(data, "replace", False)[0]
    good, bad = _count_utf8(data, text)
    if not is_multibyte(codec):
        return good > 0 and _is_mostly_utf8(data, text)
    # A few double-byte characters can be valid two-byte UTF-8 by chance.
    if not good or good < 4 * bad:
        return False
    return good >= _FEW or (not bad and (max(text) >= "\u0800" or not decode(data, codec)))


def is_wide(codec: str) -> bool:
    return codec.startswith(("utf-16", "utf-32"))


def is_multibyte(codec: str) -> bool:
    return codec.startswith(("gb", "big5", "euc", "cp932", "cp949", "cp950", "shift_jis"))


@functools.lru_cache(maxsize=256)
def reads_ascii(codec: str) -> bool:
    """Whether ASCII markup means the same in this codec, as it must if a label was read so."""
    sample = b"<?xml a='+\\'?>"
    return sample.decode(codec, "replace") == sample.decode("ascii")
