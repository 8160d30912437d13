"""All that we know of soupsieve's insides: how to load it, and how it stores a selector.

It is loaded so that its `import bs4` gives tureen, without touching a real bs4.
"""

import builtins
import functools
import importlib.util
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from tureen._core import Node
from tureen.css._matching import Compound, Selection, Selector

if TYPE_CHECKING:
    from importlib.abc import InspectLoader

_PRIVATE_NAME = "tureen_soupsieve"
# In the order that they import one another.
_SUBMODULES = ("__meta__", "util", "pretty", "bidi", "css_types", "css_match", "css_parser")

_CHILD, _DESCENDANT = ">", " "
# Matching recurses once for each compound, so soupsieve gets the rest of a very long chain.
_LONGEST_CHAIN = 32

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


def selection(compiled: Any, tag: Node) -> Selection:
    """Ready a compiled selector for use from one tag."""

    def make_judge() -> Callable[[Node], object]:
        new_matcher = soupsieve().css_match.CSSMatch
        matcher = new_matcher(compiled.selectors, tag, compiled.namespaces, compiled.flags)
        return cast(Callable[[Node], object], matcher.match)

    return Selection(_selector(compiled), tag, make_judge)


@functools.lru_cache(maxsize=256)
def _selector(compiled: Any) -> Selector:
    has_default_namespace = "" in (compiled.namespaces or ())
    # A selector that can match nothing, such as :focus, has no parts.
    parts = [part for part in compiled.selectors if hasattr(part, "tag")]
    return Selector([_compound(part, has_default_namespace, 1) for part in parts])


def _compound(part: Any, has_default_namespace: bool, length: int) -> Compound:
    tag, tests = part.tag, list(filter(_is_plain, part.attributes))
    compound = Compound(tag.name if tag and tag.name != "*" else None)
    compound.ids, compound.classes = list(part.ids), list(part.classes)
    compound.attributes = [(test.attribute, test.pattern and test.pattern.search) for test in tests]
    before = part.relation[0] if len(part.relation) == 1 else None
    combinator = getattr(before, "rel_type", None)
    if combinator in (_CHILD, _DESCENDANT) and length < _LONGEST_CHAIN:
        compound.left = _compound(before, has_default_namespace, length + 1)
        compound.is_child = combinator == _CHILD
    compound.is_complete = not (
        has_default_namespace
        or (tag and tag.prefix is not None)
        or len(tests) < len(part.attributes)
        or any((part.nth, part.selectors, part.contains, part.lang, part.flags))
        or (len(part.relation) and not (compound.left and compound.left.is_complete))
    )
    return compound


def _is_plain(test: Any) -> bool:
    name = test.attribute
    has_fine_points = test.prefix or test.inverse or test.ignore_case or test.xml_type_pattern
    return not has_fine_points and name == name.lower() and ":" not in name and name != "xmlns"
