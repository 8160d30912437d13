"""Real HTTP libraries fetch from a server on this machine."""

import asyncio
import codecs
import gzip
import http.client
import json
import subprocess
import sys
import threading
import urllib.error
import urllib.request
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import MagicMock

import aiohttp
import httpx
import pytest
import requests
import urllib3

import tureen
from tureen import BeautifulSoup

FRENCH, RUSSIAN = "Crème brûlée", "Щи"


def page(text, encoding="utf-8", head=""):
    return f'<html>{head}<body><a href="next">{text}</a></body></html>'.encode(encoding)


def typed(parameters):
    return [("Content-Type", f"text/html{parameters}")]


KOI8 = page(RUSSIAN, "koi8-r")
#: Each path's headers, body and text.
PAGES = {
    "no-type": ([], page(FRENCH), FRENCH),
    "no-charset": (typed(""), page(FRENCH), FRENCH),
    "empty-charset": (typed("; charset="), page(FRENCH), FRENCH),
    "utf-8": (typed("; charset=UTF-8"), page(FRENCH), FRENCH),
    "stated": (typed("; charset=koi8-r"), KOI8, RUSSIAN),
    "quoted": (typed(';CHARSET="KOI8-R"; x=y'), KOI8, RUSSIAN),
    "apostrophes": (typed("; charset = 'koi8-r'"), KOI8, RUSSIAN),
    "decoy": (typed('; x="; charset=cp1251"; charset=koi8-r'), KOI8, RUSSIAN),
    "twice": (typed("; charset=koi8-r") * 2, KOI8, RUSSIAN),
    "over-meta": (
        typed("; charset=koi8-r"), page(RUSSIAN, "koi8-r", '<meta charset="cp1251"/>'), RUSSIAN,
    ),
    "utf-8-over-meta": (
        typed("; charset=utf-8"), page(RUSSIAN, "utf-8", '<meta charset="cp1251"/>'), RUSSIAN,
    ),
    "not-latin-1": (typed("; charset=ISO-8859-1"), page(FRENCH), FRENCH),
    "not-utf-8": (typed("; charset=utf-8"), page(FRENCH, "cp1252"), FRENCH),
    "not-utf-16": (typed("; charset=utf-16"), page(FRENCH), FRENCH),
    "unknown": (typed("; charset=none"), page(FRENCH), FRENCH),
    "no-text-codec": (typed("; charset=base64"), page(FRENCH), FRENCH),
    "mark": (typed("; charset=koi8-r"), codecs.BOM_UTF8 + page(RUSSIAN), RUSSIAN),
    "wide-mark": (typed("; charset=utf-8"), page(RUSSIAN, "utf-16"), RUSSIAN),
    "gzip": ([("Content-Encoding", "gzip")], gzip.compress(page(FRENCH)), FRENCH),
    "deflate": ([("Content-Encoding", "deflate")], zlib.compress(page(FRENCH)), FRENCH),
    "raw": ([("Content-Encoding", "deflate")], zlib.compress(page(FRENCH), wbits=-15), FRENCH),
}  # fmt: skip


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        folder, name = self.path.split("/")[1:]
        headers, body, _ = PAGES[name]
        self.send_response({"moved": 302, "missing": 404}.get(folder, 200))
        if folder == "moved":
            headers, body = [("Location", f"/pages/{name}")], b""
        for header in [*headers, ("Content-Length", len(body) + (folder == "cut"))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def client(site):
    with httpx.Client(follow_redirects=True) as client:
        yield client


@pytest.fixture(params=["requests", "requests stream", "httpx", "httpx stream", "urllib"])
def get(request, client):
    return {
        "requests": requests.get,
        "requests stream": lambda url: requests.get(url, stream=True),
        "httpx": client.get,
        "httpx stream": lambda url: client.send(client.build_request("GET", url), stream=True),
        "urllib": urllib.request.urlopen,
    }[request.param]


def test_text_and_final_address(site, get, builder):
    for name, (_, _, text) in PAGES.items():
        link = BeautifulSoup(get(f"{site}/moved/{name}"), builder).a
        assert (name, link.string, link.get_url()) == (name, text, f"{site}/pages/next")


SPIDER = """
import json, sys, scrapy, scrapy.crawler, tureen

class Spider(scrapy.Spider):
    name, start_urls = "pages", sys.argv[1:]

    def parse(self, response):
        link = tureen.BeautifulSoup(response, "lxml").a
        print(json.dumps([response.url.rpartition("/")[2], [link.string, link.get_url()]]))

process = scrapy.crawler.CrawlerProcess({"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False})
process.crawl(Spider)
process.start()
"""


def test_in_a_scrapy_spider(site):
    urls = [f"{site}/moved/{name}" for name in PAGES]
    lines = subprocess.check_output([sys.executable, "-c", SPIDER, *urls]).splitlines()
    expected = {name: [text, f"{site}/pages/next"] for name, (_, _, text) in PAGES.items()}
    assert dict(map(json.loads, lines)) == expected


def test_explicit_arguments_win(site, get):
    base = httpx.URL("https://example.org/a/")
    soup = BeautifulSoup(get(f"{site}/pages/stated"), "lxml", from_encoding="cp1251", base_url=base)
    assert soup.a.string == RUSSIAN.encode("koi8-r").decode("cp1251")
    assert soup.a.get_url() == "https://example.org/a/next"


def test_a_fragment_from_a_response(site, get):
    link = tureen.parse_fragment(get(f"{site}/moved/stated")).a
    assert (link.string, link.get_url()) == (RUSSIAN, f"{site}/pages/next")


def test_a_header_outranks_an_xml_declaration_with_no_fault():
    body = f'<?xml version="1.0" encoding="utf-8"?><a>{RUSSIAN}</a>'.encode("koi8-r")
    response = httpx.Response(200, headers=typed("; charset=koi8-r"), content=body)
    assert BeautifulSoup(response, "xml", on_error="raise").a.string == RUSSIAN


def test_links_do_not_inherit_a_password(site, client):
    url = site.replace("//", "//cook:secret@") + "/pages/utf-8"
    for response in (requests.get(url), client.get(url)):
        assert BeautifulSoup(response, "lxml").get_links() == [f"{site}/pages/next"]


def test_an_error_page(site):
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(f"{site}/missing/stated")
    assert BeautifulSoup(caught.value, "lxml").a.string == RUSSIAN


def test_urllib3_which_has_read_its_body_already(site):
    assert BeautifulSoup(urllib3.request("GET", f"{site}/pages/stated"), "lxml").a.string == RUSSIAN


def test_the_mocks_that_programs_are_tested_with():
    for mock in (MagicMock(content=page(FRENCH)), MagicMock(**{"read.return_value": page(FRENCH)})):
        link = BeautifulSoup(mock, "lxml").a
        assert (link.string, link.get_url()) == (FRENCH, "next")


def test_a_cut_download_is_an_error(site):
    with pytest.raises(http.client.IncompleteRead):
        BeautifulSoup(urllib.request.urlopen(f"{site}/cut/utf-8"), "lxml")


def test_async_responses(site):
    url = f"{site}/pages/stated"

    async def main():
        async with httpx.AsyncClient() as client, aiohttp.ClientSession() as session:
            assert BeautifulSoup(await client.get(url), "lxml").a.string == RUSSIAN
            async with client.stream("GET", url) as response:
                with pytest.raises(TypeError, match=r"await response\.aread\(\)"):
                    BeautifulSoup(response, "lxml")
                await response.aread()
                assert BeautifulSoup(response, "lxml").a.string == RUSSIAN
            async with session.get(url) as response:
                with pytest.raises(TypeError, match=r"await response\.read\(\)"):
                    BeautifulSoup(response, "lxml")
            async with client.stream("GET", f"{site}/pages/gzip") as response:
                links = tureen.aiterparse(response.aiter_bytes(), "a", base_url=response.url)
                found = [(a.string, a.get_url()) async for a in links]
                assert found == [(FRENCH, f"{site}/pages/next")]

    asyncio.run(main())


def test_no_http_library_is_imported():
    code = (
        "import sys, tureen; tureen.BeautifulSoup(bytearray(b'<p>'), 'lxml'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"requests", "httpx", "scrapy", "urllib.request", "http.client"}.isdisjoint(modules)
