import gc
import random
from html import escape

import cmarkgfm
import pytest

from tureen import BeautifulSoup

INLINE = [
    ("<b> a </b><i>b</i> <del>c</del> <code>d*</code>", "**a** *b* ~~c~~ `d*`"),
    ("<b>a</b><strong>b<b>c</b></strong><i> </i><i></i>d", "**abc** d"),
    ("<b>a <i>b</i></b> <i><b>c</b> d</i> e<i>f</i>g", "**a *b*** ***c** d* e*f*g"),
    ("<b>注意：</b>这 a<i>(b)</i>c<b>!</b>d", "**注意**：这 a(*b*)c!d"),
    ("<code>`a`</code> <code>a</code><code>b</code>", "`` `a` `` `ab`"),
    (
        "snake_case _a_ 1 &lt; 2 &lt;b&gt; R&amp;D &amp;lt;",
        r"snake_case \_a\_ 1 < 2 \<b> R&D \&lt;",
    ),
    ("1. a<br>- b<br>===<br># c<br>1.5 #d -1", "1\\. a  \n\\- b  \n\\===  \n\\# c  \n1.5 #d -1"),
    ("<br>a<br> <br>b<br>", "a\n\nb"),
    ("""<a href=" /a b(c)\n" title='"t"'><b>d</b></a>""", r'[**d**](/a%20b\(c\) "\"t\"")'),
    ("a!<a href=u>b </a>c", r"a\![b](u) c"),
    (
        "<a href=u aria-label=a><i></i></a><a href=v><svg><title>b</title></svg></a>",
        '[](u "a")[](v "b")',
    ),
    ("a<a href='#b' aria-label=c></a><a href=u><i></i></a>", "a"),
    ("<b style='font:12px serif'>a</b> <b style='font:bold 12px serif'>b</b>", "a **b**"),
    ("<b style='font-weight:inherit'>a</b> <b><u style='font:inherit'>b</u></b>", "a **b**"),
    ("<span style='text-decoration:red line-through'>$20</span> $15", "~~$20~~ $15"),
    ("<a href=u>Newer</a><a href=v>Older</a>", "[Newer](u) [Older](v)"),
    (
        "<a href=u>Mc</a><a href=u>Coy</a> <a href=u>un</a><a href=v>do</a>",
        "[Mc](u)[Coy](u) [un](u)[do](v)",
    ),
    ("a<video><source src=v.mp4>no</video>b", "a [Video](v.mp4) b"),
    ("<audio src=a.mp3 title='*t*'></audio><video src=blob:x></video>", r"[\*t\*](a.mp3)"),
    (
        "<iframe data-src=//player.vimeo.com/video/1></iframe><iframe src=/ad?x.pdf></iframe>",
        "[Video](//player.vimeo.com/video/1)",
    ),
    ("a<video hidden src=v></video><video style=visibility:hidden src=v></video>", "a"),
    ("<a href=u><video src=v></video></a>", "[Video](u)"),
    ("HTTP://A.TEST/~b", "<HTTP://A.TEST/~b>"),
    ("<a>a</a> <a href='javascript:f()'>b</a><a href=u> </a>", "a b"),
    ("<a href=u><img src=i alt='[a]'></a>", r"[![\[a\]](i)](u)"),
    ("<img src='data:image/gif;base64,AA' data-src=i><img>", "![](i)"),
    ("<b style='font-weight:normal'>a <span style='font-weight:700'>b</span></b>", "a **b**"),
    (
        "<b>a <span style='font-weight:400'>b</span></b> <i style='font-style:normal'>c</i>",
        "**a** b c",
    ),
    (
        "See https://a.test/~b_/?c&amp;d. Or https://a.test/e_f",
        "See <https://a.test/~b_/?c&d>. Or https://a.test/e_f",
    ),
]
BLOCKS = [
    ("<h1>a<br>b</h1><h3><div>C #</div></h3><h2> </h2><hr>", "# a b\n\n### C \\#\n\n---"),
    ("<a href=u><h2>a</h2><div>b</div></a>", "## [a](u)\n\n[b](u)"),
    ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
    ("<ol start=9><li>a<li><p>b</p><p>c</p></ol>", "9. a\n10. b\n\n    c"),
    ("<ol reversed><li>a<li>b</ol>", "2. a\n1) b"),
    ("<ol type=a start=26><li>x<li><p>y<p>z</ol>", "- z. x\n- aa. y\n\n  z"),
    ("<ol type=I reversed start=1994><li>x<li value=4>y</ol>", "- MCMXCIV. x\n- IV. y"),
    ("<ol type=a style='list-style:lower-roman inside'><li>x</ol>", "- i. x"),
    ("<ol style='list-style-type:none'><li>(a) x</ol>", "- (a) x"),
    ("<ol start=-1><li>x<li>y</ol>", "- -1. x\n0. y"),
    ("<ol type=a><li><input type=checkbox>x</ol>", "- [ ] a. x"),
    (
        "<dl><dt>a<dt><i>b</i><dd>c<dd><dl><dt>d<dd>e</dl></dd><div><dt>f<dd>g</div></dl>h",
        "- **a**\n- ***b***\n\n  c\n  - **d**\n\n    e\n- **f**\n\n  g\n\nh",
    ),
    ("<dl><dd>a<dl><dd>b</dl></dl>", "a\n\nb"),
    ("<table><tr><td><img src=l><td><img src=r></table>", "![](l)\n\n![](r)"),
    ("<ul><li>a<ol start=2><li>b</ol></ul>", "- a\n\n  2. b"),
    ("<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>", "- a\n  - b\n- c"),
    ("<ul><li>a</ul><ul><li>b</ul>", "- a\n\n* b"),
    ("<blockquote>a<blockquote>b</blockquote>c</blockquote>", "> a\n>\n> > b\n>\n> c"),
    (
        "<pre>\r\n<code class='x language-c++'>a\r\n\r\n```\r\n</code></pre>",
        "````c++\na\n\n```\n````",
    ),
    ("<div class='highlight-source-js'><pre>a<br> b</pre></div>", "```js\na\n b\n```"),
    ("<pre lang=c><code>a</code></pre><pre lang=en>b</pre>", "```c\na\n```\n\n```\nb\n```"),
    ("<pre class='sourceCode r'><code>a</code></pre>", "```r\na\n```"),
    (
        "<table><tr><th colspan=2>1. t<tr><th>a<th>b<tr><td>c<td>d</table>",
        "1\\. t\n\n| a | b |\n| --- | --- |\n| c | d |",
    ),
    ("<ul><li><pre>a\n\n b</pre></ul>", "- ```\n  a\n\n   b\n  ```"),
    (
        "<ul><li><input type=checkbox checked> <a href=u>a</a><ul><li><p><input type=checkbox>b"
        "</ul><li data-checked=true><h2>c</h2><li><input class=toggle type=checkbox>d</ul>",
        "- [x] [a](u)\n  - [ ] b\n- [x]\n\n  ## c\n- d",
    ),
    ("<p>a<i hidden>b</i></p><script>c</script>", "a"),
]
TABLES = [
    ("<tr><th>a|b<th>c<tr><td><code>|</code><td>d<br>e", [r"a\|b | c", r"`\|` | d e"]),
    (
        "<tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g",
        ["a |  | b", "c | d | e", " | f | g"],
    ),
    (
        "<tr><th rowspan=2>a<th colspan=2><i>b</i><tr><th>c<th>d<tr><td>e<td>f<td>g",
        ["a | *b* c | *b* d", "e | f | g"],
    ),
    (
        "<tr><td>a<td>b<tr><td>c<td><p>d<p>e<tr><td><ul><li>f</ul><td>g",
        [" | ", "a | b", "c | d e", "f | g"],
    ),
    (
        "<tr><th><th colspan=3>2024<th><tr><td>a<td><b>$</b><td><b>(1&nbsp;</b><td>)<td>"
        "<tr><td>b<td colspan=2>2<td>%<td>",
        [" | 2024", "a | **$(1**)", "b | 2%"],
    ),
    ("<tr><th>a<th>Unit<tr><td>5<td>%", ["a | Unit", "5 | %"]),
    (
        "<tr><th>a<th>b<tr><td><ol type=a><li>c<li>d</ol><td><dl><dt>e<dd>f<dt>g<dd>h</dl>",
        ["a | b", "a. c b. d | **e** f • **g** h"],
    ),
    ("<tr><td>a<td>b", [" | ", "a | b"]),
    ("<tr><th>a<th>b<tr><td><ul><li>c<li>d</ul><td colspan=1000>e", ["a | b", "c • d | e"]),
]


