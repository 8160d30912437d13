"""Generated documents, whole and damaged, against lxml and the standard library."""

import random
import re
import xml.etree.ElementTree as ET

import pytest
from lxml import etree

from tureen import BeautifulSoup, NavigableString, Tag
from tureen.builder import LXMLTreeBuilderForXML
from tureen.element import Doctype
from tureen.exceptions import LimitExceeded, ParserRejectedMarkup

NAMES = ["a", "item", "Row", "x-1", "é", "名", "p:a", "q:b"]
ATTRIBUTES = ["id", "k", "é", "p:k", "q:j", "xml:lang"]
FILLERS = [" ", " ", "\n", "\r\n", "\r", "\t", "&amp;", "&lt;", "&#65;", "&#x1F600;", "&#13;"]
FILLERS += ["&#10;", "&#146;", "é", "😀", "]", "]] ", "&quot;", "\x85", "\u2028"]
SUBSET = """[<!ENTITY co "Acme &amp; co"><!-- it's ] --><!ENTITY both '&co; &#38;#60; two'>
<!ENTITY b "<b k='&co;'>bold</b>"><!ELEMENT a (b|(c,d?))*><!ATTLIST a k NMTOKENS #IMPLIED>]"""
#: Stands where a fault can go: in an element's content, between whole nodes.
SLOT = "\ue000"


class Document:
    """A well-formed document whose words are all different."""

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.words = []
        self.has_entities = rng.random() < 0.3
        declaration = rng.choice(["", '<?xml version="1.0"?>', "<?xml version='1.0' ?>\r\n"])
        doctype = f"<!DOCTYPE root {SUBSET}>\n" if self.has_entities else ""
        root = f'<root xmlns:p="urn:p" xmlns:q="urn:q">{self.content(3)}</root>'
        self.slotted = declaration + self.misc() + doctype + root + self.misc()
        self.markup = self.slotted.replace(SLOT, "")

    def misc(self):
        return self.random.choice(["", "\n", "\r\n", "<!-- c <d> & -->\n", "<?pi a ? > b?> "])

    def text(self):
        self.words.append(f"w{len(self.words)}z")
        fillers = FILLERS + ["&co;", "&both;"] * self.has_entities
        return f"{self.random.choice(fillers)}{self.words[-1]}{self.random.choice(fillers)}"

    def content(self, depth):
        rng = self.random
        kinds = [self.text, self.text, self.misc, lambda: f"<![CDATA[<&{self.text()}]]>"]
        kinds += [lambda: self.element(depth - 1)] * 3 * bool(depth)
        kinds += [lambda: "&b;"] * self.has_entities
        return "".join(SLOT + rng.choice(kinds)() for _ in range(rng.randint(1, 4))) + SLOT

    def element(self, depth):
        rng = self.random
        name = start = rng.choice(NAMES)
        for key in rng.sample(ATTRIBUTES, rng.randint(0, 2)):
            quote = rng.choice("'\"")
            value = self.text().replace("z", "y")  # Not one of the words.
            start += rng.choice(" \n") + f"{key}={quote} {value}> {quote}"
            self.words.pop()
        start += rng.choice(["", "", "", " ", ' xmlns="urn:d"', " xmlns=''", ' xmlns:p="urn:2"'])
        return f"<{start}/>" if rng.random() < 0.2 else f"<{start}>{self.content(depth)}</{name} >"

    def split(self):
        """The markup before and after one of its slots."""
        at = self.random.choice([slot.start() for slot in re.finditer(SLOT, self.slotted)])
        return self.slotted[:at].replace(SLOT, ""), self.slotted[at:].replace(SLOT, "")


SCRAPS = [*"<>&;\"'=/!?-[]: \n\r%#\0\x0b\x1a\ufffeሀx1", "<!--", "-->", "<![CDATA[", "]]>", "?>"]
SCRAPS += ["<?", "<?xml ", "<a>", "</a>", "<a/>", "</root>", "&#0;", "&#X41;", "&nbsp;", "&b;"]
SCRAPS += ["<!DOCTYPE a>", " k='1'", " xmlns:p=''", " xmlns:q='urn:p' q:k=''", "xml", "xmlns:"]


