"""`BeautifulSoup`: takes input, picks a builder, and owns the document."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import IO, Any, ClassVar, Literal

from tureen import _core as core
from tureen import _input, _response
from tureen._response import URL, Response
from tureen._support import ASCII_SPACES, is_called_from_a_file, outermost_call, warn, warn_renamed
from tureen.builder import TreeBuilder, builder_registry
from tureen.builder._parse import Parse
from tureen.element import (
    PYTHON_SPECIFIC_ENCODINGS,
    NavigableString,
    Tag,
    _output,
)
from tureen.exceptions import (
    GuessedAtParserWarning,
    ParseError,
    ParserRejectedMarkup,
    StopParsing,
    UnusualUsageWarning,
)
from tureen.filter import ElementFilter
from tureen.formatter import FormatterChoice

Markup = str | bytes | bytearray | memoryview | IO[str] | IO[bytes] | Response
Features = str | Sequence[str] | None
#: The input as it was given, if `keep_source` asks for it.
_Kept = str | bytes | None

_EVENTS = ("handle_starttag", "handle_endtag", "handle_data", "endData")
_RENAMED_ARGUMENTS = {"parseOnlyThese": "parse_only", "fromEncoding": "from_encoding"}
_OTHER_WORDS = {"charset": "from_encoding", "encoding": "from_encoding", "url": "base_url"}
_DROPPED_ARGUMENTS = (
    "convertEntities",
    "markupMassage",
    "smartQuotesTo",
    "selfClosingTags",
    "isHTML",
)


class BeautifulSoup(Tag):
    """A parsed HTML or XML document. It works like a `Tag` that holds the whole of it.

    Args:
        markup: A str, bytes, an open file, or a response of requests, httpx, Scrapy or urllib.
            Bytes are better than a str, as their encoding is worked out. A response also brings
            its address and its header's charset.
        features: The parser: "lxml", "xml", "html.parser", "html5lib" or "turbohtml". It may also
            be features that one must have, such as `["html5", "fast"]`.
        builder: A `TreeBuilder` or its class, in place of `features`.
        parse_only: A `SoupStrainer`. Only what it matches is kept.
        from_encoding: The encoding of the bytes, if you know it.
        exclude_encodings: Encodings that you know the bytes are not in.
        element_classes: Your subclasses to use, as in `{Tag: MyTag}`.
        base_url: The document's address, against which `get_url()` resolves links.
        on_error: "raise" refuses markup that has a fault, instead of repairing it.
        keep_source: Write whatever is not edited exactly as it was read. This needs "xml" or
            "html.parser".
        **kwargs: Options for the `TreeBuilder`, such as `multi_valued_attributes`.

    Attributes:
        original_encoding: The encoding that the bytes were read in. None for a str.
        declared_html_encoding: The encoding that an HTML document claims.
        contains_replacement_characters: Whether any bad bytes became U+FFFD.
    """

    ROOT_TAG_NAME: ClassVar[str] = core.DOCUMENT_NAME
    DEFAULT_BUILDER_FEATURES: ClassVar[Sequence[str]] = ["html", "fast"]
    ASCII_SPACES: ClassVar[str] = ASCII_SPACES

    _is_document = True
    _parse_in_progress: Any = None
    _parse_errors: Any = ()

    builder: TreeBuilder
    markup: Any = None
    original_encoding: str | None = None
    declared_html_encoding: str | None = None
    contains_replacement_characters = False

    def __init__(
        self,
        markup: Markup = "",
        features: Features = None,
        builder: TreeBuilder | type[TreeBuilder] | None = None,
        parse_only: ElementFilter | None = None,
        from_encoding: str | None = None,
        exclude_encodings: Iterable[str] | None = None,
        element_classes: Mapping[type, type] | None = None,
        *,
        base_url: str | URL | None = None,
        on_error: Literal["repair", "raise"] = "repair",
        keep_source: bool = False,
        **kwargs: Any,
    ) -> None:
        core.collect_if_due()
        if kwargs:
            renamed = _take_old_arguments(kwargs)
            features = features or kwargs.pop("parser", None)
            parse_only = parse_only or renamed.get("parse_only")
            from_encoding = from_encoding or renamed.get("from_encoding")
        text = _input.read_markup(markup)
        _check_arguments(markup, parse_only, from_encoding, on_error)
        self.builder = self._choose_builder(features, builder, kwargs, has_markup=bool(text))
        self.is_xml = self.builder.is_xml
        self.parse_only = parse_only
        self.element_classes: dict[Any, Any] = dict(element_classes or {})
        prepare = self.builder.prepare_markup
        if text is markup:
            _input.warn_if_locator(text)
        elif _response.is_response(markup):
            prepare = partial(prepare, document_declared_encoding=_response.charset_of(markup))
            base_url = _response.url_of(markup) if base_url is None else base_url
        if not self.is_xml:
            _input.warn_if_xml(text)
        forms = prepare(text, from_encoding, exclude_encodings=exclude_encodings)
        self._parse_first_accepted(
            forms, base_url, on_error == "raise", text if keep_source else None
        )

    def _choose_builder(
        self, features: Features, builder: Any, options: dict[str, Any], has_markup: bool
    ) -> TreeBuilder:
        if isinstance(builder or features, ElementFilter):
            raise TypeError("Pass a SoupStrainer by its keyword: parse_only=SoupStrainer(...).")
        if builder is None:
            wanted = (features,) if isinstance(features, str) else tuple(features or ())
            builder = builder_registry._require(wanted or tuple(self.DEFAULT_BUILDER_FEATURES))
            is_named = builder.NAME in wanted or any(n in wanted for n in builder.ALTERNATE_NAMES)
            if has_markup and not is_named and len(wanted) < 2 and is_called_from_a_file():
                message = GuessedAtParserWarning.MESSAGE % {"parser": builder.NAME}
                warn(message, GuessedAtParserWarning)
        if isinstance(builder, type):
            builder = _make_builder(builder, options) if options else builder()
        elif options:
            warn(
                f"{', '.join(options)} had no effect, as `builder` was already made. Pass the "
                "builder's class instead, or give the options to its constructor.",
                UnusualUsageWarning,
            )
        chosen: TreeBuilder = builder
        return chosen

    def _parse_first_accepted(
        self, forms: Iterable[Any], base_url: str | URL | None, raises: bool, kept: _Kept
    ) -> None:
        rejections = []
        for markup, *encoding in forms:
            self.original_encoding, self.declared_html_encoding = encoding[:2]
            self.contains_replacement_characters = bool(encoding[2])
            try:
                return self._parse_one(markup, base_url, raises, kept)
            except ParserRejectedMarkup as rejection:
                rejections.append(rejection)
        if len(rejections) == 1:
            raise rejections[0]
        reasons = "".join(f"\n  {rejection}" for rejection in rejections)
        raise ParserRejectedMarkup(f"The parser rejected every form of the markup:{reasons}")

    def _parse_one(
        self, markup: Any, base_url: str | URL | None, raises: bool, kept: _Kept
    ) -> None:
        builder = self.builder
        parse = self._parse_in_progress = self._start_parse(base_url, raises)
        if kept is not None:
            _start_keeping(parse, builder)
        self.markup = markup
        try:
            builder.initialize_soup(self)
            builder.reset()
            try:
                builder.feed(markup)
            except StopParsing:
                pass
            table = parse.finish()
        finally:
            builder.soup = None
            del self._parse_in_progress, self.markup
            parse.release()
        if kept is not None:
            _finish_keeping(parse, builder, kept, self.original_encoding)
        self.contains_replacement_characters |= parse.replaced_characters
        if parse.errors or parse.list_errors:
            self._parse_errors = parse.list_errors or parse.errors
        if self.parse_only is not None:
            parse.traits.dialect.is_well_formed = False
            table = core.strain(table, *self.parse_only._row_test(for_records=False))
        core.become_document(self, table, self.ROOT_TAG_NAME, len(markup))
        if self.element_classes and any(
            cls._has_own_constructor for cls in self.element_classes.values()
        ):
            self._run_constructors()

    def _start_parse(self, base_url: str | URL | None, raises: bool) -> Parse:
        builder, cls, classes = self.builder, type(self), self.element_classes
        dialect = builder._dialect()
        dialect.parser_class, dialect.element_classes = cls, classes
        dialect.base_url = None if base_url is None else str(base_url)
        traits = dialect.traits(classes.get(Tag, Tag), builder._NAMESPACE)
        if cls is not BeautifulSoup or not _is_built_in(builder):
            # The user's own code runs during this parse, and may call the soup's methods.
            core.become_document(self, core.Writer(traits).finish(), self.ROOT_TAG_NAME, 0)
        sees_events = cls is not BeautifulSoup and any(
            getattr(cls, event) is not getattr(BeautifulSoup, event) for event in _EVENTS
        )
        relay, keeps_positions = self if sees_events else None, bool(builder.store_line_numbers)
        return Parse(traits, builder._KEPT_EMPTY, keeps_positions, raises, relay)

    def _run_constructors(self) -> None:
        """Nodes are made without their constructors. The user's own classes may need theirs."""
        for node in self.descendants:
            if isinstance(node, Tag):
                if node._has_own_constructor:
                    twin = type(node)(
                        self, self.builder, node.name, node.namespace, node.prefix, node.attrs
                    )
                    node.attrs = twin.attrs
                    vars(node).update(vars(twin))
            elif isinstance(node, NavigableString) and node._has_own_constructor:
                vars(node).update(vars(type(node)(str(node))))

    def get_parse_errors(self) -> list[ParseError]:
        """Return the faults in the markup, each with `line`, `column` and `message`.

        For XML these are what was repaired. For HTML they are what the parser reports, which for
        html.parser is nothing.
        """
        return list(self._parse_errors() if callable(self._parse_errors) else self._parse_errors)

    def handle_starttag(
        self,
        name: str,
        namespace: str | None,
        nsprefix: str | None,
        attrs: Mapping[str, Any] | None,
        sourceline: int | None = None,
        sourcepos: int | None = None,
        namespaces: Mapping[str, str] | None = None,
    ) -> Tag | None:
        """For builders: open an element, and return it. Its children are there after the parse."""
        parse = self._parse_in_progress
        parse.handle_starttag(str(name), namespace, nsprefix, attrs, sourceline, sourcepos)
        for prefix, uri in (namespaces or {}).items():
            parse.note_prefix(prefix, uri)
        tag: Tag = parse.writer.newest_tag(self)
        return tag

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        """For builders: close the innermost open element of this name, and any inside it."""
        self._parse_in_progress.handle_endtag(name, nsprefix)

    def handle_data(self, data: str) -> None:
        """For builders: add a piece of text."""
        self._parse_in_progress.handle_data(str(data))

    def endData(self, containerClass: type[NavigableString] | None = None) -> None:
        """For builders: make the text so far one string, of a kind such as `Comment` if given."""
        if self._parse_in_progress is not None:
            self._parse_in_progress.endData(containerClass)

    def reset(self) -> None:
        """Empty the document."""
        self.clear()

    def new_tag(
        self,
        name: str,
        namespace: str | None = None,
        nsprefix: str | None = None,
        attrs: Mapping[str, Any] | None = None,
        sourceline: int | None = None,
        sourcepos: int | None = None,
        string: str | None = None,
        **kwattrs: Any,
    ) -> Tag:
        attrs = kwattrs | dict(attrs) if attrs else kwattrs
        tag_class, builder = self.element_classes.get(Tag, Tag), self.builder
        has_position = sourceline is not None or sourcepos is not None
        if tag_class is Tag and _is_built_in(builder) and type(name) is str and not has_position:
            # Tag's own constructor would take as long as all else that is done with most tags.
            tag: Tag = core.new_tag(self, Tag, name, namespace, nsprefix, attrs)
        else:
            tag = tag_class(
                self, builder, name, namespace, nsprefix, attrs,
                sourceline=sourceline, sourcepos=sourcepos,
            )  # fmt: skip
        if string is not None:
            tag.string = string
        return tag

    def new_string(self, s: str, subclass: type[NavigableString] | None = None) -> NavigableString:
        return self.string_container(subclass)(s)

    new_tag.__doc__, new_string.__doc__ = Tag.new_tag.__doc__, Tag.new_string.__doc__

    def string_container(
        self, base_class: type[NavigableString] | None = None
    ) -> type[NavigableString]:
        """Return the class that this document uses for a kind of string."""
        kind = base_class or NavigableString
        chosen: type[NavigableString] = self.element_classes.get(kind, kind)
        return chosen

    def decode(
        self,
        indent_level: int | None = None,
        eventual_encoding: str | None = _output.UNSAID_ENCODING,
        formatter: FormatterChoice = "minimal",
        iterator: Iterable[Any] | None = None,
        pretty_print: bool | None = None,
    ) -> str:
        """Return the document as markup. XML begins with a declaration. See `Tag.decode`."""
        if isinstance(indent_level, bool) or pretty_print is not None:
            warn_renamed("pretty_print", "indent_level=0")
            indent_level = 0 if indent_level or pretty_print else None
        markup = super().decode(indent_level, eventual_encoding, formatter, iterator)
        chosen = self.formatter_for_name(formatter)
        if not self.is_xml or _output.keeps_source(self, indent_level, chosen):
            return markup
        is_named = eventual_encoding and eventual_encoding not in PYTHON_SPECIFIC_ENCODINGS
        encoding = f' encoding="{eventual_encoding}"' if is_named else ""
        standalone = core.traits_of(self).dialect.standalone
        standalone = standalone and f' standalone="{standalone}"'
        return f'<?xml version="1.0"{encoding}{standalone}?>\n{markup}'

    def __getstate__(self) -> dict[str, Any]:
        # The filter has done its work, and may hold functions that cannot be pickled.
        errors = [tuple(error) for error in self.get_parse_errors()]
        return super().__getstate__() | {"parse_only": None, "_parse_errors": errors}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._parse_errors = [ParseError(*error) for error in self._parse_errors]


