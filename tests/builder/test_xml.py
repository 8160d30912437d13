"""The XML builder: namespaces, entities, repairs and limits."""

import subprocess
import sys

import pytest

from tureen import BeautifulSoup
from tureen.exceptions import LimitExceeded, ParserRejectedMarkup

MANY = 100_000


def parse(markup, **options):
    return BeautifulSoup(markup, "xml", **options)


@pytest.fixture(params=["", "</stray>"], ids=["sound", "repaired"])
def read(request):
    """Parse a well-formed document, or the same after a fault at its end."""

    def read(markup):
        soup = parse(markup + request.param)
        assert len(soup.get_parse_errors()) == bool(request.param)
        return soup

    return read


def test_names_keep_prefix_and_namespace(read):
    markup = (
        '<r xmlns="urn:a" xmlns:p="urn:a"><p:b p:k="1"/><c xmlns:p="urn:b"><p:d p:k="2"/></c>'
        '<p:e/><f xmlns=""/></r>'
    )
    soup = read(markup)
    assert str(soup.r) == markup
    assert [tag.namespace for tag in soup.find_all()] == [*["urn:a"] * 3, "urn:b", "urn:a", None]
    assert [key.namespace for name in "bd" for key in soup.find(name).attrs] == ["urn:a", "urn:b"]


def test_a_namespace_that_the_doctype_supplies(read):
    soup = read('<!DOCTYPE r [<!ATTLIST r xmlns:p CDATA #FIXED "urn:p">]><r><p:a/></r>')
    assert soup.a.namespace == "urn:p"


def test_xml_space(read):
    soup = read('<r><a xml:space="preserve"><b>  </b><c xml:space="default">  <d/></c>\t</a>  </r>')
    assert list(soup.strings) == ["  ", " ", "\t", " "]


def test_names_from_the_newest_edition(read):
    assert read('<!DOCTYPE ሀ [<!ENTITY ለ "x">]><ሀ ለ="1">&ለ;</ሀ>').find("ሀ", ለ="1").string == "x"


def test_internal_entities(read):
    subset = """<!ENTITY % p "<!ENTITY a 'A&#233;'>">%p;<!ENTITY b "<i k='&a;'>&a;&amp;</i>">"""
    assert str(read(f"<!DOCTYPE r [{subset}]><r>&b;</r>").r) == '<r><i k="Aé">Aé&amp;</i></r>'


def test_html_names_under_an_external_dtd_are_no_fault(read):
    r = read('<!DOCTYPE r SYSTEM "absent.dtd"><r k="&eacute;">&nbsp;</r>').r
    assert (r["k"], r.string) == ("é", "\xa0")


@pytest.mark.parametrize("on_error", ["repair", "raise"])
@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}">%p;]'],
)
def test_nothing_external_is_read(tmp_path, doctype, on_error):
    text, dtd = tmp_path / "text", tmp_path / "dtd"
    text.write_text("secret")
    dtd.write_text('<!ENTITY e "secret">')
    doctype = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    soup = parse(f"<!DOCTYPE r {doctype}><r>a &e; b</r>", on_error=on_error)
    assert soup.r.string == "a &e; b"
    assert "&e;" in soup.get_parse_errors()[0].message


@pytest.mark.parametrize(
    ("markup", "repaired"),
    [
        ("<a>1</a> <b>2</b>\n", "<a>1</a> <b>2</b>"),
        ("\n x <a/> y", "x <a/> y"),
        ("<a/>\0\0\x1a", "<a/>"),
        ("<a k='1' k='2' k='1' k_2='3'/>", '<a k="1" k_2="3" k_3="2"/>'),
        ("<a k=1 j/>", '<a j="" k="1"/>'),
        ("<a k=>x</a>", '<a k="">x</a>'),
        ("<a k='1'j='<b>'/>", '<a j="&lt;b&gt;" k="1"/>'),
        ("<r><a k='1>x</a></r>", "<r>&lt;a k='1&gt;x</r>"),
        ("<r><!-- a <b>x</b><!-- c --></r>", "<r>&lt;!-- a <b>x</b><!-- c --></r>"),
        ("<r><!-- a", "<r><!-- a--></r>"),
        ("<r><![CDATA[a<b", "<r>a&lt;b</r>"),
        ("<r><?pi x<b/></r>", "<r>&lt;?pi x<b/></r>"),
        ("<?xml version='1.0'><r>x<?pi y?></r>", "<r>x<?pi y?></r>"),
        ("<r>x<a k='1", "<r>x</r>"),
        ("<r>x <a few words", "<r>x &lt;a few words</r>"),
        ("<p:a q:k='1'/>", '<p:a q:k="1"/>'),
        ("<r>&#X41;&#x110000;</r>", "<r>A�</r>"),
        ("", ""),
    ],
)
def test_repairs(markup, repaired):
    assert str(parse(markup)).partition("\n")[2] == repaired
    with pytest.raises(ParserRejectedMarkup):
        parse(markup, on_error="raise")


