import bz2
import gzip
import lzma
import os

import pytest

PAGE = "examples/soups.html"
ITEM = "<item><pubDate>Phở</pubDate></item>"


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [
        ("select li --attr class", 0, "soup vegan\nsoup\nsoup vegan sold-out\nsoup\n"),
        ("select li --attr href", 1, ""),
        ("select tbody --parser lxml", 1, ""),
        ("select 'tbody td' --text --parser html5lib", 0, None),
        ("xpath 'count(//video)'", 1, "0\n"),
        ("xpath '1 div 4'", 0, "0.25\n"),
        ("xpath 'number(//h1)'", 1, "NaN\n"),
        ("xpath '//h2 = \"Nutrition\"'", 0, "true\n"),
        ("xpath '//em/text() | //h2'", 0, "warm\n<h2>Nutrition</h2>\n"),
    ],
)
def test_output_and_status(shell, arguments, status, output):
    found = shell(f"tureen {arguments} {PAGE}")
    assert found == (status, found[1] if output is None else output, "")


def test_base_url_changes_only_the_links_that_are_printed(shell):
    path = "//a[@href = 'x']/@* | //a/text() | //comment()"
    page = b"<a title=x href=x>x<!--c--></a>"
    found = shell(f'tureen xpath "{path}" --base-url https://example.com/', page)
    assert found == (0, "x\nhttps://example.com/x\nx\n<!--c-->\n", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("select 'a['", "Bad CSS selector 'a['"),
        (
            "select a::text",
            "Bad CSS selector 'a::text': ::text and ::attr() are not CSS. Use --text",
        ),
        ("select a --skip 'b['", "Bad CSS selector 'b['"),
        ("xpath '//a['", "Bad XPath '//a['"),
        ("select a --parser none", "No tree builder"),
    ],
)
def test_a_bad_query_is_one_line_for_all_the_files(shell, arguments, message):
    status, output, errors = shell(f"tureen {arguments} {PAGE} {PAGE}")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert errors.startswith(f"tureen: {message}")


def test_each_bad_file_is_one_line_and_the_others_still_run(shell, tmp_path):
    (tmp_path / "cut.html.gz").write_bytes(gzip.compress(b"<h2>x</h2>")[:-9])
    bad = ["missing", "examples", "cut.html.gz", "https://example.com/"]
    status, output, errors = shell(f"tureen select h2 {' '.join(bad)} --text {PAGE} -", b"<h2>in")
    assert (status, output) == (2, "Nutrition\nin\n")
    assert [line.split(": ")[1] for line in errors.splitlines()] == bad
    assert "does not fetch" in errors


def test_options_that_do_not_fit_the_matches(shell):
    assert "need tags" in shell(f"tureen xpath //@href --attr id {PAGE}")[2]
    assert shell(f"tureen select h1 --records {PAGE}")[0] == 2


def test_compressed_input(shell, tmp_path):
    for ending, module in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        (tmp_path / f"a.xml.{ending}").write_bytes(module.compress(f"<B>{ending}</B>".encode()))
    found = shell("tureen xpath '//B | //i' --text a.xml.* -", gzip.compress(b"<i>pipe"))
    assert found == (0, "bz2\ngz\nxz\npipe\n", "")
    for module in (bz2, lzma):
        assert shell("tureen select i --text", module.compress(b"<i>pipe")) == (0, "pipe\n", "")


@pytest.mark.parametrize(
    ("markup", "encoding", "is_xml"),
    [
        (f"<?xml version='1.0'?>{ITEM}", "utf-8-sig", True),
        (f"<?xml version='1.0'?>{ITEM}", "utf-16", True),
        (f"<!-- <html> -->\n<rss>{ITEM}</rss>", "utf-8", True),
        (f"<feed\r\nxmlns='urn:x'>{ITEM}</feed>", "utf-8", True),
        (f"<?xml version='1.0'?><!doctype HTML><HTML>{ITEM}", "utf-8", False),
        (f"<div xmlns='http://www.w3.org/1999/xhtml'>{ITEM}", "utf-8", False),
        (ITEM, "utf-8", False),
    ],
)
def test_the_parser_suits_the_input(shell, markup, encoding, is_xml):
    wanted = ITEM if is_xml else ITEM.replace("pubDate", "pubdate")
    assert shell("tureen select item", markup.encode(encoding)) == (0, f"{wanted}\n", "")


def test_a_repair_of_xml_is_mentioned(shell):
    status, output, errors = shell("tureen select a --text", b"<rss><a>cut o")
    assert (status, output) == (0, "cut o\n")
    assert errors.startswith("tureen: standard input: repaired the XML")


def test_utf8_in_an_ascii_locale(shell):
    ascii_only = "LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0"
    assert shell(f"{ascii_only} tureen xpath '//a[.=\"Phở\"]' --text {PAGE}") == (0, "Phở\n", "")


def test_a_closed_pipe_is_quiet(shell):
    assert shell("tureen select p | head -n 1", b"<p>a</p>" * 50_000) == (0, "<p>a</p>\n", "")


def test_a_closed_pipe_is_quiet_on_windows(shell, tmp_path):
    (tmp_path / "windows.py").write_text(
        "import errno, runpy, sys\n"
        "def write(text): raise OSError(errno.EINVAL, 'Invalid argument')\n"
        "sys.stdout.write = write\n"
        "runpy.run_module('tureen', run_name='__main__')\n"
    )
    assert shell("python windows.py select p", b"<p>a</p>") == (0, "", "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(shell):
    found = shell(f"tureen select p {PAGE} > /dev/full")
    assert found == (2, "", "tureen: standard output: No space left on device\n")


def test_diagnose_names_each_of_several_files(shell):
    status, output, errors = shell(f"tureen diagnose {PAGE} missing -", b"<rss>")
    assert (status, errors.count("\n")) == (2, 1)
    assert f"==> {PAGE} <==" in output
    assert "Format: XML" in output.split("==> standard input <==")[1]


ADVERT = b'<p class="a b">one<br>two <i>ad</i></p><aside><p><a href="x">in</a></p></aside>'


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("select p --text --skip 'i, aside'", "one\ntwo\n"),
        ("select 'p:has(i)' --skip i", '<p class="a b">one<br/>two </p>\n'),
        ("select p --markdown --skip 'br, i, aside'", "onetwo\n"),
        ("xpath '//@* | //text()' --skip 'i, aside'", "a b\none\ntwo \n"),
        ("xpath 'count(//p)' --skip aside", "1\n"),
        ("select p.a --text -H", "(standard input):one\n(standard input):two ad\n"),
        (f"select h2 --text - {PAGE} -H", f"{PAGE}:Nutrition\n"),
        (
            "select p.a --json --skip i -H",
            '{"file": "-", "name": "p", "attrs": {"class": ["a", "b"]}, "text": "one\\ntwo"}\n',
        ),
        (
            "xpath //@href --json --base-url https://example.com/",
            '{"file": "-", "name": null, "attrs": {}, "text": "https://example.com/x"}\n',
        ),
    ],
)
def test_json_skip_and_file_names(shell, arguments, output):
    assert shell(f"tureen {arguments}", ADVERT) == (0, output, "")


@pytest.mark.parametrize("page", [b"", b"\n", gzip.compress(b"")])
def test_an_empty_input_says_so(shell, page):
    assert shell("tureen select a", page) == (
        1,
        "",
        "tureen: standard input: The input is empty.\n",
    )
