import re

import pytest

from tureen import BeautifulSoup

CASES = [
    ("<h1>a</h1><p>b</p><div>c</div><div>d</div>", "a\n\nb\n\nc\nd"),
    ("un<b>break</b>able <i> a\r\n </i> b<!-- c -->d", "unbreakable a bd"),
    ("<br>a <br> b<br><br>c<br>", "a\nb\n\nc"),
    ("a&nbsp; b", "a\xa0 b"),
    ("<div>a<pre>\r\n b\r\n\t<b>c  d</b></pre>e", "a\n b\n\tc  d\ne"),
    ("<pre><code>\na</code></pre>", "\na"),
    ("<table><tr><td><td><p>a</p><td>b<br><tr><td>c<td> <td>d</table>e", "\ta\tb\nc\t\td\ne"),
    ("<table><tr><td>a<tr><td><table><tr><td></table><td>b</table>", "a\n\tb"),
    ("<head><title>t</title><style>s</style><body>a<script>b</script><template>c</template>", "a"),
    ("a<noscript>b</noscript><iframe>c</iframe><dialog>d</dialog><svg><desc>e</desc></svg>", "a"),
    ("a<i hidden>b</i><I STYLE='top:0; DISPLAY : None !important;display:block'>c</I>d", "ad"),
    ("<i style='display:none;display:inline'>a</i><i style='/*display:none*/'>b</i>", "ab"),
    ("<i style='--display:none'>a</i><i hidden style='display:inline'>b</i>", "ab"),
    ("a<i style='visibility:hidden'>b<b style='visibility:visible'>c</b>d</i>e", "ace"),
    ("<body style='display:none'>a<embed hidden>b", "ab"),
    ("<ul><li hidden>a<li>b</ul><p hidden>c<p>d", "b\n\nd"),
    ("<div>a<i style='display:block'>b</i><div style='display:inline'>c</div>d", "a\nb\ncd"),
    ("<div style='display:flex'><i>a</i><i>b</i></div>", "a\nb"),
    ("<p style='white-space:pre'>a  <i style='white-space:normal'>b  c</i>  d", "a  b c  d"),
    ("<p style='white-space:pre-line'>a  b \n c", "a b\nc"),
    ("<button>a</button><button>b</button><select><option>c<option>d</select>", "a b\nc\nd"),
    ("<div>a<br></div><div><br></div><p>b<br></p><pre>c\n</pre>d<br><div>e", "a\n\nb\n\nc\nd\ne"),
    ("<ul><li><input type=checkbox checked><p>a<li><input type=checkbox> b", "[x] a\n\n[ ] b"),
    ("<img alt=a><table><tr><td><img alt=b><td>c<img alt=d></table>", "b\tc"),
    ("<q>a <i>b</i></q> “<q>c</q>” <q>'d'</q> $<del>20</del><ins>15</ins>", "“a b” “c” 'd' $20 15"),
    ("", ""),
]


@pytest.mark.parametrize(("markup", "expected"), CASES)
def test_text(html_builder, markup, expected):
    assert BeautifulSoup(markup, html_builder).to_text() == expected


def test_the_tag_that_is_called_is_always_read(html_builder):
    markup = "<title>a  b</title><script>c\n d</script><div hidden>e<i hidden>f</i></div>"
    soup = BeautifulSoup(f"<html><head>{markup}", html_builder)
    texts = [soup.find(name).to_text() for name in ("title", "script", "div")]
    assert texts == ["a b", "c\n d", "e"]
    assert BeautifulSoup("<head><title>a</title></head>", html_builder).head.to_text() == "a"


def test_a_tag_inside_pre_keeps_its_spaces(html_builder):
    assert BeautifulSoup("<pre><code>a\n  b</code></pre>", html_builder).code.to_text() == "a\n  b"


def test_skip_leaves_the_tree_alone(builder):
    soup = BeautifulSoup("<div><p>a<i class='x'>b</i></p><p>c</p><pre>\nd</pre></div>", builder)
    before = str(soup)
    assert soup.div.to_text(skip="div .x, p + p, pre") == "a"
    assert soup.pre.to_text().endswith("d")
    assert str(soup) == before


def test_edits_are_seen(builder):
    soup = BeautifulSoup("<div><p>a</p><p>b</p></div>", builder)
    first, second = soup.find_all("p")
    first["hidden"] = ""
    second.extend([soup.new_tag("br"), "c", soup.new_tag("i", string="d")])
    assert soup.to_text() == "b\ncd"
    assert soup.to_text(skip="i") == "b\nc"


