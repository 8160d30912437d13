"""A search, compiled once from its arguments and then run over rows or nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import ref

from tureen._search.rules import Rule
from tureen._search.scan import is_plain_name, rows_named, rows_where
from tureen._support import warn, warn_renamed
from tureen._tree import clock, walk
from tureen._tree.attributes import split_tokens
from tureen._tree.dialect import Traits
from tureen._tree.table import Table
from tureen.exceptions import AttributeResemblesVariableWarning

if TYPE_CHECKING:
    from tureen.element import PageElement


class Query:
    """The conditions on a tag's name, attributes and string, or on a string alone."""

    #: `SoupStrainer`, which is this class's public face. Its module sets this.
    filter_class: ClassVar[Any]

    # Most searches are for one plain name, and leave all of these as they are.
    name: Rule | None = None
    string: Rule | None = None
    attributes: tuple[tuple[str, Rule], ...] = ()
    #: The one name that the name column must hold, where that settles the name.
    only_name: str | None = None
    #: Whether the user's functions get nodes, through which they could edit the tree.
    hands_out_nodes = False
    #: The only child of the open tag last tested, where its `.string` is, and the clock. These are
    #: weak references, as a filter may outlive many documents.
    _heir: tuple[Any, Any, object] = (None, None, None)

    def __init__(self, name: Any, attrs: Any, string: Any, keywords: dict[str, Any]) -> None:
        if keywords:
            if string is None and "text" in keywords:
                warn_renamed("The text= argument", "string=")
                string = keywords.pop("text")
            keywords.pop("_stacklevel", None)
        if is_plain_name(name):
            self.only_name = name
        elif name is not None:
            self.name = Rule(name)
            self.hands_out_nodes = bool(self.name.functions)
        if string is not None:
            self.string = Rule(string)
            self.hands_out_nodes |= bool(self.string.functions)
        if attrs or keywords:
            self.attributes = tuple(_attribute_rules(attrs, keywords))
        self.wants_tags = string is None or name is not None or bool(self.attributes)
        #: Whether every candidate row is a match.
        self.is_name_alone = self.name is None and string is None and not self.attributes

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_heir"}

    def as_filter(self) -> Any:
        strainer = object.__new__(self.filter_class)
        strainer._query = self
        return strainer

    def nodes_in(self, runs: Iterable[walk.Run]) -> Iterator[Any]:
        """Yield the matches in some runs, making nodes for those alone."""
        name = self.only_name
        is_wanted = self._name_test() if name is None else None
        for table, start, stop in runs:
            if stop - start == 1:  # As most runs are, in a tree that a program built.
                cell = table.names[start]
                if is_wanted(cell) if is_wanted else cell == name:
                    if self.is_name_alone or self.accepts_row(table, start):
                        yield table.node(start)
                continue
            if name is not None:
                rows = rows_named(table.names, name, start, stop)
            else:
                rows = rows_where(table.names, is_wanted, start, stop)  # type: ignore[arg-type]
            if self.is_name_alone:
                yield from map(table.node, rows)
            else:
                for row in rows:
                    if self.accepts_row(table, row):
                        yield table.node(row)

    def candidate_rows(self, table: Table, start: int, stop: int) -> Iterator[int]:
        """The rows whose name does not rule them out."""
        if self.only_name is not None:
            return rows_named(table.names, self.only_name, start, stop)
        return rows_where(table.names, self._name_test(), start, stop)

    def _name_test(self) -> Callable[[Any], Any]:
        rule = self.name
        if not self.wants_tags:
            return _IS_STRING
        if rule is None or rule.present or rule.patterns or rule.functions:
            return _IS_TAG
        local_names = {name.rpartition("}" if name[:1] == "{" else ":")[2] for name in rule.strings}
        return (rule.strings | local_names).__contains__

    def accepts(self, node: PageElement) -> bool:
        if self.only_name is not None and node._name_ != self.only_name:
            return False
        return self.accepts_row(node._table_, node._row_)

    def accepts_row(self, table: Table, row: int) -> bool:
        name = table.names[row]
        if name.__class__ is not str:
            return not self.wants_tags and self._accepts_string(table, row)
        if not self.wants_tags:
            return False
        if self.name is not None:
            if not (
                self.accepts_name(name, table.traits[row])
                or (self.name.functions and self.name.calls_accept(table.node(row)))
            ):
                return False
        elif self.only_name is not None and name != self.only_name:
            return False
        if self.attributes:
            attrs = table.values[row]
            is_raw = attrs.__class__ is dict and attrs
            listed = table.traits[row].dialect.listed_attributes[name] if is_raw else ()
            if not self.accepts_attributes(attrs, listed):
                return False
        return self.string is None or self._accepts_only_string(table, row)

    def accepts_name(self, name: str, traits: Traits) -> bool:
        """Test `name`, `prefix:name` and `{uri}name` against all but the functions."""
        rule = self.name
        if rule is None:
            return self.only_name in (None, name)
        if rule.matches_literally(name):
            return True
        if traits.prefix and rule.matches_literally(traits.qualified(name)):
            return True
        return bool(rule.strings) and f"{{{traits.namespace or ''}}}{name}" in rule.strings

    def accepts_attributes(self, attrs: Mapping[str, Any], listed: Iterable[str]) -> bool:
        """`listed` names the attributes that are still one string, and stand for a list."""
        for key, rule in self.attributes:
            value = attrs.get(key)
            if value.__class__ is str and key in listed:
                value = split_tokens(value)
            if not rule.matches_value(value):
                return False
        return True

    def admits(self, name: str, attrs: Mapping[str, Any], traits: Traits) -> bool:
        """Test a tag by its start tag alone, as `parse_only` does. Functions get its name."""
        if self.string is not None:
            return False
        if not self.accepts_name(name, traits):
            spellings = dict.fromkeys([name, traits.qualified(name)])
            if self.name is None or not any(map(self.name.calls_accept, spellings)):
                return False
        return self.accepts_attributes(attrs, traits.dialect.listed_attributes[name])

    def _accepts_string(self, table: Table, row: int) -> bool:
        rule = self.string
        assert rule is not None
        if rule.matches_literally(table.values[row]):
            return True
        return bool(rule.functions) and rule.calls_accept(table.node(row))

    def _accepts_only_string(self, table: Table, row: int) -> bool:
        node = table.nodes.get(row)
        if node is None or not node._open_ or len(node._contents_) != 1:
            end = walk.end_of_only_children(table, row)
        else:  # Nested only children share one answer, or a deep tree would be quadratic.
            heir, end, seen = self._heir
            if heir is None or heir() is not node or seen is not clock.structure:
                end = walk.end_of_only_children(table, row)
            else:
                end = end[0](), end[1]
            self._heir = ref(node._contents_[0]), (ref(end[0]), end[1]), clock.structure
        table, last = end
        return table.names[last].__class__ is not str and self._accepts_string(table, last)


# isinstance() as one-argument C functions. A tag's name is a str, and a string's is its class.
_IS_TAG: Callable[[Any], bool] = type.__instancecheck__.__get__(str)
_IS_STRING: Callable[[Any], bool] = type.__instancecheck__.__get__(type)


def _attribute_rules(attrs: Any, keywords: dict[str, Any]) -> Iterator[tuple[str, Rule]]:
    if isinstance(attrs, Mapping):
        yield from ((key, Rule(spec)) for key, spec in attrs.items())
    elif attrs:
        yield "class", Rule(attrs)
    for key, spec in keywords.items():
        if key == "_class":
            warn(
                "This searches for an attribute called '_class'. For a CSS class, write class_=. "
                "If you do mean '_class', pass attrs={'_class': ...}.",
                AttributeResemblesVariableWarning,
            )
        yield "class" if key == "class_" else key, Rule(spec)
