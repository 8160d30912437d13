import copy
import pickle

import pytest

from tureen import BeautifulSoup, UnusualUsageWarning

HERE = "https://e.test/a/b?q"


def parse(markup, builder="lxml", base_url=HERE):
    return BeautifulSoup(markup, builder, base_url=base_url)


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("c", "https://e.test/a/c"),
        ("", HERE),
        ("#f", HERE + "#f"),
        (" \r\n ../c d\t ", "https://e.test/c%20d"),
        ("\\c", "https://e.test/c"),
        ("//bücher.test", "https://xn--bcher-kva.test/"),
        ("mailto:a@e.test", "mailto:a@e.test"),
        (" http://[bad ", " http://[bad "),
    ],
)
def test_resolution(html_builder, href, expected):
    soup = parse(f'<a href="{href}">x</a>', html_builder)
    assert soup.a.get_url() == expected
    assert soup.get_links() == soup.a.get_links() == [expected]
    soup.make_links_absolute()
    assert soup.a["href"] == expected


def test_which_attribute(builder):
    soup = parse('<p><img src="s" data-src="d" srcset="a 1x,b 2x"/></p>', builder)
    assert soup.img.get_url() == "https://e.test/a/s"
    assert soup.img.get_url("data-src") == "https://e.test/a/d"
    assert soup.img.get_url("srcset") == "https://e.test/a/a 1x,https://e.test/a/b 2x"
    assert soup.img.get_url("href") is soup.p.get_url() is None
    with pytest.raises(TypeError, match="attribute's name"):
        soup.img.get_url(1)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<BASE HREF="//o.test/p/">', "https://o.test/p/x"),
        ('<base target=_top><base href="s/"><base href="/no/">', "https://e.test/a/s/x"),
        ('<template><base href="/no/"></template>', "https://e.test/a/x"),
        ('<base href="http://[bad">', "https://e.test/a/x"),
        ('<base href="javascript:a/">', "https://e.test/a/x"),
        ('<p>Text</p><base href="/late/">', "https://e.test/late/x"),
    ],
)
def test_base(html_builder, head, expected):
    soup = parse(head + "<a href=x></a>", html_builder)
    assert soup.a.get_url() == expected
    for _ in range(2):
        soup.make_links_absolute()
        soup.a["href"] = "x"
        assert soup.get_links() == [expected]


def test_no_address():
    soup = parse('<a href=" x "></a><a href="HTTP://E.test"></a>', base_url=None)
    assert soup.get_links() == ["x", "http://e.test/"]
    with pytest.warns(UnusualUsageWarning, match="base_url"):
        soup.make_links_absolute()
    assert soup.a["href"] == " x "
    assert parse(f"<base href={HERE}><a href=x>", base_url=None).a.get_url() == "https://e.test/a/x"


def test_bad_address():
    with pytest.raises(ValueError, match=r"whole URL.*'e\.test/a'"):
        parse("<a href=x>", base_url="e.test/a").get_links()


def test_get_links(html_builder):
    markup = """<link href=s><a name=n></a><a href=1></a><template><a href=t></a></template>
        <map><area href=2></map><img src=i><a href=1></a>"""
    soup = parse(markup, html_builder)
    soup.template.append("edited")
    assert [url[-1] for url in soup.get_links()] == ["1", "2", "1"]
    assert soup.template.get_links() == ["https://e.test/a/t"]


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="@s" srcset="@a,b.png 1x, @c (x, y) 2x,@d, data:a,b">',
        '<form action="@f"><button formaction="@g"></button></form>',
        '<video poster="@p"></video><object data="@o"></object><q cite="@c"></q>',
        '<a href="@h" ping="@p @q"></a><link href="@l" imagesrcset="@i 9w">',
        """<meta http-equiv="Refresh" content="5; URL='@n'"><meta name="a" content="5; url=n">""",
        '<meta http-equiv="refresh" content="0;url=@n"><meta http-equiv="refresh" content="30">',
        '<img src="" usemap="#m"><form action=""></form><div data="x" action="y"></div>',
        '<svg><use href="#i"></use><use xlink:href="@s.svg#i"></use></svg>',
    ],
)
def test_make_links_absolute(html_builder, markup):
    soup = parse(markup.replace("@", ""), html_builder)
    soup.make_links_absolute()
    assert soup == parse(markup.replace("@", "https://e.test/a/"), html_builder)


