"""Tokens that change whenever any tree does, so that a reader can tell that none has.

Each change stores a new object. A counter could lose a step between threads.
"""

structure = object()
attributes = object()
