"""The `console` blocks of these pages run, and print what they show."""

import re
from pathlib import Path

import pytest

HOW_TO = Path(__file__).parents[2] / "docs" / "how-to"


@pytest.mark.parametrize("page", ["command-line.md", "many-pages.md"])
def test_console_blocks(shell, page):
    blocks = re.findall(r"(?s)```console\n(.*?)```", (HOW_TO / page).read_text("utf-8"))
    examples = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks))
    assert examples
    for command, shown in examples:
        _, printed, _ = shell(f"({command}) 2>&1")
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"
