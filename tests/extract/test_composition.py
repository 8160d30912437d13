"""Content that a browser moves or reveals is read where a visitor sees it."""

import pytest

from tureen import BeautifulSoup

STREAMED = (
    '<main><h1>a</h1><!--$?--><template id="B:0"></template><p>wait</p><!--/$--><p>d</p></main>'
    '<div hidden id="S:1"><p>b</p><template id="P:2"></template></div>'
    '<div hidden id="S:2"><p class="x">c</p></div><div hidden id="menu">no</div>'
    '<script>$RS("S:2","P:2");$RC("B:0","S:1")</script>'
)


def test_streamed_segments_take_their_fallbacks_place(html_builder):
    soup = BeautifulSoup(STREAMED, html_builder)
    before = str(soup)
    assert soup.to_text().split() == soup.main.to_text().split() == list("abcd")
    assert soup.to_markdown(skip="main .x, h1") == "b\n\nd"
    assert soup.find_by_text("c") is soup.find(class_="x")
    assert str(soup) == before


def test_a_fallback_stays_if_its_segment_never_came(html_builder):
    soup = BeautifulSoup(STREAMED.partition("<div")[0], html_builder)
    assert soup.to_text().split() == ["a", "wait", "d"]


def test_a_segment_that_holds_its_own_hole_ends(html_builder):
    hole = '<template id="B:0"></template>'
    soup = BeautifulSoup(f'<p>a</p>{hole}<div hidden id="S:0">b{hole}</div>', html_builder)
    assert soup.to_text().split() == ["a", "b"]


@pytest.mark.parametrize(
    ("inside", "light", "expected"),
    [
        ("<style>s</style>a", "", "a"),
        ("a <slot>no</slot> c", "b", "a b c"),
        ("<slot name=t></slot> <slot name=u>b</slot> <slot></slot>", "c<u slot=t>a</u>", "a b c"),
        (
            "<y-z><template shadowrootmode=closed>(<slot></slot>)</template><slot></slot></y-z>",
            "a",
            "(a)",
        ),
        ("a<template><slot></slot></template> ", "b", "a b"),
    ],
)
def test_shadow_roots(html_builder, inside, light, expected):
    markup = f"<x-y><template shadowrootmode=open>{inside}</template>{light}</x-y>"
    soup = BeautifulSoup(markup, html_builder)
    assert soup.to_text() == soup.to_markdown() == expected


def test_a_section_that_search_opens(html_builder):
    soup = BeautifulSoup("<p hidden=Until-Found>a</p><p hidden=hidden>b</p>", html_builder)
    assert soup.to_text() == "a"


def test_rows_and_cells_that_react_streams(html_builder):
    hole = "<!--$?--><template id=B:{}></template>{}<!--/$-->".format
    markup = f"""<table><tbody>{hole(0, "<tr><td>Loading</td></tr>")}
        <tr><td>c</td>{hole(1, "<td>Loading</td>")}</tr></tbody></table>
        <table hidden><tr id=S:1><td>d</td></tr></table>
        <table hidden><tbody id=S:0><tr><td>a</td><td>b</td></tr></tbody></table>"""
    soup = BeautifulSoup(markup, html_builder)
    assert soup.to_rows() == soup.table.to_rows() == [["a", "b"], ["c", "d"]]


def test_a_streamed_row_keeps_its_place_among_the_others(html_builder):
    markup = """<table><tbody><tr><td>a</td></tr><template id=P:1></template><tr><td>c</td></tr>
        </tbody></table><table hidden><tbody id=S:1><tr><td>b</td></tr></tbody></table>"""
    assert BeautifulSoup(markup, html_builder).table.to_rows() == [["a"], ["b"], ["c"]]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tbody><template><tr><td>no</td></tr></template><tr><td>a</td></tr></tbody></table>",
        "<table><tbody><tr><template><td>no</td></template><td>a</td></tr></tbody></table>",
        "<table><tbody><tr><td>a<template><template><td>no</td></template></template></td></tr>"
        "</tbody></table>",
        "<select><template><option>no</option></template><option>a</option></select>",
    ],
)
def test_a_template_stays_where_it_is_written_and_keeps_its_content(html_builder, markup):
    soup = BeautifulSoup(markup, html_builder)
    assert markup in str(soup)
    assert soup.to_text() == "a"
