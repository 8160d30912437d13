import copy
import pickle
import random

import pytest

from tureen import BeautifulSoup, Tag


def words(markup, builder, start="#s", **options):
    section = BeautifulSoup(markup, builder).select_one(start).get_section(**options)
    return " ".join(section.get_text(" ").split())


EDIT = '<span class="mw-editsection">[<a href="?e">edit</a>]</span>'


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<h2 id=s>A</h2>a<h3>B</h3><p>b</p><h2>C</h2>c", "a B b"),
        ("<h2 id=s>A</h2>a<h1>B</h1>b", "a"),
        ("<h2 id=s>A</h2><h2>B</h2>b", ""),
        ("<p>0<h2 id=s>A</h2><p>a<h2>B</h2><p>b", "a"),
        (f"<div><h2 id=s>A</h2>{EDIT}</div><p>a</p><div><h2>B</h2>{EDIT}</div>b", "a"),
        ("<div><div><h2 id=s>A</h2><a href=#s>¶</a></div></div><p>a</p>", "a"),
        ("<div><h2 id=s>A</h2><span>[edit]</span></div><p>a</p>", "a"),
        ("<div><h2 id=s>A</h2> <small>3 items</small></div><p>a</p>", "3 items a"),
        ("<div><p>kicker</p><h2 id=s>A</h2></div><p>a</p>", "a"),
        ("<div id=s><h2>A</h2></div><p>a</p><h2>B</h2>", "a"),
        ("<h2><span id=s>A</span></h2>a<h2>B</h2>", "a"),
        ("<article><header><h1 id=s>A</h1><p>by</p></header><p>a</p></article>z", "by a"),
        ("<div class=post-title><h1 id=s>A</h1><p>by</p></div><p>a</p>", "by a"),
        ("<section><h2 id=s>A</h2>a</section><p>z</p><h2>B</h2>", "a"),
        ("<section><h2 id=s>A</h2></section><p>z</p>", ""),
        ("<div><h2 id=s>A</h2><p>a</p></div><p>footer</p>", "a"),
        ("<div><h2>0</h2>0<h2 id=s>A</h2></div><p>footer</p>", ""),
        ("<div><h2 id=s>A</h2><p>a</p></div><p>b</p><div><h2>B</h2></div>", "a b"),
        ("<div><h3 id=s>A</h3><a href=x>Buy</a></div><div><h3>B</h3><a>No</a></div>", "Buy"),
        ("<h2 id=s>A</h2><div>a<div>b<h2>B</h2>c</div>d</div>e", "a b"),
        ("<h2 id=s>A</h2><template><h2></h2></template>a", "a"),
        ("<p role=heading aria-level=3 id=s>A</p>a<h4>b</h4><p role=heading>B</p>", "a b"),
    ],
)
def test_extent(html_builder, markup, expected):
    assert words(markup, html_builder) == expected


def test_until(html_builder):
    page = "<div><h2 id=s>A<a></a></h2></div>a<h2>B</h2><div>b<hr>c</div><a>d</a>"
    assert words(page, html_builder, until="hr") == "a B b"
    assert words(page, html_builder, until="hr, h2") == "a"
    assert words(page, html_builder, until="a") == "a B b c"
    terms = "<dl><dt id=s>A</dt><dd>a</dd><dd>b</dd><dt>B</dt><dd>c</dd></dl>z"
    assert words(terms, html_builder, until="dt") == "a b"
    assert words(terms, html_builder, until="hr") == "a b B c"


def test_needs_a_heading_or_until():
    soup = BeautifulSoup("<p>a</p><h1>b</h1>", "lxml")
    for tag in (soup, soup.p):
        with pytest.raises(ValueError, match="until="):
            tag.get_section()


def test_is_an_independent_soup(builder):
    class Soup(BeautifulSoup):
        def __init__(self, markup):
            super().__init__(markup, builder)

    soup = Soup('<div><h2>A</h2><p class="x">a</p><div><h2>B</h2></div></div>')
    soup.p["id"] = "p"
    before = str(soup)
    section = soup.h2.get_section()
    assert type(section) is Soup and section.is_xml == soup.is_xml
    assert section.decode_contents() == '<p class="x" id="p">a</p>'
    assert section.p.parent is section and section.parent is None
    section.p["id"] = "changed"
    section.append(section.new_tag("br"))
    assert section.decode_contents() == '<p class="x" id="changed">a</p><br/>'
    assert str(soup) == before


def test_detached_tags(builder):
    soup = BeautifulSoup("<div><h2>A</h2><p>a</p><h2>B</h2></div>", builder)
    for div in (copy.copy(soup.div), pickle.loads(pickle.dumps(soup.div)), soup.div.extract()):
        section = pickle.loads(pickle.dumps(div.h2.get_section()))
        assert type(section) is BeautifulSoup and type(section.builder) is type(soup.builder)
        assert section.decode_contents() == "<p>a</p>"
    assert div.h2.extract().get_section().contents == []


def test_tags_that_no_parser_made():
    div = Tag(name="div")
    div.extend([Tag(name="h2"), "text"])
    section = div.h2.get_section()
    section.append(section.new_tag("br"))
    assert str(section) == "text<br/>"


@pytest.mark.parametrize("seed", range(20))
def test_wrappers_and_edits_change_nothing(html_builder, seed):
    rng = random.Random(seed)
    ranks = [rng.choice([0, 0, 2, 3, 4]) for _ in range(25)]
    markup = ""
    for number, rank in enumerate(ranks):
        depth = rng.randrange(3)
        name = f"h{rank}" if rank else "p"
        markup += f"{'<div>' * depth}<{name} id=n{number}>{number}</{name}>{'</div>' * depth}"
    soup = BeautifulSoup(markup, html_builder)
    for tag in rng.sample(soup.find_all(id=True), 5):
        tag.string = str(tag.string)
    for number, rank in enumerate(ranks):
        if rank:
            stop = next((n for n in range(number + 1, 25) if 0 < ranks[n] <= rank), 25)
            section = soup.find(id=f"n{number}").get_section()
            assert list(map(int, section.strings)) == list(range(number + 1, stop))


def test_depth():
    soup = BeautifulSoup("<h2>A</h2>" + "<div>a" * 5000 + "<h2>B</h2>b", "html.parser")
    assert soup.h2.get_section().get_text() == "a" * 5000
