import pytest
import soupsieve

from tureen import BeautifulSoup, css

MARKUP = '<div id="d"><p id="1"><b id="2">x</b></p><p id="3" lang="en">y</p></div>'


def ids(tags):
    return "".join(tag["id"] for tag in tags)


def test_every_method(builder):
    div = BeautifulSoup(MARKUP, builder).div
    assert ids(div.select("b, p")) == ids(div.css.iselect("b, p")) == "123"
    assert ids(div.select("p", limit=1)) == ids(div.css.iselect("p", limit=1)) == "1"
    assert ids(div.css.filter("*")) == ids(div.select(":scope > *")) == "13"
    assert div.select_one("p:has(b) + p")["id"] == "3" and div.select_one("div") is None
    assert div.b.css.closest("div") is div and div.b.css.match("div b")
    assert ids(div.select(":--said", custom={":--said": "[lang]"})) == "3"
    assert div.select_one("#" + div.css.escape("2")) is div.b


def test_compiled_selectors_ours_and_the_real_soupsieves():
    div = BeautifulSoup(MARKUP, "lxml").div
    assert ids(div.css.compile("p").select(div)) == ids(div.select(div.css.compile("p"))) == "13"
    assert ids(div.select(soupsieve.compile("p"))) == "13"


def test_namespaces():
    soup = BeautifulSoup('<r xmlns:n="urn:n"><a id="1"/><n:a id="2"/></r>', "xml")
    assert ids(soup.select("a")) == "12"
    assert ids(soup.select("n|a")) == ids(soup.select("m|a", {"m": "urn:n"})) == "2"


def test_bad_selectors():
    soup = BeautifulSoup(MARKUP, "lxml")
    with pytest.raises(css.SelectorSyntaxError):
        soup.select("p >> [")
    with pytest.raises(TypeError, match="must be a str"):
        soup.select(None)


@pytest.mark.parametrize(
    ("selector", "features", "hint"),
    [
        ("li a::text", "lxml", "select_text('li a')"),
        ("img[alt='::']::attr(src)", "lxml", """select_attr("img[alt='::']", 'src')"""),
        ("item > dc:title", "xml", "write dc|title."),
        ("a:hover o:p", "lxml", r"o|p in XML, or o\:p in HTML"),
        ("use[xlink:href]", "xml", "write xlink|href."),
        ("//a[@href]", "lxml", "select_xpath()"),
    ],
)
def test_a_selector_of_another_tool_gets_a_hint(selector, features, hint):
    soup = BeautifulSoup("<p></p>", features)
    for call in (soup.select, soup.select_text, soup.p.css.match, soup.to_text):
        with pytest.raises((NotImplementedError, css.SelectorSyntaxError)) as caught:
            call(selector)
        assert hint in str(caught.value).splitlines()[0]


@pytest.mark.parametrize("selector", ["a::before", "a:eq(1)", "a:hover[", "a[b='::text'"])
def test_other_bad_selectors_get_no_hint(selector):
    with pytest.raises((NotImplementedError, css.SelectorSyntaxError)) as caught:
        BeautifulSoup("<p></p>", "lxml").select(selector)
    assert "select_" not in str(caught.value) and "prefix" not in str(caught.value)
