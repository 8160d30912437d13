"""Seven whole jobs, each from bytes to result, in a plain loop over real pages."""

import importlib
import multiprocessing
import re
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from statistics import geometric_mean, mean

from benchmarks.timing import Disagreement, ms, print_table, times

TURNS, LEAST_TURN_SECONDS = 4, 0.5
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
        ("lxml.html", "document_fromstring"),
        {
            "links": lambda root: [a.get("href") for a in root.iter("a")],
            "walk": lambda root: [node.tag for node in root.iter()],
            "html": lambda root: importlib.import_module("lxml.html").tostring(root, encoding=str),
        },
    ),
    "selectolax": (
        ("selectolax.lexbor", "LexborHTMLParser"),
        {
            "links": lambda tree: [a.attributes.get("href") for a in tree.css("a")],
            "select": lambda tree: [node.text() for node in tree.css(SELECTOR)],
            "walk": lambda tree: [node.tag for node in tree.root.traverse(include_text=True)],
            "html": lambda tree: tree.html,
        },
    ),
}

FAST = {
    "bs4 lxml": ("bs4", "lxml"),
    "tureen lxml": ("tureen", "lxml"),
    "tureen turbohtml": ("tureen", "turbohtml"),
    "rustysoup": ("rustysoup", "lxml"),
}
SLOW = {
    "bs4 html.parser": ("bs4", "html.parser"),
    "tureen html.parser": ("tureen", "html.parser"),
    "bs4 html5lib": ("bs4", "html5lib"),
    "tureen html5lib": ("tureen", "html5lib"),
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
        names = [*libraries, *(name for name, (_, jobs) in OTHER_APIS.items() if job in jobs)]
        took, results = _race(names, job, pages)
        for name in names:
            seconds[name][job] = took[name]
        for ours, theirs in comparisons:
            pairs = zip(results[ours], results[theirs], strict=True)
            agreement[ours, theirs].append(sum(_gist(a) == _gist(b) for a, b in pairs))
    _report(seconds, agreement, len(pages))
    return seconds


def _race(names, job, pages):
    """Each rival has a new process, and pays for all its own garbage. They take turns."""
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pools = {n: stack.enter_context(ProcessPoolExecutor(1, spawn)) for n in names}
        results = {n: pool.submit(_start, n, job, pages).result() for n, pool in pools.items()}
        passes = {name: [] for name in names}
        for number in range(TURNS):
            for name, pool in pools.items():
                if number == 0 or "html5lib" not in name:
                    passes[name].append(pool.submit(_one_turn).result())
    # The mean, as the best pass would be one that no full collection fell in.
    return {name: mean(took) for name, took in passes.items()}, results


_work = {}


def _start(name, job, pages):
    warnings.simplefilter("ignore")
    if name in OTHER_APIS:
        (module, function), jobs = OTHER_APIS[name]
        _work.update(options=(), job=jobs[job])
    else:
        (module, parser), function = (FAST | SLOW)[name], "BeautifulSoup"
        _work.update(options=(parser,), job=JOBS[job])
    _work.update(parse=getattr(importlib.import_module(module), function), pages=pages)
    return [_work["job"](_work["parse"](page, *_work["options"])) for page in pages]


def _one_turn():
    """The seconds for one pass. A quick rival makes several, so that all meet as much noise."""
    parse, options, job = _work["parse"], _work["options"], _work["job"]
    start, passes = time.process_time(), 0
    while (took := time.process_time() - start) < LEAST_TURN_SECONDS:
        for page in _work["pages"]:
            soup = parse(page, *options)
            job(soup)
        passes += 1
    return took / passes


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
