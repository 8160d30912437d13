"""An lxml tree for some rows, and the way from each to the other."""

from __future__ import annotations

from bisect import bisect_left

from lxml.etree import _Element, _ElementUnicodeResult

from tureen._core import Node, Rows
from tureen._xpath.copier import Copier, opener_of
from tureen._xpath.needs import Needs
from tureen._xpath.spelling import NO_STAND_INS, private_characters


class Mirror:
    """Threads may share it."""

    def __init__(self, rows: Rows, needs: Needs) -> None:
        self.rows, self.needs, self.stand_ins = rows, needs, NO_STAND_INS
        try:
            copier = Copier(rows, needs, self.stand_ins)
            nodes = copier.nodes()
        except (SyntaxError, ValueError):  # Forbidden characters are too rare to look for first.
            self.stand_ins = self.stand_ins.covering(_all_text(rows), ())
            copier = Copier(rows, needs, self.stand_ins)
            nodes = copier.nodes()
        # Holding every node keeps its id fixed. Only this list may hold them: it lets go of
        # children first, and in any other order lxml takes quadratic time to free a deep tree.
        self._nodes, self._node_rows = nodes, copier.node_rows
        self._rows_by_node: dict[int, int] = {}
        self.size, self.is_deep = len(nodes), copier.is_deep
        self._private_characters: frozenset[str] | None = None
        self._rows_by_id: dict[str, int] | None = None
        self._prefixes: set[str] | None = None

    def element_at(self, row: int) -> _Element | None:
        index = bisect_left(self._node_rows, row)
        is_there = row >= 0 and index < self.size and self._node_rows[index] == row
        return self._nodes[index] if is_there else None

    def element_of(self, tag: Node) -> _Element | None:
        return self.element_at(self.rows.row_of(tag))

    def row_of(self, element: object) -> int:
        """-1 is for the document that XPath imagines around a tag that is in no soup."""
        if not self._rows_by_node:
            self._rows_by_node = dict(zip(map(id, self._nodes), self._node_rows, strict=True))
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
