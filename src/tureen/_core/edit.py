"""Make nodes, and change a tree. Each edit checks its arguments before it changes anything."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from tureen._core import attributes, cache, links, listings
from tureen._core.bases import traits_for_leaving
from tureen._core.columns import NO_ATTRIBUTES, Live
from tureen._core.cursor import Cursor, walk
from tureen._core.dialect import Dialect, Node, Traits
from tureen._core.links import link_of, open_up
from tureen._core.relatives import parent, traits_of, usual_text_kinds
from tureen._core.rows import Rows
from tureen._core.table import Link, Table, blank_string, blank_tag, table_of_one


def create_tag(tag: Node, name: str, attrs: Mapping[Any, Any] | None, traits: Traits) -> Node:
    """Make a new object an empty tag that is in no tree, and return it."""
    value = attributes.adopt(name, attrs, traits.dialect)
    table_of_one(name, value, traits).bind(0, tag)
    if isinstance(value, Live):
        attributes.claim(tag, value.attrs, traits.dialect.factory)
    return tag


def new_tag(
    near: Node,
    tag_class: type,
    name: str,
    namespace: str | None,
    prefix: str | None,
    attrs: Mapping[Any, Any] | None,
) -> Node:
    """Make an empty tag with the settings of another node, and run no constructor."""
    traits = traits_of(near).dialect.traits(tag_class, namespace, prefix, True)
    return create_tag(blank_tag(tag_class), name, attrs, traits)


def create_string(string: Node, text: str, dialect: Dialect) -> Node:
    """Make a new object a string that is in no tree, and return it."""
    table_of_one("", text, dialect.traits(type(string), edited=True)).bind(0, string)
    return string


def is_created(node: Node) -> bool:
    return hasattr(node, "_table_")


def set_traits(node: Node, **changes: Any) -> None:
    table: Table = node._table_
    table.set_traits(node._row_, traits_of(node).replace(**changes))
    cache.note_change(node)


def set_position(tag: Node, line: int | None, column: int | None) -> None:
    table: Table = tag._table_
    if table.position_column is None:
        table.position_column = [None] * len(table)
    if (span := table.span(tag._row_)) is not None:
        span = span.shifted(span.source, 0)  # Copies share the old one.
        span.position = line, column
    table.position_column[tag._row_] = span or (line, column)


def rename(tag: Node, name: str) -> None:
    """Change a tag's name, and nothing that followed from the old one."""
    attributes.attrs_of(tag)
    table: Table = tag._table_
    row: int = tag._row_
    traits = table.traits(row).copy()
    traits.can_be_empty, traits.text_kinds = traits.is_void(table.name(row)), usual_text_kinds(tag)
    traits.edited = True
    cache.note_name(tag)
    table.set_traits(row, traits)
    table.set_name(row, name)
    tag._name_ = name
    cache.note_name(tag)


def as_nodes(near: Node, values: Iterable[object]) -> list[Node]:
    """Turn what a user asks to insert into nodes. A document stands for its children."""
    factory = traits_of(near).dialect.factory
    nodes: list[Node] = []
    for value in values:
        if isinstance(value, factory.node_base):
            node: Node = value
            if traits_of(node).is_document:
                nodes += listings.child_nodes(node._table_, node._row_)
            else:
                nodes.append(node)
        elif isinstance(value, str):
            text, kind = str.__str__(value), factory.string_class
            nodes.append(create_string(blank_string(kind, text), text, factory.no_builder))
        elif value is None:
            raise ValueError("Cannot insert None. Did a search find nothing?")
        else:
            raise TypeError(f"Cannot insert {type(value).__name__}: only a tag or a str.")
    return nodes


def _newcomers(above: Link, nodes: list[Node]) -> list[Link]:
    found = []
    for node in nodes:
        link = link_of(node)
        if link is above or links.is_above(link, above):
            raise ValueError(f"Cannot put <{node.name}> inside itself or its own descendant.")
        found.append(link)
    return found


def _detach(link: Link) -> None:
    """Take a child from its parent, for another place in the same tree."""
    if link.parent is not None:
        listings.splice(link.parent, link, True, None)
        links.untie(link)


def _take(link: Link, above: Link) -> None:
    """Detach what is about to be a child of `above`."""
    if link.parent is None and not link.row:
        return
    if link.parent is above or _are_of_one_page(link, above):
        _detach(link)
    else:
        _remove(link)
        links.release(link)


