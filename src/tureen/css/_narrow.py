"""Find a selector's matches on the columns, asking soupsieve only where that is needed.

Names, ids, classes, attribute tests and the descendant and child combinators are tested here.
A row that fails them cannot match. One that passes matches if the selector has nothing else in
it. Otherwise soupsieve judges, at about ten times the cost.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tureen._search.scan import rows_where
from tureen._tree import walk
from tureen._tree.table import Table
from tureen.css import _binding
from tureen.css._compound import Compound, Undecided, compounds_by_name

if TYPE_CHECKING:
    from tureen.element import Tag


def select(compiled: Any, tag: Tag) -> Iterator[Tag]:
    """Yield the descendants of a tag that a compiled selector matches."""
    by_name, search = compounds_by_name(compiled), _Search(compiled, tag)
    in_templates: set[int] = set()
    for table, start, stop in walk.runs_below(tag):
        names = table.names
        for row in rows_where(names, by_name.__getitem__, start, stop):
            name = names[row]
            if in_templates and id(table.node(row)) in in_templates:
                continue
            if search.matches(by_name[name], table, row):
                yield table.node(row)
            # To soupsieve, as to a browser, a template's content is not part of the document.
            if _may_be_template(name) and search.judge().is_template(table.node(row)):
                in_templates.update(map(id, table.node(row).find_all()))


class _Search:
    __slots__ = ("_compiled", "_judge", "_related", "_tag")

    def __init__(self, compiled: Any, tag: Tag) -> None:
        self._compiled, self._tag, self._judge = compiled, tag, None
        #: For a compound, whether each tag seen so far satisfies the compounds to its left.
        self._related: dict[Compound, dict[tuple[Table, int], bool]] = {}

    def judge(self) -> Any:
        if self._judge is None:
            compiled, new_matcher = self._compiled, _binding.soupsieve().css_match.CSSMatch
            self._judge = new_matcher(
                compiled.selectors, self._tag, compiled.namespaces, compiled.flags
            )
        return self._judge

    def matches(self, compounds: list[Compound], table: Table, row: int) -> bool:
        try:
            for compound in compounds:
                if not compound.accepts(table, row):
                    continue
                if compound.left is None or self._has_relative(compound, table, row):
                    if compound.is_complete:
                        return True
                    raise Undecided
        except Undecided:
            return bool(self.judge().match(table.node(row)))
        return False

    def _has_relative(self, compound: Compound, table: Table, row: int) -> bool:
        """Whether a row's parent, or for a descendant any ancestor, matches `compound.left`."""
        left: Any = compound.left
        known = self._related.get(compound) or self._related.setdefault(compound, {})
        passed, found = [], False
        while (above := walk.parent_row(table, row)) is not None:
            if above in known:
                found = known[above]
                break
            table, row = above
            if _may_be_template(table.names[row]):
                raise Undecided
            if row == 0 and table.traits[0].node_class._is_document:
                break
            passed.append(above)
            found = left.accepts(table, row) and (
                left.left is None or self._has_relative(left, table, row)
            )
            if found or compound.is_child:
                break
        for above in passed:
            known[above] = found
        return found


def _may_be_template(name: str) -> bool:
    return len(name) == 8 and name.lower() == "template"
