"""`keep_source`: what each kind of edit changes, and what it leaves."""

import codecs
import copy
import pickle
import random
import xml.etree.ElementTree as ET

import pytest

from tureen import BeautifulSoup, CData, Comment, SoupStrainer, Tag, iterparse, parse_fragment

BOTH = pytest.mark.parametrize("kind", ["xml", "html.parser"])


def xml(markup, **options):
    return BeautifulSoup(markup, "xml", keep_source=True, **options)


def html(markup, **options):
    return BeautifulSoup(markup, "html.parser", keep_source=True, **options)


def run(soup, code):
    exec(code, {"s": soup, "copy": copy, "Comment": Comment, "CData": CData})
    return str(soup)


JINJA = '<A {% if x %}hidden{% endif %}\n   @click=\'go("a")\' CLASS="p  q" id=x >t</A >'


@pytest.mark.parametrize(("code", "old", "new"), [
    ("s.a.attrs, s.a['class'], s.a.get('id'), s.select('.p'), hash(s)", "", ""),
    ("s.a['id'] = 'x'; s.a['class'] = ['p', 'q']; s.a.attrs = dict(s.a.attrs)", "", ""),
    ("s.a.sourceline = 9", "", ""),
    ("s.a['id'] = 'y'", "id=x", "id=y"),
    ("s.a['id'] = 'y z'", "id=x", 'id="y z"'),
    ("s.a['@click'] = \"a<'b'\"", 'go("a")', "a&lt;&#39;b&#39;"),
    ("s.a['title'] = 'a\"b'", "id=x", 'id=x title="a&quot;b"'),
    ("s.a['class'].append('r')", "p  q", "p q r"),
    ("del s.a['class']", ' CLASS="p  q"', ""),
    ("s.a['if'] = '1'", "% if", '% if="1"'),
    ("s.a.attrs = d = dict(s.a.attrs); str(s); d['id'] = 'y'", "id=x", "id=y"),
    ("s.a.string = '<'", ">t<", ">&lt;<"),
])  # fmt: skip
def test_an_edit_changes_only_its_own_characters(code, old, new):
    assert run(html(JINJA), code) == JINJA.replace(old, new)


@pytest.mark.parametrize(("markup", "code", "expected"), [
    ("<B x=1>t</B >", "s.b.name = 'i'", "<i x=1>t</i>"),
    ("<svg viewBox='1'>", "s.svg['viewBox'] = '2'", "<svg viewBox='2'>"),
    ("<p k=1 K=2>", "s.p['k'] = '3'", "<p k=3 K=3>"),
    ("<p k=1 K=2 j>", "del s.p['k']", "<p j>"),
    ('<p a="1"b="2">', "del s.p['a']", '<p b="2">'),
    ('<img a=1 b="2"/>', "del s.img['b']", "<img a=1 />"),
    ("<P  a=>", "s.p['b'] = '1'", '<P  a="" b="1">'),
    ("<div />x", "s.div.append('y')", "<div>y</div>x"),
    ("<BR>x", "s.br.name = 'i'", "<i></i>x"),
    ("a<input></input>b", "s.input.extract()", "ab"),
    ("<div><p>a</div>", "s.p.string = 'b'", "<div><p>b</div>"),
    ("<div><p>a</div>", "s.div.append('b')", "<div><p>a</p>b</div>"),
    ("<div><p>a</div>", "s.div.name = 'p'", "<p><p>a</p></p>"),
    ("<div><p>a</div>b", "s.div.unwrap()", "<p>a</p>b"),
    ("<script>a<b", "s.script.wrap(s.new_tag('p'))", "<p><script>a<b</script></p>"),
    ("<p>a</I>b</p>", "s.p.contents[0].extract()", "<p></I>b</p>"),
    ("<p>a</I>b</p>", "s.p.wrap(s.new_tag('i'))", "<i><p>ab</p></i>"),
    ("<p>&eacute</p><B>&#65;</B>", "s.p.append(s.b)", "<p>&eacute<B>&#65;</B></p>"),
    ("<p>&am</p>", "s.p.append('p;')", "<p>&amp;amp;</p>"),
    ("<script>a<b</script>", "s.script.name = 'p'", "<p>a&lt;b</p>"),
    ("<p>\n  <b></b></p>", "s.p.name = 'pre'", "<pre>\n<b></b></pre>"),
    ("<p>a</p><!-- b", "s.p.string = 'c'", "<p>c</p><!-- b"),
    ("<p></p>", "s.p.set_inner_html('<I z=1 a>&copy')", "<p><I z=1 a>&copy</p>"),
    ("<!doctype a><p>", "s.contents[0].replace_with(type(s.contents[0])('b'))", "<!DOCTYPE b><p>"),
])  # fmt: skip
def test_html_edits(markup, code, expected):
    assert run(html(markup), code) == expected


