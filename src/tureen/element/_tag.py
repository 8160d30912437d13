"""`Tag`, whose methods are each a docstring and a call.

What few programs use is imported at its first use. Together it would double the time of our import.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from tureen import _core as core
from tureen import _display
from tureen._search.axes import BELOW, CHILDREN, conditions, first, matches
from tureen._support import warn, warn_renamed
from tureen.css import CSS, Namespaces
from tureen.element import _copying, _output
from tureen.element._attributes import HTMLAttributeDict, XMLAttributeDict
from tureen.element._page_element import Kinds, PageElement
from tureen.element._results import JSON, Section
from tureen.element._strings import MAIN_TEXT_KINDS, NO_BUILDER, NavigableString
from tureen.exceptions import UnusualUsageWarning
from tureen.filter import ResultSet
from tureen.formatter import FormatterChoice

if TYPE_CHECKING:
    from re import Pattern

    from tureen import BeautifulSoup
    from tureen.element._typing import ListName, finds_all, finds_one
else:
    finds_all = finds_one = lambda method: method

Node = TypeVar("Node", bound=PageElement)
Default = TypeVar("Default")
Value = TypeVar("Value")

DEFAULT_OUTPUT_ENCODING = "utf-8"

_NO_CHILD_NAMES = _display.OTHER_HOOKS | {"contents"}


def _property(read: Callable[[Tag], object], write: Callable[[Tag, Any], None], doc: str) -> Any:
    return property(read, write, doc=doc)


def _trait(field: str, doc: str) -> Any:
    def write(tag: Tag, value: object) -> None:
        core.set_traits(tag, edited=True, **{field: bool(value) if field == "hidden" else value})

    return _property(lambda tag: getattr(core.traits_of(tag), field), write, doc)


def _setting(field: str, doc: str) -> Any:
    def write(tag: Tag, value: object) -> None:
        core.attrs_of(tag)  # They were parsed under the old settings.
        core.set_traits(tag, dialect=core.traits_of(tag).dialect.replace(**{field: value}))

    return _property(lambda tag: getattr(core.traits_of(tag).dialect, field), write, doc)


def _source(index: int, doc: str) -> Any:
    def write(tag: Tag, value: int | None) -> None:
        line, column = core.position_of(tag)
        core.set_position(tag, *((line, value) if index else (value, column)))

    return _property(lambda tag: core.position_of(tag)[index], write, doc)


class Tag(PageElement):
    """An element, such as `<a href="/">Home</a>`.

    `tag["href"]` is an attribute, `tag.b` is the first `<b>` inside it or None, and `tag("b")` is
    all of them. Make one with `soup.new_tag()`, which gives it the document's rules.

    Edits move a node that is already in a tree, and do not copy it. A `str` becomes text, never
    markup. A whole `BeautifulSoup` stands for its children.

    In output, `formatter` is "minimal", "html", "html5", None, a function or a `Formatter`. Each
    method raises ValueError rather than write text that a parser would read back as markup. None
    escapes nothing and checks nothing.
    """

    if not TYPE_CHECKING:
        __slots__ = core.TAG_SLOTS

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
            dialect = NO_BUILDER.replace(
                is_xml=None if is_xml is None else bool(is_xml),
                dict_class=XMLAttributeDict if is_xml else HTMLAttributeDict,
                multi_valued=cdata_list_attributes,
                preserve_whitespace=preserve_whitespace_tags,
            )
        else:
            is_own = parser is not None and parser.builder is builder
            dialect = core.traits_of(parser).dialect if is_own else builder._dialect()
            if parser is not None and not is_own:
                dialect.parser_class = type(parser)
            can_be_empty_element = builder.can_be_empty_element(name)
        if namespaces:
            dialect = dialect.replace(namespaces=dict(namespaces))
        name, traits = str(name), dialect.traits(type(self), namespace, prefix, True)
        core.create_tag(self, name, attrs, traits)
        if can_be_empty_element is not None and can_be_empty_element != traits.is_void(name):
            self.can_be_empty_element = can_be_empty_element
        if interesting_string_types is not None:
            self.interesting_string_types = interesting_string_types
        if (sourceline, sourcepos) != (None, None) and (not builder or builder.store_line_numbers):
            core.set_position(self, sourceline, sourcepos)

    def _rename(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"A tag's name must be a str, not {name!r}. See unwrap() to drop it.")
        core.rename(self, str(name))

    if TYPE_CHECKING:
        name: str
    else:
        name = property(core.name_of, _rename, doc="The tag's name, without any prefix.")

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

    def _set_attrs(self, attrs: Any) -> None:
        ruled = core.filled(core.traits_of(self).dialect.dict_class, dict(attrs or {}))
        # The user's own dict stays live, unless some value had to be converted.
        keeps = isinstance(attrs, dict) and attrs == ruled
        core.set_attrs(self, attrs if keeps else ruled)

    attrs: dict[str, Any] = property(  # type: ignore[assignment]
        core.attrs_of,
        _set_attrs,
        lambda tag: tag._set_attrs(None),
        doc="The attributes, as a live dict. `class` holds a list.",
    )

    def get(self, key: str, default: Any = None) -> Any:
        """Return an attribute's value, or `default` if the tag lacks it."""
        return core.get_attribute(self, key, default)

    def __getitem__(self, key: str) -> Any:
        value = self.get(key, ...)
        return self.attrs[key] if value is ... else value

    def __setitem__(self, key: str, value: Any) -> None:
        core.set_attribute(self, key, value)

    def __delitem__(self, key: str) -> None:
        if self.has_attr(key):
            del self.attrs[key]

    def has_attr(self, key: str) -> bool:
        """Whether the tag has an attribute."""
        return core.has_attribute(self, key)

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
        return core.traits_of(self).is_void(self.name)

    @can_be_empty_element.setter
    def can_be_empty_element(self, value: bool | None) -> None:
        core.set_traits(self, edited=True, can_be_empty=bool(value))

    @property
    def is_empty_element(self) -> bool:
        """Whether this tag is written as `<br/>`, with no end tag."""
        return self.can_be_empty_element and not core.has_children(self)

    def _set_contents(self, children: Iterable[PageElement | str]) -> None:
        old: Any = self.contents
        if children is not old:
            former = list(old)
            core.assign(self, children)
            core.forget_contents(self)
            old.owner = None
            old[:] = former  # Whoever holds the old list still finds the old children in it.

    if TYPE_CHECKING:

        @property
        def contents(self) -> list[PageElement]:
            """The children, as a live list."""

        @contents.setter
        def contents(self, children: Iterable[PageElement | str]) -> None: ...

    else:
        contents = property(core.contents, _set_contents, doc="The children, as a live list.")

    @property
    def children(self) -> Iterator[PageElement]:
        """An iterator over `contents`."""
        return iter(self.contents)

    @property
    def descendants(self) -> Iterator[PageElement]:
        """All the tags and strings inside this tag, in document order."""
        return core.descendants(self)

    @property
    def self_and_descendants(self) -> Iterator[PageElement]:
        """This tag, then `descendants`."""
        return self._self_and(self.descendants)

    def _set_string(self, text: str) -> None:
        if type(text) is str:
            core.set_text(self, text)
        else:
            kind = type(text) if isinstance(text, NavigableString) else NavigableString
            core.assign(self, [kind(text)])

    if TYPE_CHECKING:

        @property
        def string(self) -> NavigableString | None:
            """The only string in this tag, through any only children, or else None.

            Assigning to it replaces all the children. To read all of the text, use `get_text()`.
            """

        @string.setter
        def string(self, text: str) -> None: ...

    else:
        string = property(
            core.only_string, _set_string, doc="The only string in this tag, or None."
        )

    @property
    def interesting_string_types(self) -> Any:
        """The kinds of string that are this tag's text: `Script` in a `<script>`, for example."""
        return core.usual_text_kinds(self)

    @interesting_string_types.setter
    def interesting_string_types(self, kinds: Kinds) -> None:
        core.set_traits(self, text_kinds={kinds} if isinstance(kinds, type) else kinds)

    def copy_self(self) -> Self:
        """Return a copy of this tag with its attributes, but no children and no parent."""
        rows = core.Rows()
        rows.add_start(self)
        twin: Self = _copying.copy_of(rows)
        return twin

    def __getattr__(self, name: str) -> Tag | None:
        """`tag.b` is `tag.find("b")`."""
        if name.startswith("__") or name in core.TAG_SLOTS or name in _NO_CHILD_NAMES:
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
        return self is other or (isinstance(other, Tag) and core.are_equal(self, other))

    def __hash__(self) -> int:
        try:  # Never from a kept source, as equal tags may be spelt differently there.
            style = self.formatter_for_name("minimal")._style()
            return hash(core.Printer(self, style, DEFAULT_OUTPUT_ENCODING).print(True))
        except ValueError:
            return hash(self.name)

    # Searching

    @finds_one
    def find(
        self,
        name: Any = None,
        attrs: Any = None,
        recursive: bool = True,
        string: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the first descendant that matches, or None. See `find_all` for the arguments."""
        return first(self, BELOW if recursive else CHILDREN, name, attrs, string, kwargs)

    @finds_all
    def find_all(
        self,
        name: Any = None,
        attrs: Any = None,
        recursive: bool = True,
        string: Any = None,
        limit: int | None = None,
        **kwargs: Any,
    ) -> Any:
        """Return the descendants that match, in document order.

        Each condition may be a string, a compiled pattern, a function, True, or a list of these.

        Args:
            name: A condition on the tag's name, or an `ElementFilter`. A function gets the tag.
                `"prefix:name"` and `"{uri}name"` also match by prefix and by namespace.
            attrs: Conditions on attributes, as a dict. Anything else is a condition on `class`.
            recursive: False looks only at direct children.
            string: Alone, finds strings. With other conditions, tests the tag's `.string`.
            limit: Stop after this many matches.
            **kwargs: Conditions on attributes. Write `class_` for `class`.
        """
        wanted = conditions(name, attrs, string, kwargs)
        return ResultSet(wanted, matches(self, BELOW if recursive else CHILDREN, wanted, limit))

    @finds_all
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """`tag("a")` is `tag.find_all("a")`."""
        return self.find_all(*args, **kwargs)

    @property
    def css(self) -> CSS:
        """All of soupsieve's functions for this tag: `closest`, `match`, `filter` and more."""
        return CSS(self)

    def select(
        self,
        selector: Any,
        namespaces: Namespaces = None,
        limit: int | None = 0,
        **kwargs: Any,
    ) -> ResultSet[Tag]:
        """Return the descendants that match a CSS selector, at most `limit` of them."""
        return CSS(self).select(selector, namespaces, limit, **kwargs)

    def select_one(self, selector: Any, namespaces: Namespaces = None, **kwargs: Any) -> Tag | None:
        """Return the first descendant that matches a CSS selector, or None."""
        return CSS(self).select_one(selector, namespaces, **kwargs)

    def select_xpath(
        self, path: str, namespaces: Mapping[Any, str] | None = None, **variables: Any
    ) -> Any:
        """Evaluate an XPath 1.0 expression, starting from this tag.

        `.//a` looks inside this tag, and `//a` in the whole document. A name with no prefix
        matches in any namespace, as it does in `find()`.

        Args:
            path: The expression, such as `"//a[@rel=$rel]/@href"`.
            namespaces: Prefixes and their URIs, besides those that the document declares.
            **variables: A value for each `$name`: a string, number, boolean, tag or list of tags.

        Returns:
            A list in document order, of this tree's own tags, strings and comments, and of
            attribute values as plain strings. An expression such as `count(a)` gives a str, a
            float or a bool.

        Raises:
            ValueError: The path is not valid, or names an unknown variable or XML prefix.
        """
        import tureen._xpath.search as xpath  # `from` takes a microsecond more at each call.

        return xpath.select_xpath(self, path, namespaces, variables)

    # Editing

    def insert(self, position: int, *new_children: PageElement | str) -> list[PageElement]:
        """Put tags or text at a position in `contents`, and return them as nodes."""
        return core.insert(self, operator.index(position), new_children)

    @overload
    def append(self, tag: Node) -> Node: ...
    @overload
    def append(self, tag: str) -> NavigableString: ...
    def append(self, tag: Any) -> Any:
        """Add a tag or text at the end, and return it as a node."""
        nodes = self.insert(sys.maxsize, tag)
        return nodes if isinstance(tag, Tag) and tag._is_document else nodes[0]

    def extend(self, tags: Iterable[PageElement | str]) -> list[PageElement]:
        """Add several tags or texts at the end, or all of another tag's children."""
        if isinstance(tags, str):
            warn("extend() takes a list. Use append() for a single string.", UnusualUsageWarning)
            tags = [tags]
        return self.insert(sys.maxsize, *tags)

    def clear(self, decompose: bool = False) -> None:
        """Remove all children, destroying them too if `decompose` is true."""
        for child in list(self.contents) if decompose else ():
            child.decompose()
        core.assign(self, ())

    def unwrap(self) -> Tag:
        """Replace this tag with its children, and return it, now empty."""
        core.unwrap(self)
        return self

    def smooth(self) -> None:
        """Join each run of neighbouring strings below this tag into one."""
        core.smooth(self)

    def index(self, element: PageElement) -> int:
        """Return a child's position in `contents`. It is found by identity, not by `==`."""
        if not isinstance(element, PageElement) or element.parent is not self:
            raise ValueError("That element is not a child of this tag.")
        return core.index(self, element)

    def set_inner_html(self, markup: str | bytes) -> None:
        """Replace this tag's children with parsed markup, using the document's own parser.

        The markup is trusted. To insert text that must stay text, assign to `string` instead.
        """
        from tureen._fragment import parse_inside  # Parsing is a layer above this one.

        core.assign(self, parse_inside(self, markup))

    def add_class(self, *names: str) -> None:
        """Add CSS classes that this tag does not yet have."""
        _set_classes(self, list(dict.fromkeys([*_tokens(self.get("class")), *_tokens(names)])))

    def remove_class(self, *names: str) -> None:
        """Remove CSS classes, if this tag has them. The attribute goes with the last one."""
        unwanted = _tokens(names)
        _set_classes(self, [name for name in _tokens(self.get("class")) if name not in unwanted])

    # Output

    def decode(
        self,
        indent_level: int | None = None,
        eventual_encoding: str | None = _output.UNSAID_ENCODING,
        formatter: FormatterChoice = "minimal",
        iterator: Iterable[PageElement] | None = None,
    ) -> str:
        """Return this tag as markup.

        Args:
            indent_level: Put each node on its own line, starting at this depth.
            eventual_encoding: What a `<meta>` charset should say. None leaves it as it is, and so
                does the default with `keep_source`.
            formatter: How to escape text.
            iterator: Write just these tags and strings, which must be in document order.
        """
        tag = self if iterator is None else _holder_of(iterator, self)
        return _output.as_text(
            tag,
            iterator is None,
            indent_level,
            eventual_encoding,
            self.formatter_for_name(formatter),
        )

    def decode_contents(
        self,
        indent_level: int | None = None,
        eventual_encoding: str | None = _output.UNSAID_ENCODING,
        formatter: FormatterChoice = "minimal",
    ) -> str:
        """Return the markup inside this tag. The arguments are `decode`'s."""
        return _output.as_text(
            self, False, indent_level, eventual_encoding, self.formatter_for_name(formatter)
        )

    def encode(
        self,
        encoding: str | None = DEFAULT_OUTPUT_ENCODING,
        indent_level: int | None = None,
        formatter: FormatterChoice = "minimal",
        errors: str = "xmlcharrefreplace",
    ) -> bytes:
        """Return this tag as bytes, with a `<meta>` charset rewritten to match.

        Characters that the encoding lacks become references such as `&#9731;`, or escapes in
        scripts and styles. In a name or a comment, which have neither, they raise ValueError.
        None, which is the `original_encoding` of a str, means UTF-8.
        """
        return _output.as_bytes(self, True, indent_level, encoding, formatter, errors)

    def encode_contents(
        self,
        indent_level: int | None = None,
        encoding: str | None = DEFAULT_OUTPUT_ENCODING,
        formatter: FormatterChoice = "minimal",
    ) -> bytes:
        """Return the markup inside this tag as bytes."""
        return _output.as_bytes(self, False, indent_level, encoding, formatter)

    @overload
    def prettify(self, encoding: None = None, formatter: FormatterChoice = "minimal") -> str: ...
    @overload
    def prettify(self, encoding: str, formatter: FormatterChoice = "minimal") -> bytes: ...
    def prettify(self, encoding: str | None = None, formatter: FormatterChoice = "minimal") -> Any:
        """Return indented markup, one node to a line, as bytes if an encoding is given.

        This adds white space, so it is for reading and not for saving.
        """
        if encoding is None:
            return self.decode(indent_level=0, formatter=formatter)
        return self.encode(encoding, indent_level=0, formatter=formatter)

    def __str__(self) -> str:
        return self.decode()

    __unicode__ = __str__

    def __repr__(self) -> str:
        try:
            return self.decode()
        except ValueError:  # Debuggers and tracebacks must not fail.
            return "(a tag that cannot be written as markup: str() says why)"

    _repr_pretty_ = _display.show_node

    # Getting data out

    def to_text(self, skip: str | None = None) -> str:
        """Return the text as a reader sees it.

        Blocks and `<br>` break lines, a blank line surrounds a `<p>`, and tabs separate cells.
        `<pre>` is kept as it is, and other white space collapses. Scripts, styles, the `<head>` and
        what is marked `hidden` or `display: none` are left out, unless that is the tag you call.

        Args:
            skip: A CSS selector for more to leave out, such as `"nav, .advert"`.
        """
        from tureen._extract.text.writer import to_text

        return to_text(self, skip)

    def to_markdown(
        self, skip: str | None = None, *, links: bool = True, images: bool = True
    ) -> str:
        """Return what a reader sees as GitHub-flavoured Markdown.

        It has headings, emphasis, links, images, lists, quotes, code, formulas and tables. Text
        that looks like Markdown is escaped. URLs stay as written, so call `make_links_absolute()`
        first if you need them whole.

        Args:
            skip: A CSS selector for more to leave out, such as `"nav, .advert"`.
            links: False keeps a link's words without its address.
            images: False keeps an image's alt text without its address.
        """
        from tureen._extract.markdown.writer import to_markdown

        return to_markdown(self, skip, bool(links), bool(images))

    @overload
    def to_rows(
        self, *, cell: None = None, skip: str | None = None, compact: bool = False
    ) -> list[list[str]]: ...
    @overload
    def to_rows(
        self, *, cell: Callable[[Tag], Value], skip: str | None = None, compact: bool = False
    ) -> list[list[Value | None]]: ...
    def to_rows(
        self,
        *,
        cell: Callable[[Tag], object] | None = None,
        skip: str | None = None,
        compact: bool = False,
    ) -> list[list[Any]]:
        """Return a table's grid: a list of equally long lists of strings, header included.

        A cell that spans rows or columns is repeated in each. Hidden rows, cells and text are left
        out. Call it on a `<table>`, a part of one, or a tag that holds exactly one.

        Args:
            cell: A function from a cell's tag to its value, in place of its text. It is called
                once for each cell. A slot that has no cell is then None.
            skip: A CSS selector for more to leave out, such as `"sup, .sortkey"`.
            compact: Drop spacer columns, and join a lone `$`, `)` or `%` to its number.

        Raises:
            ValueError: The tag holds no table, or several.
            LimitExceeded: The grid would have over 10 million cells. This is a ValueError too.
        """
        from tureen._extract.tables.records import to_rows

        return to_rows(self, cell, skip, bool(compact))

    @overload
    def to_records(
        self,
        *,
        cell: None = None,
        skip: str | None = None,
        header: int | Sequence[int] | None = None,
        compact: bool = False,
    ) -> list[dict[str, str]]: ...
    @overload
    def to_records(
        self,
        *,
        cell: Callable[[Tag], Value],
        skip: str | None = None,
        header: int | Sequence[int] | None = None,
        compact: bool = False,
    ) -> list[dict[str, Value | None]]: ...
    def to_records(
        self,
        *,
        cell: Callable[[Tag], object] | None = None,
        skip: str | None = None,
        header: int | Sequence[int] | None = None,
        compact: bool = False,
    ) -> list[dict[str, Any]]:
        """Return a table's rows as dicts keyed by its header, ready for `pandas.DataFrame`.

        Stacked headers join with a space. A repeated header gets a number ("Name 2"), and an empty
        or missing one its position ("column 3"). A title above the header and empty rows are left
        out. It finds the table, and fails, as `to_rows` does.

        Args:
            cell: As in `to_rows`. The keys stay text.
            skip: As in `to_rows`.
            header: The header's row in `to_rows()`, counted from 0, or a list of them. The records
                are the rows after it. `[]` means that there is none. By default it is detected.
            compact: As in `to_rows`.
        """
        from tureen._extract.tables.records import to_records

        return to_records(self, cell, skip, header, bool(compact))

    def find_by_text(self, text: str | Pattern[str], name: Any = None) -> Tag | None:
        """Return the first innermost tag inside this one whose visible text matches, or None.

        Unlike `find(string=...)`, it sees text that runs across child tags.

        Args:
            text: A string that the tag's `to_text()` must contain, in which any white space matches
                any other. Or a compiled pattern to search it for.
            name: Consider only these tags. It takes what `find` takes as a name.
        """
        from tureen._extract.text.search import find_by_text

        return find_by_text(self, text, name)

    def require_one(self, css: str) -> Tag:
        """Return the first descendant that matches a CSS selector.

        Raises:
            NoMatchError: Nothing matches. The message says how much of the selector did.
        """
        match = self.select_one(css)
        if match is None:
            from tureen._extract.selection import no_match

            raise no_match(self, css)
        return match

    @overload
    def select_text(self, css: str) -> str: ...
    @overload
    def select_text(self, css: str, default: Default) -> str | Default: ...
    def select_text(self, css: str, default: Any = ...) -> Any:
        """Return the `to_text()` of the first descendant that matches a CSS selector.

        Raises:
            NoMatchError: Nothing matches, and no `default` was given to return instead.
        """
        match = self.require_one(css) if default is ... else self.select_one(css)
        return default if match is None else match.to_text()

    @overload
    def select_attr(self, css: str, name: ListName) -> str | list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def select_attr(self, css: str, name: str) -> str: ...
    @overload
    def select_attr(
        self, css: str, name: ListName, default: Default
    ) -> str | list[str] | Default: ...
    @overload
    def select_attr(self, css: str, name: str, default: Default) -> str | Default: ...
    def select_attr(self, css: str, name: str, default: Any = ...) -> Any:
        """Return an attribute of the first descendant that matches a CSS selector.

        The value is as `tag[name]` gives it, so `class` is a list.

        Raises:
            NoMatchError: Nothing matches or the match lacks the attribute, and no `default` was
                given to return instead.
        """
        match = self.require_one(css) if default is ... else self.select_one(css)
        if match is not None and match.has_attr(name):
            return match[name]
        if match is not None and default is ...:
            from tureen._extract.selection import no_attribute

            raise no_attribute(self, css, match, name)
        return default

    @overload
    def select_url(self, css: str) -> str: ...
    @overload
    def select_url(self, css: str, *, default: Default) -> str | Default: ...
    def select_url(self, css: str, *, default: Any = ...) -> Any:
        """Return the `get_url()` of the first descendant that matches a CSS selector.

        Raises:
            NoMatchError: Nothing matches or the match has no URL, and no `default` was given to
                return instead.
        """
        match = self.require_one(css) if default is ... else self.select_one(css)
        if match is not None and (url := match.get_url()) is not None:
            return url
        if match is not None and default is ...:
            from tureen._extract.selection import no_url

            raise no_url(self, css, match)
        return default

    def get_section(self, until: str | None = None) -> BeautifulSoup:
        """Return a copy of what follows this heading, up to the next of the same or higher rank.

        The heading may be wrapped in a `<div>` or a `<header>`. It is not part of the result.

        Args:
            until: A CSS selector. Stop at its first match instead. With this, any tag can start
                a section.

        Raises:
            ValueError: This is not a heading, and `until` was not given.
        """
        from tureen._extract.sections.following import Following
        from tureen._soup import soup_like

        section = Following(self, until)
        soup: BeautifulSoup = _copying.copy_of(section.rows(soup_like(section.container)))
        return soup

    def get_sections(self) -> list[Section]:
        """Cut a copy of this tag at each heading, and return the parts in order.

        Each has its `headings`, such as `("Soups", "Cold")`, and its `content`, a soup that runs
        from that heading to the next of any rank. What comes before the first heading has no
        `headings`. Together they hold each visible word once.
        """
        from tureen._extract.sections.split import split
        from tureen._soup import soup_like

        sections = []
        for piece in split(self):
            content = _copying.copy_of(piece.rows(soup_like(piece.container)))
            for row, number in piece.list_starts():
                core.node_at(content, row)["start"] = str(number)
            sections.append(Section(piece.headings, content))
        return sections

    def get_url(self, attribute: str | None = None) -> str | None:
        """Return this tag's `href` or `src` as a browser resolves it, or None if it has neither.

        It is resolved against the soup's `base_url`, the page's `<base>`, and in XML `xml:base`.
        With none of them a relative URL stays relative. A malformed URL stays as it was written.
        An `<img>` gives its real address, as in `to_markdown()`, even if a script loads it late.

        Args:
            attribute: Read this attribute instead, such as "action" or "data-src". A `srcset`
                comes back whole, with each of its URLs resolved.
        """
        from tureen._extract.links import get_url

        return get_url(self, attribute)

    def get_links(self) -> list[str]:
        """Return the URL of each `<a>` and `<area>` in this tag, resolved as by `get_url()`.

        They are in document order, with any repeats. A sitemap's `<loc>` tags count too, and in
        XML so do a feed's `<link>` tags.
        """
        from tureen._extract.links import get_links

        return get_links(self)

    def make_links_absolute(self) -> None:
        """Rewrite the URLs in this tag and its descendants as `get_url()` resolves them.

        This covers `href`, `src`, `srcset`, `action` and HTML's other URL attributes, but not
        style sheets. It warns if a URL has to stay relative because there is no base.
        """
        from tureen._extract.links import make_absolute

        make_absolute(self)

    def get_meta(self) -> dict[str, list[str]]:
        """Return the `<meta>` tags as a dict of lists, such as `{"og:image": ["a.png", "b.png"]}`.

        A key is a `name`, `property` or `http-equiv` in lower case, an `itemprop`, or "charset".
        """
        from tureen._extract.data.metadata import get_meta

        return get_meta(self)

    def get_json_ld(self) -> list[dict[str, Any]]:
        """Return the objects in the JSON-LD scripts, with arrays and `@graph` flattened.

        Comments, trailing commas and HTML-escaped quotes are read. A block that is broken in
        other ways draws a `UserWarning`, and the others are still returned.
        """
        from tureen._extract.data.metadata import get_json_ld

        return get_json_ld(self)

    def get_json(self, name: str | None = None) -> JSON:
        """Return the data in this `<script>`, or with a name, in one of the scripts in this tag.

        It reads JSON, JavaScript literals and `JSON.parse("...")`. No code is run.

        Args:
            name: A script's id, such as "__NEXT_DATA__", or a variable or property that a script
                assigns to, such as "__INITIAL_STATE__" or "app.config".

        Raises:
            NoMatchError: No data has that name, or a name is needed. It lists those there are.
            ValueError: The data is broken, or has an expression in it.
        """
        from tureen._extract.data.scripts import get_json

        data: JSON = get_json(self, name)
        return data

    def get_microdata(self) -> list[dict[str, Any]]:
        """Return the microdata items in this tag, each a dict with its `@type` and properties.

        A repeated property is a list, a nested item is a dict, and URLs are resolved as by
        `get_url()`. If this tag is itself an item, it is the first.

        Raises:
            LimitExceeded: `itemref` or nesting makes the result vastly larger than the page.
        """
        from tureen._extract.data.microdata import get_microdata

        return get_microdata(self)

    def to_dict(self, *, lists: Iterable[str] | bool = ()) -> dict[str, Any]:
        """Return this tag as nested dicts, as xmltodict does: `{"a": {"@id": "1", "#text": "x"}}`.

        A tag with only text is a string, an empty one is None, and a repeated one is a list.

        Args:
            lists: The names of tags that give a list even if there is only one, or True for all.
        """
        from tureen._extract.data.dicts import to_dict

        return to_dict(self, lists)

    def get_form_data(self) -> list[tuple[str, str]]:
        """Return the (name, value) pairs that a browser would submit for this form.

        Call it on a submit button to get the form's data with that button pressed. Any other tag
        gives the data of the one form inside it, or if there is none, of its own fields.

        Raises:
            ValueError: This tag holds several forms.
        """
        from tureen._extract.forms.entries import get_form_data

        return get_form_data(self)


def _tokens(value: Any) -> list[str]:
    if isinstance(value, tuple) and not all(isinstance(name, str) for name in value):
        raise TypeError("Each class name must be a str. To pass a list, write *names.")
    return core.split_tokens(core.value_text(value))


def _set_classes(tag: Tag, names: list[str]) -> None:
    current = tag.get("class")
    if not names:
        del tag["class"]
    elif isinstance(current, list):
        current[:] = names
    elif core.traits_of(tag).dialect.lists(tag.name, "class"):
        tag["class"] = tag.attribute_value_list_class(names)
    else:
        tag["class"] = " ".join(names)


def _holder_of(nodes: Iterable[Any], like: Tag) -> Tag:
    """Copy some nodes into a new tag. Each goes inside its parent, if that is among them."""
    holder = like.copy_self()
    copies: dict[int, Tag] = {}
    for node in list(nodes):
        twin = node.__copy__() if node.name is None else node.copy_self()
        if node._is_document:
            twin = holder
        else:
            copies.get(id(node.parent), holder).append(twin)
        copies[id(node)] = twin
    return holder
