"""Documents saved as people really save them give the same results as clean ones."""

import re

import pytest

from tureen import BeautifulSoup, iterparse

PAGE = """<!DOCTYPE html>
<html>
<head>
<meta charset="{label}">
<title>Soupes d’été</title>
</head>
<body>
<h1 class="main
wide">Crème brûlée à 7 €</h1>
<p>Un potage très
apprécié, <a
href="/recettes?a=1&amp;b=2">déjà servi</a>.<br>À bientôt<wbr>!</p>
<pre>un
  deux</pre>
<script>if (a < b) write("<i>")</script>
<table>
<tr><th>Soupe</th><th>Prix</th></tr>
<tr><td>Velouté</td><td>8 €</td></tr>
</table>
<form action="/go"><textarea name="note">un
deux</textarea><input name="plat" value="bouillon"></form>
</body>
</html>
"""

FEED = """<?xml version="1.0" encoding="{label}"?>
<feed xmlns:dc="urn:dc">
<entry note="un
deux"><dc:title>Crème brûlée à 7 €</dc:title><body><![CDATA[très
apprécié]]></body></entry>
<entry><dc:title>Soupes d’été</dc:title></entry>
</feed>
"""


def upper_case(text):
    return re.sub(r"</?\w+|\b(?:class|href|charset|name)=", lambda found: found[0].upper(), text)


def unlabelled(text):
    return re.sub(r'<meta charset=.*\n| encoding=".*"', "", text)


CHANGES = {
    "as it is": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines on top": lambda text: "\r\n \n" + text,
    "no label": unlabelled,
    "a stale label": lambda text: re.sub('(charset|encoding)=".*"', r'\1="utf-8"', text),
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "windows-1252"]


def saved(template, encoding, change=str):
    return change(template.format(label=encoding.removesuffix("-sig"))).encode(encoding)


def page_results(data, features):
    soup = BeautifulSoup(data, features, base_url="https://example.com/")
    return {
        "title": soup.title.string,
        "tags": [tag.name for tag in soup.body.find_all()],
        "classes": soup.select_one("h1.wide")["class"],
        "link": soup.a.get_url(),
        "text": soup.to_text(),
        "markdown": soup.to_markdown(),
        "records": soup.table.to_records(),
        "path": soup.select_xpath("string(//td[1])"),
        "script": soup.script.string,
        "is damaged": soup.contains_replacement_characters,
    }


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("change", [*CHANGES.values(), upper_case], ids=[*CHANGES, "upper case"])
def test_pages(html_builder, encoding, change):
    expected = page_results(PAGE.format(label="utf-8"), html_builder)
    assert expected["title"] == "Soupes d’été"
    if change is upper_case:
        expected["script"] = expected["script"].replace("<i>", "<I>")
    data = saved(PAGE, encoding, change)
    assert page_results(data, html_builder) == expected
    if html_builder in ("lxml", "html.parser"):
        [table] = iterparse(data, "table", html_builder)
        assert table.to_records() == expected["records"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_feeds(encoding, change):
    clean = BeautifulSoup(FEED.format(label="utf-8"), "xml")
    data = saved(FEED, encoding, change)
    assert str(BeautifulSoup(data, "xml")) == str(clean)
    assert list(iterparse(data, "entry")) == clean("entry")


@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_text_that_still_has_its_byte_order_mark(builder, change):
    text = change((FEED if builder == "lxml-xml" else PAGE).format(label="utf-8"))
    assert str(BeautifulSoup("\ufeff" + text, builder)) == str(BeautifulSoup(text, builder))
