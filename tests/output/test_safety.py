"""Output reads back as the tree that was written, or is refused."""

import copy
import pickle
import random
from html import escape

import pytest

from tureen import BeautifulSoup, CData, Comment, Declaration, Doctype, NavigableString
from tureen.element import ProcessingInstruction, XMLProcessingInstruction

PIECES = """< > </ /> <!-- --> --!> -- - <![CDATA[ ]]> ] <? ?> ? <! & &amp; &# &lt ; = " ' é a b x:y
1 / <p> <b> script <script> </script> </SCRIPT <style> </style> <title> </title> <textarea> <svg>
</textarea> <math> <pre> <xmp> </xmp> <plaintext> <noscript> <iframe> <table> <template>
xml""".split()
PIECES += [" ", "\n", "\t", "\xa0", "\x0c", "\x0b", "\0", "<a ", "<!DOCTYPE ", "<meta charset="]


def junk(rng, most, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randint(1, most)))


def outline(root):
    nodes = list(root.descendants)
    return [(n.name, n.attrs, len(n)) if n.name else (type(n), str(n)) for n in nodes]


def conforming(rng, builder, depth=3):
    def text():
        return escape(junk(rng, 4, ["<b>", "&amp;", "'", '"', "]]>", "é", "a b", "\nx"]))

    def inside():
        return conforming(rng, builder, depth - 1) if depth else text()

    choices = [
        text,
        lambda: f'<span title="{text()}&#10;&#9;">{inside()}</span>',
        lambda: f"<!-- {text()} <b> -->",
        lambda: "<br/>",
        lambda: f"<textarea>\n\n{text()}</textarea>",
        lambda: f"<pre>\n{text()}</pre>" if depth == 3 else "",
    ]
    if builder == "lxml-xml":
        choices += [
            lambda: "<![CDATA[<&]]>x&#13;",
            lambda: "<?go a>b?>",
            lambda: "<script>&lt;</script>",
        ]
    else:
        choices += [lambda: "<script>a<b&&c</b></script>", lambda: "<style>a>b{c:'&lt;'}</style>"]
        choices += [lambda: "<svg><style>a&gt;b{c:'&lt;i&gt;'}</style></svg>"]
    return "".join(rng.choice(choices)() for _ in range(rng.randint(1, 4)))


def test_a_conforming_document_reads_back_the_same(builder):
    for seed in range(60):
        soup = BeautifulSoup(f"<div>{conforming(random.Random(seed), builder)}</div>", builder)
        for output in (str(soup), soup.encode()):
            assert outline(BeautifulSoup(output, builder)) == outline(soup), seed


def written_and_read(soup, builder):
    try:
        output = str(soup)
    except ValueError:
        return None
    again = BeautifulSoup(output, builder)
    assert again.div.contents[-1].name == "i" and again.div.contents[-1].string == "end", output
    return again


@pytest.mark.parametrize(
    "path", ["p", "pre", "script", "style", "textarea", "title", "xmp", "iframe", "svg style"]
)
def test_text_stays_text(builder, path):
    names, written = path.split(), 0
    markup = "".join(f"<{n}>" for n in names) + "".join(f"</{n}>" for n in names[::-1])
    for seed in range(60):
        text = junk(random.Random(seed), 4) + "x"
        soup = BeautifulSoup(f"<div>{markup}<i>end</i></div>", builder)
        soup.div.find(names[-1]).append(text)
        if again := written_and_read(soup, builder):
            written += 1
            assert again.div.find(names[-1]).contents == [text]
    assert written > 10


@pytest.mark.parametrize(
    "kind", [Comment, CData, ProcessingInstruction, XMLProcessingInstruction, Declaration, Doctype]
)
def test_no_kind_of_string_becomes_a_tag(builder, kind):
    written = 0
    for seed in range(80):
        text = "a " * (seed % 2) + junk(random.Random(seed), 3) if seed else "a"
        soup = BeautifulSoup("<div><p></p><i>end</i></div>", builder)
        soup.p.append(kind(text))
        if again := written_and_read(soup, builder):
            written += 1
            assert [tag.name for tag in again.div(True)] == ["p", "i"]
            if kind is Comment and text.strip():
                assert again.p.contents == [text]
            elif kind is not CData:
                assert not again.p.text.strip()
    assert written


@pytest.mark.parametrize("place", ["name", "key", "value"])
def test_names_and_values_read_back_the_same(builder, place):
    written = 0
    for seed in range(120):
        text = "q" * (seed % 2) + junk(random.Random(seed), 2).lower().replace("script", "")
        name, key, value = (text if place == each else "q" for each in ("name", "key", "value"))
        soup = BeautifulSoup("<div><i>end</i></div>", builder)
        soup.div.attrs = {"xmlns:x": "urn:x", "xmlns:qx": "urn:qx"}
        soup.i.insert_before(soup.new_tag(name, attrs={key: value}))
        if again := written_and_read(soup, builder):
            written += 1
            tag = again.div.contents[0]
            assert (f"{tag.prefix}:" if tag.prefix else "") + tag.name == name
            assert tag.attrs == {key: value}
    assert written > 5


@pytest.mark.filterwarnings("ignore::tureen.UnusualUsageWarning")
def test_whatever_was_parsed_prints(builder):
    for seed in range(250):
        soup = BeautifulSoup(junk(random.Random(seed), 14), builder)
        output = str(soup)
        assert str(copy.copy(soup)) == str(pickle.loads(pickle.dumps(soup))) == output
        assert soup.prettify().count("<") >= output.count("<")
        attributes = [tag.attrs for tag in soup(True)]
        assert str(soup) == output
        for attrs in attributes:
            attrs["data-new"] = "1"
        assert str(soup).count(' data-new="1"') == len(attributes)


def test_carriage_returns_survive(builder):
    soup = BeautifulSoup("<p></p>", builder)
    soup.p["title"] = soup.p.string = "a\r\nb"
    again = BeautifulSoup(str(soup), builder)
    assert again.p["title"] == again.p.string == "a\r\nb"


@pytest.mark.parametrize(("name", "string", "reason"), [
    ("script", NavigableString("'</script>'"), r"write '<\\/'"),
    ("script", NavigableString("<!-- <script>"), "hide the end tag"),
    ("p", Comment("a-->b"), "'-->' would end it"),
    ("p", NavigableString("a\0b"), r"U\+0000"),
    ("a b", NavigableString(""), "tag name 'a b'"),
    ("", NavigableString(""), "tag name ''"),
])  # fmt: skip
def test_a_refusal_says_why_and_can_be_overruled(name, string, reason):
    tag = BeautifulSoup("", "lxml").new_tag(name, string=string)
    with pytest.raises(ValueError, match=reason):
        str(tag)
    assert "cannot be written" in repr(tag) and tag in {tag}
    assert string in tag.decode(formatter=None)


def test_what_reads_back_the_same_is_not_refused(html_builder):
    soup = BeautifulSoup("<p></p><script></script>", html_builder)
    soup.p.attrs = {"@click.once": "1", "[x]": "2", "a\"b'": "3"}
    soup.p.append(Comment("[if IE]><b>a--b</b><![endif]"))
    soup.script.string = "<!-- '</div>' + '<\\/script>' -->"
    again = BeautifulSoup(str(soup), html_builder)
    assert (again.p, again.script) == (soup.p, soup.script)


def test_xml_escapes_where_it_can():
    soup = BeautifulSoup("<r/>", "xml")
    soup.r.extend([CData("a]]>b"), ProcessingInstruction("go a>b")])
    assert BeautifulSoup(str(soup), "xml", on_error="raise").r.contents == ["a]]>b", "go a>b"]
