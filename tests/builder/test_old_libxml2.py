"""On any libxml2, "lxml" reads tokens as the standard does. turbohtml is the oracle.

Each test also runs with the reader for old versions. tests/oracles/platforms.py runs a real one.
"""

import random
from concurrent.futures import ThreadPoolExecutor
from html.entities import html5

import pytest
from lxml import etree

from tureen import BeautifulSoup, iterparse

TEXT = [
    "a", " b", "\r\n", "\r", "\f", "\x01", "é", "😀", "\ufdd0", "\uffff", "& ", "< ", ">", "-", "'",
    "&amp", "&copy=", "&#146;", "&#13;", "&#0;", "&# ", "&check;", "&lang;", "&eacute;", "&zork;",
]  # fmt: skip
FORMS = [
    "%s", '<span title="%s">x</span>', "<span @click.x=\"%s\" _ [a]=1 A=2 a='3'/ >x</span y>",
    "<x@y>%s</x@y>", "<!--x%s-->", "<!--a--b%s--!>", "<!-->", "<!x>", "</ x>", "</>",
    "<script>%s</script>", "<script></b>%s</scriptx></html></SCRIPT\n>", "<style><body>%s</style>",
    "<script><!--<script>%s</script>--></script>", "<textarea>x<b>%s</textarea>",
    "<xmp><i>%s</xmp>", "<iframe><p>%s</iframe>", "<meta charset=utf-16>", "<wbr>",
]  # fmt: skip


@pytest.fixture(params=["installed", "old"])
def run(request, monkeypatch):
    """Call a function in a new thread, as a thread keeps its last parser."""
    if request.param == "old":
        monkeypatch.setattr(etree, "LIBXML_VERSION", (2, 11, 6))
    with ThreadPoolExecutor(1) as pool:
        yield lambda function, *args, **kwargs: pool.submit(function, *args, **kwargs).result()


def nodes(tag):
    """On lxml, as in Beautiful Soup, an empty comment holds a space."""
    return [
        (node.name, node.attrs, len(node.contents)) if node.name else (type(node), node or " ")
        for node in tag.descendants
    ]


def records(markup, name, step):
    data = markup.encode()
    chunks = [data[at : at + step] for at in range(0, len(data), step)]
    return list(iterparse(chunks, name, "lxml", from_encoding="utf-8"))


@pytest.mark.parametrize("seed", range(10))
def test_tokens_are_read_as_in_a_browser(run, seed):
    rng = random.Random(seed)
    for _ in range(30):
        forms = rng.choices(FORMS, k=4)
        parts = (form.replace("%s", "t" + "".join(rng.choices(TEXT, k=4))) for form in forms)
        markup = f"<div>{''.join(parts)}</div>"
        expected = nodes(BeautifulSoup(markup, "turbohtml").div)
        assert nodes(run(BeautifulSoup, markup, "lxml").div) == expected, markup
        [record] = run(records, markup, "div", rng.choice([1, 7, 1000]))
        assert nodes(record) == expected, markup


def test_every_reference(run):
    references = [f"&{name}" for name in html5] + [f"&#{number};" for number in range(400)]
    markup = "".join(f'<p title="{reference}">x{reference}</p>' for reference in references)
    assert nodes(run(BeautifulSoup, markup, "lxml").body) == nodes(
        BeautifulSoup(markup, "turbohtml").body
    )


def test_only_real_faults_are_listed(run):
    markup = "<!doctype html>\n<nav><a href='?a&b'\n@x>&zork;</a>\n</i></nav>"
    soup = run(BeautifulSoup, markup, "lxml")
    assert [error.line for error in soup.get_parse_errors()] == [4]
    assert soup.contents[0] == "html"


@pytest.mark.parametrize("step", [1, 1000])
@pytest.mark.parametrize("between", ["</body></html>\n<html>", "</HTML\n></b>", "\0\0<i>\0</i>"])
def test_a_stream_goes_on_to_its_end(run, step, between):
    markup = f"<!-- a --></b><u>1</u>{between}<u>2</u>{between}<u>3</u>"
    assert [record.string for record in run(records, markup, "u", step)] == ["1", "2", "3"]
