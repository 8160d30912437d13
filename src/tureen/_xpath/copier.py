"""Copy rows into an lxml tree. Writing and parsing XML takes a third of the time of lxml's calls.

The root element stands for the document, as an lxml document can hold neither text nor a second
element. No name has a namespace: `functions` reads those from the rows.
"""

from __future__ import annotations

from typing import Final

from lxml import etree

from tureen._core import XML_NAMESPACE, XMLNS_NAMESPACE, Rows
from tureen._xpath.needs import ANY, Needs
from tureen._xpath.spelling import StandIns, encode_name, is_allowed

# `encode_name` never gives these, so no name test matches them.
_ROOT: Final = "_document"
_HOLE: Final = "_hole"
# libxml2 parses at most 2,048 levels, so a deeper tree is put together from parts.
_LEVELS_IN_PART: Final = 1000
_PARSER: Final = etree.XMLParser(huge_tree=True, collect_ids=False)


class Copier:
    """Raises ValueError or SyntaxError if a character needs a stand-in and has none."""

    def __init__(self, rows: Rows, needs: Needs, stand_ins: StandIns) -> None:
        self._rows, self._keys, self._stand_ins = rows, needs.attributes, stand_ins
        self._only_key = min(self._keys) if len(self._keys) == 1 and ANY not in self._keys else ""
        self._spellings: dict[str, str] = {}
        self._parts = [[f"<{_ROOT}>"]]
        self._special_texts: list[str] = []
        #: The row of each node but text, in order. -1 is the document around a tag in no soup.
        self.node_rows = [0 if rows.traits(0).is_document else -1]
        self._write(needs.choose(rows))
        self.is_deep = len(self._parts) > 1

    def nodes(self) -> list[etree._Element]:
        """lxml's node for each of `node_rows`."""
        encode = self._stand_ins.encode
        trees = [etree.fromstring(encode("".join(part)).encode(), _PARSER) for part in self._parts]
        holes = [hole for tree in trees for hole in tree.iter(_HOLE)] if self.is_deep else []
        for hole in holes:
            tree, parent = trees[int(hole.text or "")], hole.getparent()
            assert parent is not None
            tree.tail = hole.tail
            parent.replace(hole, tree)
        nodes = list(trees[0].iter())
        if self._special_texts:  # Markup could not hold "--" or "?>".
            for node, text in zip(
                trees[0].iter(etree.Comment, etree.PI), self._special_texts, strict=True
            ):
                node.text = encode(text)
        return nodes

    def _write(self, chosen: list[int]) -> None:
        rows, out = self._rows, self._parts[0]
        opened: list[int] = []
        outer_parts: list[list[str]] = []
        top = self.node_rows[0]
        chosen.append(len(rows))
        for row in chosen:
            while opened and rows.end(opened[-1]) <= row:
                out.append(f"</{self._spell(rows.name(opened[-1]))}>")
                if len(opened) % _LEVELS_IN_PART == 0:
                    out = outer_parts.pop()
                opened.pop()
            if row == len(rows) or row == top:
                continue
            if not rows.is_tag(row):
                self._write_string(row, out)
                continue
            opened.append(row)
            if len(opened) % _LEVELS_IN_PART == 0:
                out.append(f"<{_HOLE}>{len(self._parts)}</{_HOLE}>")
                outer_parts.append(out)
                out = []
                self._parts.append(out)
            self.node_rows.append(row)
            attributes = self._attributes(row) if self._keys else ""
            out.append(f"<{self._spell(rows.name(row))}{attributes}>")
        out.append(f"</{_ROOT}>")

    def _write_string(self, row: int, out: list[str]) -> None:
        text, opener = self._rows.text(row), opener_of(self._rows, row)
        if not opener:
            out.append(_escaped(text))
        elif opener != "<!DOCTYPE ":
            target, text = ("", text) if opener == "<!--" else split_instruction(self._rows, row)
            out.append("<!---->" if opener == "<!--" else f"<?{self._spell(target)}?>")
            self._special_texts.append(text)
            self.node_rows.append(row)

    def _attributes(self, row: int) -> str:
        rows, key = self._rows, self._only_key
        if key and key != "xmlns":
            value = rows.attribute(row, key)
            return "" if value is None else f' {self._spell(key)}="{_in_quotes(value)}"'
        written, traits, takes_all = [], rows.traits(row), ANY in self._keys
        declared = dict(traits.inherited) if traits.inherited else {}
        for key, text in rows.attributes(row).items():
            if traits.dialect.is_xml and (key == "xmlns" or key.startswith("xmlns:")):
                declared[key] = text
            elif takes_all or key in self._keys:
                written.append(f' {self._spell(key)}="{_in_quotes(text)}"')
        # XPath 1.0, 5.3: xmlns is not an attribute, but makes a node on the namespace axis.
        for key, uri in declared.items():
            first, _, prefix = str(key).partition(":")
            if first == "xmlns" and prefix != "xml":  # libxml2 supplies that one.
                written.append(f' xmlns:{encode_name(prefix)}="{_in_quotes(_acceptable(uri))}"')
        return "".join(written)

    def _spell(self, name: str) -> str:
        spelling = self._spellings.get(name)
        if spelling is None:
            spelling = self._spellings[name] = encode_name(str(name))
            if spelling != name and not (self._stand_ins or is_allowed(name)):
                raise ValueError("A name needs stand-ins, as `name()` passes it through lxml.")
        return spelling


def opener_of(rows: Rows, row: int) -> str:
    """How a comment, instruction or doctype starts. It is "" for what XPath takes as text."""
    kind = rows.traits(row).node_class
    opener: str = getattr(kind, "PREFIX", "")
    return opener if opener and opener in ("<!--", "<?", "<!DOCTYPE ") else ""


def split_instruction(rows: Rows, row: int) -> tuple[str, str]:
    """A processing instruction's target and data. In HTML, the closing "?" is part of its text."""
    text, is_html = rows.text(row), getattr(rows.traits(row).node_class, "SUFFIX", "") == ">"
    parts = [*(text.removesuffix("?") if is_html else text).split(None, 1), "", ""]
    return parts[0], parts[1]


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("\r", "&#13;")


def _in_quotes(text: str) -> str:
    """XML, 3.3.3: a parser would turn a tab or a newline into a space."""
    return _escaped(text).replace('"', "&#34;").replace("\n", "&#10;").replace("\t", "&#9;")


def _acceptable(uri: str) -> str:
    try:
        etree.Element("test", nsmap={"test": uri})
    except ValueError:
        return encode_name(uri)
    is_reserved = uri in ("", XML_NAMESPACE, XMLNS_NAMESPACE) or uri.startswith("_")
    return "_" + uri.encode().hex() if is_reserved else uri
