"""The builder for html5lib. Its algorithm moves nodes, so it gets a scratch tree to flatten."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, ClassVar

from tureen._core import XHTML
from tureen.builder._base import BROWSER_SYNTAX, HTMLTreeBuilder
from tureen.builder._parse import Parse
from tureen.element import Comment, Doctype, NamespacedAttribute
from tureen.element._strings import doctype_text
from tureen.exceptions import LimitExceeded, ParserRejectedMarkup

MAX_DEPTH = 4096

# html5lib tests for these names without their namespace, and fails an assertion on <svg><html>.
# In capitals they miss those tests, and still match their end tags.
_CONFUSED_IF_FOREIGN = frozenset({"colgroup", "head", "html", "select"})
_ENDS_BY_ITSELF = frozenset({"dd", "dt", "li", "optgroup", "option", "p", "rp", "rt"})
# HTML, 13.2.6.4.16: by its first tag, the element that a template's content is read as if inside.
_TEMPLATE_CONTEXTS = {
    **dict.fromkeys("caption colgroup tbody tfoot thead".split(), "table"),
    **{"col": "colgroup", "tr": "tbody", "td": "tr", "th": "tr"},
    **dict.fromkeys("base link meta noframes script style title".split(), ""),  # The next decides.
}
_TABLE_PHASES = ["inTable", "inTableBody", "inRow", "inColumnGroup"]
# In these, html5lib would move a <template> out of its table, or drop it.
_PHASES_THAT_MISPLACE = [*_TABLE_PHASES, "inSelect", "inSelectInTable"]


class HTML5TreeBuilder(HTMLTreeBuilder):
    """html5lib: a browser's tree, in pure Python and so slowly."""

    NAME = "html5lib"
    features: ClassVar[list[str]] = ["html5lib", "permissive", "html5", "html"]
    TRACKS_LINE_NUMBERS = True
    _SYNTAX = BROWSER_SYNTAX
    _NAMESPACE = XHTML

    def feed(self, markup: str) -> None:
        """Parse text."""
        from html5lib.constants import E as messages

        parse, context = self.soup._parse_in_progress, self._context
        parser: Any = _parser_class()(_scratch_tree_class())
        if parse.keeps_positions:
            parser.tree.parser = parser
        if "&#" in markup:  # html5lib gives all the digits to int(), which refuses thousands.
            markup = re.sub(r"&#0*([0-9]{9})[0-9]{4000,}|&#0{4000,}", r"&#0\1", markup)
        try:
            root = (
                parser.parse(markup) if context is None else parser.parseFragment(markup, context)
            )
        except (AssertionError, IndexError, ValueError) as error:
            if isinstance(error, LimitExceeded):
                raise
            raise ParserRejectedMarkup(
                f"html5lib failed ({error!r}). Try another parser."
            ) from error
        for (line, column), code, details in parser.errors:
            parse.report(line, max(column, 1), messages.get(code, code) % details)
        _flatten(root, parse)
        parse.deliver()


class _Node:
    """The least that html5lib needs. Children are nodes, pieces of text, or (class, text)."""

    __slots__ = ("attributes", "childNodes", "name", "nameTuple", "namespace", "parent", "position")

    def __init__(self, name: str = "", namespace: str | None = None) -> None:
        self.nameTuple = (namespace or XHTML, name)
        is_confused = namespace != XHTML and name in _CONFUSED_IF_FOREIGN
        self.name, self.namespace = name.upper() if is_confused else name, namespace
        self.attributes: dict[Any, str] = {}
        self.childNodes: list[Any] = []
        self.parent: _Node | None = None
        self.position: tuple[int, int] | None = None

    def appendChild(self, node: Any) -> None:
        self.childNodes.append(node)
        if node.__class__ is _Node:
            node.parent = self

    def insertBefore(self, node: Any, reference: _Node) -> None:
        self.childNodes.insert(self._index(reference), node)
        if node.__class__ is _Node:
            node.parent = self

    def insertText(self, data: str, before: _Node | None = None) -> None:
        if before is None:
            self.childNodes.append(data)
        else:
            self.insertBefore(data, before)

    def removeChild(self, node: _Node) -> None:
        del self.childNodes[self._index(node)]
        node.parent = None

    def _index(self, child: _Node) -> int:
        """The child is nearly always the last."""
        children = self.childNodes
        return next(i for i in range(len(children) - 1, -1, -1) if children[i] is child)

    def reparentChildren(self, new_parent: _Node) -> None:
        for child in self.childNodes:
            new_parent.appendChild(child)
        self.childNodes = []

    def cloneNode(self) -> _Node:
        clone = _Node(self.nameTuple[1], self.namespace)
        clone.attributes = dict(self.attributes)
        return clone

    def hasContent(self) -> bool:
        return bool(self.childNodes)


@functools.cache
def _parser_class() -> Any:
    from html5lib.html5parser import HTMLParser

    class Parser(HTMLParser):
        def mainLoop(self: Any) -> None:
            self.tokenizer = _with_templates(self, self.tokenizer)
            super().mainLoop()

    return Parser


