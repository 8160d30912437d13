"""An lxml tree for some rows, and the way from each to the other."""

from __future__ import annotations

from typing import Any, Final, cast

from lxml.etree import _Element, _ElementUnicodeResult

from tureen._core import Rows
from tureen._xpath.copier import Copy, opener_of
from tureen._xpath.needs import Index, Needs
from tureen._xpath.spelling import NO_STAND_INS, decode_name, encode_name, private_characters

_FEW_NAMES: Final = 4


class Mirror:
    """Threads may share it."""

    def __init__(self, index: Index, needs: Needs) -> None:
        rows, chosen = index.rows, index.choose(needs)
        self.rows, self.needs, self.stand_ins = rows, needs, NO_STAND_INS
        try:
            copy = Copy(rows, chosen, needs.attributes, self.stand_ins)
        except (SyntaxError, ValueError):  # Forbidden characters are too rare to look for first.
            self.stand_ins = self.stand_ins.covering(_all_text(rows), ())
            copy = Copy(rows, chosen, needs.attributes, self.stand_ins)
        self._root, self._node_rows = copy.root, copy.node_rows
        self.size, self.is_deep = len(chosen), copy.is_deep
        # Holding a node keeps its id fixed. Only this list may hold them: it lets go of children
        # first, and in any other order lxml takes quadratic time to free a deep tree.
        self._nodes: list[_Element | None] = [None] * len(rows)
        self._rows_by_node = {id(self._root): self._node_rows[0]}
        self._names_paired = 0
        self._private_characters: frozenset[str] | None = None
        self._rows_by_id: dict[str, int] | None = None
        self._prefixes: set[str] | None = None
        if self.is_deep:
            self._pair("")

    def _pair(self, name: str) -> None:
        """Have lxml make its nodes of one name, or all of them, which takes a sixth of a job."""
        rows, nodes = self._node_rows[1:], self._root.iterdescendants()
        self._names_paired += 1
        if name and self._names_paired <= _FEW_NAMES:
            rows = [row for row in rows if self.rows.name(row) == name]
            nodes = self._root.iterdescendants(encode_name(name))
        for row, node in zip(rows, nodes, strict=True):
            self._nodes[row], self._rows_by_node[id(node)] = node, row

    def element_at(self, row: int) -> _Element | None:
        if row == self._node_rows[0]:
            return self._root
        if self._nodes[row] is None:
            self._pair(self.rows.name(row))
        return self._nodes[row]

    def row_of(self, element: object) -> int:
        """-1 is for the document that XPath imagines around a tag that is in no soup."""
        if id(element) not in self._rows_by_node:
            tag = cast(Any, element).tag  # That of a comment is a function.
            self._pair(decode_name(tag) if isinstance(tag, str) else "")
        return self._rows_by_node[id(element)]

    def rows_of_text(self, text: _ElementUnicodeResult) -> list[int]:
        """XPath 1.0, 5.7: adjacent strings are one text node, and an empty one is none."""
        rows, before, found = self.rows, self.row_of(text.getparent()), []
        start, parent = (
            (rows.end(before), rows.parent(before)) if text.is_tail else (before + 1, before)
        )
        for row in range(start, rows.end(parent)):
            if rows.is_tag(row) or (opener := opener_of(rows, row)) in ("<!--", "<?"):
                break
            if not opener and rows.text(row):
                found.append(row)
        return found

    def private_characters(self) -> frozenset[str]:
        if self._private_characters is None:
            self._private_characters = private_characters(_all_text(self.rows))
        return self._private_characters

    def rows_by_id(self) -> dict[str, int]:
        """The first row that has each ID."""
        if self._rows_by_id is None:
            self._rows_by_id = {
                value: row
                for row in reversed(range(len(self.rows)))
                for key in ("xml:id", "id")
                if (value := self.rows.attribute(row, key)) is not None
            }
        return self._rows_by_id

    def prefixes(self) -> set[str]:
        """Every prefix that is used or declared, including those that a program has added."""
        if self._prefixes is None:
            rows, found = self.rows, set()
            for row in range(len(rows)):
                found.add(rows.traits(row).prefix or "")
                for name in [rows.name(row), *rows.attributes(row)]:
                    prefix, colon, local = str(name).partition(":")
                    if colon:
                        found.add(local if prefix == "xmlns" else prefix)
            self._prefixes = found
        return self._prefixes


def _all_text(rows: Rows) -> str:
    texts: list[str] = []
    for row in range(len(rows)):
        attributes = rows.attributes(row)
        texts += (
            rows.name(row) if rows.is_tag(row) else rows.text(row),
            *attributes,
            *attributes.values(),
        )
    return "".join(texts)
