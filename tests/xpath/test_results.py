"""What a path finds, and in what form."""

import random
from decimal import Decimal

import pytest
from lxml import etree

from tureen import BeautifulSoup, CData, Comment, NavigableString, ResultSet

PAGE = """<html><head><title>T</title></head><body><ul id="menu"><li class=" a  b">one</li>\
<li><!--note-->two<b>!</b>tail</li><li><a href="/x">three</a></li></ul></body></html>"""


def same(found, wanted):
    return list(map(id, found)) == list(map(id, wanted))


def test_results_are_the_trees_own_nodes(builder):
    soup = BeautifulSoup(PAGE, builder)
    second = soup.find_all("li")[1]
    assert isinstance(soup.select_xpath("//li"), ResultSet)
    assert same(soup.select_xpath("//li"), soup.find_all("li"))
    assert same(soup.select_xpath("//li[2]/node()"), second.contents)
    assert same(second.select_xpath("text()"), second.contents[1::2])
    assert same(soup.select_xpath("//comment()"), second.contents[:1])


def test_values_are_plain_python_objects(builder):
    soup = BeautifulSoup(PAGE, builder)
    paths = ["string(//title)", "count(//li)", "boolean(//nav)", "position() + last()"]
    found = [soup.select_xpath(path) for path in paths] + soup.select_xpath("//@href")
    assert found == ["T", 3, False, 2, "/x"]
    assert list(map(type, found)) == [str, float, bool, float, str]


def test_class_reads_the_same_before_and_after_it_is_split(html_builder):
    soup = BeautifulSoup(PAGE, html_builder)
    assert soup.select_xpath("//li/@class") == ["a b"]
    assert soup.li["class"] == ["a", "b"]
    soup.body.append("edit")
    assert soup.select_xpath("//li/@class") == ["a b"]


def test_the_soup_is_the_document_node(builder):
    soup = BeautifulSoup(PAGE, builder)
    for path in ["/", ".", "html/..", "//title/ancestor::node()[last()]", "/self::node()"]:
        assert same(soup.select_xpath(path), [soup])
    for path in ["..", "self::*", "html/parent::*", "html/ancestor::*", "ancestor::node()"]:
        assert soup.select_xpath(path) == []
    assert [tag.name for tag in soup.title.select_xpath("ancestor-or-self::*")] == [
        "html",
        "head",
        "title",
    ]
    assert soup.select_xpath("concat(name(), local-name(/), namespace-uri(html/..))") == ""


def test_several_nodes_and_text_at_the_top():
    soup = BeautifulSoup("<!DOCTYPE html>a<p>1</p><!--c--><p>2</p>z", "html.parser")
    assert same(soup.select_xpath("/node()"), soup.contents[1:])
    assert soup.p.select_xpath("following-sibling::p/text()") == ["2"]
    assert soup.select_xpath("string()") == "a12z"


def test_an_empty_soup(builder):
    soup = BeautifulSoup("<a></a>", builder)
    soup.clear()
    assert soup.select_xpath("//node()") == []


def test_a_detached_tag_is_the_root_of_its_own_tree(builder):
    menu = BeautifulSoup(PAGE, builder).ul.extract()
    assert same(menu.li.select_xpath("//ul"), [menu])
    assert menu.select_xpath("count(/ul/li)") == 3
    assert menu.select_xpath(".. | / | //title") == []


def test_adjacent_strings_are_one_text_node_and_all_are_returned(builder):
    soup = BeautifulSoup("<p><b>x</b></p>", builder)
    soup.p.insert(0, "", "a", CData("b"))
    soup.p.extend(["", soup.new_tag("i"), "c", "d"])
    assert soup.select_xpath("count(//p/text())") == 2
    assert same(soup.select_xpath("//p/text()[. = 'ab']"), soup.p.contents[1:3])
    assert soup.select_xpath("//p/text()[2]") == ["c", "d"]


def test_script_text_and_instructions():
    soup = BeautifulSoup("<?php echo 1 ?><script>a<b</script><?xml v?>", "html.parser")
    assert same(soup.select_xpath("//script/text()"), soup.script.contents)
    assert same(soup.select_xpath("processing-instruction('xml')"), soup.contents[2:])
    assert soup.select_xpath("concat(name(node()), ':', node())") == "php:echo 1 "


