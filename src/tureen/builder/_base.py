"""The interface between a parser and the tree."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from typing import Any, ClassVar, Protocol

from tureen._core import RAW_TEXT_ELEMENTS, Dialect
from tureen.dammit import UnicodeDammit
from tureen.dammit._plain import read_plain_utf8
from tureen.element import (
    AttributeValueList,
    HTMLAttributeDict,
    NavigableString,
    RubyParenthesisString,
    RubyTextString,
    Script,
    Stylesheet,
    TemplateString,
    XMLAttributeDict,
)
from tureen.element._strings import FACTORY

#: The markup, its encoding, the encoding it declares, and whether characters were replaced.
PreparedMarkup = tuple[str | bytes, str | None, str | None, bool]

_DEFAULT: Any = object()


#: In a stream, a comment or the like that takes in this much of what follows was opened by mistake.
#: It is what libxml2 allows a comment by default.
LONGEST_WAIT = 10_000_000
STRAY_OPENER = f"A '<!' that had not ended after {LONGEST_WAIT:,} characters was kept as text."


class Reader(Protocol):
    """A parse in progress, which can take its text in pieces."""

    #: Whether the rows so far are final, and so may be taken from the writer.
    is_settled: bool

    def read_all(self, markup: Any) -> None:
        """Read a whole document, in place of the other two methods."""

    def feed(self, markup: Any) -> None:
        """Read one more piece."""

    def end_input(self) -> bool:
        """Finish, leaving open what is open. Return whether the input is plainly cut off."""


class TreeBuilder:
    """The base of all builders.

    A subclass sets `NAME` and `features`, and implements `feed`. That gets the document as text,
    and describes it to `self.soup` through `handle_starttag`, `handle_endtag`, `handle_data` and
    `endData`. The soup ignores a stray end tag, and closes whatever is left open.

    Args:
        multi_valued_attributes: For each tag name, or "*", the attributes that hold lists.
            None makes every value a string.
        preserve_whitespace_tags: Tags whose white space is kept exactly.
        store_line_numbers: Whether to keep `sourceline` and `sourcepos`.
        string_containers: For a tag name, the class of the strings inside it.
        empty_element_tags: Tags that are written as `<br/>` when empty. None means all.
        attribute_dict_class: The class of `tag.attrs`. `dict` stores values as they are given.
        attribute_value_list_class: The class of a multi-valued attribute's list.
    """

    USE_DEFAULT: ClassVar[Any] = _DEFAULT

    NAME: ClassVar[str] = "[Unknown tree builder]"
    ALTERNATE_NAMES: ClassVar[Iterable[str]] = []
    features: ClassVar[Iterable[str]] = []
    is_xml: bool = False
    picklable: bool = True
    TRACKS_LINE_NUMBERS: ClassVar[bool] = False

    DEFAULT_CDATA_LIST_ATTRIBUTES: ClassVar[dict[str, set[str]]] = {}
    DEFAULT_PRESERVE_WHITESPACE_TAGS: ClassVar[set[str]] = set()
    DEFAULT_STRING_CONTAINERS: ClassVar[dict[str, type[NavigableString]]] = {}
    DEFAULT_EMPTY_ELEMENT_TAGS: ClassVar[set[str] | None] = None

    #: The `Dialect` fields that describe the parser itself.
    _SYNTAX: ClassVar[dict[str, Any]] = {"collapses_whitespace": True}
    #: Void elements that the parser takes for containers.
    _KEPT_EMPTY: ClassVar[Collection[str]] = ()
    #: The namespace of an element that names none.
    _NAMESPACE: ClassVar[str | None] = None
    #: Whether `feed` prefers UTF-8 bytes, which saves encoding what was just decoded.
    _READS_UTF8: ClassVar[bool] = False
    #: Whether its rows are the source's own tags and text in order, as `keep_source` needs.
    _CAN_KEEP_SOURCE: ClassVar[bool] = False

    #: For a parser that follows the HTML standard: the element that a fragment is inside.
    _context: str | None = None

    def __init__(
        self,
        multi_valued_attributes: Mapping[str, Collection[str]] | None = _DEFAULT,
        preserve_whitespace_tags: Container[str] = _DEFAULT,
        store_line_numbers: bool = _DEFAULT,
        string_containers: Mapping[str, type[NavigableString]] = _DEFAULT,
        empty_element_tags: Container[str] | None = _DEFAULT,
        attribute_dict_class: type[dict[str, Any]] | None = None,
        attribute_value_list_class: type[list[str]] = AttributeValueList,
    ) -> None:
        self.soup: Any = None
        self.cdata_list_attributes = _or(
            multi_valued_attributes, self.DEFAULT_CDATA_LIST_ATTRIBUTES
        )
        self.preserve_whitespace_tags = _or(
            preserve_whitespace_tags, self.DEFAULT_PRESERVE_WHITESPACE_TAGS
        )
        self.store_line_numbers = _or(store_line_numbers, self.TRACKS_LINE_NUMBERS)
        self.string_containers = _or(string_containers, self.DEFAULT_STRING_CONTAINERS)
        self.empty_element_tags = _or(empty_element_tags, self.DEFAULT_EMPTY_ELEMENT_TAGS)
        self.attribute_dict_class = attribute_dict_class or (
            XMLAttributeDict if self.is_xml else HTMLAttributeDict
        )
        self.attribute_value_list_class = attribute_value_list_class

    def initialize_soup(self, soup: Any) -> None:
        """Called before each parse, with the soup that will receive it."""
        self.soup = soup

    def reset(self) -> None:
        """Called before each parse, to clear any state that the last one left."""

    def can_be_empty_element(self, tag_name: str) -> bool:
        """Whether a tag with this name and no children is written as `<br/>`."""
        return self.empty_element_tags is None or tag_name in self.empty_element_tags

    def prepare_markup(
        self,
        markup: str | bytes,
        user_specified_encoding: str | None = None,
        document_declared_encoding: str | None = None,
        exclude_encodings: Iterable[str] | None = None,
    ) -> Iterator[PreparedMarkup]:
        """Yield forms of the markup to `feed`, until one is not rejected.

        Each comes with its encoding, the encoding it declares, and whether bytes were replaced.
        """
        if isinstance(markup, str):
            yield markup.removeprefix("\ufeff"), None, None, False
            return
        is_advised = user_specified_encoding or exclude_encodings
        if not is_advised and document_declared_encoding in (None, "utf-8"):
            if plain := read_plain_utf8(markup, not self.is_xml, self._READS_UTF8):
                yield plain[0], "utf-8", None if self.is_xml else plain[1], False
                return
        dammit = UnicodeDammit(
            markup,
            user_specified_encoding and [user_specified_encoding],
            is_html=not self.is_xml,
            exclude_encodings=exclude_encodings,
            user_encodings=document_declared_encoding and [document_declared_encoding],
        )
        yield (
            dammit._as_utf8() if self._READS_UTF8 else dammit._require_text(),
            dammit.original_encoding,
            dammit.declared_html_encoding,
            dammit.contains_replacement_characters,
        )

    def feed(self, markup: Any) -> None:
        """Parse a document into `self.soup`, or raise `ParserRejectedMarkup`."""
        raise NotImplementedError(f"{type(self).__name__} must implement feed().")

    def _dialect(self) -> Dialect:
        dialect = Dialect(FACTORY, self.attribute_dict_class, self.attribute_value_list_class)
        dialect.is_xml, dialect.builder_class = bool(self.is_xml), type(self)
        rules, dialect.void = self.cdata_list_attributes, self.empty_element_tags
        dialect.multi_valued = rules if isinstance(rules, Mapping) else None
        dialect.preserve_whitespace = self.preserve_whitespace_tags
        dialect.string_containers = self.string_containers or {}
        for name, value in self._SYNTAX.items():
            setattr(dialect, name, value)
        return dialect

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"soup": None}


def _or(value: Any, default: Any) -> Any:
    return default if value is _DEFAULT else value


class HTMLTreeBuilder(TreeBuilder):
    """The base of HTML builders. It knows which tags are void, and which attributes are lists."""

    DEFAULT_EMPTY_ELEMENT_TAGS: ClassVar[set[str] | None] = {
        # HTML, 13.1.2
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source",
        "track", "wbr",
        # Obsolete, and still met
        "basefont", "bgsound", "command", "frame", "image", "isindex", "keygen", "menuitem",
        "nextid", "param", "spacer",
    }  # fmt: skip
    DEFAULT_BLOCK_ELEMENTS: ClassVar[set[str]] = {
        "address", "article", "aside", "blockquote", "canvas", "dd", "div", "dl", "dt", "fieldset",
        "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
        "hr", "li", "main", "nav", "noscript", "ol", "output", "p", "pre", "section", "table",
        "tfoot", "ul", "video",
    }  # fmt: skip
    DEFAULT_STRING_CONTAINERS: ClassVar[dict[str, type[NavigableString]]] = {
        "rp": RubyParenthesisString,
        "rt": RubyTextString,
        "script": Script,
        "style": Stylesheet,
        "template": TemplateString,
    }
    DEFAULT_CDATA_LIST_ATTRIBUTES: ClassVar[dict[str, set[str]]] = {
        "*": {"accesskey", "class", "dropzone"},
        "a": {"rel", "rev"},
        "area": {"rel"},
        "form": {"accept-charset"},
        "icon": {"sizes"},
        "iframe": {"sandbox"},
        "link": {"rel", "rev"},
        "object": {"archive"},
        "output": {"for"},
        "td": {"headers"},
        "th": {"headers"},
    }
    DEFAULT_PRESERVE_WHITESPACE_TAGS: ClassVar[set[str]] = {"pre", "textarea"}


#: The `_SYNTAX` of a parser that follows the HTML standard to the letter.
BROWSER_SYNTAX = {"raw_text": RAW_TEXT_ELEMENTS, "drops_first_newline": True}
