"""A table as a grid, as rows and as records."""