@pytest.mark.parametrize(
    "markup",
    [
        "<?xml version='2.0'?><a/>",
        "<a:b:c xmlns:a='u'/>",
        "<a xmlns:p=''/>",
        "<a xmlns:xml='u'/>",
        "<a xmlns:p='u' xmlns:q='u' p:k='' q:k=''/>",
        "<?a:b?><a/>",
        "<!DOCTYPE a [<!ELEMENT a (b,c|d)>]><a/>",
        "<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</b></a>",
        "<!DOCTYPE a [<!ENTITY e SYSTEM 'e'>]><a k='&e;'/>",
        "<?xml version='1.0' standalone='yes'?><!DOCTYPE a SYSTEM 'a'><a>&nbsp;</a>",
    ],
)
def test_rarer_faults(markup):
    assert parse(markup).get_parse_errors()
    with pytest.raises(ParserRejectedMarkup):
        parse(markup, on_error="raise")


@pytest.mark.parametrize(
    ("data", "text", "position"),
    [
        ("<a>\né\r\né é".encode() + b"\xff</a>", "\né\né é�", (3, 4)),
        (b"<a>caf\xe9</a>", "café", (1, 7)),
        ("<?xml version='1.0' encoding='ascii'?>\n<a>é</a>".encode(), "é", (2, 4)),
        (b"<?xml version='1.0' encoding='bogus'?><a>x</a>", "x", (1, 1)),
        (b"<?xml version='1.0' encoding='utf-16'?><a>x</a>", "x", (1, 1)),
    ],
)
def test_a_wrong_encoding_is_a_fault(data, text, position):
    soup = parse(data)
    assert (soup.a.string, [error[:2] for error in soup.get_parse_errors()]) == (text, [position])
    with pytest.raises(ParserRejectedMarkup):
        parse(data, on_error="raise")


def test_the_callers_encoding_is_no_fault():
    assert parse(b"<a>\xe9</a>", from_encoding="latin-1", on_error="raise").a.string == "é"


def test_a_fault_far_into_a_document():
    soup = parse("<r>\r\n" + "<a><![CDATA[é\r\n]]></a>" * 20_000 + "&</r>")
    assert len(soup.find_all("a")) == 20_000
    assert [error[:2] for error in soup.get_parse_errors()] == [(20_002, 8)]


def laughs(leaf="lol", more=""):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE r [<!ENTITY e0 "{leaf}">{levels}{more}]>'


BOMBS = {
    "text": laughs() + "<r>&e9;</r>",
    "empty": laughs("") + "<r>&e9;</r>",
    "attribute": laughs() + "<r k='&e9;'/>",
    "default": laughs(more="<!ATTLIST r k CDATA '&e9;'>") + "<r/>",
    "repaired": laughs() + "<r>& &e9;</r>",
    "many small": laughs() + f"<r>{'&e4;' * 20_000}</r>",
    "quadratic": laughs("x" * 50_000) + f"<r>{'&e0;' * 50_000}</r>",
    "loop": '<!DOCTYPE r [<!ENTITY a "&b;"><!ENTITY b "&a;">]><r>&a;</r>',
    "chain": "<!DOCTYPE r [{}]><r>{}</r>".format(
        "".join(f'<!ENTITY e{n + 1} "&e{n};">' for n in range(5000)),
        "".join(f"&e{n};" for n in range(5000)),
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize("name", BOMBS)
def test_entity_bombs_are_refused_in_little_memory(name):
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20));"
        "import tureen; tureen.BeautifulSoup(sys.stdin.read(), 'xml')"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=BOMBS[name], text=True, capture_output=True
    )
    assert LimitExceeded.__name__ in run.stderr.splitlines()[-1]


def test_entities_within_the_limit(read):
    assert len(read(laughs() + "<r>&e5;<!-- &e9; --></r>").r.get_text()) == 300_000
    records = "<a>&e0; and more</a>" * MANY
    assert len(read(laughs("x" * 50) + f"<r>{records}</r>").r.get_text()) == 59 * MANY


def test_deep_and_wide():
    deep = "".join(f'<p{n}:a xmlns:p{n}="urn:{n}">' for n in range(MANY // 5))
    assert parse(deep + "<p0:b/>").b.namespace == "urn:0"
    for start in ("", "&"):
        assert parse(start + "<a>" * MANY + "x" + "</a>" * MANY).a.string == "x"
        assert len(parse(f"<r>{start}{'<a/>' * MANY}</r>").find_all("a")) == MANY


def test_huge_tokens(read):
    huge = "x" * 11_000_000
    r = read(f"<r k='{huge}'><!--{huge}--><![CDATA[{huge}]]></r>").r
    assert [r["k"], *r.contents] == [huge] * 3


@pytest.mark.parametrize(
    "scrap",
    ["&", "&a", "<", "<a ", '<a b="', '<a x="<a y=\'" ', "<!--", "<?a ", "<?a> ", "<!DOCTYPE a ["],
)
def test_long_runs_of_faults_finish(scrap):
    assert parse(f"<r>{scrap * 30_000}<z>end</z></r>").z.string == "end"
