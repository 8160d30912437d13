"""tureen reads plainly written tags itself. The tree must be the one that html.parser gives."""

import random

import pytest

import tureen
from tureen import BeautifulSoup
from tureen.builder import _htmlparser

NAMES = ["p", "a", "DIV", "br", "img", "script", "Style", "title", "textarea", "x-y", "o:p", "pre"]
KEYS = ["id", "class", "HREF", "data-x", "@click", ":a.b", "id", "é", "a&b", "1"]
VALUES = [
    "", '="a  b"', "='a\"b'", "=x", "=x/", '=""', '="a>b"', '="&amp;&copy=2"', '="&#0;"', "=a&lt;",
    ' = "x"', '="\n"', "==x", '="x"y', "=`x`", '="',
]  # fmt: skip
SPACES = [" ", " ", " ", "\n", "\r\n", "\t", "\f", "", "\xa0", " / "]
OTHERS = [
    "text", " ", "\n", "&amp;", "&", "&#x41", "&not", "<", "< ", "</", "</>", "<!--c-->", "<!x>",
    "<?pi?>", "<![CDATA[<b>]]>", "\0", "é", "</script>", "</STYLE>", "</ p>", "</p x>",
]  # fmt: skip


def random_markup(rng):
    pieces = []
    for _ in range(rng.randint(1, 14)):
        name, roll = rng.choice(NAMES), rng.random()
        if roll < 0.45:
            attrs = "".join(
                rng.choice(SPACES) + rng.choice(KEYS) + rng.choice(VALUES)
                for _ in range(rng.choice([0, 0, 1, 1, 2, 3]))
            )
            pieces.append(f"<{name}{attrs}{rng.choice(['', '', ' ', '/', ' /'])}>")
        else:
            pieces.append(f"</{name}>" if roll < 0.65 else rng.choice(OTHERS))
    return "".join(pieces)


def describe(markup, **options):
    soup = BeautifulSoup(markup, "html.parser", **options)
    nodes = [
        (n.name, n.get("id"), [*n.attrs.items()], len(n), n.sourceline, n.sourcepos)
        if n.name
        else (type(n), str(n))
        for n in soup.descendants
    ]
    return nodes, soup.contains_replacement_characters


@pytest.mark.parametrize("options", [{}, {"on_duplicate_attribute": "ignore"}])
@pytest.mark.parametrize("seed", range(8))
def test_the_tree_is_html_parsers_own(monkeypatch, options, seed):
    rng = random.Random(seed)
    samples = [random_markup(rng) for _ in range(300)]
    ours = [describe(markup, **options) for markup in samples]
    monkeypatch.setattr(_htmlparser._Reader, "_read_plain", lambda self, start: start)
    for markup, tree in zip(samples, ours, strict=True):
        assert tree == describe(markup, **options), markup


def test_positions_hold_across_the_pieces_of_a_stream():
    markup = "".join(f'<p id="{n}">a &amp; b</p>\n <br x=1>' for n in range(50)).encode()
    pieces = [markup[start : start + 7] for start in range(0, len(markup), 7)]
    whole = BeautifulSoup(markup, "html.parser")("p")
    streamed = list(tureen.iterparse(pieces, "p", "html.parser"))
    assert streamed == whole
    assert [(p.sourceline, p.sourcepos) for p in streamed] == [
        (p.sourceline, p.sourcepos) for p in whole
    ]
