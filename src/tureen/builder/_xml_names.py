"""Resolve XML names as they are written into names, prefixes and namespaces."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tureen._tree.dialect import XML_NAMESPACE, XMLNS_NAMESPACE, Traits
from tureen.builder._parse import Parse
from tureen.element import NamespacedAttribute

_MOST_INNER_SCOPES = 64


class _Scope(dict[str, tuple[str, Traits]]):
    """The prefixes in force in an element. As a dict, it resolves element names and keeps them."""

    def __init__(self, prefixes: dict[str, str], parse: Parse, report: Callable[[str], None]):
        self.prefixes, self._parse, self._report = prefixes, parse, report
        self._attribute_names: dict[str, str] = {}
        self._inner: dict[Any, _Scope] = {}

    def __missing__(self, name: str) -> tuple[str, Traits]:
        prefix, local, namespace = self._resolve(name)
        resolved = local, self._parse.traits_for(namespace, prefix)
        return resolved if prefix and not namespace else self.setdefault(name, resolved)

    def attribute_name(self, name: str) -> str:
        if name in self._attribute_names:
            return self._attribute_names[name]
        if name == "xmlns":
            return NamespacedAttribute(name, None, XMLNS_NAMESPACE)
        if ":" not in name:
            return name
        prefix, local, namespace = self._resolve(name)
        resolved = NamespacedAttribute(prefix, local, namespace) if prefix else name
        return self._attribute_names.setdefault(name, resolved) if namespace else resolved

    def _resolve(self, name: str) -> tuple[str | None, str, str | None]:
        prefix, _, local = name.partition(":")
        if not (prefix and local):
            return None, name, self.prefixes.get("") or None
        if not self.prefixes.get(prefix):
            self._report(f"The prefix {prefix!r} is not declared, so {name!r} has no namespace.")
        return prefix, local, self.prefixes.get(prefix) or None

    def with_prefixes(self, declared: dict[str, str]) -> _Scope:
        """Records that each repeat the same declarations share one scope."""
        key = tuple(declared.items())
        if key not in self._inner:
            if len(self._inner) > _MOST_INNER_SCOPES:
                self._inner.clear()
            for prefix, uri in key:
                self._parse.note_prefix(prefix, uri)
            self._inner[key] = _Scope(self.prefixes | declared, self._parse, self._report)
        return self._inner[key]


class ElementWriter:
    """Starts elements for either XML reader. `position` tells where the reader is."""

    def __init__(self, parse: Parse, position: Callable[[], tuple[int, int]]) -> None:
        writer = self._writer = parse.writer
        self._parse = parse
        built_in = {"xml": XML_NAMESPACE, "xmlns": XMLNS_NAMESPACE}
        scope = _Scope(built_in, parse, lambda message: parse.report(*position(), message))
        writer.use(writer.context._replace(scope=scope))
        write, stack, traits_at, usual = writer.start, writer.stack, writer.traits_at, parse.traits
        plain_names: set[str] = set()
        self._plain_names = plain_names
        keeps_positions = parse.keeps_positions

        def start(name: str, attrs: dict[str, str]) -> None:
            """Runs for every element, so all that is rare is left to `_start_scoped`."""
            if attrs and not plain_names.issuperset(attrs):
                traits = self._start_scoped(name, attrs)
            else:
                name, traits = writer.context.scope[name]
                write(name, attrs)
            if traits is not usual:
                traits_at[stack[-1]] = traits
            if keeps_positions:
                line, column = position()
                writer.position_at[stack[-1]] = line, column - 1

        self.start = start

    def _start_scoped(self, name: str, attrs: dict[str, str]) -> Traits:
        writer = self._writer
        outer: _Scope = writer.context.scope
        scope = outer
        declared = {}
        for key, value in attrs.items():
            if key == "xmlns" or key.startswith("xmlns:"):
                declared[key[len("xmlns:") :]] = value
            elif ":" not in key:
                self._plain_names.add(key)
        if declared:
            scope = outer.with_prefixes(declared)
        name, traits = scope[name]
        writer.start(name, {scope.attribute_name(key): value for key, value in attrs.items()})
        space = attrs.get("xml:space")
        if declared or space:
            collapses = {
                "preserve": False,
                "default": self._parse.traits.dialect.collapses_whitespace,
            }
            context = writer.context
            writer.enter(context.text_kind, collapses.get(space or "", context.collapses), scope)
        return traits
