"""Results are never stale, and keeping them fresh costs little."""

import copy
import gc
import pickle
import random
import weakref
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import etree

from tureen import BeautifulSoup, Comment
from tureen._xpath import search

PAGE = '<div id="d">' + '<p class="a b" id="p">x<b class="c">y</b><i>z</i></p>' * 20 + "</div>"
PATHS = ["//@*", ".//@*", "../*/@class", "string(/)", "string()", "count(.//b)", "name(../*[2])"]


class OwnList(list):
    pass


def edit_at_random(rng, soup, held):
    """`held` collects containers, to be changed later behind the tree's back."""
    tag, word = rng.choice(soup.div.find_all() or [soup.div]), f"w{rng.randrange(1000)}"
    box = rng.choice(held)
    edits = [
        lambda: tag.append(word),
        lambda: tag.insert(0, Comment(word)),
        lambda: tag.append(soup.new_tag("b", id=word)),
        lambda: tag is soup.div or tag.extract(),
        lambda: tag is soup.div or tag.unwrap(),
        lambda: tag is soup.div or setattr(tag, "name", word),
        lambda: tag.contents.reverse(),
        lambda: tag.__setitem__("title", word),
        lambda: tag.__setitem__("class", list(tag.get_attribute_list("class"))),
        lambda: setattr(tag, "attrs", rng.choice([dict, OrderedDict])(tag.attrs)),
        lambda: "id" in tag.attrs and tag.attrs.update(id=tag.attrs.pop("id")),
        *[lambda: held.append(tag.attrs), lambda: held.append(tag.get_attribute_list("class"))] * 2,
        *[lambda: box.append(word) if isinstance(box, list) else box.update(lang=word)] * 6,
        lambda: isinstance(box, dict) and box.update(n=rng.choice([1, True, 1.0])),
        lambda: isinstance(box, dict) and box and box.update({(k := next(iter(box))): box.pop(k)}),
    ]
    rng.choice(edits)()


@pytest.mark.parametrize(
    "options", [{}, {"attribute_dict_class": dict}, {"attribute_value_list_class": OwnList}]
)
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_are_seen(builder, options, seed):
    rng, held = random.Random(seed), [[]]
    soup = BeautifulSoup(PAGE, builder, **options)
    for _ in range(150):
        edit_at_random(rng, soup, held)
        fresh = pickle.loads(pickle.dumps(soup))
        pairs = list(zip([soup, *soup()], [fresh, *fresh()], strict=True))
        for path in rng.sample(PATHS, 2):
            tag, twin = rng.choice([pairs[0], rng.choice(pairs)])
            assert tag.select_xpath(path) == twin.select_xpath(path), path


def test_a_list_that_takes_the_place_of_an_equal_one_is_watched(html_builder):
    soup = BeautifulSoup(PAGE, html_builder)
    assert soup.p["class"] and soup.select_xpath("string(//@class)") == "a b"
    soup.p["class"] = mine = ["a", "b"]
    assert soup.select_xpath("string(//@class)") == "a b"
    mine.append("c")
    assert soup.select_xpath("string(//@class)") == "a b c"


def test_an_equal_node_in_the_same_place_is_the_one_returned(builder):
    soup = BeautifulSoup(PAGE, builder)
    [old] = soup.select_xpath("(//b)[1]")
    old.replace_with(new := copy.copy(old))
    assert soup.select_xpath("//b")[0] is new


def test_tags_that_differ_only_in_the_order_of_attributes_change_places(builder):
    soup = BeautifulSoup('<p><a x="1" y="2"></a><a y="2" x="1"></a></p>', builder)
    assert soup.select_xpath("//a/@*[1]") == ["1", "2"]
    soup.p.contents.reverse()
    assert soup.select_xpath("//a/@*[1]") == ["2", "1"]


@pytest.fixture
def mirrored_rows(monkeypatch):
    """How many elements each mirror has."""
    sizes, parse = [], etree.fromstring

    def counted(markup, parser):
        if markup.startswith(b"<_document>"):
            sizes.append(markup.count(b"</"))
        return parse(markup, parser)

    monkeypatch.setattr(etree, "fromstring", counted)
    return sizes


@pytest.mark.parametrize(
    ("path", "each_time"),
    [
        ("b/following-sibling::i", lambda row: row.append("x")),
        ("b/../@class", lambda row: row.__setitem__("class", ["x"])),
        ("following-sibling::p[1]", lambda row: row.__setitem__("title", "x")),
        ("ancestor::div/@id", lambda row: row["class"]),
        ("//b/@class", lambda row: BeautifulSoup("<a></a>", "lxml").a.append(row["class"][0])),
    ],
)
def test_a_loop_over_rows_does_not_mirror_the_document_each_time(mirrored_rows, path, each_time):
    soup = BeautifulSoup(f"<div id=d>{PAGE[12:-6] * 20}", "lxml")
    for row in soup.select_xpath("//p[*]"):
        each_time(row)
        row.select_xpath(path)
    assert mirrored_rows[0] > 1200 and sum(mirrored_rows) < 15 * mirrored_rows[0]


def test_editing_another_tree_costs_no_mirror(mirrored_rows):
    soup, other = BeautifulSoup(PAGE, "lxml"), BeautifulSoup(PAGE, "lxml")
    for row in other("p"):
        row["title"] = row.b.extract().name
        assert soup.select_xpath("count(//p[@id]/b)") == 20
    assert len(mirrored_rows) == 1


def test_a_path_mirrors_only_the_tags_that_pass_its_test_of_an_attribute(mirrored_rows):
    soup = BeautifulSoup(PAGE + '<p class="my note"><b>found</b></p>', "lxml")
    assert soup.select_xpath("//*[contains(@class, 'note')]/b/text()") == ["found"]
    assert mirrored_rows == [len(["document", "html", "body", "p", "b"])]


