"""The nodes of a tree: `Tag`, and `NavigableString` with its kinds."""

import re

from tureen._support import publish
from tureen.css import CSS as CSS
from tureen.dammit._codecs import PYTHON_SPECIFIC_ENCODINGS
from tureen.element import _old_names
from tureen.element._attributes import (
    AttributeDict,
    AttributeValueList,
    AttributeValueWithCharsetSubstitution,
    CharsetMetaAttributeValue,
    ContentMetaAttributeValue,
    HTMLAttributeDict,
    NamespacedAttribute,
    XMLAttributeDict,
)
from tureen.element._page_element import PageElement
from tureen.element._pickling import _descendant as _descendant
from tureen.element._pickling import _restore as _restore
from tureen.element._results import Section
from tureen.element._strings import (
    CData,
    Comment,
    Declaration,
    Doctype,
    NavigableString,
    PreformattedString,
    ProcessingInstruction,
    RubyParenthesisString,
    RubyTextString,
    Script,
    Stylesheet,
    TemplateString,
    XMLProcessingInstruction,
)
from tureen.element._tag import DEFAULT_OUTPUT_ENCODING, Tag
from tureen.exceptions import AttributeResemblesVariableWarning as AttributeResemblesVariableWarning
from tureen.filter import ResultSet
from tureen.filter import SoupStrainer as SoupStrainer
from tureen.formatter import Formatter as Formatter
from tureen.formatter import HTMLFormatter as HTMLFormatter
from tureen.formatter import XMLFormatter as XMLFormatter

__all__ = [
    "DEFAULT_OUTPUT_ENCODING",
    "PYTHON_SPECIFIC_ENCODINGS",
    "AttributeDict",
    "AttributeValueList",
    "AttributeValueWithCharsetSubstitution",
    "CData",
    "CharsetMetaAttributeValue",
    "Comment",
    "ContentMetaAttributeValue",
    "Declaration",
    "Doctype",
    "HTMLAttributeDict",
    "NamespacedAttribute",
    "NavigableString",
    "PageElement",
    "PreformattedString",
    "ProcessingInstruction",
    "ResultSet",
    "RubyParenthesisString",
    "RubyTextString",
    "Script",
    "Section",
    "Stylesheet",
    "Tag",
    "TemplateString",
    "XMLAttributeDict",
    "XMLProcessingInstruction",
]

whitespace_re, nonwhitespace_re = re.compile(r"\s+"), re.compile(r"\S+")

publish(__name__, *(globals()[name] for name in __all__ if not name.isupper()))
_old_names.add_to(PageElement, Tag)
