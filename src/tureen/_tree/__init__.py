"""The column table, its writer, the walker, and the one module that changes structure."""
