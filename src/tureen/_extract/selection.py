"""Say why a selector found nothing: where it looked, and how much of it did match."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._core import at, traits_of
from tureen._display import clipped
from tureen._extract.page_scan import attribute_text
from tureen.css import _binding
from tureen.exceptions import NoMatchError

if TYPE_CHECKING:
    from tureen.element import Tag

# CSS Syntax, 4.3: an escape, a string, a comment, or any one character.
_TOKEN = r"""(?s)\\[0-9a-fA-F]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|."""
_RELATIVES = {
    "": "nothing inside {it} matches {part!r}",
    ">": "no child of {it} matches {part!r}",
    "+": "no tag directly after {it} matches {part!r}",
    "~": "no later sibling of {it} matches {part!r}",
}
_MOST_COUNTED = 1000
_MOST_EXPLAINED = 4
_MOST_PARTS = 32


def no_match(tag: Tag, selector: Any) -> NoMatchError:
    compiled = tag.css.compile(selector)
    message = f"Nothing in {describe(tag)} matches {compiled.pattern!r}."
    if not tag._is_document and compiled.match(tag):
        return NoMatchError(f"{message} That tag itself does, but only its inside is searched.")
    if tag.find(True) is None:
        return NoMatchError(f"{message} It has no tags inside it.")
    alternatives = _alternatives(compiled.pattern)[:_MOST_EXPLAINED]
    notes = [_how_far(tag, compiled, parts) for parts in alternatives if len(parts) > 1]
    return NoMatchError(" ".join([message, *dict.fromkeys(notes)]))


def no_attribute(tag: Tag, selector: Any, match: Tag, name: str) -> NoMatchError:
    return _lacking(tag, selector, match, f"attribute {name!r}")


def no_url(tag: Tag, selector: Any, match: Tag) -> NoMatchError:
    return _lacking(tag, selector, match, "href or src")


def _lacking(tag: Tag, selector: Any, match: Tag, what: str) -> NoMatchError:
    names = ", ".join(at(match).attributes())
    return NoMatchError(
        f"The first match for {getattr(selector, 'pattern', selector)!r} in {describe(tag)} is "
        f"{describe(match)}, which has no {what}. "
        + (f"It has: {clipped(names, 200)}." if names else "It has none.")
    )


def describe(tag: Tag) -> str:
    if tag._is_document:
        address = traits_of(tag).dialect.base_url
        return f"the document at {address}" if address else "the document"
    attrs = "".join(
        f' {key}="{clipped(attribute_text(at(tag), key), 60)}"'
        for key in ("id", "class")
        if tag.has_attr(key)
    )
    line = f" on line {tag.sourceline}" if tag.sourceline else ""
    return f"<{traits_of(tag).qualified(tag.name)}{attrs}>{line}"


def _alternatives(selector: str) -> list[list[str]]:
    """Split at commas, and then into simple selectors, each with the combinator before it."""
    alternatives = [[""]]
    gap = ""
    for token, is_nested in _tokens(selector):
        parts = alternatives[-1]
        if is_nested:
            parts[-1] += token
        elif token == ",":
            alternatives.append([""])
            gap = ""
        elif token in " \t\n\r\f>+~":
            gap += token
        elif parts[-1] and (gap or token in "#.[:"):
            joint = f" {gap.strip()} " if gap.strip() else " " if gap else ""
            parts.append(joint + token)
            gap = ""
        else:
            parts[-1] += token
            gap = ""
    return alternatives


def _tokens(selector: str) -> Iterator[tuple[str, bool]]:
    """Each token but comments, and whether it is inside brackets."""
    depth = 0
    for token in re.findall(_TOKEN, selector):
        if not token.startswith("/*"):
            yield token, depth > 0
            depth += (token in "([") - (token in ")]")


def _how_far(tag: Tag, compiled: Any, parts: list[str]) -> str:
    for count in range(min(len(parts) - 1, _MOST_PARTS), 0, -1):
        start, rest = "".join(parts[:count]), parts[count]
        try:
            shorter = _binding.soupsieve().compile(start, compiled.namespaces, compiled.flags)
        except _binding.soupsieve().SelectorSyntaxError:
            continue  # It names a custom selector, which only the whole one knows.
        if found := len(tag.select(shorter, limit=_MOST_COUNTED + 1)):
            matches = f"over {_MOST_COUNTED:,}" if found > _MOST_COUNTED else f"{found:,}"
            matches += " tag" if found == 1 else " tags"
        elif any(part.startswith(" ") for part in parts[count:]) and shorter.closest(tag):
            matches = "that tag or one around it"
        else:
            continue
        if rest.startswith(" "):
            combinator = rest[1] if rest[1] in _RELATIVES else ""
            part = rest.removeprefix(f" {combinator}").lstrip()
            miss = _RELATIVES[combinator].format(it="them" if found > 1 else "it", part=part)
        else:
            miss = f"none of them matches {rest!r}" if found > 1 else f"it does not match {rest!r}"
        return f"{start!r} matches {matches}, but {miss}."
    return f"Not even {parts[0]!r} matches."
