"""Read XML: with expat while it is well-formed, and from its first fault with a reader of ours."""
