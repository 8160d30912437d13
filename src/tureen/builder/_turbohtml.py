"""The builder for turbohtml."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from tureen._core import XHTML
from tureen.builder._base import BROWSER_SYNTAX, HTMLTreeBuilder
from tureen.exceptions import FeatureNotFound, ParseError


class TurboHTMLTreeBuilder(HTMLTreeBuilder):
    """turbohtml: a browser's tree at C speed. It needs the `fast` extra."""

    NAME = "turbohtml"
    features: ClassVar[list[str]] = ["turbohtml", "html5", "html", "fast", "permissive"]
    _SYNTAX = BROWSER_SYNTAX
    _NAMESPACE = XHTML

    def feed(self, markup: str) -> None:
        """Parse text."""
        try:
            import turbohtml
        except ImportError:
            raise FeatureNotFound(
                "The turbohtml builder needs the turbohtml package. Install tureen's 'fast' extra "
                '(pip install ".[fast]" in its folder), or run: pip install turbohtml'
            ) from None
        from tureen.builder._turbohtml_rows import write_rows

        parse, context = self.soup._parse_in_progress, self._context
        options = {"positions": parse.keeps_positions, "allow_declarative_shadow_roots": False}
        if context is None:
            root: Any = turbohtml.parse(markup, **options)
            parse.list_errors = partial(_errors, root)
            for error in _errors(root) if parse.raises else ():
                parse.report(*error)
        else:
            root = turbohtml.parse_fragment(markup, context, **options)
        write_rows(root, parse, turbohtml)
        parse.deliver()


def _errors(document: Any) -> list[ParseError]:
    return [ParseError(error.line, error.col + 1, error.code) for error in document.errors]
