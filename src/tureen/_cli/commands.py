"""Run a command on each file, with grep's exit status and one line for each failure."""

import errno
import importlib
import io
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from tureen._cli.search import search
from tureen._input import LONGEST_SIGNATURE, find_decompressor, open_binary, read_markup
from tureen._soup import BeautifulSoup
from tureen.diagnose import _is_plainly_xml, _report

_MATCHED, _NO_MATCH, _FAILED, _INTERRUPTED = 0, 1, 2, 130

# Windows reports a pipe whose reader has gone as an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)

_XML_ENDINGS = frozenset({".atom", ".rdf", ".rss", ".svg", ".xml"})

#: Takes a file's name, its bytes and whether they are XML. Gives lines, and whether they match.
Command = Callable[[str, bytes, bool], tuple[list[str], bool]]


def execute(options: Namespace) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    command: Command = _diagnose if options.command == "diagnose" else partial(_find, options)
    try:
        if options.command != "diagnose":
            command("", b"", False)  # A bad selector or option fails once, before any is read.
    except Exception as error:
        _complain(_describe(error))
        return _FAILED
    try:
        return _run_on_files(command, options.files, options.command == "diagnose")
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run_on_files(command: Command, names: list[str], has_headings: bool) -> int:
    has_matched = has_failed = False
    for name in names:
        label = "standard input" if name == "-" else name
        try:
            with warnings.catch_warnings(record=True) as cautions:
                markup = _read(name)
                has_xml_name = not _XML_ENDINGS.isdisjoint(PurePath(name.lower()).suffixes)
                lines, is_match = command(name, markup, _is_plainly_xml(markup, has_xml_name))
        except Exception as error:  # Each decompressor has errors of its own.
            is_url = isinstance(error, OSError) and name.startswith(("http://", "https://"))
            hint = "tureen does not fetch. Pipe the page in, as with: curl URL | tureen ..."
            _complain(f"{label}: {hint if is_url else _describe(error)}")
            has_failed = True
            continue
        if not markup or markup.isspace():
            _complain(f"{label}: The input is empty.")
        for caution in cautions:
            _complain(f"{label}: {caution.message}")
        has_matched |= is_match
        try:
            _write([f"==> {label} <==", *lines] if has_headings and len(names) > 1 else lines)
        except OSError as error:
            # Python flushes once more as it exits, and must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno not in _CLOSED_PIPE:
                _complain(f"standard output: {_describe(error)}")
                has_failed = True
            break
    return _FAILED if has_failed else _MATCHED if has_matched else _NO_MATCH


def _read(name: str) -> bytes:
    with open(0, "rb", closefd=False) if name == "-" else open_binary(name) as file:
        # A pipe has no name to tell that it is compressed.
        head = file.peek(LONGEST_SIGNATURE) if isinstance(file, io.BufferedReader) else b""
        module = find_decompressor(head)
        if module == "zipfile":
            raise ValueError("This is a ZIP archive. Unpack it first.")
        markup = read_markup(importlib.import_module(module).open(file) if module else file)
    assert isinstance(markup, bytes)
    return markup


def _write(lines: list[str]) -> None:
    for line in lines:
        print(line, end="" if line.endswith("\n") else "\n")
    print(end="", flush=True)


def _diagnose(name: str, markup: bytes, is_xml: bool) -> tuple[list[str], bool]:
    return list(_report(markup, is_xml)), True


def _find(options: Namespace, name: str, markup: bytes, is_xml: bool) -> tuple[list[str], bool]:
    parser = options.parser or ("xml" if is_xml else "lxml")
    soup = BeautifulSoup(io.BytesIO(markup), parser, base_url=options.base_url)
    if soup.is_xml and markup and (errors := soup.get_parse_errors()):
        warnings.warn(f"repaired the XML, whose first fault is at {errors[0]}", stacklevel=1)
    texts, is_match = search(soup, options, name)
    if options.with_filename and not options.json:
        label = "(standard input)" if name == "-" else name
        texts = [
            f"{label}:{line}" for text in texts for line in text.removesuffix("\n").split("\n")
        ]
    return texts, is_match


def _describe(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return reason.strip().partition("\n")[0] or type(error).__name__


def _complain(message: str) -> None:
    print("tureen:", *message.splitlines(), file=sys.stderr)