def _is_built_in(builder: TreeBuilder) -> bool:
    return builder.__module__ == TreeBuilder.__module__


def _start_keeping(parse: Parse, builder: TreeBuilder) -> None:
    if not builder._CAN_KEEP_SOURCE:
        raise ValueError(
            f"keep_source works with 'xml' and 'html.parser'. The {builder.NAME} builder may move "
            "and add nodes, so its tree does not follow the source."
        )
    if parse.relay is not None:
        raise ValueError(
            f"keep_source cannot follow a soup that overrides any of {', '.join(_EVENTS)}."
        )
    parse.traits.dialect.keeps_source = True


def _finish_keeping(
    parse: Parse, builder: TreeBuilder, given: str | bytes, encoding: str | None
) -> None:
    if parse.source is None:
        raise ValueError(f"keep_source cannot follow the feed() of {type(builder).__name__}.")
    if isinstance(given, bytes):
        parse.source.data, parse.source.encoding = given, encoding or ""
    elif given.startswith("\ufeff"):
        parse.source.mark = "\ufeff"


def soup_like(tag: Tag) -> BeautifulSoup:
    """An empty soup for part of a tag's content, with its base URL. No constructor is run."""
    root = core.root(tag)
    dialect = core.traits_of(root if root._is_document else tag).dialect
    if root._is_document:
        soup_class = type(root)
        state = {key: value for key, value in vars(root).items() if key != "_parse_errors"}
    else:
        soup_class = dialect.parser_class or BeautifulSoup
        builder: Any = dialect.builder_class
        features = "xml" if tag._is_xml else "html.parser"
        model = BeautifulSoup("", features, builder, element_classes=dialect.element_classes)
        state = vars(model)
        dialect = dialect if builder else core.traits_of(model).dialect
    traits = core.Traits(dialect, soup_class).replace(base=core.base_url(tag))
    soup: BeautifulSoup = object.__new__(soup_class)
    core.create_tag(soup, soup.ROOT_TAG_NAME, None, traits)
    vars(soup).update(state)
    return soup


