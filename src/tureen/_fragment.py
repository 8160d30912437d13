"""Parse markup that is part of a document, adding no tags around it."""

from __future__ import annotations

import copy
import io
import re
from typing import Any

from tureen import _input, _response
from tureen._core import RAW_TEXT_ELEMENTS, TEXT_ONLY_ELEMENTS, XHTML, root, traits_of
from tureen._escapes import escape, quote, unescape_html
from tureen._soup import BeautifulSoup, Features, Markup
from tureen._stray_parts import MARK, with_tables
from tureen.builder import (
    HTMLParserTreeBuilder,
    LXMLTreeBuilder,
    LXMLTreeBuilderForXML,
    TreeBuilder,
)
from tureen.dammit import UnicodeDammit
from tureen.element import NavigableString, PageElement, Tag
from tureen.exceptions import ParseError, ParserRejectedMarkup
from tureen.filter import ElementFilter, RowTest

_XML_WRAPPER = "tureen-fragment"
_XML_END_TAG = f"</{_XML_WRAPPER}>"


def parse_fragment(markup: Markup, features: Features = "lxml", **kwargs: Any) -> BeautifulSoup:
    """Parse a piece of markup, such as `<tr><td>1</td></tr>`, with no `<html>` or `<body>` added.

    Returns a soup of the top-level nodes, which can be passed whole to `append()` and its kin.
    `features` and the other arguments are as in `BeautifulSoup`.
    """
    encoding, excluded = kwargs.pop("from_encoding", None), kwargs.pop("exclude_encodings", None)
    parse_only, on_error = kwargs.pop("parse_only", None), kwargs.pop("on_error", "repair")
    if kwargs.get("base_url") is None and _response.is_response(markup):
        kwargs["base_url"] = _response.url_of(markup)
    empty = BeautifulSoup("", features, **kwargs)
    text = _as_text(markup, not empty.is_xml, encoding, excluded)
    return _parse(text, copy.copy(empty.builder), empty, parse_only, on_error)


def parse_inside(tag: Tag, markup: Markup) -> list[PageElement]:
    """The nodes that markup would make as the content of a tag."""
    text, name, dialect = _as_text(markup, not tag._is_xml), tag.name, traits_of(tag).dialect
    if not tag._is_xml and name in TEXT_ONLY_ELEMENTS and tag.namespace in (None, XHTML):
        if name in dialect.raw_text or name not in RAW_TEXT_ELEMENTS:
            text = text if name in RAW_TEXT_ELEMENTS else unescape_html(text)
            return [dialect.string_containers.get(name, NavigableString)(text)] if text else []
    builder, around = _builder_of(tag), [each.name for each in [tag, *tag.parents]]
    if any(map(dialect.preserves_whitespace, around)):
        vars(builder)["_SYNTAX"] = builder._SYNTAX | {"collapses_whitespace": False}
    soup = _parse(text, builder, tag)
    if kind := next(filter(None, map(dialect.string_containers.get, around)), None):
        for string in soup.find_all(string=True):
            if type(string) is dialect.class_for(NavigableString):
                string.replace_with(dialect.class_for(kind)(string))
    return list(soup.contents)


def _as_text(markup: Markup, is_html: bool, encoding: Any = None, excluded: Any = None) -> str:
    charset = _response.charset_of(markup) if _response.is_response(markup) else None
    dammit = UnicodeDammit(_input.read_markup(markup), encoding, None, is_html, excluded, charset)
    return (dammit.unicode_markup or "").removeprefix("\ufeff")


def _builder_of(tag: Tag) -> TreeBuilder:
    top, dialect = root(tag), traits_of(tag).dialect
    if isinstance(top, BeautifulSoup):
        return copy.copy(top.builder)
    if dialect.builder_class is None:
        return LXMLTreeBuilderForXML() if tag._is_xml else HTMLParserTreeBuilder()
    builder: TreeBuilder = dialect.builder_class()
    builder.cdata_list_attributes = dialect.multi_valued
    builder.attribute_dict_class = dialect.dict_class
    builder.attribute_value_list_class = dialect.list_class
    return builder


