"""No answer depends on what was read before, or on what happens to another tree."""

import copy
import gc
import pickle
import random
import subprocess
import sys
import threading
import weakref

import pytest

import tureen
from tureen import BeautifulSoup

PAGE = '<head><base href="/docs/"></head><body><p><a href="x">x</a></p><p>more</p></body>'
ADDRESS = "https://site.example/"


def tree(rng, depth=3):
    names = ["div", "b", "i"]
    return "".join(
        f"<{(name := rng.choice(names))}>{tree(rng, depth - 1)}</{name}>"
        if depth and rng.random() < 0.6
        else "text<br>"
        for _ in range(rng.randint(1, 3))
    )


ITERATOR_EDITS = [
    lambda node, top, away: top.parent and top.unwrap(),
    lambda node, top, away: top.extract(),
    lambda node, top, away: top.clear(),
    lambda node, top, away: away.extend(list(top.contents)),
    lambda node, top, away: away.insert(0, node),
    lambda node, top, away: top.parent and top.insert_after(node),
    lambda node, top, away: node.parent and node.wrap(top.copy_self()),
    lambda node, top, away: node.name and node.parent and node.unwrap(),
    lambda node, top, away: node.extract(),
    lambda node, top, away: node.decompose(),
    lambda node, top, away: away.extract(),
]


@pytest.mark.parametrize("seed", range(20))
def test_an_iterator_yields_only_whole_nodes_that_were_inside_its_tag(html_builder, seed):
    rng = random.Random(seed)
    for _ in range(15):
        markup = f"<u>out</u><main>{tree(rng)}</main><aside><u>out</u></aside>" + "<u>out</u>" * 40
        soup = BeautifulSoup(markup, html_builder)
        top, away = soup.main, soup.aside
        if rng.random() < 0.5:
            top.append("text")
        for _, node in zip(range(300), top.descendants, strict=False):
            assert node.name in ("div", "b", "i", "br", "main") or node == "text"
            if rng.random() < 0.2:
                rng.choice(ITERATOR_EDITS)(node, top, away)


@pytest.mark.parametrize(
    "spill", [lambda top: top.unwrap(), lambda top: top.parent.extend(list(top.contents))]
)
def test_an_iterator_finishes_what_its_tag_held(html_builder, spill):
    soup = BeautifulSoup("<div><b>1<i>2</i>3<i>4</i></b>out</div>out", html_builder)
    top, seen = soup.b, []
    for text in top.strings:
        seen.append(text)
        if text == "1":
            spill(top)
    assert seen == ["1", "2", "3", "4"]


def test_an_iterator_goes_on_past_a_string_that_was_saved_from_a_decomposed_tag(html_builder):
    paragraph = BeautifulSoup("<p><b>one</b>two</p>", html_builder).p
    saved = paragraph.b.string
    paragraph.b.decompose()
    paragraph.insert(0, saved)
    assert list(paragraph.strings) == ["one", "two"]
    assert list(paragraph.contents[1].previous_siblings) == ["one"]


def test_a_copy_has_its_own_state(builder):
    class Noted(tureen.Tag):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            self.notes, self.lock = {"seen": []}, threading.Lock()

    soup = BeautifulSoup("<p><b>x</b></p>", builder, element_classes={tureen.Tag: Noted})
    soup.p.notes["child"], soup.p.notes["soup"] = soup.b, soup
    soup.b["data"] = {}
    for twin in (copy.copy(soup.p), copy.deepcopy(soup.p)):
        twin.b["data"]["key"] = 1
        twin.b.notes["seen"].append(1)
        assert twin.notes["child"] is twin.b and twin.notes["soup"] is soup
    copy.copy(soup).element_classes.clear()
    assert soup.b.notes == {"seen": []} and soup.element_classes and soup.b["data"] == {}


def test_attributes_that_are_kept_do_not_keep_the_page(html_builder):
    soup = BeautifulSoup('<p class="a">x</p>', html_builder)
    attrs, page = soup.p.attrs, weakref.ref(soup)
    del soup
    gc.collect()
    attrs["class"].append("b")
    assert page() is None and pickle.loads(pickle.dumps(attrs)) == {"class": ["a", "b"]}


BASE_EDITS = [
    lambda soup, rng: soup.head.insert(0, soup.new_tag("base", href=f"/{rng.randrange(9)}/")),
    lambda soup, rng: soup.base and soup.base.extract(),
    lambda soup, rng: soup.base and soup.base.attrs.update(href=f"/{rng.randrange(9)}/"),
    lambda soup, rng: soup.base and soup.base.wrap(soup.new_tag("template")),
    lambda soup, rng: soup.template and soup.template.unwrap(),
    lambda soup, rng: soup.base and setattr(soup.base, "name", "link"),
    lambda soup, rng: soup.link and setattr(soup.link, "name", "base"),
    lambda soup, rng: soup.body.append(copy.copy(soup.p)),
]


@pytest.mark.parametrize("seed", range(5))
def test_a_base_url_is_the_same_whether_or_not_it_was_read_before(html_builder, seed):
    rng, soup = random.Random(seed), BeautifulSoup(PAGE, html_builder, base_url=ADDRESS)
    for _ in range(40):
        rng.choice(BASE_EDITS)(soup, rng)
        unread = pickle.loads(pickle.dumps(soup))
        assert soup.a.get_url() == unread.a.extract().get_url() == copy.copy(soup.a).get_url()


