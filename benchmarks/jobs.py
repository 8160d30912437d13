"""Eight whole jobs, each from bytes to result, on a folder of real pages."""

import re
from statistics import geometric_mean

import bs4
import lxml.html
import rustysoup
from selectolax.lexbor import LexborHTMLParser

import tureen
from benchmarks.timing import Disagreement, ms, print_table, race, times

CLASS = "content"
SELECTOR = "div p > a, ul > li a[href]"


def text(soup):
    for tag in soup.find_all(["script", "style"]):
        tag.decompose()
    return soup.get_text()


def edit(soup):
    for image in soup.find_all("img", src=True):
        image["src"] = "/cache/" + image["src"]
    for span in soup.find_all("span"):
        span.unwrap()
    return str(soup)


JOBS = {
    "parse": lambda soup: soup.find("no-such-tag"),
    "links": lambda soup: [a.get("href") for a in soup.find_all("a")],
    "class": lambda soup: [div.get_text() for div in soup.find_all("div", class_=CLASS)],
    "select": lambda soup: [tag.get_text() for tag in soup.select(SELECTOR)],
    "text": text,
    "walk": lambda soup: [node.name for node in soup.descendants],
    "html": str,
    "edit": edit,
}

# For scale: other APIs, on the jobs that they spell in one line.
OTHER_APIS = {
    "raw lxml": (
        lxml.html.document_fromstring,
        {
            "parse": lambda root: root.find(".//no-such-tag"),
            "links": lambda root: [a.get("href") for a in root.iter("a")],
            "walk": lambda root: [node.tag for node in root.iter()],
            "html": lambda root: lxml.html.tostring(root, encoding="unicode"),
        },
    ),
    "selectolax": (
        LexborHTMLParser,
        {
            "parse": lambda tree: tree.css_first("no-such-tag"),
            "links": lambda tree: [a.attributes.get("href") for a in tree.css("a")],
            "select": lambda tree: [node.text() for node in tree.css(SELECTOR)],
            "walk": lambda tree: [node.tag for node in tree.root.traverse(include_text=True)],
            "html": lambda tree: tree.html,
        },
    ),
}

FAST = {
    "bs4 lxml": (bs4, "lxml"),
    "tureen lxml": (tureen, "lxml"),
    "tureen turbohtml": (tureen, "turbohtml"),
    "rustysoup": (rustysoup, "lxml"),
}
SLOW = {
    "bs4 html.parser": (bs4, "html.parser"),
    "tureen html.parser": (tureen, "html.parser"),
    "bs4 html5lib": (bs4, "html5lib"),
    "tureen html5lib": (tureen, "html5lib"),
}
COMPARISONS = [
    ("tureen lxml", "bs4 lxml"),
    ("tureen html.parser", "bs4 html.parser"),
    ("tureen html5lib", "bs4 html5lib"),
    ("tureen turbohtml", "bs4 lxml"),
    ("tureen turbohtml", "rustysoup"),
]
# The same parser must give the same results. Beautiful Soup's known faults, which
# tests/oracles/compare_pages.py corrects one by one, spoil a few pages, and more on html5lib.
LEAST_AGREEMENT = {"tureen lxml": 0.9, "tureen html.parser": 0.9, "tureen html5lib": 0.5}


def run(pages, with_slow_parsers=True):
    """Print the tables, and return the seconds by library and job."""
    libraries = FAST | SLOW if with_slow_parsers else FAST
    comparisons = [pair for pair in COMPARISONS if pair[0] in libraries]
    seconds = {name: {} for name in [*libraries, *OTHER_APIS]}
    agreement = {pair: [] for pair in comparisons}
    for job in JOBS:
        best, results = race(_rivals(FAST, job, pages) | _other_rivals(job, pages))
        if with_slow_parsers:
            slow_best, slow_results = race(_rivals(SLOW, job, pages), rounds=2)
            best, results = best | slow_best, results | slow_results
        for name, time in best.items():
            seconds[name][job] = time
        for ours, theirs in comparisons:
            pairs = zip(results[ours], results[theirs], strict=True)
            agreement[ours, theirs].append(sum(_gist(a) == _gist(b) for a, b in pairs))
    _report(seconds, agreement, len(pages))
    return seconds


def _rivals(libraries, job, pages):
    def rival(library, parser):
        return lambda: [JOBS[job](library.BeautifulSoup(page, parser)) for page in pages]

    return {name: rival(*choice) for name, choice in libraries.items()}


def _other_rivals(job, pages):
    def rival(parse, do):
        return lambda: [do(parse(page)) for page in pages]

    return {
        name: rival(parse, jobs[job]) for name, (parse, jobs) in OTHER_APIS.items() if job in jobs
    }


def _gist(result):
    """A result without two of Beautiful Soup's faults: unclosed <source>, and escaped <iframe>."""
    if not isinstance(result, str):
        return result
    return re.sub(r"(?s)</(?:source|track|embed|wbr)>|/(?=>)|<iframe.*?</iframe>", "", result)


def _report(seconds, agreement, page_count):
    rows = [
        [name, *(ms(row[job]) if job in row else "" for job in JOBS)]
        for name, row in seconds.items()
    ]
    print_table("Whole jobs, in CPU milliseconds", ["library", *JOBS], rows)
    rows = []
    for ours, theirs in agreement:
        ratios = [seconds[theirs][job] / seconds[ours][job] for job in JOBS]
        rows.append([f"{ours} / {theirs}", *map(times, ratios), times(geometric_mean(ratios))])
    print_table("Times as fast", ["tureen / rival", *JOBS, "geometric mean"], rows)
    rows = [[f"{ours} / {theirs}", *counts] for (ours, theirs), counts in agreement.items()]
    print_table(f"Pages with equal results, of {page_count}", ["tureen / rival", *JOBS], rows)
    for (ours, theirs), counts in agreement.items():
        if min(counts) < LEAST_AGREEMENT.get(ours, 0) * page_count:
            raise Disagreement(f"{ours} and {theirs} agree on only {min(counts)} pages")
