"""Parse, edit and save with `keep_source`, beside Beautiful Soup, which keeps no source."""

import bs4

import tureen
from benchmarks.timing import Disagreement, ms, print_table, race, times
from benchmarks.wide import xml_feed


def edit_one(soup):
    tags = soup.find_all(True, limit=20)
    tags[-1]["data-edited"] = "1"


def edit_many(soup):
    for tag in soup.find_all(["a", "title", "p", "dependency"]):
        tag["data-edited"] = "1"
        tag.append("!")


def saved(library, documents, features, edit, **options):
    outputs = []
    for document in documents:
        soup = library.BeautifulSoup(document, features, **options)
        edit(soup)
        outputs.append(soup.encode(soup.original_encoding))
    return outputs


def run(pages, xml_files):
    sets = {"pages": ("html.parser", pages), "a feed of 5,000 entries": ("xml", [xml_feed(5000)])}
    if xml_files:
        sets["XML files"] = "xml", xml_files
    rows = []
    for name, (features, documents) in sets.items():
        for edit in (edit_one, edit_many):
            job = documents, features, edit
            rivals = {
                "bs4": lambda job=job: saved(bs4, *job),
                "plain": lambda job=job: saved(tureen, *job),
                "kept": lambda job=job: saved(tureen, *job, keep_source=True),
            }
            best, results = race(rivals, rounds=3)
            counts = [[each.count(b"data-edited") for each in results[key]] for key in rivals]
            restored = [each.replace(b' data-edited="1"', b"") for each in results["kept"]]
            if counts[1] != counts[2] or (edit is edit_one and restored != documents):
                raise Disagreement(name)
            ratio = times(best["bs4"] / best["kept"])
            rows.append([f"{name}, {edit.__name__}", features, *map(ms, best.values()), ratio])
    header = ["job", "builder", "bs4", "tureen", "with keep_source", "times as fast as bs4"]
    print_table("Parse, edit and save, in CPU milliseconds", header, rows)
