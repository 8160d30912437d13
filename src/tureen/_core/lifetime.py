"""Prompt Python to free old trees.

A table and its nodes form a cycle. Columns are so few objects that the collector, which counts
objects, would let thousands of dead documents pile up. So this counts bytes, by CPython's own
rule: collect when what is new passes a quarter of what was there.
"""

from __future__ import annotations

import gc
import sys
from typing import Final
from weakref import ref

from tureen._core.abandoned import free_if_abandoned
from tureen._core.columns import Columns
from tureen._core.dialect import Node

_LEAST_BUDGET: Final = 32 * 1024 * 1024
_BYTES_PER_BLOCK: Final = 40
_BYTES_PER_ROW: Final = 160
# Smaller trees are counted, but not followed.
_WORTH_FOLLOWING: Final = 16 * 1024


class _Ledger:
    """The trees made since the last collection. A race here only makes an estimate worse."""

    def __init__(self) -> None:
        self.size = 0
        self.budget = _LEAST_BUDGET
        self.followed: list[tuple[ref[Node], int]] = []
        self.has_news = False


_ledger: Final = _Ledger()


def note_tree(root: Node, row_count: int, text_size: int) -> None:
    """Count a tree that was just parsed, copied or unpickled. `root` may be None."""
    size = row_count * _BYTES_PER_ROW + 2 * text_size
    _ledger.size += size
    if root is not None and size >= _WORTH_FOLLOWING:
        _ledger.followed.append((ref(root), size))
        _ledger.has_news = True


def _is_collecting() -> bool:
    return gc.isenabled() and gc.get_threshold()[0] > 0


def text_size(rows: Columns) -> int:
    size = 0
    for value in rows.value_column:
        if isinstance(value, str):
            size += len(value)
        elif isinstance(value, dict):
            for text in value.values():
                size += len(text)
    return size


def collect_if_due() -> None:
    """Call this before a tree is made. Afterwards, the collection would age the new one."""
    ledger = _ledger
    if ledger.has_news and _is_collecting():
        ledger.has_news = False
        # In a loop, a variable may still hold the last tree, but no longer the one before.
        for root, _ in ledger.followed[-2:]:
            free_if_abandoned(root)
    if ledger.size < ledger.budget:
        return
    # That and Python's own young collections free many, and those do not count.
    followed, ledger.followed = ledger.followed, []
    for root, size in followed:
        if root() is None:
            ledger.size -= size
        else:
            ledger.followed.append((root, size))
    if ledger.size < ledger.budget * 7 // 8:
        return
    if _is_collecting():
        gc.collect()
    ledger.size, ledger.followed = 0, []
    ledger.budget = max(_LEAST_BUDGET, sys.getallocatedblocks() * _BYTES_PER_BLOCK // 4)
