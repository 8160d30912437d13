"""Copy some rows into an lxml tree, and find the rows of that tree's nodes.

The mirror's root element stands for the document, as an lxml document can hold neither text nor
a second element. No name in it has a namespace: `_functions` reads those from the rows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from tureen._core import Rows, Traits, Visitor
from tureen._support import Memo, lazy
from tureen._xpath._spelling import StandIns, encode_name, is_allowed, private_characters

# `encode_name` never gives this, so no name test matches it.
_ROOT_NAME = "_document"
_DEEP = 1000


class Mirror:
    """An lxml tree for some rows. Threads may share it.

    Attributes:
        elements: Each row's lxml node, or None for text and doctypes. Holding them all keeps
            their ids fixed. Only this list may hold them: it lets go of children first, and in
            any other order lxml takes quadratic time to free a deep tree.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.stand_ins = StandIns()
        try:
            copier = _Copier(rows, self.stand_ins)
        except ValueError:  # Forbidden characters are too rare to look for beforehand.
            self.stand_ins = self.stand_ins.covering("".join(self._texts()), ())
            copier = _Copier(rows, self.stand_ins)
        self._root, self.elements, self._joined = copier.root, copier.elements, copier.joined
        self.is_deep = copier.is_deep
        self._rows = dict(zip(map(id, self.elements), count()))

    def row_of(self, element: Any) -> int | None:
        """None is for the document that XPath imagines around a tag that is in no soup."""
        return self._rows.get(id(element))

    def rows_of_text(self, text: Any) -> Sequence[int]:
        """The strings that make up one of lxml's text nodes."""
        before = self._rows[id(text.getparent())]
        first = self.rows.end(before) if text.is_tail else before + 1
        return self._joined.get(first) or (first,)

    @lazy
    def private_characters(self) -> frozenset[str]:
        return private_characters("".join(self._texts()))

    @lazy
    def rows_by_id(self) -> dict[str, int]:
        """The first row that has each ID."""
        return {
            value: row
            for row in reversed(list(self.tag_rows()))
            for key in ("xml:id", "id")
            if (value := self.rows.attribute(row, key)) is not None
        }

    @lazy
    def prefixes(self) -> set[str | None]:
        """Every prefix that is used or declared, including those that a program has added."""
        found = {self.rows.traits(row).prefix for row in self.tag_rows()}
        for row in self.tag_rows():
            for name in map(str, (self.rows.name(row), *self.rows.attributes(row))):
                prefix, colon, local = name.partition(":")
                if colon:
                    found.add(local if prefix == "xmlns" else prefix)
        return found

    def tag_rows(self) -> Iterator[int]:
        return filter(self.rows.is_tag, range(len(self.rows)))

    def _texts(self) -> Iterator[str]:
        for row in range(len(self.rows)):
            if self.rows.is_tag(row):
                texts = self.rows.attributes(row)
                yield from (self.rows.name(row), *texts, *texts.values())
            else:
                yield self.rows.text(row)


class _Copier(Visitor):
    """Parsing markup is no quicker than these calls, and libxml2 stops at 2,048 levels."""

    def __init__(self, rows: Rows, stand_ins: StandIns) -> None:
        from lxml.etree import Element, SubElement

        self._rows, self._stand_ins, self._new_element = rows, stand_ins, SubElement
        # As bytes, which lxml would otherwise make of each name at each use.
        self._spelt: Memo[str, bytes] = Memo(lambda name: _spell(str(name), stand_ins).encode())
        self.root: Any = Element(_ROOT_NAME)
        self.elements: list[Any] = [None] * len(rows)
        #: For text that is not simply one string, its rows by the row where it begins.
        self.joined: dict[int, list[int]] = {}
        self.is_deep = False
        self._parents = [self.root]
        self._previous: Any = None
        self._text_start = 1
        self._text_rows: list[int] = []
        if rows.traits(0).is_document:
            self.elements[0] = self.root
        else:
            self.enter(0)
        rows.visit(self)
        self._end_text()

    def enter(self, row: int) -> bool:
        self._end_text()
        traits, texts = self._rows.traits(row), self._rows.attributes(row)
        declared = None
        if traits.dialect.is_xml:
            texts = dict(texts)
            declared = _take_declarations(texts, traits)
        node = self._new_element(
            self._parents[-1], self._spelt[self._rows.name(row)], None, declared
        )
        for key, text in texts.items():  # This is quicker than passing a dict.
            node.set(self._spelt[key], self._encoded(text))
        self.elements[row], self._previous, self._text_start = node, None, row + 1
        self._parents.append(node)
        self.is_deep = self.is_deep or len(self._parents) > _DEEP
        return True

    def leave(self, row: int) -> None:
        self._end_text()
        self._previous, self._text_start = self._parents.pop(), self._rows.end(row)

    def text(self, row: int) -> None:
        kind, text = self._rows.traits(row).node_class, self._rows.text(row)
        if kind._is_preformatted and kind.PREFIX in ("<!--", "<?"):
            self._end_text()
            self.elements[row] = self._previous = _special_node(kind, text, self._stand_ins)
            self._parents[-1].append(self._previous)
            self._text_start = row + 1
        elif text and kind.PREFIX != "<!DOCTYPE ":
            # XPath 1.0, 5.7: adjacent text is one node, and empty text is none.
            self._text_rows.append(row)

    def _end_text(self) -> None:
        rows = self._text_rows
        if not rows:
            return
        if len(rows) > 1 or rows[0] != self._text_start:
            self.joined[self._text_start] = rows
        text, self._text_rows = self._encoded("".join(map(self._rows.text, rows))), []
        if self._previous is None:
            self._parents[-1].text = text
        else:
            self._previous.tail = text

    def _encoded(self, text: str) -> str:
        return self._stand_ins.encode(text) if self._stand_ins else text


def _spell(name: str, stand_ins: StandIns) -> str:
    if not (stand_ins or is_allowed(name)):
        raise ValueError("A name needs stand-ins, as `name()` passes it through lxml.")
    return encode_name(name)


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
