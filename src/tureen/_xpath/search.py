"""Run a path on a mirror, and turn what lxml finds into the tree's own nodes."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Final, cast

from lxml.etree import XPath, XPathError, _Element, _ElementUnicodeResult

from tureen._core import Node, is_xml, traits_of
from tureen._xpath import functions
from tureen._xpath.choice import mirror_around
from tureen._xpath.excerpt import Excerpt
from tureen._xpath.mirror import Mirror
from tureen._xpath.needs import ALL, Index, Needs
from tureen._xpath.reach import ANYWHERE
from tureen._xpath.spelling import StandIns, decode_name, is_ordinary
from tureen._xpath.tokens import shown
from tureen._xpath.translate import Translation, translate
from tureen._xpath.variables import Value, values_for
from tureen.filter import ResultSet

_MOST_NODES_MERGED = 5000
#: How many sibling tags to try with, on each side that a path looks at.
_EXCERPT_WIDTHS: Final = (2, 16, 128)


def select_xpath(tag: Node, path: object, namespaces: object, given: dict[str, object]) -> object:
    if not isinstance(path, str):
        raise TypeError(f"An XPath must be a str, not {type(path).__name__}.")
    uris = {} if namespaces is None else _checked_namespaces(namespaces)
    try:
        translation = translate(str.__str__(path), "" in uris)
        has_values = translation.variables or translation.literals
        values = values_for(translation, given, path) if has_values else {}
        search = _Search(tag, translation, uris, values)
        mirror = search.mirror()
        for prefix in translation.prefixes:
            if prefix not in uris:
                _check_prefix(prefix, tag, mirror, path)
        return search.result(mirror)
    except XPathError as error:
        why = str(error)
        if why == "Invalid type":
            why = "a string, number or boolean stands where nodes are needed"
        raise ValueError(f"Cannot evaluate the XPath {shown(path)}: {why}.") from None


class _Search:
    """One call of `select_xpath`."""

    def __init__(
        self, tag: Node, translation: Translation, uris: dict[str, str], values: dict[str, Value]
    ) -> None:
        self._tag, self._translation, self._uris, self._values = tag, translation, uris, values
        self._collected: list[object] = []

    def mirror(self) -> Mirror:
        reach = self._translation.reach
        for value in self._values.values():
            if isinstance(value, list):  # A variable's tags may be anywhere.
                return mirror_around(self._tag, ANYWHERE, ALL)
        excerpt_of = self._excerpt_of if reach.levels and reach.fits_excerpt else None
        return mirror_around(self._tag, reach.levels, reach.needs, excerpt_of)

    def result(self, mirror: Mirror) -> object:
        translation, stand_ins = self._translation, self._stand_ins(mirror)
        # libxml2 climbs to the root for each pair of nodes that it puts in order, and compares
        # every pair to weed out repeats. Where that would tell, Python does both.
        is_slow = mirror.is_deep or (mirror.size > _MOST_NODES_MERGED and translation.merges)
        if is_slow and translation.collecting_path:
            self._run(translation.collecting_path, mirror, stand_ins)
            result: object = _in_document_order(self._collected, mirror)
        else:
            result = self._run(translation.path, mirror, stand_ins, translation.gives_text_nodes)
        if isinstance(result, list):
            return ResultSet(None, _own_nodes(result, mirror, stand_ins))
        return stand_ins.decode(result) if isinstance(result, str) else result

    def _excerpt_of(self, top: Node, needs: Needs) -> Mirror | None:
        """The narrowest excerpt that gives the same result as the whole, if any does."""
        reach = self._translation.reach
        for width in _EXCERPT_WIDTHS:
            excerpt = Excerpt(self._tag, top, reach, width)
            mirror = Mirror(Index(excerpt.rows), needs)
            unsure = [step for axis, step in reach.sibling_steps if axis in excerpt.cut_axes]
            if all(self._run(step, mirror, self._stand_ins(mirror)) for step in unsure):
                return mirror
        return None

    def _stand_ins(self, mirror: Mirror) -> StandIns:
        texts = [value for value in self._values.values() if isinstance(value, str)]
        if not texts or is_ordinary(text := "".join(texts)):
            return mirror.stand_ins
        return mirror.stand_ins.covering(text, mirror.private_characters())

    def _run(self, path: str, mirror: Mirror, stand_ins: StandIns, locates: bool = True) -> object:
        context = mirror.element_at(mirror.rows.row_of(self._tag))
        assert context is not None
        arguments = {name: _for_lxml(v, mirror, stand_ins) for name, v in self._values.items()}
        if "t:" not in path:
            compiled = _compile(path, locates)
            return compiled(context, **arguments) if arguments else compiled(context)
        declared = traits_of(self._tag).dialect.namespaces
        own = functions.Functions(mirror, self._uris, declared, stand_ins, self._collected)
        token = functions.current.set(own)
        try:
            return _compile(path, True)(context, **arguments)
        finally:
            functions.current.reset(token)


@functools.lru_cache(maxsize=256)
def _compile(path: str, locates: bool) -> functions.Compiled:
    """lxml pays at each call for our functions, and for strings that know where they are from."""
    if "t:" not in path:
        return XPath(path, regexp=False, smart_strings=locates)
    own = functions.for_lxml("tureen")
    return XPath(path, namespaces={"t": "tureen"}, extensions=own, regexp=False)


def _checked_namespaces(namespaces: object) -> dict[str, str]:
    if not isinstance(namespaces, Mapping) or not all(
        (prefix is None or isinstance(prefix, str)) and isinstance(uri, str)
        for prefix, uri in namespaces.items()
    ):
        raise TypeError("namespaces must map prefixes to URIs, as in {'a': 'http://...'}.")
    return {prefix or "": uri for prefix, uri in namespaces.items()}


def _check_prefix(prefix: str, tag: Node, mirror: Mirror, path: str) -> None:
    """In XML, an unknown prefix is a mistake that would otherwise just find nothing."""
    if not is_xml(tag) or prefix == "xml" or prefix in traits_of(tag).dialect.namespaces:
        return
    if (
        prefix not in mirror.prefixes()
        and prefix not in mirror_around(tag, ANYWHERE, ALL).prefixes()
    ):
        raise ValueError(
            f"The XPath {shown(path)} uses the prefix {prefix!r}, which this document does not "
            f"declare. Leave it out, or pass namespaces={{{prefix!r}: its URI}}."
        )


def _for_lxml(value: Value, mirror: Mirror, stand_ins: StandIns) -> object:
    if isinstance(value, str):
        return stand_ins.encode(value)
    if not isinstance(value, list):
        return value
    rows = {mirror.rows.row_of(tag) for tag in value}
    if -1 in rows:
        raise ValueError("A tag in an XPath variable must be in the tree that is being searched.")
    return [mirror.element_at(row) for row in sorted(rows)]


def _in_document_order(items: list[object], mirror: Mirror) -> list[object]:
    """Sort nodes, and drop the repeats. An element's attributes come straight after it."""
    by_position: dict[tuple[int, int], object] = {}
    for item in items:
        if not isinstance(item, _ElementUnicodeResult):
            by_position[mirror.row_of(item), 0] = item
        elif item.is_attribute:
            owner = cast(_Element, item.getparent())
            by_position[mirror.row_of(owner), 1 + owner.keys().index(str(item.attrname))] = item
        else:
            by_position[mirror.rows_of_text(item)[0], 0] = item
    return [by_position[position] for position in sorted(by_position)]


def _own_nodes(items: list[object], mirror: Mirror, stand_ins: StandIns) -> list[Node]:
    found: list[Node] = []
    for item in items:
        if isinstance(item, _ElementUnicodeResult) and not item.is_attribute:
            found += [mirror.rows.node(row) for row in mirror.rows_of_text(item)]
        elif isinstance(item, str):
            found.append(stand_ins.decode(item))
        elif isinstance(item, tuple):  # A namespace node, as (prefix, URI).
            found.append(decode_name(item[1]))
        elif (row := mirror.row_of(item)) >= 0:
            found.append(mirror.rows.node(row))
    return found
