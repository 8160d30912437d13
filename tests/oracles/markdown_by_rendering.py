"""Render to_markdown() with markdown-it-py, and compare the result with the page.

    python tests/oracles/markdown_by_rendering.py FOLDER [FOLDER ...]

The folders hold *.html.gz pages. The words must be those of to_text(), in order. Then each
character must stand in the same headings, list items, quotes, code blocks and links on both sides,
and the images must be the same. That part reads both trees with a walker of its own. Emphasis may
be lost, but never gained. First the page loses what is rewritten on purpose, and has tests of its
own: formulas, form controls, players, labels of lists, and the tags of terms, scripts and quotes.
The kinds of disagreement are:

word break
    The same characters, split differently. A list item, heading or table with `display: inline` is
    still a block in Markdown.
order
    The same words. Markdown puts a caption first and a <tfoot> last, wherever the source has them.
stacked header
    The same words, some more often. A header of several rows is joined into one, column by column.
structure in a cell
    A table's cell is one line, so lists and headings in it become plain text. That holds for a
    title row too, which becomes a paragraph.
structure in a heading
    A heading cannot hold a list, a quote or another heading, so it ends where one starts.
list directly in a list
    A <ul> or <ol> whose parent is a list is nested in the item before it, as it looks.
link in code
    A code block cannot hold links or images.
bare URL
    It becomes a link if it has characters that would be escaped.
refused URL
    Renderers refuse javascript:, file: and most data: URLs, so only the text is kept.

The exit status is 1 if any other disagreement is found.
"""

import gzip
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from tureen import BeautifulSoup, Comment, Doctype, ProcessingInstruction

RENDERER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
RENDERER.normalizeLink = lambda url: url

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
STRUCTURE = HEADINGS | {"li", "blockquote", "pre"}
MARKS = {"b": "strong", "strong": "strong", "i": "em", "em": "em"}
MARKS |= dict.fromkeys(["s", "del", "strike"], "s")
UNSEEN = """script, style, template, title, noscript, iframe, video, audio, canvas, datalist, rp,
    noframes, annotation, annotation-xml, dialog:not([open]),
    svg :is(desc, defs, symbol, metadata)"""
REWRITTEN = "math, mjx-container, .mwe-math-element, select, input, button, td svg"
REWRITTEN += ", audio, iframe, video, :is(td, th) :is(i, span):empty"


def simplify(page):
    for tag in page.select(REWRITTEN):
        tag.extract()
    for tag in page.select("sup, sub, q, [aria-checked]"):
        tag.name = tag.name if tag.name == "li" else "span"
        tag.attrs.pop("aria-checked", None)
    for tag in page.select("dl, dt, dd"):
        tag.name = "div"
    for tag in page.select("ol[type], ol[style], :is(td, th) ol"):
        tag.name, tag.attrs = "ul", {"hidden": ""} if is_hidden(tag) else {}
    for tag in page.select("[style*=line-through]"):
        tag["style"] = tag["style"].replace("line-through", "")
    for image in page.select("td img, th img, [style*=table-cell] img"):
        image["alt"] = ""
    return page


def words_of(soup):
    """A list in a cell gains bullets."""
    return soup.to_text().replace("•", " ").split()


def is_hidden(tag):
    style = re.sub(r"\s", "", tag.get("style", "")).lower()
    hides = re.search("(^|;)(display:none|visibility:hidden)", style)
    return tag.name not in ("html", "body") and (hides or tag.has_attr("hidden"))


def plain_url(url):
    return unquote(re.sub(r"[\t\n\r]", "", url.strip()))


def read(soup):
    """Each visible character, and each image, with the names and the link around it."""
    unseen = set(map(id, soup.select(UNSEEN)))
    characters, images = [], []
    stack = [(soup, (), "")]
    while stack:
        node, around, link = stack.pop()
        if node.name is None:
            if not isinstance(node, Comment | Doctype | ProcessingInstruction):
                characters += [(c, around, link) for c in "".join(node.split()) if c != "•"]
        elif id(node) not in unseen and not is_hidden(node):
            if node.name == "a":
                link = plain_url(node.get("href", "")) or link
            source = (node.get_url() or "") if node.name == "img" else ""
            if "pre" not in around and source[:5] not in ("", "data:"):
                images.append(plain_url(source))
            stack += [(child, (*around, node.name), link) for child in reversed(node.contents)]
    return characters, images


def differences(page):
    simplify(page)
    result = BeautifulSoup(RENDERER.render(page.to_markdown()), "html.parser")
    words, expected = words_of(result), words_of(page)
    if "".join(words) != "".join(expected):
        if sorted(words) == sorted(expected):
            yield "order"
        elif set(words) == set(expected) and page.select_one("tr:has(> th) + tr > th"):
            yield "stacked header"
        else:
            yield "unexplained words"
        return
    if words != expected:
        yield "word break"
    (source, images), (rendered, rendered_images) = read(page), read(result)
    for url in Counter(images) - Counter(rendered_images):
        yield "unexplained image" if RENDERER.validateLink(url) else "refused URL"
    if [place[0] for place in source] != [place[0] for place in rendered]:
        yield "unexplained visibility"
        return
    for (_, was, old_link), (_, now, link) in set(zip(source, rendered, strict=True)):
        if [n for n in was if n in STRUCTURE] != [n for n in now if n in STRUCTURE]:
            if "table" in now or ("th" in was and "p" in now):
                yield "structure in a cell"
            elif any({one, two} <= {"ul", "ol"} for one, two in pairwise(was)):
                yield "list directly in a list"
            else:
                yield "structure in a heading" if HEADINGS & set(was) else "unexplained structure"
        if link != old_link:
            if not RENDERER.validateLink(old_link):
                yield "refused URL"
            elif not old_link and link.startswith("http"):
                yield "bare URL"
            else:
                yield "link in code" if "pre" in was else "unexplained link"
        if set(map(MARKS.get, now)) - set(map(MARKS.get, was)):
            yield "unexplained emphasis"


def main(folders):
    counts = Counter()
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.html.gz")):
        # html5lib ends unclosed elements, which the walker here does not do.
        page = BeautifulSoup(gzip.decompress(path.read_bytes()), "html5lib")
        for base in page("base"):  # So that get_url() gives addresses as they are written.
            base.decompose()
        kinds = set(differences(page))
        counts.update(kinds or ["same"])
        for kind in kinds:
            if kind.startswith("unexplained"):
                print(f"{path.name}: {kind}")
    for kind, count in counts.most_common():
        print(f"{count:6} pages: {kind}")
    return int(any(kind.startswith("unexplained") for kind in counts))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
