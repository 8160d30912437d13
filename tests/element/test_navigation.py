import pytest

from tureen import BeautifulSoup, Comment, NavigableString

MARKUP = "<div><p>one<b>two</b></p><!--note--><p>three</p><hr/></div>"


@pytest.fixture(params=["as parsed", "edited"])
def div(request, builder):
    div = BeautifulSoup(MARKUP, builder).div
    if request.param == "edited":
        div.b.append("gone").extract()
    return div


def labels(nodes):
    return [node.name or str(node) for node in nodes]


def test_down(div):
    assert labels(div.contents) == labels(div.children) == labels(div) == ["p", "note", "p", "hr"]
    assert labels(div.descendants) == ["p", "one", "b", "two", "note", "p", "three", "hr"]
    assert labels(div.b.self_and_descendants) == ["b", "two"]
    assert len(div) == 4 and div.p in div and div.b not in div
    assert div.hr and len(div.hr) == 0


def test_a_name_finds_the_first_such_tag(div):
    assert div.p.b is div.b is div.find("b")
    assert div.table is None
    assert div("p") == div.find_all("p")


def test_up(div):
    parents = list(div.b.string.parents)
    assert labels(parents[:3]) == ["b", "p", "div"]
    assert parents[-1].name == "[document]" and parents[-1].parent is None
    assert labels(div.b.self_and_parents)[:2] == ["b", "p"]


def test_sideways(div):
    assert labels(div.p.next_siblings) == ["note", "p", "hr"]
    assert labels(div.hr.self_and_previous_siblings) == ["hr", "p", "note", "p"]
    assert div.p.previous_sibling is div.hr.next_sibling is None


def test_document_order(div):
    assert labels(div.b.next_elements) == ["two", "note", "p", "three", "hr"]
    assert labels(div.hr.previous_elements)[:5] == ["three", "p", "note", "two", "b"]
    assert div.b.string.next_element.previous_element is div.b.string
    assert div.hr.next_element is None


def test_string_goes_through_only_children(div):
    assert div.string is div.p.string is div.hr.string is None
    div.p.contents[0].extract()
    assert div.p.string is div.b.contents[0] is div.b.string.string


def test_string_of_long_chains_that_are_asked_in_any_order():
    chain = "<i>" * 40 + "{}" + "</i>" * 40
    soup = BeautifulSoup(chain.format("a") + chain.format("<b></b>b") + chain.format("c"), "lxml")
    tags, expected = soup("i"), ["a"] * 40 + [None] * 40 + ["c"] * 40
    assert [tag.string for tag in tags] == expected
    assert [tag.string for tag in tags[::-1]] == expected[::-1]
    tags[100].append("more")
    assert [tag.string for tag in tags[80:]] == [None] * 21 + ["c"] * 19


def test_text(div):
    assert div.text == "onetwothree"
    assert list(div.strings) == ["one", "two", "three"]
    assert div.get_text("|", types=None) == "one|two|note|three"
    assert div.get_text(types=Comment) == "note"
    div.p.extend([" ", " four "])
    assert div.get_text("|", strip=True) == "|".join(div.stripped_strings) == "one|two|four|three"
    div.interesting_string_types = set()
    assert div.text == ""


def test_scripts_are_text_only_to_themselves(html_builder):
    soup = BeautifulSoup("<p>a<script>b</script><style>c</style></p>", html_builder)
    assert (soup.text, soup.script.text, soup.style.text) == ("a", "b", "c")
    soup.script.unwrap()
    soup.style.name = "span"
    assert soup.text == "a"


def test_assigning_a_link_changes_nothing(div):
    before = str(div)
    div.b.parent = div.p.next_sibling = div.p.next_element = None
    div.b.setup(div)
    assert div.b.parent is div.p and div.p.next_sibling == "note" and str(div) == before


def test_a_string_is_not_a_tag():
    string = NavigableString("text")
    assert string.name is None and string[1:3] == "ex" and not hasattr(string, "contents")
    with pytest.raises(AttributeError):
        string.name = "p"
    with pytest.raises(TypeError, match="only tags have attributes"):
        string["href"]
