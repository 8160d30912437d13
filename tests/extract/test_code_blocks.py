"""Each highlighter's markup gives back the code."""

import pytest

from tureen import BeautifulSoup

LINES = ["if a:", "    1", "", "b"]
NO_SELECT = "style='white-space:pre;user-select:none'"
NUMBERS = "1\n2\n3\n4"


def each(template, blank=None, between=""):
    templates = [template if line or blank is None else blank for line in LINES]
    return between.join(one.format(n=n + 1, code=LINES[n]) for n, one in enumerate(templates))


PLAIN = each("<span>{code}</span>\n")
HIGHLIGHTERS = {
    "Pygments, inline": "<pre>" + each("<span class=linenos>{n}</span>{code}\n") + "</pre>",
    "Pygments, no classes": "<pre>" + each("<span style='padding-right:5px'>{n}</span>{code}\n"),
    "Pygments, table": "<table class=highlighttable><tr><td class=linenos><div class=linenodiv>"
    f"<pre>{NUMBERS}</pre></div></td><td class=code><pre>{PLAIN}</pre></td></tr></table>",
    "numbers by a home-made class": "<pre>" + each("<span class=Line-no>{n}</span>{code}\n"),
    "numbers that are not spoken": "<pre>" + each("<span aria-hidden=true>{n}</span>{code}\n"),
    "a button in German": f"<pre><code>{PLAIN}</code><a class=copy-btn>Kopieren</a></pre>",
    "a button by its role": f"<pre><b role=button title=Copy>⧉</b><code>{PLAIN}</code></pre>",
    "no-break spaces": "<pre>" + PLAIN.replace("    ", "&nbsp; &nbsp; "),
    "Chroma": "<pre><code>"
    + each("<span class=line><span class=ln>{n}</span><span class=cl>{code}\n</span></span>"),
    "Chroma, no classes": "<pre><code>"
    + each(
        f"<span style='display:flex'><span {NO_SELECT}>{{n}}</span><span>{{code}}\n</span></span>"
    ),
    "Chroma, table": f"<table><tr><td><pre><code>{NUMBERS}</code></pre></td>"
    f"<td><pre><code>{PLAIN}</code></pre></td></tr></table>",
    "Prism": f"<div><pre class=line-numbers><code>{PLAIN}<span class=line-numbers-rows>"
    "<span></span></span></code></pre><div class=toolbar><button>Copy</button></div></div>",
    "Prism, Docusaurus": "<pre><code>"
    + each("<span class=token-line><span>{code}</span><br></span>"),
    "Prism, React": "<pre>"
    + each("<div class=token-line>{code}</div>", "<div class=token-line><span>\n</span></div>"),
    "Prism, rehype": "<pre>" + each("<span class='code-line line-number'>{code}\n</span>"),
    "blocks": "<pre>" + each("<span style='display:block'>{code}</span>", between="\n"),
    "Tailwind": "<pre><i class=copy-code-btn>Copy code</i>"
    + each("<i class=select-none>{n}</i>{code}\n"),
    "Shiki": "<pre><code>" + each("<span class=line><span>{code}</span></span>", between="\n"),
    "Shiki, no newlines": "<pre><code>" + each("<span class=line>{code}</span>"),
    "Shiki, grid": "<pre><code style='display:grid'>"
    + each("<span data-line>{code}</span>", "<span data-line> </span>", "\n"),
    "Shiki, VitePress": f"<div><button class=copy></button><pre><code>{PLAIN}</code></pre>"
    f"<div class=line-numbers-wrapper>{each('<span class=line-number>{n}</span><br>')}</div></div>",
    "highlight.js": "<pre><code><table class=hljs-ln>\n"
    + each("<tr><td class=hljs-ln-numbers>{n}</td><td class=hljs-ln-code>{code}</td></tr>\n")
    + "</table></code><button>Copy</button></pre>",
    "a gist": "<table class=js-file-line-container>\n"
    + each("<tr>\n <td class=blob-num></td>\n <td class=blob-code>{code}</td>\n</tr>\n"),
    "<div> and <br>": "<pre>" + each("<div>{code}<br></div>", between="\n"),
}


@pytest.mark.parametrize("tool", HIGHLIGHTERS)
def test_the_code_itself(html_builder, tool):
    soup = BeautifulSoup(HIGHLIGHTERS[tool], html_builder)
    assert soup.to_markdown().split("\n") == ["```", *LINES, "```"]
    assert soup.to_text().rstrip("\n").split("\n") == LINES
    assert (soup("code") or soup("pre") or [soup])[-1].to_text().rstrip("\n").split("\n") == LINES


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<pre><span class=mi>1</span>\n<span class=mi>2</span></pre>", "1\n2"),
        ("<pre>a <span style='padding:0'>1</span></pre>", "a 1"),
        ("<pre><span class=ln>x</span>-<span class='token line'>a\n</span>b</pre>", "x-a\nb"),
        ("<pre><i aria-hidden=true> </i>a <i aria-hidden=true>1</i></pre>", " a 1"),
        ("<p><span class=line-number>5</span> Shall I</p>", "5 Shall I"),
        ("<pre>a</pre><button>Run</button><p class=copy>Copyright</p>", "a\nRun\n\nCopyright"),
        ("<table><tr><td>1<td><code>a</code></table>", "1\ta"),
    ],
)
def test_what_only_looks_like_furniture_stays(html_builder, markup, expected):
    assert BeautifulSoup(markup, html_builder).to_text() == expected


def test_a_title_bar_is_not_code(html_builder):
    markup = "<pre><div>a.py<button>Copy</button></div><div><code class='hljs py'>a\nb</code></div>"
    assert BeautifulSoup(markup, html_builder).to_markdown() == "a.py\n\n```py\na\nb\n```"


CODE = "<pre class=language-js><code>a\nb</code>{}</pre>"
TOOLBAR = "<div class=toolbar><div class=toolbar-item><span>{}</span></div></div>"


@pytest.mark.parametrize(
    ("markup", "beside"),
    [
        (f"<div class=code-toolbar>{CODE.format('')}{TOOLBAR.format('JavaScript')}</div>", ""),
        (CODE.format("<div class=line-highlight> \n </div>"), ""),
        (f"<div class=language-js><span class=lang>js</span>{CODE.format('')}</div>", ""),
        (CODE.format("") + "<span class=lang>French</span>", "\n\nFrench"),
        (CODE.format("").replace(">", " data-label=x>", 1) + TOOLBAR.format("a.js"), "\n\na.js"),
    ],
)
def test_a_label_goes_only_if_it_names_the_language(html_builder, markup, beside):
    assert BeautifulSoup(markup, html_builder).to_markdown() == "```js\na\nb\n```" + beside
