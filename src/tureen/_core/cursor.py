"""Move about a tree, edited or not, without making nodes."""

from __future__ import annotations

from collections.abc import Set

from mypy_extensions import mypyc_attr

from tureen._core.dialect import Node, Traits
from tureen._core.table import Link, Table


@mypyc_attr(free_list_len=1)
class Cursor:
    """Stands on one row. Each move returns whether there was anywhere to go, and else stays."""

    def __init__(self, table: Table, row: int) -> None:
        self.at_table, self.at_row = table, row

    def copy(self) -> Cursor:
        return Cursor(self.at_table, self.at_row)

    def key(self) -> object:
        """What to remember this row by, until the next edit."""
        return self.at_table, self.at_row

    def node(self) -> Node:
        return self.at_table.node(self.at_row)

    @property
    def traits(self) -> Traits:
        return self.at_table.traits_column[self.at_row]

    @property
    def is_tag(self) -> bool:
        return self.at_table.traits_column[self.at_row].is_tag

    @property
    def is_template(self) -> bool:
        return self.at_table.is_template(self.at_row)

    @property
    def name(self) -> str:
        return self.at_table.name_column[self.at_row]

    @property
    def text(self) -> str:
        return self.at_table.text(self.at_row)

    def attribute(self, key: str) -> str | None:
        return self.at_table.attribute(self.at_row, key)

    def attribute_value(self, key: str) -> object:
        return self.at_table.attribute_value(self.at_row, key)

    def has_attribute(self, key: str) -> bool:
        return self.at_table.has_attribute(self.at_row, key)

    def has_attribute_in_any_case(self, lower_key: str) -> bool:
        return self.at_table.has_attribute_in_any_case(self.at_row, lower_key)

    def attributes(self) -> dict[str, str]:
        return self.at_table.attributes(self.at_row)

    def _go(self, link: Link | None) -> bool:
        if link is None:
            return False
        self.at_table, self.at_row = link.table, link.row
        return True

    def to_parent(self) -> bool:
        link = self.at_table.link(self.at_row)
        if link is not None:
            return self._go(link.parent)
        row = self.at_table.parent(self.at_row) if self.at_row else -1
        if row < 0:
            return False
        self.at_row = row
        return True

    def to_first_child(self) -> bool:
        link = self.at_table.link(self.at_row)
        if link is not None and link.is_open:
            return self._go(link.first)
        if self.at_table.size_column[self.at_row] == 1:
            return False
        self.at_row += 1
        return True

    def to_only_child(self) -> bool:
        table, row = self.at_table, self.at_row
        link = table.link(row)
        if link is not None and link.is_open:
            return link.first is link.last and self._go(link.first)
        size = table.size_column[row]
        if size == 1 or table.size_column[row + 1] != size - 1:
            return False
        self.at_row = row + 1
        return True

    def to_next_sibling(self) -> bool:
        table, row = self.at_table, self.at_row
        link = table.link(row)
        if link is not None:
            return self._go(link.next)
        above = table.parent(row) if row else -1
        if above < 0 or table.end(row) >= table.end(above):
            return False
        self.at_row = table.end(row)
        return True

    def to_previous_sibling(self) -> bool:
        table, row = self.at_table, self.at_row
        link = table.link(row)
        if link is not None:
            return self._go(link.previous)
        above = table.parent(row) if row else -1
        row -= 1
        if above < 0 or row == above:
            return False
        while table.parent(row) > above:
            row = table.parent(row)
        self.at_row = row
        return True

    def to_last_descendant(self) -> None:
        link = self.at_table.link(self.at_row)
        while link is not None and link.is_open:
            link = link.last
            if not self._go(link):
                return
        self.at_row = self.at_table.end(self.at_row) - 1

    def to_next(self) -> bool:
        """Go to the node that starts next."""
        if self.to_first_child():
            return True
        table, row = self.at_table, self.at_row
        link = table.owner(row)
        top = 0 if link is None else link.row
        if row != top and row + 1 < table.end(top):
            self.at_row = row + 1
            return True
        while link is not None and link.next is None:
            link = link.parent
        return link is not None and self._go(link.next)

    def to_previous(self) -> bool:
        """Go to the node that starts just before. A document is not one of its own elements."""
        table, row = self.at_table, self.at_row
        link = table.link(row)
        if link is None:
            if not row or (row == 1 and table.traits_column[0].is_document):
                return False
            self.at_row = row - 1
            return True
        if self._go(link.previous):
            self.to_last_descendant()
            return True
        above = link.parent
        if above is None or above.table.traits_column[above.row].is_document:
            return False
        return self._go(above)


