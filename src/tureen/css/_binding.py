"""Load soupsieve so that its `import bs4` gives tureen, without touching a real bs4."""

import builtins
import functools
import importlib.util
import os
import sys
import threading
from types import ModuleType
from typing import Any

_PRIVATE_NAME = "tureen_soupsieve"
# In the order that they import one another.
_SUBMODULES = ("__meta__", "util", "pretty", "bidi", "css_types", "css_match", "css_parser")

_loading = threading.RLock()
_loaded: list[ModuleType] = []


def soupsieve() -> Any:
    """The copy of soupsieve that knows our classes."""
    if not _loaded:
        with _loading:
            if not _loaded:
                is_installed = sys.modules.get("bs4.css") is sys.modules["tureen.css"]
                _loaded.append(importlib.import_module("soupsieve") if is_installed else _load())
    return _loaded[0]


def share() -> None:
    """Make `import soupsieve` give the private copy, if there is one, so that there is only one."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == _PRIVATE_NAME:
            sys.modules.setdefault(name.replace(_PRIVATE_NAME, "soupsieve"), module)


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    return sys.modules["tureen"] if name == "bs4" else __import__(name, *args, **kwargs)


def _load() -> ModuleType:
    found = importlib.util.find_spec("soupsieve")
    if found is None or found.origin is None:
        raise ModuleNotFoundError("CSS selectors need soupsieve: pip install soupsieve")
    folder = os.path.dirname(found.origin)
    package, run_package = _prepare(_PRIVATE_NAME, found.origin)
    for name in _SUBMODULES:
        if os.path.exists(path := os.path.join(folder, f"{name}.py")):
            module, run = _prepare(f"{_PRIVATE_NAME}.{name}", path)
            setattr(package, name, module)
            run(module)
    run_package(package)
    return package


def _prepare(name: str, path: str) -> tuple[ModuleType, Any]:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    return module, spec.loader.exec_module


@functools.lru_cache(maxsize=256)
def compile_plain(selector: str, namespaces: tuple[tuple[str, str], ...], flags: int) -> Any:
    """soupsieve has a cache too, but reaching it costs more than a small search."""
    return soupsieve().compile(selector, dict(namespaces), flags)


def adopt(selector: Any) -> Any:
    """Recompile a selector that the real soupsieve compiled, as that one refuses our nodes."""
    api = soupsieve()
    if isinstance(selector, api.SoupSieve):
        return selector
    if not hasattr(selector, "selectors"):
        raise TypeError(f"A CSS selector must be a str, not {type(selector).__name__}.")
    return api.compile(selector.pattern, dict(selector.namespaces or {}), selector.flags)
