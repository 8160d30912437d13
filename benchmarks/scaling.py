"""What ten times the input costs."""

import copy
import gc
import pickle

from benchmarks import wide
from benchmarks.timing import ms, print_table, race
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
            for count in (10_000, 100_000)
        }
        small, large = race(rivals, rounds=2)[0].values()
        gc.disable()
        bare_small, bare_large = race(rivals, rounds=2)[0].values()
        gc.enable()
        costs = f"{large / small:.0f}×", f"{bare_large / bare_small:.0f}×"
        rows.append([name, ms(small), ms(large), *costs])
    header = ["job", "10,000", "100,000", "cost", "with one collection, at the end"]
    print_table("Scaling, in CPU milliseconds", header, rows)
