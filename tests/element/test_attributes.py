from decimal import Decimal

import pytest

from tureen import BeautifulSoup

MISSING = object()


def tag(attributes="", builder="lxml", **options):
    return BeautifulSoup(f"<a {attributes}></a>", builder, **options).a


def by_item(a, key, value):
    a[key] = "old"
    a[key] = value
    return a


def by_item_after_assigning_attrs(a, key, value):
    a.attrs = {key: "old"}
    a[key] = value
    return a


@pytest.mark.parametrize("store", [
    by_item, by_item_after_assigning_attrs,
    lambda a, key, value: a.attrs.update({key: value}) or a,
    lambda a, key, value: (a.attrs.setdefault(key, value), a)[1],
    lambda a, key, value: (a.attrs.__ior__({key: value}), a)[1],
    lambda a, key, value: setattr(a, "attrs", {key: value}) or a,
    lambda a, key, value: a.new_tag("a", attrs={key: value}),
    lambda a, key, value: a.new_tag("a", **{key: value}),
])  # fmt: skip
@pytest.mark.parametrize(("key", "value", "stored"), [
    ("checked", True, "checked"), ("checked", False, MISSING), ("checked", None, MISSING),
    ("width", 0, "0"), ("width", 1, "1"), ("width", 1.5, "1.5"), ("width", Decimal("2.50"), "2.50"),
    ("aria-hidden", True, "true"), ("aria-hidden", False, "false"), ("aria-hidden", None, MISSING),
    ("draggable", False, "false"), ("spellcheck", True, "true"), ("contenteditable", True, "true"),
])  # fmt: skip
def test_html_values_follow_the_standard(store, key, value, stored):
    a = store(tag(), key, value)
    assert a.get(key, MISSING) == stored
    assert str(a) == ("<a></a>" if stored is MISSING else f'<a {key}="{stored}"></a>')


def test_a_plain_dict_turns_the_rules_off(html_builder):
    a = tag('class="x y"', html_builder, attribute_dict_class=dict)
    a["b"], a["c"], a["d"] = False, None, 1
    assert type(a.attrs) is dict
    assert a.attrs == {"class": ["x", "y"], "b": False, "c": None, "d": 1}
    assert str(a) == '<a b="False" c class="x y" d="1"></a>'
    assert a.new_tag("i", b=True)["b"] is True


def test_xml_values():
    a = tag('class="x y"', "xml")
    a["b"], a["c"], a["d"] = False, None, 1
    assert a.attrs == {"class": "x y", "b": False, "c": "", "d": "1"}


def test_multi_valued_attributes(html_builder):
    a = tag('class=" x\ty\xa0z " rel="" id="x y"', html_builder)
    assert a.attrs == {"class": ["x", "y\xa0z"], "rel": [], "id": "x y"}
    assert a.get_attribute_list("id") == ["x y"] and a.get_attribute_list("title") == []
    assert tag('class="x y"', html_builder, multi_valued_attributes=None)["class"] == "x y"
    assert tag('id="x y"', "xml", multi_valued_attributes={"*": "id"})["id"] == ["x", "y"]


def test_searches_and_output_see_a_changed_list(html_builder):
    a = tag('class="x"', html_builder)
    a["class"].append("y")
    assert a.parent.find(class_="y") is a.parent.select_one(".x.y") is a
    assert str(a) == '<a class="x y"></a>'


def test_tags_share_no_attributes(builder):
    soup = BeautifulSoup('<div><i></i><i></i><b class="x"></b><b class="x"></b></div>', builder)
    soup.i["id"] = "1"
    soup.b["class"] += ["y"] if builder != "lxml-xml" else " y"
    assert soup("i")[1].attrs == {} and str(soup("b")[1]).startswith('<b class="x"')


def test_an_assigned_dict_stays_live():
    a, attrs = tag('id="1"'), {"title": "x"}
    a.attrs = attrs
    attrs["href"] = "/"
    assert a.attrs is attrs and str(a) == '<a href="/" title="x"></a>'


def test_missing_and_deleted_attributes():
    a = tag('id="1" title="x"')
    del a["id"], a["never-there"]
    assert not a.has_attr("id") and a.get("id", 5) == 5
    with pytest.raises(KeyError, match="id"):
        a["id"]
    del a.attrs
    assert str(a) == "<a></a>"


def test_any_other_value_is_written_as_its_text():
    a = tag()
    a["a"], a["b"] = (1, 2), a.new_tag("br")
    assert str(a) == '<a a="1 2" b="&lt;br/&gt;"></a>'


def test_own_container_classes(builder):
    class Shouting(dict):
        def __setitem__(self, key, value):
            super().__setitem__(key, value.upper() if isinstance(value, str) else value)

    class Tokens(list):
        pass

    options = {"attribute_dict_class": Shouting, "attribute_value_list_class": Tokens}
    a = tag('id="x" k="a b"', builder, multi_valued_attributes={"a": ["k"]}, **options)
    assert type(a.attrs) is Shouting and a["id"] == "X" and type(a["k"]) is Tokens