def _are_of_one_page(link: Link, other: Link) -> bool:
    if link.table.traits(link.row).dialect is not other.table.traits(other.row).dialect:
        return False
    return cache.marked_tree(link.table, link.row) is other.tree


def _put(link: Link, above: Link, before: Link | None) -> None:
    listings.splice(above, before, False, link)
    links.tie(link, above, before)


def _leave(link: Link) -> None:
    """The one way that a child goes out of its tree, once its parent's list has been seen to."""
    traits = traits_for_leaving(Cursor(link.table, link.row))
    links.untie(link)
    link.table.set_traits(link.row, traits)
    cache.mark(link, None)


def _insert(above: Link, before: Link | None, newcomers: list[Link]) -> None:
    for link in newcomers:
        if link is before:
            before = link.next
            continue
        _take(link, above)
        _put(link, above, before)


def _parent_for(link: Link, action: str) -> Link:
    if link.parent is None:
        raise ValueError(f"Cannot {action} an element that has no parent.")
    return link.parent


def insert(tag: Node, position: int, values: Iterable[object]) -> list[Node]:
    """Move nodes to just before the child that is now at `position`, and return them."""
    nodes = as_nodes(tag, values)
    above = open_up(link_of(tag))
    before = above.first if position == 0 else None
    if position and position != sys.maxsize:
        children = listings.contents(tag)
        position = max(position + len(children), 0) if position < 0 else position
        before = link_of(children[position]) if position < len(children) else None
    _insert(above, before, _newcomers(above, nodes))
    return nodes


def insert_beside(node: Node, values: Iterable[object], is_after: bool) -> list[Node]:
    if traits_of(node).is_document:
        raise NotImplementedError("Nothing can go beside a document. Use insert() or append().")
    nodes = as_nodes(node, values)
    if any(new is node for new in nodes):
        raise ValueError("Cannot insert an element beside itself.")
    link = link_of(node)
    above = _parent_for(link, "insert beside")
    _insert(above, link.next if is_after else link, _newcomers(above, nodes))
    return nodes


def replace(node: Node, values: Iterable[object]) -> None:
    nodes, link = as_nodes(node, values), link_of(node)
    above = _parent_for(link, "replace")
    newcomers = _newcomers(above, nodes)
    if len(newcomers) == 1 and newcomers[0] is not link:  # This shifts no other child.
        _take(newcomers[0], above)
        _hand_on_span(link, newcomers[0])
        listings.splice(above, link, True, newcomers[0])
        links.tie(newcomers[0], above, link)
        _leave(link)
        links.set_free(link)
        return
    _insert(above, link, newcomers)
    if link not in newcomers:
        extract(node)


def _hand_on_span(old: Link, new: Link) -> None:
    """New text that replaces a string is written as a revision of that."""
    span, table, was = old.table.span(old.row), new.table, old.table.traits(old.row)
    if (span is None and not was.unread) or len(table) > 1 or table.span(0) is not None:
        return
    if not (_is_joinable(was) and _is_joinable(table.traits(0))):
        return
    if was.unread and not table.traits(0).unread:
        table.set_traits(0, table.traits(0).replace(dialect=was.dialect, unread=was.unread))
    if span is not None and not span.is_raw:
        as_read = span.value or old.table.text(old.row)
        span = span.shifted(span.source, 0)
        span.value = None if as_read == table.text(0) else as_read
        table.position_column = [span]


def extract(node: Node) -> None:
    link = link_of(node)
    _remove(link)
    links.set_free(link)


def _remove(link: Link) -> None:
    """Take a child out of its tree."""
    if link.parent is not None:
        listings.splice(link.parent, link, True, None)
        _leave(link)


def wrap(node: Node, wrapper: Node) -> None:
    if wrapper is node:
        raise ValueError("Cannot wrap an element in itself.")
    link = link_of(node)
    above = _parent_for(link, "wrap")
    newcomers = _newcomers(above, [wrapper])
    _insert(above, link, newcomers)
    _detach(link)
    _put(link, open_up(newcomers[0]), None)


def unwrap(tag: Node) -> None:
    link = link_of(tag)
    above = _parent_for(link, "unwrap")
    open_up(link)
    if (listing := listings.listing_at(link.table, link.row)) is not None:
        listings.refill(listing, [])
    kept_base = traits_of(tag).base
    while (child := link.first) is not None:
        links.untie(child)
        if kept_base and (traits := child.table.traits(child.row)).is_tag:
            child.table.set_traits(child.row, traits.on_leaving(kept_base, traits.decomposed))
        _put(child, above, link)
    _detach(link)
    cache.mark(link, None)