HEAD = "<?xml version='1.0'?>\n"
ENTITY = "<!DOCTYPE r [<!ENTITY e \"<b k='1'>x</b>\"><!ENTITY t 'T'>]>"


@pytest.mark.parametrize(("markup", "code", "expected"), [
    ("<r k='1' />", "s.r.string = 'x'", "<r k='1'>x</r>"),
    ("<r\n/>", "s.r['k'] = 'a\\tb'", '<r k="a&#9;b"\n/>'),
    ("<r>x</r >", "s.r.clear()", "<r></r >"),
    ("<r>\r\n<a/></r>", "s.a.string = 'x\\ny'", "<r>\r\n<a>x\r\ny</a></r>"),
    ("<r>\n  <a/>\n  <b/>\n</r>", "s.a.extract()", "<r>\n  \n  <b/>\n</r>"),
    ("<r><![CDATA[<]]><b/></r>", "s.b.append(s.r.contents[0])", "<r><b><![CDATA[<]]></b></r>"),
    ("<r>]]<a/>></r>", "s.a.extract()", "<r>]]&gt;</r>"),
    (HEAD + "\n<r/>\n", "s.r.replace_with(s.new_tag('n'))", HEAD + "\n<n/>\n"),
    (HEAD + "<r/>", "s.insert(0, Comment('c'))", HEAD + "<!--c--><r/>"),
    ("<r a='1' a='2'/>", "s.r['a'] = '3'", "<r a='3' a_2=\"2\"/>"),
    ("<r a='1' a='2'/>", "s.r['b'] = '3'", "<r a='1' a='2' b=\"3\"/>"),
    ("<r>a & b <c d<e/></r>", "s.e['k'] = '1'", '<r>a & b <c d<e k="1"/></r>'),
    ("<r>a <b c<e/><!-- x<f/></r>", "s.r.append(Comment('y'))",
     "<r>a <b c<e/><!-- x<f/><!--y--></r>"),
    ("<r>a <b c<e/><?x <f/></r>", "s.f['k'] = '?'; s.f.append(CData('?>'))",
     '<r>a <b c<e/>&lt;?x <f k="?"><![CDATA[?>]]></f></r>'),
    ("<r><a>x<b k='", "s.a['k'] = '1'", "<r><a k=\"1\">x<b k='"),
    ("<r><a>x<b k='", "s.r.append('y')", "<r><a>x</a>y"),
    (ENTITY + "<r>&e;&t;&e;</r>", "s.r['k'] = '1'", ENTITY + '<r k="1">&e;&t;&e;</r>'),
    (ENTITY + "<r>&e;&t;&e;</r>", "s.b.string = 'y'", ENTITY + "<r><b k='1'>y</b>&t;&e;</r>"),
    (ENTITY + "<r k='&t;'>&e;&t;</r>", "s.contents[0].extract()", "<r k=\"T\"><b k='1'>x</b>T</r>"),
])  # fmt: skip
def test_xml_edits(markup, code, expected):
    assert run(xml(markup), code) == expected


BOOK = '<!DOCTYPE r SYSTEM "r.dtd" [<!ENTITY t "T"><!ENTITY two "a b">]>'


@pytest.mark.parametrize(("parse", "markup"), [
    (xml, "<r>\r\n    <a>&#169; 2020 &gt; >\r\n 2020 &quot;x&quot;</a>\r\n</r>"),
    (xml, BOOK + "<r k='&unread; &t; 2020'>&t; &unread; 2020 &amp;unread;</r>"),
    (xml, "<r><![CDATA[<b>2020</b>]]><b><![CDATA[in 2020]]></b></r>"),
    (xml, "<r k='a > 2020 and\n\t b &lt; 1'/>"),
    (html, "<div>\r\n  <p>{% if a < b && c > 2020 %} &nbsp;&copy {% endif %}</p>\r\n</div>"),
    (html, "<p v-if='a > 2020 && b'>"),
])  # fmt: skip
def test_a_changed_value_keeps_the_spelling_of_its_other_words(parse, markup):
    soup = parse(markup)
    for year in ("2020", "2021"):
        for tag in soup(True):
            tag.attrs = {k: v.replace(year, str(int(year) + 1)) for k, v in tag.attrs.items()}
            for text in tag.find_all(string=True, recursive=False):
                text.replace_with(text.replace(year, str(int(year) + 1)))
    assert str(soup) == str(pickle.loads(pickle.dumps(soup))) == markup.replace("2020", "2022")


