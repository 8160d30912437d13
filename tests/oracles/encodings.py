"""Check encoding detection and XML repair against other projects' data.

Usage: python tests/oracles/encodings.py FOLDER

FOLDER holds `feeds/` (feedparser's tests), `html5lib-tests/` and `pages/` (gzipped UTF-8 pages).
"""

import gzip
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import webencodings
from lxml import etree

from tureen import BeautifulSoup, UnicodeDammit
from tureen.exceptions import ParserRejectedMarkup

#: A case's name, and whether it passed.
Results = Iterator[tuple[str, bool]]
MOST_MS_PER_MB = 150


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


def main(folder: Path) -> int:
    failures = 0
    for check in (check_html5lib, check_feeds, check_pages):
        results = list(check(folder))
        failed = [name for name, passed in results if not passed]
        print(
            f"{check.__name__}: {len(results) - len(failed)} of {len(results)}", *failed, sep="\n  "
        )
        failures += len(failed)
    return int(failures > 0)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
