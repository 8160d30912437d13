"""Nothing recurses, and nothing is quadratic: at this size that would pass the time limit."""

import copy
import gc
import pickle
import random
import weakref

import pytest

from tureen import BeautifulSoup

COUNT = 100_000
MARKUP = {"deep": "<i>" * COUNT + "x" + "</i>" * COUNT, "wide": "<i>x</i>" * COUNT}


@pytest.fixture(params=MARKUP)
def shape(request):
    return request.param


@pytest.fixture
def div(shape):
    return BeautifulSoup(f"<div>{MARKUP[shape]}</div>", "lxml").div


@pytest.mark.parametrize("is_edited", [False, True])
def test_whole_tree_operations(div, shape, is_edited):
    tags = div("i")
    if is_edited:
        tags[-1].string = "x"
    assert div.decode_contents() == MARKUP[shape]
    assert copy.copy(div) == pickle.loads(pickle.dumps(div)) == div
    assert len(div("i", string="x")) == len(div.select("div i")) == COUNT
    assert tags[-1].find_previous("div") is tags[-1].find_parent("div") is div
    assert div.text == "x" * (COUNT if shape == "wide" else 1)
    div.smooth()
    div.decompose()
    assert tags[-1].decomposed


def test_reading_each_node(div, shape):
    tags = div("i")
    assert all(tag.string == "x" and tag.next_element.previous_element is tag for tag in tags)
    assert sum(tag == tags[-1] for tag in tags[::10]) == (COUNT // 10 if shape == "wide" else 0)


@pytest.mark.parametrize(("edit", "order"), [
    (lambda tag: tag.extract(), 1), (lambda tag: tag.replace_with("y"), -1),
    (lambda tag: tag.unwrap(), 1),
])  # fmt: skip
def test_editing_each_node(div, edit, order):
    for tag in div("i")[::order]:
        edit(tag)
    assert div.i is None


def test_moving_each_node_of_a_deep_list_that_has_a_base_url():
    markup = "<div>" * 60 + "<a href=x></a>" * COUNT + "<p>"
    soup = BeautifulSoup(markup, "html.parser", base_url="https://site.example/")
    last = soup.p
    for tag in soup("a")[::-1]:
        last.append(tag.extract())
    assert last.a.get_url() == "https://site.example/x"


def test_building_downwards():
    soup = tag = BeautifulSoup("", "lxml")
    for _ in range(COUNT):
        tag = tag.append(soup.new_tag("i", string="x"))
    assert soup.text == "x" * COUNT


def test_shuffling():
    soup = BeautifulSoup("".join(f"<i>{n}</i>" for n in range(COUNT)), "lxml")
    numbers = list(range(COUNT))
    for items in (soup.body.contents, numbers):
        random.Random(0).shuffle(items)
    assert soup.get_text(" ") == " ".join(map(str, numbers))


@pytest.mark.parametrize("take", [
    lambda soup: soup.p.extract(), lambda soup: soup.b.string.extract(),
    lambda soup: copy.copy(soup.p), lambda soup: BeautifulSoup("", "lxml").append(soup.p),
    lambda soup: soup.b.append("x").parent.parent.extract(),
    lambda soup: soup.new_tag("div").append(soup.p), lambda soup: (soup.b, soup.p.clear())[0],
])  # fmt: skip
def test_what_is_taken_out_lets_the_rest_be_freed(builder, take):
    soup = BeautifulSoup("<div><p><b>kept</b></p>" + "<i>x</i>" * 50 + "</div>", builder)
    rest = [weakref.ref(soup), weakref.ref(soup.i)]
    kept = take(soup)
    del soup
    gc.collect()
    assert [reference() for reference in rest] == [None, None] and kept.text.startswith("kept")
