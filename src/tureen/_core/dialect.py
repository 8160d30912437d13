"""What a row knows besides its name and value: its kind, and the parse that it came from."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import Any, Final, Protocol

# HTML, 13.1.2: elements whose content a parser takes literally, up to their end tag.
RAW_TEXT_ELEMENTS: Final = frozenset(
    {"script", "style", "iframe", "noembed", "noframes", "plaintext", "xmp"}
)
TEXT_ONLY_ELEMENTS: Final = RAW_TEXT_ELEMENTS | {"textarea", "title"}
# HTML, 13.2.6.4.7: a parser drops a newline that directly follows these start tags.
DROP_FIRST_NEWLINE: Final = frozenset({"pre", "textarea", "listing"})

XHTML: Final = "http://www.w3.org/1999/xhtml"
XML_NAMESPACE: Final = "http://www.w3.org/XML/1998/namespace"
XMLNS_NAMESPACE: Final = "http://www.w3.org/2000/xmlns/"
XML_BASE: Final = "xml:base"

#: Marks a reference to an entity that was not read. No text that is parsed from XML holds it.
UNREAD: Final = "\0"

#: A node, whose class may be the user's own. The core touches only its `_table_` and `_row_`,
#: and a tag's `_name_`.
Node = Any
#: Attribute names with their values, such as `("xmlns:a", "urn:a")`.
Declarations = tuple[tuple[str, str], ...]

# A stream may have any number of names, so what is remembered of them is bounded.
MOST_NAMES: Final = 2000


class Factory:
    """The public classes that the core makes objects of, as it imports none."""

    def __init__(
        self,
        node_base: type,
        string_class: type,
        text_kinds: set[type],
        contents_class: type,
        reporting_classes: frozenset[type],
        meta_values: dict[str, Callable[[str], str]],
        dict_class: type,
        list_class: type,
    ) -> None:
        self.node_base, self.string_class = node_base, string_class
        #: The classes of string that are most tags' text.
        self.text_kinds = text_kinds
        #: The class of a tag's `contents`: a list with an `owner`.
        self.contents_class = contents_class
        #: The classes of attribute dict and list that tell their `_owner_` when they change.
        self.reporting_classes = reporting_classes
        #: For each attribute in which a <meta> may name the encoding, the class of that value.
        self.meta_values = meta_values
        #: The settings of a node that no builder made.
        self.no_builder = Dialect(self, dict_class, list_class)


class LateReader(Protocol):
    """Reads what a builder left in a row for later. It must always give the same answer."""

    def attributes(self, token: Any) -> dict[str, str]: ...

    def peek(self, token: Any, key: str) -> dict[str, str] | str | None:
        """One attribute, or None if there is no such. If that takes as long, all of them."""

    def text(self, token: Any) -> str: ...


#: The fields of a `Dialect` that pickles store, by these names.
SETTINGS: Final = (
    "is_xml", "builder_class", "parser_class", "multi_valued", "preserve_whitespace",
    "collapses_whitespace", "void", "string_containers", "element_classes", "dict_class",
    "list_class", "raw_text", "drops_first_newline", "is_sgml_like", "namespaces", "base_url",
    "doctype", "standalone", "is_well_formed", "keeps_source",
)  # fmt: skip
_NO_CLASSES: Final[dict[Any, type]] = {}
_NOWHERE: Final = 0
_ON_SOME: Final = 1
_EVERYWHERE: Final = 2


class Dialect:
    """The settings of one parse. Rows keep them wherever they are moved.

    A new one has the settings of a node that no builder made. Once a row has it, it stays as it
    is, except for what the parse learns of the document: `namespaces`, and the fields after it.
    """

    def __init__(self, factory: Factory, dict_class: type, list_class: type) -> None:
        self.factory, self.dict_class, self.list_class = factory, dict_class, list_class
        self.late_reader: LateReader | None = None
        self.is_xml: bool | None = None
        self.builder_class: type | None = None
        self.parser_class: type | None = None
        #: For a tag's name, or "*", the attributes whose values are lists.
        self.multi_valued: Mapping[str, Container[str]] | None = None
        self.preserve_whitespace: Container[str] | None = None
        self.collapses_whitespace = False
        #: Tags that print as `<a/>` when empty. None means every tag.
        self.void: Container[str] | None = ()
        self.string_containers: Mapping[str, type] = _NO_CLASSES
        self.element_classes: Mapping[type, type] = _NO_CLASSES
        #: The elements that this parser reads as raw text.
        self.raw_text: Container[str] = RAW_TEXT_ELEMENTS
        #: Whether it follows the HTML standard in dropping a newline that opens a <pre>.
        self.drops_first_newline = False
        #: Whether it has html.parser's own syntax, with CDATA sections and Unicode white space.
        self.is_sgml_like = False
        self.base_url: str | None = None
        #: Whether output writes what was not edited as it was read.
        self.keeps_source = False
        #: The first URI that the document gave to each prefix.
        self.namespaces: dict[str, str] = {}
        self._where_listed: dict[str, int] = {}
        #: An XML document's doctype with its internal subset, which the node's text lacks.
        self.doctype = ""
        #: What its XML declaration says: "yes", "no" or nothing.
        self.standalone = ""
        #: Whether it is a whole XML document that had no fault.
        self.is_well_formed = False
        self._traits: dict[object, Traits] = {}
        self._columns: dict[object, list[Any]] = {}

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SETTINGS}

    def replace(self, **changes: Any) -> Dialect:
        twin = Dialect(self.factory, self.dict_class, self.list_class)
        twin.late_reader = self.late_reader
        for name, value in (self.settings() | changes).items():
            setattr(twin, name, value)
        return twin

    def class_for(self, kind: type) -> type:
        """The class that this document uses in place of one of ours."""
        classes = self.element_classes
        return classes.get(kind, kind) if classes else kind

    def preserves_whitespace(self, name: str) -> bool:
        return self.preserve_whitespace is not None and name in self.preserve_whitespace

    def lists(self, name: str, key: str) -> bool:
        """Whether an attribute's value is a list, as that of `class` is."""
        rules = self.multi_valued
        if rules is None:
            return False
        where = self._where_listed.get(key)
        if where is None:
            if len(self._where_listed) > MOST_NAMES:
                self._where_listed.clear()
            where = self._where_listed[key] = _where_listed(rules, key)
        return where == _EVERYWHERE or (where == _ON_SOME and _has(rules.get(name.lower()), key))

    def column_of(self, first: object, second: object = None) -> list[Any]:
        """A column of one or two names or traits, which the tables of a program's nodes share."""
        key = first if second is None else (first, second)
        column = self._columns.get(key)
        if column is None:
            if len(self._columns) > MOST_NAMES:
                self._columns.clear()
            column = self._columns[key] = [first] if second is None else [first, second]
        return column

    def traits(
        self,
        node_class: type,
        namespace: str | None = None,
        prefix: str | None = None,
        edited: bool = False,
    ) -> Traits:
        """The traits that all such rows of this document share."""
        is_plain = edited and namespace is None and prefix is None  # As a program's nodes are.
        key: object = node_class if is_plain else (node_class, namespace, prefix, edited)
        found = self._traits.get(key)
        if found is None:
            if len(self._traits) > MOST_NAMES:
                self._traits.clear()
            found = self._traits[key] = Traits(self, node_class, namespace, prefix, edited)
        return found


