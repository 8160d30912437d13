"""Copy a snapshot's rows into an lxml tree, and find the rows of that tree's nodes.

The mirror's root element stands for the document, as an lxml document can hold neither text nor
a second element. No name in it has a namespace: `_functions` reads those from the rows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from tureen._support import Memo, lazy
from tureen._tree import attributes
from tureen._tree.dialect import Dialect, Traits
from tureen._tree.table import Table
from tureen._xpath._spelling import StandIns, encode_name, is_allowed, private_characters

# `encode_name` never gives this, so no name test matches it.
_ROOT_NAME = "_document"
_DEEP = 1000


class Mirror:
    """An lxml tree for a table that nothing else will change. Threads may share it.

    Attributes:
        elements: Each row's lxml node, or None for text and doctypes. Holding them all keeps
            their ids fixed. Only this list may hold them: it lets go of children first, and in
            any other order lxml takes quadratic time to free a deep tree.
    """

    def __init__(self, table: Table, is_document: bool) -> None:
        self.table = table
        self.stand_ins = StandIns()
        self.is_deep = False
        try:
            self._build(is_document)
        except ValueError:  # Forbidden characters are too rare to look for beforehand.
            self.stand_ins = self.stand_ins.covering("".join(self._texts()), ())
            self._build(is_document)
        self._rows = dict(zip(map(id, self.elements), count()))

    def row_of(self, element: Any) -> int | None:
        """None is for the document that XPath imagines around a tag that is in no soup."""
        return self._rows.get(id(element))

    def rows_of_text(self, text: Any) -> Sequence[int]:
        """The strings that make up one of lxml's text nodes."""
        before = self._rows[id(text.getparent())]
        first = before + (self.table.sizes[before] if text.is_tail else 1)
        return self._joined.get(first) or (first,)

    def attributes_at(self, row: int) -> dict[str, str]:
        table = self.table
        return attribute_texts(table.names[row], table.values[row], table.traits[row].dialect)

    @lazy
    def private_characters(self) -> frozenset[str]:
        return private_characters("".join(self._texts()))

    @lazy
    def rows_by_id(self) -> dict[str, int]:
        """The first row that has each ID."""
        return {
            attributes.value_text(self.table.values[row][key]): row
            for row in reversed(list(self.tag_rows()))
            for key in ("xml:id", "id")
            if key in self.table.values[row]
        }

    @lazy
    def prefixes(self) -> set[str | None]:
        """Every prefix that is used or declared, including those that a program has added."""
        found = {traits.prefix for traits in self.table.traits}
        for row in self.tag_rows():
            for name in map(str, (self.table.names[row], *self.table.values[row])):
                prefix, colon, local = name.partition(":")
                if colon:
                    found.add(local if prefix == "xmlns" else prefix)
        return found

    def tag_rows(self) -> Iterator[int]:
        return (row for row, name in enumerate(self.table.names) if name.__class__ is str)

    def _texts(self) -> Iterator[str]:
        for row, name in enumerate(self.table.names):
            if name.__class__ is str:
                texts = self.attributes_at(row)
                yield from (name, *map(str, texts), *texts.values())
            else:
                yield self.table.values[row]

    def _build(self, is_document: bool) -> None:
        """Parsing markup is no quicker than these calls, and libxml2 stops at 2,048 levels."""
        from lxml.etree import Element, SubElement

        table, stand_ins = self.table, self.stand_ins or None
        # As bytes, which lxml would otherwise make of each name at each use.
        spelt: Memo[Any, bytes] = Memo(lambda name: _spell(str(name), self.stand_ins).encode())
        parent: Any = Element(_ROOT_NAME)
        self._root = parent
        self.elements: list[Any] = [None] * len(table.names)
        #: For text that is not simply one string, its rows by the row where it begins.
        self._joined: dict[int, list[int]] = {}
        elements, stop = self.elements, len(table.names)
        stack: list[tuple[Any, int]] = []
        rows = zip(count(), table.names, table.values, table.sizes, table.traits)
        if is_document:
            elements[next(rows)[0]] = parent
        previous: Any = None
        text_start = int(is_document)
        text_rows: list[int] = []

        def end_text() -> None:
            text = table.values[text_start]
            if len(text_rows) > 1 or text_rows[0] != text_start:
                self._joined[text_start] = text_rows[:]
                text = "".join(map(table.values.__getitem__, text_rows))
            text_rows.clear()
            if previous is None:
                parent.text = stand_ins.encode(text) if stand_ins else text
            else:
                previous.tail = stand_ins.encode(text) if stand_ins else text

        for row, name, value, size, traits in rows:
            while row == stop:
                if text_rows:
                    end_text()
                previous, text_start = parent, row
                parent, stop = stack.pop()
            if name.__class__ is str:
                dialect = traits.dialect
                texts = attribute_texts(name, value, dialect) if value else {}
                declared = _take_declarations(texts, traits) if dialect.is_xml else None
                node = SubElement(parent, spelt[name], None, declared)
                for key, text in texts.items():  # This is quicker than passing a dict.
                    node.set(spelt[key], stand_ins.encode(text) if stand_ins else text)
            elif name._is_preformatted and name.PREFIX in ("<!--", "<?"):
                node = _special_node(name, value, self.stand_ins)
                parent.append(node)
            else:
                # XPath 1.0, 5.7: adjacent text is one node, and empty text is none.
                if value and name.PREFIX != "<!DOCTYPE ":
                    text_rows.append(row)
                continue
            if text_rows:
                end_text()
            elements[row] = previous = node
            text_start = row + 1
            if size > 1:
                stack.append((parent, stop))
                if len(stack) == _DEEP:
                    self.is_deep = True
                parent, previous, stop = node, None, row + size
        if text_rows:
            end_text()


