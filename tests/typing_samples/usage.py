"""Only type checkers read this. Each ignore marks an error that they must find."""

import copy
import re
from http.client import HTTPResponse
from typing import Any, assert_type

import httpx
import requests
import scrapy.http

from tureen import (
    BeautifulSoup,
    Comment,
    NavigableString,
    PageElement,
    ResultSet,
    Section,
    SoupStrainer,
    Tag,
    aiterparse,
)


def accepted(soup: BeautifulSoup, tag: Tag) -> None:
    assert_type(soup.find("a"), Tag | None)
    assert_type(soup.a, Tag | None)
    assert_type(soup.find("a", string="x", class_=re.compile("y")), Tag | None)
    assert_type(soup.find(id="x"), Tag | None)
    assert_type(soup.find(string="x"), NavigableString | None)
    assert_type(soup.find(lambda each: each.name == "a"), Tag | None)
    assert_type(soup.find_all("a", href=True), ResultSet[Tag])
    assert_type(soup(["a", "b"], {"id": "x"}, limit=2), ResultSet[Tag])
    assert_type(soup.find_all(string=True), ResultSet[NavigableString])
    assert_type(soup.find_all(SoupStrainer("a")), ResultSet[Tag | NavigableString])
    assert_type(tag.find_next_sibling("p"), Tag | None)
    assert_type(tag.find_all_previous(string="x"), ResultSet[NavigableString])
    assert_type(tag.find_parent("p"), Tag | None)
    assert_type(soup.select("a"), ResultSet[Tag])
    assert_type(soup.select_one("a"), Tag | None)
    assert_type(tag.name, str)
    assert_type(tag.parent, Tag | None)
    assert_type(tag.next_sibling, PageElement | None)
    assert_type(tag.string, NavigableString | None)
    assert_type(tag.get_text(strip=True), str)
    assert_type(tag.to_rows(compact=True), list[list[str]])
    assert_type(tag.to_rows(cell=lambda td: len(td.contents)), list[list[int | None]])
    assert_type(tag.to_records(header=[0, 1]), list[dict[str, str]])
    assert_type(tag.to_records(cell=lambda td: td.get_url()), list[dict[str, str | None]])
    assert_type(tag.prettify(), str)
    assert_type(tag.prettify("utf-8"), bytes)
    assert_type(tag.append(soup.new_tag("b")), Tag)
    assert_type(tag.append(Comment("x")), Comment)
    assert_type(tag.append("x"), NavigableString)
    assert_type(copy.copy(tag).extract(), Tag)
    assert_type(tag.select_text("a"), str)
    assert_type(tag.select_text("a", default=None), str | None)
    assert_type(tag.select_attr("a", "href"), str)
    assert_type(tag.select_attr("a", "href", default=0), str | int)
    assert_type(tag.select_attr("a", "class"), str | list[str])
    assert_type(tag.select_attr("a", "rel", None), str | list[str] | None)
    assert_type(tag.select_url("a"), str)
    assert_type(tag.select_url("a", default=None), str | None)
    assert_type(tag.get_sections(), list[Section])
    for headings, content in tag.get_sections():
        assert_type(headings, tuple[str, ...])
        assert_type(content, BeautifulSoup)
    assert_type(tag.get_json("a"), dict[str, Any] | list[Any] | str | int | float | bool | None)
    assert_type(tag.get_microdata(), list[dict[str, Any]])
    assert_type(tag.to_dict(lists=["a"]), dict[str, Any])
    tag.string = tag.name = "b"
    tag["checked"] = True
    tag.contents = [tag, "text"]
    print(tag["href"].startswith("/"), [a.get("href") for a in soup("a")])
    with open("page.html", "rb") as file:
        BeautifulSoup(file, "lxml", parse_only=SoupStrainer("a"))


async def responses(
    plain: requests.Response,
    modern: httpx.Response,
    crawled: scrapy.http.Response,
    own: HTTPResponse,
) -> None:
    BeautifulSoup(plain, "lxml")
    BeautifulSoup(modern, "lxml", base_url=modern.url)
    BeautifulSoup(crawled, "lxml")
    BeautifulSoup(own, "lxml")
    async for record in aiterparse(modern.aiter_bytes(), "item", base_url=modern.url):
        assert_type(record, Tag)
    BeautifulSoup(requests.Request(), "lxml")  # type: ignore[arg-type]
    BeautifulSoup(plain, "lxml", base_url=plain)  # type: ignore[arg-type]
    aiterparse(modern.iter_bytes(), "item")  # type: ignore[arg-type]


def refused(soup: BeautifulSoup, tag: Tag) -> None:
    soup.find("a").get_text()  # type: ignore[union-attr]
    soup.select_one("a")["href"]  # type: ignore[index]
    soup.find_all("a").get_text()  # type: ignore[attr-defined]
    soup.find_all(string=True)[0].has_attr("id")  # type: ignore[attr-defined]
    tag.to_records(header=1.5)  # type: ignore[call-overload]
    tag.append(5)  # type: ignore[call-overload]
    tag.get_text(strip="yes")  # type: ignore[arg-type]
    tag.select_text("a", default=None).strip()  # type: ignore[union-attr]
    tag.select_attr("a", "href").append("x")  # type: ignore[attr-defined]
    tag.select_attr("a", "class").split()  # type: ignore[union-attr]
    tag.select_url("a", default=None).strip()  # type: ignore[union-attr]
    tag.select_url("a", None)  # type: ignore[call-overload]
    tag.get_sections()[0].content.split()  # type: ignore[misc]
    tag.get_json().keys()  # type: ignore[union-attr]
    tag.get_json(1)  # type: ignore[arg-type]
    tag.get_microdata()["@type"]  # type: ignore[call-overload]
    tag.to_dict(lists=[1])  # type: ignore[list-item]
    BeautifulSoup(5, "lxml")  # type: ignore[arg-type]
