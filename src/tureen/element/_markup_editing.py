# mypy: disable-error-code="misc"
"""Edits that take markup or class names."""


class MarkupEditing:
    """Edits that take markup or class names."""

    __slots__ = ()
