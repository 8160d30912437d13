"""What an encoding label means, and how to decode as the Encoding standard does."""

import codecs
import functools
import re

PYTHON_SPECIFIC_ENCODINGS = frozenset(
    {"idna", "mbcs", "oem", "palmos", "punycode", "undefined"}
    | {name.replace("-", dash) for dash in "-_"
       for name in ("raw-unicode-escape", "string-escape", "unicode-escape")}
)  # fmt: skip

_WINDOWS = r"(?i)^win(?:dows)?(?=-?125)"
# Encoding standard, 10.1.1: the GBK decoder is the gb18030 decoder.
_BROWSER_SUPERSETS = {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext", "x-user-defined": "cp1252"}
# The standard's JIS X 0208 is Microsoft's, which reads six signs otherwise than Python's does.
_JIS_SIGNS = dict(zip("〜‖−¢£¬", "～∥－￠￡￢", strict=True))
_MISREAD = {
    "euc_jp": _JIS_SIGNS,
    "iso2022_jp_ext": _JIS_SIGNS,
    "koi8-u": {"╝": "ў", "╬": "Ў"},  # The standard's has Belarusian's letters too.
    "cp932": dict.fromkeys("\uf8f0\uf8f1\uf8f2\uf8f3", "\ufffd"),  # Bytes that Shift_JIS lacks.
}
# Its Big5 is Hong Kong's, but for the rows of signs, which are Microsoft's.
_BIG5_TEXT_AND_SIGNS = rb"(?s)((?:[^\x81-\xfe]++|(?!%b)..?)*+)((?:%b)*+)" % (
    (rb"[\xa1\xa2][@-~\xa1-\xfe]",) * 2
)
# How much one error takes. It leaves an ASCII byte, unless that is half of a Hong Kong character.
_BAD_SEQUENCE = {
    "big5hkscs": rb"[\x87-\xfe][@-~]|[\x81-\xfe][\x80-\xff]",
    "cp932": rb"[\x81-\x9f\xe0-\xfc][\x80-\xff]",
    "cp949": rb"[\x81-\xfe][\x80-\xff]",
    "euc_jp": rb"(?:\x8f[\xa1-\xfe]|[\x8e\x8f\xa1-\xfe])[\x80-\xff]",
    "gb18030": rb"(?:[\x81-\xfe][0-9]){2}|[\x81-\xfe]\xff",
    "iso2022_jp_ext": rb"[!-~]{2}",
}


def _python_codec(label: str) -> str | None:
    try:
        # Python 3.15 warns of a name that is not ASCII, and a page's label may be anything.
        name = codecs.lookup(label.encode("ascii", "replace").decode()).name
        "".encode(name)  # Refuses codecs such as base64, which are not for text.
    except (LookupError, ValueError):
        return None
    return name


def python_name(label: str) -> str:
    """One name for all the labels that Python takes for the same codec."""
    return _python_codec(label) or label.lower()


def writing_label(label: str) -> str:
    """A name that Python knows, for an `original_encoding`."""
    is_known = label.isascii() and _python_codec(label)
    return label if is_known else find_codec(label) or label


@functools.lru_cache(maxsize=256)
def find_codec(label: str) -> str | None:
    """Return the Python codec for a label, read as a browser reads it where one knows it."""
    if '"' in label or "'" in label:  # Python would overlook the mark, and a browser does not.
        return None
    # People also write "cp-866", "latin-2" and "win-1251".
    python = _python_codec(label) or _python_codec(re.sub(_WINDOWS, "cp", label).replace("-", ""))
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


def decode(data: bytes, codec: str, errors: str = "tureen.strict") -> str:
    """Decode as a browser does. `errors` may also be "tureen.replace"."""
    if codec.startswith("utf"):  # Python's own handlers are right for these, and quicker.
        return data.decode(codec, errors.removeprefix("tureen."))
    if codec == "big5hkscs":
        parts = re.findall(_BIG5_TEXT_AND_SIGNS, data)
        return "".join(text.decode(codec, errors) + signs.decode("cp950") for text, signs in parts)
    if codec == "cp1255":  # Python lacks one vowel point.
        return "\u05ba".join(part.decode(codec, errors) for part in data.split(b"\xca"))
    if codec == "euc_jp":  # Python reads JIS X 0212's wide tilde as ASCII's.
        data = data.replace(b"\x8f\xa2\xb7", b"\xa1\xc1")
    return correct(data.decode(codec, errors), codec)


def correct(text: str, codec: str) -> str:
    """Put right the characters that Python's codec reads otherwise than the standard."""
    for wrong, right in _MISREAD.get(codec, {}).items():
        text = text.replace(wrong, right)
    return text


def _fill_gap(error: UnicodeError) -> tuple[str, int]:
    """Decode what the standard's indexes hold and Python's codec lacks."""
    if isinstance(error, UnicodeDecodeError):
        pair = error.object[error.start : error.start + 2]
        if error.encoding == "charmap" and 0x80 <= pair[0] <= 0x9F:
            return chr(pair[0]), error.start + 1
        if error.encoding == "gb18030" and pair[0] == 0x80:
            return "€", error.start + 1
        if len(pair) == 2 and (character := _vendors_character(error.encoding, *pair)):
            return character, error.start + 2
    raise error


def _vendors_character(codec: str, lead: int, trail: int) -> str:
    """The characters that NEC, IBM and Microsoft added, such as ①, 髙 and €."""
    if codec == "big5hkscs" and lead == 0xA3 and 0xC0 <= trail <= 0xE1:
        return {0xE0: "␡", 0xE1: "€"}.get(trail) or chr(ord("␀") + trail - 0xC0)
    first = {"euc_jp": 0xA1, "iso2022_jp_ext": 0x21}.get(codec)
    if first is None or not (0 <= lead - first < 94 and 0 <= trail - first < 94):
        return ""
    # Shift_JIS spells the same index another way (12.3.2).
    lead, trail = divmod((lead - first) * 94 + trail - first, 188)
    pair = lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)
    try:
        return bytes(pair).decode("cp932")
    except UnicodeDecodeError:
        return ""


def _fill_gap_or_replace(error: UnicodeError) -> tuple[str, int]:
    try:
        return _fill_gap(error)
    except UnicodeDecodeError as bad:
        if bad.encoding.startswith("utf"):
            return "\ufffd", bad.end
        found = re.match(
            _BAD_SEQUENCE.get(bad.encoding, b""), bad.object[bad.start : bad.start + 4]
        )
        return "\ufffd", bad.start + max(found.end() if found else 0, 1)


codecs.register_error("tureen.strict", _fill_gap)
codecs.register_error("tureen.replace", _fill_gap_or_replace)


def is_wide(codec: str) -> bool:
    return codec.startswith(("utf-16", "utf-32"))


def is_multibyte(codec: str) -> bool:
    return codec.startswith(("gb", "big5", "euc", "cp932", "cp949", "cp950", "shift_jis", "johab"))


@functools.lru_cache(maxsize=256)
def reads_ascii(codec: str) -> bool:
    """Whether ASCII markup means the same in this codec, as it must if a label was read so."""
    sample = b"<?xml a='+\\'?>"
    return sample.decode(codec, "replace") == sample.decode("ascii")
