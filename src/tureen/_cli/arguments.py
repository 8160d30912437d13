"""The commands' options and help."""

import sys
from argparse import ArgumentParser, Namespace

from tureen._core import IS_COMPILED

_STATUS = "Exit status: 0 if something matched, 1 if nothing did, 2 after an error."


def parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(prog="tureen", description="Get data out of HTML and XML.")
    how = "compiled" if IS_COMPILED else "interpreted"
    version = f"tureen {sys.modules['tureen'].__version__} ({how})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, epilog: str | None = None) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, epilog=epilog)
        command.set_defaults(command=name)
        return command

    _add_search(add_command("select", "print what a CSS selector matches", _STATUS), "CSS")
    _add_search(add_command("xpath", "print what an XPath expression gives", _STATUS), "PATH")
    _add_files(add_command("diagnose", "show the encoding, the errors, and how parsers differ"))
    add_command("run", "run a Python program with tureen in the place of bs4")
    # Only a command's own parser can take options between its other arguments.
    if arguments and arguments[0] in commands.choices:
        options: Namespace = commands.choices[arguments[0]].parse_intermixed_args(arguments[1:])
        return options
    return parser.parse_args(arguments or ["--help"])


def _add_search(command: ArgumentParser, metavar: str) -> None:
    command.add_argument("query", metavar=metavar, type=_as_text, help="what to look for")
    _add_files(command)
    form = command.add_mutually_exclusive_group()
    form.add_argument("--text", action="store_true", help="print text, not markup")
    form.add_argument("--markdown", action="store_true", help="print Markdown")
    form.add_argument("--attr", metavar="NAME", type=_as_text, help="print one attribute")
    form.add_argument("--records", action="store_true", help="print tables as JSON Lines")
    form.add_argument(
        "--json", action="store_true", help="print each match's file, name, attrs and text as JSON"
    )
    command.add_argument("--skip", metavar="CSS", type=_as_text, help="leave out what this matches")
    command.add_argument(
        "-H", "--with-filename", action="store_true", help="start each line with its file's name"
    )
    command.add_argument(
        "--parser",
        metavar="NAME",
        help="lxml, xml, html.parser, html5lib or turbohtml (default: lxml, or xml for XML)",
    )
    command.add_argument(
        "--base-url",
        metavar="URL",
        type=_as_text,
        help="the page's address, to print its links in full",
    )


def _add_files(command: ArgumentParser) -> None:
    command.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        default=["-"],
        help="a file, which may be .gz, .bz2 or .xz (default, or -: standard input)",
    )


def _as_text(argument: str) -> str:
    """Read as UTF-8 the bytes that an ASCII locale could not decode."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
