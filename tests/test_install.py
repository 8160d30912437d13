"""`install()` changes the whole process, so each test has one of its own."""

import importlib.util
import subprocess
import sys
import textwrap
import zipfile

import pytest


def run(code, *arguments, cwd=None):
    command = [sys.executable, *(arguments or ["-W", "error", "-c", textwrap.dedent(code)])]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def test_bs4_and_its_modules_are_tureen():
    run("""
        import importlib.util, tureen
        tureen.install()
        import bs4
        tureen.install()
        import bs4 as again, bs4.builder._htmlparser, bs4.diagnose, bs4.formatter
        from bs4 import *
        from bs4._typing import _Encoding
        from bs4.builder import HTMLTreeBuilder, nonwhitespace_re
        from bs4.builder._lxml import LXMLTreeBuilderForXML
        from bs4.dammit import EncodingDetector
        from bs4.element import HTMLFormatter, ResultSet, SoupStrainer
        from bs4.filter import Tag as FilterTag
        assert again is bs4 and BeautifulSoup is tureen.BeautifulSoup
        assert bs4.element.Tag is FilterTag is tureen.Tag
        assert bs4.__version__.startswith("4.15") and tureen.__version__ != bs4.__version__
        assert importlib.util.find_spec("bs4")
    """)


def test_too_late():
    run("""
        import bs4, sys, tureen
        try:
            tureen.install()
        except RuntimeError as error:
            assert "earlier" in str(error) and sys.modules["bs4"] is bs4
        else:
            raise SystemExit("not refused")
    """)


def test_side_by_side_with_the_real_ones():
    run("""
        import sys, tureen
        ours = tureen.BeautifulSoup("<p><b>x", "lxml")
        assert ours.select_one("p:has(b)") is ours.p
        assert "bs4" not in sys.modules and "soupsieve" not in sys.modules
        import bs4, soupsieve
        theirs = bs4.BeautifulSoup("<p><b>x", "lxml")
        assert not isinstance(theirs, tureen.Tag)
        assert soupsieve.select_one("p:has(b)", theirs) is theirs.p
        assert ours.select_one("b:only-child") is ours.b
    """)


def test_plain_soupsieve_works_whether_or_not_css_was_used_first():
    for before in ("pass", "soup.select('b')"):
        run(f"""
            import tureen
            soup = tureen.BeautifulSoup("<p><b>x", "lxml")
            {before}
            tureen.install()
            import soupsieve, soupsieve.css_match
            assert soupsieve.select_one("p > b", soup) is soup.select_one("p > b") is soup.b
            assert soupsieve.SelectorSyntaxError is tureen.css.SelectorSyntaxError
        """)


def test_the_pytest_plugin(tmp_path):
    test = "import bs4\ndef test():\n    assert bs4.Tag.__module__ == 'tureen.element'\n"
    (tmp_path / "test_it.py").write_text(test)
    run("", "-m", "pytest", "-p", "tureen.pytest_plugin", cwd=tmp_path)


@pytest.mark.parametrize("where", ["bs4", "bs4._warnings"])
def test_the_pytest_plugin_with_a_warning_filter_that_names_bs4(tmp_path, where):
    settings = f"[pytest]\nfilterwarnings =\n error\n ignore::{where}.GuessedAtParserWarning\n"
    (tmp_path / "pytest.ini").write_text(settings)
    test = """
        import bs4, soupsieve, tureen
        def test():
            soup = bs4.BeautifulSoup("<p>a</p>")
            assert type(soupsieve.select_one("p", soup)) is tureen.Tag
    """
    (tmp_path / "test_it.py").write_text(textwrap.dedent(test))
    run("", "-m", "pytest", "-p", "tureen.pytest_plugin", cwd=tmp_path)


@pytest.mark.parametrize("line", ["import bs4", "from bs4 import Tag"])
def test_the_pytest_plugin_refuses_to_follow_one_that_uses_the_real_bs4(tmp_path, line):
    (tmp_path / "earlier.py").write_text(line)
    with pytest.raises(AssertionError, match="real bs4 is already imported"):
        run("", "-m", "pytest", "-p", "earlier", "-p", "tureen.pytest_plugin", cwd=tmp_path)


@pytest.mark.parametrize("before", ["", "tureen.install()"])
def test_select_with_soupsieve_in_a_zip(tmp_path, before):
    with zipfile.PyZipFile(archive := tmp_path / "libraries.zip", "w") as zipped:
        zipped.writepy(importlib.util.find_spec("soupsieve").submodule_search_locations[0])
    run(f"""
        import sys, tureen
        sys.path.insert(0, {str(archive)!r})
        {before}
        soup = tureen.BeautifulSoup("<p>a</p><p><b>b</b></p>", "lxml")
        assert soup.select("p:has(b)") == [soup.b.parent]
        assert "libraries.zip" in soup.css.api.__file__
    """)
