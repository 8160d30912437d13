"""What each tag costs, as the input grows. Work that is linear levels off."""

import copy
import pickle

from benchmarks import wide
from benchmarks.timing import print_table, race
from tureen import BeautifulSoup


def flat(count):
    return "<div>" + "<p>x</p>" * count + "</div>"


def deep(count):
    return "<div>" * count + "x" + "</div>" * count


def read_in_every_way(soup):
    twin = pickle.loads(pickle.dumps(copy.copy(soup)))
    found = soup.find_all(True, string="x"), soup.select("div div, div p")
    return twin == soup, str(soup), soup.get_text(), soup.to_markdown(), len(found)


def each(edit, order=list):
    return lambda soup: [edit(tag) for tag in order(soup.div.find_all(True))]


SIZES = (10_000, 100_000, 1_000_000)
CASES = {
    "siblings: search, copy, pickle, print": (flat, read_in_every_way),
    "nesting: search, copy, pickle, print": (deep, read_in_every_way),
    "siblings: extract each, first to last": (flat, each(lambda tag: tag.extract())),
    "siblings: extract each, last to first": (flat, each(lambda tag: tag.extract(), reversed)),
    "siblings: insert after each": (flat, each(lambda tag: tag.insert_after("y"))),
    "siblings: unwrap each": (flat, each(lambda tag: tag.unwrap())),
    "nesting: unwrap each": (deep, each(lambda tag: tag.unwrap())),
    "table: edit and search in turn": (lambda n: wide.table_page(n // 5), wide.edit_and_search),
}


def run():
    rows = []
    for name, (make, job) in CASES.items():
        rivals = {
            count: lambda markup=make(count), job=job: bool(job(BeautifulSoup(markup, "lxml")))  # noqa: B008
            for count in SIZES
        }
        best, _ = race(rivals, rounds=2)
        rows.append([name, *(f"{best[count] / count * 1e6:.1f}" for count in SIZES)])
    header = ["job", *(f"{count:,}" for count in SIZES)]
    print_table("Scaling, in CPU microseconds for each tag", header, rows)