@pytest.mark.parametrize("depth", [0, 60])
@pytest.mark.parametrize("make_holder", [
    lambda soup: soup.new_tag("div"), lambda soup: BeautifulSoup("", "html.parser"),
])  # fmt: skip
def test_a_tag_that_is_moved_out_keeps_its_base(html_builder, make_holder, depth):
    soup = BeautifulSoup(f'<base href="{ADDRESS}"><p><a href="x">x</a></p>', html_builder)
    holder = make_holder(soup)
    link = holder.append(soup.new_tag("a", href="y"))
    for _ in range(depth):
        link.wrap(soup.new_tag("div"))
    assert link.get_url() == "y"
    link, paragraph = soup.a, holder.append(soup.p)
    for _ in range(depth):
        link.wrap(soup.new_tag("div"))
    assert link.get_url() == f"{ADDRESS}x"
    paragraph.unwrap()
    assert link.get_url() == f"{ADDRESS}x"


IN_TABLE = "<table><tr><form></form><td><input name=a value=1></td></tr></table>"
NAMED = "<form id=f></form><div><{} form=f name=a value=1></div>"


@pytest.mark.parametrize(("markup", "edit"), [
    (IN_TABLE, lambda soup: soup.form.append(soup.new_tag("input", attrs={"name": "b"}))),
    (IN_TABLE.replace("<form>", "<form><td></td>"), lambda soup: soup.form.clear()),
    (IN_TABLE, lambda soup: setattr(soup.tr, "name", "div")),
    (NAMED.format("b"), lambda soup: setattr(soup.b, "name", "input")),
    (NAMED.format("input"), lambda soup: setattr(soup.input, "name", "b")),
    (NAMED.format("input"), lambda soup: setattr(soup.div, "name", "noframes")),
])  # fmt: skip
def test_forms_are_the_same_whether_or_not_they_were_read_before(markup, edit):
    def read(soup):
        return [form.get_form_data() for form in soup("form")]

    markup += "<table><tr><form></form></tr></table>"  # This one is empty all along.
    soup, unread = (BeautifulSoup(markup, "html.parser") for _ in range(2))
    before = read(soup)
    edit(soup)
    edit(unread)
    assert read(soup) == read(unread) != before


def test_what_is_remembered_of_an_extracted_tag_does_not_keep_its_page():
    soup = BeautifulSoup("<p><b><i>x</i></b></p>" + "<u>y</u>" * 9, "html.parser")
    inner = soup.i
    soup.p.clear()
    assert inner.select_xpath("//i")[0] is inner
    inner.parent.extract()
    page = weakref.ref(soup)
    del soup
    gc.collect()
    assert page() is None and inner.select_xpath("//i")[0] is inner


def test_parse_only_keeps_the_base(html_builder):
    only = tureen.SoupStrainer("a")
    soup = BeautifulSoup(PAGE, html_builder, base_url=ADDRESS, parse_only=only)
    for each in (copy.copy(soup), pickle.loads(pickle.dumps(soup)), soup):
        assert each.get_links() == [each.a.extract().get_url()] == [f"{ADDRESS}docs/x"]


@pytest.mark.parametrize("size", [1, 30, 1000])
def test_records_keep_their_base_however_the_input_is_cut(size):
    feed = b'<f xml:base="a/"><g xml:base="b/"><e xml:base="c/" href="x"/></g><e href="y"/></f>'
    for markup, name, parser, expected in [
        (feed, "e", "xml", ["a/b/c/x", "a/y"]),
        (PAGE.encode(), "a", "lxml", ["docs/x"]),
        (PAGE.encode(), "a", "html.parser", ["docs/x"]),
    ]:
        pieces = [markup[start : start + size] for start in range(0, len(markup), size)]
        only = BeautifulSoup(markup, parser, base_url=ADDRESS, parse_only=tureen.SoupStrainer(name))
        for tags in (tureen.iterparse(pieces, name, parser, base_url=ADDRESS), only(name)):
            assert [tag.get_url() for tag in tags] == [ADDRESS + path for path in expected]
        assert str(only).count("xml:base") == (parser == "xml")


def test_the_tree_cannot_be_restructured_during_its_parse():
    class Meddling(BeautifulSoup):
        def handle_starttag(self, *args, **kwargs):
            super().handle_starttag(*args, **kwargs).append("x")

    with pytest.raises(RuntimeError, match="until the parse has finished"):
        Meddling("<p>a</p>", "html.parser")


LOOP = """
import collections, copy, gc, pickle, weakref
from tureen import BeautifulSoup
heap = [[n] for n in range(300_000)]
page = "<p class='a'>some words</p>" * 3000
model = BeautifulSoup(page, "lxml")
stored = pickle.dumps(model)
{setting}
recent, refs, most = collections.deque(maxlen=20), [], 0
for _ in range(150):
    recent.append({make})
    refs.append(weakref.ref(recent[-1]))
    most = max(most, sum(ref() is not None for ref in refs))
print(most)
"""


@pytest.mark.parametrize(
    ("make", "setting", "is_freed"),
    [
        ("BeautifulSoup(page, 'lxml')", "", True),
        ("copy.copy(model)", "", True),
        ("pickle.loads(stored)", "", True),
        ("copy.copy(model)", "gc.disable()", False),
        ("copy.copy(model)", "gc.set_threshold(0)", False),
    ],
)
def test_dropped_trees_are_freed_unless_collection_is_off(make, setting, is_freed):
    script = LOOP.format(make=make, setting=setting)
    most = int(subprocess.check_output([sys.executable, "-c", script]))
    assert most < 70 if is_freed else most == 150