@pytest.mark.parametrize(("markup", "expected"), INLINE + BLOCKS)
def test_markdown(html_builder, markup, expected):
    assert BeautifulSoup(markup, html_builder).to_markdown() == expected


@pytest.mark.parametrize(("markup", "expected"), TABLES)
def test_tables(html_builder, markup, expected):
    soup = BeautifulSoup(f"<table><caption>t</caption>{markup}</table>", html_builder)
    caption, _, header, rule, *body = soup.to_markdown().split("\n")
    assert (caption, set(rule)) == ("t", set("|- "))
    assert [header, *body] == [f"| {row} |" for row in expected]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table role=presentation><tr><td>a<td>b</table>", "a\n\nb"),
        ("<table><tr><td>a<tr><td>b</table>", "a\n\nb"),
        ("<table><tr><td><p>a<p>b<td>c</table>", "a\n\nb\n\nc"),
        (
            "<table>" + "<tr><td>a<td>b" * 2 + "<tr><td><table><tr><td>c<tr><td>d<tr><td>e",
            "\n\n".join("ababcde"),
        ),
        ("<table><tr><td><td>a<td></table>", "a"),
        ("<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb"),
        ("<table><tr><td>a<td><table><tr><th>b</table></table>", "a\n\n| b |\n| --- |"),
    ],
)
def test_layout_tables_become_blocks(html_builder, markup, expected):
    assert BeautifulSoup(markup, html_builder).to_markdown() == expected


