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
    ("<thead><tr><th>a<tbody><tr><td>b<thead><tr><th>c<tbody><tr><td>d", list("abcd")),
    (
        "<tr><td><select><option>a<option selected>b</select> kg<td><select><option>c<option>d",
        ["b kg,c"],
    ),
    (
        "<tr><td><select><option disabled>a<option label=b></select><td><select multiple><option>d",
        ["b,"],
    ),
    ("<tr><td><img alt=a><img alt=b><td><svg><title>c</title></svg><td><img alt=d>e", ["a b,c,e"]),
    (
        "<tr><td><input type=checkbox checked><td><input value=a><td><input type=hidden value=b>",
        ["[x],a,"],
    ),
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
    ("<tr><td>a<th>2020<th>2021", "a,2020,2021"),
    ("<tr><th>a<th>b<td>c", "a,b,c"),
    ("<thead><tr><th>a<th>b<th>c", "a,b,c"),
    ("<thead><tr><td>a<td>b<td>c", "a,b,c"),
    ("<thead><tr><th>a<th>b<th>c<tr><td><td>kg<td>m<tbody>", "a,b kg,c m"),
    ("<thead><tr><td rowspan=2>a<td colspan=2>P<tr><td>20<td>21<tbody>", "a,P 20,P 21"),
    ("<tr><th>a<th>P<th>P<tr><th>b<th>2020<th>2021", "a b,P 2020,P 2021"),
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
        ("<tr><th>World<th>9<tr><td>x<td>4", ["World,9", "x,4"]),
        ("<tr><th>c<th>d<tr><td>x<td>y", ["c,d", "x,y"]),
    ],
)
def test_which_rows_are_records(html_builder, body, expected):
    records = table("<tr><th>a<th>b" + body, html_builder).to_records()
    assert [f"{record['a']},{record['b']}" for record in records] == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<tr><th>a<td>b<tr><th>c<td>d",
        "<thead><tr><th>a<td>1<tr><th>c<td>2",
        "<tr><td>1<th>a<td>b<tr><td>2<th>c<td>d",
        "<tr><th>Total<td>9<tr><td>c<td>4",
        "<tr><th scope=row>a<td>b<tr><td>c<td>d",
    ],
)
def test_a_row_with_a_heading_of_its_own_is_data(html_builder, markup):
    found = table(markup, html_builder)
    assert [list(record.values()) for record in found.to_records()] == found.to_rows()


def test_data_in_a_closed_head_is_kept(html_builder):
    found = table("<thead><tr><th>a<th>b<tr><td>c<td>1<tbody><tr><td>d<td>2", html_builder)
    assert found.to_records() == [{"a": "c", "b": "1"}, {"a": "d", "b": "2"}]


def test_huge_keys_are_refused():
    wide = table(f"<tr><th>k<th colspan=999>{'x' * 20_000}<tr>" + "<td>1" * 1000, "lxml")
    with pytest.raises(LimitExceeded, match="header="):
        wide.to_records()
    assert len(wide.to_records(header=[])) == 2


LINKED = """<tr><th>a</th><th>b</th></tr><tr><td colspan="2"><a href="u">1</a></td></tr>
    <tr><td><a href="v"><img src="i"/></a></td></tr><tr><td></td></tr>"""


def test_cell_gives_the_values(builder):
    found, seen = table(LINKED, builder), []

    def link(cell):
        seen.append(cell)
        return cell.a["href"] if cell.a else "-"

    assert found.to_rows(cell=link) == [["-", "-"], ["u", "u"], ["v", None], ["-", None]]
    assert list(map(id, seen)) == list(map(id, found(["th", "td"])))
    records = found.to_records(cell=lambda td: td.a["href"])
    assert records == [{"a": "u", "b": "u"}, {"a": "v", "b": None}]
    with pytest.raises(TypeError, match="function"):
        found.to_rows(cell="a")


def test_skip(html_builder):
    markup = "<th>a<th id=b>b<tr><td id=c>1<sup>2</sup></td><td>3</tr><tr id=r><td>4</td><td>5"
    found = table(markup, html_builder)
    assert found.to_records(skip="sup, #r") == [{"a": "1", "b": "3"}]
    assert found.to_rows(skip="#c") == [["a", "b"], ["", "3"], ["4", "5"]]
    assert found.to_rows(skip="#b, td + td") == [["a"], ["1²"], ["4"]]
    assert found.to_rows(skip="#c", cell=lambda td: td.name)[1] == [None, "td"]


def test_header(html_builder):
    found = table("<tr><td>t<tr><td>a<td>b<tr><td>c<td>d<tr><td>a<td>b<tr><th>1<th>2", html_builder)
    assert found.to_records(header=1) == [{"a": "c", "b": "d"}, {"a": "1", "b": "2"}]
    assert found.to_records(header=[2, 3]) == [{"c a": "1", "d b": "2"}]
    assert len(found.to_records(header=[])) == 5
    for wrong in (5, -1, [0, 9]):
        with pytest.raises(ValueError, match="has 5 rows"):
            found.to_records(header=wrong)
    for wrong in (True, "0", [None]):
        with pytest.raises(TypeError, match="row's number"):
            found.to_records(header=wrong)