def test_names_that_xml_forbids(html_builder):
    soup = BeautifulSoup(
        '<p @click="go" :x="1" 2="3" _61="u" a="v"><o:p>w</o:p><aé-1 ü="y"></p>',
        html_builder,
    )
    assert soup.select_xpath("//@*[name()='@click']") == ["go"]
    assert soup.select_xpath("name(//p/@*[2])") == ":x"
    assert soup.select_xpath("//p/@_61 | //aé-1/@ü") == ["u", "y"]
    assert soup.select_xpath("//o:p/text()") == ["w"]
    assert soup.select_xpath("//other:p") == []


@pytest.mark.parametrize("odd", ["\x00", "\x0c", "\ud800", "\uffff", "\U000f0000", "\r\n", "--"])
@pytest.mark.parametrize("also", ["", "\x01\U000f0001"])
def test_characters_that_xml_forbids(odd, also):
    soup = BeautifulSoup("<p></p><i></i>", "html.parser")
    soup.i.string = also
    assert soup.select_xpath("count(//*[contains(., $odd)])", odd=odd) == 0
    soup.p.extend([f"a{odd}b", Comment(odd)])
    soup.p["title"], soup.p[f"n{odd}"] = odd, ""
    assert soup.select_xpath("string(//p)") == f"a{odd}b"
    assert soup.select_xpath("string(//comment())") == odd
    assert soup.select_xpath("string-length(//p)") == len(odd) + 2
    assert soup.select_xpath(f"//@*[. = '{odd}']") == [odd]
    assert soup.select_xpath("name(//p/@*[2])") == f"n{odd}"
    assert soup.select_xpath("concat($x, //i)", x="\x02\U000f0002") == "\x02\U000f0002" + also


def test_a_forbidden_character_in_a_name_alone():
    soup = BeautifulSoup("<p\x01>x</p\x01>", "html.parser")
    assert soup.select_xpath("name(*)") == "p\x01"


def test_variables(builder):
    soup = BeautifulSoup(PAGE, builder)
    items = soup.find_all("li")
    assert same(soup.select_xpath("//li[$n]", n=2), items[1:2])
    assert same(soup.select_xpath("//li[. = $s][$yes]", s=items[0].string, yes=True), items[:1])
    assert soup.select_xpath("$s", s="'\"") == "'\""
    assert soup.title.select_xpath("$items/a/@href", items=items) == ["/x"]
    assert same(soup.select_xpath("$one/..", one=items[0]), [soup.ul])
    with pytest.raises(ValueError, match="must be in the tree"):
        soup.select_xpath("$other", other=soup.new_tag("a"))
    with pytest.raises(TypeError, match=r"\$x must be .* NoneType"):
        soup.select_xpath("$x", x=None)


@pytest.mark.parametrize("n", [7, 3_000_000_000, -(10**15) - 1, 2**53 + 1, 10**25, 10**400])
def test_a_large_integer_keeps_its_digits(n):
    soup = BeautifulSoup(f'<a id="{n - 1}"></a><a id="{n}" href="/item/{n}"></a>', "lxml")
    for test in ["@id = $n", "$n = @id and true()", "not(@id != ($n))", "contains(@href, $n)"]:
        assert soup.select_xpath(f"//a[{test}]/@id", n=n) == [str(n)], test
    assert soup.select_xpath("concat($n, '|', string($m))", n=n, m=Decimal(n)) == f"{n}|{n}"
    assert len(soup.select_xpath("//a[$n]", n=n)) == 0
    assert soup.select_xpath("$n * $n > 0 and $n = $n", n=n)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        ("$n", "3000000000"),
        ("$n + 1", "3000000001"),
        ("-($n)", "-3000000000"),
        ("sum(//@n)", "4000000000.5"),
        ("12345678901", "12345678901"),
        ("1 div 1000000", "0.000001"),
        ("0.1 + 0.2", "0.3"),
        ("1 div 0", "Infinity"),
        ("$n > 1", "true"),
    ],
)
def test_a_number_as_text_has_no_exponent(number, text):
    soup = BeautifulSoup('<a n="4000000000.5"></a>', "lxml")
    assert soup.select_xpath(f"string({number})", n=3e9) == text