def _where_listed(rules: Mapping[str, Container[str]], key: str) -> int:
    if _has(rules.get("*"), key):
        return _EVERYWHERE
    # A mapping of the user's own may answer for names that it does not hold.
    if type(rules) is not dict or any(_has(names, key) for names in rules.values()):
        return _ON_SOME
    return _NOWHERE


def _has(names: Container[str] | None, key: str) -> bool:
    return names is not None and (key == names if isinstance(names, str) else key in names)


#: The fields of `Traits` that pickles store, besides the dialect and the class.
TRAITS: Final = (
    "namespace", "prefix", "hidden", "can_be_empty", "text_kinds", "edited", "inherited", "base",
    "decomposed", "declared", "unread",
)  # fmt: skip


class Traits:
    """A row's kind. Most rows of a document share a few of these, so none is ever changed."""

    def __init__(
        self,
        dialect: Dialect,
        node_class: Any,
        namespace: str | None = None,
        prefix: str | None = None,
        edited: bool = False,
    ) -> None:
        self.dialect, self.namespace, self.prefix = dialect, namespace, prefix
        #: The class of the row's node, such as `Tag` or `Comment`.
        self.node_class = node_class
        self.is_document: bool = self.node_class._is_document
        self.is_tag = not issubclass(node_class, str)
        #: A program made or changed the row, so output must check it. What was parsed is trusted.
        self.edited = edited
        self.hidden = self.is_document
        #: Overrides the dialect's list of void elements.
        self.can_be_empty: bool | None = False if self.is_document else None
        #: Overrides which kinds of string are the tag's text.
        self.text_kinds: Container[type] | None = None
        #: The `xmlns` and `xml:base` attributes of ancestors that were never kept.
        self.inherited: Declarations = ()
        #: The base URL of the place that the tag was taken from, or "" if that had none.
        self.base: str | None = None
        self.decomposed = False
        #: The `xmlns` attributes that the tag was parsed with, and as "p:", its values' prefixes.
        self.declared: Declarations = ()
        #: Each parsed value that refers to an entity that was not read, with `UNREAD` for that "&".
        #: The key is the attribute's name, or "" for a string.
        self.unread: dict[str, str] | None = None
        self._column: list[Traits] | None = None
        self._variant: Traits | None = None

    def as_column(self) -> list[Traits]:
        """A column of just these traits, which the tables of single nodes share."""
        if self._column is None:
            self._column = [self]
        return self._column

    def on_leaving(self, base: str | None, decomposed: bool) -> Traits:
        """The traits of such a row once it is out of its tree. A loop's rows all share them."""
        if base == self.base and decomposed == self.decomposed:
            return self
        twin = self._variant
        if twin is None or twin.base != base or twin.decomposed != decomposed:
            twin = self.copy()
            twin.base, twin.decomposed = base, decomposed
            twin.can_be_empty = False if decomposed else self.can_be_empty
            self._variant = twin
        return twin

    def copy(self) -> Traits:
        twin = Traits(self.dialect, self.node_class, self.namespace, self.prefix, self.edited)
        twin.hidden, twin.can_be_empty = self.hidden, self.can_be_empty
        twin.text_kinds, twin.inherited = self.text_kinds, self.inherited
        twin.base, twin.decomposed = self.base, self.decomposed
        twin.declared, twin.unread = self.declared, self.unread
        return twin

    def replace(self, **changes: Any) -> Traits:
        twin = self.copy()
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin

    @property
    def is_html(self) -> bool:
        """Whether a tag's name means what it does in HTML."""
        return self.namespace == XHTML or not (self.namespace or self.dialect.is_xml)

    def qualified(self, name: str) -> str:
        return f"{self.prefix}:{name}" if self.prefix else name

    def is_void(self, name: str) -> bool:
        if self.can_be_empty is not None:
            return self.can_be_empty
        return self.dialect.void is None or name in self.dialect.void
