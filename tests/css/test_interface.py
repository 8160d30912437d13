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
