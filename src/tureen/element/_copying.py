"""Copy a node, with what its class's own constructor gave it."""

from __future__ import annotations

import copy
from typing import Any

from tureen import _core as core

#: A key in `copy.deepcopy`'s memo for a function that says what stands for a node in the copy.
TWIN_OF = "twin of"
# Nothing changes these after the parse.
_SHARED = ("builder", "parse_only", "_parse_errors")


def copy_of(rows: core.Rows) -> core.Node:
    """Make a new tree of some rows. A subclass's constructor is not run again."""
    constructed = [(row, node) for row, node in rows.made_nodes() if node._has_own_constructor]
    root = core.copy_rows(rows)
    if not constructed:
        return root
    memo: dict[Any, Any] = {TWIN_OF: lambda node: _twin(node, rows, root)}
    for row, node in constructed:
        own = {k: v if k in _SHARED else _own_copy(v, memo) for k, v in vars(node).items()}
        core.node_at(root, row).__dict__.update(own)
    return root


def _twin(node: core.Node, rows: core.Rows, root: core.Node) -> core.Node:
    row = rows.row_of(node)
    return node if row < 0 else core.node_at(root, row)


def _own_copy(value: object, memo: dict[Any, Any]) -> object:
    try:
        return copy.deepcopy(value, memo)
    except TypeError:  # A lock or an open file, say, of which there can be only one.
        return value
