"""Compare select_xpath with lxml's own XPath on real pages.

    python tests/oracles/xpath_against_lxml.py FOLDER

FOLDER holds *.html.gz files, at any depth. Each page is parsed by tureen's "lxml" builder and by
lxml itself. A disagreement is put down to a known difference between the two trees only if it goes
away when that difference is removed. The exit status is 1 if any other is left.
"""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

from lxml import etree

from tureen import BeautifulSoup, Comment

FROM_THE_DOCUMENT = [
    "//*", "//@*", "//text()", "//comment()", "count(//node())", "string(/)", "/html/head/*",
    "//a/@href", "//a[starts-with(@href, 'http')][last()]", "//img[not(@alt)]/@src",
    "normalize-space(//title)", "//p[string-length() > 200]", "//li[2]/preceding-sibling::*",
    "//h2/following-sibling::*[1]", "//div[contains(@class, 'content')]//p[1]/text()",
    "//*[@id][position() mod 7 = 0]/ancestor::*", "//meta[@property]/@content | //h1",
    "//*[contains(name(), ':')]", "//@*[contains(name(), ':') or contains(name(), '@')]",
    "//*[local-name() = 'svg']//*", "//td/..", "(//p)[3]/following::a[1]", "sum(//img/@width)",
    "//script[contains(., 'function')]/text()", "(//a)[last()]/preceding::h2",
]  # fmt: skip
FROM_TAGS = [
    "@*", "node()", ".//a/@href", "normalize-space()", "name(..)", "ancestor::*",
    "following-sibling::*[1]", "*/following-sibling::text()", "count(preceding::p)",
]  # fmt: skip
SPACES = " \t\n\r\f"


def with_lists_rejoined(root, soup):
    """class, rel and the like are lists, so their items are one space apart."""
    for element, tag in zip(root.iter("*"), soup.find_all(), strict=False):
        for key, value in tag.attrs.items():
            if isinstance(value, list) and key in element.attrib:
                element.set(key, " ".join(re.findall(f"[^{SPACES}]+", element.get(key))))


def with_blanks_shortened(root, soup):
    """As in Beautiful Soup, a string of white space alone becomes one character."""
    kept = "ancestor-or-self::*[self::pre or self::textarea]"
    for node in root.iter():
        for field, parent in (("text", node), ("tail", node.getparent())):
            text = getattr(node, field)
            is_blank = text is not None and not text.strip(SPACES)
            if is_blank and parent is not None and not parent.xpath(kept):
                setattr(node, field, "\n" if "\n" in text else " ")


def with_void_elements_empty(root, soup):
    """libxml2 puts what follows <source>, <wbr> and the like inside them."""
    for element in reversed(list(root.iter("embed", "source", "track", "wbr"))):
        tail, element.tail, element.text = element.tail or "", element.text, None
        last = element
        for child in list(element):
            last.addnext(child)
            last = child
        last.tail = (last.tail or "") + tail or None


def with_bare_attributes_empty(root, soup):
    """lxml's tree gives <script defer> the value "defer", where a browser gives it none."""
    for element, tag in zip(root.iter("*"), soup.find_all(), strict=False):
        for key, value in element.items():
            if value == key and tag.get(key) == "":
                element.set(key, "")


def without_text_at_the_top(root, soup):
    """lxml's tree has no place for white space outside <html>."""
    for string in soup.find_all(string=True, recursive=False):
        if not isinstance(string, Comment) and not string.strip(SPACES):
            string.extract()


CHANGES = (
    with_void_elements_empty,
    with_lists_rejoined,
    with_bare_attributes_empty,
    with_blanks_shortened,
    without_text_at_the_top,
)


def describe(result, numbers):
    if not isinstance(result, list):
        return repr(result)
    return [describe_node(node, numbers) for node in result]


def describe_node(node, numbers):
    if isinstance(node, Comment | etree._Comment):
        return "comment", node if isinstance(node, str) else node.text or ""
    return str(node) if isinstance(node, str) else numbers.get(id(node))


def disagreements(soup, root):
    tags, elements = soup.find_all(), list(root.iter("*"))
    ours = {id(tag): (number, tag.name) for number, tag in enumerate(tags)}
    theirs = {id(element): (number, element.tag) for number, element in enumerate(elements)}
    sample = list(zip(tags, elements, strict=False))[1 :: len(tags) // 20 + 1]
    # Tags first, so that some paths run on mirrors of subtrees.
    cases = [(tag, element, path) for path in FROM_TAGS for tag, element in sample]
    cases += [(soup, root, path) for path in FROM_THE_DOCUMENT]
    differing = {
        (number, path)
        for number, (tag, element, path) in enumerate(cases)
        if describe(tag.select_xpath(path), ours) != describe(element.xpath(path), theirs)
    }
    return differing, len(cases)


def check_page(path, counts):
    markup = gzip.decompress(path.read_bytes())
    soup = BeautifulSoup(markup, "lxml")
    text = markup.decode(soup.original_encoding, "replace").removeprefix("\ufeff")
    root = etree.HTML(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    left, total = disagreements(soup, root)
    counts["comparisons"] += total
    counts["agree as parsed"] += total - len(left)
    for change in CHANGES:
        if left:
            change(root, soup)
            still = disagreements(soup, root)[0] & left
            counts[change.__doc__] += len(left - still)
            left = still
    if left:
        counts["unexplained"] += len(left)
        print(path.name, sorted({xpath for _, xpath in left}))


def main(folder):
    pages, counts = sorted(Path(folder).rglob("*.html.gz")), Counter()
    if not pages:
        sys.exit(f"There are no *.html.gz files in {folder}.")
    for path in pages:
        check_page(path, counts)
    print(f"{len(pages):8,} pages")
    for kind, count in counts.items():
        print(f"{count:8,} {kind}")
    return counts["unexplained"] > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
