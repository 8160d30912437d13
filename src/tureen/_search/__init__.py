"""Compile `find_all`'s arguments once, and run them along an axis."""
