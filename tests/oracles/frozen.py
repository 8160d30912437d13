"""Check that a scraper gives the same output frozen by PyInstaller, and with its libraries zipped.

    python tests/oracles/frozen.py

tureen is installed as a user installs it, in an environment in the temporary folder. PyInstaller
is given no flags.
"""

import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = Path(tempfile.gettempdir(), "tureen-platforms", "frozen")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PURE_LIBRARIES = ["tureen", "soupsieve", "html5lib", "webencodings"]

SCRAPER = """
import os, pickle, sys, tureen
if sys.argv[1:] == ["install"]:
    tureen.install()
    from bs4 import BeautifulSoup
else:
    from tureen import BeautifulSoup

page = '''<title>Soups</title><h1>Soups &check;</h1><ul><li><a href="/phở">Phở</a></ul>
<table><tr><th>Soup<tr><td>Leek</table><form><input name=q value=1></form>'''
for parser in ["lxml", "html.parser", "html5lib", "turbohtml", "xml"]:
    soup = BeautifulSoup(page.encode(), parser, base_url="https://bücher.example/")
    print(ascii([
        soup.select("li:has(a) > a")[0].get_url(), soup.select_xpath("//a/@href"),
        soup.to_markdown(), soup.to_text(), soup.table.to_records(), soup.get_links(),
        soup.get_meta(), soup.form.get_form_data(), soup.prettify(formatter="html"),
        pickle.loads(pickle.dumps(soup)).h1,
    ]))
legacy = "<p>Завтра мастерская закрыта, приходите в понедельник.</p>".encode("koi8-r")
print(ascii(BeautifulSoup(legacy, "lxml").p.string))
print(list(tureen.iterparse([b"<r><a>1 & 2</a></r>"], "a")), tureen.parse_fragment("<td>a"))
print(os.path.dirname(os.path.dirname(tureen.__file__)))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def scrape(*command, **options):
    """What the scraper finds, without install() and with it, and where its tureen is."""
    plain, installed = (
        run(*command, *extra, **options).splitlines() for extra in ([], ["install"])
    )
    return plain[:-1] + installed[:-1], Path(plain[-1])


def main():
    python = PROGRAMS / "python"
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    run(python, "-m", "pip", "install", "-q", "pyinstaller", ".[fast]", cwd=ROOT)
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder:
        script, archive = Path(folder, "scraper.py"), Path(folder, "libraries.zip")
        script.write_text(SCRAPER, encoding="utf-8")
        expected, site_packages = scrape(python, script)

        with zipfile.ZipFile(archive, "w") as zipped:
            for library in PURE_LIBRARIES:
                for path in (site_packages / library).rglob("*.py"):
                    zipped.write(path, path.relative_to(site_packages))
        from_zip = scrape(python, script, env=os.environ | {"PYTHONPATH": str(archive)})

        run(PROGRAMS / "pyinstaller", script, cwd=folder, stderr=subprocess.STDOUT)
        frozen, bundle = scrape(Path(folder, "dist", "scraper", "scraper"))
        compiled = [
            sorted(path.name for path in (place / "tureen").rglob("*") if is_compiled(path))
            for place in (site_packages, bundle)
        ]
    checks = {
        "from a zip": from_zip == (expected, archive),
        "frozen": frozen == expected,
        f"all {len(compiled[0])} compiled modules bundled": compiled[0] == compiled[1],
    }
    for name, holds in checks.items():
        print(f"{name}: {'yes' if holds else 'NO'}")
    return not all(checks.values())


def is_compiled(path):
    return path.suffix in (".so", ".pyd")


if __name__ == "__main__":
    sys.exit(main())
