"""Scripts and formulas keep their value, in text, Markdown and cells alike."""

import random
import re

import pytest

from tureen import BeautifulSoup

SCRIPTS = [
    ("10<sup>6</sup> 10<sup>-3</sup> km<sup>2</sup> 2<sup>n+1</sup>", "10⁶ 10⁻³ km² 2ⁿ⁺¹"),
    ("10<sup>2.5</sup> 2<sup>2<sup>n</sup></sup>", "10^(2.5) 2^(2ⁿ)"),
    ("in 2019.<sup><a href='#n'>3</a>,<b>4</b></sup> <sup>1</sup>500", "in 2019.³,⁴ ¹500"),
    ("1<sup>1</sup>/<sub>2</sub> 101<sub>2</sub> log<sub>2</sub>8", "1¹/₂ 101₂ log₂8"),
    ("CO<sub>2</sub> V<sub>max</sub> a<sub>n+1</sub>", "CO2 Vmax aₙ₊₁"),
    ("21<sup>st</sup> X<sup>TM</sup> $19<sup>.99</sup> 4<sup>(3)</sup>", "21st XTM $19.99 4(3)"),
    ("5<sup>2 for the price of 1</sup>0", "5 2 for the price of 1 0"),
    ("4<span style='vertical-align:super'>1</span><i style='vertical-align:sub'></i>", "4¹"),
    ("4<span style='font-size:6pt;position:relative;top:-3.5pt'>1</span>", "4¹"),
    ("4<span style='position:relative;top:-1px'>1</span>", "41"),
    ("4<sup><span style='vertical-align:super'>1</span></sup>", "4¹"),
    ("4<a href='#fn1'>1</a> 5<a role=doc-noteref>2</a> 6<a class=noteref>3</a>", "4¹ 5² 6³"),
    ("note <a href='#fn1'>1</a>, page <a href=a>1</a><a href=b>2</a>", "note 1, page 1 2"),
    ("4<span style='position:relative;top:-4px'>1</span>", "4 1"),
    ("<a href=a><u>4</u></a><u>55</u> 19<small>99</small> 2<u>0</u>", "4 55 19 99 20"),
    ("+1<span class=share_count>2</span> 3<span class=frac><u>1</u>/2</span>", "+1 2 3 1/2"),
    ("9<sup><a href='#fn1'>1</a></sup><sup><a href='#fn2'>2</a></sup>", "9¹ ²"),
    ("9<sup><a href='#r'>1</a></sup> <a href=a>9</a><sup>2</sup>", "9¹ 9²"),
    ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>3", "1/2 3"),
    ("<u class=counter-digit>1</u><u class=counter-digit>2</u>", "12"),
    ("1<u class=account>2</u> 3<u class=prefix>4</u> 5<u class=country>6</u>", "12 34 56"),
    ("4<sup hidden>1</sup>5<sup></sup>", "45"),
]
X, ONE, TWO = "<mi>x</mi>", "<mn>1</mn>", "<mn>2</mn>"
SUM = f"<mrow>{X}<mo>+</mo>{ONE}</mrow>"
MATHML = [
    (f"<mfrac>{ONE}{TWO}</mfrac>", "1/2"),
    (f"<mn>3</mn><mfrac>{ONE}{TWO}</mfrac>{X}", "3 1/2 x"),
    (f"<mfrac>{SUM}<mrow>{TWO}{X}</mrow></mfrac>", "(x+1)/(2x)"),
    (f"<mfrac><mfrac>{ONE}{TWO}</mfrac>{TWO}</mfrac>", "(1/2)/2"),
    (f"<msup>{SUM}{TWO}</msup><msubsup>{X}{ONE}{TWO}</msubsup>", "(x+1)²x₁²"),
    (f"<msup>{TWO}<mfrac>{ONE}{TWO}</mfrac></msup>", "2^(1/2)"),
    (f"<msqrt>{SUM}</msqrt><mo>=</mo><mroot>{TWO}<mn>5</mn></mroot>", "√(x+1)=⁵√2"),
    (f"{TWO}<mo>&#x2062;</mo>{TWO}", "2 2"),
    (f"<mtable><mtr><mtd>{ONE}</mtd><mtd>{TWO}</mtd></mtr><mtr>{X}</mtr></mtable>", "1, 2; x"),
    (f"<mfenced>{ONE}{TWO}</mfenced><mphantom>{X}</mphantom>", "(1,2)"),
    (f"<mmultiscripts><mi>C</mi><mprescripts></mprescripts>{ONE}{TWO}</mmultiscripts>", "₁²C"),
]


@pytest.mark.parametrize(
    ("markup", "expected"), SCRIPTS + [(f"<math>{inside}</math>", text) for inside, text in MATHML]
)
def test_every_reading_agrees(html_builder, markup, expected):
    soup = BeautifulSoup(f"<table><tr><td><p>{markup}</p></td></tr></table>", html_builder)
    assert soup.p.to_text() == expected
    assert soup.to_rows() == [[expected]]
    assert soup.p.to_markdown(links=False).replace("*", "") == expected