@pytest.mark.parametrize(("parse", "old", "new", "expected"), [
    (xml, "&#65; b", "A b", "&#65; b"),
    (xml, "&#65; b", "A <c> A", "&#65; &lt;c&gt; A"),
    (xml, "a&#13;\nb", "a c", "a c"),
    (xml, "&two; c", "a d", "a d"),
    (xml, "<![CDATA[<]]>", "]]><", "]]&gt;&lt;"),
    (xml, "<![CDATA[<]]>", "plain", "plain"),
    (html, "a < b", "a <i>", "a &lt;i&gt;"),
    (html, "&lt;i> b", "<i> <i>", "&lt;i> &lt;i&gt;"),
])  # fmt: skip
def test_what_is_new_in_a_string_is_escaped(parse, old, new, expected):
    soup = parse(f"{BOOK * (parse is xml)}<r>{old}</r>")
    soup.r.string = new
    assert str(soup).endswith(f"<r>{expected}</r>")


def test_a_quotation_mark_that_was_never_closed():
    soup = html("<p a = 'b>c</p>")
    soup.p.append("'")
    assert html(str(soup)).text == soup.text


def test_an_edit_that_would_complete_a_broken_doctype():
    soup = xml('<!DOCTYPE r [<!ENTITY t "&t;<a>"</a>">]><r>&t;</r>')
    soup.a.clear()
    assert xml(str(soup)).text == soup.text


def test_a_node_from_another_document_keeps_the_spelling_that_is_right_here():
    source = xml(f"{ENTITY}<r xmlns:p='urn:p'><p:a k = '1'>&#65;<b>&t;</b></x><c>& <d></p:a></r>")
    target = xml("<t/>")
    target.t.extend([source.a, html("<I k=1>&eacute;</I>").i])
    assert str(target) == (
        "<t><p:a k = '1' xmlns:p=\"urn:p\">&#65;<b>T</b><c>&amp; <d></d></c></p:a>"
        '<i k="1">é</i></t>'
    )
    plain = BeautifulSoup("<p></p>", "html.parser")
    plain.p.append(html("<I k=1>").i)
    assert str(plain) == '<p><i k="1"></i></p>'


@pytest.mark.parametrize("code", [
    "s.p['a b'] = '1'", "s.p.name = 'a>'", "s.p.append(Comment('-->'))", "s.p.attrs['\"x y'] = ''",
])  # fmt: skip
@BOTH
def test_what_is_edited_is_checked(kind, code):
    with pytest.raises(ValueError, match="Cannot write"):
        run(BeautifulSoup("<p>\x01</p>", kind, keep_source=True), code)


def test_only_what_is_edited_is_checked():
    assert run(xml("<r>\x01<a/></r>"), "s.a.string = 'x'") == "<r>\x01<a>x</a></r>"
    for soup, code in [
        (xml("<a/>"), "s.a['k'] = '\\x01'"),
        (xml("<a/>"), "s.a.string = '\\x01'"),
        (html("<script a=1>x</script>"), "s.script['a'] = 2; s.script.append('</script>')"),
        (html("<p>&lt;/style></p>"), "s.p.name = 'style'"),
    ]:
        with pytest.raises(ValueError, match="Cannot write"):
            run(soup, code)


@BOTH
def test_parts_copies_and_other_formats(kind):
    inner = "<b  k='1'>&#65;</b >"
    markup = f"<r>secret<a z='1' y='2'>{inner}</a></r>"
    soup, plain = BeautifulSoup(markup, kind, keep_source=True), BeautifulSoup(markup, kind)
    assert soup.a.decode_contents() == soup.a.encode_contents().decode() == repr(soup.b) == inner
    assert str(copy.copy(soup.b)) == str(pickle.loads(pickle.dumps(soup.b))) == inner
    assert b"secret" not in pickle.dumps(soup.b)
    assert hash(soup.a) == hash(plain.a) and soup.a == plain.a
    assert soup.prettify() == plain.prettify()
    assert soup.decode(formatter="html") == plain.decode(formatter="html")
    strained = BeautifulSoup(markup, kind, keep_source=True, parse_only=SoupStrainer("b"))
    assert str(strained) == str(parse_fragment(inner, kind, keep_source=True)) == inner
    assert str(soup.b.extract()) == inner


