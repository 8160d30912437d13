"""Compare get_microdata() with extruct, and to_dict() with xmltodict.

    python tests/oracles/data_against_peers.py FOLDER [FOLDER ...]

The folders are searched for HTML and XML files, which may be gzipped. Each peer is given the same
decoded text as tureen. Each value that differs is counted under one of these kinds.

Microdata

white space
    The two break lines at slightly different tags, and extruct puts spaces around inline ones.
same URL
    tureen writes a URL as a browser does. extruct only joins it to the base.
lazy image
    extruct gives the placeholder in `src`, and tureen the picture, as get_url() does.
time without datetime
    The standard gives the text of such a <time>, and extruct gives "".
empty itemprop
    extruct drops an item inside another if its `itemprop` is empty. tureen lists it by itself.
no address
    The standard gives "" for a link with no href, and extruct gives the page's address.

Dicts

words kept apart
    For one<br/>two, xmltodict gives "onetwo". tureen gives "one two".
not well-formed
    xmltodict refuses the file, so there is nothing to compare.

The exit status is 1 if any other disagreement is found.
"""

import gzip
import sys
import warnings
from collections import Counter
from pathlib import Path
from urllib.parse import unquote
from xml.parsers.expat import ExpatError

import xmltodict
from extruct.w3cmicrodata import MicrodataExtractor

from tureen import BeautifulSoup, UnicodeDammit

BASE = "https://example.org/a/b"
XML = {".xml", ".nxml", ".opf", ".svg", ".xhtml"}


def leaves(ours, theirs, path=()):
    """Each pair of values that stand in the same place, with that place."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in {**ours, **theirs}:
            yield from leaves(ours.get(key, ...), theirs.get(key, ...), (*path, key))
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for pair in zip(ours, theirs, strict=True):
            yield from leaves(*pair, path)
    else:
        yield path, ours, theirs


def reshaped(value):
    """One of extruct's items, in our shape."""
    if isinstance(value, list):
        return list(map(reshaped, value))
    if not isinstance(value, dict):
        return value
    own = {f"@{key}": value[key] for key in ("type", "id") if key in value}
    return own | {key: reshaped(item) for key, item in value.get("properties", {}).items()}


def squeezed(text):
    return "".join(text.split())


def microdata_verdict(soup, path, ours, theirs):
    if not (isinstance(ours, str) and isinstance(theirs, str)):
        return None
    if squeezed(ours) == squeezed(theirs):
        return "white space"
    if "//" in ours and unquote(ours).rstrip("/") == unquote(theirs).rstrip("/"):
        return "same URL"
    for tag in soup.find_all(itemprop=lambda names: names and path[-1] in names.split()):
        if tag.name == "img" and ours == tag.get_url() != tag.get_url("src"):
            return "lazy image"
        if tag.name == "time" and not theirs and not tag.has_attr("datetime"):
            return "time without datetime"
        if theirs == BASE and tag.get_url() is None and not ours:
            return "no address"
    return None


def dict_verdict(path, ours, theirs):
    if isinstance(ours, str) and isinstance(theirs, str) and squeezed(ours) == squeezed(theirs):
        return "words kept apart" if len(ours.split()) > len(theirs.split()) else None
    return None


def compare(counts, name, ours, theirs, verdict):
    counts["files"] += 1
    for path, one, other in leaves(ours, theirs):
        kind = "same" if one == other else verdict(path, one, other) or "unexplained"
        counts[kind] += 1
        if kind == "unexplained":
            print(f"{name} {path}\n  ours:   {one!r:.300}\n  theirs: {other!r:.300}")


def check_microdata(counts, name, text):
    soup = BeautifulSoup(text, "lxml", base_url=BASE)
    ours = soup.get_microdata()
    theirs = reshaped(MicrodataExtractor().extract(text.encode(), BASE, "utf-8"))
    for tag in soup.select('[itemscope] [itemscope][itemprop=""]'):
        ours.remove(tag.get_microdata()[0])
        counts["empty itemprop"] += 1
    if ours or theirs:
        compare(counts, name, ours, theirs, lambda *place: microdata_verdict(soup, *place))


def check_dict(counts, name, text):
    try:
        theirs = xmltodict.parse(text)
    except (ExpatError, ValueError):
        counts["not well-formed"] += 1
    else:
        compare(counts, name, BeautifulSoup(text, "xml").to_dict(), theirs, dict_verdict)


def main(folders):
    warnings.simplefilter("ignore")
    counts = {"microdata": Counter(), "dicts": Counter()}
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.*")):
        is_html = ".html" in path.suffixes
        if is_html or XML.intersection(path.suffixes):
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            text = UnicodeDammit(data, is_html=is_html).unicode_markup or ""
            if is_html:
                check_microdata(counts["microdata"], path.name, text)
            if not is_html or text.startswith("<?xml"):
                check_dict(counts["dicts"], path.name, text)
    for job, kinds in counts.items():
        print(f"{job}, in {kinds.pop('files', 0)} files")
        for kind, count in kinds.most_common():
            print(f"{count:8} {kind}")
    return int(any("unexplained" in kinds for kinds in counts.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
