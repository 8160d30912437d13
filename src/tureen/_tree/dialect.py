"""What a row knows besides its name and value: the parse it came from, and its own traits."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from tureen._support import Memo, lazy
from tureen._tree.attributes import AttributeValueList, HTMLAttributeDict

# HTML, 13.1.2: elements whose content a parser takes literally, up to their end tag.
RAW_TEXT_ELEMENTS = frozenset(
    {"script", "style", "iframe", "noembed", "noframes", "plaintext", "xmp"}
)
TEXT_ONLY_ELEMENTS = RAW_TEXT_ELEMENTS | {"textarea", "title"}
# HTML, 13.2.6.4.7: a parser drops a newline that directly follows these start tags.
DROP_FIRST_NEWLINE = frozenset({"pre", "textarea", "listing"})

XHTML = "http://www.w3.org/1999/xhtml"
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
XMLNS_NAMESPACE = "http://www.w3.org/2000/xmlns/"


class Dialect:
    """The settings of one parse. Rows keep them wherever they are moved.

    The class attributes are the settings of a node that no builder made. Pickles store these
    fields by name.
    """

    is_xml: bool | None = None
    builder_class: Any = None
    parser_class: Any = None
    multi_valued: Mapping[str, Collection[str]] | None = None
    preserve_whitespace: Collection[str] | None = None
    collapses_whitespace = False
    #: Tags that print as `<a/>` when empty. None means every tag.
    void: Collection[str] | None = ()
    string_containers: Mapping[str, Any] = {}
    element_classes: Mapping[Any, Any] = {}
    dict_class: type[dict[str, Any]] = HTMLAttributeDict
    list_class: type[list[str]] = AttributeValueList
    #: The elements that this parser reads as raw text.
    raw_text: Collection[str] = RAW_TEXT_ELEMENTS
    #: Whether it follows the HTML standard in dropping a newline that opens a <pre>.
    drops_first_newline = False
    #: Whether it has html.parser's own syntax, with CDATA sections and Unicode white space.
    is_sgml_like = False
    #: The first URI that the document gave to each prefix.
    namespaces: Mapping[str, str] = {}
    base_url: str | None = None

    def __init__(self, **settings: Any) -> None:
        self.__dict__ = settings

    def settings(self) -> dict[str, Any]:
        """The fields that were given, without what is derived from them."""
        return {
            key: value for key, value in vars(self).copy().items() if key != "listed_attributes"
        }

    def replace(self, **changes: Any) -> "Dialect":
        return Dialect(**self.settings() | changes)

    @lazy
    def listed_attributes(self) -> Mapping[str, frozenset[str]]:
        """For a tag's name, the attributes whose values are lists."""
        rules = self.multi_valued or {}
        return Memo(lambda name: _names(rules.get("*")) | _names(rules.get(name.lower())))

    def may_cook(self, name: str, key: str) -> bool:
        """Whether an attribute's raw value may differ from the one that users see."""
        rules = self.multi_valued
        if rules and (key in (rules.get("*") or ()) or key in (rules.get(name.lower()) or ())):
            return True
        return name == "meta"


def _names(names: Collection[str] | None) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names or ())


class Traits(NamedTuple):
    """What varies little between rows. Most rows of a document share one of these."""

    dialect: Dialect
    #: The class of a tag row's node.
    node_class: Any = None
    namespace: str | None = None
    prefix: str | None = None
    hidden: bool = False
    #: Overrides the dialect's list of void elements.
    can_be_empty: bool | None = None
    #: Overrides which kinds of string are the tag's text.
    text_kinds: Any = None
    #: A program made or changed the row, so output must check it. What was parsed is trusted.
    edited: bool = False
    #: The namespace declarations of ancestors that were never kept. Output writes them here.
    inherited: tuple[tuple[str, str], ...] = ()

    def qualified(self, name: str) -> str:
        return f"{self.prefix}:{name}" if self.prefix else name

    def is_void(self, name: str) -> bool:
        if self.can_be_empty is not None:
            return self.can_be_empty
        return self.dialect.void is None or name in self.dialect.void
