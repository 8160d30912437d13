"""Resolve XML names as they are written into names, prefixes and namespaces."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from tureen._core import XML_NAMESPACE, XMLNS_NAMESPACE, Traits
from tureen._xml_syntax import NAME, prefixes_in
from tureen.builder._parse import Parse
from tureen.element import NamespacedAttribute

_MOST_SHAPES: Final = 500
_MOST_NAMES: Final = 5000
_RESERVED: Final = {"xml": XML_NAMESPACE, "xmlns": XMLNS_NAMESPACE}


class _Scope:
    """The prefixes that an element declares, and the names already resolved inside it."""

    def __init__(self, declared: dict[str, str], outer: _Scope | None) -> None:
        self.declared = declared
        self.outer: _Scope = self if outer is None else outer
        self.depth: int = 0 if outer is None else outer.depth + 1
        self.shadowed: dict[str, str] = {}
        self.elements: dict[str, tuple[str, Traits]] = {}
        self.attributes: dict[str, str] = {}


class _Start:
    """What follows from a start tag's names and declarations. Records repeat a few of these."""

    def __init__(self, name: str, traits: Traits, keys: list[str], scope: _Scope) -> None:
        self.name, self.traits, self.keys, self.scope = name, traits, keys, scope


class _Bindings:
    """One dict of prefixes that moves between scopes. A copy in each scope would be quadratic."""

    def __init__(self, scope: _Scope) -> None:
        self._scope, self._prefixes = scope, dict(scope.declared)

    def namespace(self, prefix: str, scope: _Scope) -> str | None:
        here, there, prefixes, entered = self._scope, scope, self._prefixes, []
        while here is not there:
            if here.depth >= there.depth:
                for name, uri in here.shadowed.items():
                    if uri:
                        prefixes[name] = uri
                    else:
                        prefixes.pop(name, None)
                here = here.outer
            else:
                entered.append(there)
                there = there.outer
        for inner in reversed(entered):
            inner.shadowed = {name: prefixes.get(name, "") for name in inner.declared}
            prefixes.update(inner.declared)
        self._scope = scope
        return prefixes.get(prefix) or None


