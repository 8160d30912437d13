"""`tureen run`: start a program as `python` would, with `import bs4` giving tureen."""

import builtins
import os
import pkgutil
import runpy
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType, TracebackType
from typing import Any

from tureen._install import install

_USAGE = """usage: tureen run SCRIPT [ARG ...]
       tureen run -m MODULE [ARG ...]

Run a Python program, with `import bs4` giving tureen."""

Start = tuple[Callable[..., Any], Any]

# What `python -m` itself calls. The public `run_module` takes `__main__` away again when it
# returns, while the program's threads and exit handlers may still need it.
_run_as_main = vars(runpy)["_run_module_as_main"]


def run_program(arguments: list[str]) -> int:
    target, *rest = arguments or [""]
    if target in ("-h", "--help"):
        print(_USAGE)
        return 0
    is_module = target.startswith("-m")
    if target == "-m":
        target, *rest = rest or [""]
    elif is_module:
        target = target.removeprefix("-m")
    if not target or target.startswith("-"):
        print(_USAGE, file=sys.stderr)
        return 2
    try:
        _install_here_and_in_children()
        start, arguments = _prepare_module(target) if is_module else _prepare_path(target)
    except (OSError, RuntimeError) as error:
        reason = f"{target}: {error.strerror}" if isinstance(error, OSError) else error
        print(f"tureen: {reason}", file=sys.stderr)
        return 2
    sys.argv[:] = ["-m" if is_module else target, *rest]
    try:
        start(*arguments)
    except BaseException as error:
        _hide_our_frames(error.__traceback__)
        raise
    return 0


def _prepare_module(name: str) -> Start:
    _new_main(os.getcwd())
    return _run_as_main, (name,)


def _prepare_path(path: str) -> Start:
    full_path = os.path.join(os.getcwd(), path)
    if pkgutil.get_importer(full_path):  # A folder or a zip file.
        _new_main(full_path, is_always_on_path=True)
        return _run_as_main, ("__main__", False)
    with open(full_path, "rb") as file:
        source = file.read()
    main = _new_main(os.path.dirname(os.path.realpath(full_path)))
    loader = SourceFileLoader("__main__", full_path)
    vars(main).update(__file__=full_path, __cached__=None, __loader__=loader)
    return _run_script, (source, main)


def _run_script(source: bytes, main: ModuleType) -> None:
    exec(compile(source, main.__file__ or "", "exec", dont_inherit=True), vars(main))


def _new_main(folder: str, is_always_on_path: bool = False) -> ModuleType:
    """Replace the `__main__` and the `sys.path[0]` that starting tureen left."""
    if not sys.flags.safe_path:
        sys.path[0] = folder
    elif is_always_on_path:
        sys.path.insert(0, folder)
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins)
    return main


def _hide_our_frames(traceback: TracebackType | None) -> None:
    """Python itself goes on to report the exception, and so to choose the exit status."""
    while traceback is not None and traceback.tb_frame.f_globals is globals():
        traceback = traceback.tb_next
    hook = sys.excepthook
    sys.excepthook = lambda kind, error, _: hook(kind, error.with_traceback(traceback), traceback)


def _install_here_and_in_children() -> None:
    """A child that multiprocessing spawns is a new Python, which imports the program again."""
    import multiprocessing.spawn  # Here, as it would slow the start of every other command.

    install()
    # The child unpickles this data before it imports anything of the program's.
    prepare = multiprocessing.spawn.get_preparation_data
    vars(multiprocessing.spawn)["get_preparation_data"] = lambda name: {
        **prepare(name),
        "tureen": _InstallsWhenUnpickled(),
    }
    if "forkserver" in multiprocessing.get_all_start_methods():
        multiprocessing.set_forkserver_preload([])  # Or the server would import the program first.


class _InstallsWhenUnpickled:
    def __reduce__(self) -> tuple[Any, ...]:
        return _install_here_and_in_children, ()
