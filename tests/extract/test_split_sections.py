import pickle
import random

import pytest

from tureen import BeautifulSoup, Section


def outline(tag):
    return [(headings, content.to_text().split()) for headings, content in tag.get_sections()]


def test_paths(builder):
    markup = """<div><p>a</p><h2>B</h2>b<div><h4>C</h4>c</div>d<h3>E</h3>
        <h2 hidden="">no</h2><h2> </h2>e<p role="heading" aria-level="1">F</p></div>"""
    assert outline(BeautifulSoup(markup, builder)) == [
        ((), ["a"]),
        (("B",), ["B", "b"]),
        (("B", "C"), ["C", "c", "d"]),
        (("B", "E"), ["E", "e"]),
        (("F",), ["F"]),
    ]


def test_content_is_a_soup_of_its_own(html_builder):
    markup = (
        "<title>T</title><base href=b/><main><h1>A</h1><a href=x>x</a><div><h2>B</h2></div>b</main>"
    )
    soup = BeautifulSoup(markup, html_builder, base_url="https://e.test/")
    first, second = sections = soup.get_sections()
    assert isinstance(first, Section)
    assert isinstance(first.content, BeautifulSoup)
    assert first.content.get_links() == ["https://e.test/b/x"]
    assert str(second.content) == "<div><h2>B</h2></div>b"
    assert pickle.loads(pickle.dumps(sections)) == sections
    first.content.h1.decompose()
    assert soup.h1.string == "A"


def test_any_tag(html_builder):
    soup = BeautifulSoup(
        "<div hidden><h2>A</h2>a</div><p>b</p><i> </i><b><img src=x></b>", html_builder
    )
    assert outline(soup.div) == [(("A",), ["A", "a"])]
    assert outline(soup.h2) == [(("A",), ["A"])]
    assert (outline(soup.p), outline(soup.i), outline(soup.b)) == ([((), ["b"])], [], [((), [])])


def test_paths_have_no_permalinks(html_builder):
    markup = (
        """<h1>C#<a href=#c>#</a></h1><h2>Two<br>lines <span>[<a href=e>edit</a>]</span></h2>"""
    )
    assert outline(BeautifulSoup(markup, html_builder))[1][0] == ("C#", "Two lines")


def test_content_reads_as_it_did_in_the_page(html_builder):
    markup = """<ol start=3><li><h2>A</h2>a<li><h2>B</h2>b<li>c</ol>
        <blockquote><h2>D</h2><h2>E</h2></blockquote>"""
    sections = BeautifulSoup(markup, html_builder).get_sections()
    assert [" ".join(each.content.to_markdown().split()) for each in sections] == [
        *("3. ## A a", "4. ## B b 5. c", "> ## D", "> ## E")
    ]


def test_content_that_a_browser_moves(html_builder):
    markup = """<h1>A</h1><!--$?--><template id="B:0"></template>Loading<!--/$--><h2>C</h2>
        <div hidden id="S:0"><h2>B</h2><a href=x>b</a></div>"""
    soup = BeautifulSoup(f"<body>{markup}", html_builder, base_url="https://e.test/")
    assert outline(soup) == [(("A",), ["A"]), (("A", "B"), ["B", "b"]), (("A", "C"), ["C"])]
    assert soup.get_sections()[1].content.get_links() == ["https://e.test/x"]


def test_each_visible_word_comes_once(html_builder):
    rng = random.Random(1)
    names = """h1 h2 h3 div p span b ul li ol table tr td pre section template noscript select
        option details""".split()
    extras = [""] * 6 + [" hidden", " style=display:flex", " style=visibility:hidden"]
    extras += [" style=visibility:visible"]
    for _ in range(300):
        pieces = [
            rng.choice([f"<{name}{rng.choice(extras)}>", f"</{name}>", f" w{number} "])
            for number, name in enumerate(rng.choices(names, [4] * 3 + [1] * 17, k=50))
        ]
        soup = BeautifulSoup("<div>" + "".join(pieces), html_builder)
        for tag in rng.choices(soup.div(True), k=2) if soup.div(True) else ():
            tag.insert_after(" new ")
        words = [word for _, words in outline(soup) for word in words]
        assert words == soup.to_text().split(), soup


@pytest.mark.parametrize(
    "shape", ["<h2>A</h2><p>a</p>", "<blockquote><h2>A</h2>a", "<li><h2>A</h2>a", "<h2>A"]
)
def test_linear(is_linear, shape):
    def make(size):
        return BeautifulSoup("<ol>" + shape * size * 5, "html.parser")

    assert is_linear(make, BeautifulSoup.get_sections)
    assert len(make(1000).get_sections()) == 5000
