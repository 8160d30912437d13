"""The `tureen` command."""

import sys

from tureen._cli import _arguments, _commands, _run


def main() -> int:
    """Run the command in `sys.argv`, and return its exit status."""
    arguments = sys.argv[1:]
    # The program's own arguments, streams and exceptions are none of our business.
    if arguments[:1] == ["run"]:
        return _run.run(arguments[1:])
    return _commands.execute(_arguments.parse(arguments))
