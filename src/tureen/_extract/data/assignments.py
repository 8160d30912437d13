"""Find where JavaScript assigns to a name, passing over its strings, comments and patterns."""

from __future__ import annotations

import re
from typing import Any, Final, NamedTuple

from tureen._extract.data.literals import GAP, NotData, read_literal, read_strictly

_WORD: Final = r"[\w$]++"
_PATH: Final = rf"""\.?{_WORD}(?:\s*+\.\s*+{_WORD}|\[\s*+(?:"[^"\\\n]*+"|'[^'\\\n]*+')\s*+\])*+"""
_STEP: Final = re.compile(r"""(?<!\s)\s*+\.\s*|\[\s*+(?:"([^"]*)"|'([^']*)')\s*\]""")
# An unclosed string or pattern ends with its line, which limits the harm of a wrong guess.
_TOKEN: Final = re.compile(
    rf"""(?P<path>{_PATH})(?P<equals>{GAP}(?P<unless_set>\|\||\?\?)?=(?![=>]){GAP})?
    |(?P<comment>(?://|<!--).*|/\*(?s:.*?)(?:\*/|\Z))
    |"(?:[^"\\\n]+|\\(?s:.))*+"?|'(?:[^'\\\n]+|\\(?s:.))*+'?|[(){{}}`/]""",
    re.VERBOSE,
)
_REST_OF_PATTERN: Final = re.compile(r"(?:[^/\\\[\n]+|\\.|\[(?:[^\]\\\n]+|\\.)*+\]?)*+/?")
_REST_OF_TEMPLATE: Final = re.compile(r"(?s)(?:[^`\\$]+|\\.|\$(?!\{))*+(?:`|\$\{)?")
_BEFORE_A_PATTERN: Final = frozenset(
    "await case delete do else in instanceof of return throw typeof void yield".split()
)
_STARTS_A_BRANCH: Final = ("&&", "||", "?", ":", "=>")
_GAP: Final = re.compile(GAP)
_ENDING: Final = re.compile(r"[;,:)\]}]|\Z|<!--|-->")
# ECMAScript, 12.10: a line break ends a statement, unless what follows could continue it.
_NEXT_STATEMENT: Final = re.compile(
    _ENDING.pattern + r"""|\+\+|--|!(?!=)|(?!in\b|instanceof\b)[\w$'"{~]"""
)
_STARTS_DATA: Final = re.compile(rf"(?:\({GAP})*+(?:[\[{{]|JSON\s*\.\s*parse\b)")
_OLD_VALUE: Final = re.compile(rf"({_PATH})\s*+(?:\|\||\?\?|\?\s*+\1\s*+:){GAP}")
_GLOBAL: Final = re.compile(r"\A(?:(?:window|self|globalThis)\.)+")


class Assignment(NamedTuple):
    #: With dots between its parts, and with no `window.` before it.
    name: str
    #: The whole script, and where the value starts in it.
    code: str
    start: int
    #: It is in no block, function or branch, so it runs when the page loads.
    is_certain: bool
    #: It is `x = x || ...` or `x ||= ...`, and `start` is that of the default.
    is_default: bool
    #: The value and its end, if the search read them as it passed.
    known: tuple[Any, int] | None

    def read(self) -> Any:
        """The value, if the whole of it is a literal."""
        value, end = self.known or read_literal(self.code, self.start)
        following = _after(_GAP, self.code, end)
        is_on_new_line = "\n" in self.code[end:following]
        if not (_NEXT_STATEMENT if is_on_new_line else _ENDING).match(self.code, following):
            raise NotData(self.code, following)
        return value

    @property
    def starts_as_data(self) -> bool:
        """Whether the value starts as an object or an array does."""
        return _STARTS_DATA.match(self.code, self.start) is not None


def plain_name(path: str) -> str:
    """`a.b` for `window["a"].b`."""
    return _GLOBAL.sub("", _STEP.sub(lambda step: "." + (step[1] or step[2] or ""), path))


def assignments_in(code: str) -> list[Assignment]:
    found: list[Assignment] = []
    #: The open brackets, with "`" for a template's `${`.
    brackets: list[str] = []
    position, previous = 0, ";"
    while token := _TOKEN.search(code, position):
        between = code[position : token.start()]
        previous = between.rstrip()[-2:] or previous
        text, position = token[0], token.end()
        if token["comment"]:
            continue
        if token["equals"]:
            is_branch = previous.endswith(_STARTS_A_BRANCH) or previous == "else"
            is_branch = is_branch or (previous == ")" and "\n" not in between)
            found.append(assignment := _assignment(token, not (brackets or is_branch)))
            text, position = ("]", assignment.known[1]) if assignment.known else ("=", position)
        elif text in ("(", "{"):
            brackets.append(text)
        elif text == "`" or (text in (")", "}") and brackets and brackets.pop() == "`"):
            position = _after(_REST_OF_TEMPLATE, code, position)
            text = "{" if code.endswith("${", 0, position) else "`"
            if text == "{":
                brackets.append("`")
        elif text == "/" and not _ends_a_value(previous):
            text, position = "]", _after(_REST_OF_PATTERN, code, position)
        previous = text
    return _unchained(found)


def _assignment(token: re.Match[str], is_certain: bool) -> Assignment:
    code, start, name = token.string, token.end(), plain_name(token["path"])
    is_default = bool(token["unless_set"])
    if (old := _OLD_VALUE.match(code, start)) and plain_name(old[1]) == name:
        start, is_default = old.end(), True
    # Passing over JSON in one step is far quicker than token by token.
    return Assignment(name, code, start, is_certain, is_default, read_strictly(code, start))


def _ends_a_value(token: str) -> bool:
    """Whether a slash after a token divides. Without a full parser, this is a guess."""
    if token[-1].isalnum():
        return token not in _BEFORE_A_PATTERN
    return token.endswith(("++", "--", *"_$)]\"'`"))


def _after(pattern: re.Pattern[str], code: str, position: int) -> int:
    found = pattern.match(code, position)
    return found.end() if found else position


def _unchained(found: list[Assignment]) -> list[Assignment]:
    """Give each name in `a = b = 1` the last one's value."""
    for number in range(len(found) - 2, -1, -1):
        this = found[number]
        token = _TOKEN.match(this.code, this.start)
        if token and token["equals"]:
            later = found[number + 1]
            found[number] = this._replace(start=later.start, known=later.known)
    return found
