# mypy: disable-error-code="misc"
"""XPath searches."""


class XPathSearch:
    """XPath searches."""

    __slots__ = ()
