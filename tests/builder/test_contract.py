"""What every builder guarantees, a third party's included."""

import io
import random
import re
import subprocess
import sys
import warnings

import pytest

import tureen
from tureen import BeautifulSoup, Comment, FeatureNotFound, NavigableString, SoupStrainer, Tag
from tureen.builder import HTMLTreeBuilder, TreeBuilderRegistry, builder_registry
from tureen.dammit import EntitySubstitution

PAGE = '<div id="a"><p class="x y">one &amp; <b>two</b></p><!--note--><br/>é</div>'


class TinyBuilder(HTMLTreeBuilder):
    """Knows only the four events."""

    NAME = "tiny"
    features = ("tiny", "html")

    def feed(self, markup):
        for piece in re.findall(r"<!--.*?-->|<[^>]*>|[^<]+", markup, re.DOTALL):
            if piece.startswith("<!--"):
                self.soup.endData()
                self.soup.handle_data(piece[4:-3])
                self.soup.endData(Comment)
            elif tag := re.fullmatch(r"<(/?)(\w+)(.*?)(/?)>", piece, re.DOTALL):
                if not tag[1]:
                    attrs = dict(re.findall(r'(\w+)="(.*?)"', tag[3]))
                    self.soup.handle_starttag(tag[2], None, None, attrs)
                if tag[1] or tag[4]:
                    self.soup.handle_endtag(tag[2])
            else:
                self.soup.handle_data(piece.replace("&amp;", "&"))


@pytest.fixture(params=["lxml", "html.parser", "html5lib", "turbohtml", "lxml-xml", "tiny"])
def builder_class(request):
    return TinyBuilder if request.param == "tiny" else builder_registry.lookup(request.param)


@pytest.fixture
def parse(builder_class):
    return lambda markup, cls=BeautifulSoup, **options: cls(markup, None, builder_class, **options)


def test_the_tree(parse):
    soup = parse(PAGE)
    assert str(soup.div) == PAGE
    assert [type(node) for node in soup.div] == [Tag, Comment, Tag, NavigableString]
    assert soup.p.contents[0] == "one & "
    assert soup.p["class"] == ("x y" if soup.is_xml else ["x", "y"])
    assert list(soup.b.parents)[-1] is soup


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_bytes_and_files_give_what_text_gives(parse, encoding):
    markup = PAGE.replace("é", "un café très serré")
    data = markup.encode(encoding)
    for source in (data, bytearray(data), io.BytesIO(data), io.StringIO(markup), "\ufeff" + markup):
        assert parse(source) == parse(markup)


def test_nothing_parses(parse):
    assert parse("").get_text() == parse(b"").get_text() == ""


def test_stray_and_missing_end_tags(parse):
    soup = parse("<div><b>one</i>two")
    assert soup.div.b.get_text() == "onetwo"


def test_parse_only(parse):
    assert parse(PAGE, parse_only=SoupStrainer("b")).decode_contents() == "<b>two</b>"


def test_options(parse):
    class Note(NavigableString):
        pass

    soup = parse(PAGE, multi_valued_attributes=None, string_containers={"b": Note})
    assert soup.p["class"] == "x y"
    assert type(soup.b.string) is Note
    assert (soup.p.get_text(), soup.b.get_text()) == ("one & ", "two")


def test_white_space_in_pre_is_kept(parse):
    soup = parse("<div><pre><b>a</b>  \n  <b>b</b></pre></div>", preserve_whitespace_tags={"pre"})
    assert soup.pre.get_text() == "a  \n  b"
    assert type(soup.pre.get_text()) is type(str(soup.b.next_sibling)) is str


def test_a_builder_can_be_used_again(builder_class):
    builder = builder_class()
    first, second = (BeautifulSoup(f"<p>{n}</p>", builder=builder) for n in "12")
    assert (first.p.string, second.p.string, builder.soup) == ("1", "2", None)


def test_a_subclass_sees_the_events(parse):
    class Watching(BeautifulSoup):
        def handle_starttag(self, name, *args, **kwargs):
            tag = super().handle_starttag("strong" if name == "b" else name, *args, **kwargs)
            if name == "p":
                tag["parent"], tag.seen = tag.parent.name, True
            return tag

        def handle_endtag(self, name, nsprefix=None):
            super().handle_endtag("strong" if name == "b" else name, nsprefix)

        def handle_data(self, data):
            super().handle_data(data.upper())

    soup = parse(PAGE, Watching)
    assert str(soup.p) == '<p class="x y" parent="div">ONE &amp; <strong>TWO</strong></p>'
    assert soup.p.seen and type(soup.p.next_sibling) is Comment


