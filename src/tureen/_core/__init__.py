"""The tree. Everything else reaches it through these names, and docs/architecture.md explains it.

Columns, links, whether a tag is open, and whether its attributes are raw are the core's secrets.
tests/test_sealed_core.py keeps them so.
"""

from types import FunctionType

# Read and set a tag's attributes.
from tureen._core.attributes import (
    attribute_of,
    attrs_of,
    filled,
    get_attribute,
    has_attribute,
    set_attribute,
    set_attrs,
    with_charset,
)

# Resolve URLs.
from tureen._core.bases import base_at, base_url, join_url

# Remember a result for a subtree, until an edit affects it.
from tureen._core.cache import (
    EVERYTHING,
    STRUCTURE,
    cached,
    note_attribute_edit,
    recall,
    remember,
    root,
)

# An attribute's value as words, or as one string.
from tureen._core.columns import split_tokens, value_text

# Copy, compare and store a subtree.
from tureen._core.copying import are_equal, copy_rows, node_at, restore, stored_form

# Move about and scan, without making nodes.
from tureen._core.cursor import Cursor, Walk, at, walk

# What a row is, and which parse it came from.
from tureen._core.dialect import (
    DROP_FIRST_NEWLINE,
    RAW_TEXT_ELEMENTS,
    TEXT_ONLY_ELEMENTS,
    UNREAD,
    XHTML,
    XML_NAMESPACE,
    XMLNS_NAMESPACE,
    Dialect,
    Factory,
    Node,
    Traits,
)

# Make nodes, and edit.
from tureen._core.edit import (
    as_nodes,
    assign,
    create_string,
    create_tag,
    decompose,
    delete_child,
    extract,
    insert,
    insert_beside,
    is_created,
    new_tag,
    rename,
    replace,
    set_child,
    set_position,
    set_text,
    set_traits,
    smooth,
    unwrap,
    wrap,
)

# Hand out nodes to a loop that may edit.
from tureen._core.iterators import descendants, follow, strings

# Have old trees freed.
from tureen._core.lifetime import collect_if_due, note_tree

# A tag's live list of children.
from tureen._core.listings import contents, forget_contents, index

# Write markup.
from tureen._core.narrow import check_row
from tureen._core.prettify import IndentingPrinter
from tureen._core.printer import Printer, Style, is_raw_text, print_string

# Keep only part of a parse.
from tureen._core.records import RecordFinder, start_tag, strain

# Go from a node to its relatives and its text.
from tureen._core.relatives import (
    end_of_only_children,
    first_child,
    get_text,
    has_children,
    is_xml,
    last_descendant,
    name_of,
    next_element,
    next_sibling,
    no_name,
    only_string,
    parent,
    position_of,
    previous_element,
    previous_sibling,
    traits_of,
    usual_text_kinds,
)

# Read a subtree as numbered rows, or as enter and leave events.
from tureen._core.rows import Rows, Visitor

# Keep a document's source, and write it back.
from tureen._core.source_printer import Fragile, SourcePrinter
from tureen._core.spans import DECLARATION, Source

# What a node's class needs, a parsed document, and what a remembered result depends on.
from tureen._core.table import DOCUMENT_NAME, NODE_SLOTS, TAG_SLOTS, Table, Watch
from tureen._core.tracer import Tracer

# Write a parser's events.
from tureen._core.writer import Mark, OpenNames, Writer, become_document

IS_COMPILED = not isinstance(parent, FunctionType)
