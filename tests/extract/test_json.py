import json
import math
import random

import pytest

from tureen import BeautifulSoup, NoMatchError


def page(*scripts, builder="lxml"):
    return BeautifulSoup("".join(f"<script>{code}</script>" for code in scripts), builder)


LITERALS = {
    "{a: 1, 'b c': 2, $_é: 3, null: 4, 1e3: 5, .5: 6,}": {
        **{"a": 1, "b c": 2, "$_é": 3, "null": 4, "1000": 5, "0.5": 6}
    },
    "[1, , 2, /* 3, */ // 4,\n]": [1, None, 2],
    "[!0, !1, void 0, undefined, -Infinity]": [True, False, None, None, -math.inf],
    "[0xE1, 0b11, 0o17, 010, 089, 1_000, 5n, .5, 5., +1e-2]": [
        225,
        3,
        15,
        8,
        89,
        1000,
        5,
        0.5,
        5.0,
        0.01,
    ],
    "{id: 12345678901234567890123}": {"id": 12345678901234567890123},
    r"'\x41\u0042c\u{1F372}\ud83c\udf72\0\101\v\q\'\\n'": "ABc🍲🍲\0A\vq'\\n",
    "'a\\\r\nb'": "ab",
    "`a\n$b \\${c}`": "a\n$b ${c}",
    """{a: "}; // ' /*"}""": {"a": "}; // ' /*"},
    r"""JSON.parse("{\"a\": \"\\u00e9\\\"\"}")""": {"a": 'é"'},
    r"""({a: JSON.parse('[\x22it\'s\x22]'), b: ([])})""": {"a": ["it's"], "b": []},
    "null": None,
}


@pytest.mark.parametrize("literal", LITERALS)
def test_literals(html_builder, literal):
    soup = page(f"window.x = {literal};", literal, builder=html_builder)
    found = [soup.get_json("x"), soup("script")[1].get_json()]
    assert list(map(repr, found)) == [repr(LITERALS[literal])] * 2


@pytest.mark.parametrize(
    "code",
    """y|f(1)|{a: y}|{a}|{[a]: 1}|{...a}|{a: 1 + 2}|{a: "b" + c}|["a" "b"]|{a: function() {}}
    |{a() {}}
    |{a: new Date(1)}|[/a/]|`${a}`|{a: 1} ?? y|[1].map(f)|[1]\n.map(f)|[1]\n[0]|1 ? 2 : 3|"a"\n+ b
    |"a"\nin b|JSON.parse(y)|JSON.parse("{a: 1}")|JSON.parse("1", f)|JSON.parse("{}").a|(1, 2)|()
    |[-y]|[-"1"]|[!y]|[nan]|[1a]|[infinity]|{a: 1|{a: }|{,}|[1}|'a|'\\u12'|'\\u{110000}'|[1] 2
    |(1) => 2|x ?? {}""".split("|"),
)
def test_an_expression_never_passes_for_data(code):
    with pytest.raises(ValueError, match="'x' is not a plain literal"):
        page(f"var x = {code}").get_json("x")


def test_the_error_shows_the_expression():
    with pytest.raises(ValueError, match=r"line 2 has 'now\(\)}'"):
        page("x = {a: 1,\nb: now()}").get_json("x")


@pytest.mark.parametrize(
    "code",
    [
        "var a = 0, x = [1], b = 2",
        "const x /* a */ = // b\n [1]\nrun()",
        "window['x']=[1]// done",
        "self.app.x = [1]",
        "var x = window.y = z = [1]",
        "(function () { if (a) { window.x = [1] } })()",
        "<!--\nx = [1]\n//-->",
        "x = [0]; x = [1]",
        "x = [1]; x = x || []",
        "var x = {}; $(function () { x = [1] })",
        "x = [1]; function f() { var x = g(); x = [2] }",
        "x = [1]; if (a) x = [2]; else x = [3]; a && (x = [4])",
        "x = [1]; a.x = [2]; ax = [3]; x == [4]; x += [5]; x => [6]",
        'x = [1]; // x = [2]\n/* x = [3] */ \'x = [4]\'; "\\"; x = [5]"',
        "x = [1]; `; x = [2]; ${ {a: `; x = [3]`} }; x = [4]`",
        "a = /['{]/; b = c / 2; x = [1]; d = e++ / 2; /;x = [2]/.test(f)",
        "function f() { return /}'/ } x = [1]",
    ],
)
def test_assignments(html_builder, code):
    assert page("var other = {}", code, builder=html_builder).get_json("x") == [1]


@pytest.mark.parametrize(
    "code",
    [
        "x = []; x = load()",
        "x = []; f(() => { x = load() })",
        "if (a) { x = [1] } else { x = [2] }",
    ],
)
def test_a_value_that_depends_on_code_is_refused(code):
    with pytest.raises(ValueError, match="'x'"):
        page(code).get_json("x")


