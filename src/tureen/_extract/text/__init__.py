"""The text that a reader sees, and searching by it."""
