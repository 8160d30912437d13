import pytest

from tureen import BeautifulSoup

DOT = "data:image/gif;base64,R0lGOD"
REAL = [
    "<img src=/real.jpg data-src=/other.jpg srcset='/big.jpg 2x'>",
    "<img data-original=/real.jpg>",
    "<img src=/none.gif file=/real.jpg>",
    f"<img src='{DOT}' data-lazy=true data-lazy-src=/real.jpg>",
    "<img src=/img/1x1.trans.gif data-src=/real.jpg>",
    "<img src=/img/placeholder-wide.png?v=2 data-src=/real.jpg>",
    "<img src=/blank-f2c33.png data-src=/real.jpg>",
    "<img src=/real_blur.jpg data-src=/real.jpg>",
    "<img class=lazyload src=/e151e5.png data-src=/real.jpg>",
    "<img class=lazyload src=/real.jpg srcset='/big.jpg 2x'>",
    "<img src=/real.jpg><noscript><img src=/other.jpg></noscript>",
    "<img src='' data-src-medium=/real.jpg data-fallback-src=/other.jpg>",
    "<img srcset='/s,1.jpg 480w,/real.jpg 960w, /m.jpg 600w'>",
    f"<img src=blank.gif srcset='{DOT}' data-srcset='/s.jpg, /real.jpg 2x'>",
    "<picture><source srcset=/real.jpg><source srcset=/other.jpg><img></picture>",
    f"<picture><source data-srcset=/real.jpg><img src='{DOT}'></picture>",
    f"<img src='{DOT}'> <noscript><img src=/real.jpg></noscript>",
    "<noscript><img src=/real.jpg alt=''></noscript><img>",
    "<span><img></span><noscript><picture><img src=/real.jpg></picture></noscript>",
    "<picture><noscript><img src=/real.jpg></noscript></picture>",
    "<amp-img src=/real.jpg><noscript><img src=/real.jpg alt=a></noscript></amp-img>",
]


@pytest.mark.parametrize("markup", REAL)
def test_an_image_has_its_real_address_once(html_builder, markup):
    soup = BeautifulSoup(f"<div>{markup}</div>", html_builder, base_url="https://e.test/")
    assert soup.to_markdown() == "![](/real.jpg)"
    image = soup.select_one("div img:not(noscript img), amp-img") or soup.img
    assert image.to_markdown() == "![](/real.jpg)"
    assert image.get_url() == "https://e.test/real.jpg"
    soup.make_links_absolute()
    assert soup.to_markdown() == "![](https://e.test/real.jpg)"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("""<img data-src='{"default":"/a.jpg"}'>""", "![](/a.jpg)"),
        ("<img src=/spacer.gif>", "![](/spacer.gif)"),
        ("<img src=/grey-heron.jpg srcset='/b.jpg 2x'>", "![](/grey-heron.jpg)"),
        ("<img alt=a> words <noscript><img src=/b.jpg></noscript>", "![a]() words"),
        ("<img alt=a><noscript><img src=/count width=1 height=1></noscript>", "![a]()"),
        ("<img><noscript><img src=/a.jpg></noscript><img alt=b>", "![](/a.jpg)![b]()"),
    ],
)
def test_an_image_has_only_an_address_of_its_own(html_builder, markup, expected):
    assert BeautifulSoup(f"<div>{markup}</div>", html_builder).to_markdown() == expected


def test_a_named_attribute_is_read_literally(html_builder):
    soup = BeautifulSoup("<img src=/blank.gif data-src=/real.jpg>", html_builder)
    assert (soup.img.get_url(), soup.img.get_url("src")) == ("/real.jpg", "/blank.gif")


def test_a_template_of_an_address_gets_its_largest_width(html_builder):
    soup = BeautifulSoup("<img data-src=/a_{width}x.jpg data-widths='[180, 720]'>", html_builder)
    assert (soup.img.get_url(), soup.to_markdown()) == ("/a_720x.jpg", "![](/a_720x.jpg)")
