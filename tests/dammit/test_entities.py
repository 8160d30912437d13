"""Smart quotes, mixed encodings, and writing characters as references."""

import html
import random
from html.entities import html5

import pytest

from tureen import BeautifulSoup, UnicodeDammit
from tureen.dammit import EntitySubstitution

SCRAPS = [*"&&&&;;<>#=x1 é\"'\u0338\u20d2\ufe00≂fj", "amp", "copy", "not", "in", "lt", "#65", "#x"]


@pytest.mark.parametrize(
    ("style", "text"),
    [(None, "“é”…"), ("ascii", '"é"...'), ("html", "&ldquo;é&rdquo;&hellip;"),
     ("xml", "&#x201C;é&#x201D;&#x2026;")],
)  # fmt: skip
def test_smart_quotes(style, text):
    assert UnicodeDammit(b"\x93\xe9\x94\x85", ["latin-1"], style).unicode_markup == text


def test_detwingle():
    mixed = "😀 é ".encode() + "“é” ".encode("cp1252") + b"\x81" + "☃".encode() + b"\xe9"
    assert UnicodeDammit.detwingle(mixed).decode() == "😀 é “é” \x81☃é"
    with pytest.raises(NotImplementedError, match="windows-1252 inside UTF-8"):
        UnicodeDammit.detwingle(mixed, embedded_encoding="koi8-r")


@pytest.mark.parametrize("style", ["xml", "html", "html5"])
def test_every_named_character_reads_back(style):
    substitute = getattr(EntitySubstitution, f"substitute_{style}")
    for text in html5.values():
        assert html.unescape(substitute(text)) == text


@pytest.mark.parametrize("style", ["xml", "html", "html5"])
def test_substituted_text_reads_back(style, html_builder):
    rng, substitute = random.Random(0), getattr(EntitySubstitution, f"substitute_{style}")
    for _ in range(400):
        text = "." + "".join(rng.choices(SCRAPS, k=rng.randint(1, 8)))
        value = EntitySubstitution.quoted_attribute_value(substitute(text))
        p = BeautifulSoup(f"<p title={value}>{substitute(text)}</p>", html_builder).p
        assert (p.string, p["title"]) == (text, text)


def test_what_each_style_leaves_alone():
    text = "AT&T &lt; é<"
    assert EntitySubstitution.substitute_xml(text) == "AT&amp;T &amp;lt; é&lt;"
    assert EntitySubstitution.substitute_xml_containing_entities(text) == "AT&amp;T &lt; é&lt;"
    assert EntitySubstitution.substitute_html(text) == "AT&amp;T &amp;lt; &eacute;&lt;"
    assert EntitySubstitution.substitute_html5(text) == "AT&T &amp;lt; &eacute;&lt;"
