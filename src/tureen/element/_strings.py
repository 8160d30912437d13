"""`NavigableString` and its kinds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

from tureen import _core as core
from tureen import _display
from tureen.element import _attributes
from tureen.element._contents import Contents
from tureen.element._page_element import PageElement
from tureen.formatter import FormatterChoice


class NavigableString(str, PageElement):
    """A piece of text in a tree. It is a `str` that also knows its place.

    It keeps its whole document in memory. Call `str()` on one that you mean to keep.
    """

    if not TYPE_CHECKING:
        __slots__ = core.NODE_SLOTS

    #: What output puts before and after the text.
    PREFIX: ClassVar[str] = ""
    SUFFIX: ClassVar[str] = ""

    _is_preformatted: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._has_own_constructor = (cls.__new__, cls.__init__) != (
            NavigableString.__new__,
            NavigableString.__init__,
        )

    def __new__(cls, value: str | bytes = "") -> Self:
        if value.__class__ is not str:
            if not isinstance(value, str | bytes):
                raise TypeError(f"Text must be a str, not {type(value).__name__}.")
            value = value.decode() if isinstance(value, bytes) else str.__str__(value)
        self = str.__new__(cls, value)
        core.create_string(self, value, NO_BUILDER)
        return self

    if TYPE_CHECKING:
        name: None
    else:
        name = property(core.no_name, doc="Always None, which tells a string from a tag.")

    @property
    def string(self) -> Self:
        """This string itself, so that a loop over tags and strings can ask either."""
        return self

    def setup(self, *links: Any, **named_links: Any) -> None:
        """Ready a string that a subclass made with `str.__new__`. The links are ignored."""
        if not core.is_created(self):
            core.create_string(self, str.__str__(self), NO_BUILDER)

    def __getitem__(self, key: Any) -> str:
        if isinstance(key, str):
            raise TypeError(
                f"Cannot read attribute {key!r} of the text {self[:30]!r}: only tags have "
                "attributes. Loop over find_all() to get tags alone."
            )
        return str.__getitem__(self, key)

    def output_ready(self, formatter: FormatterChoice = "minimal") -> str:
        """This string as markup: escaped, and with any delimiters."""
        return core.print_string(self, self.formatter_for_name(formatter)._style())

    _usual_output = output_ready
    _repr_pretty_ = _display.show_node


class PreformattedString(NavigableString):
    """A string that output does not escape. The base of comments, doctypes and the like."""

    _is_preformatted = True


class CData(PreformattedString):
    """A CDATA section: `<![CDATA[text]]>`."""

    PREFIX, SUFFIX = "<![CDATA[", "]]>"


class ProcessingInstruction(PreformattedString):
    """A processing instruction in HTML: `<?text>`."""

    PREFIX, SUFFIX = "<?", ">"


class XMLProcessingInstruction(ProcessingInstruction):
    """A processing instruction in XML: `<?text?>`."""

    PREFIX, SUFFIX = "<?", "?>"


class Comment(PreformattedString):
    """A comment: `<!--text-->`."""

    PREFIX, SUFFIX = "<!--", "-->"


class Declaration(PreformattedString):
    """A declaration, written as `<?text?>`."""

    PREFIX, SUFFIX = "<?", "?>"


class Doctype(PreformattedString):
    """A document type declaration: `<!DOCTYPE text>`."""

    PREFIX, SUFFIX = "<!DOCTYPE ", ">\n"

    @classmethod
    def for_name_and_ids(cls, name: str | None, pub_id: str | None, system_id: str | None) -> Self:
        """Make a doctype from its name and its public and system identifiers."""
        return cls(doctype_text(name, pub_id, system_id))


def doctype_text(name: str | None, public_id: str | None, system_id: str | None) -> str:
    keyword = "" if system_id is None else " SYSTEM"
    identifiers = (
        f" '{text}'" if '"' in text else f' "{text}"'
        for text in (public_id, system_id)
        if text is not None
    )
    return (name or "") + (keyword if public_id is None else " PUBLIC") + "".join(identifiers)


class Stylesheet(NavigableString):
    """The text of a `<style>`. It is not part of an enclosing tag's text."""


class Script(NavigableString):
    """The text of a `<script>`. It is not part of an enclosing tag's text."""


class TemplateString(NavigableString):
    """Text inside a `<template>`. It is not part of an enclosing tag's text."""


class RubyTextString(NavigableString):
    """A pronunciation, inside an `<rt>`. It is not part of an enclosing tag's text."""


class RubyParenthesisString(NavigableString):
    """Text inside an `<rp>`. It is not part of an enclosing tag's text."""


MAIN_TEXT_KINDS: set[type] = {NavigableString, CData}

FACTORY = core.Factory(
    PageElement,
    NavigableString,
    MAIN_TEXT_KINDS,
    Contents,
    frozenset(
        {
            _attributes.AttributeDict,
            _attributes.AttributeValueList,
            _attributes.HTMLAttributeDict,
            _attributes.XMLAttributeDict,
        }
    ),
    {
        "charset": _attributes.CharsetMetaAttributeValue,
        "content": _attributes.ContentMetaAttributeValue,
    },
    _attributes.HTMLAttributeDict,
    _attributes.AttributeValueList,
)
NO_BUILDER = FACTORY.no_builder
