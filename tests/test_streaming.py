import bz2
import gzip
import io
import lzma
import pickle
import random
import re
import tracemalloc
import xml.etree.ElementTree as ET

import pytest

from tureen import BeautifulSoup, ElementFilter, ParserRejectedMarkup, SoupStrainer, iterparse

STREAMING = ["xml", "lxml", "html.parser"]
on_streaming_builders = pytest.mark.parametrize("features", STREAMING)


def feed(count, text="crème brûlée &amp; thé"):
    items = "".join(f'<item n="{n}"><name>{text} {n}</name></item>\n' for n in range(count))
    return f"<feed><note>skip me</note>{items}</feed>"


def cut(data, rng, longest):
    position = 0
    while position < len(data):
        size = rng.randint(1, longest)
        yield data[position : position + size]
        position += size


def whole(data, features, name="item"):
    return [str(tag) for tag in BeautifulSoup(data, features).find_all(name)]


@on_streaming_builders
def test_records_are_ordinary_detached_tags(features):
    first, second = iterparse(io.BytesIO(feed(2).encode()), "item", features)
    assert (first.parent, first.next_sibling, first["n"]) == (None, None, "0")
    assert second.select_one("name").string == "crème brûlée & thé 1"
    first.append(second)
    assert pickle.loads(pickle.dumps(first)) == first


@pytest.mark.parametrize(("ending", "pack"), [("", bytes), (".gz", gzip.compress),
    (".bz2", bz2.compress), (".xz", lzma.compress)])  # fmt: skip
def test_paths(tmp_path, ending, pack):
    path = tmp_path / f"feed.xml{ending}"
    path.write_bytes(pack(feed(5000).encode()))
    assert sum(1 for _ in iterparse(path, "item")) == 5000
    assert next(iterparse(str(path), "note")).string == "skip me"


@on_streaming_builders
def test_a_match_inside_a_match_stays_there(features):
    data = b"<r><div id='a'><div id='b'></div></div><div id='c'></div></r>"
    records = list(iterparse(cut(data, random.Random(0), 1), "div", features))
    assert [tag["id"] for tag in records] == ["a", "c"]
    assert records[0].div["id"] == "b"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (["a", "c"], "ac"),
        (re.compile("^[bc]$"), "bc"),
        (lambda name: name == "b", "b"),
        (SoupStrainer(k="1"), "b"),
        (ElementFilter(lambda tag: tag.has_attr("k")), "bc"),
    ],
)
def test_kinds_of_name(name, expected):
    records = iterparse([b"<r><a/>text<b k='1'/><c k='2'/></r>"], name)
    assert "".join(tag.name for tag in records) == expected


def test_namespaces_stay_in_scope():
    data = b"""<r xmlns="urn:d"><s xmlns:p="urn:1"><e n="1"><p:x/></e></s>
        <s xmlns:p="urn:2"><e n="2"><p:x/></e></s></r>"""
    for longest in (1, 1000):
        records = list(iterparse(cut(data, random.Random(0), longest), "e"))
        assert [tag.select_one("p|x").namespace for tag in records] == ["urn:1", "urn:2"]
        assert records[0].attrs == {"n": "1"}
        assert [e.tag for e in ET.fromstring(str(records[1])).iter()] == ["{urn:d}e", "{urn:2}x"]


@on_streaming_builders
@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8", None), ("utf-8-sig", None), ("utf-16", None), ("utf-16-le", None),
        ("utf-32", None), ("cp1252", None), ("cp1252", "latin-1"), ("utf-8", "latin-1"),
        ("cp1252", "utf-8"), ("shift_jis", "shift_jis"), ("iso-2022-jp", "iso-2022-jp"),
    ],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore::tureen.XMLParsedAsHTMLWarning")
def test_encodings_wherever_the_cuts_fall(features, encoding, label):
    text = "味噌汁とご飯" if "j" in encoding else "crème brûlée à l’été"
    declaration = f'<?xml version="1.0" encoding="{label}"?>' if label else ""
    rng = random.Random(encoding)
    for count, longest in ((3, 3), (2500, 50_000)):
        data = (declaration + feed(count, text)).encode(encoding)
        names = [tag.get_text() for tag in iterparse(cut(data, rng, longest), "item", features)]
        assert names == [f"{text} {n}" for n in range(count)]