def test_only_the_tag_is_rewritten():
    soup = parse("<a href=1><img src=2></a><a href=3></a>")
    soup.a.make_links_absolute()
    assert (soup.a["href"], soup.img["src"]) == ("https://e.test/a/1", "https://e.test/a/2")
    assert soup("a")[1]["href"] == "3"


@pytest.mark.parametrize("links", [1, 500])
def test_edits_to_base_are_noticed(html_builder, links):
    soup = parse("<html><head></head><body>" + "<p><a href=x></a></p>" * links, html_builder)
    for link in soup("a"):
        link.string = link.get_url()
    base = soup.new_tag("base", href="/1/")
    soup.head.append(base)
    assert link.get_url() == "https://e.test/1/x"
    base["href"] = "/2/"
    assert link.get_url() == "https://e.test/2/x"
    soup.body.append(base)
    assert link.get_url() == "https://e.test/2/x"
    base.name = "other"
    assert link.get_url() == "https://e.test/a/x"
    soup.head.append(soup.new_tag("base", href="/3/"))
    assert link.get_url() == "https://e.test/3/x"
    soup.base.decompose()
    assert link.get_url() == "https://e.test/a/x"


def test_a_base_put_in_the_body_after_an_editing_loop():
    soup = parse("<p><a href=x></a></p>" * 500)
    for link in soup("a"):
        link.string = link.get_url()
    soup.body.append(soup.new_tag("base", href="/1/"))
    assert link.get_url() == soup.get_links()[0] == "https://e.test/1/x"


def test_an_editing_loop_does_not_search_for_each_link():
    """At this size, a search of the page for each link would pass the time limit."""
    soup = parse("<p><a href=x></a></p>" * 60_000)
    for link in soup("a"):
        link.replace_with(link.get_url())
    assert len(set(soup.strings)) == 1


@pytest.mark.parametrize(
    "detach",
    [
        copy.copy,
        lambda div: div.extract(),
        lambda div: div.replace_with("gone"),
        lambda div: (div.parent.clear(), div)[1],
        lambda div: pickle.loads(pickle.dumps(div)),
        lambda div: copy.copy(div.extract().a),
        lambda div: div.h2.get_section(),
        lambda div: copy.copy(div.h2.get_section()).a.extract(),
    ],
)
@pytest.mark.parametrize("base", ["", "s/"])
def test_tags_that_leave_keep_their_base(html_builder, detach, base):
    head = f"<base href={base}>" if base else ""
    soup = parse(f"{head}<p>a</p><main><div><h2>A</h2><a href=x>x</a></div></main>", html_builder)
    assert detach(soup.div).get_links() == [f"https://e.test/a/{base}x"]


def test_a_copied_soup_has_its_own_base():
    soup = parse("<base href=s/><a href=x>")
    assert soup.a.get_url() == copy.copy(soup.html).a.get_url() == "https://e.test/a/s/x"
    twin = copy.copy(soup)
    twin.base["href"] = "/t/"
    assert (soup.a.get_url(), twin.a.get_url()) == ("https://e.test/a/s/x", "https://e.test/t/x")


def test_a_moved_tag_takes_its_new_pages_base_if_there_is_one():
    for address, expected in [
        ("https://o.test/", "https://o.test/x"),
        (None, "https://e.test/a/x"),
    ]:
        other = parse("<p></p>", base_url=address)
        other.p.append(parse("<a href=x>").a)
        assert other.get_links() == [other.a.get_url()] == [expected]


