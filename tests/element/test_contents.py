"""`.contents` is a live list: changing it edits the tree."""

import copy
import random

import pytest

from tureen import BeautifulSoup


def make_list(count=5):
    return BeautifulSoup("".join(f"<li>{n}</li>" for n in range(count)), "html.parser")


def check(parent, expected):
    children = parent.contents
    assert [child.text for child in children] == list(expected)
    assert parent.text == "".join(expected)
    for position, child in enumerate(children):
        assert child.parent is parent and parent.index(child) == position
        assert child.previous_sibling is (children[position - 1] if position else None)


def swap(items, i, j):
    items[i], items[j] = items[j], items[i]


def rotate(items):
    items[0], items[1], items[2] = items[1], items[2], items[0]


def shift(items):
    items[0] = items[3]
    items.pop(3)


@pytest.mark.parametrize("change", [
    lambda c: swap(c, 0, 4), lambda c: swap(c, -1, 1), lambda c: swap(c, 2, 2), rotate, shift,
    lambda c: random.Random(1).shuffle(c), lambda c: c.reverse(), lambda c: c.clear(),
    lambda c: c.sort(key=lambda tag: tag.text, reverse=True),
    lambda c: c.pop(), lambda c: c.pop(1), lambda c: c.remove(c[2]),
    lambda c: c.remove(copy.copy(c[2])), lambda c: c.insert(1, c.pop()),
    lambda c: c.__delitem__(slice(1, 3)), lambda c: c.__delitem__(slice(None, None, -2)),
    lambda c: c.__setitem__(slice(1, 4), c[3:0:-1]), lambda c: c.__setitem__(slice(None), c[3:]),
])  # fmt: skip
def test_it_changes_as_a_list_would(change):
    soup = make_list()
    everyone, model = list(soup.contents), list(soup.contents)
    change(model)
    change(soup.contents)
    check(soup, [tag.text for tag in model])
    assert all(tag.parent is None for tag in everyone if tag not in model)


@pytest.mark.parametrize("seed", range(10))
def test_swaps_among_other_edits(seed):
    rng, soup = random.Random(seed), make_list(9)
    model = list("012345678")
    for step in range(60):
        i, j = rng.randrange(len(model)), rng.randrange(len(model))
        if rng.random() < 0.7:
            swap(model, i, j)
            swap(soup.contents, i, j)
        else:
            model.insert(i, f"({step})")
            soup.contents[i].insert_before(f"({step})")
        check(soup, model)


def test_new_items_become_nodes():
    soup = make_list(2)
    soup.contents.append("a")
    soup.contents += ["b"]
    soup.contents[0] = "c"
    soup.contents[1:1] = ["d"]
    check(soup, "cd1ab")


def test_it_follows_the_tags_own_edits():
    soup = make_list()
    children = soup.contents
    while children:
        children[0].extract()
    soup.append("x")
    assert children is soup.contents and children == ["x"]


def test_assignment_leaves_the_old_list_as_it_was():
    soup = make_list()
    old = soup.contents
    soup.contents = []
    for child in old:
        if child.text != "2":
            soup.append(child)
    old.clear()
    check(soup, "0134")


def test_assignment_moves_nodes_from_another_tag():
    soup = make_list(3)
    holder = soup.new_tag("ul")
    holder.contents = soup.contents
    check(holder, "012")
    check(soup, "")


def test_a_copy_is_an_ordinary_list():
    soup = make_list(3)
    for twin in (soup.contents[:], soup.contents.copy(), copy.copy(soup.contents)):
        twin.clear()
    check(soup, "012")


def test_a_failed_change_changes_nothing():
    soup = make_list(3)
    with pytest.raises(TypeError):
        soup.contents[:2] = ["x", 5]
    with pytest.raises(IndexError):
        soup.contents[7] = soup.li
    with pytest.raises(TypeError):
        soup.contents.sort()
    held = soup.li.contents
    with pytest.raises(ValueError):
        soup.li.contents = [soup.li]
    assert held is soup.li.contents
    check(soup, "012")
