"""A subtree as a reader sees it: which rows are shown, in what role, and with what text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tureen._core import Rows
from tureen._extract.view.cascade import assign_roles
from tureen._extract.view.code import tidy_code
from tureen._extract.view.composition import Composition, needs_composing
from tureen._extract.view.formulas import read_formulas
from tureen._extract.view.implied_ends import end_unclosed
from tureen._extract.view.layout import Layout
from tureen._extract.view.numbers import keep_numbers_apart
from tureen._extract.view.widgets import read_widgets
from tureen._extract.view.xml_layout import rename_as_html

if TYPE_CHECKING:
    from tureen.element import Tag


class View(Layout):
    """A tag's finished layout. Row 0 is seen, whatever it is.

    Names are in lower case, unclosed elements are ended, and kept text has plain newlines.
    """

    def __init__(self, tag: Tag, skip: str | None = None) -> None:
        rows = Rows(tag)
        present = rows.distinct_names()
        matches = [] if skip is None or skip == "" else list(tag.select(skip))
        self._composition: Composition | None = None
        if "template" in present and needs_composing(rows):
            self._composition = composition = Composition(tag)
            rows = Rows(composition.tag)
            present = rows.distinct_names()
            if skip:
                matches = [*composition.copies(matches), *composition.tag.select(skip)]
        super().__init__(rows)
        foreign: set[int] = set()
        if rows.traits(0).dialect.is_xml:
            foreign = rename_as_html(self)
            present = rows.distinct_names()
        if capitals := {name for name in present if name != name.lower()}:
            for row in rows.named(capitals):
                rows.rename(row, rows.name(row).lower())
            present = rows.distinct_names()
        end_unclosed(rows, present)
        assign_roles(self, tag, foreign, {rows.row_of(match) for match in matches})
        read_formulas(self)
        tidy_code(self)
        keep_numbers_apart(self)
        read_widgets(self)

    def tag(self, row: int) -> Tag:
        """The user's own tag for a row."""
        found: Tag = self.rows.node(row)
        return self._composition.original(found) if self._composition else found
