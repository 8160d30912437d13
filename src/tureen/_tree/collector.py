"""Prompt Python to free old soups.

A table and its nodes form a cycle. Columns allocate so few objects that the collector, which
counts objects, would let hundreds of dead documents pile up.
"""

import gc
import time
import weakref
from typing import Any

_LEAST_INTERVAL = 32 * 1024 * 1024
# About ten times what is parsed in a second. In a large heap, where a collection is slow, this
# spaces them out to a tenth of the time spent parsing.
_BYTES_PER_SECOND_OF_COLLECTION = 2_000_000_000
_WORTH_FREEING = 32 * 1024
_LONGEST_PAUSE = 1024


class _State:
    until_full = _LEAST_INTERVAL
    newest: tuple[weakref.ref[Any], int] | None = None
    #: How many documents to let pass before trying a young collection again, and the next such.
    pause, next_pause = 0, 1


def count(size: int, root: weakref.ref[Any] | None = None) -> None:
    """Note a document of this many bytes that only a collection can now free."""
    _State.until_full -= size
    if root is not None and size >= _WORTH_FREEING:
        _State.newest = root, size


def collect_if_due() -> None:
    if (newest := _State.newest) is not None and gc.isenabled():
        _State.newest = None
        _collect_young(*newest)
    if _State.until_full < 0 and gc.isenabled():
        start = time.thread_time()
        gc.collect()
        seconds = time.thread_time() - start
        _State.until_full = max(_LEAST_INTERVAL, int(seconds * _BYTES_PER_SECOND_OF_COLLECTION))


def _collect_young(root: weakref.ref[Any], size: int) -> None:
    """Freeing the last soup while it is still in the CPU's cache saves a tenth of a whole job.

    The cost does not depend on the size of the heap. If the soup turns out to be in use, this
    only ages it, so each failure doubles the wait before the next try.
    """
    if _State.pause:
        _State.pause -= 1
        return
    gc.collect(1)
    if root() is None:
        _State.until_full += size
        _State.next_pause = 1
    else:
        _State.pause, _State.next_pause = (
            _State.next_pause - 1,
            min(_State.next_pause * 2, _LONGEST_PAUSE),
        )
