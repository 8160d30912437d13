"""Tree builders, which connect parsers to the tree, and the registry that finds one."""

from tureen._support import publish
from tureen.builder._base import HTMLTreeBuilder, TreeBuilder
from tureen.builder._html5lib import HTML5TreeBuilder
from tureen.builder._htmlparser import HTMLParserTreeBuilder
from tureen.builder._lxml import LXMLTreeBuilder, LXMLTreeBuilderForXML
from tureen.builder._registry import TreeBuilderRegistry, builder_registry
from tureen.builder._turbohtml import TurboHTMLTreeBuilder
from tureen.exceptions import ParserRejectedMarkup
from tureen.exceptions import XMLParsedAsHTMLWarning as XMLParsedAsHTMLWarning

__all__ = [
    "HTML5TreeBuilder",
    "HTMLParserTreeBuilder",
    "HTMLTreeBuilder",
    "LXMLTreeBuilder",
    "LXMLTreeBuilderForXML",
    "ParserRejectedMarkup",
    "TreeBuilder",
    "TreeBuilderRegistry",
    "TurboHTMLTreeBuilder",
    "builder_registry",
]

# The features that builders commonly have.
FAST, PERMISSIVE, STRICT = "fast", "permissive", "strict"
XML, HTML, HTML_5 = "xml", "html", "html5"

# The last to register is preferred.
for _builder in (
    TurboHTMLTreeBuilder,
    HTMLParserTreeBuilder,
    HTML5TreeBuilder,
    LXMLTreeBuilderForXML,
    LXMLTreeBuilder,
):
    builder_registry.register(_builder)
    publish(__name__, _builder)
publish(__name__, TreeBuilder, HTMLTreeBuilder, TreeBuilderRegistry)
