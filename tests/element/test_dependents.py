"""What libraries built on Beautiful Soup do with its classes."""

import copy
import gc
import pickle
import weakref

import pytest

from tureen import BeautifulSoup, Comment, NavigableString, SoupStrainer, Tag

MARKUP = '<div><p class="a">one<b>two</b></p><!--note--></div>'


class Page(BeautifulSoup):
    def __init__(self, markup, label):
        self.label = label
        super().__init__(markup, "lxml", None, SoupStrainer("p"), "utf-8")


class CountedTag(Tag):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.label = f"<{self.name}>"


class MeasuredString(NavigableString):
    def __init__(self, text):
        self.size = len(text)


def test_a_subclass_of_the_soup():
    page = Page(MARKUP.encode(), "first")
    for each in (page, copy.copy(page), pickle.loads(pickle.dumps(page))):
        assert type(each) is Page and each.label == "first" and each.p.parent is each
        assert each.div is None and each.text == "onetwo"


def test_element_classes_with_constructors(builder):
    classes = {Tag: CountedTag, NavigableString: MeasuredString}
    soup = BeautifulSoup(MARKUP, builder, element_classes=classes)
    for each in (soup, copy.copy(soup), pickle.loads(pickle.dumps(soup))):
        assert type(each.b) is CountedTag and each.b.label == "<b>" and each.b.string.size == 3
        assert each.text == "onetwo" and type(each.div.contents[1]) is Comment
    assert soup.new_tag("i").label == "<i>" and soup.new_string("x").size == 1


def test_a_string_class_with_its_own_output():
    class Raw(NavigableString):
        def __new__(cls, text):
            self = str.__new__(cls, text)
            self.setup()
            return self

        def output_ready(self, formatter="minimal"):
            return str(self)

    soup = BeautifulSoup(MARKUP, "lxml")
    soup.b.append(Raw("<br>"))
    assert str(soup.b) == "<b>two<br></b>"


def test_a_method_added_to_tag(monkeypatch):
    monkeypatch.setattr(Tag, "shout", lambda tag: tag.text.upper(), raising=False)
    assert BeautifulSoup(MARKUP, "lxml").b.shout() == "TWO"


def test_strings_are_remade_by_their_type(builder):
    soup = BeautifulSoup(MARKUP, builder)
    for string in soup(string=True):
        new = type(string)(string.upper())
        assert type(new) is type(string)
        string.replace_with(new)
    assert str(soup.div) == '<div><p class="a">ONE<b>TWO</b></p><!--NOTE--></div>'


def test_nodes_keep_their_identity_and_own_attributes(builder):
    soup = BeautifulSoup(MARKUP, builder)
    soup.b.score, soup.b.string.score = 1, 2
    ids, reference = [id(node) for node in soup.p.descendants], weakref.ref(soup.b.string)
    gc.collect()
    other = BeautifulSoup("", "html.parser")
    other.append(soup.p.extract())
    assert [id(node) for node in other.p.descendants] == ids and reference() is other.b.string
    assert (other.b.score, other.b.string.score, other.p.score) == (1, 2, None)


def test_what_is_read_of_the_builder(builder):
    soup = BeautifulSoup(MARKUP, builder)
    soup.b.append("new")
    assert soup.builder.NAME == builder
    assert soup._is_xml is soup.b.contents[1]._is_xml is (builder == "lxml-xml")


def test_building_a_tree_by_hand_and_mending_its_links():
    def add(parent, child):
        child.parent = parent
        child.previous_sibling = parent.contents[-1] if parent.contents else None
        child.previous_element = parent._last_descendant(is_initialized=False)
        child.previous_element.next_element = child
        parent.contents.append(child)
        return child

    soup = BeautifulSoup("", "lxml")
    p = add(soup, Tag(soup, name="p", attrs={"class": ["a", "b"]}, builder=soup.builder))
    add(p, NavigableString("one"))
    add(p, Tag(soup, soup.builder, "br"))
    assert str(soup) == '<p class="a b">one<br/></p>'
    assert soup.select_one(".b > br").previous_element == "one"
    assert soup.br.extract().previous_element is None


@pytest.mark.parametrize("name", "_table _row _parent _order _name _open _contents".split())
def test_private_attributes_of_a_users_own_leave_the_tree_alone(builder, name):
    soup = BeautifulSoup("<div><b>one</b><i>two</i></div>", builder)
    assert getattr(soup.b, name) is None
    for node in soup.descendants:
        setattr(node, name, 7)
    soup.div.append(soup.b)
    assert str(soup.div) == "<div><i>two</i><b>one</b></div>"
    assert getattr(soup.b, name) == getattr(soup.b.string, name) == 7