@pytest.mark.parametrize(
    ("test", "wanted"),
    [("position() = 2", ["b"]), ("position() = last()", []), ("last () = 4", ["b", "c"])],
)
def test_tags_that_fail_a_test_of_an_attribute_still_count(builder, test, wanted):
    markup = '<ul><li>a</li><li class="x">b</li><li class="x">c</li><li>d</li></ul>'
    found = BeautifulSoup(markup, builder).select_xpath(f"//li[@class='x' and {test}]")
    assert [tag.string for tag in found] == wanted


def test_many_paths_on_one_page_share_a_few_mirrors(mirrored_rows):
    soup = BeautifulSoup(PAGE, "lxml")
    for number in range(50):
        assert soup.select_xpath(f"count(//h{number}/@a{number} | //b)") == 20
    assert len(mirrored_rows) < 6


def test_pickles_are_the_same_after_a_search(builder):
    soup = BeautifulSoup(PAGE, builder)
    before = len(pickle.dumps(soup))
    soup.select_xpath("//b")
    assert len(pickle.dumps(soup)) == before


def test_no_dead_document_is_kept(builder):
    soup, donor = BeautifulSoup(PAGE, builder), BeautifulSoup(PAGE, builder)
    moved, new = soup.div.append(donor.div), soup.div.append(soup.new_tag("a"))
    values = [new.select_xpath("//@id"), soup.select_xpath("string(//b)")]
    moved.extract(), new.extract()
    donor, moved = weakref.ref(donor), None
    gc.collect()
    assert donor() is None
    soup = weakref.ref(soup)
    gc.collect()
    assert soup() is None
    assert values[-1] == "y"


def test_threads_read_one_soup(builder):
    soup = BeautifulSoup(PAGE, builder)

    def read(row):
        BeautifulSoup("<a></a>", "lxml").a.append("in another tree")
        return row.select_xpath("*[name() = 'b']/.. | //div[count(p) = $n]", n=20), row

    with ThreadPoolExecutor(8) as pool:
        for (div, found), row in pool.map(read, soup("p") * 20):
            assert div is soup.div and found is row


@pytest.mark.parametrize(
    "path",
    [
        "..",
        "ancestor::div/@id",
        "ancestor::p[1]/i",
        "following-sibling::*[1]/b",
        "ancestor-or-self::*[@id = 'd'] | preceding-sibling::p[@class][3]",
    ],
)
def test_a_loop_that_edits_mirrors_rows_in_proportion(mirrored_rows, path):
    soup = BeautifulSoup("<div id=d>" + "<p class=a>x<b>y</b><i>z</i></p>" * 300, "lxml")
    for row in soup("p"):
        row.append("x")
        row["title"] = "x"
        row.select_xpath(path), row.b.select_xpath(path)
    assert sum(mirrored_rows) < 300 * 200


def test_excerpts_give_way_to_a_whole_mirror_when_the_edits_stop(mirrored_rows):
    soup = BeautifulSoup(PAGE, "lxml")
    soup.p.select_xpath("..")
    soup.p.append("x")
    for _ in range(200):
        soup.p.select_xpath("..")
    assert len(mirrored_rows) < 30


def random_path(rng, depth=0):
    axes = ["following-sibling", "preceding-sibling", "ancestor", "parent"] * 3
    axes += ["ancestor-or-self", "self", "child", "descendant", "descendant-or-self"]
    tests = ["*", "*", "p", "p", "div", "b", "node()", "text()"]
    filters = ["", "[1]", "[1]", "[2]", "[5]", "[last()]", "[@id][1]", "[position() = last()][1]"]
    filters += ["[. = 'xyz'][1]", "[string-length() > 3]", "[b = 'y']", "[text() = 'x']"]
    filters += ["[@class = 'c']", "[contains(@class, 'b')][2]", "[starts-with(@id, 'p') and b]"]
    filters += ["[@id and i or @class]", "[contains(@id, '')]", "[@id != 'p']", "[2][@id = 'p']"]
    if depth < 2:
        filters += [f"[{random_path(rng, depth + 1)}][1]"]
    steps = [
        f"{rng.choice(axes)}::{rng.choice(tests)}{rng.choice(filters)}"
        if rng.random() < 0.8
        else rng.choice([".", "..", "@id", ".//b", ".//@class", ".//.."])
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    path = "/".join(steps)
    return f"{path} | {random_path(rng, depth + 1)}" if depth < 2 and rng.random() < 0.2 else path


@pytest.mark.parametrize("seed", range(3))
def test_excerpts_and_collecting_change_no_result(builder, monkeypatch, seed):
    rng, held = random.Random(seed), [[]]
    soup = BeautifulSoup(f"<div id='top'>t{PAGE}<p>u</p></div>", builder)
    for _ in range(300):
        if rng.random() < 0.05:
            edit_at_random(rng, soup, held)
        tag = rng.choice(soup())
        form = rng.choice(["{}", "{}", "string({})", "count({})", "({})[1]/b", "{} = 'xyz'"])
        # A variable that holds tags gets the whole tree, and brackets leave the sorting to lxml.
        steps = random_path(rng)
        steps = rng.choice(["", "", "", "//"]) + steps
        expected = tag.select_xpath(form.format(f"($none | {steps})"), none=[])
        path = form.format(steps)
        soup.div.append("")
        with monkeypatch.context() as patch:
            patch.setattr(search, "_MOST_NODES_MERGED", 0)
            found = tag.select_xpath(path)
        assert found == expected, path
        if isinstance(found, list):
            assert all(a is b or type(a) is str for a, b in zip(found, expected, strict=True)), path
