"""What follows a heading, as far as the next heading that is as important."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from itertools import islice
from typing import TYPE_CHECKING

from tureen import _core as core
from tureen._core import Cursor, at
from tureen._extract.page_scan import attribute_text
from tureen._extract.sections.headings import MEDIA, rank_of
from tureen._extract.view.roles import is_text
from tureen.css import _binding

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

#: Says whether a section stops at a tag's row.
Stop = Callable[[Cursor], bool]

# A section never reaches outside one of these.
_CONTAINERS = frozenset(
    """article aside blockquote body dd details dialog fieldset figure footer form html li main nav
    section td template th""".split()
)
_HEADERS = frozenset({"header", "hgroup", "legend", "summary"})
_LABELS = frozenset({"small", "span", "sup", "time"})
_UNSEEN = frozenset({"script", "style"})
_UNSEEN_OR_PRESSED = _UNSEEN | {"a", "button", "svg"}
# A wrapper holds its heading and a few trimmings. Looking no further keeps each call cheap.
_FEW = 12


class Following:
    """The nodes of a section.

    Attributes:
        container: The tag that holds them all.
        whole: The nodes that are in it with all their descendants.
        cut: The tags that it stops inside, outermost first, each with its children before that.
    """

    def __init__(self, start: Tag, until: str | None) -> None:
        self.container = start
        self.whole: list[PageElement] = []
        self.cut: list[tuple[Tag, list[PageElement]]] = []
        heading = _heading_around(start)
        if until is not None:
            self._is_stop = _stop_at_selector(start, until)
            self._gather(heading or start, seeks_peer=False)
        elif heading := heading or _heading_leading(start):
            rank = _rank(at(heading))
            self._is_stop = lambda place: 0 < _rank(place) <= rank
            self._gather(heading, seeks_peer=True)
        else:
            what = "the whole document" if start._is_document else f"<{start.name}>"
            raise ValueError(
                f"get_section() needs a heading, <h1> to <h6>, not {what}. From any other tag, "
                "say where to stop with until='a CSS selector'."
            )

    def rows(self, root: Tag) -> core.Rows:
        """The section's rows, below an empty tag."""
        rows = core.Rows(root)
        for node in self.whole:
            rows.add(node)
        unfinished = [0]
        for tag, children in self.cut:
            unfinished.append(rows.add_start(tag))
            for node in children:
                rows.add(node)
        for row in unfinished:
            rows.set_end(row, len(rows))
        return rows

    def _gather(self, node: Tag, seeks_peer: bool) -> None:
        """Take what follows a heading, climbing out of the tags that only wrap it."""
        while (above := core.parent(node)) is not None:
            self.container = above
            if above.name in _CONTAINERS or not self._is_first_heading(node):
                self._take(_after(node))
                return
            few = list(islice(_after(node), _FEW + 1))
            if len(few) <= _FEW and all(map(self._is_trimming, few)):
                self.whole += filter(_is_worth_keeping, few)
            elif self._take(_after(node)):
                return
            elif not (len(few) <= _FEW and (_is_header(above) or all(map(_is_label, few)))):
                if not (seeks_peer and _leads(node) and self._has_peer_after(above)):
                    return
            node = above

    def _take(self, nodes: Iterable[PageElement]) -> bool:
        """Add nodes as far as the stop, and return whether there was one."""
        for node in nodes:
            if (first := _first(node, self._is_stop)) is None:
                self.whole.append(node)
                continue
            stop = first
            while stop is not node:
                earlier = list(_before(stop))[::-1]
                stop = core.parent(stop)
                # A tag with nothing before the stop is the next heading's wrapper.
                if self.cut or any(map(_has_content, earlier)):
                    self.cut.append((stop, earlier))
            self.cut.reverse()
            return True
        return False

    def _has_peer_after(self, wrapper: Tag) -> bool:
        """Whether a later sibling begins the next section, so that all between is in this one."""
        for node in _after(wrapper):
            if (stop := _first(node, self._is_stop)) is not None:
                return _is_led_by(node, stop)
        return False

    def _is_first_heading(self, node: PageElement) -> bool:
        """Whether little comes before a node in its parent, and no earlier section."""
        few = list(islice(_before(node), _FEW + 1))
        return len(few) <= _FEW and all(_first(other, self._is_stop) is None for other in few)

    def _is_trimming(self, node: PageElement) -> bool:
        is_aside = not _has_words(node) or _is_bracketed(node)
        return is_aside and _first(node, self._is_stop) is None


