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
    """Each stored version is a pickle of what this, or a function that adds to it, gave then."""
    samples = {"xml": BeautifulSoup(XML, "xml")}
    for features in ("lxml", "html.parser", "html5lib", "turbohtml"):
        soup = BeautifulSoup(HTML.encode("latin-1"), features, base_url="https://example.org/")
        soup.p["class"].append("c")
        soup.p.append(soup.new_tag("i", string="new", hidden=True))
        soup.a.attrs = {"href": "c"}
        soup.p.link = soup.a
        samples[features] = soup
    return samples | {"tag": samples["lxml"].p, "string": samples["lxml"].find(string="e")}


KEPT_HTML = b"<META charset=utf-8>\r\n<P  class='a  b' {% x %}>caf\xc3\xa9\xff</i><br><b>c"
KEPT_XML = """<?xml version='1.0' standalone='no'?>
<!DOCTYPE r [<!ENTITY e "<p:b>x</p:b>"><!ENTITY out SYSTEM "o">]>
<r xmlns:p='urn:p'>&e;<a k = '1' />&out;</r >"""


def make_samples_of_version_2():
    html = BeautifulSoup(KEPT_HTML, "html.parser", keep_source=True)
    xml = BeautifulSoup(KEPT_XML.encode("utf-16"), "xml", keep_source=True)
    html.p["id"] = "edited"
    kept = {"kept html": html, "kept xml": xml, "kept tag": html.p}
    return make_samples() | kept | {"doctype": BeautifulSoup(KEPT_XML, "xml")}


def load(version):
    return pickle.loads((STORED / f"version-{version}.pickle").read_bytes())


@pytest.fixture(params=[1, 2])
def stored(request):
    return load(request.param)


def test_a_kept_source_is_whole():
    stored = load(2)
    html, xml = stored["kept html"], stored["kept xml"]
    assert html.encode() == KEPT_HTML.replace(b"%}", b'%} id="edited"')
    xml.a["k"] = "2"
    assert xml.encode(xml.original_encoding) == KEPT_XML.replace("'1'", "'2'").encode("utf-16")


@pytest.mark.parametrize(("version", "make"), [(1, make_samples), (2, make_samples_of_version_2)])
def test_every_sample_is_whole(version, make):
    stored, fresh = load(version), make()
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


def test_version_1_marked_a_decomposed_node_with_an_attribute():
    tag = load(1)["tag"]
    tag.__setstate__({"_decomposed": True})
    assert tag.decomposed and "_decomposed" not in vars(tag)


def test_a_later_format_is_refused():
    restore, (_, state), _ = BeautifulSoup("<p>", "lxml").__reduce_ex__(pickle.HIGHEST_PROTOCOL)
    with pytest.raises(ValueError, match="Upgrade tureen"):
        restore(1000, state)
