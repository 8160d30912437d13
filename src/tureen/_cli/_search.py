"""`tureen select` and `tureen xpath`: find the matches, and spell each as the options ask."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from tureen import css
from tureen._core import value_text
from tureen._soup import BeautifulSoup
from tureen.element import PreformattedString, Tag


def search(soup: BeautifulSoup, options: Namespace) -> tuple[list[str], bool]:
    """Return what to print, and whether it counts as a match."""
    query = options.query
    found = _select(soup, query) if options.command == "select" else soup.select_xpath(query)
    if not isinstance(found, list):
        return [_spell_value(found)], bool(found) and found == found  # NaN is false in XPath.
    if options.base_url and found:
        # After the search, so that the query is about the links as they are written.
        places = _attribute_places(soup, query) if str in map(type, found) else []
        soup.make_links_absolute()
        found = _with_current_values(found, places)
    lines = [line for match in found for line in _spell_match(match, options)]
    if options.markdown and lines:  # With no blank line between them, blocks would run together.
        lines = ["\n\n".join(line.rstrip("\n") for line in lines)]
    return lines, bool(lines)


def _select(soup: BeautifulSoup, selector: str) -> list[Tag]:
    try:
        return soup.select(selector)
    except (css.SelectorSyntaxError, NotImplementedError) as error:
        raise ValueError(f"Bad CSS selector {selector!r}: {error}") from None


def _attribute_places(soup: BeautifulSoup, path: str) -> list[tuple[Tag, str]]:
    """The tag and the name of each attribute that a path selects, in document order."""
    attributes = f"({path})[count(. | ../@*) = count(../@*)]"
    tags = soup.select_xpath(f"{attributes}/..")
    owners = {
        name: set(map(id, soup.select_xpath(f"{attributes}[name() = $name]/..", name=name)))
        for name in {name for tag in tags for name in tag.attrs}
    }
    return [(tag, name) for tag in tags for name in tag.attrs if id(tag) in owners[name]]


def _with_current_values(found: list[Any], places: list[tuple[Tag, str]]) -> list[Any]:
    values = (value_text(tag[name]) for tag, name in places)
    return [next(values, match) if type(match) is str else match for match in found]


def _spell_value(value: str | float | bool) -> str:
    """As XPath's string() does: "true", and "3" for 3.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value)


def _spell_match(match: Any, options: Namespace) -> Iterator[str]:
    if not isinstance(match, Tag):
        if options.records or options.attr is not None:
            raise ValueError("--attr and --records need tags, and this path gives strings.")
        is_markup = isinstance(match, PreformattedString) and not options.text
        yield match.output_ready() if is_markup else str(match)
    elif options.attr is not None:
        if match.has_attr(options.attr):
            yield value_text(match[options.attr])
    elif options.records:
        yield from (json.dumps(record, ensure_ascii=False) for record in match.to_records())
    elif options.text:
        yield match.to_text()
    else:
        yield match.to_markdown() if options.markdown else str(match)
