"""Check that tureen and Beautiful Soup agree on every page in a folder, on each HTML builder.

    python tests/oracles/compare_pages.py FOLDER

Beautiful Soup's known faults are put right in its tree first. Each has a row in
docs/switching.md. Then str(), prettify() and get_text() must be equal, character for character.
"""

import gzip
import re
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from html.entities import html5
from pathlib import Path

import bs4

import tureen

BUILDERS = ["lxml", "html.parser", "html5lib"]
OUTPUTS = {"str": str, "prettify": lambda s: s.prettify(), "get_text": lambda s: s.get_text()}
BARE_NAMES = "|".join(name for name in html5 if not name.endswith(";"))


class Verbatim(bs4.NavigableString):
    def output_ready(self, formatter="minimal"):
        return str(self)


def corrected(data, builder):
    # Every page here is UTF-8, whatever it declares.
    text = data.decode("utf-8-sig")
    if builder == "html.parser":  # It reads the `&sect` in `?a&sectionId=1` as a reference.
        link = r"""<a\s(?:[^>"']|"[^"]*"|'[^']*')*>"""
        parameter = rf"&(?=(?:{BARE_NAMES})[a-zA-Z0-9]*=)"
        text = re.sub(link, lambda tag: re.sub(parameter, "&amp;", tag[0]), text)
    soup = bs4.BeautifulSoup(text, builder)
    if builder == "lxml":  # It puts what follows these void elements inside them.
        for void in soup.find_all(["embed", "source", "track", "wbr"]):
            void.insert_after(*void.contents)
    if builder == "html5lib":  # It takes scripts, styles and templates for text.
        for name, kind in soup.builder.string_containers.items():
            for string in [s for tag in soup(name) for s in tag(string=True)]:
                if type(string) is bs4.NavigableString:
                    string.replace_with(kind(string))
    if builder != "html.parser":  # It escapes raw text, which no parser then unescapes.
        for tag in soup.find_all(["iframe", "noembed", "noframes", "xmp"]):
            for string in tag(string=True):
                string.replace_with(Verbatim(string))
    soup.interesting_string_types = {bs4.NavigableString, bs4.CData, Verbatim}
    return soup


def differences(path):
    warnings.simplefilter("ignore")
    data = gzip.decompress(path.read_bytes())
    found = []
    for builder in BUILDERS:
        theirs, ours = corrected(data, builder), tureen.BeautifulSoup(data, builder)
        for name, output in OUTPUTS.items():
            a, b = output(theirs), output(ours)
            if a != b:
                at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), 0)
                near = slice(max(at - 40, 0), at + 40)
                found.append(f"{path.name} {builder} {name}: {a[near]!r} != {b[near]!r}")
    return found


def main(folder):
    pages = sorted(Path(folder).rglob("*.html.gz"))
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(differences, pages))
    for line in (line for lines in results for line in lines):
        print(line)
    agreeing = results.count([])
    print(f"{agreeing} of {len(pages)} pages agree with Beautiful Soup on {', '.join(BUILDERS)}")
    return not pages or agreeing < len(pages)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
