# mypy: disable-error-code="misc"
"""Selections that must match, sections, links, metadata and forms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, overload

from tureen import _extract
from tureen._extract import bases
from tureen._extract.page_scan import page_of
from tureen._tree.attributes import NO_ATTRIBUTES
from tureen._tree.dialect import Traits
from tureen._tree.table import Table
from tureen.element import _copying
from tureen.element._page_element import PageElement

if TYPE_CHECKING:
    from tureen import BeautifulSoup
    from tureen.element import Tag

Default = TypeVar("Default")


class Scraping:
    """Selections that must match, sections, links, metadata and forms."""

    __slots__ = ()

    #: The base URL of the place that this tag was taken or copied from. Pickles store this name.
    _kept_base: str | None = None

    def require_one(self: Tag, css: str) -> Tag:
        """Return the first descendant that matches a CSS selector.

        Raises:
            NoMatchError: Nothing matches. The message says how much of the selector did.
        """
        match = self.select_one(css)
        if match is None:
            raise _extract.selection.no_match(self, css)
        return match

    @overload
    def select_text(self, css: str) -> str: ...
    @overload
    def select_text(self, css: str, default: Default) -> str | Default: ...
    def select_text(self: Any, css: str, default: Any = ...) -> Any:
        """Return the `to_text()` of the first descendant that matches a CSS selector.

        Raises:
            NoMatchError: Nothing matches, and no `default` was given to return instead.
        """
        match = self.require_one(css) if default is ... else self.select_one(css)
        return default if match is None else match.to_text()

    def select_attr(self: Tag, css: str, name: str, default: Any = ...) -> Any:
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
            raise _extract.selection.no_attribute(self, css, match, name)
        return default

    def get_section(self: Tag, until: str | None = None) -> BeautifulSoup:
        """Return a copy of what follows this heading, up to the next of the same or higher rank.

        The heading may be wrapped in a `<div>` or a `<header>`. It is not part of the result.

        Args:
            until: A CSS selector. Stop at its first match instead. With this, any tag can start
                a section.

        Raises:
            ValueError: This is not a heading, and `until` was not given.
        """
        section = _extract.sections.Section(self, until)
        root = _empty_soup(self)
        root._table_ = section.table(root)
        soup: BeautifulSoup = _copying.copy(root)
        bases.keep_base(soup, bases.base_of(section.container))
        return soup

    def get_url(self: Tag, attribute: str | None = None) -> str | None:
        """Return this tag's `href` or `src` as a browser resolves it, or None if it has neither.

        It is resolved against the soup's `base_url`, the page's `<base>`, and in XML `xml:base`.
        With none of them a relative URL stays relative. A malformed URL stays as it was written.

        Args:
            attribute: Read this attribute instead, such as "action" or "data-src". A `srcset`
                comes back whole, with each of its URLs resolved.
        """
        return _extract.links.get_url(self, attribute)

    def get_links(self: Tag) -> list[str]:
        """Return the URL of each `<a>` and `<area>` in this tag, resolved as by `get_url()`.

        They are in document order, with any repeats. In XML, a feed's `<link>` tags count too.
        """
        return _extract.links.get_links(self)

    def make_links_absolute(self: Tag) -> None:
        """Rewrite the URLs in this tag and its descendants as `get_url()` resolves them.

        This covers `href`, `src`, `srcset`, `action` and HTML's other URL attributes, but not
        style sheets. It warns if a URL has to stay relative because there is no base.
        """
        _extract.links.make_absolute(self)

    def get_meta(self: Tag) -> dict[str, list[str]]:
        """Return the `<meta>` tags as a dict of lists, such as `{"og:image": ["a.png", "b.png"]}`.

        A key is a `name`, `property` or `http-equiv` in lower case, an `itemprop`, or "charset".
        """
        return _extract.metadata.get_meta(self)

    def get_json_ld(self: Tag) -> list[dict[str, Any]]:
        """Return the objects in the JSON-LD scripts, with arrays and `@graph` flattened.

        A block that is not JSON draws a `UserWarning`, and the others are still returned.
        """
        return _extract.metadata.get_json_ld(self)

    def get_form_data(self: Tag) -> list[tuple[str, str]]:
        """Return the (name, value) pairs that a browser would submit for this form.

        Call it on a submit button to get the form's data with that button pressed. Any other tag
        gives the data of the one form inside it, or if there is none, of its own fields.

        Raises:
            ValueError: This tag holds several forms.
        """
        return _extract.forms.get_form_data(self)

    if not TYPE_CHECKING:
        # A tag that leaves its tree leaves <base> and `xml:base` behind, so it takes note of them.

        def extract(self, _self_index=None):
            base = bases.base_to_keep(self)
            return bases.keep_base(PageElement.extract(self), base)

        def replace_with(self, *args):
            base = bases.base_to_keep(self)
            return bases.keep_base(PageElement.replace_with(self, *args), base)

        def __copy__(self):
            return bases.keep_base(PageElement.__copy__(self), bases.base_to_keep(self))

        def __getstate__(self):
            state, base = PageElement.__getstate__(self), bases.base_to_keep(self)
            return state if base is None else state | {"_kept_base": base}

        extract.__doc__ = PageElement.extract.__doc__
        replace_with.__doc__ = PageElement.replace_with.__doc__


def _empty_soup(tag: Tag) -> Any:
    """An empty soup like the one that a tag is in or came from, with no constructor run."""
    root: Any = page_of(tag)
    dialect = (root if root._is_document else tag)._traits.dialect
    soup_class = type(root) if root._is_document else dialect.parser_class or tag._document_class
    if root._is_document:
        state = {key: value for key, value in vars(root).items() if key != "_parse_errors"}
    else:
        features = "xml" if tag._is_xml else "html.parser"
        model = tag._document_class(
            "", features, dialect.builder_class, element_classes=dialect.element_classes
        )
        state = vars(model)
        if dialect.builder_class is None:
            dialect = model._traits.dialect
    traits = Traits(dialect, soup_class, hidden=True, can_be_empty=False)
    soup = Table([soup_class.ROOT_TAG_NAME], [NO_ATTRIBUTES], [1], [traits]).node(0)
    vars(soup).update(state)
    return soup
