# mypy: disable-error-code="misc"
"""Selections that must match, sections, links, metadata and forms."""


class Scraping:
    """Selections that must match, sections, links, metadata and forms."""

    __slots__ = ()
