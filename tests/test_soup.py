import gzip
import io
from pathlib import Path
from types import SimpleNamespace

import bs4
import pytest

import tureen
from tureen import BeautifulSoup, SoupStrainer


@pytest.mark.parametrize(
    "wrap",
    [bytes, bytearray, memoryview, io.BytesIO, bytes.decode, lambda b: io.StringIO(b.decode())],
)
def test_kinds_of_input(builder, wrap):
    assert BeautifulSoup(wrap("<p>é</p>".encode()), builder).p.string == "é"


@pytest.mark.parametrize(("markup", "message"), [
    (None, "None"), (1, "int"), (False, "bool"), (len, "function"), (["<p>"], "list"),
    (Path("page.html"), "open"), (SimpleNamespace(status_code=200), r"\.content"),
    (BeautifulSoup("<p>", "lxml").p, "copy"),
])  # fmt: skip
def test_other_input_is_refused_by_name(markup, message):
    with pytest.raises(TypeError, match=message):
        BeautifulSoup(markup, "lxml")


def test_compressed_bytes_are_refused():
    with pytest.raises(ValueError, match="gzip"):
        BeautifulSoup(gzip.compress(b"<p>"), "lxml")


@pytest.mark.parametrize("as_bytes", [False, True])
@pytest.mark.parametrize(("markup", "kind"), [
    ("page.html", "filename"), ("PAGE.HTM", "filename"), ("/data/feed.xml", "filename"),
    ("c:\\pages\\a.xhtml", "filename"), ("notes.txt", "filename"), ("https://a.test/b", "URL"),
])  # fmt: skip
def test_a_locator_warns_the_caller(markup, kind, as_bytes):
    with pytest.warns(tureen.MarkupResemblesLocatorWarning, match=kind) as caught:
        soup = BeautifulSoup(markup.encode() if as_bytes else markup, "lxml")
    assert soup.text == markup and [each.filename for each in caught] == [__file__]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("markup", [
    "https://a.test is a site", "<b>page.html", "Is it page.html? Or page.htm", "",
    '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"></html>',
    f'<?xml version="1.0"?><!-- <a> {"x" * 3000} --><html></html>',
])  # fmt: skip
def test_ordinary_markup_does_not_warn(markup):
    BeautifulSoup(markup, "lxml")


@pytest.mark.parametrize(("parse", "warning", "advice"), [
    (lambda: BeautifulSoup("<p>"), tureen.GuessedAtParserWarning, '"lxml"'),
    (lambda: BeautifulSoup("<p>", "html"), tureen.GuessedAtParserWarning, '"lxml"'),
    (lambda: BeautifulSoup("<?xml ?><r/>", "lxml"), tureen.XMLParsedAsHTMLWarning, '"xml"'),
    (lambda: BeautifulSoup("<p>", "lxml", from_encoding="utf-8"), UserWarning, "already decoded"),
    (lambda: BeautifulSoup("<p>", "lxml", convertEntities=1), UserWarning, "no effect"),
    (lambda: BeautifulSoup(b"<p>", "lxml", fromEncoding="utf-8"), DeprecationWarning, "from_enc"),
    (lambda: BeautifulSoup("", "lxml", parseOnlyThese=SoupStrainer()), DeprecationWarning, "only"),
    (lambda: BeautifulSoup("<p>", "lxml").decode(True), DeprecationWarning, "indent_level"),
])  # fmt: skip
def test_warnings_point_at_the_caller_and_say_what_to_do(parse, warning, advice):
    with pytest.warns(warning, match=advice) as caught:
        parse()
    assert [(each.filename, each.lineno) for each in caught] == [
        (__file__, parse.__code__.co_firstlineno)
    ]


@pytest.mark.filterwarnings("error")
def test_a_prompt_is_not_asked_to_name_a_parser():
    assert eval("BeautifulSoup('<p>a')", {"BeautifulSoup": BeautifulSoup}).p.string == "a"


@pytest.mark.filterwarnings("error")
def test_parser_means_features():
    assert BeautifulSoup("<p>", parser="html5lib").builder.NAME == "html5lib"


def test_an_unknown_parser_lists_the_known_ones():
    with pytest.raises(tureen.FeatureNotFound, match=r"html\.parser"):
        BeautifulSoup("<p>", "html-parser")


def test_parse_only_must_be_a_filter():
    with pytest.raises(TypeError, match="SoupStrainer"):
        BeautifulSoup("<p>", "lxml", parse_only="p")


def test_encodings_that_the_caller_gives():
    data = "<p>שלום</p>".encode("iso-8859-8")
    assert BeautifulSoup(data, "lxml", from_encoding="iso-8859-8").text == "שלום"
    dammit = tureen.UnicodeDammit(data, ["utf-8"], user_encodings=["iso-8859-8"])
    assert dammit.unicode_markup == "<p>שלום</p>"
    dammit = tureen.UnicodeDammit(data, ["iso-8859-5"], user_encodings=["iso-8859-8"])
    assert dammit.original_encoding == "iso-8859-5"


def test_new_nodes_follow_their_document(builder):
    soup = BeautifulSoup("<p>x</p>", builder)
    is_xml = builder == "lxml-xml"
    assert str(soup.new_tag("br")) == "<br/>"
    assert str(soup.p.string.new_tag("a")) == ("<a/>" if is_xml else "<a></a>")
    assert soup.new_tag("a", attrs={"class": "x"})["class"] == ("x" if is_xml else ["x"])
    assert soup.p.new_string("c", tureen.Comment).output_ready() == "<!--c-->"
    with pytest.raises(ValueError, match="no document"):
        soup.p.extract().new_tag("a")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("library", [bs4, tureen])
def test_no_warning_where_beautiful_soup_gives_none(library):
    """A library may pass on a server's label or page, and its users cannot change it."""
    parse = library.BeautifulSoup
    assert parse("é".encode(), "lxml", from_encoding="uft-8").get_text() == "é"
    assert parse(io.StringIO("é"), "lxml", from_encoding="utf-8").get_text() == "é"
    assert parse("<?xml version='1.0'?>é", "html.parser").get_text() == "é"
    assert parse(f"<?xml version='1.0'?><!--{'-x' * 2000}--><html>é", "html.parser").html


def test_a_strainer_in_the_wrong_place_is_pointed_out():
    with pytest.raises(TypeError, match="parse_only="):
        BeautifulSoup("<p>", "lxml", tureen.SoupStrainer("p"))


@pytest.mark.parametrize(
    ("keyword", "hint"),
    [
        ("encoding", " Did you mean from_encoding=?"),
        ("baseurl", " Did you mean base_url=?"),
        ("z", ""),
    ],
)
def test_a_wrong_keyword_names_the_call(builder, keyword, hint):
    calls = {
        tureen.BeautifulSoup: [b""],
        tureen.parse_fragment: [b""],
        tureen.iterparse: [b"", "a"],
    }
    for call, arguments in calls.items():
        with pytest.raises(TypeError) as caught:
            call(*arguments, builder, **{keyword: "x"})
        expected = f"{call.__name__}() got an unexpected keyword argument {keyword!r}.{hint}"
        assert str(caught.value) == expected