def _rank(place: Cursor) -> int:
    return rank_of(place.name, place.attribute)


def _stop_at_selector(start: Tag, selector: str) -> Stop:
    return _binding.selection(start.css.compile(selector), start).accepts


def _heading_around(tag: Tag) -> Tag | None:
    """The heading that a tag is, or is inside, as `<h2><span id="History">` is."""
    near = islice(core.follow(tag, core.parent), _FEW)
    return next((node for node in near if _rank(at(node))), None)


def _heading_leading(tag: Tag) -> Tag | None:
    heading = None if tag._is_document else _first(tag, lambda place: _rank(place) > 0)
    return heading if heading is not None and _is_led_by(tag, heading) else None


def _is_led_by(outer: PageElement, inner: PageElement) -> bool:
    while inner is not outer and _leads(inner):
        inner = core.parent(inner)
    return inner is outer


def _leads(node: PageElement) -> bool:
    """Whether no words come before a node in its parent."""
    few = list(islice(_before(node), _FEW + 1))
    return len(few) <= _FEW and not any(map(_has_words, few))


def _is_header(tag: Tag) -> bool:
    """Whether a tag is a heading with its subtitle or byline, and not the section's body."""
    classes = attribute_text(at(tag), "class").lower()
    return tag.name in _HEADERS or "head" in classes or "title" in classes


def _is_label(node: PageElement) -> bool:
    """Whether a node beside a heading is a date or a count, say, and not the section's body."""
    return node.name in _LABELS or not _has_words(node)


def _is_bracketed(node: PageElement) -> bool:
    """Whether a node is something like "[edit]"."""
    if node.name is not None and (node.name not in _LABELS or _has_many_rows(node)):
        return False
    text = node.get_text().strip()
    return text.startswith("[") and text.endswith("]")


def _is_worth_keeping(trimming: PageElement) -> bool:
    """A link beside a heading is, unless it is something like "[edit]" or "¶"."""
    text = trimming.get_text().strip()
    if trimming.name is not None:
        if "edit" in attribute_text(at(trimming), "class"):
            return False
        if _first(trimming, lambda place: place.name in MEDIA) is not None:
            return True
    return any(map(str.isalnum, text)) and not (text.startswith("[") and text.endswith("]"))


def _has_content(node: PageElement) -> bool:
    return any(
        place.name in MEDIA or (_is_text(place) and place.text.strip())
        for place in _rows(node, _UNSEEN)
    )


def _has_words(node: PageElement) -> bool:
    """Whether a node has letters or digits that are not part of a link or a button."""
    return any(
        _is_text(place) and any(map(str.isalnum, place.text))
        for place in _rows(node, _UNSEEN_OR_PRESSED)
    )


def _is_text(place: Cursor) -> bool:
    return not place.is_tag and is_text(place.traits.node_class)


def _first(node: PageElement, is_wanted: Stop) -> Tag | None:
    """The first tag that passes a test, the node itself included, or None."""
    for place in _rows(node, _UNSEEN):
        if place.is_tag and is_wanted(place):
            found: Tag = place.node()
            return found
    return None


def _rows(node: PageElement, opaque: Set[str]) -> Iterator[Cursor]:
    """A node's rows, read only as far as needed, without the insides of templates and some tags."""
    rows = core.walk(node, True).without_templates(top_too=True)
    while rows.advance():
        yield rows
        if rows.name in opaque:
            rows.skip()


def _has_many_rows(node: PageElement) -> bool:
    return next(islice(_rows(node, frozenset()), _FEW, None), None) is not None


def _after(node: PageElement) -> Iterator[PageElement]:
    return core.follow(core.next_sibling(node), core.next_sibling)


def _before(node: PageElement) -> Iterator[PageElement]:
    return core.follow(core.previous_sibling(node), core.previous_sibling)
