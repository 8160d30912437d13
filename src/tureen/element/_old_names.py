"""Beautiful Soup's older names. Each works, and warns if Beautiful Soup warns of it."""

from typing import Any

from tureen._support import warn_renamed

_ON_EVERY_NODE = {
    "fetchAllPrevious": "find_all_previous",
    "fetchNextSiblings": "find_next_siblings",
    "fetchParents": "find_parents",
    "fetchPrevious": "find_all_previous",
    "fetchPreviousSiblings": "find_previous_siblings",
    "findAllNext": "find_all_next",
    "findAllPrevious": "find_all_previous",
    "findNext": "find_next",
    "findNextSibling": "find_next_sibling",
    "findNextSiblings": "find_next_siblings",
    "findParent": "find_parent",
    "findParents": "find_parents",
    "findPrevious": "find_previous",
    "findPreviousSibling": "find_previous_sibling",
    "findPreviousSiblings": "find_previous_siblings",
    "getText": "get_text",
    "next": "next_element",
    "nextGenerator()": "next_elements",
    "nextSibling": "next_sibling",
    "nextSiblingGenerator()": "next_siblings",
    "parentGenerator()": "parents",
    "previous": "previous_element",
    "previousGenerator()": "previous_elements",
    "previousSibling": "previous_sibling",
    "previousSiblingGenerator()": "previous_siblings",
    "replaceWith": "replace_with",
}
_ON_TAGS = {
    "childGenerator()": "children",
    "findAll": "find_all",
    "findChild": "find",
    "findChildren": "find_all",
    "has_key": "has_attr",
    "isSelfClosing()": "is_empty_element",
    "parserClass": "parser_class",
    "recursiveChildGenerator()": "descendants",
    "replaceWithChildren": "unwrap",
    "replace_with_children": "unwrap",
}
_NOT_DEPRECATED = {"fetchPrevious", "getText", "next", "previous", "replace_with_children"}


def add_to(node_class: type, tag_class: Any) -> None:
    """An old name that ends in () was a method, where the new one is a property."""
    for owner, table in ((node_class, _ON_EVERY_NODE), (tag_class, _ON_TAGS)):
        for old, new in table.items():
            setattr(owner, old.removesuffix("()"), _alias(owner, old, new))
    tag_class.renderContents = _render_contents


def _alias(owner: type, old: str, new: str) -> Any:
    def warn() -> None:
        if old not in _NOT_DEPRECATED:
            warn_renamed(old, new)

    def read(node: Any) -> Any:
        warn()
        return getattr(node, new)

    def write(node: Any, value: Any) -> None:
        warn()
        setattr(node, new, value)

    def call(node: Any, *args: Any, **kwargs: Any) -> Any:
        return read(node)(*args, **kwargs)

    read.__doc__ = call.__doc__ = f"An old name for `{new}`."
    if old.endswith("()"):
        return read
    return property(read, write) if isinstance(getattr(owner, new), property) else call


def _render_contents(
    tag: Any, encoding: str | None = "utf-8", prettyPrint: bool = False, indentLevel: int = 0
) -> Any:
    """An old form of `encode_contents`."""
    warn_renamed("renderContents", "encode_contents")
    level = indentLevel if prettyPrint else None
    return tag.encode_contents(level, encoding) if encoding else tag.decode_contents(level)
