import pytest

from tureen import BeautifulSoup, BeautifulStoneSoup, SoupStrainer


@pytest.fixture
def p():
    return BeautifulSoup("<div><i>a</i><p id='x'><b>b</b></p><u>c</u></div>", "lxml").p


def warned(replacement, action):
    with pytest.warns(DeprecationWarning, match=replacement) as caught:
        result = action()
    assert [warning.filename for warning in caught] == [__file__]
    return result


@pytest.mark.parametrize(("old", "new"), [
    ("findAll", "find_all"), ("findChild", "find"), ("findChildren", "find_all"),
    ("findNext", "find_next"), ("findAllNext", "find_all_next"),
    ("findPrevious", "find_previous"), ("findAllPrevious", "find_all_previous"),
    ("findNextSibling", "find_next_sibling"), ("findNextSiblings", "find_next_siblings"),
    ("findPreviousSibling", "find_previous_sibling"),
    ("findPreviousSiblings", "find_previous_siblings"),
    ("findParent", "find_parent"), ("findParents", "find_parents"),
    ("fetchParents", "find_parents"),
    ("renderContents", "encode_contents"),
])  # fmt: skip
def test_methods(p, old, new):
    assert warned(new, lambda: getattr(p, old)()) == getattr(p, new)()


@pytest.mark.parametrize(("old", "new"), [
    ("nextSibling", "next_sibling"),
    ("previousSibling", "previous_sibling"), ("parserClass", "parser_class"),
])  # fmt: skip
def test_properties(p, old, new):
    assert warned(new, lambda: getattr(p, old)) is getattr(p, new)


@pytest.mark.parametrize(("old", "new"), [
    ("childGenerator", "children"), ("recursiveChildGenerator", "descendants"),
    ("nextGenerator", "next_elements"), ("previousGenerator", "previous_elements"),
    ("nextSiblingGenerator", "next_siblings"), ("previousSiblingGenerator", "previous_siblings"),
    ("parentGenerator", "parents"),
])  # fmt: skip
def test_generators(p, old, new):
    assert list(warned(new, lambda: getattr(p, old)())) == list(getattr(p, new))


@pytest.mark.filterwarnings("error")
def test_names_that_beautiful_soup_does_not_warn_of(p):
    assert p.parent.getText("|") == "a|b|c" and p.b.string.getText() == "b"
    assert p.next is p.b and p.b.previous is p
    assert p.fetchPrevious("i") == p.find_all_previous("i") != []
    assert p.parent.find(SoupStrainer(_class="x")) is None
    p.b.replace_with_children()
    assert p.contents == ["b"]


def test_edits(p):
    warned("unwrap", lambda: p.b.replaceWithChildren())
    warned("replace_with", lambda: p.string.replaceWith("new"))
    assert p.contents == ["new"]


def test_others(p):
    assert warned("has_attr", lambda: p.has_key("id"))
    assert warned(r"find\('b'\)", lambda: p.bTag) is p.b
    assert warned('"xml"', lambda: BeautifulStoneSoup("<A/>")).A.is_empty_element


def test_strainers(p):
    assert warned("match", lambda: SoupStrainer("p").search(p)) is p
    assert warned("allow_tag_creation", lambda: SoupStrainer(id="x").search_tag("p", {"id": "x"}))
    assert warned("string", lambda: SoupStrainer(string="x").text) == "x"
