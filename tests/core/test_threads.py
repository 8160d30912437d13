import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tureen import BeautifulSoup

THREADS = 4


@pytest.fixture
def together():
    """Run a function in several threads that start at once and switch very often."""

    def run(work):
        barrier = threading.Barrier(THREADS)
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(lambda n: (barrier.wait(), work(n))[1], range(THREADS)))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield run
    sys.setswitchinterval(interval)


def page(number):
    return "<div>" + f'<p class="a b">{number}<b>x</b></p>\n' * 100 + "</div>"


def test_parsing_at_once(builder, together):
    results = together(lambda n: {str(BeautifulSoup(page(n), builder).div) for _ in range(5)})
    assert results == [{page(n)} for n in range(THREADS)]


def test_reading_one_soup_at_once(builder, together):
    def read(soup):
        objects = [(p, p.attrs, p["class"], p.contents, p.b.string, p.parent) for p in soup("p")]
        return [list(map(id, each)) for each in objects], str(soup.div), len(soup.select("p > b"))

    for _ in range(5):
        soup = BeautifulSoup(page(0), builder)
        results = together(lambda _, soup=soup: read(soup))
        assert results == [(read(soup)[0], page(0), 100)] * THREADS


def test_reading_an_attribute_while_another_thread_asks_for_all(builder, together):
    def read(tags, number):
        return all(tag.attrs if number % 2 else tag.has_attr("id") and tag["id"] for tag in tags)

    for _ in range(10):
        tags = BeautifulSoup("<p>" + '<b id="x"></b>' * 1000 + "</p>", builder)("b")
        assert all(together(lambda number, tags=tags: read(tags, number)))
