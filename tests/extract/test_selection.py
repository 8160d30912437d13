import pytest

from tureen import BeautifulSoup, NoMatchError
from tureen.css import SelectorSyntaxError

PAGE = """<div id="shop"><ul class="menu big">
<li class="soup"><a href="/a" class="x y" title="">Pea <b>soup</b></a></li>
<li class="soup" data-x="a > b, c"><a href="/b">Pho</a></li></ul></div>"""


@pytest.fixture
def soup(builder):
    return BeautifulSoup(PAGE, builder)


def message(tag, css):
    with pytest.raises(NoMatchError) as caught:
        tag.require_one(css)
    return str(caught.value)


def test_first_match(soup):
    assert soup.require_one("li a") is soup.a
    assert soup.select_text("li a") == "Pea soup"
    assert soup.select_attr("li a", "href") == "/a"
    assert soup.select_attr("li a", "class") == soup.a["class"]
    assert soup.select_attr("li a", "title", "unused") == ""


@pytest.mark.parametrize("default", [None, "", 0])
def test_defaults(soup, default):
    assert soup.select_text("i", default) is default
    assert soup.select_attr("i", "href", default=default) is default
    assert soup.select_attr("a", "rel", default) is default


def test_no_default(soup):
    with pytest.raises(LookupError, match="'i'"):
        soup.select_text("i")
    with pytest.raises(NoMatchError, match="'i'"):
        soup.select_attr("i", "href")
    with pytest.raises(NoMatchError, match=r"no attribute 'src'\. It has: href, class, title"):
        soup.select_attr("a", "src")


def test_a_default_does_not_hide_a_bad_selector(soup):
    with pytest.raises(SelectorSyntaxError):
        soup.select_text("a[", None)


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("ul li.soup span", "'ul li.soup' matches 2 tags, but nothing inside them matches 'span'"),
        ("ul>a", "'ul' matches 1 tag, but no child of it matches 'a'"),
        ("li + p", "no tag directly after them matches 'p'"),
        ("li~*.p", "'li ~ *' matches 1 tag, but it does not match '.p'"),
        ("li.stew a", "'li' matches 2 tags, but none of them matches '.stew'"),
        ("ol li", "Not even 'ol' matches"),
        ('[data-x="a > b, c"] i', """'[data-x="a > b, c"]' matches 1 tag"""),
        ("li:not(.a, .b):nth-child(2n + 1) i", "'li:not(.a, .b):nth-child(2n + 1)' matches 1 tag"),
        ("li /* a, b */ .a\\:b\\ c", "nothing inside them matches '.a\\\\:b\\\\ c'"),
        ("ol a, ul > p", "Not even 'ol' matches. 'ul' matches 1 tag"),
    ],
)
def test_how_far_it_matched(soup, css, expected):
    assert message(soup, css).startswith(f"Nothing in the document matches {css!r}.")
    assert expected in message(soup, css)


def test_where_it_looked(soup):
    assert message(soup.ul, "p").startswith('Nothing in <ul class="menu big">')
    assert "itself does" in message(soup.ul, "ul")
    assert "no tags inside" in message(soup.b, "p")
    assert "'#shop' matches that tag or one around it" in message(soup.ul, "#shop p")
    assert "':scope' matches that tag" in message(soup.ul, ":scope > p")
    assert "at https://e.test/" in message(
        BeautifulSoup("", "lxml", base_url="https://e.test/"), "p"
    )


def test_compiled_selector_and_edits(soup):
    selector = soup.css.compile("li i")
    assert "'li' matches 2 tags" in message(soup, selector)
    soup.li.append(soup.new_tag("i", string="new"))
    assert soup.select_text(selector) == "new"


def test_select_url(builder):
    markup = '<p><a name="top">A</a><a href="x">B</a><img src="/i.png"/></p>'
    soup = BeautifulSoup(markup, builder, base_url="https://e.test/a/")
    assert soup.select_url("a[href]") == "https://e.test/a/x"
    assert soup.p.select_url("img", default=None) == "https://e.test/i.png"
    assert (soup.select_url("a", default=None), soup.select_url("b", default=0)) == (None, 0)
    with pytest.raises(NoMatchError, match=r"which has no href or src\. It has: name"):
        soup.select_url("a")
    with pytest.raises(NoMatchError, match="matches 'b'"):
        soup.select_url("b")
