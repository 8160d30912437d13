"""Compare to_rows() with pandas.read_html on every table of some pages.

    python tests/oracles/rows_against_pandas.py FOLDER [FOLDER ...]

The folders hold *.html.gz pages. Each table is written out alone and given to both. White space,
empty rows and empty columns at the right are ignored, as pandas drops some of each. The kinds of
disagreement are:

nested table
    pandas also takes the rows of a table inside a cell for rows of the outer one.
unseen text
    pandas includes the text of <script>, <noscript>, `hidden` and `visibility: hidden` elements.
    A table counts as this kind only if the two agree once those elements are removed.
more meaning
    to_rows() raises superscripts, and gives a lone image's alt text and a drop-down's choice. A
    table counts as this kind only if the two agree once those are plain.
rowspan past the end
    pandas adds rows for it. A browser, like to_rows(), ends the span with its row group.
cell outside a row, or wrapped
    pandas misses rows and cells that lxml leaves inside a <form>, <div> or the like.

The exit status is 1 if any other disagreement is found.
"""

import copy
import gzip
import io
import sys
from collections import Counter
from pathlib import Path

import pandas

from tureen import BeautifulSoup

UNSEEN = """script, noscript, iframe, template, svg title, [hidden],
    [style*="visibility:hidden" i], [style*="visibility: hidden" i]"""


def squeezed(rows):
    lines = [["".join(cell.split()) for cell in row] for row in rows]
    for line in lines:
        while line and not line[-1]:
            line.pop()
    return [line for line in lines if line]


def by_pandas(table):
    """The grid as text. Without <th> and <thead>, pandas takes no row for a header."""
    table = copy.copy(table)
    table.attrs = {}
    for tag in table.find_all(["th", "thead"]):
        tag.name = "td" if tag.name == "th" else "tbody"
    options = {"flavor": "lxml", "thousands": None, "keep_default_na": False}
    try:
        width = pandas.read_html(io.StringIO(str(table)), **options)[0].shape[1]
        as_text = dict.fromkeys(range(width), str)
        frame = pandas.read_html(io.StringIO(str(table)), converters=as_text, **options)[0]
    except (ValueError, IndexError):  # It finds no table where there is no text.
        return []
    return squeezed(frame.fillna("").to_numpy().tolist())


def verdict(table):
    ours, theirs = squeezed(table.to_rows()), by_pandas(table)
    if ours == theirs:
        return "same"
    plain = copy.copy(table)
    for tag in plain.select(UNSEEN):
        tag.extract()
    if ours == by_pandas(plain):
        return "unseen text"
    if table.find("table"):
        for tag in plain.select("table table, table table :is(thead, tbody, tfoot, tr, td, th)"):
            tag.name, tag.attrs = "span", {"style": tag.get("style", "")}
        if ours == by_pandas(plain):
            return "nested table"
    if table.find(rowspan=True) and ours == theirs[: len(ours)]:
        return "rowspan past the end"
    if table.select(":not(tr) > :is(td, th), :not(table, thead, tbody, tfoot) > tr"):
        return "cell outside a row, or wrapped"
    return "unexplained"


def made_plain(table):
    table = copy.copy(table)
    for tag in table.select("sup, sub, select, option, img, input"):
        tag.name, tag.attrs = "span", {}
    return table


def main(folders):
    counts = Counter()
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.html.gz")):
        soup = BeautifulSoup(gzip.decompress(path.read_bytes()), "lxml")
        for number, table in enumerate(soup.find_all("table")):
            kind = verdict(table)
            if kind == "unexplained" and verdict(made_plain(table)) != kind:
                kind = "more meaning"
            counts[kind] += 1
            if kind == "unexplained":
                print(f"{path.name}, table {number}")
    for kind, count in counts.most_common():
        print(f"{count:6} {kind}")
    return int("unexplained" in counts)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