def assign(tag: Node, values: Iterable[object]) -> None:
    """Make a tag's children exactly these. A node that is given twice stands at its last place."""
    nodes = as_nodes(tag, values)
    above = open_up(link_of(tag))
    newcomers = _newcomers(above, nodes)
    listing = listings.listing_at(above.table, above.row)
    if above.first is None and listing is None:
        _insert(above, None, newcomers)
        return
    if len(newcomers) == 1 and above.first is not None and above.first is above.last:
        _hand_on_span(above.first, newcomers[0])
    staying = set(newcomers)
    for link in newcomers:
        if link.parent is not above:
            _take(link, above)
    while (child := above.first) is not None:
        if child in staying:
            links.untie(child)
        else:
            _leave(child)
            if child.table.made_node(child.row) is not None:  # The program may be keeping it.
                links.set_free(child)
    for link in newcomers:
        links.untie(link)
        links.tie(link, above, None)
    if listing is not None:
        listings.refill(listing, nodes)
        listing.has_repeats = len(staying) < len(nodes)


def set_text(tag: Node, text: str) -> None:
    """Make some plain text a tag's only child."""
    table: Table = tag._table_
    factory = table.traits_column[0].dialect.factory
    if not table.give_text(text, factory.no_builder.traits(factory.string_class, edited=True)):
        assign(tag, [text])


def set_child(tag: Node, position: int, value: object) -> None:
    """`tag.contents[position] = value`. Half a swap takes constant time, so a shuffle is linear."""
    listing = listings.listing_of(tag)
    items = listing.items
    old = items[position]
    position %= len(items)
    nodes = as_nodes(tag, [value])
    if old is value:
        return
    is_sibling = len(nodes) == 1 and parent(nodes[0]) is tag
    if not (listing.has_repeats or is_sibling):
        replace(old, nodes)
        return
    # The place that a repeated node has left, which the second half of a swap fills.
    is_vacant = 0 <= listing.moved_to != position and items[listing.moved_to] is old
    if len(nodes) != 1 or (listing.has_repeats and not is_vacant):
        assign(tag, [*items[:position], *nodes, *items[position + 1 :]])
        return
    above = open_up(link_of(tag))
    link = _newcomers(above, nodes)[0]
    if not is_sibling:
        _take(link, above)
    before = link_of(items[position + 1]) if position + 1 < len(items) else None
    if link is not before:
        links.untie(link)
        links.tie(link, above, before)
    if not is_vacant:
        _leave(link_of(old))
    list.__setitem__(items, position, nodes[0])
    listing.has_repeats, listing.moved_to = is_sibling, position if is_sibling else -1


def delete_child(tag: Node, position: int) -> None:
    """`del tag.contents[position]`."""
    listing = listings.listing_of(tag)
    if listing.has_repeats:
        others = list(listing.items)
        del others[position]
        assign(tag, others)
    else:
        extract(listing.items[position])


def smooth(top: Node) -> None:
    """Join each run of neighbouring strings below a tag into one."""
    rows = Rows(top)
    parents = {
        rows.parent(row)
        for row in range(2, len(rows))
        if _is_joinable(rows.traits(row)) and _is_joinable(rows.traits(row - 1))
        if rows.parent(row) == rows.parent(row - 1)
    }
    for tag in [rows.node(row) for row in sorted(parents)]:
        children: list[Node] = []
        for joins, group in groupby(listings.contents(tag), lambda n: _is_joinable(traits_of(n))):
            nodes = list(group)
            children += ["".join(nodes)] if joins and len(nodes) > 1 else nodes
        assign(tag, children)


def _is_joinable(traits: Traits) -> bool:
    return not (traits.is_tag or traits.node_class._is_preformatted)


def decompose(node: Node) -> None:
    """Detach a node, and leave it and each node below it alone, and each tag empty."""
    _detach(link_of(node))
    runs = walk(node, True)
    spans = [(runs.at_table, runs.run_start, runs.run_stop)]
    while runs.next_run():
        spans.append((runs.at_table, runs.run_start, runs.run_stop))
    for table, start, stop in spans:
        for row in range(start, stop):
            if (dead := table.made_node(row)) is not None:
                traits = table.traits_column[row].on_leaving(None, True)
                # A program that kept a string may yet print or pickle it.
                value = NO_ATTRIBUTES if traits.is_tag else table.text(row)
                table_of_one("", value, traits).bind(0, dead)
        table.vacate(start, stop)
