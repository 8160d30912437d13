import itertools
import random

import pytest

from tureen import BeautifulSoup, ParserRejectedMarkup, SoupStrainer, Tag, parse_fragment


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "just text",
        " <b>a</b> and <i>b</i> ",
        "<tr><td>1</td></tr><tr><td>2</td></tr>",
        "<td>1</td><th>2</th>",
        "<thead><tr><th>1</th></tr></thead>",
        "<li>a</li><li>b</li>",
        "<option>a</option>",
        "<!--note--><title>t</title><p>a</p>",
        "<script>a()</script>",
        "https://example.org/?a=1&amp;b=2",
    ],
)
def test_nothing_is_added_or_dropped(builder, markup):
    assert parse_fragment(markup, builder).decode_contents() == markup


def test_a_fragment_can_be_inserted_whole(builder):
    soup = BeautifulSoup("<div><hr/></div>", builder)
    soup.hr.replace_with(parse_fragment("<b>é</b> and <i>b</i>".encode(), builder))
    assert str(soup.div) == "<div><b>é</b> and <i>b</i></div>"


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("div", "a <b>b</b>"),
        ("div", "<tr><td>1</td></tr>"),
        ("tbody", "<tr><td>1</td></tr>"),
        ("tr", "<td>1</td><td>2</td>"),
        ("td", "<p>1</p>"),
        ("select", "<option>a</option>"),
        ("head", "<title>t</title>"),
        ("html", "<head><title>t</title></head><body><p>a</p></body>"),
        ("title", "a &amp; b"),
    ],
)
def test_set_inner_html(builder, name, markup):
    soup = BeautifulSoup("<p></p>", builder)
    for tag in (soup.new_tag(name, string="old"), soup.p.append(soup.new_tag(name))):
        tag.set_inner_html(markup)
        assert tag.decode_contents() == markup


def test_a_script_takes_its_markup_literally(html_builder):
    soup = BeautifulSoup("<script>1</script><p>text</p>", html_builder)
    soup.script.set_inner_html("if (a<b && c) {}")
    assert str(soup.script) == "<script>if (a<b && c) {}</script>"
    assert soup.get_text() == "text"


@pytest.mark.parametrize("features", ["html5lib", "turbohtml"])
def test_svg_content_is_svg(features):
    soup = BeautifulSoup("<svg><g></g></svg>", features)
    soup.g.set_inner_html("<circle/><linearGradient/>")
    assert [(tag.name, tag.namespace) for tag in soup.g] == [
        ("circle", soup.svg.namespace),
        ("linearGradient", soup.svg.namespace),
    ]


def test_xml_content_sees_the_prefixes_in_scope():
    soup = BeautifulSoup('<r xmlns="urn:d" xmlns:p="urn:p"><e/></r>', "xml")
    soup.e.set_inner_html("<a/><p:b/>")
    assert [tag.namespace for tag in soup.e] == ["urn:d", "urn:p"]
    assert str(soup.e) == "<e><a/><p:b/></e>"


def test_a_tag_of_no_document():
    tag = Tag(name="div")
    tag.set_inner_html("<br>a")
    assert str(tag) == "<div><br/>a</div>"


def test_bad_markup_changes_nothing(builder):
    soup = BeautifulSoup("<p>a</p>", builder)
    with pytest.raises(TypeError):
        soup.p.set_inner_html(None)
    assert str(soup.p) == "<p>a</p>"


def test_add_and_remove_class(builder):
    tag = BeautifulSoup("<p>a</p>", builder).p
    tag.add_class("a", "b c")
    tag.add_class("a")
    tag.remove_class("b", "absent")
    assert tag["class"] == ("a c" if builder == "lxml-xml" else ["a", "c"])
    tag.remove_class("a c")
    assert str(tag) == "<p>a</p>"


@pytest.mark.parametrize(
    "markup",
    [
        "<p>a</p><tr><td>b</td></tr>",
        "<script>'<table>'</script><td>b</td>",
        "<p>a</p><table><tbody><tr><td>b</td></tr></tbody></table>",
        "<script>'<tr>'</script><form><p>a</p></form>",
    ],
)
def test_table_parts_are_kept_wherever_they_start(html_builder, markup):
    assert str(parse_fragment(markup, html_builder)) == markup