@pytest.mark.parametrize("seed", range(3))
def test_digits_never_meet_across_a_script(seed):
    rng = random.Random(seed)
    scraps = ["7", "7", "77", "a", "ab", "q", " ", ".", ",", "-", "+", "(", ")", "π", ":"]
    for _ in range(500):
        name = rng.choice(["sup", "sub"])
        markup = f"<p>1<{name}>{''.join(rng.choices(scraps, k=rng.randint(1, 4)))}</{name}>1</p>"
        text = BeautifulSoup(markup, "html.parser").to_text()
        assert not re.search("17|71", text), markup


def test_a_script_by_itself_is_plain_and_plain_digits_find_a_unit(builder):
    soup = BeautifulSoup("<div><p>10<sup>6</sup> km<sup>2</sup></p></div>", builder)
    assert soup.sup.to_text() == "6"
    assert soup.find_by_text("km2") is soup.find_by_text("km²") is soup.p
    assert soup.find_by_text("106") is None


HALF = f"<mfrac>{ONE}{TWO}</mfrac>"
TEX = r"\frac{1}{2}"
NOTED = f"<math><semantics>{HALF}<annotation encoding='application/x-tex'>{TEX}</annotation>"
NOTED += "</semantics></math>"
FORMULAS = {
    "MathML": (NOTED, "1/2"),
    "alttext": (f"<math alttext='{TEX}'>{HALF}</math>", "1/2"),
    "KaTeX": (
        f"<span class=katex><span class=katex-mathml>{NOTED}</span>"
        "<span class=katex-html aria-hidden=true>21</span></span>",
        "1/2",
    ),
    "MathJax 2": (
        "<span class=MathJax_Preview>old</span><span class=MathJax><nobr>12</nobr>"
        f"<span class=MJX_Assistive_MathML><math>{HALF}</math></span></span>"
        f"<script type=math/tex>{TEX}</script>",
        "1/2",
    ),
    "MathJax 2, not yet run": (f"<script type='math/tex'>{TEX}</script>", TEX),
    "MathJax 4": (
        f"<mjx-container><mjx-math>12</mjx-math><math data-latex='{TEX}'>{HALF}</math>"
        "</mjx-container>",
        "1/2",
    ),
    "MediaWiki": (
        f"<span class=mwe-math-element><span style='display:none'>{NOTED}</span>"
        "<img src=f.svg alt=f></span>",
        "1/2",
    ),
    "Pandoc": (rf"<span class='math inline'>\({TEX}\)</span>", TEX),
    "GitHub": (f"<math-renderer>${TEX}$</math-renderer>", TEX),
    "WordPress": (f"<img class=latex src=f.png alt='{TEX}'>", TEX),
}


@pytest.mark.parametrize("tool", FORMULAS)
def test_a_formula_comes_once(html_builder, tool):
    markup, text = FORMULAS[tool]
    soup = BeautifulSoup(f"<p>Take {markup} cup.</p>", html_builder)
    assert soup.to_text() == f"Take {text} cup."
    assert soup.to_markdown() == f"Take ${TEX}$ cup."


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("a<script type='math/tex; mode=display'>x % c\n+1</script>b", "a\n\n$$x +1$$\n\nb"),
        ("<div class=math><span class=eqno>(1)</span>\\[x\\]</div>", "$$x \\tag{1}$$"),
        (r"So \(a_{1}\), $\pi*2$ and \[x^2\]", r"So $a_{1}$, $\pi*2$ and $$x^2$$"),
        (r"$5 in C:\dir or $6, \[sic\]", r"$5 in C:\\dir or $6, \\\[sic\\\]"),
        ("<p class=math>Sums from $5 to 6$</p>", "Sums from $5 to 6$"),
        (f"<div class=katex>So {NOTED} it is</div>", f"So ${TEX}$ it is"),
        ("a<script type=math/tex><img src=x>[a](b)</script>", "a$< img src=x>[a] (b)$"),
    ],
)
def test_formulas_in_markdown(html_builder, markup, expected):
    assert BeautifulSoup(markup, html_builder).to_markdown() == expected


def test_deep_mathml_is_read():
    markup = "<math>" + "<mrow><mn>1</mn>" * 5000
    assert BeautifulSoup(markup, "html.parser").to_text().split() == ["1"] * 5000


def svg(name, *children, more=""):
    inside = [f"<use data-c={ord(one):X}></use>" if len(one) == 1 else one for one in children]
    return f"<g data-mml-node={name} {more}>{''.join(inside)}</g>"


