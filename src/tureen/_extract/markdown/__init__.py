"""A view as GitHub-flavoured Markdown."""
