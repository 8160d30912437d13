import pytest
from IPython.core.formatters import DisplayFormatter

from tureen import BeautifulSoup, Comment, ResultSet, Tag

ROWS = "".join(f"<li><a href='/{n}'>Item {n}</a></li>" for n in range(2000))
PAGE = f"<html><head>{'<meta/>' * 500}</head><body><ul>{ROWS}</ul></body></html>"


@pytest.fixture
def show(capsys):
    def show(thing):
        data, _ = DisplayFormatter().format(thing)
        assert list(data) == ["text/plain"]
        assert capsys.readouterr() == ("", "")  # IPython prints a formatter's exception.
        return data["text/plain"]

    return show


def test_small_nodes_show_as_their_repr(builder, show):
    soup = BeautifulSoup('<p id="a">One\n<b>two</b></p>', builder)
    for node in (soup, soup.p, soup.b.string):
        assert show(node) == repr(node)


def test_a_large_node_is_an_excerpt(builder, show):
    soup = BeautifulSoup(PAGE, builder)
    soup.li.append("edited")
    lines = show(soup).splitlines()
    assert len(lines) <= 60
    assert lines[:2] == ["<html>", "  <head>"] and lines[-1] == "</html>"
    assert '        <a href="/0">Item 0</a>' in lines and "      …" in lines
    assert repr(soup) == str(soup) and "Item 1999" in repr(soup)


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 20_000,
        "<p>" + "word " * 100_000,
        f"<p title={'x' * 100_000}>",
        "<p " + " ".join(f"a{n}" for n in range(2000)) + ">",
        f"<{'x' * 100_000}>",
        f"<!--{'x' * 100_000}-->",
        "<p>" + " " * 100_000 + "x",
    ],
    ids=range(7),
)
def test_every_dimension_is_bounded(show, markup):
    soup = BeautifulSoup(markup, "html.parser")
    for thing in (soup, soup.contents[0], soup.find_all(), soup.find_all(string=True)):
        assert len(show(thing)) < 5000 and "cannot be shown" not in show(thing)


def test_a_result_set(show):
    soup = BeautifulSoup(PAGE, "lxml")
    lines = show(soup("a")).splitlines()
    assert lines[:2] == ["ResultSet of 2,000 items", '[0] <a href="/0">Item 0</a>']
    assert lines[-1] == "… and 1,990 more"
    assert show(soup("table")) == "ResultSet of 0 items"
    assert show(ResultSet(None, [1.5])) == "ResultSet of 1 item\n[0] 1.5"
    assert repr(soup("a", limit=1)) == '[<a href="/0">Item 0</a>]'


def test_a_document_cannot_supply_a_hook(show, monkeypatch):
    soup = BeautifulSoup("<r><_repr_html_>x</_repr_html_><_ipython_display_/></r>", "xml")
    monkeypatch.setattr(Tag, "find", lambda *args: pytest.fail("The display searched the tree."))
    assert show(soup.contents[0]) == repr(soup.contents[0])


def test_control_characters_are_spelt_out(show):
    soup = BeautifulSoup("<p></p>", "html.parser")
    soup.p.string = "\x1b[2J\ud800"
    assert show(soup) == r"<p>\x1b[2J\ud800</p>"


def test_it_never_raises(show):
    class Unprintable:
        def __str__(self):
            raise RuntimeError

    soup = BeautifulSoup("<p></p><i></i><b></b>", "html.parser")
    soup.p.append(Comment("-->"))
    assert show(soup.p) == "<p><!---->--></p>"
    soup.i["a"] = Unprintable()
    assert "RuntimeError" in show(soup.i)
    gone = soup.b
    gone.decompose()
    assert show(gone) == repr(gone)


def test_a_subclass_keeps_its_own_repr(show):
    class Mine(Tag):
        def __repr__(self):
            return "mine"

    assert show(Mine(name="p")) == "mine"