def damaged(seed):
    document = Document(seed)
    rng, markup = document.random, document.markup
    if seed % 10 == 0:
        return "".join(rng.choices(SCRAPS, k=rng.randint(0, 12)))
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        at = rng.randint(0, len(markup))
        lost = rng.choice([0, 0, 0, 1, 1, 4, len(markup)])
        markup = markup[:at] + rng.choice([*SCRAPS, *[""] * 15]) + markup[at + lost :]
    return markup


def parse(markup, **options):
    return BeautifulSoup(markup, "xml", **options)


def parse_in_pieces(markup, rng):
    class InPieces(LXMLTreeBuilderForXML):
        def feed(self, markup):
            reader = self._reader(self.soup._parse_in_progress)
            data, at, longest = markup.encode(), 0, rng.choice([1, 7, 100])
            while at < len(data):
                size = rng.randint(1, longest)
                reader.feed(data[at : at + size])
                at += size
            reader.end_input()

    return BeautifulSoup(markup, builder=InPieces)


def shape(soup):
    return [
        (node.prefix, node.name, node.namespace, dict(node.attrs), len(node.contents))
        if isinstance(node, Tag)
        else (type(node), str(node))
        for node in soup.descendants
    ]


def squeezed(text):
    """A string that is all white space is kept as one character."""
    return re.sub(r"[ \t\r\n]+", " ", text)


def elements_of_soup(soup):
    def full(namespace, name):
        return f"{{{namespace}}}{name}" if namespace else name

    return [
        (
            full(tag.namespace, tag.name),
            {
                full(getattr(key, "namespace", None), getattr(key, "name", key)): value
                for key, value in tag.attrs.items()
                if not key.startswith("xmlns")
            },
            squeezed(tag.get_text()),
        )
        for tag in soup.find_all()
    ]


def position_after(text):
    lines = re.split(r"\r\n?|\n", text)
    return len(lines), len(lines[-1]) + 1


def lxml_accepts(markup):
    """Or None, where lxml's verdict is about more than being well-formed."""
    parser = etree.XMLParser(resolve_entities=False, collect_ids=False)
    try:
        etree.fromstring(markup.encode(), parser)
    except etree.XMLSyntaxError:
        faults = {error.type_name for error in parser.error_log.filter_from_errors()}
        return None if faults and all(f.startswith(("WAR_", "DTD_")) for f in faults) else False
    # It only warns of a version such as "1.".
    return None if len(parser.error_log) else True


@pytest.mark.parametrize("seed", range(150))
def test_well_formed_documents_agree_with_element_tree(seed):
    markup = Document(seed).markup
    soup = parse(markup, on_error="raise")
    expected = [
        (element.tag, element.attrib, squeezed("".join(element.itertext())))
        for element in ET.fromstring(markup).iter()
    ]
    assert elements_of_soup(soup) == expected
    assert soup.get_parse_errors() == []
    assert lxml_accepts(markup) is not False


@pytest.mark.parametrize("seed", range(150))
def test_repair_reads_the_sound_part_as_if_there_were_no_fault(seed):
    markup = Document(seed).markup
    repaired = parse(markup + "</stray>")
    assert shape(repaired) == shape(parse(markup))
    assert len(repaired.get_parse_errors()) == 1


#: A fault, the index in it at which it is reported, and the text that it should leave.
FAULTS = [
    ("AT&T ", 2, "AT&T "),
    ("?a=1&b=2 ", 4, "?a=1&b=2 "),
    ("1 < 2", 2, "1 < 2"),
    ("x <y and z> 0", 2, "x <y and z> 0"),
    ("<me@example.com>", 0, "<me@example.com>"),
    ("caf&eacute;", 3, "café"),
    ("&zork;", 0, "&zork;"),
    ("one\x01two", 3, "one\ufffdtwo"),
    ("one\x0ctwo", 3, "one two"),
    ("one&#0;two", 3, "one\ufffdtwo"),
    ("one\ud800two", 3, "one\ufffdtwo"),
    ("one]]>two", 3, "one]]>two"),
    ("one</stray>two", 3, "onetwo"),
    ("<u:v>one</u:v>", 0, "one"),
    ("<v k='a&b'>one</v>", 7, "one"),
    ("<v\nk='a<b'>one</v>", 7, "one"),
    ("<v k=1>one</v>", 3, "one"),
    ("<v k='1' k='2'>one</v>", 9, "one"),
    ("<v><open>one</v>", 12, "one"),
    ("<!-- one <v/>", 0, "<!-- one "),
    ("<?xml version='1.0'?>one", 0, "one"),
]


