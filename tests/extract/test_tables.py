import random
import tracemalloc

import pytest

from tureen import BeautifulSoup
from tureen.exceptions import LimitExceeded


def table(markup, builder):
    return BeautifulSoup(f"<table>{markup}</table>", builder).table


ROWS = [
    ("<tr><td>a<td>b<tr><td>c", ["a,b", "c,"]),
    ("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d", ["a,b,b", "a,c,d"]),
    ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["a,b,c", "d,,c"]),
    ("<tr><td colspan='2;'>a<td colspan=' +02px'>b<td colspan=0>c", ["a,a,b,b,c"]),
    ("<tr><td colspan=-2 rowspan=x>a<td colspan=٢ rowspan>b<tr><td>c", ["a,b", "c,"]),
    ("<tbody><tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d", ["a,b", "a,c", "d,"]),
    ("<thead><tr><th rowspan=9>a<tbody><tr><td rowspan=9>b", ["a", "b"]),
    ("<tfoot><tr><td>f<tbody><tr><td>b<thead><tr><td>h", ["h", "b", "f"]),
    ("<caption>t<colgroup><col><tr><td>a", ["a"]),
    ("<td>a<td>b<tr><td>c<td>d", ["a,b", "c,d"]),
    ("<form><tr><td><div><b>a<td>b<tr><td>c<td>d</td></tr></form>", ["a,b", "c,d"]),
    ("<tr><td>a<table><tr><td>b<td>c</table><td>d", ["a\nb\tc,d"]),
    ("<tr><td><i style='display:none'>007</i>7<td>&nbsp;<td>a<br>b", ["7,,a\nb"]),
    ("<tr><td hidden>x<td>a<tr style='display:none'><td>y<tr><td>b", ["a", "b"]),
    ("<tr><td>a<td rowspan=2>b<td>c<tr><td colspan=2>d<td>e", ["a,b,c", "d,d,e"]),
    ("<tr></tr>", []),
]


@pytest.mark.parametrize(("markup", "expected"), ROWS)
def test_rows(html_builder, markup, expected):
    assert table(markup, html_builder).to_rows() == [row.split(",") for row in expected]


@pytest.mark.parametrize("seed", range(5))
def test_a_random_tiling_comes_back(builder, seed):
    rng = random.Random(seed)
    grid = [[None] * 7 for _ in range(7)]
    markup = ""
    for y, row in enumerate(grid):
        markup += "<tr>"
        for x in range(7):
            if row[x] is None:
                free = next((at for at in range(x, 7) if row[at]), 7) - x
                width, height = rng.randint(1, min(free, 3)), rng.randint(1, min(7 - y, 3))
                for covered in grid[y : y + height]:
                    covered[x : x + width] = [f"{x}.{y}"] * width
                markup += f'<td colspan="{width}" rowspan="{height}">{x}.{y}</td>'
        markup += "</tr>"
    assert table(markup, builder).to_rows() == grid


def test_spans_are_capped():
    assert table(f"<tr><td colspan={'9' * 5000}>a", "lxml").to_rows() == [["a"] * 1000]
    rows = table("<tr><td rowspan=70000>a</tr>" + "<tr></tr>" * 65534, "lxml").to_rows()
    assert rows[-2:] == [["a"], [""]]


@pytest.mark.parametrize("method", ["to_rows", "to_records"])
def test_a_huge_grid_is_refused_before_it_is_built(method):
    huge = table("<tr>" + "<td colspan=1000 rowspan=0>a" * 100 + "<tr><td>b" * 100, "lxml")
    tracemalloc.start()
    try:
        with pytest.raises(LimitExceeded, match="10,000,000 cells"):
            getattr(huge, method)()
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_what_it_can_be_called_on(builder):
    inner = "<tbody><tr><td>a</td></tr><tr><td>b</td></tr></tbody>"
    soup = BeautifulSoup(f"<div><p>x</p><table>{inner}</table></div>", builder)
    assert soup.to_rows() == soup.div.to_rows() == soup.tbody.to_rows() == [["a"], ["b"]]
    assert soup.tr.to_rows() == [["a"]]
    for tag in (soup.p, soup.td):
        with pytest.raises(ValueError, match=f"<{tag.name}> is not a <table>"):
            tag.to_rows()
    soup.table["hidden"] = ""
    assert soup.table.to_rows() == [["a"], ["b"]]
    with pytest.raises(ValueError, match="only hidden tables"):
        soup.to_rows()
    soup.div.extend([soup.new_tag("table"), soup.new_tag("table")])
    with pytest.raises(ValueError, match="document holds 2 tables"):
        soup.to_records()


def test_edits_are_seen(builder):
    edited = table("<tr><td>a</td><td>b</td></tr>", builder)
    edited.td["colspan"] = 2
    edited.td.append("!")
    assert edited.to_rows() == [["a!", "a!", "b"]]


BODY = "<tr><td>1<td>2<td>3"
HEADERS = [
    ("<tr><th>a<th>b<br>c<th>d", "a,b c,d"),
    ("<thead><tr><td>a<td>b<td>c<tbody>", "a,b,c"),
    ("<tr><th rowspan=2>a<th colspan=2>P<tr><th>20<th>21", "a,P 20,P 21"),
    ("<tr><th>a<th>a<th>a 2", "a,a 3,a 2"),
    ("<tr><td><th>column 1<th>", "column 1 2,column 1,column 3"),
    ("<tr><th>a", "a,column 2,column 3"),
    ("<tr><th><th><th>", "column 1,column 2,column 3"),
    ("", "column 1,column 2,column 3"),
    ("<tr><th colspan=3>Title<tr><td><tr><th>a<th>b<th>c", "a,b,c"),
    ("<tr><td colspan=99>Title<tr><th>a<th>b<th>c", "a,b,c"),
    ("<thead><tr><th colspan=3>Title<tbody><tr><th>a<th>b<th>c", "a,b,c"),
    ("<tr><th colspan=3>a", "a,a 2,a 3"),
]


@pytest.mark.parametrize(("header", "keys"), HEADERS)
def test_keys(html_builder, header, keys):
    [record] = table(header + BODY, html_builder).to_records()
    assert list(record.items()) == list(zip(keys.split(","), "123", strict=True))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("", []),
        ("<tr><th>1<td>2<tr><td> <td><tr><th>a<th>b<tr><td>a<td>b", ["1,2", "a,b"]),
        ("<tr><th>1<td><tr><th>2<td>3", ["1,", "2,3"]),
        ("<tr><th colspan=2>s<tr><td>1<td>2", ["s,s", "1,2"]),
        ("<tr><th>1<th>2<tr><th>3<th>4", ["1,2", "3,4"]),
    ],
)
def test_which_rows_are_records(html_builder, body, expected):
    records = table("<tr><th>a<th>b" + body, html_builder).to_records()
    assert [f"{record['a']},{record['b']}" for record in records] == expected
