import pytest

from tureen import BeautifulSoup

ATOM = "http://www.w3.org/2005/Atom"
SVG = "http://www.w3.org/2000/svg"
FEED = f"""<rss xmlns:atom="{ATOM}"><link>1</link><atom:link atom:rel="r" rel="s">2</atom:link>
<feed xmlns="{ATOM}"><link>3</link></feed><x:link xmlns:x="a b">4</x:link></rss>"""


@pytest.mark.parametrize(
    ("path", "namespaces", "wanted"),
    [
        ("//link", None, "1234"),
        ("//atom:link", None, "23"),
        ("//atom:*[not(*)]", None, "23"),
        ("//x:link", None, "4"),
        ("//a:link", {"a": ATOM}, "23"),
        ("//atom:link", {"atom": "a b"}, "4"),
        ("//t:link", {"t": "a b"}, "4"),
        ("//link", {None: ATOM}, "23"),
        ("//link", {"": ""}, "1"),
        ("//link[namespace-uri() = '']", None, "1"),
        ("//*[name() = 'atom:link']", None, "2"),
        ("//*[local-name() = 'link']", None, "1234"),
        ("//*[@a:rel = 'r'][@rel = 's'][count(@atom:*) = 1]", {"a": ATOM}, "2"),
        ("//*[@*[local-name() = 'rel'][namespace-uri()] = 'r']", None, "2"),
    ],
)
def test_name_tests(path, namespaces, wanted):
    found = BeautifulSoup(FEED, "xml").select_xpath(path, namespaces)
    assert "".join(tag.string for tag in found) == wanted


def test_declarations_are_on_the_namespace_axis_and_are_not_attributes():
    soup = BeautifulSoup(FEED, "xml")
    assert soup.select_xpath("//@*") == ["r", "s"]
    assert soup.feed.link.select_xpath("namespace::*[name() = '']") == [ATOM]
    assert soup.feed.select_xpath("count(namespace::*)") == 3
    assert soup.select_xpath("//namespace::x") == ["a b"]


def test_an_unknown_prefix_in_xml_is_an_error():
    with pytest.raises(ValueError, match="prefix 'atm', which this document does not declare"):
        BeautifulSoup(FEED, "xml").select_xpath("//atm:link")


def test_prefixes_that_were_never_declared_or_that_a_program_added():
    soup = BeautifulSoup(f'<r xmlns:atom="{ATOM}"><dc:title>1</dc:title><e/></r>', "xml")
    assert soup.select_xpath("//dc:title/text()") == ["1"]
    assert soup.e.select_xpath("dc:title") == []
    soup.e.extend([soup.new_tag("atom:id"), soup.new_tag("id", nsprefix="atom")])
    soup.e["atom:rel"] = "r"
    assert soup.select_xpath("count(//a:id | //@a:rel)", {"a": ATOM}) == 3


def test_svg_in_html(html_builder):
    soup = BeautifulSoup('<p><svg><a xlink:href="#i"></a></svg><a></a></p>', html_builder)
    assert soup.select_xpath("count(//p//a)") == 2
    assert soup.select_xpath("//svg/a/@xlink:href") == ["#i"]
    in_svg = soup.select_xpath("count(//s:a)", {"s": SVG})
    assert in_svg == (html_builder in ("html5lib", "turbohtml"))
