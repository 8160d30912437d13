import re

import pytest

from tureen import BeautifulSoup, ElementFilter, SoupStrainer, UnusualUsageWarning

MARKUP = '<div>a<p id="1">b<b>c</b></p><b title="x">d<b>e</b></b></div>'


class OnlyTitled(ElementFilter):
    def allow_tag_creation(self, nsprefix, name, attrs):
        return "title" in attrs

    def allow_string_creation(self, string):
        return string == "a"


@pytest.mark.parametrize(("strainer", "expected"), [
    (SoupStrainer("b"), '<b>c</b><b title="x">d<b>e</b></b>'),
    (SoupStrainer(id=True), '<p id="1">b<b>c</b></p>'),
    (SoupStrainer(["p", "i"], id=re.compile(r"\d")), '<p id="1">b<b>c</b></p>'),
    (SoupStrainer(lambda name: name == "p"), '<p id="1">b<b>c</b></p>'),
    (SoupStrainer(string=re.compile("[ace]")), "ace"),
    (SoupStrainer("table"), ""),
    (OnlyTitled(), 'a<b title="x">d<b>e</b></b>'),
])  # fmt: skip
def test_only_the_matches_are_kept(builder, strainer, expected):
    soup = BeautifulSoup(MARKUP, builder, parse_only=strainer)
    assert soup.decode_contents() == expected
    assert all(child.parent is soup for child in soup)


def test_one_class_of_several(html_builder):
    markup, only = '<p class="a b">x</p><p class="ab">y</p>', SoupStrainer(class_="b")
    assert BeautifulSoup(markup, html_builder, parse_only=only).text == "x"


@pytest.mark.parametrize("name", ["n:a", "{urn:n}a"])
def test_namespaces(name):
    markup = '<r xmlns:n="urn:n"><a>1</a><n:a>2</n:a></r>'
    soup = BeautifulSoup(markup, "xml", parse_only=SoupStrainer(name))
    assert soup.text == "2" and soup.a.namespace == "urn:n"


@pytest.mark.parametrize("strainer", [SoupStrainer("b", string="c"), SoupStrainer([])])
def test_a_filter_that_cannot_match_warns_the_caller(strainer):
    with pytest.warns(UnusualUsageWarning, match="will be empty") as caught:
        assert BeautifulSoup(MARKUP, "lxml", parse_only=strainer).contents == []
    assert caught[0].filename == __file__
