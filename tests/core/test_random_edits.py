"""Apply the same random edits and searches to tureen and to Beautiful Soup, and compare."""

import copy
import pickle
import random
import re

import bs4
import pytest

import tureen

NAMES = ["div", "span", "b", "em", "section"]
BUILDERS = ["lxml", "html.parser", "html5lib", "lxml-xml"]


def random_markup(rng, depth=4):
    pieces = []
    for _ in range(rng.randint(1, 4)):
        roll = rng.random()
        if roll < 0.55 and depth:
            name = rng.choice(NAMES)
            attrs = rng.choice(["", ' class="a  b"', ' class="b"', ' id="x" title="1 &lt; 2"'])
            pieces.append(f"<{name}{attrs}>{random_markup(rng, depth - 1)}</{name}>")
        else:
            pieces.append(rng.choice(["one", "two &amp; ", " ", "\n ", "<br/>", "<!--note-->"]))
    markup = "".join(pieces)
    return markup if markup.strip() else " "  # In XML we keep other white space that stands alone.


def check_invariants(root):
    """Every link, and every way of walking, agrees with `contents`."""
    order, stack = [], [root]
    while stack:
        node = stack.pop()
        order.append(node)
        children = node.contents if isinstance(node, tureen.Tag) else []
        for index, child in enumerate(children):
            assert child.parent is node and node.index(child) == index
            assert child.previous_sibling is (children[index - 1] if index else None)
            assert child.next_sibling is (
                children[index + 1] if child is not children[-1] else None
            )
        stack += reversed(children)
    chain = order[1:] if isinstance(root, tureen.BeautifulSoup) else order
    for before, node, after in zip([None, *chain], chain, [*chain[1:], None], strict=False):
        assert node.previous_element is before and node.next_element is after
    if isinstance(root, tureen.Tag):
        assert list(map(id, root.descendants)) == list(map(id, order[1:]))


class World:
    """One library's document, with the nodes that edits have taken out of it."""

    def __init__(self, library, markup, builder):
        self.library, self.soup = library, library.BeautifulSoup(markup, builder)
        self.roots = [self.soup.find("main")]

    def pick(self, rng, tags=False, attached=False):
        """Reach a node by searching, so that its neighbours need not have been made yet."""
        root = rng.choice(self.roots[:1] * 3 + self.roots)
        found = [] if attached else [root]
        if root.name:
            found += (
                root.find_all(True) if tags or rng.random() < 0.6 else root.find_all(string=True)
            )
        found = [node for node in found if node.name or not tags]
        return rng.choice(found) if found else None

    def newcomer(self, rng, target):
        roll = rng.random()
        if roll < 0.25:
            return rng.choice(["new", "<&>"])
        if roll < 0.5:
            text = rng.choice([None, "one", "<"])
            return self.soup.new_tag(rng.choice(NAMES), attrs={"class": "b c"}, string=text)
        node = self.pick(rng)
        is_above = any(node is above for above in [target, *target.parents])
        return copy.copy(node) if roll < 0.6 or is_above else node

    def step(self, rng):
        edit = rng.choice(TAG_EDITS + NODE_EDITS)
        target = self.pick(rng, tags=edit in TAG_EDITS, attached=edit in NODE_EDITS)
        if target is not None:
            loose = edit(target, rng, lambda: self.newcomer(rng, target))
            if isinstance(loose, self.library.PageElement) and loose.parent is None:
                self.roots.append(loose)
            main, *others = self.roots
            others = {id(root): root for root in others if root.parent is None and root is not main}
            self.roots = [main, *list(others.values())[-3:]]

    def observe(self, rng):
        node = self.pick(rng)
        search = rng.choice(SEARCHES)
        ways = [
            "find_all_next",
            "find_all_previous",
            "find_next_siblings",
            "find_previous_siblings",
        ]
        way = rng.choice(ways + ["find_all"] * 3 * bool(node.name))
        found = [str(match) for match in getattr(node, way)(**search) if match.name != "[document]"]
        top = self.roots[0]
        shapes = [str(root) for root in self.roots], top.prettify(), top.get_text("|")
        return shapes, found, str(node.string), list(map(str, top.select(rng.choice(SELECTORS))))


