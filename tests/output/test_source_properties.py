"""`keep_source` on random documents, sound and broken, under random edits."""

import copy
import os
import pickle
import random
import re
import xml.etree.ElementTree as ET

import pytest

from tureen import BeautifulSoup, CData, Comment, Doctype
from tureen.element import PreformattedString

pytestmark = pytest.mark.filterwarnings("ignore::tureen.UnusualUsageWarning")

BATCH = int(os.environ.get("TUREEN_SEEDS", "40"))
NAMES = {
    "xml": ["a", "b", "Row", "p:c", "é"],
    "html.parser": ["p", "b", "LI", "div", "pre", "x-y", "title"],
}
ATTRIBUTES = {
    "xml": [' k="1"', "\n  j = 'a\"&#9;\n'", ' p:k="&amp;&#xe9;"', ' xml:space="preserve"'],
    "html.parser": [
        *(' class="a  b"', " ID=x", "\n hidden", " title = 'a\"&eacute'", ' @click.once="a>b"'),
        *(' {% if x %}k="1"{% endif %}', " k=2", ' href="?a&copy=1"', " /", " j="),
    ],
}
TEXTS = ["one", " two ", "\n    ", "\r\n\t", " ", "é&#233;", "&amp;", "a>b", "]", "<!-- c -->"]
SOUND = {
    "xml": [*TEXTS, "<![CDATA[<&]]>", "<![CDATA[]]>", "<?go  x?>", "&#32;", "<b />", "\r"],
    "html.parser": [
        *(*TEXTS, "<br>", "<BR />", "<br></br>", "<img src=a>", "&copy", "a < b", "<span/>"),
        *("<script>a<b&amp;</script >", "<style>\n  </style>", "<?php x ?>", "<![CDATA[a]]>"),
    ],
}
SUBSET = """[<!ENTITY t "x&#38;#60;"><!ENTITY m "<b k='&t;'>in</b> &t;"><!ENTITY n "a&m;&m;">
<!ENTITY out SYSTEM "o"><!ENTITY none ""><!ATTLIST a k NMTOKEN #IMPLIED>]"""
ENTITIES = ["&t;", "&m;", "&n;", "&out;", "&none;"]
SCRAPS = """< > </ /> </a> </b> </p> </li> </br> </div> <a> <b> <p> <li> <pre> <!-- --> <![CDATA[
]]> <? ?> <! & &am p; &# &nbsp; = " ' </> <script> </script> <title> <textarea> <!DOCTYPE \0
\x0b \ufeff &#55357; &#56397; \ud83d\udc4d <![if]> <plaintext>""".replace("\n", " ").split(" ")
SCRAPS += ["<a k=1 k=2>", "<a b/>", "<b x='", '<?xml version="1.0"?>', "<!DOCTYPE a>", "\r\n", " "]
SCRAPS += ["<a xmlns:p=''>", "<b xmlns='urn:d'>", "<q:a xmlns:q='urn:q'/>", "<a q:='1' q:k='2'/>"]
NEW_TEXTS = ["new", " ", "\n", "a<b>&amp;", "p;", ">", "]]", "é☃", "-->", "\"'", "x\ny", "/"]


def content(rng, kind, fillers, depth):
    pieces = []
    for _ in range(rng.randint(0, 4)):
        if depth and rng.random() < 0.5:
            name = rng.choice(NAMES[kind])
            attrs = "".join(rng.sample(ATTRIBUTES[kind], rng.randint(0, 3)))
            inside = "t" if name == "title" else content(rng, kind, fillers, depth - 1)
            is_ended = kind == "xml" or name == "title" or rng.random() < 0.8
            end = f"</{name}{rng.choice(['', ' '])}>" * is_ended
            pieces.append(f"<{name}{attrs}{rng.choice(['', ' '])}>{inside}{end}")
        else:
            pieces.append(rng.choice(fillers))
    return "".join(pieces)


def document(rng, kind, is_broken):
    if kind == "xml":
        has_doctype = rng.random() < 0.4
        prolog = rng.choice(["", "<?xml version='1.0' ?>\r\n", "<!--c-->\n\n"])
        prolog += f"<!DOCTYPE r {SUBSET} >\n" * has_doctype
        inside = content(rng, kind, SOUND[kind] + ENTITIES * has_doctype, 3)
        markup = f"{prolog}<r xmlns:p='urn:p'>{inside}</r>\n"
    else:
        markup = rng.choice(["", "<!doctype HTML>\n"]) + content(rng, kind, SOUND[kind], 3)
    for _ in range(rng.randint(1, 4) * is_broken):
        at = rng.randint(0, len(markup))
        at = max(markup.rfind("<", 0, at), 0) if rng.random() < 0.6 else at
        rest = markup[at + rng.choice([0, 0, 0, 4]) :] if rng.random() < 0.9 else ""
        markup = markup[:at] + rng.choice(SCRAPS) + rest
    return markup


def outline(node):
    """The tree, as far as markup can tell: neighbouring strings are one, and white space is one."""
    items = []
    for child in node.children:
        is_text = not isinstance(child, PreformattedString) or isinstance(child, CData)
        if child.name:
            name = f"{child.prefix}:{child.name}" if child.prefix else child.name
            attrs = {k: v for k, v in child.attrs.items() if not k.startswith("xmlns")}
            items.append((name, attrs, outline(child)))
        elif not is_text:
            items.append((child.PREFIX, str(child)))
        elif items and isinstance(items[-1], str):
            items[-1] += child
        else:
            items.append(str(child))
    keeps = node.name == "pre" or node.get("xml:space") == "preserve"
    return [" " if isinstance(i, str) and i.isspace() and not keeps else i for i in items]


