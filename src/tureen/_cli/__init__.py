"""The `tureen` command."""

import sys

from tureen._cli.arguments import parse
from tureen._cli.commands import execute
from tureen._cli.run import run_program


def main() -> int:
    """Run the command in `sys.argv`, and return its exit status."""
    arguments = sys.argv[1:]
    # The program's own arguments, streams and exceptions are none of our business.
    if arguments[:1] == ["run"]:
        return run_program(arguments[1:])
    return execute(parse(arguments))