def _spell(name: str, stand_ins: StandIns) -> str:
    if not (stand_ins or is_allowed(name)):
        raise ValueError("A name needs stand-ins, as `name()` passes it through lxml.")
    return encode_name(name)


def attribute_texts(name: str, value: Any, dialect: Dialect) -> dict[str, str]:
    """A row's attributes as text, the same before and after a program first reads them."""
    if value.__class__ is not dict:
        return {key: attributes.value_text(item) for key, item in value.items()}
    texts = value.copy()
    for key in dialect.listed_attributes[name]:
        if key in texts and not texts[key].isidentifier():  # Else it is one item already.
            texts[key] = " ".join(attributes.split_tokens(texts[key]))
    return texts


def split_instruction(kind: Any, text: str) -> tuple[str, str]:
    """A processing instruction's target and data. In HTML, the closing "?" is part of its text."""
    parts = (text.removesuffix("?") if kind.SUFFIX == ">" else text).split(None, 1)
    target, data, *_ = *parts, "", ""
    return target, data


def _special_node(kind: Any, text: str, stand_ins: StandIns) -> Any:
    from lxml.etree import Comment, ProcessingInstruction

    if kind.PREFIX == "<!--":
        node: Any = Comment()
    else:
        target, text = split_instruction(kind, text)
        node = ProcessingInstruction(encode_name(target))
    node.text = stand_ins.encode(text)  # Unlike the constructors, this allows "--" and "?>".
    return node


def _take_declarations(texts: dict[str, str], traits: Traits) -> dict[str, str] | None:
    """XPath 1.0, 5.3: xmlns is not an attribute, but makes a node on the namespace axis."""
    declared = {}
    for key, uri in [*traits.inherited, *texts.items()]:
        first, _, prefix = str(key).partition(":")
        if first == "xmlns":
            declared[encode_name(prefix)] = _acceptable_uri(uri)
            texts.pop(key, None)
    declared.pop(encode_name("xml"), None)  # libxml2 supplies this one.
    return declared or None


def _acceptable_uri(uri: str) -> str:
    from lxml.etree import Element

    try:
        Element("test", nsmap={"test": uri})
    except ValueError:
        return encode_name(uri)
    return encode_name(uri) if uri.startswith("_") else uri