def _parse(
    text: str, builder: TreeBuilder, context: Tag, parse_only: Any = None, on_error: Any = "repair"
) -> BeautifulSoup:
    """The builder must be this call's own."""
    dialect, name, has_strays = traits_of(context).dialect, context.name, False
    wrappers: list[str] = []
    if builder.is_xml:
        declaration = next(iter(re.findall(r"\A\s*<\?xml\s[^>]*>\s*", text)), "")
        start_tag = _xml_start_tag(context, "\n" * declaration.count("\n"))
        is_in_cdata = text.rfind("<![CDATA[") > text.rfind("]]>")
        text = start_tag + text[len(declaration) :] + ("" if is_in_cdata else _XML_END_TAG)
        wrappers = [_XML_WRAPPER]
    elif builder._NAMESPACE == XHTML:
        if context.namespace in (None, XHTML) or name.lower() == "foreignobject":
            written, text = text, with_tables(text, name)
            has_strays = text != written
        else:
            wrappers = ["math" if "MathML" in (context.namespace or "") else "svg"]
            text = f"<{wrappers[0]}>{text}"
        is_special = name == "html" or (name == "select" and not has_strays)
        builder._context = name if is_special else "div"
    elif isinstance(builder, LXMLTreeBuilder):
        wrappers = ["html"] if name == "html" else ["html", "body"]
        text = "".join(f"<{wrapper}>" for wrapper in wrappers) + text
    # As a file, so that text which looks like a URL draws no warning.
    soup = BeautifulSoup(
        io.StringIO(text, newline=""),
        builder=builder,
        element_classes=dialect.element_classes,
        base_url=dialect.base_url,
        parse_only=_WithoutWrappers(parse_only) if has_strays and parse_only else parse_only,
        on_error="repair" if builder.is_xml and on_error == "raise" else on_error,
        keep_source=dialect.keeps_source and builder._CAN_KEEP_SOURCE,
    )
    builder._context, soup.parse_only = None, parse_only
    if builder.is_xml:
        errors = soup._parse_errors = _as_written(soup.get_parse_errors(), start_tag, declaration)
        if errors and on_error == "raise":
            raise ParserRejectedMarkup(f"The markup has a fault at {errors[0]}")
    for tag in soup.find_all(attrs={MARK: True}) if has_strays else ():
        tag.unwrap()
    for wrapper in wrappers:
        found = soup.find_all(wrapper, recursive=False)
        for tag in found if wrapper in ("html", "body") else found[:1]:
            tag.unwrap()
    return soup


class _WithoutWrappers(ElementFilter):
    """The user's `parse_only`, which must not choose a table that we have added."""

    def __init__(self, chosen: ElementFilter) -> None:
        super().__init__()
        self._chosen = chosen

    def _row_test(self, for_records: bool) -> RowTest:
        name, admits = self._chosen._row_test(for_records)
        return name, lambda row: not row.has_attribute(MARK) and (admits is None or admits(row))


def _xml_start_tag(context: Tag, newlines: str) -> str:
    """That of a root for the fragment, which declares the namespaces that are in scope."""
    declared: dict[str, str] = {}
    for tag in [context, *context.parents]:
        own = (
            {f"xmlns:{tag.prefix}" if tag.prefix else "xmlns": tag.namespace}
            if tag.namespace
            else {}
        )
        for key, uri in (dict(traits_of(tag).inherited) | own | tag.attrs).items():
            if key.partition(":")[0] == "xmlns" or key == "xml:space":
                declared.setdefault(key, uri)
    attrs = "".join(f" {key}={quote(escape(uri))}" for key, uri in declared.items())
    return f"<{_XML_WRAPPER}{attrs}{newlines}>"


def _as_written(errors: list[ParseError], start_tag: str, declaration: str) -> list[ParseError]:
    """The errors, as they would be had our start tag not taken the declaration's place."""
    first_line = start_tag.count("\n") + 1
    shift = len(declaration.rpartition("\n")[2]) - len(start_tag.rpartition("\n")[2])
    return [
        ParseError(
            line, column + shift * (line == first_line), why.replace(_XML_END_TAG, "the end")
        )
        for line, column, why in errors
        if why != f"The document ends before {_XML_END_TAG}."
    ]
