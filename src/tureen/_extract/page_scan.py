"""Find the tags that are part of a page, and keep what a search of the whole page found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from typing import TYPE_CHECKING, Any

from tureen._search.scan import rows_where
from tureen._support import plain_newlines
from tureen._tree import walk
from tureen._tree.attributes import value_text
from tureen._tree.dialect import XHTML, Traits
from tureen._tree.table import Table

if TYPE_CHECKING:
    from tureen.element import Tag


def rows_in(runs: Iterable[walk.Run], names: Set[str], top: Tag) -> Iterator[tuple[Table, int]]:
    """The rows with one of some names, except inside a <template> other than `top`.

    A template's content is not part of the document (HTML, 4.12.3).
    """
    is_wanted = {*names, "template"}.__contains__
    done = resume = 0
    for table, start, stop in runs:
        for row in rows_where(table.names, is_wanted, start, stop):
            if done + row - start < resume:
                continue
            if table.names[row] in names:
                yield table, row
            if table.names[row] == "template" and is_html(table.traits[row]):
                if (template := table.node(row)) is not top:
                    resume = done + row - start + count_rows(template)
        done += stop - start


def rows_from(tag: Tag, names: Set[str]) -> Iterator[tuple[Table, int]]:
    """`rows_in` a tag, itself included."""
    return rows_in(runs_of(tag), names, tag)


def runs_of(tag: Tag) -> Iterable[walk.Run]:
    """The runs of a tag and its descendants. A whole table's deferred sizes stay unread."""
    return walk.runs((tag,)) if tag._open_ else walk.own_run(tag)


def count_rows(tag: Tag) -> int:
    return sum(stop - start for _, start, stop in runs_of(tag))


def is_html(traits: Traits) -> bool:
    """Whether a tag's name means what it does in HTML."""
    return traits.namespace == XHTML or not (traits.namespace or traits.dialect.is_xml)


def attribute_text(table: Table, row: int, name: str) -> str:
    """An attribute as a browser holds it, or "" if it is missing."""
    return with_plain_newlines(str(value_text(table.values[row].get(name))), table.traits[row])


def with_plain_newlines(text: str, traits: Traits) -> str:
    """HTML, 13.2.3.5: parsers turn CRLF into LF, but html.parser does not."""
    if "\r" in text and traits.dialect.is_sgml_like:
        return plain_newlines(text)
    return text


def notes_on(table: Table) -> dict[Any, Any]:
    """A place for caches that lives as long as a table, and that no copy or pickle shares."""
    notes: dict[Any, Any] = vars(table).setdefault("notes", {})
    return notes


def closed_top(tag: Tag) -> Tag:
    """Skip the ancestors that no edit has touched, which saves climbing through them."""
    top: Tag = tag._table_.node(0)
    return tag if top._open_ else top


def page_of(tag: Tag) -> Tag:
    """The root of a tag's tree."""
    page: Tag = walk.root(closed_top(tag))  # type: ignore[assignment]
    return page