def test_stop_parsing_keeps_the_tree_so_far(parse):
    class Impatient(BeautifulSoup):
        def handle_starttag(self, name, *args, **kwargs):
            if name == "b":
                raise tureen.StopParsing
            return super().handle_starttag(name, *args, **kwargs)

    assert parse(PAGE, Impatient).div.get_text() == "one & "
    assert str(parse(PAGE).div) == PAGE


def test_a_parse_inside_a_parse(parse):
    class Nested(BeautifulSoup):
        def handle_data(self, data):
            assert parse("<p>inner</p>").p.string == "inner"
            super().handle_data(data)

    assert str(parse(PAGE, Nested).div) == PAGE


PIECES = [
    *"<>&\"'=/ \n\r\0\x0b\ud800é-]", "</", "<!", "<?", "<![", "<!--", "-->", "<![CDATA[", "]]>",
    "&#", "&#x", "&#" + "9" * 5000, "&amp", "<!DOCTYPE", "a", "<a", "<p>", "<b>", "</b>", "</p>",
    "<svg>", "<math>", "<html>", "<head>", "<select>", "<table>", "<tr>", "<td>", "<template>",
    "<script>", "</script>", "<title>", "<frameset>", "<colgroup>", "</table>", "<wbr>", "<form>",
    "<foreignObject>", "<caption>", "<body>", "</html>", "<tbody>", "<noscript>", "<textarea>",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_any_input_parses_and_prints(builder, seed):
    rng = random.Random(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(300):
            text = "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
            noisy = text.encode("utf-8", "surrogatepass") + rng.randbytes(rng.randint(0, 8))
            for markup in (text, noisy):
                soup = BeautifulSoup(markup, builder)
                assert soup.decode() == soup.decode_contents() or soup.is_xml
                assert all(error.line >= 1 for error in soup.get_parse_errors())


def test_every_named_character_reads_back(html_builder):
    text = "".join(map(chr, range(0xA0, 0x2B00)))
    markup = EntitySubstitution.substitute_html(text)
    soup = BeautifulSoup(f'<p title="{markup}">{markup}</p>', html_builder)
    assert soup.p["title"] == soup.p.string == text


@pytest.mark.parametrize(
    ("features", "name"),
    [
        (["html"], "lxml"), (["xml"], "lxml-xml"), (["html", "fast"], "lxml"), (["lxml"], "lxml"),
        (["html5"], "html5lib"), (["html5", "fast"], "turbohtml"), (["strict"], "html.parser"),
        (["permissive"], "lxml"), (["lxml", "xml"], "lxml-xml"), ([], "lxml"),
    ],
)  # fmt: skip
def test_the_registry_prefers(features, name):
    assert builder_registry.lookup(*features).NAME == name


def test_unknown_features_list_the_builders():
    with pytest.raises(FeatureNotFound, match=r"'lxlm'.*lxml-xml.*html\.parser"):
        BeautifulSoup("", "lxlm")


def test_an_entry_point_adds_a_builder_and_displaces_none(tmp_path, monkeypatch):
    (tmp_path / "plugged.py").write_text(
        "from tureen.builder import HTMLParserTreeBuilder\n"
        "class Plugged(HTMLParserTreeBuilder):\n"
        "    NAME, features = 'plugged', ['plugged', 'html']\n"
    )
    info = tmp_path / "plugged-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugged\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tureen.builders]\nplugged = plugged:Plugged\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry = TreeBuilderRegistry("tureen.builders")
    registry.register(TinyBuilder)
    assert registry.lookup("plugged").NAME == "plugged"
    assert registry.lookup("html") is TinyBuilder


def test_turbohtml_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "turbohtml", None)
    with pytest.raises(FeatureNotFound, match=r"pip install.*fast"):
        BeautifulSoup("<p>", ["html5", "fast"])


def test_importing_loads_no_parser():
    heavy = {"lxml", "html5lib", "turbohtml", "soupsieve", "charset_normalizer", "ada_url", "bs4"}
    code = f"import sys, tureen; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
