import random

import pytest
import xmltodict

from tureen import BeautifulSoup


def test_shape(builder):
    markup = (
        '<menu class="a b"><dish id="1"> Pho </dish><!-- no --><dish>Miso</dish><tip></tip></menu>'
    )
    menu = BeautifulSoup(markup, builder).menu
    dishes = [{"@id": "1", "#text": "Pho"}, "Miso"]
    assert menu.to_dict() == {"menu": {"@class": "a b", "dish": dishes, "tip": None}}
    menu.dish.extract()
    menu.tip["n"] = 2
    menu.dish.append("s")
    expected = {"menu": {"@class": "a b", "dish": ["Misos"], "tip": {"@n": "2"}}}
    assert menu.to_dict(lists=["dish"]) == menu.to_dict(lists="dish") == expected
    assert {type(menu.dish.to_dict()["dish"]), *map(type, menu.to_dict()["menu"])} == {str}


def test_mixed_content_loses_no_words(builder):
    p = BeautifulSoup("<p>one<br/>two<b>three</b>, fo<!-- -->ur</p>", builder).p
    assert p.to_dict() == {"p": {"br": None, "b": "three", "#text": "one two, four"}}


def test_a_soup_of_several_nodes():
    assert BeautifulSoup("a <b>c</b><b></b>", "html.parser").to_dict() == {
        "b": ["c", None],
        "#text": "a",
    }
    assert BeautifulSoup("", "xml").to_dict() == {}


def test_lists_must_be_names():
    with pytest.raises(TypeError, match="names of tags"):
        BeautifulSoup("<a/>", "xml").to_dict(lists=len)


def test_random_documents_agree_with_xmltodict():
    rng = random.Random(1)
    texts = [" a ", "b.", "&lt;\r\n", "<![CDATA[ c ]]>", "<!--d-->", "<?e f?>"]
    attributes = ["", ' a=""', ' n:a="1" class=" x  y"', ' xmlns="urn:d"']

    def element(depth):
        name = rng.choice(["a", "B", "n:a", "template"])
        count = rng.randrange(5) if depth else 0
        inside = (rng.choice([element(depth - 1), rng.choice(texts)]) for _ in range(count))
        return f"<{name}{rng.choice(attributes)}>{''.join(inside)}</{name}>"

    for _ in range(200):
        markup = f'<?xml version="1.0"?><r xmlns:n="urn:n">{element(3)}</r>'
        lists = rng.choice([(), ("a", "r"), {"n:a", "#text"}, True])
        assert BeautifulSoup(markup, "xml").to_dict(lists=lists) == xmltodict.parse(
            markup, force_list=lists
        )


def test_depth():
    value = BeautifulSoup("<a>" * 50_000 + "x" + "</a>" * 50_000, "xml").to_dict()
    for _ in range(50_000):
        value = value["a"]
    assert value == "x"
