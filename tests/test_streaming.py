import asyncio
import bz2
import gzip
import io
import lzma
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
import xml.etree.ElementTree as ET

import pytest

import tureen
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

    assert peak(300) < 1_200_000  # As a tree, it would take several megabytes.


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("<r/>", "r"), TypeError, "not markup"),
        (("https://example.com/feed.xml", "r"), TypeError, "not a URL"),
        ((b"", "r", "html5lib"), ValueError, "whole document"),
        ((b"", SoupStrainer("r", string="x")), ValueError, "string"),
        (([1], "r"), TypeError, "not int"),
        (("no-such-file.xml", "r"), FileNotFoundError, "no-such-file"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        list(iterparse(*arguments))


def texts(data, features="xml", **options):
    return [tag.get_text() for tag in iterparse(data, "item", features, **options)]


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le", "utf-32-be", "iso-2022-jp"])
def test_a_window_that_ends_in_mid_character_is_no_fault(encoding):
    text = "七夕の汁" * 20 if "jp" in encoding else "\U0001f63c\u3c3c" * 20
    for shift in range(4):
        data = f'<?xml version="1.0" encoding="{encoding}"?>{" " * shift}{feed(900, text)}'
        records = iterparse(data.encode(encoding), "item", on_error="raise")
        assert sum(1 for _ in records) == 900
        assert not records.contains_replacement_characters


def test_late_damage_in_utf16_is_a_fault_and_a_written_replacement_is_not():
    data = feed(2000, "\ufffd").encode("utf-16")
    records = iterparse(data, "item")
    assert len(list(records)) == 2000 and not records.contains_replacement_characters
    data = data.replace("1999<".encode("utf-16-le"), b"\0\xd8<\0")
    records = iterparse(data, "item")
    assert list(records)[-1].get_text() == "\ufffd \ufffd"
    assert records.contains_replacement_characters
    assert records.get_parse_errors()[0][:2] == BeautifulSoup(data, "xml").get_parse_errors()[0][:2]


@pytest.mark.parametrize("gap", [100, 1500])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "crème brûlée"),
        ("euc-kr", "오늘의 수프는 정말 맛있어서 모두가 더 달라고 했습니다"),
    ],
)
def test_an_early_stray_byte_does_not_settle_the_encoding(encoding, text, gap):
    filler = b"<skip>%b</skip>" % (b"x" * 1000) * gap
    data = b"<r><item>a\xe9</item>" + filler + feed(200, text).encode(encoding) + b"</r>"
    first, *rest = texts(data)
    assert rest == [f"{text} {n}" for n in range(200)]
    assert first == "a\ufffd" or gap > 1000  # Only a megabyte is read ahead.


@pytest.mark.parametrize("start", ["<title>č</title>", f"<!--{'x' * 100_000}-->"], ids=len)
def test_a_late_label_holds_for_the_whole_stream(start):
    body = f"<item>č</item><p>{'x ' * 600_000}</p>" * 2
    data = f'{start}<meta charset="iso-8859-2">{body}'.encode("iso-8859-2")
    assert texts(data, "html.parser") == ["č", "č"]


@pytest.mark.parametrize("data", [b"", b"Not Found", b'<?xml version="1.0"?>\n<fe'])
def test_xml_cut_before_its_root_raises(data):
    with pytest.raises(ParserRejectedMarkup, match="cut off"):
        texts(data)


@pytest.mark.parametrize("features", ["lxml", "html.parser"])
@pytest.mark.parametrize("end", ["<", '<item title="a > b', "<!-- a > b", "<script>a > b"])
def test_html_cut_inside_a_token_raises(features, end):
    records = iterparse(f"<div><item>a</item>{end}".encode(), "item", features)
    assert next(records).string == "a"
    with pytest.raises(ParserRejectedMarkup, match="cut off"):
        next(records)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_chunks_are_refused(module):
    with pytest.raises(ValueError, match=f"compressed.*{module.__name__}"):
        texts(cut(module.compress(b"<item/>"), random.Random(0), 2), "lxml")


def test_options_are_not_silently_ignored():
    with pytest.raises(TypeError, match="one filter"):
        iterparse(b"", SoupStrainer("a"), attrs={"k": "1"})
    with pytest.raises(TypeError, match="one filter"):
        iterparse(b"", "a", parse_only=SoupStrainer("b"))
    with pytest.warns(UserWarning, match="names no encoding"):
        iterparse(b"", "a", from_encoding="utf-9")


@pytest.mark.parametrize("prefix", ["p", "p{n}"])
def test_each_record_has_its_own_prefixes(prefix):
    record = f'<e><in xmlns:{prefix}="urn:{{n}}"><{prefix}:x/></in></e>'
    data = f"<r>{''.join(record.format(n=n) for n in range(3000))}</r>".encode()
    for n, e in list(enumerate(iterparse(data, "e")))[::150]:
        selector = f"{prefix}|x".format(n=n)
        assert e.select_one(selector).namespace == f"urn:{n}"
        assert e.find("in").select_one(selector).namespace == f"urn:{n}"


