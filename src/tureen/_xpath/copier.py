"""Copy rows into an lxml tree. Writing and parsing XML takes a third of the time of lxml's calls.

The root element stands for the document, as an lxml document can hold neither text nor a second
element. No name has a namespace: `functions` reads those from the rows.
"""

from __future__ import annotations

from typing import Final

from lxml import etree

from tureen._core import XML_NAMESPACE, XMLNS_NAMESPACE, Rows
from tureen._escapes import escape
from tureen._xpath.needs import ANY
from tureen._xpath.spelling import StandIns, encode_name, is_allowed

# `encode_name` never gives these, so no name test matches them.
_ROOT: Final = "_document"
_HOLE: Final = "_hole"
# libxml2 parses at most 2,048 levels, so a deeper tree is put together from parts.
_LEVELS_IN_PART: Final = 1000
_PARSER: Final = etree.XMLParser(huge_tree=True, collect_ids=False)


class Copy:
    """Some chosen rows as an lxml tree, with those of their attributes that `keys` names.

    Raises ValueError or SyntaxError if a character needs a stand-in and has none.
    """

    def __init__(self, rows: Rows, chosen: list[int], keys: set[str], stand_ins: StandIns) -> None:
        self._rows, self._keys, self._stand_ins = rows, keys, stand_ins
        self._few_keys = sorted(keys) if len(keys) < 3 and keys.isdisjoint([ANY, "xmlns"]) else []
        self._spellings: dict[str, str] = {}
        self._parts = [[f"<{_ROOT}>"]]
        self._special_texts: list[str] = []
        #: The row of each node but text, in order. -1 is the document around a tag in no soup.
        self.node_rows = [0 if rows.traits(0).is_document else -1]
        self._write(chosen)
        self.is_deep = len(self._parts) > 1
        self.root = self._parsed()

    def _parsed(self) -> etree._Element:
        encode = self._stand_ins.encode
        trees = [etree.fromstring(encode("".join(part)).encode(), _PARSER) for part in self._parts]
        holes = [hole for tree in trees for hole in tree.iter(_HOLE)] if self.is_deep else []
        for hole in holes:
            tree, parent = trees[int(hole.text or "")], hole.getparent()
            assert parent is not None
            tree.tail = hole.tail
            parent.replace(hole, tree)
        if self._special_texts:  # Markup could not hold "--" or "?>".
            specials = trees[0].iter(etree.Comment, etree.PI)
            for node, text in zip(specials, self._special_texts, strict=True):
                node.text = encode(text)
        return trees[0]

    def _write(self, chosen: list[int]) -> None:
        rows, out, count = self._rows, self._parts[0], len(self._rows)
        # Each open tag's end tag, and the row after it.
        end_tags, ends = [f"</{_ROOT}>"], [count]
        outer_parts: list[list[str]] = []
        bare_tags: dict[str, tuple[str, str]] = {}
        for row in [*chosen[self.node_rows[0] + 1 :], count]:
            while ends and ends[-1] <= row:
                out.append(end_tags.pop())
                ends.pop()
                if outer_parts and len(ends) % _LEVELS_IN_PART == 0:
                    out = outer_parts.pop()
            if row == count:
                return
            if not rows.is_tag(row):
                self._write_string(row, out)
                continue
            if len(ends) % _LEVELS_IN_PART == 0:
                out.append(f"<{_HOLE}>{len(self._parts)}</{_HOLE}>")
                outer_parts.append(out)
                out = []
                self._parts.append(out)
            name, attributes = rows.name(row), self._attributes(row) if self._keys else ""
            if (bare := bare_tags.get(name)) is None:
                bare = bare_tags[name] = f"<{self._spell(name)}>", f"</{self._spell(name)}>"
            out.append(f"<{self._spell(name)}{attributes}>" if attributes else bare[0])
            end_tags.append(bare[1])
            ends.append(rows.end(row))
            self.node_rows.append(row)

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
        rows, written = self._rows, ""
        if self._few_keys:
            for key in self._few_keys:
                if (value := rows.attribute(row, key)) is not None:
                    written += f' {self._spell(key)}="{_in_quotes(value)}"'
            return written
        traits, takes_all = rows.traits(row), ANY in self._keys
        declared = dict(traits.inherited) if traits.inherited else {}
        for key, text in rows.attributes(row).items():
            if traits.dialect.is_xml and (key == "xmlns" or key.startswith("xmlns:")):
                declared[key] = text
            elif takes_all or key in self._keys:
                written += f' {self._spell(key)}="{_in_quotes(text)}"'
        # XPath 1.0, 5.3: xmlns is not an attribute, but makes a node on the namespace axis.
        for key, uri in declared.items():
            first, _, prefix = str(key).partition(":")
            if first == "xmlns" and prefix != "xml":  # libxml2 supplies that one.
                written += f' xmlns:{encode_name(prefix)}="{_in_quotes(_acceptable(uri))}"'
        return written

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
    return escape(text).replace("\r", "&#13;") if "\r" in text else escape(text)


def _in_quotes(text: str) -> str:
    """XML, 3.3.3: a parser would turn a tab or a newline into a space."""
    if '"' in text or "\n" in text or "\t" in text:
        return _escaped(text).replace('"', "&#34;").replace("\n", "&#10;").replace("\t", "&#9;")
    return _escaped(text)


def _acceptable(uri: str) -> str:
    try:
        etree.Element("test", nsmap={"test": uri})
    except ValueError:
        return encode_name(uri)
    is_reserved = uri in ("", XML_NAMESPACE, XMLNS_NAMESPACE) or uri.startswith("_")
    return "_" + uri.encode().hex() if is_reserved else uri
