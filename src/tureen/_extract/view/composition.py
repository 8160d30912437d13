"""Put content where a browser moves it: into shadow roots' slots, and React's streamed holes.

Rows cannot change their order, so this edits a copy of the tree. Few pages need it.
"""

from __future__ import annotations

import copy
import re
from typing import TYPE_CHECKING, Final

from tureen._core import Rows, Visitor, at, attribute_of, parent, traits_of

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

_SHADOW_ATTRIBUTES: Final = ("shadowrootmode", "shadowroot")
# React leaves <template id="B:1"> or "P:1" as a hole, and later sends the segment "S:1"...
_HOLE: Final = re.compile(r"(.*)[BP]:([\da-f]+)")
# ...with a script that pairs them. In React 18 their numbers can differ.
_PAIRING: Final = re.compile(r"""\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")
_DEEPEST: Final = 8


def needs_composing(tag: Tag, rows: Rows, present: set[str]) -> bool:
    if "template" not in present:
        return bool(_holes_before(tag))
    for row in rows.named({"template"}, 1):
        if _is_shadow_root(rows, row) or _HOLE.fullmatch(rows.attribute(row, "id") or ""):
            return True
    return False


def _holes_before(table: Tag) -> list[Tag]:
    """The holes that html5lib has moved out in front of a table, the last first."""
    holes: list[Tag] = []
    place = at(table)
    # A hole is empty. Going to a sibling instead would work out every parent in the document.
    if place.name == "table":
        while place.to_previous() and place.name == "template" and _is_boundary(place.node()):
            holes.append(place.node())
    return holes


def _is_shadow_root(rows: Rows, row: int) -> bool:
    """HTML, 13.2.6.4.4."""
    modes = [(rows.attribute(row, key) or "").lower() for key in _SHADOW_ATTRIBUTES]
    return "open" in modes or "closed" in modes


class Composition:
    """`tag` is a copy of a tag, with its content moved."""

    def __init__(self, original: Tag) -> None:
        self._pairs: dict[int, tuple[Tag, Tag]] = {}
        self.tag = self._copy(original)
        for hole in _holes_before(original):
            self.tag.insert(0, self._copy(hole))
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
    _return_to_tables(tag, holes)
    return holes[::-1]


def _return_to_tables(tag: Tag, holes: list[Tag]) -> None:
    """Put the holes that html5lib moved back at the <!--$?--> that each left in its table."""
    strays = [
        hole for hole in holes if _is_boundary(hole) and _comment(hole.previous_sibling) != "$?"
    ]
    if strays:
        marks = [mark for mark in tag.descendants if _comment(mark) == "$?"]
        vacant = [mark for mark in marks if not _is_boundary(mark.next_sibling)]
        if len(vacant) == len(strays):
            for mark, hole in zip(vacant, strays, strict=True):
                mark.insert_after(hole)


def _comment(node: PageElement | None) -> str | None:
    is_comment = node is not None and getattr(traits_of(node).node_class, "PREFIX", "") == "<!--"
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


def _is_boundary(node: PageElement | None) -> bool:
    return node is not None and node.name == "template" and "B:" in (attribute_of(node, "id") or "")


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
