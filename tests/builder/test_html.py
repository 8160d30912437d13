"""What is particular to each HTML parser."""

import random

import bs4
import pytest

from tureen import BeautifulSoup, LimitExceeded, ParserRejectedMarkup


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("lxml", "<html><body><li></li></body></html>"),
        ("html5lib", "<html><head></head><body><li><p></p></li></body></html>"),
        ("turbohtml", "<html><head></head><body><li><p></p></li></body></html>"),
        ("html.parser", "<li></li>"),
    ],
)
def test_each_parser_gives_its_own_tree(features, expected):
    assert str(BeautifulSoup("<li></p>", features)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_character_references_follow_the_standard(seed):
    rng = random.Random(seed)
    parts = ["&", "&", "amp", "copy", "not", "in", "#", "x", "41", "128", "0", "1", ";", "=", " "]
    for _ in range(200):
        source = "a" + "".join(rng.choices(parts, k=6))
        markup = f'<p title="{source}">{source}</p>'
        ours, standard = (BeautifulSoup(markup, f).p for f in ("html.parser", "turbohtml"))
        assert (ours["title"], ours.string) == (standard["title"], standard.string), source


def test_ampersands_outside_text_stay_as_written(html_builder):
    markup = "<div><!-- &amp; --><script>a &amp;& b</script><a&b c&d='1'></a&b></div>"
    assert str(BeautifulSoup(markup, html_builder).div) == markup.replace("'", '"')


def test_the_text_of_an_unfinished_script_is_kept(html_builder):
    assert BeautifulSoup("<script>let a = 1", html_builder).script.string == "let a = 1"


@pytest.mark.parametrize("name", ["wbr", "source", "track", "embed"])
def test_newer_void_elements(html_builder, name):
    soup = BeautifulSoup(f"<div><p>a<{name}>b<i>c</i></p>d</div>", html_builder)
    assert str(soup.div) == f"<div><p>a<{name}/>b<i>c</i></p>d</div>"


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li>a<{}>b<li>c<li>d</ul>",
        "<p>a<{}>b<p>c<div>d</div>",
        "<table><tr><td>a<{} title='>'><{} title='>'>b<td>c<tr><td>d</table>",
        "<p><script>'<{}>'</script><{}>a<p title='<{}>'>b<!--<{}>-->",
    ],
)
def test_a_newer_void_element_does_not_hold_its_parent_open(markup):
    with_wbr = BeautifulSoup(markup.replace("{}", "wbr"), "lxml")
    with_img = BeautifulSoup(markup.replace("{}", "img"), "lxml")
    assert str(with_wbr).replace("wbr", "img") == str(with_img)


TOKENS = [
    "<a>", "</a>", '<a b="1" c="2">', '<a b="1" b="2"/>', "<A B=1>", "<br>", "</br>", "<br/>",
    '<p\nx="\n">', "</p >", "<p x>", '<p x="1"y="2">', '<p x=">" >', "\n", " ", "text", "\r\n",
    "<!--c-->", "<?pi?>", "<![CDATA[d]]>", "<script>1<2</script>", "<pre> </pre>", "< ", '<a x="">',
]  # fmt: skip


@pytest.mark.parametrize("features", ["html.parser", "html5lib"])
@pytest.mark.parametrize("seed", range(3))
def test_trees_and_positions_agree_with_beautiful_soup(features, seed):
    rng = random.Random(seed)
    tokens = [token for token in TOKENS if features == "html.parser" or token != "<a>"]
    for size in [*range(1, 40), 4000 if features == "html.parser" else 1500]:
        markup = "".join(rng.choices(tokens, k=size))
        ours, theirs = BeautifulSoup(markup, features), bs4.BeautifulSoup(markup, features)
        assert str(ours) == str(theirs)
        places = [[(t.sourceline, t.sourcepos) for t in s(["p", "br"])] for s in (ours, theirs)]
        assert places[0] == places[1]


def test_positions_can_be_switched(html_builder):
    markup = "<p>\n  <b>x</b>"
    assert BeautifulSoup(markup, html_builder, store_line_numbers=False).b.sourceline is None
    line = BeautifulSoup(markup, html_builder, store_line_numbers=True).b.sourceline
    assert line == (None if html_builder == "lxml" else 2)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [("replace", "2"), ("ignore", "1"), (lambda d, k, v: d.update({k: [d[k], v]}), ["1", "2"])],
)
def test_duplicate_attributes(choice, expected):
    soup = BeautifulSoup('<a x="1" x="2">', "html.parser", on_duplicate_attribute=choice)
    assert str(soup) == f'<a x="{" ".join(expected)}"></a>'
    assert soup.a["x"] == expected


@pytest.mark.parametrize("features", ["html5lib", "turbohtml"])
def test_foreign_content(features):
    markup = '<svg><a xlink:href="u"/><foreignObject><p>t</p></foreignObject></svg><math><mi>x'
    soup = BeautifulSoup(markup, features)
    ends = [tag.namespace.rpartition("/")[2] for tag in soup.body.find_all()]
    assert ends == ["svg", "svg", "svg", "xhtml", "MathML", "MathML"]
    [key] = soup.a.attrs
    assert (key, key.name, key.namespace) == ("xlink:href", "href", "http://www.w3.org/1999/xlink")


