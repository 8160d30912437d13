"""Every other feature beside Beautiful Soup, on generated inputs and on the pages."""

import copy
import pickle
import re
import sys

import bs4

import tureen
from benchmarks.timing import Disagreement, ms, print_table, race, times

SNIPPET = (
    '<div class="card"><a href="/item/42">Leek &amp; potato</a> <span class="p">4.50</span></div>'
)


def table_page(rows):
    cells = '<td class="n">{0}</td><td><a href="/{0}">item {0}</a></td><td><b>x</b> y</td>'
    body = "".join(f"<tr id='r{n}'>{cells.format(n)}</tr>\n" for n in range(rows))
    return f"<html><head><title>t</title></head><body><table>{body}</table></body></html>".encode()


def xml_record(n):
    return (
        f'<entry id="{n}"><title>Entry number {n} &amp; more</title>'
        f'<link href="https://example.org/entries/{n}"/><updated>2026-01-02T03:04:05Z</updated>'
        f"<author><name>Kitchen {n % 97}</name></author><summary>A bowl of crème de légumes, "
        "served warm with a slice of bread and a little olive oil.</summary></entry>\n"
    )


def xml_feed(records):
    body = "".join(map(xml_record, range(records)))
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{body}</feed>'.encode()


def siblings_of(node):
    while node is not None:
        yield node
        node = node.next_sibling


def visit_ten_times(soup):
    return [
        sum(1 for node in soup.descendants if node.name and node.parent.name) for _ in range(10)
    ]


def read_everything_ten_times(soup):
    tags = soup.find_all(True)
    return [
        sum(
            len(t.attrs) + len(t.contents) + (t.next_sibling is None) + (t.string is None)
            for t in tags
        )
        for _ in range(10)
    ]


def dump(node):
    if node.name is None:
        return str(node)
    return node.name, dict(node.attrs), [dump(child) for child in node.children]


def distinct_links(soup):
    seen = []
    for link in soup.find_all("a"):
        if link not in seen:
            seen.append(link)
    return len(seen)


def edit_every_node(soup):
    for node in list(soup.descendants):
        if node.name:
            node["data-seen"] = "1"
            node.append("!")
        else:
            node.replace_with(node.upper())
    return str(soup)


def edit_and_search(soup):
    for row in soup.find_all("tr"):
        row.find("b").unwrap()
        row.a.find_next("td").insert_before(soup.new_tag("td"))
        row.find_previous_sibling("tr")
        soup.find("title")
    return str(soup)


def remove_every_row(soup):
    return len([row.extract() for row in soup.find_all("tr")])


def build_from_nothing(library):
    soup = library.BeautifulSoup("", "xml")
    root = soup.append(soup.new_tag("list"))
    for n in range(10_000):
        root.append(soup.new_tag("item", id=str(n), string="text"))
    return soup


