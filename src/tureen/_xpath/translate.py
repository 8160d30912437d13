"""Rewrite a path for the mirror.

The methods follow the grammar of XPath 1.0, sections 2 and 3. Each takes the `Place` of the nodes
that it starts from.
"""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from tureen._xpath.needs import ANY, Test
from tureen._xpath.reach import AXES, Place, Reach, either
from tureen._xpath.spelling import encode_name, is_ordinary, part_after_prefix
from tureen._xpath.tokens import Token, Tokens, shown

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
# These ask only whether there are nodes, how many, or what they are called.
_BLIND_TO_TEXT = (
    *("and", "or", "|", "boolean", "count", "false", "last", "local-name", "name"),
    *("namespace-uri", "not", "position", "true"),
)
# Their arguments are strings, or may as well be.
_OF_STRINGS = (
    *("concat", "contains", "id", "normalize-space", "starts-with", "string", "string-length"),
    *("substring", "substring-after", "substring-before", "translate"),
)
_ARITHMETIC = frozenset({"+", "-", "*", "div", "mod"})
# A predicate that only a tag with some attribute can pass, perhaps with some text in its value.
# Not so if it counts the tags, as those that fail would be missing.
_KEY, _TEXT = r"\s*+@([\w-]++)\s*+", r"""\s*+("[^"]++"|'[^']++')\s*+"""
_ATTRIBUTE_TEST = (
    rf"(?s)\[(?:{_KEY}(?:={_TEXT})?|\s*+(?:contains|starts-with)\({_KEY},{_TEXT}\)\s*+)"
    r"(?:\]|and\b(?!.*(?:(?<![a-z])or|(?:position|last)\s*\()))"
)
# `id()` and a variable that holds tags do give nodes, but then the whole tree is mirrored.
_NO_NODES = Place(is_context=False, within=None)


class _Part(NamedTuple):
    """Part of a path, rewritten."""

    text: str
    place: Place
    #: See `Translation`.
    collecting: str = ""
    merges: bool = False
    #: Whether it is a number that may be very large or very small.
    is_number: bool = False


class Translation(NamedTuple):
    """A path as lxml is to run it. Functions with the prefix `t` are those of `functions`."""

    path: str
    #: The path with its results going to `t:collect`, or "" if it does not end in steps.
    collecting_path: str
    #: Whether libxml2 would have to weed repeats out of the results.
    merges: bool
    gives_text_nodes: bool
    reach: Reach
    #: The prefixes in its name tests.
    prefixes: list[str]
    #: For each variable in `path`, the user's name for it, and its use: "text", "equality" or "".
    variables: dict[str, tuple[str, str]]
    #: Variables that hold the literals whose spelling depends on the document.
    literals: dict[str, str]


@functools.lru_cache(maxsize=256)
def translate(path: str, has_default_namespace: bool) -> Translation:
    try:
        return _Translator(path, has_default_namespace).translation()
    except RecursionError:
        raise ValueError(f"Bad XPath {shown(path)}: its brackets nest too deeply.") from None


def _is_number(predicate: str) -> bool:
    return predicate[1:-1].isdigit()


