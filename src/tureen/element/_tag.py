"""`Tag`: an element's name, attributes and children."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self

from tureen._output.text import text_below
from tureen._support import warn_renamed
from tureen._tree import attributes, clock, edit, walk
from tureen._tree.attributes import HTMLAttributeDict
from tureen._tree.dialect import Dialect, Traits
from tureen._tree.snapshot import are_equal
from tureen._tree.table import Table
from tureen.element._converting import Converting
from tureen.element._editing import Editing
from tureen.element._markup_editing import MarkupEditing
from tureen.element._page_element import NODE_SLOTS, Kinds, PageElement
from tureen.element._printing import Printing
from tureen.element._scraping import Scraping
from tureen.element._searching import SearchesBelow
from tureen.element._strings import MAIN_TEXT_KINDS, NavigableString, main_text_kinds
from tureen.element._xpath_search import XPathSearch

_SLOTS = (*NODE_SLOTS, "_contents_", "_name_", "_open_")


def _trait(field: str, doc: str) -> Any:
    def read(tag: Tag) -> Any:
        return getattr(tag._table_.traits[tag._row_], field)

    return property(read, lambda tag, value: tag._change_traits(**{field: value}), doc=doc)


def _setting(field: str, doc: str) -> Any:
    def write(tag: Tag, value: Any) -> None:
        tag._settle()
        edit.set_traits(tag, dialect=tag._traits.dialect.replace(**{field: value}))

    return property(lambda tag: getattr(tag._traits.dialect, field), write, doc=doc)


def _source(index: int, doc: str) -> Any:
    def position(tag: Tag) -> Any:
        return (tag._table_.positions and tag._table_.positions[tag._row_]) or (None, None)

    def write(tag: Tag, value: int | None) -> None:
        line, column = position(tag)
        positions = tag._table_.positions = tag._table_.positions or [None] * len(tag._table_.names)
        positions[tag._row_] = (line, value) if index else (value, column)

    return property(lambda tag: position(tag)[index], write, doc=doc)


class Tag(
    SearchesBelow, XPathSearch, Editing, MarkupEditing, Printing, Converting, Scraping, PageElement
):
    """An element, such as `<a href="/">Home</a>`.

    `tag["href"]` is an attribute, `tag.b` is the first `<b>` inside it or None, and `tag("b")` is
    all of them. Make one with `soup.new_tag()`, which gives it the document's rules.
    """

    if not TYPE_CHECKING:
        __slots__ = _SLOTS

    _name_: str
    #: `BeautifulSoup`, which is in a layer above this one and sets this itself.
    _document_class: ClassVar[Any]
    _has_own_constructor: ClassVar[bool] = False

    #: The kinds of string that `get_text()` takes from most tags.
    MAIN_CONTENT_STRING_TYPES: ClassVar[set[type]] = MAIN_TEXT_KINDS

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._has_own_constructor = cls.__init__ is not Tag.__init__

    def __init__(
        self,
        parser: Any = None,
        builder: Any = None,
        name: str | None = None,
        namespace: str | None = None,
        prefix: str | None = None,
        attrs: Mapping[str, Any] | None = None,
        parent: Tag | None = None,
        previous: PageElement | None = None,
        is_xml: bool | None = None,
        sourceline: int | None = None,
        sourcepos: int | None = None,
        can_be_empty_element: bool | None = None,
        cdata_list_attributes: Mapping[str, Collection[str]] | None = None,
        preserve_whitespace_tags: Collection[str] | None = None,
        interesting_string_types: Kinds = None,
        namespaces: Mapping[str, str] | None = None,
    ) -> None:
        if name is None:
            raise ValueError("A tag needs a name: Tag(name='p'), or better, soup.new_tag('p').")
        if builder is None:
            dict_class = attributes.XMLAttributeDict if is_xml else attributes.HTMLAttributeDict
            dialect = Dialect(is_xml=is_xml, dict_class=dict_class)
        elif parser is not None and parser.builder is builder:
            dialect = parser._table_.traits[parser._row_].dialect
        else:
            dialect = builder._dialect(parser_class=None if parser is None else type(parser))
        name = str(name)
        value = attributes.adopt(name, attrs, dialect) if attrs else attributes.NO_ATTRIBUTES
        if builder is not None:
            can_be_empty_element = builder.can_be_empty_element(name)
        elif cdata_list_attributes or preserve_whitespace_tags:
            dialect = dialect.replace(
                multi_valued=cdata_list_attributes, preserve_whitespace=preserve_whitespace_tags
            )
        if namespaces:
            dialect = dialect.replace(namespaces=namespaces)
        kinds = interesting_string_types
        traits = Traits(
            dialect, type(self), namespace, prefix, False, can_be_empty_element, kinds, True
        )
        table = Table([name], [value], [1], [traits])
        if (sourceline, sourcepos) != (None, None) and (not builder or builder.store_line_numbers):
            table.positions = [(sourceline, sourcepos)]
        edit.create(self, table)

    def _rename(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"A tag's name must be a str, not {name!r}. See unwrap() to drop it.")
        self._settle()
        self._change_traits(
            can_be_empty=self.can_be_empty_element, text_kinds=self._usual_text_kinds()
        )
        self._name_ = self._table_.names[self._row_] = str(name)
        edit.announce((self,))

    if TYPE_CHECKING:
        name: str
    else:
        name = property(attrgetter("_name_"), _rename, doc="The tag's name, without any prefix.")

    namespace: str | None = _trait("namespace", "The URI of the tag's namespace, or None.")
    prefix: str | None = _trait("prefix", "The tag's namespace prefix, or None.")
    hidden: bool = _trait("hidden", "Whether output leaves out this tag, and writes its children.")
    sourceline: int | None = _source(0, "The tag's line in the source, if the parser reports it.")
    sourcepos: int | None = _source(1, "The tag's column in the source, if the parser reports it.")
    parser_class: Any = _setting("parser_class", "The class of the soup that made this tag.")
    cdata_list_attributes: Any = _setting("multi_valued", "The attributes that hold lists.")
    preserve_whitespace_tags: Any = _setting("preserve_whitespace", "Tags that are not indented.")
    attribute_value_list_class: Any = _setting("list_class", "The class of multi-valued values.")
    _namespaces: Mapping[str, str] = _setting("namespaces", "The prefixes that CSS knows.")

    def _change_traits(self, **changes: Any) -> None:
        edit.set_traits(self, edited=True, **changes)

    def _settle(self) -> dict[str, Any]:
        """Swap the parser's raw attributes for the user's dict, by the rules now in force."""
        value = self._table_.values[self._row_]
        if value.__class__ is HTMLAttributeDict:
            return value
        if value.__class__ is dict:
            table, row = self._table_, self._row_
            cooked = attributes.for_row(
                attributes.cook(self._name_, value, table.traits[row].dialect)
            )
            with edit.publishing:
                value = table.values[row]
                if value.__class__ is dict:
                    value = table.values[row] = cooked
        return value.attrs if value.__class__ is attributes.PlainAttributes else value

    def _set_attrs(self, attrs: Any) -> None:
        ruled = attributes.filled(self._traits.dialect.dict_class, dict(attrs or {}))
        # The user's own dict stays live, unless some value had to be converted.
        keeps = isinstance(attrs, dict) and attrs == ruled
        self._table_.values[self._row_] = attributes.for_row(attrs if keeps else ruled)
        clock.attributes = object()

    attrs: dict[str, Any] = property(  # type: ignore[assignment]
        _settle,
        _set_attrs,
        lambda tag: tag._set_attrs(None),
        doc="The attributes, as a live dict. `class` holds a list.",
    )

    def get(self, key: str, default: Any = None) -> Any:
        """Return an attribute's value, or `default` if the tag lacks it."""
        table, row = self._table_, self._row_
        value = table.values[row]
        if value.__class__ is dict and key in value:
            if table.traits[row].dialect.may_cook(table.names[row], key):
                return self._settle().get(key, default)
        return value.get(key, default)

    def __getitem__(self, key: str) -> Any:
        value = self.get(key, ...)
        return self.attrs[key] if value is ... else value

    def __setitem__(self, key: str, value: Any) -> None:
        attrs = self.attrs
        clock.attributes = object()  # The user's own kind of dict would not say so.
        if value.__class__ is str or isinstance(attrs, attributes.AttributeDict):
            attrs[key] = value
            if value.__class__ is str and "\r" in value:
                self._change_traits()  # So that output escapes it.
        elif ruled := attributes.filled(self._traits.dialect.dict_class, {key: value}):
            attrs.update(ruled)
        else:
            attrs.pop(key, None)

    def __delitem__(self, key: str) -> None:
        if self.has_attr(key):
            del self.attrs[key]
            clock.attributes = object()

    def has_attr(self, key: str) -> bool:
        """Whether the tag has an attribute."""
        return key in self._table_.values[self._row_]

    def get_attribute_list(self, key: str, default: list[str] | None = None) -> list[str]:
        """Return an attribute's value as a list, even if it is a single string or is missing."""
        value = self.get(key, default)
        if isinstance(value, list):
            return value
        items: list[str] = self.attribute_value_list_class(() if value is None else (value,))
        return items

    @property
    def can_be_empty_element(self) -> bool:
        """Whether this tag is written as `<br/>` when it has no children."""
        return self._traits.is_void(self._name_)

    @can_be_empty_element.setter
    def can_be_empty_element(self, value: bool | None) -> None:
        self._change_traits(can_be_empty=bool(value))

    @property
    def is_empty_element(self) -> bool:
        """Whether this tag is written as `<br/>`, with no end tag."""
        return self.can_be_empty_element and not walk.has_children(self)

    @property
    def contents(self) -> list[PageElement]:
        """The children, as a live list."""
        children = self._contents_
        return edit.contents(self) if children is None else children

    @contents.setter
    def contents(self, children: Iterable[PageElement | str]) -> None:
        if children is not self._contents_:
            edit.assign_new_list(self, children)

    @property
    def children(self) -> Iterator[PageElement]:
        """An iterator over `contents`."""
        return iter(self.contents)

    @property
    def descendants(self) -> Iterator[PageElement]:
        """All the tags and strings inside this tag, in document order."""
        return walk.nodes_after(self, self)

    @property
    def self_and_descendants(self) -> Iterator[PageElement]:
        """This tag, then `descendants`."""
        return self._self_and(self.descendants)

    @property
    def string(self) -> NavigableString | None:
        """The only string in this tag, through any only children. None if there is more or less.

        Assigning to it replaces all the children. To read all of the text, use `get_text()`.
        """
        table, row = walk.end_of_only_children(self._table_, self._row_)
        return None if table.names[row].__class__ is str else table.node(row)

    @string.setter
    def string(self, text: str) -> None:
        kind = type(text) if isinstance(text, NavigableString) else NavigableString
        edit.assign(self, [kind(text)])

    def get_text(self, separator: str = "", strip: bool = False, types: Kinds = ()) -> str:
        kinds = self._usual_text_kinds() if types == () else self._text_kinds(types)
        return text_below(self, kinds, separator, strip)

    get_text.__doc__ = PageElement.get_text.__doc__

    @property
    def interesting_string_types(self) -> Any:
        """The kinds of string that are this tag's text: `Script` in a `<script>`, for example."""
        return self._usual_text_kinds()

    @interesting_string_types.setter
    def interesting_string_types(self, kinds: Kinds) -> None:
        edit.set_traits(self, text_kinds=kinds)

    def _usual_text_kinds(self) -> Any:
        traits = self._table_.traits[self._row_]
        if (kinds := traits.text_kinds) is not None:
            return {kinds} if isinstance(kinds, type) else kinds
        dialect = traits.dialect
        if kind := dialect.string_containers.get(self._name_):
            return {dialect.element_classes.get(kind, kind)}
        return main_text_kinds(dialect) if dialect.element_classes else MAIN_TEXT_KINDS

    def copy_self(self) -> Self:
        """Return a copy of this tag with its attributes, but no children and no parent."""
        table = self._table_.slice(self._row_, self._row_ + 1)
        table.sizes[0], table.values[0] = 1, attributes.copied(table.values[0])
        copy: Self = table.node(0)
        if self._has_own_constructor:
            vars(copy).update(vars(self))
        return copy

    def __getattr__(self, name: str) -> Tag | None:
        """`tag.b` is `tag.find("b")`."""
        if name.startswith("__") or name in _SLOTS or name == "contents":
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        if name.endswith("Tag") and len(name) > len("Tag"):
            warn_renamed(f".{name}", f".find({name[:-3]!r})")
            name = name[:-3]
        return self.find(name)

    def __iter__(self) -> Iterator[PageElement]:
        return iter(self.contents)

    def __len__(self) -> int:
        return len(self.contents)

    def __contains__(self, child: object) -> bool:
        return child in self.contents

    def __bool__(self) -> bool:
        """True, even with no children, so that `if soup.find("br"):` works."""
        return True

    def __eq__(self, other: object) -> bool:
        """Whether two tags have the same name, attributes and contents, wherever they are."""
        if self is other:
            return True
        return isinstance(other, Tag) and self._name_ == other._name_ and are_equal(self, other)

    def __hash__(self) -> int:
        return hash(Printing.__repr__(self))
