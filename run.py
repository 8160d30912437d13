"""Set up a private environment in .venv, and run one of the project's commands in it.

python run.py example        scrape the sample page
python run.py test           run the tests, interpreted
python run.py test-compiled  compile tureen into build/, and run the tests on that
python run.py lint           ruff, mypy and import-linter
python run.py docs           build the manual into site/
python run.py bench PAGES    compile tureen, and time it beside other libraries on a folder of pages
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
COMPILED = ROOT / "build" / "compiled"
PIP_INSTALL = ["python", "-m", "pip", "install", "-q", "--disable-pip-version-check"]

# The extra that each command needs, and its steps. The last step takes any further arguments.
COMMANDS = {
    "example": ("", [["python", "examples/scrape.py"]]),
    "test": ("test", [["python", "-m", "pytest", "-q", "-n", "auto"]]),
    "test-compiled": ("test", [["python", "-m", "pytest", "-q", "-n", "auto"]]),
    "lint": (
        "lint",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    ),
    "docs": ("docs", [["zensical", "build", "--clean", "--strict"]]),
    "bench": ("bench", [["python", "-m", "benchmarks"]]),
}


def set_up(extra):
    """Install the project, unless this pyproject.toml has already been installed from."""
    stamp = ENVIRONMENT / f"installed-{extra}"
    fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    print("Setting up .venv, which takes a minute the first time.", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{extra}]" if extra else "."
    run([*PIP_INSTALL, "-e", project])
    stamp.write_text(fingerprint)


def use_compiled():
    """Install a fresh wheel in a folder of its own, and have it hide the editable install."""
    shutil.rmtree(COMPILED, ignore_errors=True)
    os.environ["TUREEN_COMPILE"] = "require"
    run([*PIP_INSTALL, "--no-deps", "--target", COMPILED, "."])
    os.environ["PYTHONPATH"] = str(COMPILED)


def run(step):
    if status := subprocess.run([PROGRAMS / step[0], *step[1:]], cwd=ROOT).returncode:
        sys.exit(status)


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    extra, steps = COMMANDS[sys.argv[1]]
    set_up(extra)
    if sys.argv[1] in ("test-compiled", "bench"):
        use_compiled()
    for step in steps:
        run(step + sys.argv[2:] if step is steps[-1] else step)


if __name__ == "__main__":
    main()