@BOTH
def test_your_own_classes(kind):
    class Mine(Tag):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            self.is_mine = True

    markup = "<a  class='x  y'>&#65;</a>"
    soup = BeautifulSoup(markup, kind, keep_source=True, element_classes={Tag: Mine})
    assert soup.a.is_mine is True and str(soup) == markup


def test_where_the_option_is_refused():
    class Watching(BeautifulSoup):
        def handle_data(self, data):
            super().handle_data(data.upper())

    for features in ("lxml", "html5lib", "turbohtml"):
        with pytest.raises(ValueError, match=r"'xml' and 'html\.parser'"):
            BeautifulSoup("<p>", features, keep_source=True)
    with pytest.raises(ValueError, match="handle_data"):
        Watching("<p>", "html.parser", keep_source=True)
    with pytest.raises(ValueError, match="BeautifulSoup"):
        iterparse(b"<p/>", "p", keep_source=True)


JAPANESE = "日本語のテキストです。"
#: A label, a mark, the codec to write with, text, and bytes that would not be written back so.
ODD_BYTES = [
    ("utf-8", codecs.BOM_UTF8 * 2, "utf-8", "café crème", b"\xff\xe2\x82"),
    ("utf-16", codecs.BOM_UTF16_LE, "utf-16le", "café 👍", b"\x00\xd8"),
    ("utf-16", codecs.BOM_UTF16_BE, "utf-16be", "café 👍", b"\xdc\x00"),
    ("utf-32", codecs.BOM_UTF32_BE, "utf-32be", "café 👍", b""),
    ("iso-8859-1", b"", "cp1252", "café €", b"\x81"),
    ("shift_jis", b"", "cp932", JAPANESE, b"\x87\x90\xfa\x54\x81"),
    ("x-sjis", b"", "cp932", JAPANESE, b"\xed\x40"),
    ("euc-jp", b"", "euc_jp", JAPANESE, b"\xad\xa1\xa1\xc1\x8f\xa2\xb7"),
    ("iso-2022-jp", b"", "iso2022_jp", JAPANESE, b"\x1b$@F|\x1b(B\x1b(B"),
    ("gb2312", b"", "gbk", "中文的文本在这里。", b"\x80"),
    ("big5", b"", "big5", "中文的文本在這裡。", b"\xa2\xcc\x88\x62\xa1\x45"),
]


@pytest.mark.parametrize(("label", "mark", "codec", "text", "odd"), ODD_BYTES)
@BOTH
def test_bytes_stay_as_they_were(kind, label, mark, codec, text, odd):
    head = (
        f"<?xml version='1.0' encoding='{label}'?>" if kind == "xml" else f"<meta charset={label}>"
    )
    rng = random.Random(0)

    def document(words):
        items = (
            f"<a>{w}</a>\r\n<b>{text}".encode(codec) + odd + "</b>".encode(codec) for w in words
        )
        return mark + f"{head}<r>".encode(codec) + b"".join(items) + "</r>".encode(codec)

    words = [text * 9] * 6
    soup = BeautifulSoup(document(words), kind, keep_source=True)
    assert soup.a.string == words[0] and soup.encode(soup.original_encoding) == document(words)
    for index in rng.sample(range(6), 4):
        words[index] = soup("a")[index].string = rng.choice(["new", text[:4]])
        for each in (soup, pickle.loads(pickle.dumps(soup))):
            assert each.encode(soup.original_encoding) == document(words)
    soup.a.string = "☃¥€〜"
    for encoding in (soup.original_encoding, "utf-8", "ascii", "utf-16"):
        again = BeautifulSoup(soup.encode(encoding), kind)
        assert again.r.text == soup.r.text and again.a.string == "☃¥€〜"