def test_a_new_tag_may_have_capitals():
    soup = BeautifulSoup("a", "html.parser")
    soup.extend([soup.new_tag("BR"), "b"])
    assert soup.to_text() == "a\nb"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<item><title>a</title><style hidden=''>b</style><a>c</a><b>d</b></item>", "a\nb\nc\nd"),
        ("<doc><para>un<x>break</x><![CDATA[able]]></para><?pi a?></doc>", "unbreakable"),
        ("<html><head><title>t</title></head><body><b>a</b><i>b</i></body></html>", "ab"),
        ("<p xmlns='http://www.w3.org/1999/xhtml'>a<br/>b<script>c</script></p>", "a\nb"),
        ("<t><italic>a</italic><sup>2</sup> <bold>b</bold></t>", "a² b"),
        ("<r><t><i>a</i> <x>b</x></t><t>\n<sc>c</sc>\n<sc>d</sc></t></r>", "a b\nc d"),
        ("<r><b>1</b><i>2</i></r>", "1 2"),
        ("<l>10<hi rend='sup'>6</hi> <hi rend='red'>a</hi></l>", "10⁶ a"),
        ("<t><named-content>a</named-content> <named-content>b</named-content></t>", "a b"),
        ("<c><n><f>Li</f><g>A</g></n>, <to>7</to><id>21</id></c>", "Li A, 7 21"),
        ("<p>4<xref ref-type='fn'>1</xref> a<fig><n>b</n><p>c</p></fig></p>", "4¹ a\nb\n\nc"),
        ("<p>Km<xref ref-type='table-fn'>a</xref></p>", "Kmᵃ"),
        ("<p xmlns='http://www.w3.org/1999/xhtml' xmlns:x='x'><b><x:n>3</x:n></b>%</p>", "3%"),
        (
            "<p>a <alternatives><tex-math>$$x$$</tex-math><mml:math><mml:msup><mml:mi>x</mml:mi>"
            "<mml:mn>2</mml:mn></mml:msup></mml:math></alternatives></p>",
            "a x²",
        ),
    ],
)
def test_xml(markup, expected):
    assert BeautifulSoup(markup, "xml").to_text() == expected


def test_depth_is_no_limit():
    soup = BeautifulSoup("<div><b>a" * 10_000 + "z", "html.parser")
    assert soup.to_text() == "a\n" * 9_999 + "az"
    assert soup.find_by_text("z").string == "az"
    assert soup.find_by_text(re.compile(r"\by\b")) is None


class TestFindByText:
    MARKUP = """<div><script>Next page</script><p hidden="">Next page</p>
        <p><a id="1"><b>Next</b>&#160;page</a></p><p><a id="2"><i>Next page</i> (2)</a></p></div>"""

    @pytest.fixture
    def soup(self, builder):
        return BeautifulSoup(self.MARKUP, builder)

    def test_first_innermost_visible_match(self, soup):
        assert soup.find_by_text("Next page") is soup.find(id="1")
        assert soup.find_by_text("Next") is soup.b
        assert soup.find_by_text("page Next") is soup.div
        assert soup.find_by_text("next") is None

    def test_name(self, soup):
        assert soup.find_by_text("Next", "a") is soup.find(id="1")
        assert soup.find_by_text("Next", ["i", "table"]) is soup.i
        assert soup.find_by_text("(2)", "i") is None

    @pytest.mark.parametrize("pattern", ["^Next page$", r"\ANext page", "(?<!\n)Next page(?! )"])
    def test_a_pattern_sees_one_tag_at_a_time(self, soup, pattern):
        assert soup.find_by_text(re.compile(pattern)) is soup.i

    @pytest.mark.parametrize("pattern", ["un$", r"un\b", r"u\w*+(?!.)", r"[$u]n\Z"])
    def test_a_pattern_can_end_where_a_tag_does(self, builder, pattern):
        soup = BeautifulSoup("<p><b>un</b>able</p>", builder)
        assert soup.find_by_text(re.compile(pattern)) is soup.b

    def test_it_looks_only_inside_as_find_does(self, soup):
        assert soup.b.find_by_text("Next") is None

    def test_after_an_edit(self, soup):
        soup.i.append(" now")
        assert soup.find_by_text("page now") is soup.i

    def test_bad_text(self, soup):
        with pytest.raises(ValueError, match="blank"):
            soup.find_by_text(" ")
        with pytest.raises(TypeError, match="not int"):
            soup.find_by_text(2)
