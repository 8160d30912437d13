"""What an earlier release stored must open in this one. Never change a file in tests/stored/."""

import pickle
from pathlib import Path

import pytest

from tureen import BeautifulSoup, Comment, Script

STORED = Path(__file__).parents[1] / "stored"
HTML = """<!DOCTYPE html><meta charset="latin-1"><base href="/b/"><script>1 < 2</script>
<p class="a  b" id="x">Crème <a href="c">d</a><!--e--><br></p><svg><use xlink:href="#f"/></svg>"""
XML = '<r xmlns="urn:d" xmlns:p="urn:p"><?pi x?><p:a p:k="1" xml:space="preserve">  </p:a>&</r>'


def make_samples():
    """Pickle the result of this to store a new version of the format."""
    samples = {"xml": BeautifulSoup(XML, "xml")}
    for features in ("lxml", "html.parser", "html5lib", "turbohtml"):
        soup = BeautifulSoup(HTML.encode("latin-1"), features, base_url="https://example.org/")
        soup.p["class"].append("c")
        soup.p.append(soup.new_tag("i", string="new", hidden=True))
        soup.a.attrs = {"href": "c"}
        soup.p.link = soup.a
        samples[features] = soup
    return samples | {"tag": samples["lxml"].p, "string": samples["lxml"].find(string="e")}


@pytest.fixture(params=["version-1.pickle"])
def stored(request):
    return pickle.loads((STORED / request.param).read_bytes())


def test_every_sample_is_whole(stored):
    fresh = make_samples()
    assert stored == fresh
    assert list(map(str, stored.values())) == list(map(str, fresh.values()))


@pytest.mark.parametrize("features", ["lxml", "html.parser", "html5lib", "turbohtml"])
def test_a_soup_still_works(stored, features):
    soup = stored[features]
    assert (soup.builder.NAME, soup.original_encoding) == (features, "latin-1")
    assert type(soup.script.string) is Script
    assert soup.p.link is soup.select_one("p.c > a")
    assert soup.get_links() == ["https://example.org/b/c"]
    soup.p.set_inner_html("<b class='k l'>m</b>")
    assert soup.b["class"] == ["k", "l"]


def test_details(stored):
    assert type(stored["string"]) is Comment
    assert (stored["tag"].parent, stored["tag"].a.get_url()) == (None, "https://example.org/b/c")
    assert stored["html.parser"].p.sourceline == 2
    tag = stored["xml"].select_one("p|a[p|k]")
    assert (tag.namespace, tag.prefix, tag.string) == ("urn:p", "p", "  ")
    assert [error.line for error in stored["xml"].get_parse_errors()] == [1]


def test_a_later_format_is_refused():
    restore, (_, state), _ = BeautifulSoup("<p>", "lxml").__reduce_ex__(pickle.HIGHEST_PROTOCOL)
    with pytest.raises(ValueError, match="Upgrade tureen"):
        restore(1000, state)