def edit(rng, soup, other, kind):
    """Make one edit, and return the nodes that it touched."""
    nodes = list(soup.descendants)
    if not nodes:
        return []
    node = rng.choice(nodes)
    tag = node if node.name else node.parent
    name = rng.choice([*NAMES[kind], "script"]).lower()
    text = rng.choice(NEW_TEXTS)
    key = rng.choice([*tag.attrs, "added", "k"])
    moved = rng.choice(nodes + list(other.descendants)[:: 3 if rng.random() < 0.5 else 99])
    if isinstance(moved, Doctype) or moved is tag or any(moved is each for each in tag.parents):
        moved = text
    if rng.random() < 0.3:  # A revision of what is there.
        words = (node if not node.name else str(tag.get(key, ""))).split(" ")
        words.insert(rng.randint(0, len(words)), text)
        text = " ".join(words[rng.randint(0, 1) :])
    new = rng.choice([text, text, moved, moved, copy.copy(moved), Comment("n"), soup.new_tag(name)])
    touched = [tag, node.parent, getattr(new, "parent", None)]
    actions = [
        node.extract,
        node.decompose,
        lambda: tag.insert(rng.randint(0, len(tag)), new),
        lambda: tag.append(new),
        lambda: node.replace_with(new),
        lambda: node.replace_with(text),
        lambda: node.wrap(soup.new_tag(name)),
    ]
    if tag is not soup:
        actions += [
            tag.unwrap,
            tag.clear,
            lambda: setattr(tag, "string", text),
            lambda: setattr(tag, "name", name.removeprefix("p:")),
            lambda: tag.__setitem__(key, ["new", "w"] if key == "class" else text),
            lambda: tag.attrs.pop(key, None),
            lambda: tag.add_class("w"),
        ]
    touched = [each for start in touched if start is not None for each in start.self_and_parents]
    rng.choice(actions)()
    return touched


@pytest.fixture(params=["xml", "html.parser"])
def kind(request):
    return request.param


def seeds(batch):
    return (random.Random(seed) for seed in range(batch * BATCH, (batch + 1) * BATCH))


@pytest.mark.parametrize("batch", range(4))
def test_unedited_it_is_the_same_tree_and_the_same_text(kind, batch):
    for rng in seeds(batch):
        markup = document(rng, kind, batch > 0)
        soup, plain = BeautifulSoup(markup, kind, keep_source=True), BeautifulSoup(markup, kind)
        assert str(soup) == markup
        assert soup == plain and soup.prettify() == plain.prettify(), markup
        assert soup.get_parse_errors() == plain.get_parse_errors(), markup
        assert [t.sourcepos for t in soup(True)] == [t.sourcepos for t in plain(True)]
        for tag in soup(True):
            assert tag.attrs is not None
            assert "&m;" in markup or "&n;" in markup or str(tag) in markup, markup
        assert str(soup) == str(copy.copy(soup)) == str(pickle.loads(pickle.dumps(soup))) == markup


@pytest.mark.parametrize("batch", range(8))
def test_the_output_parses_to_the_edited_tree(kind, batch):
    checked = 0
    for rng in seeds(batch):
        is_broken = batch % 2
        markup = document(rng, kind, is_broken)
        soup = BeautifulSoup(markup, kind, keep_source=True)
        other = BeautifulSoup(document(rng, kind, is_broken), kind, keep_source=True)
        untouched = {id(tag): (tag, str(tag)) for tag in soup(True)}
        for _ in range(rng.randint(1, 5)):
            for node in edit(rng, soup, other, kind):
                untouched.pop(id(node), None)
            try:
                respelt = normalised(soup)
            except ValueError:
                break
            if outline(BeautifulSoup(respelt, kind)) != outline(soup):
                break  # No markup could give this tree: it has a tag in a script, say.
            output, checked = str(soup), checked + 1
            assert outline(BeautifulSoup(output, kind)) == outline(soup), (markup, output)
            assert str(pickle.loads(pickle.dumps(soup))) == output
            if not is_broken:
                check_sound(soup, markup, output, respelt, untouched.values())
    assert checked > BATCH


def normalised(soup):
    own = copy.copy(soup.formatter_for_name("minimal"))
    return re.sub(r"(?i)(<!DOCTYPE html>)\n", r"\1", soup.decode(formatter=own))


def check_sound(soup, markup, output, respelt, untouched):
    if soup.is_xml and not BeautifulSoup(respelt, "xml").get_parse_errors():
        ET.fromstring(output.replace("&out;", ""))  # It refuses an external entity.
    if "<!ENTITY" in markup and "<!ENTITY" not in output:
        return
    for tag, source in untouched:
        above = list(tag.parents)
        # A prefix may need declaring, and white space is spelt as it is where it is not shortened.
        is_bound = "p:" not in source or any(each.get("xmlns:p") == "urn:p" for each in above)
        if not (above and above[-1] is soup and is_bound):
            continue
        if not any(each.name == "pre" or each.get("xml:space") for each in above):
            assert source in output or "&m;" in output or "&n;" in output, (markup, output)
