"""XPath, evaluated by lxml on a mirror of the tree."""
