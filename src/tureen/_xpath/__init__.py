"""XPath, evaluated by lxml on a mirror of as much of the tree as a path can read."""