class BeautifulStoneSoup(BeautifulSoup):
    """An old name for `BeautifulSoup(markup, "xml")`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        warn_renamed("BeautifulStoneSoup", 'BeautifulSoup(markup, "xml")')
        kwargs["features"] = "xml"
        super().__init__(*args, **kwargs)


def _make_builder(cls: type[TreeBuilder], options: dict[str, Any]) -> TreeBuilder:
    """Every keyword that we do not know comes here, so a wrong one would blame the builder."""
    try:
        return cls(**options)
    except TypeError as error:
        wrong = next((key for key in options if f"keyword argument {key!r}" in str(error)), None)
        if wrong is None:
            raise
    import difflib
    import inspect

    known = [
        *inspect.signature(BeautifulSoup).parameters.keys() - {"kwargs"},
        *inspect.signature(TreeBuilder).parameters,
    ]
    meant = _OTHER_WORDS.get(wrong) or next(iter(difflib.get_close_matches(wrong, known)), wrong)
    hint = f" Did you mean {meant}=?" if meant != wrong else ""
    raise TypeError(f"{outermost_call()}() got an unexpected keyword argument {wrong!r}.{hint}")


def _take_old_arguments(kwargs: dict[str, Any]) -> dict[str, Any]:
    for name in _DROPPED_ARGUMENTS:
        if name in kwargs:
            del kwargs[name]
            warn(f"{name} belongs to Beautiful Soup 3, and has no effect.", UnusualUsageWarning)
    renamed = {}
    for old, new in _RENAMED_ARGUMENTS.items():
        if old in kwargs:
            warn_renamed(old, new)
            renamed[new] = kwargs.pop(old)
    return renamed


def check_on_error(on_error: str) -> None:
    if on_error not in ("repair", "raise"):
        raise ValueError(f"on_error must be 'repair' or 'raise', not {on_error!r}.")


def _check_arguments(markup: object, parse_only: Any, from_encoding: Any, on_error: str) -> None:
    check_on_error(on_error)
    if from_encoding and isinstance(markup, str):
        warn("from_encoding has no effect on a str, which is already decoded.", UnusualUsageWarning)
    if parse_only is None:
        return
    if not isinstance(parse_only, ElementFilter):
        raise TypeError(f"parse_only must be a SoupStrainer, not {type(parse_only).__name__}.")
    if parse_only.excludes_everything:
        warn(
            f"Nothing can match parse_only={parse_only}, so the soup will be empty.",
            UnusualUsageWarning,
        )