class ElementWriter:
    """Starts elements for either XML reader. `position` tells where the reader is."""

    def __init__(self, parse: Parse, position: Callable[[], tuple[int, int]]) -> None:
        writer = self._writer = parse.writer
        self._parse, self._position = parse, position
        scope = _Scope(_RESERVED, None)
        self._bindings = _Bindings(scope)
        writer.enter_scope(writer.context.collapses, scope)
        self._plain_names: set[str] = set()
        self._prefixes = parse.traits.dialect.namespaces
        self._starts: dict[tuple[object, ...], _Start] = {}

    def _scope(self) -> _Scope:
        scope = self._writer.context.scope
        assert isinstance(scope, _Scope)
        return scope

    def start(self, name: str, attrs: dict[str, str]) -> None:
        """Runs for every element, so all that is rare is left to other methods."""
        writer, scope = self._writer, self._scope()
        if not attrs or self._are_plain(attrs):
            known = scope.elements.get(name)
            local, traits = self._element_name(name, scope) if known is None else known
            writer.start(local, attrs)
        else:
            traits = self._start_qualified(name, attrs, scope)
        writer.set_traits(traits)
        if self._parse.keeps_positions:
            line, column = self._position()
            writer.set_position(line, column - 1)

    def _are_plain(self, attrs: dict[str, str]) -> bool:
        for key, value in attrs.items():
            if key not in self._plain_names or self._has_prefix(value):
                return False
        return True

    def _has_prefix(self, value: str) -> bool:
        colon = value.find(":") if len(self._prefixes) > 1 else -1
        return colon > 0 and value[:colon] in self._prefixes

    def check_target(self, target: str) -> None:
        if ":" in target:
            self._report(f"The name of the instruction {target!r} may not hold a colon.")

    def _report(self, message: str) -> None:
        line, column = self._position()
        self._parse.report(line, column, message)

    def _start_qualified(self, name: str, attrs: dict[str, str], outer: _Scope) -> Traits:
        """Start an element whose attributes may use prefixes, or declare some."""
        parts: list[object] = [outer, name]
        for key, value in attrs.items():
            if key.startswith("xmlns"):
                parts.append((key, value))
            else:
                parts.append((key, *prefixes_in(value)) if self._has_prefix(value) else key)
        shape, writer = tuple(parts), self._writer
        if (start := self._starts.get(shape)) is None:
            error_count = len(self._parse.errors)
            start = self._resolve_start(name, attrs, outer)
            if len(self._starts) > _MOST_SHAPES:
                self._starts.clear()
            if len(self._parse.errors) == error_count:
                self._starts[shape] = start
        resolved: dict[str, str] = {}
        for value in attrs.values():
            resolved[start.keys[len(resolved)]] = value
        writer.start(start.name, resolved)
        if start.scope is not outer or "xml:space" in attrs:
            collapses, space = writer.context.collapses, attrs.get("xml:space")
            if space == "preserve" or space == "default":
                collapses = space == "default" and self._parse.traits.dialect.collapses_whitespace
            writer.enter_scope(collapses, start.scope)
        return start.traits

    def _resolve_start(self, name: str, attrs: dict[str, str], outer: _Scope) -> _Start:
        own = self._declared_by(attrs)
        scope = _Scope(own, outer) if own else outer
        keys = [self._attribute_name(key, scope) for key in attrs]
        self._check_unique(keys)
        local, traits = scope.elements.get(name) or self._element_name(name, scope)
        declared = [(f"xmlns:{prefix}" if prefix else "xmlns", uri) for prefix, uri in own.items()]
        # The prefix in a value such as that of `xsi:type` must go wherever the element goes.
        for value in attrs.values():
            for prefix in prefixes_in(value) if self._has_prefix(value) else []:
                if bound := self._bindings.namespace(prefix, scope):
                    declared.append((f"{prefix}:", bound))
        if declared:
            traits = traits.replace(declared=tuple(declared))
        return _Start(local, traits, keys, scope)

    def _declared_by(self, attrs: dict[str, str]) -> dict[str, str]:
        declared = {}
        for key, uri in attrs.items():
            if key == "xmlns" or (key.startswith("xmlns:") and key != "xmlns:"):
                prefix = key[len("xmlns:") :]
                # Namespaces in XML, 3
                if prefix in _RESERVED or uri in (XML_NAMESPACE, XMLNS_NAMESPACE):
                    if (prefix, uri) != ("xml", XML_NAMESPACE):
                        self._report(f"{key}={uri!r} is reserved, and had no effect.")
                elif prefix and not uri:
                    self._report(f"{key} is empty, and had no effect.")
                else:
                    declared[prefix] = uri
                    self._parse.note_prefix(prefix, uri)
        return declared

    def _element_name(self, name: str, scope: _Scope) -> tuple[str, Traits]:
        prefix, local, namespace, is_right = self._resolve(name, scope)
        if prefix == "xmlns":
            self._report(f"The prefix of <{name}> is reserved.")
        resolved = local, self._parse.traits_for(namespace, prefix)
        if is_right and prefix != "xmlns":
            if len(scope.elements) > _MOST_NAMES:  # A stream may have any number.
                scope.elements.clear()
            scope.elements[name] = resolved
        return resolved

    def _attribute_name(self, name: str, scope: _Scope) -> str:
        if name in scope.attributes:
            return scope.attributes[name]
        for names in (scope.attributes, self._plain_names):
            if len(names) > _MOST_NAMES:
                names.clear()
        if name == "xmlns":
            return NamespacedAttribute(name, None, XMLNS_NAMESPACE)
        if ":" not in name:
            self._plain_names.add(name)
            return name
        prefix, local, namespace, is_right = self._resolve(name, scope)
        resolved = NamespacedAttribute(prefix, local, namespace) if prefix else name
        if is_right:
            scope.attributes[name] = resolved
        return resolved

    def _resolve(self, name: str, scope: _Scope) -> tuple[str | None, str, str | None, bool]:
        """Return the prefix, the local name and the namespace, and whether all was well."""
        prefix, colon, local = name.partition(":")
        is_right = not colon or bool(prefix and ":" not in local and _starts_name(local))
        if not is_right:
            self._report(f"The name {name!r} has a colon in the wrong place.")
        if not (prefix and local):
            return None, name, self._bindings.namespace("", scope), is_right
        namespace = self._bindings.namespace(prefix, scope)
        if namespace is None:
            self._report(f"The prefix {prefix!r} is not declared, so {name!r} has no namespace.")
        return prefix, local, namespace, is_right and namespace is not None

    def _check_unique(self, keys: list[Any]) -> None:
        """Namespaces in XML, 6.3: two prefixes for one namespace do not make two names."""
        names = [(key.namespace, key.name) for key in keys if getattr(key, "namespace", None)]
        if len(set(names)) < len(names):
            self._report("Two attributes have the same name in the same namespace.")


def _starts_name(local: str) -> bool:
    first = local[:1]
    return (first.isascii() and first.isalpha()) or bool(re.match(NAME, first))
