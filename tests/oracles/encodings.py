"""Check encoding detection and XML repair against other projects' data.

Usage: python tests/oracles/encodings.py FOLDER [CHARDET_TESTS]

FOLDER holds `feeds/` (feedparser's tests), `html5lib-tests/`, `encoding-indexes/` (the Encoding
standard's, gzipped) and `pages/` (gzipped UTF-8 pages). CHARDET_TESTS is `tests/` from the source
distribution of chardet 5.2.0, which has real files in a folder for each encoding.
"""

import codecs
import gzip
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import webencodings
from lxml import etree

from tureen import BeautifulSoup, UnicodeDammit, iterparse
from tureen.exceptions import ParserRejectedMarkup

#: A case's name, and whether it passed.
Results = Iterator[tuple[str, bool]]
MOST_MS_PER_MB = 150
LEAST_SHARE_GUESSED = 0.97
#: Hong Kong characters that none of Python's codecs has at their place in Big5.
MOST_MISSING_FROM_BIG5 = 158


def decode_as(data: bytes, label: str) -> str:
    web = webencodings.lookup(label)
    return data.decode(web.codec_info.name if web else label, "replace").removeprefix("\ufeff")


def is_utf8(data: bytes) -> bool:
    return data.decode("utf-8", "ignore").encode() == data


def check_html5lib(folder: Path) -> Results:
    for path in sorted(folder.glob("html5lib-tests/encoding/*.dat")):
        cases = re.findall(rb"(?s)#data\n(.*?)\n#encoding\n(\S+)", path.read_bytes())
        for number, (data, label) in enumerate(cases, 1):
            expected = webencodings.lookup(label.decode()).name
            found = UnicodeDammit(data, is_html=True).original_encoding
            found = getattr(webencodings.lookup(found), "name", found)
            # Valid UTF-8 wins over the default, and over a label that it contradicts.
            is_open = expected == "windows-1252" or not data.isascii()
            utf8_wins = found == "utf-8" and is_open and is_utf8(data)
            yield f"{path.name} #{number}: {found}, not {expected}", found == expected or utf8_wins
    data = (folder / "html5lib-tests/encoding/chardet/test_big5.txt").read_bytes()
    yield "test_big5.txt", UnicodeDammit(data).original_encoding == "big5"


def check_feeds(folder: Path) -> Results:
    for path in sorted(folder.glob("feeds/**/*.xml")):
        data, name = path.read_bytes(), str(path.relative_to(folder))
        text = UnicodeDammit(data).unicode_markup or ""
        if expected := re.search(r"encoding == '(.*?)'", text):
            yield f"{name}: encoding", text == decode_as(data, expected[1])
        try:
            theirs = "".join(etree.fromstring(data).itertext())
        except etree.XMLSyntaxError:
            theirs = None
        try:
            ours = BeautifulSoup(data, "xml", on_error="raise").get_text()
        except ParserRejectedMarkup:
            ours = None
        yield f"{name}: lxml's verdict", (ours is None) == (theirs is None)
        plain = re.sub(r"(?s)<!--.*?-->|<[^>]*>?|&#?\w+;", " ", text)
        repaired = BeautifulSoup(data, "xml").get_text(" ")
        yield f"{name}: words", all(word in repaired for word in re.findall(r"\w+", plain))


def check_pages(folder: Path) -> Results:
    for label in ("", '<meta charset="utf-8">'):
        size = seconds = 0.0
        for path in sorted(folder.glob("pages/*/*.gz")):
            text = gzip.decompress(path.read_bytes()).decode("utf-8-sig", "replace")
            text = label + re.sub(r"(?i)charset|encoding(?==)", "x", text)
            data = text.encode("cp1252", "xmlcharrefreplace")
            start = time.process_time()
            found = UnicodeDammit(data, is_html=True).unicode_markup
            seconds, size = seconds + time.process_time() - start, size + len(data)
            yield f"{path.name} in windows-1252 {label}", found == data.decode("cp1252")
        cost = seconds / size * 1e9
        print(f"detection, {'mislabelled' if label else 'unlabelled'}: {cost:.0f} ms per MB")
        yield "detection time", cost <= MOST_MS_PER_MB