STATEMENT = """<tr><td><td colspan=3>2024<td><td colspan=3>2023
    <tr><td>a<td>$<td>1,200&nbsp;<td><td>&nbsp;<td>$<td>(30<td>)
    <tr><td>b<td colspan=2>4.5<td>%<td><td>$<td>—<td>"""


def test_compact(html_builder):
    found = table(STATEMENT, html_builder)
    rows = [["", "2024", "2023"], ["a", "$1,200", "$(30)"], ["b", "4.5%", "$—"]]
    assert found.to_rows(compact=True) == rows
    assert [list(r.values()) for r in found.to_records(compact=True, header=0)] == rows[1:]
    assert found.to_rows(compact=True, cell=lambda td: td.get("colspan"))[2] == [None, "2", None]
    narrow = table("<tr><th>a<th>b<th><tr><td>c<td>$<td>5", html_builder)
    assert narrow.to_rows(compact=True)[1][-1] == "$5"
    euros = table("<tr><td>a<td>5<td>€<td>6<td>€", html_builder)
    assert euros.to_rows(compact=True) == [["a", "5€", "6€"]]


def bold(text, more=""):
    return f"<td {more}><span style='font-weight:700'>{text}</span></td>"


def test_bold_words_over_one_column_of_amounts_are_a_header(html_builder):
    body = "<tr><td>Pea<td>hot<td>4 kg<tr><td>Rye<td>cold<td>5 kg"
    named = table(f"<tr>{bold('Soup')}{bold('Served')}{bold('Mass')}{body}", html_builder)
    assert named.to_records()[0] == {"Soup": "Pea", "Served": "hot", "Mass": "4 kg"}
    winner = table(f"<tr>{bold('Oat')}{bold('hot')}{bold('9 kg')}{body}", html_builder)
    assert len(winner.to_records()) == 3


def test_a_cell_with_only_a_style_sheets_icon_gives_its_label(html_builder):
    cells = "<td><i class=tick title=Yes></i><td><span class=x aria-label=No></span> b"
    assert table(f"<tr>{cells}", html_builder).to_rows() == [["Yes", "b"]]


def test_a_filing_sets_its_header_in_bold(html_builder):
    statement = table(
        f"""<tr><td></td>{bold("Years ended", "colspan=4")}</tr>
        <tr><td></td>{bold(2024, "colspan=2")}{bold(2023, "colspan=2")}</tr>
        <tr>{bold("Sales:")}</tr>
        <tr><td>Soup</td><td>$</td><td>1,200</td><td colspan=2>(30)</td></tr>""",
        html_builder,
    )
    keys = ["column 1", "Years ended 2024", "Years ended 2023"]
    rows = [["Sales:", "", ""], ["Soup", "$1,200", "(30)"]]
    assert statement.to_records(compact=True) == [dict(zip(keys, r, strict=True)) for r in rows]
    assert statement.to_markdown().startswith("|  | Years ended 2024 | Years ended 2023 |\n")


@pytest.mark.parametrize(
    "markup",
    [
        f"<tr>{bold('Total')}{bold('7')}<tr><td>Pea<td>4",
        f"<tr>{bold('Ohio')}{bold('94-24')}<tr><td>State<td>Number",
        f"<tr>{bold('Pea')}{bold('4 kg')}<tr><td>Rye<td>5 kg",
        f"<tr>{bold('Soups:')}<td><tr><td>Pea<td>4",
        f"<tr>{bold('Pea')}<td>none<tr><td>Rye<td>4",
        f"<tr>{bold('Pea')}{bold('hot')}<tr>{bold('Rye')}{bold('cold')}",
    ],
)
def test_bold_data_is_no_header(html_builder, markup):
    assert len(table(markup, html_builder).to_records()) == 2


@pytest.mark.parametrize(
    ("select", "shown"),
    [
        ("<select><optgroup disabled><option>a</optgroup><option>b</select>", "b"),
        ("<select size=3><option>a<option>b</select>", ""),
        ("<select><option disabled selected>Choose<option>b</select>", "Choose"),
    ],
)
def test_the_option_shown(html_builder, select, shown):
    assert table(f"<tr><td>{select}", html_builder).to_rows() == [[shown]]


def test_prose_between_empty_cells_keeps_its_lines(html_builder):
    assert table("<tr><td> <td>a<br>b<td> ", html_builder).to_markdown() == "a  \nb"


def test_bytes_are_no_list_of_rows():
    with pytest.raises(TypeError, match="header must be a row's number"):
        table("<tr><td>a", "lxml").to_records(header=b"\0")
