"""Random text in random structure comes back from a Markdown parser as the same words."""

import random
import re
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tureen import BeautifulSoup

RENDERER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])

SCRAPS = [
    *"* ** *** _ __ a_b ` `` ``` ~ ~~ ~~~ # ## > - -- --- + = === | -|- :- :-: \\ \\\\ !".split(),
    *"[ ] ( ) [x] [x](y) ![x](y) [x]: ]: <b> </b> <!-- <http://a.b> < & &amp; &#35; &am p;".split(),
    *"1. 2) 10. 1 . , : \" ' $ € 😀 。 “ ” 注意 é".split(),
    *["word", "x", "Y"] * 8,
    *[" "] * 14,
    *["\n", "    ", "\t", "\xa0", "\u3000", "\u200b", "e\u0301"],
]
URLS = ["/a", "/a b", "/(a", "/a)", "/a_(b)", "/<a>", "/a\\", "/?a&copy;=1", "/a|b", "/`", '/"a"']
MARKS = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "del": "s", "s": "s"}
EXACT = {"blockquote", "li", "h2", "pre", "td", "th"}


def text(rng):
    return escape("".join(rng.choices(SCRAPS, k=rng.randint(1, 3))))


def inline(rng, depth=0, in_link=False):
    parts = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice([*[""] * 7, *MARKS, "code", "span", "a", "a", "br", "img"])
        if not kind or depth > 3 or (kind == "a" and in_link):
            parts.append(text(rng))
        elif kind == "br":
            parts.append("<br>")
        elif kind == "img":
            parts.append(f'<img src="{escape(rng.choice(URLS))}" alt="{text(rng)}">')
        else:
            link = f' href="{escape(rng.choice(URLS))}" title="{text(rng)}"' if kind == "a" else ""
            parts.append(f"<{kind}{link}>{inline(rng, depth + 1, in_link or kind == 'a')}</{kind}>")
    return "".join(parts)


def blocks(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3)):
        kinds = ["", "p", "p", "h2", "pre", "hr", "table", "div", "blockquote", "ul", "ol"]
        kind = rng.choice(kinds if depth < 3 else kinds[:7])
        if kind in ("ul", "ol"):
            items = "".join(f"<li>{blocks(rng, depth + 1)}</li>" for _ in range(rng.randint(1, 2)))
            parts.append(f'<{kind} start="{rng.choice([0, 1, 1, 9])}">{items}</{kind}>')
        elif kind == "table":
            a, b, c, d = (inline(rng, 2) for _ in range(4))
            head, body = f"<th>{a}</th><th>{b}</th>", f"<td>{c}</td><td>{d}</td>"
            parts.append(f"<table><tr>{head}</tr><tr>{body}</tr></table>")
        elif kind in ("div", "blockquote"):
            parts.append(f"<{kind}>{blocks(rng, depth + 1)}</{kind}>")
        elif kind == "pre":
            parts.append(f"<pre>{text(rng)}\n{text(rng)}</pre>")
        elif kind == "hr":
            parts.append("<hr>")
        else:
            parts.append(f"<{kind}>{inline(rng)}</{kind}>" if kind else inline(rng))
    return "".join(parts)


class Reading(HTMLParser):
    """Each visible character, image and rule of some HTML, with the elements around it."""

    def __init__(self, markup):
        super().__init__()
        self.open, self.text, self.places, self.marks = [], "", [], []
        self.feed(markup)
        self.close()

    def handle_starttag(self, name, attrs):
        attrs = dict(attrs)
        self.edge(name)
        if name in ("img", "hr"):
            self.note(name + unquote(attrs.get("src", "")))
        elif name != "br":
            self.open.append((name, unquote(attrs.get("href", ""))))

    def handle_endtag(self, name):
        self.edge(name)
        if name not in ("img", "hr", "br"):
            assert self.open.pop()[0] == name

    def edge(self, name):
        if name not in (*MARKS, "a", "code", "span", "img"):
            self.text += " "

    def handle_data(self, data):
        self.text += data
        for character in "".join(data.split()):
            self.note(character)

    def note(self, what):
        around = [(name, url) for name, url in self.open if name in EXACT or name in ("a", "ol")]
        self.places.append((what, around))
        names = {name for name, _ in self.open}
        marks = {MARKS[name] for name in names if name in MARKS}
        self.marks.append({"code"} if names & {"code", "pre"} else marks)


def words(text):
    """A link is parted from a number or a link that touches it, on purpose."""
    return re.sub(r"(?<=\d)\s+(?=\d)|(?<=[^\W_])\s+(?=Y)", "", text).split()


def check(html, builder):
    markdown = BeautifulSoup(f"<div>{html}</div>", builder).to_markdown()
    source, result = Reading(html), Reading(RENDERER.render(markdown))
    assert words(result.text) == words(source.text), (html, markdown)
    assert result.places == source.places, (html, markdown)
    for got, had in zip(result.marks, source.marks, strict=True):
        assert got <= had or had == {"code"}, (html, markdown)
    return sum(map(len, result.marks)), sum(map(len, source.marks))


@pytest.mark.parametrize("seed", range(3))
def test_blocks_keep_their_words_and_structure(html_builder, seed):
    rng = random.Random(f"{html_builder}{seed}")
    for _ in range(40):
        check(blocks(rng), html_builder)


@pytest.mark.parametrize("seed", range(3))
def test_inline_text_never_becomes_markup_and_most_marks_survive(seed):
    rng = random.Random(seed)
    counts = [check(f"<p>{inline(rng)}</p>", "html.parser") for _ in range(500)]
    assert sum(kept for kept, _ in counts) > 0.7 * sum(had for _, had in counts)
