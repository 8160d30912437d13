"""Formatters decide how text and attributes are escaped, and how prettify() indents."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from tureen._core import Style, is_raw_text, traits_of
from tureen._escapes import escape
from tureen.dammit import EntitySubstitution

if TYPE_CHECKING:
    from tureen.element import Tag

__all__ = ["EntitySubstitution", "Formatter", "HTMLFormatter", "XMLFormatter"]

_HOOKS = ("substitute", "attribute_value", "attributes")
# The substitutions that need only the text, not its node.
_ON_PLAIN_TEXT: list[tuple[object, Callable[[str], str]]] = [
    (EntitySubstitution.substitute_xml, escape),
    (None, str),
    (EntitySubstitution.substitute_html, EntitySubstitution.substitute_html),
    (EntitySubstitution.substitute_html5, EntitySubstitution.substitute_html5),
]


class Formatter(EntitySubstitution):
    """Rules for writing a tree as markup. Use `HTMLFormatter` or `XMLFormatter`.

    Args:
        language: `Formatter.HTML` or `Formatter.XML`.
        entity_substitution: Escapes each string and attribute value. **None escapes nothing.**
        void_element_close_prefix: "/" writes `<br/>`, and "" writes `<br>`.
        cdata_containing_tags: Tags whose text is not escaped. In HTML, script and style.
        empty_attributes_are_booleans: Write `selected=""` as `selected`.
        indent: What prettify() indents by: a number of spaces, or a string.
    """

    HTML: ClassVar[str] = "html"
    XML: ClassVar[str] = "xml"
    HTML_DEFAULTS: ClassVar[dict[str, set[str]]] = {"cdata_containing_tags": {"script", "style"}}

    def __init__(
        self,
        language: str | None = None,
        entity_substitution: Callable[[str], str] | None = None,
        void_element_close_prefix: str | None = "/",
        cdata_containing_tags: Collection[str] | None = None,
        empty_attributes_are_booleans: bool = False,
        indent: int | str | None = 1,
    ) -> None:
        self.language = language or self.HTML
        self.entity_substitution = entity_substitution
        self.void_element_close_prefix = void_element_close_prefix
        if cdata_containing_tags is None:
            defaults = {} if self.language == self.XML else self.HTML_DEFAULTS
            cdata_containing_tags = defaults.get("cdata_containing_tags", set())
        self.cdata_containing_tags = cdata_containing_tags
        self.empty_attributes_are_booleans = empty_attributes_are_booleans
        if indent is None or isinstance(indent, int):
            indent = " " * (indent or 0)
        self.indent = indent if isinstance(indent, str) else " "

    def substitute(self, ns: str) -> str:
        """Escape a string, unless it is the text of a tag such as `<script>`."""
        if self.entity_substitution is None:
            return ns
        if (parent := getattr(ns, "parent", None)) is not None:
            is_xml = self.language == self.XML
            if is_raw_text(parent.name, traits_of(parent), self.cdata_containing_tags, is_xml):
                return ns
        return self.entity_substitution(ns)

    def attribute_value(self, value: str) -> str:
        """Escape an attribute's value."""
        return self.substitute(value)

    def attributes(self, tag: Tag) -> Iterable[tuple[str, Any]]:
        """The names and values to write for a tag, sorted by name. None writes a bare name."""
        if self.empty_attributes_are_booleans:
            return sorted((key, None if value == "" else value) for key, value in tag.attrs.items())
        return sorted(tag.attrs.items())

    @property
    def _escapes(self) -> bool:
        has_own_way = type(self).substitute is not Formatter.substitute
        return self.entity_substitution is not None or has_own_way

    def _style(self) -> Style:
        """The settings that output works from. It shows nodes only to the user's own code."""
        cls, own = type(self), vars(self)
        for hook in _HOOKS:
            if getattr(cls, hook) is not getattr(Formatter, hook) or hook in own:
                return Style(self, None)
        for known, plain in _ON_PLAIN_TEXT:
            if known == self.entity_substitution:
                return Style(self, plain)
        return Style(self, None)


class _ForOneLanguage(Formatter):
    def __init__(
        self,
        entity_substitution: Callable[[str], str] | None = None,
        void_element_close_prefix: str | None = "/",
        cdata_containing_tags: Collection[str] | None = None,
        empty_attributes_are_booleans: bool = False,
        indent: int | str | None = 1,
    ) -> None:
        options = cdata_containing_tags, empty_attributes_are_booleans, indent
        super().__init__(self.language, entity_substitution, void_element_close_prefix, *options)


class HTMLFormatter(_ForOneLanguage):
    """A `Formatter` for HTML. It takes the same arguments, but for `language`."""

    language = Formatter.HTML
    #: The formatters that can be asked for by name.
    REGISTRY: ClassVar[dict[str | None, HTMLFormatter]] = {}


class XMLFormatter(_ForOneLanguage):
    """A `Formatter` for XML. It takes the same arguments, but for `language`."""

    language = Formatter.XML
    #: The formatters that can be asked for by name.
    REGISTRY: ClassVar[dict[str | None, XMLFormatter]] = {}


_SUBSTITUTIONS: dict[str | None, Callable[[str], str] | None] = {
    "minimal": EntitySubstitution.substitute_xml,
    "html": EntitySubstitution.substitute_html,
    None: None,
}
HTMLFormatter.REGISTRY.update({name: HTMLFormatter(how) for name, how in _SUBSTITUTIONS.items()})
XMLFormatter.REGISTRY.update({name: XMLFormatter(how) for name, how in _SUBSTITUTIONS.items()})
HTMLFormatter.REGISTRY["html5"] = HTMLFormatter(EntitySubstitution.substitute_html5, "", None, True)
HTMLFormatter.REGISTRY["html5-4.12"] = HTMLFormatter(_SUBSTITUTIONS["html"], "", None, True)

FormatterChoice = Formatter | Callable[[str], str] | str | None


def _resolve(choice: FormatterChoice, is_xml: bool) -> Formatter:
    if isinstance(choice, Formatter):
        return choice
    kind = XMLFormatter if is_xml else HTMLFormatter
    if callable(choice):
        return kind(choice)
    if choice not in kind.REGISTRY:
        raise KeyError(f"No formatter is called {choice!r}. Choose from {list(kind.REGISTRY)}.")
    return kind.REGISTRY[choice]