def test_an_encoding_that_shows_late():
    data = f"<r>{'<a>plain</a>' * 30_000}<a>déjà vu à Noël</a></r>".encode("cp1252")
    records = iterparse(io.BytesIO(data), "a")
    assert list(records)[-1].string == "déjà vu à Noël"
    assert records.original_encoding == "windows-1252"


def test_a_stray_byte_costs_one_character():
    data = feed(4000).encode().replace(b" 3999<", b" \xe9<")
    records = iterparse(io.BytesIO(data), "item")
    assert list(records)[-1].get_text() == "crème brûlée & thé \ufffd"
    assert records.contains_replacement_characters


@on_streaming_builders
@pytest.mark.parametrize("seed", range(20))
def test_broken_markup_gives_what_the_constructor_gives(features, seed):
    rng = random.Random(seed)
    faults = ["AT&T", "1 < 2", "&nbsp;", "&#233;", "</stray>", "<x:y>z</x:y>", "<![CDATA[a&b]]>",
              "<!-- c -->", "\r\n", "é", "<pre> \n </pre>",
              "<script>a</script>", "<p>a<wbr>b<p>c</p>"]  # fmt: skip
    items = ("".join(rng.choices(faults, k=3)) for _ in range(20))
    data = f"<feed>{''.join(f'<item>{item}</item> ' for item in items)}</feed>".encode()
    records = iterparse(cut(data, rng, rng.choice([2, 20, 200])), "item", features)
    assert [str(tag) for tag in records] == whole(data, features)


def test_bad_bytes_are_a_fault_of_xml():
    data = feed(4000).encode().replace(b" 3999<", b" \xe9<")
    records = iterparse(io.BytesIO(data), "item")
    list(records)
    assert records.get_parse_errors() == BeautifulSoup(data, "xml").get_parse_errors() != []
    with pytest.raises(ParserRejectedMarkup, match="line 4000"):
        list(iterparse(data, "item", on_error="raise"))


def test_repairs_are_listed_or_raised():
    data = b"<r><a>1</a><a>2 & 3</a></r>"
    records = iterparse(data, "a")
    assert [tag.string for tag in records] == ["1", "2 & 3"]
    assert [error.column for error in records.get_parse_errors()] == [17]
    strict = iterparse(data, "a", on_error="raise")
    assert next(strict).string == "1"
    with pytest.raises(ParserRejectedMarkup, match="column 17"):
        next(strict)


@on_streaming_builders
def test_a_cut_inside_a_record_raises_after_the_whole_ones(features):
    data = feed(3, "x").encode()
    for end in range(data.rindex(b"<item") + 2, data.rindex(b"</item>") + 7):
        seen = []
        with pytest.raises(ParserRejectedMarkup, match="cut off"):
            seen.extend(tag["n"] for tag in iterparse([data[:end]], "item", features))
        assert seen == ["0", "1"]


def test_xml_cut_between_records_raises():
    with pytest.raises(ParserRejectedMarkup, match="inside <r>"):
        list(iterparse(b"<r><a/><a/>", "a"))


def test_a_cut_off_archive_raises(tmp_path):
    path = tmp_path / "feed.xml.gz"
    path.write_bytes(gzip.compress(feed(5000).encode())[:-2000])
    seen = []
    with pytest.raises(ParserRejectedMarkup, match="cut off"):
        seen.extend(iterparse(path, "item"))
    assert 3000 < len(seen) < 5000


def test_a_failing_source_hands_over_what_arrived():
    def download():
        yield "<r><a>é</a><a>".encode()
        raise ConnectionError

    records = iterparse(download(), "a")
    assert next(records).string == "é"
    with pytest.raises(ConnectionError):
        next(records)


@on_streaming_builders
def test_memory_does_not_grow(features):
    list(iterparse(b"<r></r>", "none", features))  # Imports the parser.

    def peak(count):
        chunks = (b"<r>" if n == 0 else b"<a><b>x</b></a><c>y</c>" * 100 for n in range(count))
        tracemalloc.start()
        with pytest.raises(StopIteration):
            next(iterparse((c for part in (chunks, [b"</r>"]) for c in part), "none", features))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(300) < 500_000  # As a tree, it would take several megabytes.


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("<r/>", "r"), TypeError, "not markup"),
        ((b"", "r", "html5lib"), ValueError, "whole document"),
        ((b"", SoupStrainer("r", string="x")), ValueError, "string"),
        (([1], "r"), TypeError, "not int"),
        (("no-such-file.xml", "r"), FileNotFoundError, "no-such-file"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        list(iterparse(*arguments))
