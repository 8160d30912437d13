import copy
import pickle

import pytest

from tureen import BeautifulSoup, Comment, NavigableString, SoupStrainer, element

MARKUP = '<div class="a b" id="x"><p>one<b>two</b></p><!--note--><script>1</script><br/></div>'


def repickle(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.fixture(params=[copy.copy, copy.deepcopy, repickle, lambda node: repickle(node, 0)])
def duplicate(request):
    return request.param


@pytest.mark.parametrize("is_edited", [False, True])
def test_every_node_is_duplicated_alone(builder, duplicate, is_edited):
    soup = BeautifulSoup(MARKUP, builder)
    if is_edited:
        soup.b.extend(["x", Comment("y"), soup.new_tag("div", id="z")])
    for node in [soup, *soup.descendants]:
        twin = duplicate(node)
        assert twin is not node and type(twin) is type(node)
        assert twin == node and hash(twin) == hash(node)
        assert str(twin) == str(node) and twin.text == node.text
        assert twin.parent is twin.next_sibling is twin.previous_element is None


def test_a_duplicate_shares_nothing(html_builder, duplicate):
    div = BeautifulSoup(MARKUP, html_builder).div
    div["class"].append("c")
    before, twin = str(div), duplicate(div)
    twin["class"].append("d")
    twin.p["id"], twin.b.name = "y", "i"
    twin.script.decompose()
    assert str(div) == before != str(twin)


def test_a_duplicate_soup_keeps_its_settings(duplicate):
    soup = duplicate(BeautifulSoup('<r xmlns:n="urn:n"><n:a>é</n:a><a/></r>'.encode(), "xml"))
    assert soup.builder.NAME == "lxml-xml" and soup.original_encoding == "utf-8"
    assert soup.select_one("n|a").namespace == "urn:n" and str(soup.new_tag("p")) == "<p/>"
    assert duplicate(BeautifulSoup("\n <p>", "html.parser").p).sourceline == 2


def test_copy_self():
    div = BeautifulSoup(MARKUP, "lxml").div
    twin = div.copy_self()
    twin["class"].pop()
    assert str(twin) == '<div class="a" id="x"></div>' and div["class"] == ["a", "b"]


@pytest.mark.parametrize(("other", "is_equal"), [
    ('<p id="1" class="a  b">x<i></i>y</p>', True),
    ('<p class="b a" id="1">x<i></i>y</p>', False),
    ('<p class="a b">x<i></i>y</p>', False),
    ('<p class="a b" id="1">x<i>y</i></p>', False),
    ('<p class="a b" id="1">x<b></b>y</p>', False),
    ('<p class="a b" id="1">x<i></i>z</p>', False),
    ('<p class="a b" id="1">x<i></i></p>', False),
])  # fmt: skip
def test_equality(other, is_equal):
    one = BeautifulSoup('<p class="a b" id="1">x<i></i>y</p>', "lxml").p
    two = BeautifulSoup(other, "html.parser").p
    assert (one == two) is is_equal and (one != two) is not is_equal
    assert len({one, two}) == 2 - is_equal
    assert one != str(one)


@pytest.mark.parametrize("is_read", [False, True])
def test_equality_within_one_page(html_builder, is_read):
    markup = '<p class="a b" id="1 "></p><p id="1 " class=" a  b"></p><p class="a b" id="1  "></p>'
    one, same, other = BeautifulSoup(markup, html_builder)("p")
    assert not is_read or one.attrs
    assert one == same and one != other


def test_a_node_of_a_large_page_pickles_small(builder):
    row = f"<p>{'word ' * 2000}</p>"
    soup = BeautifulSoup(f"<div>{row * (500 if builder == 'lxml' else 20)}</div>", builder)
    assert len(pickle.dumps(soup.p.string)) < len(row) + 600
    assert len(pickle.dumps(soup.p)) < len(row) + 3000


def test_pickle_does_not_parse_again():
    soup = BeautifulSoup("<p>a</p>", "html5lib")
    soup.p.extend(["b", soup.new_tag("div")])
    assert repickle(soup).p.contents == ["a", "b", soup.div]


def test_pickle_keeps_own_attributes_and_the_nodes_that_they_name():
    soup = BeautifulSoup(MARKUP, "lxml")
    soup.b.string.score, soup.b.owner, soup.p.home = 3, soup.div, soup
    soup.found = soup.div.found = soup.find_all(["p", "b"])
    soup.by_name, soup.pair = {"b": soup.b, "n": 1}, (soup.p, "x")
    twin = repickle(soup)
    assert twin.b.string.score == 3 and twin.b.owner is twin.div and twin.p.home is twin
    assert twin.found is twin.div.found and twin.found[1] is twin.by_name["b"] is twin.b
    assert twin.pair[0] is twin.p
    assert repickle(soup.b).owner == soup.div


def test_a_long_chain_of_own_attributes_pickles():
    soup = BeautifulSoup("<p>x</p>" * 3000, "lxml")
    for p in soup("p"):
        p.follower = p.next_sibling
    assert all(p.follower is p.next_sibling for p in repickle(soup)("p"))


def test_results_and_filters_pickle():
    soup = BeautifulSoup(MARKUP, "lxml", parse_only=SoupStrainer(lambda name: name == "p"))
    assert repickle(soup) == soup
    assert repickle(soup.find_all(lambda tag: True)) == [soup.p, soup.b]
    strainer = SoupStrainer("b", string="new")
    soup.b.string = "new"
    assert soup.find(strainer) is soup.find(repickle(strainer)) is soup.b


def test_a_pickle_from_a_later_version_is_refused():
    _, (version, state), _ = NavigableString("x").__reduce_ex__(2)
    with pytest.raises(ValueError, match="Upgrade tureen"):
        element._restore(version + 1, state)
