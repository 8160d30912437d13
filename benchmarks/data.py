"""Microdata, dicts, JSON and sections, beside the tools that people use for the same jobs."""

import json
import re

import bs4
import xmltodict
from extruct.w3cmicrodata import MicrodataExtractor

from benchmarks.extraction import BASE, compare
from tureen import BeautifulSoup


def catalogue(count):
    record = (
        '<book id="b{0}"><title lang="en">Soups, volume {0}</title><price>{0}.50</price>\n'
        "<author><name>Cook {0}</name></author><tag>food</tag><tag>hot</tag></book>\n"
    )
    return f"<catalogue>{''.join(map(record.format, range(count)))}</catalogue>".encode()


def app_page(count):
    state = {"soups": [{"id": n, "name": f"Soup {n}", "tags": ["hot"]} for n in range(count)]}
    return f"<p>Loading<script>window.state = {json.dumps(state)};</script>".encode()


def by_pattern(page):
    code = bs4.BeautifulSoup(page, "lxml").script.string
    return json.loads(re.search(r"window\.state = (.*);", code)[1])


def cases(pages, xml_files):
    def ours(job, builder="lxml"):
        return lambda page: job(BeautifulSoup(page, builder, base_url=BASE))

    def extruct(page):
        return MicrodataExtractor().extract(page, BASE)

    microdata = "extruct", extruct, ours(BeautifulSoup.get_microdata)
    dicts = "xmltodict", xmltodict.parse, ours(BeautifulSoup.to_dict, "xml")
    found = {
        "get_microdata, all pages": (*microdata, pages, False),
        "get_microdata, pages with some": (
            *microdata,
            [p for p in pages if b"itemscope" in p],
            False,
        ),
        "to_dict, 10,000 records": (*dicts, [catalogue(10_000)], True),
        "to_dict, 1,000 small files": (*dicts, [catalogue(3)] * 1000, True),
        "to_dict, your files": (*dicts, xml_files, False),
        "get_json, 10,000 records": (
            "bs4, re and json",
            by_pattern,
            ours(lambda soup: soup.get_json("state")),
            [app_page(10_000)],
            True,
        ),
        "get_sections": (
            "tureen's to_text",
            ours(BeautifulSoup.to_text),
            ours(BeautifulSoup.get_sections),
            pages,
            False,
        ),
    }
    return {name: case for name, case in found.items() if case[3]}


def run(pages, xml_files):
    compare("Data", cases(pages, xml_files))
