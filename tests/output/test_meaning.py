"""With no option, saving may respell a document, but loses none of its meaning."""

import copy
import pickle
import xml.etree.ElementTree as ET

import pytest
from lxml import etree

from tureen import BeautifulSoup, CData, Comment, iterparse

SUBSET = '[\n<!-- é ] -->\n<!ENTITY one SYSTEM "one.xml">\n<!ATTLIST r unit CDATA "mm">\n]'


class Watching(BeautifulSoup):
    def handle_data(self, data):
        super().handle_data(data)


def xml(markup):
    return BeautifulSoup(markup, "xml")


@pytest.fixture(params=["sound", "repaired", "relayed", "copied", "pickled"])
def read(request):
    return {
        "sound": xml,
        "repaired": lambda markup: xml(markup + "</stray>"),
        "relayed": lambda markup: Watching(markup, "xml"),
        "copied": lambda markup: copy.copy(xml(markup)),
        "pickled": lambda markup: pickle.loads(pickle.dumps(xml(markup))),
    }[request.param]


@pytest.mark.parametrize("standalone", ["yes", "no"])
def test_the_prolog_survives(read, standalone):
    declaration = f'<?xml version="1.0" encoding="utf-8" standalone="{standalone}"?>'
    markup = f"{declaration}\n<!DOCTYPE r {SUBSET}>\n<r/>"
    soup = read(markup.replace("\n", "\r\n"))
    assert soup.contents[0] == "r" and str(soup) == markup
    assert SUBSET in soup.prettify() and SUBSET in soup.decode(formatter=str.strip)
    assert ET.fromstring(soup.encode()).attrib == {"unit": "mm"}


def test_a_broken_declaration_is_left_out_of_the_subset():
    soup = xml('<!DOCTYPE r [<!ELEMENT r><!ATTLIST r unit CDATA "mm">]><r/>')
    assert ET.fromstring(soup.encode()).attrib == {"unit": "mm"}


def test_unread_references_survive_and_text_like_them_stays_text(read):
    body = '<r a="&two;&amp;two;">&one; &amp;one; <b>&two;</b></r>'
    soup = read(f'<!DOCTYPE r SYSTEM "r.dtd" {SUBSET}>{body}')
    assert (soup.r["a"], soup.r.text) == ("&two;&two;", "&one; &one; &two;")
    assert str(soup.r) == soup.r.decode(formatter="html") == body
    soup.r["c"] = soup.b.string = "&one;"
    assert str(soup.r) == '<r a="&two;&amp;two;" c="&amp;one;">&one; &amp;one; <b>&amp;one;</b></r>'


@pytest.mark.parametrize("keep_source", [False, True])
def test_a_rewritten_value_keeps_its_unread_references(keep_source):
    markup = '<!DOCTYPE r SYSTEM "r.dtd">\n<r a="&x;1"><b>1&x; &amp;x; &y;</b><c>&x;1</c></r>'
    soup = BeautifulSoup(markup, "xml", keep_source=keep_source)
    for old, new in ("12", "23"):
        soup.r["a"] = soup.r["a"].replace(old, new)
        soup.b.string = soup.b.string.replace(old, new)
        soup.c.string.replace_with(soup.c.string.replace(old, new))
    assert str(soup).endswith(markup.replace("1", "3"))
    assert str(pickle.loads(pickle.dumps(soup))) == str(soup)
    soup.r["a"] = soup.c.string = "&x;&x;<&y;"
    assert str(soup).count("&x;&amp;x;&lt;&amp;y;") == 2
    soup.r["a"] = "\0x;"
    with pytest.raises(ValueError, match=r"U\+0000"):
        str(soup)


XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
TYPED = f"""<r {XSI} xmlns:p="urn:first" xmlns:q="urn:q"><other of="s:t"/>
<g xmlns:p="urn:p" xmlns:s="urn:s"><a xsi:type="p:T"><b of="q:U s:V" at="http://x/"/></a></g></r>"""


@pytest.mark.parametrize("take", [lambda a: a, copy.copy, lambda a: pickle.loads(pickle.dumps(a))])
@pytest.mark.parametrize("target", ["<t/>", '<t xmlns:p="urn:other" xmlns:q="urn:q"/>'])
@pytest.mark.parametrize("end", ["", "</stray>"])
def test_a_prefix_in_a_value_goes_with_its_element(take, target, end):
    soup = xml(target)
    soup.t.append(take(xml(TYPED + end).a))
    [[b]] = [a] = etree.XML(soup.encode())
    assert a.nsmap["p"] == "urn:p"
    assert (b.nsmap["q"], b.nsmap["s"]) == ("urn:q", "urn:s")
    assert str(soup).count("xmlns:q") == 1


def test_a_prefix_in_a_value_is_declared_only_while_it_is_needed():
    soup = BeautifulSoup(TYPED, "xml", keep_source=True)
    soup.r.append("x")
    assert str(soup) == TYPED.replace("</r>", "x</r>")
    soup.other.append(soup.b)
    assert '<b of="q:U s:V" at="http://x/" xmlns:s="urn:s"/>' in str(soup)
    soup.b["of"] = "q:U"
    assert '<b of="q:U" at="http://x/"/>' in str(soup)


def test_an_unread_reference_is_text_where_nothing_declares_it():
    source, target = xml(f"<!DOCTYPE r {SUBSET}><r><a>&one;</a>&one;</r>"), xml("<t/>")
    target.t.append(source.a)
    source.contents[0].extract()
    assert ET.fromstring(target.encode())[0].text == ET.fromstring(source.encode()).text == "&one;"