def at(node: Node) -> Cursor:
    return Cursor(node._table_, node._row_)


class Walk(Cursor):
    """Goes through the rows inside a tag, in document order. The tree must not change meanwhile.

    Any subtree is a sequence of runs, which are ranges of rows: one for each open tag, and one for
    each closed subtree. So nothing has one path for clean trees and another for edited ones.
    """

    def __init__(self, table: Table, row: int, with_top: bool = False) -> None:
        super().__init__(table, row)
        link = table.link(row)
        self._top = link
        #: The link that the current run starts at.
        self.run_link = link
        #: What is left of the current run.
        self.run_start = row if with_top else row + 1
        self.run_stop = row + 1 if link is not None and link.is_open else table.end(row)
        #: How many open tags the current run is inside.
        self.open_depth = 0
        self._descends = True
        self._passes_templates = False
        self._is_at_top = with_top

    def without_templates(self, top_too: bool = False) -> Walk:
        """Pass over what each <template> below the top holds."""
        self._passes_templates = True
        self._is_at_top = self._is_at_top and not top_too
        return self

    def onward(self) -> Walk:
        """Go on past the end of the top, to the end of the tree."""
        table = self.at_table
        link = self.run_link = table.owner(self.at_row)
        self._top = None
        if link is None or not link.is_open:
            self.run_stop = table.end(0 if link is None else link.row)
        return self

    def next_run(self) -> bool:
        link = self.run_link
        if link is None:
            return False
        if self._descends and link.first is not None:
            link = link.first
            self.open_depth += 1
        else:
            while link is not None and link is not self._top and link.next is None:
                link = link.parent
                self.open_depth -= 1
            link = None if link is None or link is self._top else link.next
        self.run_link = link
        if link is None:
            return False
        self.at_table, self.run_start, self._descends = link.table, link.row, True
        self.run_stop = link.row + (1 if link.is_open else link.table.size_column[link.row])
        return True

    def advance(self) -> bool:
        """Go to the next row."""
        if self.run_start >= self.run_stop and not self.next_run():
            return False
        self._arrive(self.run_start)
        return True

    def _arrive(self, row: int) -> None:
        self.at_row, self.run_start = row, row + 1
        if self._passes_templates:
            if self.is_template and not self._is_at_top:
                self.skip()
            self._is_at_top = False

    def skip(self) -> None:
        """Leave out what is inside the current row."""
        link = self.run_link
        if link is not None and link.is_open:
            self._descends = False
        else:
            self.run_start = self.at_table.end(self.at_row)

    def seek(self, name: str) -> bool:
        """Go to the next tag of some name."""
        if self._passes_templates or not name:
            return self.seek_any({name})
        while True:
            names, row, stop = self.at_table.name_column, self.run_start, self.run_stop
            while row < stop:
                if names[row] == name:
                    self.at_row, self.run_start = row, row + 1
                    return True
                row += 1
            self.run_start = stop
            if not self.next_run():
                return False

    def seek_any(self, names: Set[str]) -> bool:
        """Go to the next tag that has one of some names."""
        while self.seek_tag():
            if self.at_table.name_column[self.at_row] in names:
                return True
        return False

    def seek_tag(self) -> bool:
        """Go to the next tag."""
        while True:
            traits, row, stop = self.at_table.traits_column, self.run_start, self.run_stop
            while row < stop:
                if traits[row].is_tag:
                    self._arrive(row)
                    return True
                row += 1
            self.run_start = stop
            if not self.next_run():
                return False


def walk(node: Node, with_top: bool = False) -> Walk:
    """A walk of a node's descendants, or of the node and its descendants."""
    return Walk(node._table_, node._row_, with_top)