class _Translator:
    def __init__(self, path: str, has_default_namespace: bool) -> None:
        self._tokens = Tokens(path)
        self._has_default_namespace = has_default_namespace
        self._reach = Reach()
        self._open_predicates = 0
        self._prefixes: set[str] = set()
        self._variables: dict[str, tuple[str, str]] = {}
        self._literals: dict[str, str] = {}

    def translation(self) -> Translation:
        whole = self._expression(Place())
        self._tokens.expect_end()
        return Translation(
            whole.text,
            whole.collecting,
            whole.merges,
            any(step in whole.text for step in ("text()", "node()", "//.")),
            self._reach,
            sorted(self._prefixes),
            self._variables,
            self._literals,
        )

    def _expression(self, start: Place) -> _Part:
        words, operands, operators = [], [], set()
        while True:
            while self._tokens.accept("-"):
                words.append("-")
                operators.add("-")
            operands.append(self._path(start))
            words.append(operands[-1].text)
            if not (operator := self._tokens.accept(*_OPERATORS)):
                break
            words.append(operator)
            operators.add(operator)
        if not operators:
            return operands[0]
        if not operators.issubset(_BLIND_TO_TEXT):
            for operand in operands:
                self._reach.read_text(operand.place)
        for before, word, after in zip(["or", *words], words, [*words[1:], "or"], strict=False):
            if {before, after} - {"and", "or"} in ({"="}, {"!="}):
                self._note_use(word, "equality")
        if operators != {"|"}:
            return _Part(" ".join(words), _NO_NODES, is_number=operators - {"|"} <= _ARITHMETIC)
        branches = [operand.collecting for operand in operands]
        place = either([operand.place for operand in operands])
        return _Part(" ".join(words), place, " | ".join(branches) * all(branches), merges=True)

    def _note_use(self, text: str, use: str) -> None:
        """If some text is just a variable, say how its value is used."""
        own_name = text.strip("()").removeprefix("$") if "$" in text else ""
        if own_name in self._variables:
            self._variables[own_name] = self._variables[own_name][0], use

    def _path(self, place: Place) -> _Part:
        tokens = self._tokens
        first = tokens.peek()
        is_call = first.kind == "name" and tokens.peek(1).text == "("
        step = ""
        if first.text in ("/", "//"):
            path, place = "/*", self._reach.anywhere()
            after = tokens.peek(1)
            if first.text == "/" and after.kind != "name" and after.text not in (".", "..", "@"):
                tokens.take()
                return _Part(path, place)
        elif (
            first.kind in ("literal", "number", "variable")
            or first.text == "("
            or (is_call and first.text not in _NODE_TYPES)
        ):
            primary = self._primary(place)
            if tokens.peek().text not in ("[", "/", "//"):
                return primary
            place = primary.place
            path = primary.text + "".join(self._predicates(place))
        else:
            step, place = self._step(place)
            path = step
        merges = False
        while slash := tokens.accept("/", "//"):
            step, place = self._step(place, is_below=slash == "//")
            if slash == "//" and step.startswith("child::") and "[" not in step:
                # libxml2 does this itself, but not once `t:collect` follows.
                slash, step = "/", step.replace("child", "descendant", 1)
            merges = path not in ("/*", ".") and not step.startswith(("child", "attribute"))
            path += slash + step
        if step in ("", ".") or step.startswith("namespace"):
            return _Part(path, place)
        # libxml2 stops early at a numbered node only if the number is a step's last predicate.
        own_step = "/self::node()" * _is_number(step[step.rfind("[") :])
        return _Part(path, place, f"{path}{own_step}[t:collect(.)]", merges and not own_step)

    def _primary(self, start: Place) -> _Part:
        token = self._tokens.take()
        if token.kind == "name":
            is_number = token.text in ("ceiling", "floor", "number", "round", "sum")
            return _Part(self._call(token, start), _NO_NODES, is_number=is_number)
        if token.text == "(":
            inner = self._expression(start)
            self._tokens.expect(")")
            return _Part(f"({inner.text})", inner.place, is_number=inner.is_number)
        if token.kind == "variable":
            name = f"v{len(self._variables)}"
            self._variables[name] = token.text[1:], ""
            return _Part(f"${name}", _NO_NODES)
        if token.kind == "literal":
            return _Part(self._literal(token.text[1:-1]), _NO_NODES)
        return _Part(token.text, _NO_NODES, is_number=not re.fullmatch("[0-9]{1,9}", token.text))

    def _literal(self, text: str) -> str:
        if is_ordinary(text):
            return f"'{text}'" if '"' in text else f'"{text}"'
        name = f"s{len(self._literals)}"
        self._literals[name] = text
        return f"${name}"

    def _call(self, function: Token, start: Place) -> str:
        name, arguments = function.text, self._arguments(start)
        self._check_call(function, len(arguments))
        if name not in _BLIND_TO_TEXT:
            for place in [argument.place for argument in arguments] or [start]:
                self._reach.read_text(place)
        joined = ", ".join(self._as_text(a) if name in _OF_STRINGS else a.text for a in arguments)
        if name in ("name", "local-name", "namespace-uri"):
            return f"t:{name}({f'({joined})[1]' if joined else '.'})"
        if name in ("last", "position") and not self._open_predicates:
            return "1"  # lxml leaves these unset for the context node.
        if name in ("id", "lang"):
            self._reach.everything()
        if name == "id":
            return f"(t:id({joined}))"
        if name == "lang":
            nearest = f"ancestor-or-self::*[@{encode_name('xml:lang')} or @lang][1]"
            return f"t:lang({nearest}, string({joined}))"
        return f"{name}({joined})"

    def _as_text(self, argument: _Part) -> str:
        self._note_use(argument.text, "text")
        return f"t:in-full({argument.text})" if argument.is_number else argument.text

    def _arguments(self, start: Place) -> list[_Part]:
        self._tokens.expect("(")
        if self._tokens.accept(")"):
            return []
        arguments = [self._expression(start)]
        while self._tokens.accept(","):
            arguments.append(self._expression(start))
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

    def _step(self, start: Place, is_below: bool = False) -> tuple[str, Place]:
        tokens = self._tokens
        dots = tokens.accept(".", "..")
        axis = {".": "self", "..": "parent"}[dots] if dots else self._axis()
        if is_below:
            start = self._reach.descend(start, axis)
        if dots:
            return "." if dots == "." else "parent::*", self._reach.step(start, axis, None)
        place = self._reach.step(start, axis, self._test_ahead())
        step = f"{axis}::{self._node_test(axis)}"
        if axis == "namespace":
            step += "[. != '_']"  # xmlns="" declares nothing.
        numbered_step = ""
        for predicate in self._predicates(place):
            step += predicate
            if not numbered_step and _is_number(predicate) and "last(" not in step:
                numbered_step = step
        if axis.endswith("-sibling"):
            self._reach.limit_siblings(start, axis, numbered_step)
        return step, place

    def _test_ahead(self) -> Test | None:
        """What a tag must pass to get through the coming node test and its first predicate."""
        name, after = self._tokens.peek().text, self._tokens.peek(1)
        if after.text == "(":
            return None
        key = part = ""
        if found := re.compile(_ATTRIBUTE_TEST).match(self._tokens.path, after.position):
            key, part = found[1] or found[3], (found[2] or found[4] or "")[1:-1]
        return ANY if ":" in name else name, key, part

    def _axis(self) -> str:
        tokens = self._tokens
        if tokens.accept("@"):
            return "attribute"
        if tokens.peek().kind != "name" or tokens.peek(1).text != "::":
            return "child"
        axis = tokens.take()
        if axis.text not in AXES:
            tokens.refuse(axis, f"{axis.text!r} is not an axis. They are: {', '.join(AXES)}")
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

    def _predicates(self, place: Place) -> list[str]:
        predicates = []
        self._open_predicates += 1
        while self._tokens.accept("["):
            predicates.append(f"[{self._expression(place).text}]")
            self._tokens.expect("]")
        self._open_predicates -= 1
        return predicates