def spell(label: str, index: str, pointer: int) -> bytes | None:
    """The bytes for a pointer, as the standard's encoders work them out."""
    if label == "big5":
        lead, trail = divmod(pointer, 157)
        return bytes([lead + 0x81, trail + (0x40 if trail < 0x3F else 0x62)])
    if label == "euc-kr":
        return bytes([pointer // 190 + 0x81, pointer % 190 + 0x41])
    if label == "shift_jis":
        lead, trail = divmod(pointer, 188)
        lead, trail = lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 63 else 0x41)
        return bytes([lead, trail])
    row, cell = divmod(pointer, 94)
    if row >= 94:
        return None
    if label == "euc-jp":
        return b"\x8f" * (index == "jis0212") + bytes([row + 0xA1, cell + 0xA1])
    return b"\x1b$B%c%c\x1b(B" % (row + 0x21, cell + 0x21)


def check_indexes(folder: Path) -> Results:
    for label, index in [
        ("euc-jp", "jis0208"), ("euc-jp", "jis0212"), ("iso-2022-jp", "jis0208"),
        ("shift_jis", "jis0208"), ("euc-kr", "euc-kr"), ("big5", "big5"),
    ]:  # fmt: skip
        source = gzip.decompress((folder / f"encoding-indexes/{index}.txt.gz").read_bytes())
        entries = re.findall(r"(?m)^ *(\d+)\s+(\w+)", source.decode())
        spelt = {spell(label, index, int(at)): chr(int(code, 16)) for at, code in entries}
        spelt.pop(None, None)
        data = b'<?xml version="1.0" encoding="%b"?><r><a>%b</a></r>'
        data %= label.encode(), b"".join(spelt)
        chunks = (data[at : at + 1001] for at in range(0, len(data), 1001))
        for way, tag in (
            ("whole", BeautifulSoup(data, "xml").a),
            ("streamed", *iterparse(chunks, "a")),
        ):
            pairs = zip(tag.string, spelt.values(), strict=True)
            wrong = [found for found, expected in pairs if found != expected]
            most = MOST_MISSING_FROM_BIG5 if label == "big5" else 0
            is_right = len(wrong) <= most and set(wrong) <= {"\ufffd"}
            yield f"{label}, {index}, {way}: {len(wrong)} wrong", is_right


def check_guesses(folder: Path) -> Results:
    right = []
    for path in sorted(folder.glob("*/*")):
        label = re.sub(r"(?<=\d)-[a-z]{4,}$", "", path.parent.name).replace("Mac", "mac-")
        if label.lower().startswith(("utf", "ascii", "euc-tw", "__")):
            continue
        data = re.sub(rb"(?i)charset|encoding(?=\s*=)", b"x", path.read_bytes())
        expected = UnicodeDammit(data, [codecs.lookup(label).name]).unicode_markup
        right.append(UnicodeDammit(data, is_html=True).unicode_markup == expected)
    print(f"legacy files with no label: {sum(right)} of {len(right)}")
    yield "too few", sum(right) >= LEAST_SHARE_GUESSED * len(right) > 0


def main(folder: Path, chardet_tests: Path | None = None) -> int:
    failures = 0
    checks = dict.fromkeys((check_html5lib, check_feeds, check_indexes, check_pages), folder)
    if chardet_tests:
        checks[check_guesses] = chardet_tests
    for check, source in checks.items():
        results = list(check(source))
        failed = [name for name, passed in results if not passed]
        print(
            f"{check.__name__}: {len(results) - len(failed)} of {len(results)}", *failed, sep="\n  "
        )
        failures += len(failed)
    return int(failures > 0)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(main(*map(Path, sys.argv[1:])))