def test_id_and_lang(builder):
    soup = BeautifulSoup(
        '<div lang="en-GB"><p id="a">b</p><p id="b" xml:lang="de"/></div>', builder
    )
    first, second = soup.find_all("p")
    assert same(second.select_xpath("id('b a none')"), [first, second])
    assert same(first.select_xpath("id(.)"), [second])
    assert [first.select_xpath(f"lang('{x}')") for x in ("EN", "e", "de")] == [True, False, False]
    assert second.select_xpath("lang('de')")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("", "character 1: expected a name, but the path ends"),
        ("//a[", "character 5: expected a name"),
        ("//a[1", r"expected '\]'"),
        ("//a[@b='c]", "character 8: this quote is never closed"),
        ("//a b", "expected an operator or the end, but found 'b'"),
        ("#menu", r"use select\(\)"),
        ("//@@click", r"write @\*\[name\(\)="),
        ("sibling::a", "'sibling' is not an axis"),
        ("//nothing[ends-with(., 'x')]", r"no function ends-with\(\)"),
        ("//nothing[contains(.)]", "takes 2 arguments, not 1"),
        ("//a/string()", "a function cannot be a step"),
        ("//nothing[$x]", r"uses \$x"),
        ("count('a')", "where nodes are needed"),
        ("name('a')", "where nodes are needed"),
        ("(" * 50_000, "nest too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_path_names_its_fault(path, message):
    with pytest.raises(ValueError, match=message):
        BeautifulSoup(PAGE, "lxml").select_xpath(path)


def test_arguments_of_the_wrong_type():
    soup = BeautifulSoup(PAGE, "lxml")
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        soup.select_xpath(b"//a")
    with pytest.raises(TypeError, match="namespaces must map"):
        soup.select_xpath("//a", "http://example.org/")


def test_a_very_deep_tree():
    soup = BeautifulSoup("<a>" * 100_000 + "x", "html.parser")
    [text] = soup.select_xpath("//text()")
    assert isinstance(text, NavigableString)
    assert len(soup.select_xpath("//a")) == 100_000
    assert text.parent.select_xpath("count(ancestor::*)") == 99_999


def test_a_deep_tree_keeps_its_order():
    soup = BeautifulSoup("<a>1<!--2-->" * 2500 + "3</a><b>4</b>" * 2500, "html.parser")
    assert soup.select_xpath("string()") == soup.get_text()
    assert same(soup.select_xpath("//node()"), soup.descendants)


def random_xml(rng, numbers, depth=4):
    """Every node holds a number of its own."""
    name = rng.choice(["a", "b", "div"])
    content = ""
    for _ in range(rng.randrange(depth + 1)):
        content += rng.choice(["", str(next(numbers))])
        is_tag = rng.random() < 0.8
        content += random_xml(rng, numbers, depth - 1) if is_tag else f"<!--{next(numbers)}-->"
    return f'<{name} n="{next(numbers)}">{content}{rng.choice(["", next(numbers)])}</{name}>'


def random_path(rng, depth=2):
    axes = "ancestor ancestor-or-self child child descendant descendant-or-self following parent"
    axes += " following-sibling preceding preceding-sibling self"
    steps = []
    for _ in range(rng.randint(1, 3)):
        test = rng.choice(
            ["a", "a", "div", "div", "*", "*", "node()", "node()", "text()", "comment()"]
        )
        step = f"{rng.choice(axes.split())}::{test}"
        if depth and rng.random() < 0.4:
            inner = random_path(rng, depth - 1)
            tests = ["1", "last()", inner, f"count({inner}) mod 2 = 1", f"name({inner}) = 'a'"]
            tests += [f"string-length({inner}) > 2", f"{inner} > 9", "string-length() mod 2 = 1"]
            step += f"[{rng.choice(tests)}]"
        steps.append(rng.choice([step, step, step, test, "..", "."]))
    path = rng.choice(["", "", "", "", "/", "//", ".//"]) + "/".join(steps)
    if depth and rng.random() < 0.2:
        path = f"({path} | {random_path(rng, 0)})[position() < 4]"
    return path + rng.choice(["", "", "", "", "", "/@n", "//@n", "//a"])


@pytest.mark.parametrize("seed", range(20))
def test_random_paths_agree_with_lxml(seed, monkeypatch):
    if seed % 2:  # Large trees have their results sorted in another way.
        monkeypatch.setattr("tureen._xpath.search._MOST_NODES_MERGED", 0)
    rng = random.Random(seed)
    for _ in range(100):
        markup = random_xml(rng, iter(range(10_000)))
        soup, path = BeautifulSoup(markup, "xml"), random_path(rng)
        ours, theirs = rng.choice(list(zip(soup(), etree.XML(markup).iter("*"), strict=True)))
        # lxml counts the document node, but cannot return it.
        found = [
            x if isinstance(x, str) else x["n"] for x in ours.select_xpath(path) if x is not soup
        ]
        wanted = [x if isinstance(x, str) else x.get("n") or x.text for x in theirs.xpath(path)]
        assert found == wanted, (path, markup)
        assert ours.select_xpath(f"count({path})") == theirs.xpath(f"count({path})"), (path, markup)
