# mypy: disable-error-code="misc"
"""XPath searches."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tureen.element import Tag


class XPathSearch:
    """XPath searches."""

    __slots__ = ()

    def select_xpath(
        self: Tag, path: str, namespaces: Mapping[Any, str] | None = None, **variables: Any
    ) -> Any:
        """Evaluate an XPath 1.0 expression, starting from this tag.

        `.//a` looks inside this tag, and `//a` in the whole document. A name with no prefix
        matches in any namespace, as it does in `find()`.

        Args:
            path: The expression, such as `"//a[@rel=$rel]/@href"`.
            namespaces: Prefixes and their URIs, besides those that the document declares.
            **variables: A value for each `$name`: a string, number, boolean, tag or list of tags.

        Returns:
            A list in document order, of this tree's own tags, strings and comments, and of
            attribute values as plain strings. An expression such as `count(a)` gives a str, a
            float or a bool.

        Raises:
            ValueError: The path is not valid, or names an unknown variable or XML prefix.
        """
        from tureen._xpath import evaluate  # It would add a tenth to the time of our import.

        return evaluate(self, path, namespaces, variables)