PARTS = [
    "<col/>",
    "<colgroup><col/></colgroup>",
    "<caption>{}</caption>",
    "<thead><tr><th>{}</th></tr></thead>",
    "<tr><td>{}</td></tr>",
    "<td>{}</td>",
    "<td><table><tbody><tr><td>{}</td></tr></tbody></table></td>",
    "<table><tbody><tr><td>{}</td></tr></tbody></table>",
    "<p>{}</p>",
    "<div><td>{}</td></div>",
    "{} ",
    "<!--<td>-->",
]


def test_table_parts_in_any_order(html_builder):
    for parts in itertools.product(PARTS, repeat=2):
        markup = "".join([*parts, parts[0]]).format(*"abc")
        assert str(parse_fragment(markup, html_builder)) == markup


@pytest.mark.parametrize("name", ["div", "table", "tbody", "tr", "td", "colgroup", "select"])
def test_sloppy_table_parts_keep_their_text_rows_and_cells(html_builder, name):
    pieces = ["<col>", "<colgroup>", "<caption>x", "<thead>", "<tbody>", "<tr><td>x", "<TD>x", "x"]
    pieces += ["</td>", "</tr>", "</tbody>", "</table>", "<table>", "<p>x", "<b>x", "</colgroup>"]
    chance, tag = random.Random(name), BeautifulSoup("", html_builder).new_tag(name)
    for _ in range(150):
        markup = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        tag.set_inner_html(markup)
        assert tag.get_text() == "x" * markup.count("x"), markup
        assert "tureen" not in str(tag), markup
        if name != "select":
            assert len(tag("td")) == markup.lower().count("<td>"), markup
            assert len(tag("tr")) >= markup.count("<tr>"), markup


@pytest.mark.parametrize("features", ["html5lib", "turbohtml"])
def test_a_table_still_implies_what_a_browser_does(features):
    table = BeautifulSoup("<table></table>", features).table
    table.set_inner_html("<td>a</td> <td>b")
    assert str(table) == "<table><tbody><tr><td>a</td> <td>b</td></tr></tbody></table>"


@pytest.mark.parametrize("end", ["<!--b>", "<script>b>", "<i title='>", "</"])
def test_a_cell_that_is_cut_off_gains_no_text(html_builder, end):
    assert "table" not in str(parse_fragment(f"<td>a{end}", html_builder))


def test_parse_only_sees_only_the_tables_that_are_written(html_builder):
    markup = "<td>a<table><caption>b</caption></table></td>"
    assert parse_fragment(markup, html_builder, parse_only=SoupStrainer("table")).text == "b"


@pytest.mark.parametrize("name", ["pre", "code"])
def test_markup_inside_a_pre_keeps_its_indentation(html_builder, name):
    soup = BeautifulSoup("<pre><code></code></pre><p></p>", html_builder)
    markup = "<b>if</b>\n    <b>pass</b>"
    for tag in soup.find(name), soup.p:
        tag.set_inner_html(markup)
    assert soup.pre.get_text() == "if\n    pass"
    assert soup.p == BeautifulSoup(f"<p>{markup}</p>", html_builder).p


def test_markup_inside_a_template_is_the_templates_text(html_builder):
    soup = BeautifulSoup("<p>a</p><template></template>", html_builder)
    soup.template.set_inner_html("b<i>c</i><!--d-->")
    assert (soup.get_text(), soup.template.get_text()) == ("a", "bc")


def test_a_longer_name_does_not_end_raw_text(html_builder):
    markup = "<style>a</styles><td>b</style><td>c</td>"
    assert str(parse_fragment(markup, html_builder)) == markup


@pytest.mark.parametrize("keep_source", [False, True])
def test_an_open_cdata_section_gains_no_text(keep_source):
    soup = parse_fragment("a<![CDATA[b", "xml", keep_source=keep_source)
    assert soup.contents == ["ab"] and len(soup.get_parse_errors()) == 1


@pytest.mark.parametrize("start", ["", "\n", '<?xml version="1.0"?>', '<?xml version="1.0"?>\n '])
def test_the_faults_of_xml_are_placed_in_the_fragment(start):
    markup = f"{start}<a>&\n&</a>"
    errors = BeautifulSoup(markup, "xml").get_parse_errors()
    assert parse_fragment(markup, "xml").get_parse_errors() == errors
    with pytest.raises(ParserRejectedMarkup, match=str(errors[0])):
        parse_fragment(markup, "xml", on_error="raise")
    [error] = parse_fragment("<a>", "xml").get_parse_errors()
    assert error == (1, 4, "</a> is missing before the end.")