def build_sitemap(library):
    soup = library.BeautifulSoup("", "xml")
    root = soup.new_tag("urlset", xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")
    soup.append(root)
    for n in range(5000):
        url = soup.new_tag("url")
        for name, text in [("loc", f"https://example.org/{n}"), ("lastmod", "2026-01-02")]:
            field = soup.new_tag(name)
            field.string = text
            url.append(field)
        root.append(url)
    return str(soup)


def look_around_links(soup):
    around = [
        (a.find_parent("div"), a.find_next_sibling(), a.find_previous("h2")) for a in soup("a")
    ]
    return [[tag and tag.name for tag in tags] for tags in around]


def replace_strings(soup):
    for string in soup.find_all(string=True):
        string.replace_with(string.upper())
    return soup.get_text()


def search_ten_times(soup):
    return [(len(soup.find_all(["b", "item"])), len(soup.get_text())) for _ in range(5)]


def build_then_search(library):
    return search_ten_times(build_from_nothing(library))


def edit_then_search(soup):
    for tag in soup.find_all(True):
        tag.append("!")
    return search_ten_times(soup)


def pickled(soup):
    return len(pickle.loads(pickle.dumps(soup)).find_all(True))


def cases(pages):
    """Each case is a function of the library."""
    table, big, feed = table_page(5000), table_page(100_000), xml_feed(20_000)

    def on(markup, job, parser="lxml"):
        return lambda library: job(library.BeautifulSoup(markup, parser))

    def on_pages(job):
        return lambda library: [job(library.BeautifulSoup(page, "lxml")) for page in pages]

    def snippets(markup, parser):
        return lambda library: [
            library.BeautifulSoup(markup, parser).a["href"] for _ in range(10_000)
        ]

    def in_rows(search):
        return on(table, lambda soup: [search(row) for row in soup.find_all("tr")])

    def links_only(library):
        only = library.SoupStrainer("a")
        return [len(library.BeautifulSoup(page, "lxml", parse_only=only)("a")) for page in pages]

    def printed(formatter):
        return on(table, lambda soup: soup.decode(formatter=formatter))

    return {
        "10,000 snippets, str": snippets(SNIPPET, "lxml"),
        "10,000 snippets, bytes": snippets(SNIPPET.encode(), "lxml"),
        "10,000 snippets, html.parser": snippets(SNIPPET, "html.parser"),
        "10,000 snippets, XML": snippets(SNIPPET, "xml"),
        "10 MB page, links": on(big, lambda soup: [a["href"] for a in soup.find_all("a")]),
        "6 MB XML, parse": on(feed, lambda soup: soup.find("no-such-tag"), "xml"),
        "6 MB XML, a field of each": on(feed, lambda s: [e.title.text for e in s("entry")], "xml"),
        "6 MB XML, print": on(feed, str, "xml"),
        "find in each row": in_rows(lambda row: row.find("td", class_="n").string.strip()),
        "find_all in each row": in_rows(lambda row: [td.text for td in row.find_all("td")]),
        "select_one in each row": in_rows(lambda row: row.select_one("td > a")["href"]),
        "early find, 10,000 times": on(table, lambda s: [s.find("td").name for _ in range(10_000)]),
        "early select_one, 10,000 times": on(
            table, lambda s: [s.select_one("tr td").name for _ in range(10_000)]
        ),
        "find_all by pattern": on_pages(lambda soup: len(soup.find_all(re.compile("^h[1-6]$")))),
        "find_all by function": on_pages(
            lambda soup: len(soup.find_all(lambda t: t.has_attr("id")))
        ),
        "find_all by string": on_pages(lambda soup: len(soup.find_all(string=re.compile("the ")))),
        "stripped_strings": on_pages(lambda soup: list(soup.stripped_strings)),
        "next_sibling chain": on(table, lambda soup: sum(1 for _ in siblings_of(soup.tr))),
        "visit every node ten times": on(table, visit_ten_times),
        "read every tag ten times": on(table, read_everything_ten_times),
        "dump each page, recursively": on_pages(lambda soup: len(dump(soup))),
        "distinct links, with `not in` a list": on_pages(distinct_links),
        "edit every node": on(table, edit_every_node),
        "edit and search in turn": on(table, edit_and_search),
        "extract every row": on(table, remove_every_row),
        "build XML from nothing": lambda library: str(build_from_nothing(library)),
        "build a sitemap": build_sitemap,
        "look around each link": on_pages(look_around_links),
        "replace every string": on_pages(replace_strings),
        "edit every tag, then search ten times": on(table, edit_then_search),
        "build XML, then search ten times": build_then_search,
        "find_previous from far away": on(
            table, lambda s: [b.find_previous("title").name for b in s("b")[::100]]
        ),
        "prettify": on(table, lambda soup: soup.prettify()),
        'formatter="html"': printed("html"),
        'formatter="html5"': printed("html5"),
        "formatter=None": printed(None),
        "formatter=function": printed(str.upper),
        "str of each row": in_rows(str),
        "copy": on(table, lambda soup: len(copy.copy(soup).find_all("a"))),
        "pickle": on(table, pickled),
        "parse_only": links_only,
    }


def run(pages, only=""):
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
    rows = []
    for name, case in cases(pages).items():
        if re.search(only, name):
            rivals = {"bs4": lambda case=case: case(bs4), "tureen": lambda case=case: case(tureen)}
            best, results = race(rivals, rounds=3)
            if results["bs4"] != results["tureen"]:
                raise Disagreement(name)
            rows.append(
                [name, ms(best["bs4"]), ms(best["tureen"]), times(best["bs4"] / best["tureen"])]
            )
    header = ["job", "Beautiful Soup", "tureen", "times as fast"]
    print_table("Other jobs, parse included, in CPU milliseconds", header, rows)
