"""The errors and warnings that tureen raises."""

from typing import NamedTuple

__all__ = [
    "AttributeResemblesVariableWarning",
    "FeatureNotFound",
    "GuessedAtParserWarning",
    "LimitExceeded",
    "MarkupResemblesLocatorWarning",
    "NoMatchError",
    "ParseError",
    "ParserRejectedMarkup",
    "StopParsing",
    "UnusualUsageWarning",
    "XMLParsedAsHTMLWarning",
]


class ParseError(NamedTuple):
    """One fault in a document, as `get_parse_errors()` lists it. Lines and columns start at 1."""

    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


class FeatureNotFound(ValueError):
    """No tree builder has the features that were asked for."""


class ParserRejectedMarkup(Exception):
    """The markup was not parsed. The message says why."""

    def __init__(self, message_or_exception: str | Exception) -> None:
        if isinstance(message_or_exception, Exception):
            message_or_exception = f"{type(message_or_exception).__name__}: {message_or_exception}"
        super().__init__(message_or_exception)


class LimitExceeded(ParserRejectedMarkup, ValueError):
    """The markup is past one of tureen's stated limits."""


class NoMatchError(LookupError):
    """A selector that had to match found nothing."""


class StopParsing(Exception):
    """Raise this in a builder or a `handle_*` method to keep the tree as it is so far."""


class GuessedAtParserWarning(UserWarning):
    """No parser was named, so the result may depend on what is installed."""

    MESSAGE = (
        "No parser was named. Parsers repair broken markup in different ways, so to get the same "
        'tree everywhere, name the one that is being used: BeautifulSoup(markup, "%(parser)s").'
    )


class UnusualUsageWarning(UserWarning):
    """The call works, but is probably not what was meant."""


class MarkupResemblesLocatorWarning(UnusualUsageWarning):
    """The markup looks like a URL or a file name, not like a document."""


class AttributeResemblesVariableWarning(UnusualUsageWarning, SyntaxWarning):
    """A search keyword looks like a slip of the fingers, such as `_class` for `class_`."""


class XMLParsedAsHTMLWarning(UnusualUsageWarning):
    """An XML document was given to an HTML parser."""

    MESSAGE = (
        "This looks like an XML document, but it is going to an HTML parser, which will put its "
        'names in lower case and may move its tags. Pass features="xml". If you do mean to parse '
        "it as HTML, filter out XMLParsedAsHTMLWarning."
    )
