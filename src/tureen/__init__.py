"""Turn HTML and XML, however broken, into a tree that is a pleasure to search and edit."""

from tureen._fragment import parse_fragment
from tureen._install import install
from tureen._soup import BeautifulSoup, BeautifulStoneSoup
from tureen._streaming import aiterparse, iterparse
from tureen._support import publish
from tureen.builder import HTMLParserTreeBuilder, TreeBuilder, builder_registry
from tureen.css import CSS
from tureen.dammit import UnicodeDammit
from tureen.element import (
    DEFAULT_OUTPUT_ENCODING,
    PYTHON_SPECIFIC_ENCODINGS,
    CData,
    Comment,
    Declaration,
    Doctype,
    NavigableString,
    PageElement,
    ProcessingInstruction,
    ResultSet,
    Script,
    Section,
    Stylesheet,
    Tag,
    TemplateString,
)
from tureen.exceptions import (
    AttributeResemblesVariableWarning,
    FeatureNotFound,
    GuessedAtParserWarning,
    LimitExceeded,
    MarkupResemblesLocatorWarning,
    NoMatchError,
    ParserRejectedMarkup,
    StopParsing,
    UnusualUsageWarning,
    XMLParsedAsHTMLWarning,
)
from tureen.filter import ElementFilter, SoupStrainer
from tureen.formatter import Formatter

__version__ = "0.1.0"

__all__ = [
    "CSS",
    "DEFAULT_OUTPUT_ENCODING",
    "PYTHON_SPECIFIC_ENCODINGS",
    "AttributeResemblesVariableWarning",
    "BeautifulSoup",
    "BeautifulStoneSoup",
    "CData",
    "Comment",
    "Declaration",
    "Doctype",
    "ElementFilter",
    "FeatureNotFound",
    "Formatter",
    "GuessedAtParserWarning",
    "HTMLParserTreeBuilder",
    "LimitExceeded",
    "MarkupResemblesLocatorWarning",
    "NavigableString",
    "NoMatchError",
    "PageElement",
    "ParserRejectedMarkup",
    "ProcessingInstruction",
    "ResultSet",
    "Script",
    "Section",
    "SoupStrainer",
    "StopParsing",
    "Stylesheet",
    "Tag",
    "TemplateString",
    "TreeBuilder",
    "UnicodeDammit",
    "UnusualUsageWarning",
    "XMLParsedAsHTMLWarning",
    "aiterparse",
    "builder_registry",
    "install",
    "iterparse",
    "parse_fragment",
]

publish(__name__, BeautifulSoup, BeautifulStoneSoup)
