"""Every `pycon` example in the README and the manual runs, and prints what it shows."""

import doctest
import importlib
import inspect
import re
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

from tureen.builder import builder_registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES_WITH_EXAMPLES = [page for page in PAGES if ">>>" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for listing in ("builders", "builders_for_feature"):  # A page may register a builder.
        monkeypatch.setattr(builder_registry, listing, deepcopy(getattr(builder_registry, listing)))
    text = re.sub(r"(?m)^ *```.*$", "", page.read_text("utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.DocTestRunner(optionflags=flags).run(examples).failed == 0


@pytest.mark.parametrize(
    "name", ["", ".builder", ".css", ".dammit", ".element", ".exceptions", ".filter", ".formatter"]
)
def test_public_names_have_docstrings(name):
    module = importlib.import_module("tureen" + name)
    found = {public: getattr(module, public) for public in module.__all__}
    for public, value in list(found.items()):
        for owner in getattr(value, "__mro__", ()):
            if owner.__module__.partition(".")[0] == "tureen":
                own = (member for member in vars(owner) if not member.startswith("_"))
                found |= {f"{public}.{member}": getattr(value, member) for member in own}
    described = (k for k, v in found.items() if callable(v) or isinstance(v, property))
    docstrings = {public: inspect.getdoc(found[public]) for public in described}
    assert [public for public, text in docstrings.items() if not text] == []
    # In the API reference, a tag outside backticks would be taken for markup.
    outside = {public: re.sub("`[^`]*`", "", text) for public, text in docstrings.items()}
    assert [public for public, text in outside.items() if re.search(r"<\w+>", text)] == []