TAG_EDITS = [
    lambda tag, rng, new: tag.append(new()),
    lambda tag, rng, new: tag.insert(rng.randint(0, len(tag) + 1), new()),
    lambda tag, rng, new: tag.extend([new(), "more"]),
    lambda tag, rng, new: tag.clear() if rng.random() < 0.2 else None,
    lambda tag, rng, new: tag.smooth(),
    lambda tag, rng, new: setattr(tag, "string", "set") if rng.random() < 0.3 else None,
    lambda tag, rng, new: setattr(tag, "name", rng.choice(NAMES)),
    lambda tag, rng, new: tag.__setitem__("id", rng.choice("xy")),
    lambda tag, rng, new: tag.__delitem__("class"),
    lambda tag, rng, new: tag.get_attribute_list("class").append("c"),
]
NODE_EDITS = [
    lambda node, rng, new: node.extract(),
    lambda node, rng, new: node.decompose(),
    lambda node, rng, new: node.replace_with(new()),
    lambda node, rng, new: node.replace_with("first", new()),
    lambda node, rng, new: node.insert_before(new()),
    lambda node, rng, new: node.insert_after(new(), "last"),
    lambda node, rng, new: node.wrap(node.parent.copy_self()),
    lambda node, rng, new: node.unwrap() if node.name else None,
]
SEARCHES = [
    {"name": "b"},
    {"name": True, "limit": 3},
    {"name": ["em", re.compile("^s")]},
    {"name": lambda tag: tag.has_attr("id")},
    {"class_": "b"},
    {"class_": "a b"},
    {"name": "div", "id": False},
    {"string": re.compile("o")},
    {"name": True, "string": "one"},
]
SELECTORS = ["div b", ".b > *", "#x, em", "span + *", "[title]:not(.a)", ":scope > :first-child"]


@pytest.mark.parametrize("builder", BUILDERS)
@pytest.mark.parametrize("seed", range(25))
def test_edits_and_searches_agree_with_beautiful_soup(builder, seed):
    markup = f"<div><main>{random_markup(random.Random(seed))}</main>end</div>"
    ours, theirs = World(tureen, markup, builder), World(bs4, markup, builder)
    for step in range(40):
        seen = []
        for world in (ours, theirs):
            rng = random.Random(f"{seed} {step}")
            world.step(rng)
            seen.append(world.observe(rng))
        assert seen[0] == seen[1]
        # The check makes every node. On a twin, the odd seeds keep theirs unmade.
        for root in [ours.soup, *ours.roots[1:]]:
            twin = pickle.loads(pickle.dumps(root))
            assert twin == root == copy.copy(root)
            check_invariants(twin if seed % 2 and step < 39 else root)


def edit_while_iterating(library, markup, walk, edit, seed):
    soup, rng = library.BeautifulSoup(markup, "html.parser"), random.Random(seed)
    visited = []
    for node in walk(soup):
        visited.append(str(node))
        if len(visited) < 200 and rng.random() < 0.3 and node.parent is not None:
            edit(node)
    return visited, str(soup)


@pytest.mark.parametrize("walk", [
    lambda soup: soup.descendants, lambda soup: soup.main.children, lambda soup: soup.strings,
    lambda soup: soup.hr.next_siblings, lambda soup: soup.hr.next_elements,
    lambda soup: soup.img.previous_elements, lambda soup: soup.img.previous_siblings,
])  # fmt: skip
@pytest.mark.parametrize("edit", [
    lambda node: node.extract(), lambda node: node.replace_with("new"),
    lambda node: node.insert_after("after"), lambda node: node.insert_before("before"),
    lambda node: node.name and node.unwrap(), lambda node: node.name and node.clear(),
    lambda node: node.name and node.append("end"),
])  # fmt: skip
def test_editing_while_iterating_agrees_with_beautiful_soup(walk, edit):
    for seed in range(6):
        markup = f"<main><hr/>{random_markup(random.Random(seed))}<img/></main>"
        ours, theirs = (edit_while_iterating(m, markup, walk, edit, seed) for m in (tureen, bs4))
        assert ours == theirs
