import copy

import pytest

from tureen import BeautifulSoup


def query(tag):
    return "&".join(f"{name}={value}" for name, value in tag.get_form_data())


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("<input name=a value=1><input name=a><input value=x><input name=b disabled>", "a=1&a="),
        ("<input type=checkbox name=a><INPUT TYPE=CheckBox name=b checked>", "b=on"),
        ("<input type=radio name=a value=1 checked><input type=radio name=a checked>", "a=on"),
        ("<input type=submit name=a><button name=b></button><input type=image name=c>", ""),
        (
            "<input type=file name=a value=x><input type=hidden name=_charset_>",
            "a=&_charset_=UTF-8",
        ),
        (
            "<fieldset disabled><input name=a><legend><input name=b></legend>"
            "<legend><input name=c></legend></fieldset><input name=d>",
            "b=&d=",
        ),
        ("<select name=a><option disabled>1<option> 2\n 2 <option>3</select>", "a=2 2"),
        ("<select name=a><option selected>1<option selected value=v>2</select>", "a=v"),
        ("<select name=a><option selected disabled>1<option>2</select>", ""),
        (
            "<select name=a multiple><option selected>1<option>2<option selected>3</select>",
            "a=1&a=3",
        ),
        ("<select name=a size=2><option>1</select><select name=b dirname=c></select>", ""),
        ("<select name=a><optgroup disabled><option>1<optgroup><option>2</select>", "a=2"),
        ("<textarea name=a>\r\n\r\n1\r\n&lt; <b>2</b></textarea>", "a=\n1\n< <b>2</b>"),
        ("<template><input name=a></template>", ""),
        ("<p dir=rtl><input name=a dirname=d></p>", "a=&d=rtl"),
        ("<input name=a dir=auto value=א dirname=d>", "a=א&d=rtl"),
    ],
)
def test_fields(html_builder, fields, expected):
    assert query(BeautifulSoup(f"<form>{fields}</form>", html_builder).form) == expected


@pytest.mark.parametrize(
    ("attrs", "expected"),
    [
        ('value=" a\r\nb "', " ab "),
        ('type=hidden value="a\r\nb"', "a\nb"),
        ('type=email multiple value=" a , b "', "a,b"),
        ("type=number value=1,5", ""),
        ("type=number value=-1.5e3", "-1.5e3"),
        ("type=range", "50"),
        ("type=range min=0 max=1 step=0.1 value=0.25", "0.3"),
        ("type=range min=0 max=10 step=4 value=99", "8"),
        ("type=range value=1e-999999999", "0"),
        ("type=color value=#ABC", "#aabbcc"),
        ("type=date value=2023-02-29", ""),
        ("type=week value=2020-W53", "2020-W53"),
        ('type=datetime-local value="2024-01-02 03:04:00"', "2024-01-02T03:04"),
    ],
)
def test_values_are_cleaned_by_type(html_builder, attrs, expected):
    assert BeautifulSoup(f"<input name=a {attrs}>", html_builder).get_form_data() == [
        ("a", expected)
    ]


def test_form_attribute(html_builder):
    soup = BeautifulSoup(
        """<input name=a form=f><form id=f><input name=b><input name=c form=g></form>
        <form id=f><input name=d></form><fieldset disabled><input name=e form=f></fieldset>
        <p><input name=z></p>""",
        html_builder,
    )
    assert [query(form) for form in soup("form")] == ["a=&b=", "d="]
    soup.p.input["form"] = "f"
    assert query(soup.form) == "a=&b=&z="
    soup.p.input.attrs = {"name": "y"}
    assert query(soup.form) == "a=&b="
    soup.p.input["form"] = "f"
    soup.input.decompose()
    assert query(soup.form) == "b=&y="
    del soup.p.input["form"]
    assert query(soup.form) == query(copy.copy(soup.form)) == "b="


@pytest.mark.parametrize("twin", [lambda soup: soup, copy.copy])
@pytest.mark.parametrize("add", [
    lambda form: form.append(form.new_tag("input", attrs={"name": "token", "value": "t"})),
    lambda form: form.set_inner_html("<input name=token value=t>"),
    lambda form: form.append(BeautifulSoup("<input name=token value=t>", "lxml").input),
])  # fmt: skip
def test_a_form_that_a_table_emptied_keeps_its_controls_when_given_more(html_builder, add, twin):
    markup = "<table><form></form><tr><td><input name=a value=1></table><input name=b>"
    soup = BeautifulSoup(markup, html_builder)
    add(soup.form)
    assert query(twin(soup).form) == "token=t&a=1"


