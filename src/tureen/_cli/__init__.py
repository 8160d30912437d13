"""The `tureen` command."""
