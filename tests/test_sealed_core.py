"""Nothing outside tureen._core knows how the tree is stored, and the core knows no public class."""

import ast
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src" / "tureen"
SECRET = re.compile(
    r"""\w+_column | _table_ | _row_ | _name_ | at_table | at_row | run_(link|start|stop) | next_run
    | open_depth | open_rows | growing_table | table_so_far | raw_attribute | stored_attributes
    | read_tokens | add_walked""",
    re.VERBOSE,
)


def leaks(code):
    for node in ast.walk(ast.parse(code)):
        word = node.attr if isinstance(node, ast.Attribute) else getattr(node, "value", None)
        if isinstance(word, str) and SECRET.fullmatch(word):
            yield word
        yield from (name for name in imported(node) if name.startswith("tureen._core."))


def imported(node):
    if isinstance(node, ast.ImportFrom):
        return [node.module or ""]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def test_nothing_outside_the_core_reads_its_insides():
    files = [path for path in SOURCE.rglob("*.py") if "_core" not in path.relative_to(SOURCE).parts]
    assert len(files) > 50
    found = {path.name: list(leaks(path.read_text("utf-8"))) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "code",
    ["rows.size_column[0]", "tag._table_", "getattr(tag, '_row_')", "import tureen._core.table"],
)
def test_the_check_sees_a_leak(code):
    assert list(leaks(code))


def test_the_core_imports_no_public_class_even_for_typing():
    nodes = [
        n for path in SOURCE.glob("_core/*.py") for n in ast.walk(ast.parse(path.read_bytes()))
    ]
    modules = {name for node in nodes for name in imported(node)}
    assert "tureen._core.table" in modules
    assert not [name for name in modules if re.match(r"tureen($|\.(element|_soup|filter))", name)]
