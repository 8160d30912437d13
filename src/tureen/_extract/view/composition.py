"""Put content where a browser moves it: into shadow roots' slots, and React's streamed holes.

Rows cannot change their order, so this edits a copy of the tree. Few pages need it.
"""

from __future__ import annotations

import copy
import re
from typing import TYPE_CHECKING, Final

from tureen._core import Rows, Visitor, attribute_of, parent, traits_of

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

_SHADOW_ATTRIBUTES: Final = ("shadowrootmode", "shadowroot")
# React leaves <template id="B:1"> or "P:1" as a hole, and later sends the segment "S:1"...
_HOLE: Final = re.compile(r"(.*)[BP]:([\da-f]+)")
# ...with a script that pairs them. In React 18 their numbers can differ.
_PAIRING: Final = re.compile(r"""\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")
_DEEPEST: Final = 8


def needs_composing(rows: Rows) -> bool:
    return any(
        _is_shadow_root(rows, row) or _HOLE.fullmatch(rows.attribute(row, "id") or "")
        for row in rows.named({"template"}, 1)
    )


def _is_shadow_root(rows: Rows, row: int) -> bool:
    """HTML, 13.2.6.4.4."""
    modes = [(rows.attribute(row, key) or "").lower() for key in _SHADOW_ATTRIBUTES]
    return "open" in modes or "closed" in modes


class Composition:
    """`tag` is a copy of a tag, with its content moved."""

    def __init__(self, original: Tag) -> None:
        self._pairs: dict[int, tuple[Tag, Tag]] = {}
        self.tag = self._copy(original)
        self._fill_holes(original)
        finder = _SlotFinder(Rows(self.tag))
        finder.rows.visit(finder)
        for root, slots in finder.found:
            _attach(root, slots)

    def original(self, tag: Tag) -> Tag:
        return self._pairs[id(tag)][1]

    def copies(self, originals: list[Tag]) -> list[Tag]:
        wanted = {id(tag) for tag in originals}
        return [made for made, original in self._pairs.values() if id(original) in wanted]

    def _copy(self, original: Tag) -> Tag:
        made = copy.copy(original)
        tags = zip([made, *made.find_all(True)], [original, *original.find_all(True)], strict=True)
        for pair in tags:
            self._pairs[id(pair[0])] = pair
        return made

    def _fill_holes(self, original: Tag) -> None:
        holes = _holes_in(self.tag)
        if not holes:
            return
        page = original
        while (above := parent(page)) is not None:
            page = above
        rows = Rows(page)
        segments = {rows.attribute(row, "id"): row for row in rows.having("id")}
        paired: dict[str, str] = {}
        for script in rows.named({"script"}):
            if rows.end(script) > script + 1 and not rows.is_tag(script + 1):
                for kind, first, second in _PAIRING.findall(rows.text(script + 1)):
                    paired[second if kind == "S" else first] = first if kind == "S" else second
        while holes:
            hole = holes.pop()
            name = attribute_of(hole, "id") or ""
            row = segments.pop(paired.get(name) or _HOLE.sub(r"\1S:\2", name), None)
            if row is not None and _is_waiting(rows, row):
                segment = self._copy(rows.node(row))
                holes += _holes_in(segment)
                _remove_fallback(hole)
                hole.insert_after(*list(segment.contents))


def _holes_in(tag: Tag) -> list[Tag]:
    """The last comes first, for a stack."""
    holes = [hole for hole in tag("template") if _HOLE.fullmatch(attribute_of(hole, "id") or "")]
    return holes[::-1]


def _comment(node: PageElement) -> str | None:
    is_comment = getattr(traits_of(node).node_class, "PREFIX", "") == "<!--"
    return str(node) if is_comment else None


def _is_waiting(rows: Rows, segment: int) -> bool:
    """Whether a segment is hidden. One that holds rows or cells stands in a hidden table."""
    for _ in range(3):
        if segment >= 0 and rows.has_attribute(segment, "hidden"):
            return True
        segment = rows.parent(segment) if segment > 0 else -1
    return False


def _remove_fallback(hole: Tag) -> None:
    """Remove what stands between <!--$?--> and its <!--/$-->, such as "Loading"."""
    if not _is_boundary(hole):
        return
    fallback: list[PageElement] = []
    depth = 1
    for node in hole.next_siblings:
        if (mark := _comment(node)) is not None:
            depth += -1 if mark == "/$" else mark in ("$", "$?", "$!", "$~")
            if not depth:
                for shown in fallback:
                    shown.extract()
                return
        elif depth > _DEEPEST or (depth == 1 and _is_boundary(node)):
            return  # Its end is missing.
        fallback.append(node)


def _is_boundary(node: PageElement) -> bool:
    return node.name == "template" and "B:" in (attribute_of(node, "id") or "")


class _SlotFinder(Visitor):
    """Lists the shadow roots, each with its first <slot> of each name."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.found: list[tuple[Tag, dict[str, Tag]]] = []
        self._slots: list[dict[str, Tag]] = []

    def enter(self, row: int) -> bool:
        rows = self.rows
        if rows.name(row) == "template":
            if not _is_shadow_root(rows, row):
                return False
            self._slots.append({})
            self.found.append((rows.node(row), self._slots[-1]))
        elif rows.name(row) == "slot" and self._slots:
            self._slots[-1].setdefault(rows.attribute(row, "name") or "", rows.node(row))
        return True

    def leave(self, row: int) -> None:
        if self.rows.name(row) == "template":
            self._slots.pop()


def _attach(root: Tag, slots: dict[str, Tag]) -> None:
    """DOM, 4.2.2.3. A child that no slot takes stays where it is, so that no words are lost."""
    root.name = "slot"
    host = parent(root)
    assigned: dict[str, list[PageElement]] = {}
    for child in host.contents if host is not None else []:
        if child is not root:
            assigned.setdefault(attribute_of(child, "slot") or "", []).append(child)
    for name, children in assigned.items():
        if name in slots:
            if any(child.name or child.get_text().strip() for child in children):
                slots[name].clear()
            slots[name].extend(children)