def test_dotted_names():
    soup = page("window.a.conf = [1]; b['conf'] = [2]; window['c-d'] = [3]; c . d = [4]")
    assert (soup.get_json("c-d"), soup.get_json("c.d")) == ([3], [4])
    names = ["a.conf", "window.a.conf", "b.conf", 'b["conf"]']
    assert list(map(soup.get_json, names)) == [[1], [1], [2], [2]]
    with pytest.raises(NoMatchError, match=r"a\.conf, b\.conf"):
        soup.get_json("conf")


def test_ids_and_edits(builder):
    markup = """<div><script id="a" type="application/json">{"n": "x = 1"}</script>
        <script id="b">var state = {n: 2}; var count = 1</script><script id="c" src="c.js"></script>
        <script>c = [3]; d = [4]</script><script type="text/template">e = [5]</script></div>"""
    soup = BeautifulSoup(markup, builder)
    assert list(map(soup.get_json, "abc")) == [{"n": "x = 1"}, {"n": 2}, [3]]
    for name in ("x", "e", ""):
        with pytest.raises(LookupError, match=r"names there are: a, b, state, c, d, count\."):
            soup.get_json(name)
    with pytest.raises(LookupError, match="4 scripts"):
        soup.get_json()
    with pytest.raises(LookupError, match="c, d"):
        soup("script")[3].get_json()
    soup.script.string = "[6"
    soup.script.append("]")
    assert soup.get_json("a") == soup.script.extract().get_json("a") == [6]


def test_other_tags(html_builder):
    soup = BeautifulSoup(
        '<pre>{"a": "&lt;"}</pre><p><script>[1]</script></p><b>Hi</b><i>', html_builder
    )
    assert (soup.pre.get_json(), soup.p.get_json()) == ({"a": "<"}, [1])
    with pytest.raises(LookupError, match="no JSON in <b>"):
        soup.b.get_json()
    with pytest.raises(LookupError, match="no data"):
        soup.i.get_json()
    with pytest.raises(ValueError, match="2 values"):
        page("{} {}").get_json()
    with pytest.raises(TypeError, match="not int"):
        soup.get_json(1)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("track({a: 1}); var count = 1", LookupError),
        ("var x = {}; x = load()", ValueError),
        ("x = [1]; y = [2]", LookupError),
        ("{a: function () { b = [1] }}", ValueError),
    ],
)
def test_with_no_name_no_part_passes_for_the_whole(code, error):
    with pytest.raises(error):
        page(code).get_json()


def test_xhtml():
    assert page("//<![CDATA[\nx = ['<']\n//]]>", builder="xml").get_json("x") == ["<"]


def test_random_data_reads_as_json_does():
    rng = random.Random(1)

    def text():
        return "".join(rng.choices("a'\"\\/*{}],:`$\n\0é🍲\u2028", k=rng.randrange(6)))

    def value(depth):
        kinds = [text, rng.random, lambda: rng.choice([None, True, -7, 1e300])]
        if depth:
            kinds.append(lambda: [value(depth - 1) for _ in range(rng.randrange(4))])
            kinds.append(lambda: {text(): value(depth - 1) for _ in range(rng.randrange(4))})
        return rng.choice(kinds)()

    for _ in range(300):
        data = value(4)
        source = json.dumps(data, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        soup = page(f"a = [{source},]; b = JSON.parse({json.dumps(source)})")
        assert [soup.get_json("a"), soup.get_json("b")] == [[data], data]


@pytest.mark.parametrize("size", [1, 300, 5000])
def test_data_far_into_a_script(size):
    data = [["long " * size], list(range(size))]
    for source in (json.dumps(data), json.dumps(data)[:-1] + ",]"):
        assert page("run();\n" * 2000 + f"x = {source}; run()").script.get_json() == data


def test_size():
    value = page("x = " + "[" * 100_000 + "]" * 100_000).get_json("x")
    for _ in range(99_999):
        (value,) = value
    assert value == []
    for noise in ("a.", "a=", "/*", "'\\", "`${", "/[", "a /**/", "a[ ", "(", " "):
        assert page("x = [1];" + noise * 100_000).get_json("x") == [1]


@pytest.mark.parametrize(
    "scripts",
    [
        ["window.x = window.x || {};", "window.x = {a: 1};"],
        ["var x = {a: 1}", "x = window.x ? window.x : {}", "x ||= {a: 2}"],
        ["window.x = window.x || {a: 1};", "x = x || {a: 2}"],
        ["self.x ??= {a: 1}"],
        ["window['x'] = {a: 1}", "use(x); window.x = undefined"],
    ],
)
def test_defaults_and_clearing(html_builder, scripts):
    soup = BeautifulSoup("".join(f"<script>{code}</script>" for code in scripts), html_builder)
    assert soup.get_json("x") == {"a": 1}
