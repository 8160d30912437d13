# mypy: disable-error-code="misc"
"""A tag as text, Markdown or table data."""


class Converting:
    """A tag as text, Markdown or table data."""

    __slots__ = ()
