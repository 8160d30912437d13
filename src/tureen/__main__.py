"""`python -m tureen`."""
