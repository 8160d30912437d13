"""Compile `find_all`'s arguments once, and run them over rows."""
