"""Load soupsieve so that its `import bs4` gives tureen, without touching a real bs4."""

import builtins
import functools
import importlib.util
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from importlib.abc import InspectLoader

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
                _loaded.append(_load())
    return _loaded[0]


def share() -> None:
    """Make `import soupsieve` give the private copy, if there is one, so that there is only one."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == _PRIVATE_NAME:
            sys.modules.setdefault(name.replace(_PRIVATE_NAME, "soupsieve"), module)


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    return sys.modules["tureen"] if name == "bs4" else __import__(name, *args, **kwargs)


def _load() -> ModuleType:
    if sys.modules.get("bs4.css") is sys.modules["tureen.css"]:  # After install().
        import soupsieve  # This statement also has PyInstaller bundle it.

        return soupsieve
    package, run_package = _prepare("", None)
    for name in _SUBMODULES:
        module, run = _prepare(f".{name}", package.__path__)
        setattr(package, name, module)
        run()
    run_package()
    return package


def _prepare(suffix: str, path: Sequence[str] | None) -> tuple[ModuleType, Callable[[], None]]:
    """An empty module, and a call that fills it. The code may be in a zip or a frozen program."""
    name = "soupsieve" + suffix
    # importlib.util.find_spec would import the real package, to find one of its modules.
    found = next(filter(None, (finder.find_spec(name, path) for finder in sys.meta_path)), None)
    if found is None:
        raise ModuleNotFoundError("CSS selectors need soupsieve: pip install soupsieve", name=name)
    code = cast("InspectLoader", found.loader).get_code(name)
    assert code is not None
    spec = ModuleSpec(_PRIVATE_NAME + suffix, None, origin=found.origin)
    spec.submodule_search_locations = found.submodule_search_locations
    spec.has_location = found.has_location
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    return module, lambda: exec(code, vars(module))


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