@pytest.mark.parametrize("seed", range(3))
def test_github_shows_each_item_with_its_own_number(seed):
    rng = random.Random(seed)
    for _ in range(100):
        step = rng.choice([1, -1])
        number, items, wanted = 9, "", []
        for _ in range(rng.randint(1, 6)):
            value = rng.choice([None, None, None, 6, 7, 20])
            number, text = value or number, rng.choice(["x", "x", ""])
            items += f"<li value={value}>{text}" if value else f"<li>{text}"
            wanted += [number] if text else []
            number += step
        markup = f"<ul><li>y<ol start=9 {'reversed' if step < 0 else ''}>{items}</ol></ul>"
        markdown = BeautifulSoup(markup, "lxml").to_markdown()
        shown = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(markdown), "lxml")
        numbers = [
            int(ol.get("start", 1)) + at for ol in shown("ol") for at in range(len(ol("li")))
        ]
        assert numbers == wanted, markdown


def test_a_player_is_only_a_link_in_markdown(html_builder):
    soup = BeautifulSoup("<p>a <video src=v>no</video></p>", html_builder)
    assert soup.to_text() == soup.to_markdown(links=False) == "a"


def test_the_tag_itself_is_written(html_builder):
    markup = "<h2 hidden>a</h2><pre><code>b\n c</code></pre><table><tr><th>d</table>"
    soup = BeautifulSoup(markup, html_builder)
    written = [soup.find(name).to_markdown() for name in ("h2", "code", "tr")]
    assert written == ["## a", "```\nb\n c\n```", "| d |\n| --- |"]


def test_skip_and_edits(builder):
    soup = BeautifulSoup("<div><p>a</p><p class='x'>b</p></div>", builder)
    soup.p.string.wrap(soup.new_tag("b"))
    before = str(soup)
    assert soup.to_markdown(skip=".x") == "**a**"
    assert str(soup) == before


@pytest.mark.parametrize(
    "unit", ["<blockquote>w ", "<ul><li>w ", "<b><i>w ", "<table><tr><td>w ", "<h1><a href=u>w "]
)
def test_deep_nesting_gives_output_in_proportion(unit):
    markdown = BeautifulSoup(unit * 3000, "html.parser").to_markdown()
    assert markdown.count("w") == 3000
    assert len(markdown) < 3000 * 150


