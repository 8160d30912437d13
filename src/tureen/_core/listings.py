"""Keep a tag's `contents` in step with its links. Only tags that were asked for it have one."""

from __future__ import annotations

from typing import Final
from weakref import ref

from tureen._core.cursor import Cursor
from tureen._core.dialect import Node
from tureen._core.table import Link, Listing, Table, publishing

_LONG_SHIFT: Final = 1000
# Making the list again costs about as much as this many shifts.
_MOST_UNSEEN_SHIFTS: Final = 200


def contents(tag: Node) -> list[Node]:
    """A tag's one list of children. Reading it leaves the tag closed."""
    listing = listing_of(tag)
    listing.shifts = 0
    return listing.items


def listing_of(tag: Node) -> Listing:
    table: Table = tag._table_
    row: int = tag._row_
    listing = listing_at(table, row)
    if listing is not None:
        return listing
    items = table.traits_column[row].dialect.factory.contents_class(child_nodes(table, row))
    items.owner = tag
    listing = Listing(items)
    with publishing:
        if table.listings is None:
            table.listings = {}
        return table.listings.setdefault(row, listing)


def listing_at(table: Table, row: int) -> Listing | None:
    return None if table.listings is None else table.listings.get(row)


def forget_contents(tag: Node) -> None:
    """Leave the list as it is. The tag gets a new one when it is next asked."""
    table: Table = tag._table_
    if table.listings is not None:
        table.listings.pop(tag._row_, None)


def child_nodes(table: Table, row: int) -> list[Node]:
    nodes, place = [], Cursor(table, row)
    goes_on = place.to_first_child()
    while goes_on:
        nodes.append(place.node())
        goes_on = place.to_next_sibling()
    return nodes


def index(tag: Node, child: Node) -> int:
    """Where a child stands in its parent's `contents`."""
    listing = listing_of(tag)
    listing.shifts = 0
    return _position(listing, child)


def _position(listing: Listing, child: Node) -> int:
    """Look outwards from the last one found, as loops go through children in order."""
    items = listing.items
    if items and items[-1] is child:  # A loop that takes from the end may insert anywhere.
        return len(items) - 1
    later = min(listing.hint, len(items) - 1)
    earlier = later - 1
    while later < len(items) or earlier >= 0:
        if later < len(items) and items[later] is child:
            listing.hint = later
            return later
        if earlier >= 0 and items[earlier] is child:
            listing.hint = earlier
            return earlier
        later += 1
        earlier -= 1
    raise ValueError("That element is not a child of this tag.")


def refill(listing: Listing, nodes: list[Node]) -> None:
    list.__setitem__(listing.items, slice(None), nodes)
    listing.has_repeats, listing.moved_to = False, -1


def splice(parent: Link, place: Link | None, removes: bool, new: Link | None) -> None:
    """Note a change that is about to be made at one child, or with None, at the end."""
    listing = listing_at(parent.table, parent.row)
    if listing is None:
        return
    if listing.has_repeats:
        refill(listing, child_nodes(parent.table, parent.row))
    count = len(listing.items)
    start = count if place is None else _position(listing, place.table.node(place.row))
    nodes = [] if new is None else [new.table.node(new.row)]
    list.__setitem__(listing.items, slice(start, start + removes), nodes)
    if count - start > _LONG_SHIFT and removes != (new is not None):
        listing.shifts += 1
        if listing.shifts > _MOST_UNSEEN_SHIFTS:
            _drop_unless_held(parent, listing)


def _drop_unless_held(parent: Link, listing: Listing) -> None:
    """A long list that no program holds would only make each edit slow."""
    held = ref(listing.items)
    listing.items, listing.shifts = [], 0
    if (items := held()) is not None:
        listing.items = items
    elif parent.table.listings is not None:
        del parent.table.listings[parent.row]
