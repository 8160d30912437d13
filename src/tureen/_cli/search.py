"""`tureen select` and `tureen xpath`: find the matches, and spell each as the options ask."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from tureen import css
from tureen._core import root, value_text
from tureen._soup import BeautifulSoup
from tureen.element import PreformattedString, Tag


def search(soup: BeautifulSoup, options: Namespace, file: str) -> tuple[list[str], bool]:
    """Return what to print, and whether it counts as a match."""
    query = options.query
    # Before any edit, so that both are about the page as it is written.
    found: Any = _select(soup, query) if options.command == "select" else soup.select_xpath(query)
    skipped = [] if options.skip is None else _select(soup, options.skip)
    is_list, will_edit = isinstance(found, list), skipped or options.base_url
    has_attributes = is_list and will_edit and str in map(type, found)
    places = iter(_attribute_places(soup, query) if has_attributes else ())
    if options.base_url and is_list and found:
        soup.make_links_absolute()
    for tag in skipped:
        tag.extract()
    if not is_list:
        value = soup.select_xpath(query) if skipped else found
        text: Any = value if isinstance(value, str) else soup.select_xpath("string($v)", v=value)
        line = _as_json(text, file) if options.json else text
        return [line], bool(value) and value == value  # NaN is false in XPath.
    lines: list[str] = []
    for match in found:
        node = match
        if type(match) is str:
            node, name = next(places, (soup, None))
            match = match if name is None else value_text(node[name])
        if not skipped or root(node) is soup:
            lines += [_as_json(match, file)] if options.json else _spell_match(match, options)
    if options.markdown and lines:  # With no blank line between them, blocks would run together.
        lines = ["\n\n".join(line.rstrip("\n") for line in lines)]
    return lines, bool(lines)


def _select(soup: BeautifulSoup, selector: str) -> list[Tag]:
    try:
        return soup.select(selector)
    except (css.SelectorSyntaxError, NotImplementedError) as error:
        is_parsels = "select_text(" in str(error)  # The library's hint names its methods.
        reason = "::text and ::attr() are not CSS. Use --text or --attr." if is_parsels else error
        raise ValueError(f"Bad CSS selector {selector!r}: {reason}") from None


def _attribute_places(soup: BeautifulSoup, path: str) -> list[tuple[Tag, str]]:
    """The tag and the name of each attribute that a path selects, in document order."""
    attributes = f"({path})[count(. | ../@*) = count(../@*)]"
    tags = soup.select_xpath(f"{attributes}/..")
    owners = {
        name: set(map(id, soup.select_xpath(f"{attributes}[name() = $name]/..", name=name)))
        for name in {name for tag in tags for name in tag.attrs}
    }
    return [(tag, name) for tag in tags for name in tag.attrs if id(tag) in owners[name]]


def _as_json(match: Tag | str, file: str) -> str:
    record: dict[str, object] = {"file": file, "name": None, "attrs": {}, "text": match}
    if isinstance(match, Tag):
        record.update(name=match.name, attrs=match.attrs, text=match.to_text())
    return json.dumps(record, ensure_ascii=False)


def _spell_match(match: Tag | str, options: Namespace) -> Iterator[str]:
    if not isinstance(match, Tag):
        if options.records or options.attr is not None:
            raise ValueError("--attr and --records need tags, and this path gives strings.")
        if isinstance(match, PreformattedString) and not options.text:
            match = match.output_ready()
        yield str(match)
    elif options.attr is not None:
        if match.has_attr(options.attr):
            yield value_text(match[options.attr])
    elif options.records:
        yield from (json.dumps(record, ensure_ascii=False) for record in match.to_records())
    elif options.text:
        yield match.to_text()
    else:
        yield match.to_markdown() if options.markdown else str(match)