def test_templates_hold_their_content(html_builder):
    markup = "<div><template>a<template><b>b</b></template>c</template><template></template>d</div>"
    soup = BeautifulSoup(markup, html_builder)
    assert str(soup.div) == markup
    assert soup.get_text() == "d"


@pytest.mark.parametrize("features", ["html5lib", "turbohtml"])
def test_a_template_inside_svg_does_not_end_the_one_around_it(features):
    markup = "<div><template><svg><template><g>a</g></template>b</svg>c</template>d</div>"
    assert str(BeautifulSoup(markup, features).div) == markup


@pytest.mark.parametrize("features", ["html5lib", "turbohtml"])
@pytest.mark.parametrize("end", ["", "</tr>", "</tr></tbody> "])
def test_a_table_ends_an_unclosed_one_in_a_template(features, end):
    markup = f"<template><table><tr><td>a</td>{end}<table><tr><td>b</table></template>"
    tables = BeautifulSoup(markup, features).template("table", recursive=False)
    assert [table.td.string for table in tables] == ["a", "b"]


@pytest.mark.parametrize("features", ["lxml", "html5lib", "turbohtml"])
def test_errors_are_listed_or_raised(features):
    markup = "<!DOCTYPE html>\n<p a=1 a=2></b>"
    assert {error.line for error in BeautifulSoup(markup, features).get_parse_errors()} == {2}
    with pytest.raises(ParserRejectedMarkup, match="line 2"):
        BeautifulSoup(markup, features, on_error="raise")
    assert BeautifulSoup("<!DOCTYPE html><p>a</p>", features, on_error="raise").p.string == "a"


def test_html5lib_refuses_great_depth():
    assert len(BeautifulSoup("<span>" * 4096, "html5lib")("span")) == 4096
    with pytest.raises(LimitExceeded, match=r"4,096.*lxml"):
        BeautifulSoup("<span>" * 100_000, "html5lib")


@pytest.mark.parametrize("part", ['<img src="{}">', "<!--{}-->", "<script>{}</script>"])
@pytest.mark.parametrize("features", ["lxml", "html.parser", "turbohtml"])
def test_huge_parts_survive(features, part):
    huge = "x" * 11_000_000
    output = str(BeautifulSoup(f"<div>{part.format(huge)}<i>end</i></div>", features))
    assert output.count("x") == len(huge) and "<i>end</i>" in output


@pytest.mark.parametrize("token", ["<a ", "<!--x", "<!-- >", '<a b="', "<a b='>' ", "<![CDATA[>"])
def test_html_parser_is_linear_in_unfinished_markup(token):
    """Earlier releases of html.parser would take hours over these."""
    soup = BeautifulSoup("<p>start</p>" + token * 100_000, "html.parser")
    assert soup.p.string == "start"


@pytest.mark.parametrize(
    "markup", ["a<!-- b><i>c</i>", "<p>a <b c", "a<!-- b>\n<!-- c>\n <i>d", "a<"]
)
def test_html_parser_reads_unfinished_markup_as_beautiful_soup_does(markup):
    ours, theirs = BeautifulSoup(markup, "html.parser"), bs4.BeautifulSoup(markup, "html.parser")
    assert str(ours) == str(theirs)
    places = [[(t.sourceline, t.sourcepos) for t in soup(True)] for soup in (ours, theirs)]
    assert places[0] == places[1]


@pytest.mark.parametrize("seed", range(5))
def test_newer_void_elements_act_as_img_does(seed):
    rng = random.Random(seed)
    tags = "p li td tr a b i span div h1 dd option ul table pre small".split()
    pieces = [*(f"<{n}>" for n in tags), *(f"</{n}>" for n in tags[::2]), *["<img>", "x"] * 6]
    for _ in range(200):
        markup = "<body>" + "".join(rng.choices(pieces, k=10))
        with_wbr = BeautifulSoup(markup.replace("img", "wbr"), "lxml")
        assert str(with_wbr).replace("wbr", "img") == str(BeautifulSoup(markup, "lxml")), markup


@pytest.mark.parametrize("before", ["", "<div>", "<table><tr><td>"])
@pytest.mark.parametrize("inside", [
    "<p>x", "<div><b>x", "<ul><li>x", "<table>x", "<table><tr><td><i>x", "<select><option>x",
    "<svg><g>x", "<form><div>x", "<template><div>x</template><div>x", "<object><b><p>x",
    "<div><!-- </template> -->x<i title='</template>'>x", "<x@y><div>x",
])  # fmt: skip
def test_an_unclosed_tag_ends_with_its_template(html_builder, before, inside):
    markup = f"<body>{before}<template>{inside}</TEMPLATE ><form><p>later</p></form>"
    soup = BeautifulSoup(markup, html_builder)
    assert soup.get_text() == soup.to_text() == "later"
    assert soup.find(string="later").parent.parent.name == "form"
    assert soup.find(string="later").find_parent(["b", "i", "template"]) is None