def test_a_bad_byte_does_not_swallow_new_text():
    data = f"<meta charset=shift_jis><p>{JAPANESE * 9}".encode("cp932") + b"\x81</p>"
    soup = html(data)
    soup.p.append("a")
    assert BeautifulSoup(soup.encode(soup.original_encoding), "html.parser").text == soup.text


def test_the_label_follows_the_encoding_that_is_asked_for():
    markup = "<?xml version='1.0' encoding='ISO-8859-1' ?>\n<r  k='é'><![CDATA[é]]></r>"
    soup = xml(markup.encode("latin-1"))
    assert str(soup) == soup.decode() == soup.encode("latin1").decode("latin-1") == markup
    assert (
        soup.encode().decode()
        == soup.decode(None, "utf-8")
        == markup.replace("ISO-8859-1", "utf-8")
    )
    root = ET.fromstring(soup.encode("ascii"))
    assert root.get("k") == root.text == "é"
    assert xml("<r>é</r>").encode() == "<r>é</r>".encode()
    for bare in ("<r>é</r>", "<?xml version='1.0' standalone='yes'?><r>é</r>"):
        assert ET.fromstring(xml(bare).encode("latin-1")).text == "é"
    page = html(b"<META Charset='latin-1'>\xe9")
    page.meta.replace_with(html("<META Charset='utf-8'>"))
    assert page.encode("latin-1") == b"<META Charset='latin-1'>\xe9"
    page = html("<META Charset='UTF-8'><script>é</script><p>é")
    assert page.encode() == "<META Charset='UTF-8'><script>é</script><p>é".encode()
    assert page.encode("ascii") == b"<META Charset='ascii'><script>\\u00e9</script><p>&#233;"


@pytest.mark.parametrize("markup", ["<é/>", "<r é='1'/>", "<r><!--é--></r>"])
def test_what_another_encoding_cannot_spell_is_refused(markup):
    with pytest.raises(ValueError, match="ascii lacks"):
        xml(markup).encode("ascii")


@BOTH
@pytest.mark.parametrize("keep_source", [False, True])
@pytest.mark.parametrize("label", [None, "x-sjis", "“sjis”"])
def test_any_original_encoding_can_be_saved_in(kind, keep_source, label):
    markup = f"<r>{JAPANESE}</r>"
    data = markup.encode("cp932" if label else "utf-8")
    soup = BeautifulSoup(
        data if label else markup, kind, None, None, label, keep_source=keep_source
    )
    assert soup.encode(soup.original_encoding).endswith(data)


def test_a_mark_in_a_str_is_kept():
    soup = xml("\ufeff<r/>")
    assert str(soup) == "\ufeff<r/>" and soup.encode() == codecs.BOM_UTF8 + b"<r/>"
    assert soup.r.encode() == b"<r/>" and b"#" not in soup.encode("ascii")


@pytest.mark.parametrize("markup", ["<a>", "<a></b>", "<a>x<b/>", "<a>&m;"], ids=range(4))
@BOTH
def test_deep_documents(kind, markup):
    markup = '<!DOCTYPE a [<!ENTITY m "<b/>">]>' + markup * 5000
    soup = BeautifulSoup(markup, kind, keep_source=True)
    soup.a.insert_after(Comment("c"))
    assert str(pickle.loads(pickle.dumps(soup))) == markup + "</a>" * 5000 + "<!--c-->"


@pytest.mark.parametrize("parse", [xml, html])
def test_text_that_comes_to_the_front_is_not_taken_for_a_byte_order_mark(parse):
    soup = parse("<b>\ufeffx</b><i></i>".encode())
    soup.b.unwrap()
    assert soup.encode() == b"&#xFEFF;x<i></i>"
    assert parse(str(soup)).get_text() == "\ufeffx"


@pytest.mark.parametrize(("markup", "code", "expected"), [
    ("<p>a</x> <b>c</b></p>", "s.b.insert_before(' ')", "<p>a  <b>c</b></p>"),
    ("<pre>\t</x>a</pre>", "s.pre.name = 'p'", "<p>\ta</p>"),
    ("<p>a</x>\n  </y>b</p>", "s.p.append('c')", "<p>a</x>\n  </y>bc</p>"),
    ("<pre>\t</x>a</pre>", "s.pre.append('c')", "<pre>\t</x>ac</pre>"),
])  # fmt: skip
def test_a_stray_end_tag_goes_if_it_would_change_the_space_beside_it(markup, code, expected):
    assert run(html(markup), code) == expected
