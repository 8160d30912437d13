"""Rewrite a path for the mirror, and work out how much of the tree it can see.

The methods follow the grammar of XPath 1.0, sections 2 and 3. Each takes the level of the nodes
that it starts from: the fewest steps that they can be below the context node, negative if above.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

from tureen._xpath._spelling import encode_name, is_ordinary, part_after_prefix
from tureen._xpath._tokens import Token, Tokens, shown

ANYWHERE = float("-inf")

# The change of level along each axis.
_AXES = {
    "ancestor": ANYWHERE, "ancestor-or-self": ANYWHERE, "attribute": 1, "child": 1,
    "descendant": 1, "descendant-or-self": 0, "following": ANYWHERE, "following-sibling": 0,
    "namespace": ANYWHERE, "parent": -1, "preceding": ANYWHERE, "preceding-sibling": 0, "self": 0,
}  # fmt: skip
# Along these, a step can meet the element that stands for the document.
_AXES_TO_ROOT = ("ancestor", "ancestor-or-self", "descendant-or-self", "parent", "self")
_NODE_TYPES = ("comment", "node", "processing-instruction", "text")
# Precedence is left to lxml. A union is the only operation that gives nodes.
_OPERATORS = ("or", "and", "=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "div", "mod", "|")

# Section 4: the least and the most arguments of each function.
_FUNCTIONS: dict[str, tuple[int, float]] = {
    **dict.fromkeys(["false", "last", "position", "true"], (0, 0)),
    **dict.fromkeys(["local-name", "name", "namespace-uri", "normalize-space"], (0, 1)),
    **dict.fromkeys(["number", "string", "string-length"], (0, 1)),
    **dict.fromkeys(["boolean", "ceiling", "count", "floor", "id", "lang", "not"], (1, 1)),
    **dict.fromkeys(["round", "sum"], (1, 1)),
    **dict.fromkeys(["contains", "starts-with", "substring-after", "substring-before"], (2, 2)),
    "concat": (2, float("inf")),
    "substring": (2, 3),
    "translate": (3, 3),
}


class Translation(NamedTuple):
    """A path as lxml is to run it. Functions with the prefix `t` are those of `_functions`."""

    path: str
    #: How many levels above the context node the path can look.
    reach: float
    reads_attributes: bool
    #: Whether it is one path whose last step may give text or comments, and never attributes.
    ends_in_strings: bool
    #: The prefixes in its name tests.
    prefixes: frozenset[str]
    #: For each variable in `path`, the name that the user gave it.
    variables: dict[str, str]
    #: Variables that hold the literals whose spelling depends on the document.
    literals: dict[str, str]


@functools.lru_cache(maxsize=256)
def translate(path: str, has_default_namespace: bool) -> Translation:
    try:
        return _Translator(path, has_default_namespace).translation()
    except RecursionError:
        raise ValueError(f"Bad XPath {shown(path)}: its brackets nest too deeply.") from None


class _Translator:
    def __init__(self, path: str, has_default_namespace: bool) -> None:
        self._tokens = Tokens(path)
        self._has_default_namespace = has_default_namespace
        self._highest: float = 0
        self._reads_attributes = False
        self._ends_in_strings = False
        self._open_predicates = 0
        self._prefixes: set[str] = set()
        self._variables: dict[str, str] = {}
        self._literals: dict[str, str] = {}

    def translation(self) -> Translation:
        path, _ = self._expression(0)
        self._tokens.expect_end()
        prefixes = frozenset(self._prefixes)
        return Translation(
            path,
            -self._highest,
            self._reads_attributes,
            self._ends_in_strings,
            prefixes,
            self._variables,
            self._literals,
        )

    def _visit(self, level: float) -> float:
        self._highest = min(self._highest, level)
        return level

    def _expression(self, level: float) -> tuple[str, float]:
        parts, levels = [], []
        while True:
            while self._tokens.accept("-"):
                parts.append("-")
            operand, operand_level = self._path(level)
            parts.append(operand)
            levels.append(operand_level)
            if not (operator := self._tokens.accept(*_OPERATORS)):
                self._ends_in_strings &= len(parts) == 1
                return " ".join(parts), min(levels)
            parts.append(operator)

    def _path(self, level: float) -> tuple[str, float]:
        tokens = self._tokens
        first = tokens.peek()
        is_call = first.kind == "name" and tokens.peek(1).text == "("
        if first.text in ("/", "//"):
            path, level = "/*", self._visit(ANYWHERE)
            after = tokens.peek(1)
            if first.text == "/" and after.kind != "name" and after.text not in (".", "..", "@"):
                tokens.take()
                return path, level
        elif (
            first.kind in ("literal", "number", "variable")
            or first.text == "("
            or (is_call and first.text not in _NODE_TYPES)
        ):
            path, level = self._primary(level)
            path += self._predicates(level)
            self._ends_in_strings = False
        else:
            path, level = self._step(level)
        while slash := tokens.accept("/", "//"):
            step, level = self._step(level)
            path += slash + step
        return path, level

    def _primary(self, level: float) -> tuple[str, float]:
        token = self._tokens.take()
        if token.kind == "name":
            return self._call(token, level)
        if token.text == "(":
            inner, level = self._expression(level)
            self._tokens.expect(")")
            return f"({inner})", level
        if token.kind == "variable":
            # One that holds tags gets the whole tree, whatever is worked out here.
            name = f"v{len(self._variables)}"
            self._variables[name] = token.text[1:]
            return f"${name}", level
        return self._literal(token.text[1:-1]) if token.kind == "literal" else token.text, level

    def _literal(self, text: str) -> str:
        if is_ordinary(text):
            return f"'{text}'" if '"' in text else f'"{text}"'
        name = f"s{len(self._literals)}"
        self._literals[name] = text
        return f"${name}"

    def _call(self, function: Token, level: float) -> tuple[str, float]:
        name, arguments = function.text, self._arguments(level)
        self._check_call(function, len(arguments))
        joined = ", ".join(arguments)
        if name in ("name", "local-name", "namespace-uri"):
            return f"t:{name}({f'({joined})[1]' if joined else '.'})", level
        if name in ("last", "position") and not self._open_predicates:
            return "1", level  # lxml leaves these unset for the context node.
        if name in ("id", "lang"):
            self._reads_attributes, level = True, self._visit(ANYWHERE)
        if name == "id":
            return f"(t:id({joined}))", level
        if name == "lang":
            nearest = f"ancestor-or-self::*[@{encode_name('xml:lang')} or @lang][1]"
            return f"t:lang({nearest}, string({joined}))", level
        return f"{name}({joined})", level

    def _arguments(self, level: float) -> list[str]:
        self._tokens.expect("(")
        if self._tokens.accept(")"):
            return []
        arguments = [self._expression(level)[0]]
        while self._tokens.accept(","):
            arguments.append(self._expression(level)[0])
        self._tokens.expect(")")
        return arguments

    def _check_call(self, function: Token, given: int) -> None:
        name = function.text
        if name not in _FUNCTIONS:
            self._tokens.refuse(function, f"XPath 1.0 has no function {name}()")
        least, most = _FUNCTIONS[name]
        if not least <= given <= most:
            wanted = f"{least} or {most}".replace("inf", "more") if least < most else str(least)
            noun = "argument" if wanted == "1" else "arguments"
            self._tokens.refuse(function, f"{name}() takes {wanted} {noun}, not {given}")

    def _step(self, level: float) -> tuple[str, float]:
        tokens = self._tokens
        self._ends_in_strings = False
        if tokens.accept("."):
            return ".", level
        if tokens.accept(".."):
            return "parent::*", self._visit(level - 1)
        axis = self._axis()
        self._reads_attributes |= axis in ("attribute", "namespace")
        if axis.endswith("-sibling"):
            self._visit(level - 1)
        level = self._visit(level + _AXES[axis])
        test = self._node_test(axis)
        if axis == "namespace":
            test += "[string()]"  # xmlns="" declares nothing.
        step = f"{axis}::{test}{self._predicates(level)}"
        self._ends_in_strings = test.endswith("()") and axis in ("child", "descendant")
        return step, level

    def _axis(self) -> str:
        tokens = self._tokens
        if tokens.accept("@"):
            return "attribute"
        if tokens.peek().kind != "name" or tokens.peek(1).text != "::":
            return "child"
        axis = tokens.take()
        if axis.text not in _AXES:
            tokens.refuse(axis, f"{axis.text!r} is not an axis. They are: {', '.join(_AXES)}")
        tokens.take()
        return axis.text

    def _node_test(self, axis: str) -> str:
        tokens = self._tokens
        if tokens.peek().kind != "name":
            tokens.refuse_next("a name")
        token = tokens.take()
        if tokens.accept("("):
            return self._type_test(token, axis)
        if token.text == "*":
            return "*[parent::*]" if axis in _AXES_TO_ROOT else "*"
        if axis == "namespace":
            return "xml" if token.text == "xml" else encode_name(token.text)
        prefix, _, local = token.text.rpartition(":")
        if not prefix:
            is_plain = axis == "attribute" or not self._has_default_namespace
            return encode_name(local) + ("" if is_plain else f"[t:is-named(., '', '{local}')]")
        self._prefixes.add(prefix)
        # Python decides, after libxml2 has ruled out the names that cannot match.
        likely = f"[self::{encode_name(local)} or contains(name(), '{part_after_prefix(local)}')]"
        return f"*{'' if local == '*' else likely}[t:is-named(., '{prefix}', '{local}')]"

    def _type_test(self, token: Token, axis: str) -> str:
        tokens, target = self._tokens, ""
        if token.text not in _NODE_TYPES:
            tokens.refuse(
                token, f"a function cannot be a step. Put the path inside it: {token.text}(...)"
            )
        if token.text == "processing-instruction" and tokens.peek().kind == "literal":
            target = f"'{encode_name(tokens.take().text[1:-1])}'"
        tokens.expect(")")
        # lxml's own document node, above the one that stands for ours, must stay out of sight.
        if token.text == "node" and axis in ("ancestor", "ancestor-or-self", "parent"):
            return "node()[parent::node()]"
        return f"{token.text}({target})"

    def _predicates(self, level: float) -> str:
        predicates = ""
        self._open_predicates += 1
        while self._tokens.accept("["):
            predicates += f"[{self._expression(level)[0]}]"
            self._tokens.expect("]")
        self._open_predicates -= 1
        return predicates
