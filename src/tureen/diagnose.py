"""Show what the parsers make of a document."""