@pytest.mark.parametrize("cell", ["<td>w", "<td colspan=1000 rowspan=0>w"])
def test_a_nearly_empty_grid_is_not_padded(cell):
    markdown = BeautifulSoup(f"<table><tr>{cell * 500}{'<tr><td>w' * 500}", "lxml").to_markdown()
    assert markdown == "\n\n".join("w" * 1000)


@pytest.mark.parametrize(
    ("skip", "expected"),
    [("#d", ["a | b | c", " | e | f"]), ("#a, #d", ["b | c", "e | f"]), ("td", ["a | b | c"])],
)
def test_a_skipped_cell_shifts_no_column(html_builder, skip, expected):
    markup = "<table><tr><th id=a>a<th>b<th>c<tr><td id=d>d<td>e<td>f</table>"
    header, _, *body = BeautifulSoup(markup, html_builder).to_markdown(skip).split("\n")
    assert [header, *body] == [f"| {row} |" for row in expected]


@pytest.mark.parametrize("name", ["div", "p", "h2", "ul", "pre", "blockquote"])
def test_a_skipped_block_still_parts_words(builder, name):
    soup = BeautifulSoup(
        f"<div>a<{name} class='x'>b<i>c</i></{name}>d<br class='x'/>e</div>", builder
    )
    assert soup.to_text(skip=".x") == "a\nd e"
    assert soup.to_markdown(skip=".x") == "a\n\nd e"


def test_links_and_images_can_lose_their_addresses(builder):
    markup = '<a href="u"><b>a</b></a> b<img src="i" alt="c*"/>d <a href="v"><img src="j"/></a>'
    soup = BeautifulSoup(f"<p>{markup}</p>", builder)
    assert soup.to_markdown(links=False) == r"**a** b![c\*](i)d ![](j)"
    assert soup.to_markdown(images=False) == r"[**a**](u) b c\* d"
    assert soup.to_markdown(links=False, images=False) == r"**a** b c\* d"


@pytest.mark.parametrize("seed", range(3))
def test_github_shows_a_bare_url_as_it_is(seed):
    rng = random.Random(seed)
    starts = ["https://a.test/", "http://a.test", "www.a.test/", "(https://a.test/", "[www.a.test/"]
    scraps = [*"~_*[]()<>&;.,!`|\\/ ", "a", "b", "a", "&copy;", "%20"]
    for _ in range(400):
        text = rng.choice(starts) + "".join(rng.choices(scraps, k=rng.randint(0, 5)))
        around = rng.choice(
            ["{}", "<b>{}</b>", "{}<i>x</i>", "{}<a href=u>x</a>", "<a href=u>{}</a>"]
        )
        page = BeautifulSoup(f"<p>see {around.format(escape(text))} now</p>", "html.parser")
        markdown = page.to_markdown()
        shown = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(markdown), "html.parser")
        assert shown.get_text().split() == page.get_text().split(), markdown


@pytest.mark.parametrize(
    "markup",
    [
        f"<a href={'x' * 5000}>" + "<div>w</div>" * 1000,
        f"<p><a href={'x' * 5000}>" + "w<p>" * 1000,
        f"<table><tr><th>k<th colspan=1000>{'x' * 5000}<tr><th>" + "<th>w" * 1000 + "<tr><td>1",
    ],
    ids=["link", "unclosed link", "header"],
)
def test_nothing_long_is_repeated_out_of_proportion(html_builder, markup):
    markdown = BeautifulSoup(markup, html_builder).to_markdown()
    assert markdown.count("w") == 1000
    assert "x" * 5000 in markdown
    assert len(markdown) < 10 * len(markup)


def test_an_ampersand_in_an_address_is_escaped_only_before_a_reference(html_builder):
    soup = BeautifulSoup("<a href='?a&amp;b'>x</a> <a href='?&amp;lt;'>y</a>", html_builder)
    assert soup.to_markdown() == r"[x](?a&b) [y](?\&lt;)"


def test_writing_leaves_nothing_for_the_collector():
    soup = BeautifulSoup("<ol><li>a<ul><li><a href=u>b</a></ul></ol><dl><dt>c<dd>d</dl>", "lxml")
    soup.to_markdown()
    gc.collect()
    soup.to_markdown()
    assert gc.collect() == 0
