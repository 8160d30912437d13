"""Run a path on a mirror, and turn what lxml finds into the tree's own nodes."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any

from tureen._xpath import _functions
from tureen._xpath._cache import mirror_around
from tureen._xpath._excerpt import Excerpt
from tureen._xpath._mirror import Mirror
from tureen._xpath._reach import ANYWHERE
from tureen._xpath._spelling import StandIns, decode_name, is_ordinary
from tureen._xpath._tokens import shown
from tureen._xpath._translate import Translation, translate
from tureen.filter import ResultSet

if TYPE_CHECKING:
    from tureen.element import PageElement, Tag

_MOST_ROWS_MERGED = 10_000
#: How many sibling tags to try with, on each side that a path looks at.
_EXCERPT_WIDTHS = (2, 16, 128)


def evaluate(
    tag: Tag, path: str, namespaces: Mapping[Any, str] | None, variables: Mapping[str, Any]
) -> Any:
    from lxml.etree import XPathError

    if not isinstance(path, str):
        raise TypeError(f"An XPath must be a str, not {type(path).__name__}.")
    given = {} if namespaces is None else _checked_namespaces(namespaces)
    try:
        translation = translate(str.__str__(path), "" in given)
        search = _Search(tag, translation, given, _values(translation, variables, path))
        mirror = search.mirror()
        for prefix in translation.prefixes.difference(given):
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
        self, tag: Tag, translation: Translation, given: dict[str, str], values: dict[str, Any]
    ) -> None:
        self._tag, self._translation, self._given, self._values = tag, translation, given, values

    def mirror(self) -> Mirror:
        reach = self._translation.reach
        if list in map(type, self._values.values()):  # A variable's tags may be anywhere.
            return mirror_around(self._tag, ANYWHERE, reach.reads_attributes)
        excerpt_of = self._excerpt_of if reach.fits_excerpt else None
        return mirror_around(self._tag, reach.levels, reach.reads_attributes, excerpt_of)

    def result(self, mirror: Mirror) -> Any:
        translation = self._translation
        # libxml2 climbs to the root for each pair of nodes that it puts in order, and compares
        # every pair to weed out repeats. Where that would tell, Python does both.
        is_slow = mirror.is_deep or (translation.merges and len(mirror.rows) > _MOST_ROWS_MERGED)
        if is_slow and translation.collecting_path:
            functions = self._run(translation.collecting_path, mirror)[1]
            result = _in_document_order(functions.collected, mirror)
        else:
            result, functions = self._run(translation.path, mirror)
        if isinstance(result, list):
            return ResultSet(None, _own_nodes(result, mirror, functions.stand_ins))
        return functions.stand_ins.decode(result) if isinstance(result, str) else result

    def _excerpt_of(self, top: PageElement) -> Mirror | None:
        """The narrowest excerpt that gives the same result as the whole, if any does."""
        reach = self._translation.reach
        for width in _EXCERPT_WIDTHS:
            excerpt = Excerpt(self._tag, top, reach, width)
            mirror = Mirror(excerpt.rows)
            unsure = [step for axis, step in reach.sibling_steps if axis in excerpt.cut_axes]
            if all(self._run(step, mirror)[0] for step in unsure):
                return mirror
        return None

    def _run(self, path: str, mirror: Mirror) -> tuple[Any, _functions.Functions]:
        tag, values = self._tag, self._values
        stand_ins = _stand_ins(mirror, values)
        arguments = {name: _for_lxml(value, mirror, stand_ins) for name, value in values.items()}
        functions = _functions.Functions(mirror, self._given, tag._namespaces, stand_ins)
        run, context = _compile(path), mirror.elements[max(mirror.rows.row_of(tag), 0)]
        token = _functions.current.set(functions)
        try:
            return run(context, **arguments), functions
        finally:
            _functions.current.reset(token)


@functools.lru_cache(maxsize=256)
def _compile(path: str) -> Any:
    from lxml.etree import XPath

    functions = _functions.for_lxml("tureen")
    return XPath(path, namespaces={"t": "tureen"}, extensions=functions, regexp=False)


def _checked_namespaces(namespaces: Any) -> dict[str, str]:
    if not isinstance(namespaces, Mapping) or not all(
        isinstance(prefix, str | None) and isinstance(uri, str)
        for prefix, uri in namespaces.items()
    ):
        raise TypeError("namespaces must map prefixes to URIs, as in {'a': 'http://...'}.")
    return {prefix or "": uri for prefix, uri in namespaces.items()}


def _check_prefix(prefix: str, tag: Tag, mirror: Mirror, path: str) -> None:
    """In XML, an unknown prefix is a mistake that would otherwise just find nothing."""
    if not tag._is_xml or prefix == "xml" or prefix in tag._namespaces:
        return
    if prefix in mirror.prefixes:
        return
    if prefix not in mirror_around(tag, ANYWHERE, True).prefixes:
        raise ValueError(
            f"The XPath {shown(path)} uses the prefix {prefix!r}, which this document does not "
            f"declare. Leave it out, or pass namespaces={{{prefix!r}: its URI}}."
        )


def _values(translation: Translation, variables: Mapping[str, Any], path: str) -> dict[str, Any]:
    """The value of each variable in the translation: a str, bool, float or list of tags."""
    values: dict[str, Any] = dict(translation.literals)
    for own_name, name in translation.variables.items():
        if name not in variables:
            raise ValueError(f"The XPath {shown(path)} uses ${name}. Pass it: {name}=...")
        value = variables[name]
        if isinstance(value, str | bool):
            values[own_name] = value
        elif isinstance(value, Number):
            values[own_name] = float(value)  # type: ignore[arg-type]
        else:
            tags = values[own_name] = list(value) if isinstance(value, list | tuple) else [value]
            for wrong in (item for item in tags if not hasattr(type(item), "select_xpath")):
                raise TypeError(
                    f"${name} must be a string, number, boolean, tag or list of tags, and cannot "
                    f"hold {type(wrong).__name__}."
                )
    return values


def _stand_ins(mirror: Mirror, values: Mapping[str, Any]) -> StandIns:
    text = "".join([value for value in values.values() if isinstance(value, str)])
    if is_ordinary(text):
        return mirror.stand_ins
    return mirror.stand_ins.covering(text, mirror.private_characters)


def _for_lxml(value: Any, mirror: Mirror, stand_ins: StandIns) -> Any:
    if isinstance(value, str):
        return stand_ins.encode(value)
    if not isinstance(value, list):
        return value
    rows = set(map(mirror.rows.row_of, value))
    if -1 in rows:
        raise ValueError("A tag in an XPath variable must be in the tree that is being searched.")
    return [mirror.elements[row] for row in sorted(rows)]


def _in_document_order(items: list[Any], mirror: Mirror) -> list[Any]:
    """Sort nodes, and drop the repeats. An element's attributes come straight after it."""
    by_position: dict[tuple[Any, int], Any] = {}
    for item in items:
        if not isinstance(item, str):
            by_position[mirror.row_of(item), 0] = item
        elif item.is_attribute:  # type: ignore[attr-defined]
            owner, name = item.getparent(), item.attrname  # type: ignore[attr-defined]
            by_position[mirror.row_of(owner), 1 + owner.keys().index(name)] = item
        else:
            by_position[mirror.rows_of_text(item)[0], 0] = item
    by_position.pop((None, 0), None)
    return [by_position[position] for position in sorted(by_position)]


def _own_nodes(items: list[Any], mirror: Mirror, stand_ins: StandIns) -> list[Any]:
    found: list[Any] = []
    for item in items:
        if isinstance(item, tuple):  # A namespace node, as (prefix, URI).
            found.append(decode_name(item[1]))
        elif not isinstance(item, str):
            if (row := mirror.row_of(item)) is not None:
                found.append(mirror.rows.node(row))
        elif item.is_attribute:  # type: ignore[attr-defined]
            found.append(stand_ins.decode(item))
        else:
            found += map(mirror.rows.node, mirror.rows_of_text(item))
    return found