def test_xml_base():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="f/"><base href="/no/"/>
        <entry xml:base="e/"><link xml:base="l/" href="1"/></entry><link> 2 </link></feed>"""
    soup = parse(feed, "xml")
    assert soup.get_links() == ["https://e.test/a/f/e/l/1", "https://e.test/a/f/2"]
    soup.entry["xml:base"] = "g/"
    assert copy.copy(soup.link).get_url() == "https://e.test/a/f/g/l/1"
    entry = soup.entry.extract()
    entry.make_links_absolute()
    assert entry.link["href"] == "https://e.test/a/f/g/l/1"
    assert parse('<p xml:base="/no/"><a href=x>').a.get_url() == "https://e.test/a/x"


def test_depth():
    soup = parse("<d>" * 3000 + '<a href="x"/>' + "</d>" * 3000, "xml")
    assert soup.a.get_url() == "https://e.test/a/x"
    soup.d["xml:base"] = "/d/"
    assert soup.a.get_url() == "https://e.test/d/x"


@pytest.mark.parametrize("depth", [0, 60])
def test_loops_that_edit_are_linear(is_linear, depth):
    def make(size):
        return parse(
            "<base href=/b/>" + "<div>" * depth + "<p><a href=x></a><img src=y></p>" * size
        )

    def edit(soup):
        for p in soup("p"):
            p.a["href"] = p.a.get_url()
            p.img.replace_with(soup.new_tag("a", href=p.img.get_url() + "z"))
            links = ["https://e.test/b/x", "https://e.test/b/yz"]
            assert p.get_links() == p.extract().get_links() == links

    assert is_linear(make, edit)
    assert not is_linear(make, lambda soup: [soup.get_links() for _ in soup("p")[::10]])


def test_an_empty_action_is_the_page(html_builder):
    markup = '<base href=/b/><form action=""><button formaction=" "></button></form><a href=""></a>'
    soup = parse(markup, html_builder, base_url="https://e.test/in?next=1")
    assert soup.form.get_url("action") == "https://e.test/in?next=1"
    assert soup.button.extract().get_url("formaction") == "https://e.test/in?next=1"
    assert soup.a.get_url() == "https://e.test/b/"
    assert parse(markup, html_builder, base_url=None).form.get_url("action") == ""


def test_an_image_gives_the_address_that_markdown_shows(html_builder):
    soup = parse('<img alt=A src="data:," data-src="/real.jpg">', html_builder, base_url=None)
    assert soup.to_markdown() == f"![A]({soup.img.get_url()})" == "![A](/real.jpg)"
    assert soup.img.get_url("src") == "data:,"


@pytest.mark.filterwarnings("ignore::tureen.XMLParsedAsHTMLWarning")
def test_sitemaps(builder):
    sitemap = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:i"
        xmlns:xhtml="http://www.w3.org/1999/xhtml"><url><loc>
        https://e.test/1?a=1&amp;b=2 </loc><image:image><image:loc>no.png</image:loc></image:image>
        <xhtml:link rel="alternate" href="/no"/></url><url><loc></loc></url>
        <url><loc>/2</loc></url></urlset>"""
    soup = parse(sitemap, builder)
    assert soup.get_links() == ["https://e.test/1?a=1&b=2", "https://e.test/2"]
    assert soup.url.extract().get_links() == ["https://e.test/1?a=1&b=2"]
    index = "<sitemapindex><sitemap><loc>s.xml</loc></sitemap><loc>Paris</loc></sitemapindex>"
    assert parse(index, builder).get_links() == ["https://e.test/a/s.xml"]
    assert len(parse("<loc>x</loc>", builder).get_links()) == (builder == "lxml-xml")


@pytest.mark.parametrize(
    "markup",
    [
        '<img alt=A src="#" data-src="real.jpg" data-id="x/y">',
        '<img alt=A src="blank.gif" data-original-set="small.jpg 1x, real.jpg 2x">',
        '<picture><source data-srcset="real.jpg"><img alt=A></picture>',
        '<img alt=A src="blank.gif"><noscript><img src="real.jpg"></noscript>',
    ],
)
def test_a_lazy_image_is_made_absolute(html_builder, markup):
    soup = parse(f"<p>{markup}</p>", html_builder)
    assert soup.img.get_url() == "https://e.test/a/real.jpg"
    soup.make_links_absolute()
    assert soup.to_markdown() == "![A](https://e.test/a/real.jpg)"
    assert soup.img.get("data-id") in (None, "x/y")
