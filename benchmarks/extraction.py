"""The one-call extraction methods, beside the tools that people use for the same jobs."""

import io
from contextlib import suppress

import bs4
import lxml.html
import pandas
from markdownify import MarkdownConverter

from benchmarks.timing import Disagreement, ms, print_table, race, times
from benchmarks.wide import table_page
from tureen import BeautifulSoup

BASE = "https://example.org/a/"
SCRAPING_PATHS = [
    "string(//title)",
    "//h1//text()",
    "//meta[@property='og:title']/@content",
    "//meta[@name='description']/@content",
    "//link[@rel='canonical']/@href",
    "//a/@href",
    "//img/@src",
    "//div[contains(@class, 'content')]//p/text()",
    "//time/@datetime",
    "//ul/li/a/text()",
]


def read_html(page):
    with suppress(ValueError):  # It has no tables.
        return pandas.read_html(io.BytesIO(page), flavor="lxml")
    return []


def lxml_links(page):
    root = lxml.html.document_fromstring(page)
    root.make_links_absolute(BASE, handle_failures="ignore")
    return root.xpath("//a/@href")


def cases(pages, table_pages):
    """Each case is the rival's name, its function, ours, the input, and whether they must agree."""

    def ours(job):
        return lambda page: job(BeautifulSoup(page, "lxml", base_url=BASE))

    def theirs(job):
        return lambda page: job(bs4.BeautifulSoup(page, "lxml"))

    def raw(job):
        return lambda page: job(lxml.html.document_fromstring(page))

    markdownify, big_table = MarkdownConverter().convert_soup, [table_page(10_000)]
    return {
        "to_markdown": (
            "markdownify",
            theirs(markdownify),
            ours(lambda s: s.to_markdown()),
            pages,
            False,
        ),
        "to_text": (
            "bs4 get_text",
            theirs(lambda s: s.get_text()),
            ours(lambda s: s.to_text()),
            pages,
            False,
        ),
        "to_rows, every table": (
            "pandas.read_html",
            read_html,
            ours(lambda s: [t.to_rows() for t in s("table")]),
            table_pages,
            False,
        ),
        "to_records, 10,000 rows": (
            "pandas.read_html",
            lambda p: len(read_html(p)[0]),
            ours(lambda s: len(s.to_records())),
            big_table,
            True,
        ),
        "get_links": ("raw lxml", lxml_links, ours(lambda s: s.get_links()), pages, False),
        "get_meta and get_json_ld": (
            "bs4 find_all",
            theirs(lambda s: len(s(["meta", "script"]))),
            ours(lambda s: (s.get_meta(), s.get_json_ld())),
            pages,
            False,
        ),
        "select_xpath": (
            "raw lxml",
            raw(lambda root: root.xpath("count(//p//a)")),
            ours(lambda s: s.select_xpath("count(//p//a)")),
            pages,
            False,
        ),
        "select_xpath, ten paths": (
            "raw lxml",
            raw(lambda root: [len(root.xpath(path)) for path in SCRAPING_PATHS]),
            ours(lambda s: [len(s.select_xpath(path)) for path in SCRAPING_PATHS]),
            pages,
            False,
        ),
        "select_xpath in each row": (
            "raw lxml",
            raw(lambda root: [r.xpath("td/a/@href") for r in root.iter("tr")]),
            ours(lambda s: [r.select_xpath("td/a/@href") for r in s("tr")]),
            big_table,
            True,
        ),
    }


def run(pages, table_pages):
    compare("Extraction", cases(pages, table_pages))


def compare(title, jobs):
    rows = []
    for name, (rival, theirs, ours, inputs, must_agree) in jobs.items():
        rivals = {
            "theirs": lambda theirs=theirs, inputs=inputs: list(map(theirs, inputs)),
            "ours": lambda ours=ours, inputs=inputs: list(map(ours, inputs)),
        }
        best, results = race(rivals, rounds=5)
        if must_agree and results["ours"] != results["theirs"]:
            raise Disagreement(name)
        ratio = best["theirs"] / best["ours"]
        rows.append([name, rival, ms(best["theirs"]), ms(best["ours"]), times(ratio)])
    header = ["job", "rival", "rival's time", "tureen's time", "times as fast"]
    print_table(f"{title}, from bytes, in CPU milliseconds", header, rows)
