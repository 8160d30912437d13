import pickle

import pytest

from tureen import BeautifulSoup, Comment, UnusualUsageWarning

INSIDE = "<p>a<b>b</b></p><i>c</i>"


@pytest.fixture
def div(builder):
    return BeautifulSoup(f"<div>{INSIDE}</div>", builder).div


def fragment(markup):
    return BeautifulSoup(markup, "html.parser")


@pytest.mark.parametrize(("edit", "expected"), [
    (lambda d: d.append("<x>"), INSIDE + "&lt;x&gt;"),
    (lambda d: d.append(d.b), "<p>a</p><i>c</i><b>b</b>"),
    (lambda d: d.append(fragment("<u>1</u>2")), INSIDE + "<u>1</u>2"),
    (lambda d: d.i.extend(d.p.contents) and d.p.extract(), "<i>ca<b>b</b></i>"),
    (lambda d: d.i.extend(d.p) and d.p.extract(), "<i>ca<b>b</b></i>"),
    (lambda d: d.insert(-1, "x", "y"), "<p>a<b>b</b></p>xy<i>c</i>"),
    (lambda d: d.insert(-9, "x"), "x" + INSIDE),
    (lambda d: d.insert(9, d.p, "x"), "<i>c</i><p>a<b>b</b></p>x"),
    (lambda d: d.insert(1, d.i, d.p, "x"), "<i>c</i><p>a<b>b</b></p>x"),
    (lambda d: d.p.insert_before(d.i, "x"), "<i>c</i>x<p>a<b>b</b></p>"),
    (lambda d: d.i.insert_after(d.p, "x"), "<i>c</i><p>a<b>b</b></p>x"),
    (lambda d: d.p.replace_with(d.b), "<b>b</b><i>c</i>"),
    (lambda d: d.p.replace_with(d.i), "<i>c</i>"),
    (lambda d: d.i.replace_with("x", d.i, "y"), "<p>a<b>b</b></p>x<i>c</i>y"),
    (lambda d: d.p.replace_with(), "<i>c</i>"),
    (lambda d: d.p.unwrap(), "a<b>b</b><i>c</i>"),
    (lambda d: d.b.wrap(d.i), "<p>a<i>c<b>b</b></i></p>"),
    (lambda d: d.p.wrap(d.b), "<b>b<p>a</p></b><i>c</i>"),
    (lambda d: d.clear(), ""),
    (lambda d: setattr(d, "string", Comment("x")), "<!--x-->"),
    (lambda d: setattr(d.p, "name", "u"), "<u>a<b>b</b></u><i>c</i>"),
    (lambda d: setattr(d.p, "hidden", True), "a<b>b</b><i>c</i>"),
])  # fmt: skip
def test_edit(div, edit, expected):
    edit(div)
    assert div.decode_contents() == expected
    assert all(child.parent is div for child in div.contents)


@pytest.mark.parametrize(("edit", "error"), [
    (lambda d: d.append(d), ValueError),
    (lambda d: d.b.append(d), ValueError),
    (lambda d: d.b.append(list(d.parents)[-1]), ValueError),
    (lambda d: d.b.extend([d.i, "x", d.p]), ValueError),
    (lambda d: d.b.insert_after(d.i, d.p), ValueError),
    (lambda d: d.b.replace_with(d), ValueError),
    (lambda d: d.b.replace_with(d.i, d.p), ValueError),
    (lambda d: d.b.wrap(d.p), ValueError),
    (lambda d: d.b.wrap(d.b), ValueError),
    (lambda d: d.b.wrap(None), ValueError),
    (lambda d: d.b.wrap("i"), TypeError),
    (lambda d: d.b.insert_before(d.i, d.b), ValueError),
    (lambda d: d.p.extend([d.i, None]), ValueError),
    (lambda d: d.p.extend([d.i, 5]), TypeError),
    (lambda d: d.p.insert("0", d.i), TypeError),
    (lambda d: d.p.insert(0.5, d.i), TypeError),
    (lambda d: setattr(d, "string", None), TypeError),
    (lambda d: setattr(d, "name", None), TypeError),
    (lambda d: setattr(d.b, "contents", [d.i, d]), ValueError),
    (lambda d: d.new_tag("u").replace_with(d.i), ValueError),
    (lambda d: d.new_tag("u").insert_after(d.i), ValueError),
    (lambda d: d.new_tag("u").wrap(d.i), ValueError),
    (lambda d: d.new_tag("u").unwrap(), ValueError),
    (lambda d: d.index(d.b), ValueError),
])  # fmt: skip
def test_a_failed_edit_changes_nothing(div, edit, error):
    before = [(id(node), id(node.parent)) for node in div.self_and_descendants]
    with pytest.raises(error):
        edit(div)
    assert [(id(node), id(node.parent)) for node in div.self_and_descendants] == before
    assert div.decode_contents() == INSIDE


def test_a_distant_ancestor_is_refused_too():
    soup = fragment("<i>x" * 300)
    tags = soup("i")
    for ancestor in tags[::37]:
        with pytest.raises(ValueError, match="own descendant"):
            tags[-1].append(ancestor)


def test_edits_return_their_nodes(div):
    p, b = div.p, div.b
    assert div.append("x") is div.contents[-1]
    assert div.insert(0, "y", b) == ["y", b]
    assert b.wrap(div.new_tag("u")) is b.parent
    assert b.unwrap() is b and b.parent is None and b.contents == []
    assert p.replace_with("z") is p and p.parent is p.next_sibling is p.previous_element is None


def test_an_extracted_tag_is_a_tree_of_its_own(div):
    b = div.b
    p = div.p.extract()
    assert p.b is b and b.string.next_element is None and b.find_next("i") is None
    assert div.find("b") is None and div.text == "c"


def test_decompose_marks_everything_below(div):
    p, b, text = div.p, div.b, div.b.string
    p.decompose()
    assert p.decomposed and b.decomposed and text.decomposed and not div.decomposed
    assert str(p) == "<></>"
    assert str(div) == "<div><i>c</i></div>" and b.contents == []


@pytest.mark.parametrize("is_new", [False, True])
def test_a_string_that_was_kept_survives_decompose(div, is_new):
    text = div.p.append("b") if is_new else div.b.string
    div.p.decompose()
    assert pickle.loads(pickle.dumps(text)) == "b"
    div.append(text)
    assert str(div) == "<div><i>c</i>b</div>"


def test_smooth_joins_text_but_not_comments(div):
    div.b.extend(["1", "2", Comment("x"), Comment("y"), "3", "4"])
    div.smooth()
    assert div.b.contents == ["b12", "x", "y", "34"]


def test_extend_with_one_string_warns(div):
    with pytest.warns(UnusualUsageWarning, match="append") as caught:
        div.i.extend("de")
    assert div.i.contents == ["c", "de"] and caught[0].filename == __file__
