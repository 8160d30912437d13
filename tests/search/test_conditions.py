import re

import pytest

from tureen import (
    AttributeResemblesVariableWarning,
    BeautifulSoup,
    ElementFilter,
    SoupStrainer,
    UnusualUsageWarning,
)

MARKUP = """<div id="0"><p id="1" class="a  b" title="">one</p><p id="2" class="b" data-n="5"
><b id="3">two</b></p><!--note--><a id="4" href="/x" rel="next">three<i id="5"></i></a></div>"""
SEARCHES = "find find_all find_next find_all_next find_previous find_all_previous find_parent \
find_parents find_next_sibling find_next_siblings find_previous_sibling find_previous_siblings \
__call__".split()


@pytest.fixture(params=["as parsed", "read", "edited"])
def div(request):
    div = BeautifulSoup(MARKUP, "lxml").div
    for tag in div(True) if request.param != "as parsed" else ():
        assert tag.attrs
        if request.param == "edited":
            tag.append("gone").extract()
    return div


def ids(found):
    return "".join(node["id"] if node.name else f"({node})" for node in found)


def where(*args, **kwargs):
    return args, kwargs


@pytest.mark.parametrize(("query", "expected"), [
    (where(), "12345"), (where(True), "12345"), (where("p"), "12"), (where(b"p"), "12"),
    (where("P"), ""), (where(["a", re.compile("^b")]), "34"), (where({"a": 1, "i": 1}), "45"),
    (where(lambda tag: tag.has_attr("href")), "4"),
    (where("p", "a"), "1"), (where(class_="b"), "12"), (where(class_="a b"), "1"),
    (where(class_="b a"), ""), (where(class_=re.compile("^a$")), "1"),
    (where(class_=["a", "z"]), "1"), (where(class_=False), "345"), (where(class_=None), "345"),
    (where(class_=lambda value: value is None), "345"), (where(rel="next"), "4"),
    (where(title=True), "1"), (where(title=""), "1"), (where("p", title=["x", False]), "2"),
    (where(attrs={"data-n": 5}), "2"), (where(href=re.compile("x")), "4"),
    (where(attrs={"class": "b"}, class_="a"), "1"), (where(attrs={"id": "1"}, id="2"), ""),
    (where([]), ""), (where(id=[]), ""), (where("p", class_=[]), ""), (where(string=[]), ""),
    (where(string=True), "(one)(two)(note)(three)"), (where(string="two"), "(two)"),
    (where(string=re.compile("^t"), limit=1), "(two)"),
    (where(string=lambda text: text.parent.name == "a"), "(three)"),
    (where(True, string="two"), "23"), (where("a", string="three"), ""),
    (where(recursive=False), "124"), (where(limit=2), "12"), (where("p", limit=0), "12"),
    (where("p", limit=1.0), "1"), (where("p", limit=float("inf")), "12"),
    (where(SoupStrainer("p", class_="a")), "1"), (where(SoupStrainer()), "12345"),
    (where(ElementFilter(lambda node: node.string == "two")), "23(two)"),
])  # fmt: skip
def test_find_all(div, query, expected):
    args, kwargs = query
    found = div.find_all(*args, **kwargs)
    assert ids(found) == expected
    kwargs = {key: value for key, value in kwargs.items() if key != "limit"}
    assert div.find(*args, **kwargs) is (found[0] if found else None)


@pytest.mark.parametrize(("one", "many", "expected"), [
    ("find_next", "find_all_next", "345"), ("find_previous", "find_all_previous", "10"),
    ("find_next_sibling", "find_next_siblings", "4"), ("find_parent", "find_parents", "0"),
    ("find_previous_sibling", "find_previous_siblings", "1"),
])  # fmt: skip
def test_directions(div, one, many, expected):
    start = div.find(id="2")
    assert ids(getattr(start, many)(id=True)) == expected
    assert ids(getattr(start, many)(id=True, limit=1)) == getattr(start, one)(id=True)["id"]
    assert getattr(start, one)("table") is None


def test_names_in_namespaces():
    markup = '<r xmlns="urn:d" xmlns:n="urn:n"><a id="1"/><n:a id="2"/><a xmlns="" id="3"/></r>'
    soup = BeautifulSoup(markup, "xml")
    names = ["a", "n:a", "m:a", "{urn:n}a", "{urn:d}a", "{}a", ["n:a", "{}a"], re.compile("^n:")]
    assert [ids(soup(name)) for name in names] == ["123", "2", "", "2", "1", "3", "23", "2"]


def test_a_colon_in_an_html_name(html_builder):
    assert BeautifulSoup("<o:p>x</o:p>", html_builder).find("o:p").text == "x"


def test_a_kept_filter_sees_edits():
    soup = BeautifulSoup("<i>" * 30 + "x", "lxml")
    strainer, innermost = SoupStrainer("i", string="x"), soup("i")[-1]
    for text, count in [("y", 0), ("x", 30), ("z", 0)]:
        innermost.string = text
        assert len(soup(strainer)) == count


def test_filter(div):
    is_leaf = ElementFilter(lambda node: node.name and not node.find(True))
    assert ids(div.filter(is_leaf)) == "135"
    assert ids(is_leaf.find_all(div.i.previous_elements, limit=1)) == "3"
    assert div("p").source.match(div.p)


def test_a_list_of_results_is_not_a_result(div):
    with pytest.raises(AttributeError, match=r'no "text".*find\(\)'):
        _ = div("p").text


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize(("keyword", "warning", "advice"), [
    ("text", DeprecationWarning, "string="),
    ("_class", AttributeResemblesVariableWarning, "class_="),
])  # fmt: skip
def test_doubtful_keywords_warn_the_caller(method, keyword, warning, advice):
    with pytest.warns(warning, match=advice) as caught:
        getattr(BeautifulSoup(MARKUP, "lxml").b, method)(**{keyword: "x"})
    assert [each.filename for each in caught] == [__file__]


def test_a_list_that_holds_itself(div):
    names = ["b"]
    names.append(names)
    with pytest.warns(UnusualUsageWarning, match="Flatten") as caught:
        assert ids(div(names)) == "3"
    assert caught[0].filename == __file__
