"""Compile the hot modules with mypyc when a wheel is built. The same files also run interpreted.

The environment variable TUREEN_COMPILE may be "no", or "require", which makes a failure fatal.
An editable install is never compiled, so it cannot run stale code.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent


class Compile(BuildHookInterface):
    def initialize(self, version, build_data):
        wish = os.environ.get("TUREEN_COMPILE", "")
        self.folder = Path(tempfile.mkdtemp())
        can_compile = sys.implementation.name == "cpython" and not _is_free_threaded()
        if version == "editable" or wish == "no" or not can_compile:
            return
        # In a copy, and in a process of its own, so that a failure leaves nothing behind.
        shutil.copytree(ROOT / "src" / "tureen", self.folder / "tureen")
        if subprocess.run([sys.executable, __file__], cwd=self.folder).returncode:
            if wish == "require":
                raise RuntimeError("Compiling failed, and TUREEN_COMPILE is 'require'.")
            print("tureen could not be compiled, so it will run interpreted.", file=sys.stderr)
            return
        built = self.folder / "built"
        for file in filter(Path.is_file, built.rglob("*")):
            build_data["force_include"][str(file)] = file.relative_to(built).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self.folder, ignore_errors=True)


def _is_free_threaded():
    return bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def compile_here():
    """Build the modules that pyproject.toml lists, from ./tureen into ./built."""
    from concurrent.futures import ThreadPoolExecutor

    from mypyc.build import mypycify
    from setuptools import Distribution
    from setuptools.command.build_ext import build_ext

    class InParallel(build_ext):
        def build_extensions(self):
            """setuptools compiles an extension's files one after another."""
            compile_files = self.compiler.compile

            def compile_each(sources, **options):
                first, *others = sorted(sources, key=os.path.getsize)
                objects = compile_files([first], **options)  # This also sets the compiler up.
                with ThreadPoolExecutor(os.cpu_count()) as pool:
                    rest = pool.map(lambda file: compile_files([file], **options), others[::-1])
                    return objects + [file for files in rest for file in files]

            self.compiler.compile = compile_each
            super().build_extensions()

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    patterns = settings["tool"]["tureen"]["compiled"]
    files = {file for pattern in patterns for file in Path("tureen").glob(pattern)}
    paths = sorted(str(file) for file in files if file.name != "__init__.py")
    extensions = mypycify(
        ["--ignore-missing-imports", "--follow-imports=silent", *paths],
        opt_level="2",
        debug_level="0",
        multi_file=True,
        group_name="tureen._compiled",
    )
    for extension in extensions:  # mypyc puts the group's headers where its files do not look.
        extension.include_dirs.append(os.path.join("build", "tureen"))
    command = InParallel(Distribution({"ext_modules": extensions}))
    command.build_lib, command.parallel = "built", os.cpu_count()
    command.ensure_finalized()
    command.run()


if __name__ == "__main__":
    compile_here()
