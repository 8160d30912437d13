"""Cut a page at its headings."""