def chtml(name, *children, more=""):
    inside = [f"<mjx-c class=mjx-c{ord(c):X}></mjx-c>" if len(c) == 1 else c for c in children]
    return f"<mjx-{name} {more}>{''.join(inside)}</mjx-{name}>"


def katex(classes, *items, is_deep=False):
    inside = "".join(f"<span><span class=pstrut></span>{item}</span>" for item in items)
    return (
        f"<span class='{classes}'><span class='vlist-t{' vlist-t2' * is_deep}'><span class=vlist-r>"
        f"<span class=vlist>{inside}</span><span class=vlist-s>\u200b</span></span></span></span>"
    )


S1, S2, S10 = (svg("mn", *digits) for digits in ("1", "2", "10"))
C1, C2, C10 = (chtml("mn", *digits) for digits in ("1", "2", "10"))
UP, DOWN = (svg("mn", n, more=f"transform=translate(9,{y})") for n, y in (("2", 5), ("1", -5)))
STACKED = chtml("over", C2) + chtml("box", chtml("munder", chtml("mo", "∑"), chtml("under", C1)))
DRAWN = [
    (svg("mfrac", S1, S2, "<rect></rect>"), "1/2"),
    (svg("msup", S10, S2), "10²"),
    (svg("msubsup", svg("mi", "𝑥"), S2, S1), "x₁²"),
    (svg("msqrt", f"<g>{S2}</g>", svg("mo", "√")), "√2"),
    (svg("munderover", svg("mo", "∑"), UP, DOWN), "∑₁²"),
    (svg("munderover", svg("mo", "∑"), DOWN, UP), "∑₁²"),
    (chtml("mfrac", chtml("frac", chtml("num", C1), chtml("den", C2))), "1/2"),
    (chtml("msup", C10, chtml("script", C2)), "10²"),
    (chtml("mroot", chtml("root", C10), chtml("surd", chtml("mo", "√")), C2), "¹⁰√2"),
    (chtml("munderover", STACKED), "∑₁²"),
    (chtml("munderover", chtml("mo", "∑"), C2, C1, more="limits=false"), "∑₁²"),
    ("<span>3</span>" + katex("mfrac", "2", "", "1"), "3 1/2"),
    ("<span>1</span><span>0" + katex("msupsub", "6") + "</span>", "10⁶"),
    ("<span>x</span>" + katex("msupsub", "1", is_deep=True), "x₁"),
    (katex("mord sqrt", "x+1", ""), "√(x+1)"),
    (katex("mop op-limits", "1", "∑", "2", is_deep=True), "∑₁²"),
    (f"<span class=mtable>{katex('col-align-c', 1, 3)}{katex('col-align-c', 2, 4)}</span>",
     "1, 2; 3, 4"),
]  # fmt: skip


@pytest.mark.parametrize(("drawing", "text"), DRAWN, ids=[text for _, text in DRAWN])
def test_a_formula_that_is_only_drawn(html_builder, drawing, text):
    if drawing.startswith("<span"):
        markup = f"<span class=katex><span class=katex-html>{drawing}</span></span>"
    else:
        inside = f"<svg>{drawing}</svg>" if drawing.startswith("<g") else drawing
        markup = f"<mjx-container class=MathJax>{inside}</mjx-container>"
    soup = BeautifulSoup(f"<p>So {markup} it is", html_builder)
    assert soup.to_text() == soup.to_markdown() == f"So {text} it is"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("3<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "3 1/2"),
        ("<math><msup><mn>2</mn><mi>∞</mi></msup></math>", "2^(∞)"),
        ("<span>7</span><span style='padding-left:14.8pt'>2024 notes</span>", "7 2024 notes"),
        ("1<span style='margin-left:.5em'>2</span>3", "1 23"),
        ("1<span style='margin-left:0.05em;padding-left:1px'>2</span>", "12"),
    ],
)
def test_numbers_that_a_reader_sees_apart(html_builder, markup, expected):
    soup = BeautifulSoup(markup, html_builder)
    assert soup.to_text() == soup.to_markdown() == expected


def test_prose_with_a_formulas_class_stays_prose(html_builder):
    soup = BeautifulSoup("<div class=katex><p>a b</p><p>c</p></div>", html_builder)
    assert soup.to_text() == "a b\n\nc"


@pytest.mark.parametrize("tag", ["<mjx-container>", "<span class=katex><span class=katex-html>"])
def test_nested_drawings_are_linear(is_linear, tag):
    assert is_linear(lambda size: BeautifulSoup(tag * size, "html.parser"), BeautifulSoup.to_text)


def test_links_that_touch_are_parted_in_a_menu_but_not_in_code(html_builder):
    links = "<a href=a>get</a><a href=b>Name</a>"
    soup = BeautifulSoup(f"<nav>{links}</nav><pre>{links}</pre>", html_builder)
    assert (soup.nav.to_text(), soup.pre.to_text()) == ("get Name", "getName")
