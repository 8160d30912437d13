"""Prompt Python to free old soups.

A table and its nodes form a cycle. Columns allocate so few objects that the collector, which
counts objects, would let hundreds of dead documents pile up.
"""

import gc
import time

_LEAST_INTERVAL = 32 * 1024 * 1024
# About ten times what is parsed in a second. In a large heap, where a collection is slow, this
# spaces them out to a tenth of the time spent parsing.
_BYTES_PER_SECOND_OF_COLLECTION = 2_000_000_000

_until_next = _LEAST_INTERVAL


def count(size: int) -> None:
    """Note a document of this many bytes that only a collection can now free."""
    global _until_next
    _until_next -= size


def collect_if_due() -> None:
    global _until_next
    if _until_next < 0 and gc.isenabled():
        start = time.thread_time()
        gc.collect()
        seconds = time.thread_time() - start
        _until_next = max(_LEAST_INTERVAL, int(seconds * _BYTES_PER_SECOND_OF_COLLECTION))
