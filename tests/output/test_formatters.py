import pytest

from tureen import BeautifulSoup, CData
from tureen.formatter import HTMLFormatter, XMLFormatter


@pytest.fixture
def p(html_builder):
    return BeautifulSoup('<p z="é&amp;" a="">é &lt;<br><script>1<2</script></p>', html_builder).p


@pytest.mark.parametrize(("formatter", "start"), [
    ("minimal", '<p a="" z="é&amp;">é &lt;<br/>'),
    ("html", '<p a="" z="&eacute;&amp;">&eacute; &lt;<br/>'),
    ("html5", '<p a z="&eacute;&">&eacute; &lt;<br>'),
    ("html5-4.12", '<p a z="&eacute;&amp;">&eacute; &lt;<br>'),
    (None, '<p a="" z="é&">é <<br/>'),
    (str.upper, '<p a="" z="É&">É <<br/>'),
])  # fmt: skip
def test_formatters(p, formatter, start):
    assert p.decode(formatter=formatter) == start + "<script>1<2</script></p>"
    assert p.attrs  # Attributes that have been read take another path.
    assert p.decode(formatter=formatter) == start + "<script>1<2</script></p>"


def test_an_unknown_name_lists_the_known_ones(p):
    with pytest.raises(KeyError, match="minimal"):
        p.decode(formatter="pretty")


def test_a_subclass_chooses_attributes_and_sees_nodes(p):
    class Own(HTMLFormatter):
        def attributes(self, tag):
            return tag.attrs.items()

        def substitute(self, ns):
            return ns.parent.name if hasattr(ns, "parent") else "?"

    assert p.decode(formatter=Own()) == '<p z="?" a="?">p<br/><script>script</script></p>'


@pytest.mark.parametrize(
    ("value", "written"), [('"', """'"'"""), ("'", '''"'"'''), ("\"'", '''"&quot;'"''')]
)
def test_quotes(value, written):
    assert str(BeautifulSoup("", "lxml").new_tag("a", b=value)) == f"<a b={written}></a>"


@pytest.mark.parametrize(("indent", "step"), [(1, " "), (3, "   "), ("\t", "\t"), (0, "")])
def test_prettify(builder, indent, step):
    div = BeautifulSoup("<div> a <b>b</b> <br/></div>", builder).div
    formatter = (XMLFormatter if builder == "lxml-xml" else HTMLFormatter)(indent=indent)
    expected = "<div>\n.a\n.<b>\n..b\n.</b>\n.<br/>\n</div>\n"
    assert div.prettify(formatter=formatter) == expected.replace(".", step)


def test_prettify_leaves_significant_space_alone():
    soup = BeautifulSoup("<div><pre> a\n<b> b</b></pre></div>", "html.parser")
    assert soup.prettify() == "<div>\n <pre> a\n<b> b</b></pre>\n</div>\n"
    soup = BeautifulSoup('<r><a xml:space="preserve"> <b/></a></r>', "xml")
    assert soup.r.prettify() == '<r>\n <a xml:space="preserve"> <b/></a>\n</r>\n'


def test_parts_of_a_tag():
    div = BeautifulSoup("<div>a<b>b</b><i>c</i></div>", "lxml").div
    assert div.encode_contents() == b"a<b>b</b><i>c</i>"
    assert div.b.decode(2) == "  <b>\n   b\n  </b>\n" and div.b.decode(-1) == div.b.prettify()
    nodes = (node for node in div.self_and_descendants if node.name != "b" and node != "b")
    assert div.decode(iterator=nodes) == "<div>a<i>c</i></div>"


@pytest.mark.parametrize(
    "meta", ['charset="{}"', 'content="text/html; charset={}" http-equiv="Content-Type"']
)
def test_encode_rewrites_the_charset(html_builder, meta):
    soup = BeautifulSoup(f"<meta {meta.format('koi8-r')}><p>é☃</p>", html_builder)
    assert meta.format("utf-8") in str(soup)
    assert meta.format("koi8-r") in soup.decode(eventual_encoding=None)
    data = soup.encode("latin-1")
    assert meta.format("latin-1").encode() in data and b"\xe9&#9731;" in data


def test_xml_names_its_encoding():
    soup = BeautifulSoup("<r>é</r>", "xml")
    soup.r.append(CData("<"))
    declaration = b'<?xml version="1.0" encoding="ascii"?>\n'
    assert soup.encode("ascii") == declaration + b"<r>&#233;<![CDATA[<]]></r>"
