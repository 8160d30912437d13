"""Run the tests in the environments where users' results may differ from a developer's.

    python tests/oracles/platforms.py [--built] [PLATFORM ...] [-- PYTEST ARGUMENTS]

libxml2-2.11   lxml built against the libxml2 that its Windows wheels bundle
lowest         the oldest Python and the lowest version of each library that pyproject.toml allows
newest         the newest Python, and the newest libraries
free-threaded  the newest Python without the GIL

It needs micromamba on PATH, and a C compiler. Each environment is made once, in the temporary
folder. tureen is installed editable, or with --built as a user installs it.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(tempfile.gettempdir(), "tureen-platforms")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

FROM_CONDA_FORGE = {
    "libxml2-2.11": ["python=3.11", "libxml2=2.11.6", "libxslt", "zlib", "pkg-config"],
    "lowest": ["python" + PROJECT["requires-python"].replace(">=", "==")],
    "newest": ["python"],
    "free-threaded": ["python-freethreading"],
}
VARIABLES = {
    # lxml would turn the GIL back on. mimalloc would reserve more than some tests allow.
    "free-threaded": {"PYTHON_GIL": "0", "MIMALLOC_ARENA_RESERVE": "32MiB"},
}
# A library that Scrapy needs has no free-threaded wheel.
WITHOUT_SCRAPY = {"free-threaded": ["-k", "not scrapy", "--ignore=tests/test_typing.py"]}
VERSIONS = """
import sys, lxml.etree as e
print("Python", sys.version.partition("|")[0], "lxml", e.__version__, "libxml2", e.LIBXML_VERSION)
"""


def pip(folder, *arguments, **variables):
    command = [folder / "bin/python", "-m", "pip", "install", "-q", *arguments]
    subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)


def lowest_versions():
    needs = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["fast"]
    return ["==".join(re.match(r"([\w-]+)>=([\d.]+)", need).groups()) for need in needs]


def set_up(platform, is_built):
    folder = CACHE / platform
    if not folder.exists():
        command = ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "pip"]
        subprocess.run(command + FROM_CONDA_FORGE[platform], check=True)
    if platform == "libxml2-2.11":
        pip(
            folder,
            *["--no-binary=lxml", "--no-cache-dir", "lxml"],
            PATH=f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            CFLAGS="-O1",
            LDFLAGS=f"-Wl,-rpath,{folder / 'lib'}",
        )
        is_old = "import lxml.etree as e; assert e.LIBXML_VERSION[:2] == (2, 11)"
        subprocess.run([folder / "bin/python", "-c", is_old], check=True)
    pins = lowest_versions() if platform == "lowest" else []
    left_out = {"tureen[fast]", "scrapy"} if platform in WITHOUT_SCRAPY else {"tureen[fast]"}
    needs = [need for need in PROJECT["optional-dependencies"]["test"] if need not in left_out]
    pip(folder, *pins, *needs, *([] if is_built else ["-e"]), ".[fast]")
    return folder / "bin/python"


def main():
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--built", action="store_true")
    parser.add_argument("platforms", nargs="*", default=list(FROM_CONDA_FORGE))
    options = parser.parse_args(sys.argv[1:cut])
    if unknown := set(options.platforms) - set(FROM_CONDA_FORGE):
        parser.error(f"unknown platform: {', '.join(unknown)}")
    failed = []
    for platform in options.platforms:
        python = set_up(platform, options.built)
        subprocess.run([python, "-c", VERSIONS], check=True)
        command = [python, "-m", "pytest", "-q", *WITHOUT_SCRAPY.get(platform, [])]
        command += sys.argv[cut + 1 :]
        variables = os.environ | VARIABLES.get(platform, {})
        if subprocess.run(command, cwd=ROOT, env=variables).returncode:
            failed.append(platform)
    return f"Failed on: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