@pytest.mark.parametrize(("fault", "index", "text"), FAULTS, ids=ascii)
def test_one_fault_keeps_every_word_and_is_placed(fault, index, text):
    for seed in range(25):
        document = Document(seed)
        before, after = document.split()
        soup = parse(before + fault + after)
        assert re.findall(r"w\d+z", soup.get_text()) == document.words
        assert text in soup.get_text()
        [error] = soup.get_parse_errors()
        assert error[:2] == position_after(before + fault[:index])
        with pytest.raises(ParserRejectedMarkup, match=re.escape(str(error))):
            parse(before + fault + after, on_error="raise")


@pytest.mark.parametrize("seed", range(40))
def test_a_cut_keeps_every_word_before_it(seed):
    document = Document(seed)
    for at in range(document.markup.index("<root") + 1, document.markup.index("</root>"), 5):
        kept = document.markup[:at]
        soup = parse(kept)
        text = soup.get_text()
        assert soup.get_parse_errors()
        assert set(re.findall(r"w\d+z", text)) >= set(re.findall(r"w\d+z", kept))


@pytest.mark.parametrize("seed", range(40))
def test_two_documents_in_a_row_keep_every_word(seed):
    first, second = Document(seed), Document(seed + 1000)
    soup = parse(f"\n {first.markup}{second.markup}")
    assert re.findall(r"w\d+z", soup.get_text()) == first.words + second.words
    assert len(soup.find_all("root", recursive=False)) == 2


def is_text(string):
    return type(string) is NavigableString


def check_damaged(markup, rng):
    try:
        soup = parse(markup)
    except LimitExceeded:  # The damage made an entity refer to itself.
        assert not lxml_accepts(markup)
        return
    try:
        parse(markup, on_error="raise")
    except ParserRejectedMarkup as rejection:
        assert any(str(error) in str(rejection) for error in soup.get_parse_errors())
        assert not lxml_accepts(markup)
    else:
        assert lxml_accepts(markup) is not False
    pieces = parse_in_pieces(markup, rng)
    assert shape(pieces) == shape(soup)
    assert pieces.get_parse_errors() == soup.get_parse_errors()
    # Output puts a newline after a doctype, which is text if the doctype is out of place.
    doctypes = [node for node in soup.descendants if isinstance(node, Doctype)]
    if all(
        not node.find_previous(True) and not soup.find(string=is_text, recursive=False)
        for node in doctypes
    ):
        assert shape(parse(str(soup))) == shape(soup)


@pytest.mark.filterwarnings("ignore::tureen.MarkupResemblesLocatorWarning")
@pytest.mark.parametrize("batch", range(10))
def test_damaged_documents(batch):
    """The verdict is lxml's, cuts in the input change nothing, and the output reads back."""
    for seed in range(batch * 100, batch * 100 + 100):
        check_damaged(damaged(seed), random.Random(seed))


@pytest.mark.parametrize("seed", range(100))
def test_cuts_in_well_formed_input_change_nothing(seed):
    markup = Document(seed).markup
    pieces = parse_in_pieces(markup, random.Random(seed))
    assert (shape(pieces), pieces.get_parse_errors()) == (shape(parse(markup)), [])


def test_any_bytes_parse_and_print():
    rng = random.Random(0)
    for seed in range(300):
        data = bytearray(damaged(seed).encode(rng.choice(["utf-8", "utf-16", "gb18030"])))
        for _ in range(3):
            data.insert(rng.randint(0, len(data)), rng.randrange(256))
        assert parse(bytes(data)).encode().startswith(b"<?xml")