def _with_templates(parser: Any, tokenizer: Any) -> Iterator[Any]:
    """html5lib knows no <template>, so read what each holds as a fragment (HTML, 13.2.6.4.4)."""
    from html5lib.constants import tokenTypes

    parser.tokenizer, tree = tokenizer, parser.tree  # The main loop has us by now.
    start_tag, end_tag = tokenTypes["StartTag"], tokenTypes["EndTag"]
    misplacing = [parser.phases[name] for name in _PHASES_THAT_MISPLACE]
    in_table = [parser.phases[name] for name in _TABLE_PHASES]
    outer_states: list[tuple[Any, ...]] = []
    for token in tokenizer:
        if token["type"] == start_tag and token["name"] == "template":
            _end_table_text(parser)
            if parser.phase in misplacing and tree.openElements[-1].namespace == XHTML:
                tree.insertElementNormal(token)
            else:
                yield token
            if tree.openElements[-1].nameTuple == (XHTML, "template"):
                root = _Node("html", XHTML)
                root.childNodes = tree.openElements.pop().childNodes
                formatting = type(tree.activeFormattingElements)()
                state = [root], formatting, None, parser.phases["inBody"], "template"
                outer_states.append(_swap_state(parser, state))
        elif outer_states and token["type"] == end_tag and token["name"] == "template":
            foreign = takewhile(lambda node: node.namespace != XHTML, reversed(tree.openElements))
            if any(node.name == "template" for node in foreign):  # SVG's own (13.2.6.5).
                yield token
            else:
                _swap_state(parser, outer_states.pop())
        else:
            if outer_states and token["type"] == start_tag and parser.innerHTML == "template":
                if context := _TEMPLATE_CONTEXTS.get(token["name"], "div"):
                    parser.innerHTML = context
                    parser.resetInsertionMode()
            if parser.innerHTML and token["type"] == start_tag and token["name"] == "table":
                # In a fragment, html5lib would end the open table and then drop this one.
                _end_table_text(parser)
                if parser.phase in in_table and tree.elementInScope("table", "table"):
                    parser.parseError(
                        "unexpected-start-tag-implies-end-tag",
                        {"startName": "table", "endName": "table"},
                    )
                    yield {"type": end_tag, "name": "table"}
            yield token
    if outer_states:
        _swap_state(parser, outer_states[0])


def _swap_state(parser: Any, state: tuple[Any, ...]) -> tuple[Any, ...]:
    _end_table_text(parser)
    tree = parser.tree
    old = tree.openElements, tree.activeFormattingElements, tree.formPointer
    old_mode = parser.phase, parser.innerHTML
    tree.openElements, tree.activeFormattingElements, tree.formPointer = state[:3]
    parser.phase, parser.innerHTML = state[3:]
    return old + old_mode


def _end_table_text(parser: Any) -> None:
    if parser.phase is parser.phases["inTableText"]:
        parser.phase.flushCharacters()
        parser.phase = parser.phase.originalPhase


@functools.cache
def _scratch_tree_class() -> Any:
    from html5lib.treebuilders.base import TreeBuilder

    class ScratchTree(TreeBuilder):
        documentClass: Any = _Node
        fragmentClass: Any = _Node
        parser: Any = None
        _counted = ("", 0, 0, 0)

        def elementClass(self, name: str, namespace: str) -> _Node:
            if len(self.openElements) > MAX_DEPTH + 1:  # <html> and <body> do not count.
                raise LimitExceeded(
                    f"The markup nests more than {MAX_DEPTH:,} elements deep, which html5lib "
                    "would take very long over. The 'lxml' parser has no such limit."
                )
            node = _Node(name, namespace)
            if self.parser is not None:
                node.position = self._position(self.parser.tokenizer.stream)
            return node

        def _position(self, stream: Any) -> tuple[int, int]:
            """stream.position() counts lines from the start of a 10 KB chunk. This goes on."""
            chunk, done, line, line_start = self._counted
            offset = stream.chunkOffset
            if chunk is not stream.chunk or offset < done:
                chunk, done = stream.chunk, 0
                line, line_start = stream.prevNumLines + 1, -stream.prevNumCols
            if newlines := chunk.count("\n", done, offset):
                line, line_start = line + newlines, chunk.rfind("\n", done, offset) + 1
            self._counted = chunk, offset, line, line_start
            return line, offset - line_start - 1

        def commentClass(self, data: str) -> Any:
            return Comment, data

        def doctypeClass(self, name: str, public_id: str, system_id: str) -> Any:
            return Doctype, doctype_text(name, public_id, system_id)

        def generateImpliedEndTags(self, exclude: str | None = None) -> None:
            """As html5lib's own, without the recursion."""
            while (name := self.openElements[-1].name) in _ENDS_BY_ITSELF and name != exclude:
                self.openElements.pop()

    return ScratchTree


def _flatten(root: _Node, parse: Parse) -> None:
    writer = parse.writer
    stack = [iter(root.childNodes)]
    while stack:
        for child in stack[-1]:
            if child.__class__ is str:
                writer.data(child)
            elif child.__class__ is tuple:
                writer.string(*child)
            else:
                _write_start(child, parse)
                stack.append(iter(child.childNodes))
                child.parent = None  # With no cycle left, the scratch tree is freed at once.
                child.childNodes = ()
                break
        else:
            stack.pop()
            if stack:
                writer.end(None)


def _write_start(node: _Node, parse: Parse) -> None:
    writer, attrs = parse.writer, dict(node.attributes)
    is_foreign = node.namespace != XHTML
    if is_foreign:
        attrs = {
            NamespacedAttribute(*k) if isinstance(k, tuple) else k: v for k, v in attrs.items()
        }
    writer.start(node.nameTuple[1], attrs)
    if is_foreign:
        writer.set_traits(parse.traits_for(node.namespace, None))
    if node.position is not None:
        writer.set_position(*node.position)
