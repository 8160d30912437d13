"""select() tests what it can on the columns. It must agree with soupsieve left to itself."""

import random

import pytest

from tureen import BeautifulSoup

NAMES = ["div", "p", "a", "b", "template", "svg", "input"]
ATTRIBUTES = [
    'class="x"', 'class=" x  y"', 'class="xy"', 'class=""', 'id="i"', 'id="I"', 'href=""',
    'href="/a b"', 'type="TEXT"', 'viewBox="1"', 'rel="x y"', 'lang="en-GB"', 'xml:lang="en"',
]  # fmt: skip
CONDITIONS = [
    ".x", ".y", ".X", "#i", "[href]", "[href='']", "[href^='/']", "[rel~=y]", "[class='x y']",
    "[class*='x ']", "[type=text]", "[viewbox]", "[viewBox]", "[HREF]", "[lang|=en]", "[id=i i]",
    "[href!='']", "[*|lang]", ":first-child", ":not(.x)", ":has(> b)", ":scope", ":root", ":focus",
    r".x\ y",
]  # fmt: skip


def random_markup(rng, depth=4):
    name = rng.choice(NAMES)
    attrs = " ".join(
        {a.split("=")[0]: a for a in rng.sample(ATTRIBUTES, rng.randint(0, 3))}.values()
    )
    inside = "".join(
        random_markup(rng, depth - 1) for _ in range(rng.randint(1, 3) if depth else 0)
    )
    return f"<{name} {attrs}>text{inside}</{name}>"


def random_selector(rng):
    def compound():
        name = rng.choice([*NAMES, "", "", "*", "DIV", "*|a", "|a"])
        return name + "".join(rng.sample(CONDITIONS, rng.choice([0, 0, 1, 1, 2]))) or "*"

    def chain():
        steps = (rng.choice([" ", " ", " > ", " + ", " ~ "]) + compound() for _ in range(2))
        return compound() + "".join(list(steps)[: rng.randint(0, 2)])

    return ", ".join(chain() for _ in range(rng.choice([1, 1, 2])))


EDITS = [
    lambda tag: tag.attrs,
    lambda tag: tag.append("more"),
    lambda tag: setattr(tag, "name", tag.name.upper()),
    lambda tag: tag.attrs.update({"HREF": "/", "ID": "i"}) if not tag.attrs else None,
    lambda tag: tag.attrs.update({"class": "x\ty"}),
    lambda tag: tag.attrs.update({"class": ["x y"], "id": ["i"]}),
    lambda tag: tag.extract(),
]


@pytest.mark.parametrize("seed", range(10))
def test_select_agrees_with_soupsieve(builder, seed):
    rng = random.Random(seed)
    soup = BeautifulSoup(f"<div>{random_markup(rng)}{random_markup(rng)}</div>", builder)
    tags = soup.find_all()
    for tag in rng.sample(tags, len(tags) // 4 * (seed % 2)):
        rng.choice(EDITS)(tag)
    questions = [(rng.choice([soup, soup, *tags[:9]]), random_selector(rng)) for _ in range(150)]
    # soupsieve reads every tag's `attrs`, so it goes second.
    ours = [list(map(id, scope.select(selector))) for scope, selector in questions]
    for (scope, selector), found in zip(questions, ours, strict=True):
        assert found == list(map(id, scope.css.compile(selector).select(scope))), selector
    assert any(ours)


def test_a_default_namespace_limits_plain_names():
    soup = BeautifulSoup('<r xmlns:p="urn:p"><a/><p:a/></r>', "xml")
    assert [tag.prefix for tag in soup.select("a", namespaces={"": "urn:p"})] == ["p"]