def test_lxml_gives_the_same_records_and_errors_when_its_parser_is_renewed(monkeypatch):
    monkeypatch.setattr("tureen.builder._lxml_html._RENEWAL_SIZE", 10)
    tokens = ["<p>", "</p>", "<li>", "<ul>", "</ul>", "<b>", "</b>", "é &amp; x", "\n", "<br>",
              "<wbr>", "<script>'<b>'</script>", "<!-- <b> -->", "<a title='<b>'>", "</a>",
              "<pre> </pre>", "<textarea><b></textarea>", "<table><td>", "</table>"]  # fmt: skip
    for seed in range(200):
        rng = random.Random(seed)
        data = f"<html><body><main>{''.join(rng.choices(tokens, k=40))}</body></html>".encode()
        soup = BeautifulSoup(data, "lxml")
        records = iterparse(cut(data, rng, 30), "main", "lxml")
        assert [str(tag) for tag in records] == [str(soup.main)]
        errors = [[(e.line, e.message) for e in x.get_parse_errors()] for x in (records, soup)]
        assert errors[0] == errors[1]


def test_html_parser_reads_long_tokens_in_pieces():
    long = "a &amp; b\n" * 20_000
    data = f"<r>{long}<!--{long}<a>--><item>{long}</item><script>{long}<a></script><item>b</item>"
    seen = iterparse(cut(data.encode(), random.Random(0), 5000), "item", "html.parser")
    expected = BeautifulSoup(data, "html.parser")("item")
    assert [(t.string, t.sourceline) for t in seen] == [(t.string, t.sourceline) for t in expected]


GROWTH = """
import sys, tureen

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * 4096

def chunks(record, sizes):
    yield b"<html><body>"
    for block in range(400):
        yield "".join(record.format(n=block * 200 + n) for n in range(200)).encode()
        sizes.append(resident())
    yield b"</body></html>"

sizes = []
for tag in tureen.iterparse(chunks(sys.argv[2], sizes), "li", sys.argv[1]):
    pass
print(max(sizes[200:]) - max(sizes[:200]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("features", "record"),
    [
        ("lxml", "<li>{n:0400}</li>"),
        ("html.parser", "{n:0400} "),
        ("html.parser", "<n{n:0200}></n{n:0200}>"),
        ("xml", "<n{n:0200} a{n:0200}=''/>"),
        ("xml", "<p{n}:a xmlns:p{n}='urn:{n:0400}'/>"),
    ],
)
def test_resident_memory_does_not_grow(features, record):
    growth = subprocess.check_output([sys.executable, "-c", GROWTH, features, record])
    assert int(growth) < 5_000_000


def outcome(records):
    found = []

    async def drain():
        async for record in records:
            found.append(str(record))

    try:
        if hasattr(records, "aclose"):
            asyncio.run(drain())
        else:
            found.extend(map(str, records))
    except Exception as error:
        found.append(repr(error))
    return found, records.get_parse_errors(), records.original_encoding


@pytest.mark.parametrize("features", ["xml", "lxml", "html.parser"])
@pytest.mark.parametrize("ending", [b"</r>", b"<a>cut", OSError("lost"), EOFError(), 5])
def test_aiterparse_gives_what_iterparse_does(features, ending):
    def chunks():
        data = b"<r>" + "<a>Crème & pea</a>".encode() * 20
        yield from (data[start : start + 7] for start in range(0, len(data), 7))
        if isinstance(ending, Exception):
            raise ending
        yield ending

    async def arriving():
        for chunk in chunks():
            await asyncio.sleep(0)
            yield chunk

    expected = outcome(tureen.iterparse(chunks(), "a", features))
    assert expected[0][:20] == ["<a>Crème &amp; pea</a>"] * 20
    assert outcome(tureen.aiterparse(arriving(), "a", features)) == expected


def test_aiterparse_yields_before_the_end_and_can_be_cancelled():
    async def stalling():
        yield b"<r><a>one</a><a>"
        await asyncio.Event().wait()

    async def main():
        records = tureen.aiterparse(stalling(), "a")
        assert (await anext(records)).string == "one"
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(records), 0.01)
        await records.aclose()
        assert [record async for record in records] == []

    asyncio.run(main())
    with pytest.raises(TypeError, match=r"aiterparse\(\)"):
        tureen.iterparse(stalling(), "a")
    with pytest.raises(TypeError, match=r"use iterparse\(\)"):
        tureen.aiterparse([b"<a/>"], "a")


def test_bytes_in_any_form_are_read_but_not_mixed_with_text():
    assert len(list(iterparse(memoryview(b"<r><a/></r>"), "a"))) == 1
    with pytest.raises(TypeError, match="a str came after"):
        list(iterparse(["<r><a>é".encode(), "</a></r>"], "a"))
