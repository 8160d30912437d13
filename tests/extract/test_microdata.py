import pytest

from tureen import BeautifulSoup, LimitExceeded


def parse(markup, builder="lxml"):
    return BeautifulSoup(markup, builder, base_url="https://e.test/a/")


def test_items(builder):
    soup = parse(
        """<main><div itemscope="" itemtype="https://schema.org/Product" itemid="#pan">
        <h1 itemprop="name title name">Iron
           <b itemprop="kind">pan</b></h1>
        <img itemprop="image" src="1.jpg"/><img itemprop="image" data-src="/2.jpg"/>
        <div itemprop="offers" itemscope="" itemtype="urn:A urn:B">
          <span itemprop="price" content="9.50">€9½</span><link itemprop="url" href="buy"/></div>
        <p itemscope=""><i itemprop="apart">1</i></p></div><i itemprop="stray">2</i></main>""",
        builder,
    )
    offer = {"@type": ["urn:A", "urn:B"], "price": "9.50", "url": "https://e.test/a/buy"}
    product = {
        "@type": "https://schema.org/Product",
        "@id": "https://e.test/a/#pan",
        **{"name": "Iron pan", "title": "Iron pan", "kind": "pan"},
        "image": ["https://e.test/a/1.jpg", "https://e.test/2.jpg"],
        "offers": offer,
    }
    assert soup.get_microdata() == soup.div.get_microdata() == [product, {"apart": "1"}]
    assert soup.div.div.get_microdata() == [offer]
    assert soup.h1.get_microdata() == []
    soup.span["content"] = 8
    soup.div.div.append(soup.find(itemprop="stray"))
    assert soup.div.div.extract().get_microdata() == [offer | {"price": "8", "stray": "2"}]


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("<meta itemprop=p content=' a\r\nb'>", " a\nb"),
        ("<meta itemprop=p>", ""),
        ("<a itemprop=p>words</a>", ""),
        ("<a itemprop=p href=''>words</a>", "https://e.test/a/"),
        ("<object itemprop=p data=x></object>", "https://e.test/a/x"),
        ("<data itemprop=p value=1>one</data>", "1"),
        ("<time itemprop=p datetime=2020>then</time>", "2020"),
        ("<time itemprop=p>2020</time>", "2020"),
        ("<div itemprop=p><p>a<br>b</p>c<script>d</script><!--e--></div>", "a\nb\n\nc"),
        ("<b itemprop=p hidden><i style='display: none'>a</i></b>", "a"),
        ("<ul><li itemprop=p>a<li itemprop=p>b</ul>", ["a", "b"]),
        ("<template><b itemprop=p>a</b><b itemscope></b></template><b itemprop=p>b</b>", "b"),
    ],
)
def test_values(html_builder, markup, value):
    assert parse(f"<div itemscope>{markup}</div>", html_builder).get_microdata() == [{"p": value}]


def test_itemref(html_builder):
    soup = parse(
        """<p id=a><b itemprop=n>1</b></p><div itemscope itemref="c a a own none">
        <b id=own itemprop=n>2</b></div><p id=c itemprop=by itemscope><b itemprop=n>3</b></p>
        <p id=a itemprop=n>4</p>""",
        html_builder,
    )
    assert soup.get_microdata() == soup.div.get_microdata() == [{"n": ["1", "2"], "by": {"n": "3"}}]
    soup.b.string = "0"
    soup.find(id="c")["id"] = "d"
    assert soup.div.get_microdata() == [{"n": ["0", "2"]}]
    assert soup.get_microdata() == [{"n": ["0", "2"]}, {"n": "3"}]


def test_cycles(html_builder):
    ring = "<p id=a itemprop=a itemscope itemref=b></p><p id=b itemprop=b itemscope itemref=a></p>"
    assert parse(ring, html_builder).get_microdata() == [{"b": {"a": "ERROR"}}]
    soup = parse(ring + "<p itemscope itemref=a>", html_builder)
    assert soup.get_microdata() == [{"a": {"b": {"a": "ERROR"}}}]
    own = "<div id=a><p itemprop=p itemscope itemref=a><b itemprop=n>1</b></p></div>"
    assert parse(own, html_builder).get_microdata() == [{"n": "1"}]


def test_a_vast_result_is_refused():
    link = " itemscope itemref=n{1}></b>"
    level = "<p id=n{0}><b itemprop=a" + link + "<b itemprop=b" + link
    with pytest.raises(LimitExceeded, match="itemref"):
        parse("".join(level.format(n, n + 1) for n in range(60))).get_microdata()


def test_depth():
    (item,) = parse("<div itemscope itemprop=p>" * 20_000).get_microdata()
    for _ in range(19_999):
        item = item["p"]
    assert item == {}


def test_reading_each_item_is_linear(is_linear):
    def read(soup):
        for p in soup("p"):
            assert p.get_microdata() == [{"n": "1"}]

    markup = "<b id=a itemprop=n>1</b><p itemscope itemref=a></p>"
    assert is_linear(lambda size: parse(markup * size), read)
