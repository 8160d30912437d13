"""Get data out of a tree. Each module loads at its first use."""