def test_forms_between_table_rows(html_builder):
    rows = (f"<form><tr><td><input name={name}></td></tr></form>" for name in "ab")
    soup = BeautifulSoup(f"<table>{''.join(rows)}</table><input name=c>", html_builder)
    assert [query(form) for form in soup("form")] == ["a=", "b="]


def test_a_form_inside_a_form(html_builder):
    markup = "<form><input name=a><div><form><input name=b></form></div><input name=c></form>"
    assert query(BeautifulSoup(markup, html_builder).form) == "a=&b="


def test_a_form_inside_a_disabled_fieldset(html_builder):
    form = "<form><input name=a></form>"
    soup = BeautifulSoup(f"<fieldset disabled><legend>{form}</legend>{form}", html_builder)
    assert [query(form) for form in soup("form")] == ["a=", ""]


def test_pressing_a_button(html_builder):
    soup = BeautifulSoup(
        """<form id=f><button name=a value=1></button><input name=q><input type=image name=b></form>
        <button form=f name=c></button>""",
        html_builder,
    )
    buttons = soup.select("button, [type=image]")
    assert list(map(query, buttons)) == ["a=1&q=", "q=&b.x=0&b.y=0", "q=&c="]


def test_other_tags(builder):
    markup = '<div><p><input name="a"/></p><form><input name="b"/></form></div>'
    soup = BeautifulSoup(markup, builder)
    assert (query(soup), query(soup.p), query(soup.input)) == ("b=", "a=", "a=")
    soup.div.append(soup.new_tag("form"))
    with pytest.raises(ValueError, match="2 forms"):
        soup.get_form_data()


def test_filling_in(html_builder):
    markup = "<form><input name=a><input type=checkbox name=b><textarea name=c>old</textarea>"
    form = BeautifulSoup(markup, html_builder).form
    form.input["value"] = 1
    form("input")[1]["checked"] = True
    form.textarea.string = "\nnew"
    assert form.get_form_data() == [("a", "1"), ("b", "on"), ("c", "\nnew")]


def test_depth():
    soup = BeautifulSoup("<form>" + "<fieldset><input name=a>" * 5000, "html.parser")
    assert len(soup.get_form_data()) == 5000


@pytest.mark.parametrize(
    "shape",
    ["<form>{1}</form>", "<form id={0}>{1}</form>", "<form id={0}>{1}</form><input form={0}>"],
)
def test_filling_in_each_form_is_linear(is_linear, shape):
    fields = """<input name=a><input type=checkbox name=b><select name=c><option>1<option>2</select>
        <textarea name=d>old</textarea><input name=e><button></button>"""

    def make(size):
        return BeautifulSoup("".join(shape.format(n, fields) for n in range(size)), "lxml")

    def fill_in(soup):
        for number, form in enumerate(soup("form")):
            text, box, unwanted = form("input")
            text["value"], box["checked"], unwanted["disabled"] = number, True, True
            form("option")[1]["selected"] = True
            form.textarea.string = "new"
            form.append(soup.new_tag("input", attrs={"name": "f"}))
            assert query(form) == query(form.button) == f"a={number}&b=on&c=2&d=new&f="

    assert is_linear(make, fill_in)


def test_edits_change_which_form_a_field_joins(html_builder):
    markup = "<p><input name=a form=f></p><form id=f><input name=b></form><div></div>"
    soup = BeautifulSoup(markup, html_builder)
    assert query(soup.form) == "a=&b="
    soup.div.append(soup.p)
    assert query(soup.form) == "b=&a="
    soup.form.insert(0, soup.p)
    assert query(soup.form) == "a=&b="
    soup.form.insert_before(soup.new_tag("hr", id="f"))
    assert query(soup.form) == "b="
    soup.hr["id"] = "g"
    assert query(soup.form) == "a=&b="
    soup.div.append(soup.p)
    soup.p.wrap(soup.new_tag("fieldset", disabled=""))
    assert query(soup.form) == "b="


def test_removing_each_form_is_linear_though_another_is_named(is_linear):
    def make(size):
        forms = "".join(f"<form id=f{n}><input name=a></form>" for n in range(size))
        return BeautifulSoup(f"<input name=q form=top><form id=top></form>{forms}", "lxml")

    def remove(soup):
        for form in soup("form")[1:]:
            assert query(form) == "a="
            form.decompose()

    assert is_linear(make, remove)
