"""Run a path on a mirror, and turn what lxml finds into the tree's own nodes."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any

from tureen._search.results import ResultSet
from tureen._xpath import _functions
from tureen._xpath._cache import WHOLE_TREE, View, view_around
from tureen._xpath._mirror import Mirror
from tureen._xpath._spelling import StandIns, decode_name, is_ordinary
from tureen._xpath._tokens import shown
from tureen._xpath._translate import Translation, translate

if TYPE_CHECKING:
    from tureen.element import Tag


def evaluate(
    tag: Tag, path: str, namespaces: Mapping[Any, str] | None, variables: Mapping[str, Any]
) -> Any:
    from lxml.etree import XPathError

    if not isinstance(path, str):
        raise TypeError(f"An XPath must be a str, not {type(path).__name__}.")
    given = {} if namespaces is None else _checked_namespaces(namespaces)
    try:
        translation = translate(str.__str__(path), "" in given)
        values = _values(translation, variables, path)
        has_tags = list in map(type, values.values())
        reach = WHOLE_TREE if has_tags else translation.reach
        view = view_around(tag, reach, translation.reads_attributes)
        for prefix in translation.prefixes.difference(given):
            _check_prefix(prefix, tag, view, path)
        stand_ins = _stand_ins(view, values)
        arguments = {name: _for_lxml(value, view, stand_ins) for name, value in values.items()}
        functions = _functions.Functions(view.mirror, given, tag._namespaces, stand_ins)
        # libxml2 climbs to the root for each pair of strings that it puts in order.
        collects = translation.ends_in_strings and view.mirror.is_deep
        run = _compile(translation.path + "[t:collect(.)]" * collects)
        token = _functions.current.set(functions)
        try:
            result = run(view.mirror.elements[view.row_of(tag) or 0], **arguments)
        finally:
            _functions.current.reset(token)
    except XPathError as error:
        why = str(error)
        if why == "Invalid type":
            why = "a string, number or boolean stands where nodes are needed"
        raise ValueError(f"Cannot evaluate the XPath {shown(path)}: {why}.") from None
    if collects:
        result = _in_document_order(functions.collected, view.mirror)
    if isinstance(result, list):
        return ResultSet(None, _own_nodes(result, view, stand_ins))
    return stand_ins.decode(result) if isinstance(result, str) else result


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


def _check_prefix(prefix: str, tag: Tag, view: View, path: str) -> None:
    """In XML, an unknown prefix is a mistake that would otherwise just find nothing."""
    if not tag._is_xml or prefix == "xml" or prefix in tag._namespaces:
        return
    if prefix in view.mirror.prefixes:
        return
    if prefix not in view_around(tag, WHOLE_TREE, True).mirror.prefixes:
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


def _stand_ins(view: View, values: Mapping[str, Any]) -> StandIns:
    mirror = view.mirror
    text = "".join([value for value in values.values() if isinstance(value, str)])
    if is_ordinary(text):
        return mirror.stand_ins
    return mirror.stand_ins.covering(text, mirror.private_characters)


def _for_lxml(value: Any, view: View, stand_ins: StandIns) -> Any:
    if isinstance(value, str):
        return stand_ins.encode(value)
    if not isinstance(value, list):
        return value
    rows: set[Any] = set(map(view.row_of, value))
    if None in rows:
        raise ValueError("A tag in an XPath variable must be in the tree that is being searched.")
    return [view.mirror.elements[row] for row in sorted(rows)]


def _in_document_order(items: list[Any], mirror: Mirror) -> list[Any]:
    by_row = {
        mirror.rows_of_text(item)[0] if isinstance(item, str) else mirror.row_of(item): item
        for item in items
    }
    return [by_row[row] for row in sorted(row for row in by_row if row is not None)]


def _own_nodes(items: list[Any], view: View, stand_ins: StandIns) -> list[Any]:
    mirror, found = view.mirror, []
    for item in items:
        if isinstance(item, tuple):  # A namespace node, as (prefix, URI).
            found.append(decode_name(item[1]))
        elif not isinstance(item, str):
            if (row := mirror.row_of(item)) is not None:
                found.append(view.node(row))
        elif item.is_attribute:  # type: ignore[attr-defined]
            found.append(stand_ins.decode(item))
        else:
            found += map(view.node, mirror.rows_of_text(item))
    return found