@pytest.mark.parametrize("value", ["\t", "  ", "\n\n", "&#13;\n", "<![CDATA[ \t]]>"])
def test_white_space_is_a_value_only_where_it_stands_alone(read, value):
    markup = f"<r>\n  <a>{value}</a>\n  <!--c-->\n  </r>"
    soup, expected = read(markup), ET.fromstring(markup)[0].text
    assert list(soup.r.strings) == ["\n", expected, "\n", "\n"]
    assert ET.fromstring(soup.encode())[0].text == expected


@pytest.mark.parametrize("pair", ["&#55357;&#56397;", "&#xD83D;&#x0dc4d;", "&#xd83d;&#56397;"])
def test_a_pair_of_surrogate_references(pair):
    markup = f'<!DOCTYPE r [<!ENTITY e "{pair}">]><r a="{pair}">&#55357;{pair}&e;&#56397;</r>'
    streamed = next(iterparse((bytes([byte]) for byte in markup.encode()), "r"))
    for tag in (xml(markup).r, streamed):
        assert (tag["a"], tag.string) == ("👍", "\ufffd👍👍\ufffd")


def names(root):
    return [(each.tag, each.attrib) for each in root.iter()]


SOURCE = '<s xmlns="urn:s" xmlns:p="urn:p" xmlns:q="urn:q"><m q:k="1"><p:a p:k="2"/><b/></m></s>'


@pytest.mark.parametrize(
    "take", [lambda tag: tag, copy.copy, lambda t: pickle.loads(pickle.dumps(t))]
)
@pytest.mark.parametrize("declared", ["", 'xmlns="urn:t"', 'xmlns:p="urn:q" xmlns:q="urn:p"'])
def test_a_moved_element_keeps_its_namespaces(take, declared):
    target = xml(f"<t {declared}><in/></t>")
    target.find("in").append(take(xml(SOURCE).m))
    for output in (target.encode(), target.t.encode(), copy.copy(target).prettify("utf-8")):
        assert names(ET.fromstring(output)[0][0]) == names(ET.fromstring(SOURCE)[0])


def test_an_element_that_leaves_the_scope_of_its_declarations():
    soup = xml(f"<r>{SOURCE}</r>")
    soup.s.unwrap()
    assert names(ET.fromstring(soup.encode())[0]) == names(ET.fromstring(SOURCE)[0])


def test_an_unedited_element_that_becomes_the_root():
    soup = xml(SOURCE)
    soup.s.unwrap()
    for output in (soup.m.encode(), copy.copy(soup).encode()):
        assert names(ET.fromstring(output)) == names(ET.fromstring(SOURCE)[0])


def test_nothing_is_declared_twice_or_against_the_programs_wish():
    soup = xml(SOURCE)
    soup.b.set_inner_html("<c p:k='3'/>")
    soup.b.extend([soup.new_tag("d"), xml("<e/>").e])
    assert str(soup.b) == '<b><c p:k="3"/><d/><e/></b>' and str(soup).count("xmlns") == 3
    soup.s["xmlns:p"] = "urn:new"
    del soup.s["xmlns"]
    assert str(soup).count("xmlns") == 2 and "urn:p" not in str(soup)


def test_a_new_prefix_is_declared_or_refused():
    soup = xml("<r/>")
    soup.r.append(soup.new_tag("a", "urn:p", "p"))
    assert ET.fromstring(soup.encode())[0].tag == "{urn:p}a"
    soup.r["xsi:type"] = "x"
    with pytest.raises(ValueError, match="xmlns:xsi"):
        soup.encode()
    soup.r["xmlns:xsi"] = "urn:x"
    assert ET.fromstring(soup.encode()).attrib == {"{urn:x}type": "x"}


@pytest.mark.parametrize("markup", ["<café>x</café>", '<p café="1"></p>', "<p><!--é--></p>"])
def test_an_encoding_that_cannot_spell_it(builder, markup):
    soup = BeautifulSoup(markup, builder)
    for write in (soup.encode, soup.prettify, lambda name: soup.encode_contents(encoding=name)):
        with pytest.raises(ValueError, match="ascii lacks 'é'"):
            write("ascii")
        assert b"\xe9" in write("latin-1")
    assert b"?" in soup.encode("ascii", errors="replace")


def test_references_are_used_wherever_xml_reads_them():
    soup = xml('<!DOCTYPE r [<!ATTLIST r a CDATA "é"><!ENTITY e "é">]><r/>')
    soup.r.append(CData("<é>"))
    root = ET.fromstring(soup.encode("ascii"))
    assert (root.attrib, root.text) == ({"a": "é"}, "<é>")
    for markup in ("<?go é?><r/>", '<!DOCTYPE r SYSTEM "é"><r/>', f"<!DOCTYPE r {SUBSET}><r/>"):
        with pytest.raises(ValueError, match="ascii lacks"):
            xml(markup).encode("ascii")


@pytest.mark.parametrize("outer", ["p", "svg", "SVG g", "math foreignObject", "select", "noscript"])
@pytest.mark.parametrize("name", ["plaintext", "style", "script", "xmp", "iframe", "title", "b"])
@pytest.mark.parametrize("kind", [str, CData, Comment])
def test_a_browser_finds_no_tag_in_a_programs_text(html_builder, outer, name, kind):
    import html5lib

    for text in ("><img>", "</select></noscript></title><img>"):
        soup = BeautifulSoup("<div></div>", html_builder)
        tag = soup.div
        for each in [*outer.split(), name]:
            tag = tag.append(soup.new_tag(each))
        tag.append(kind(text))
        try:
            output = str(soup)
        except ValueError:
            assert name != "b" or kind is Comment
        else:
            assert html5lib.parse(output, scripting=True).find(".//{*}img") is None, output
