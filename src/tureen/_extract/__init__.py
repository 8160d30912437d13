"""Get data out of a tree. Each module is one algorithm over rows."""
