"""Make `import bs4` give tureen."""

import importlib.machinery
import importlib.util
import sys
from types import ModuleType
from typing import Any

from tureen.css import _binding

#: The version of Beautiful Soup whose API we match.
BS4_VERSION = "4.15.0"

_MODULES = {
    "bs4.builder": "tureen.builder",
    "bs4.css": "tureen.css",
    "bs4.dammit": "tureen.dammit",
    "bs4.diagnose": "tureen.diagnose",
    "bs4.element": "tureen.element",
    "bs4.exceptions": "tureen.exceptions",
    "bs4.filter": "tureen.filter",
    "bs4.formatter": "tureen.formatter",
    # Private in Beautiful Soup, but imported by others all the same.
    "bs4._warnings": "tureen.exceptions",
    "bs4.builder._html5lib": "tureen.builder._html5lib",
    "bs4.builder._htmlparser": "tureen.builder._htmlparser",
    "bs4.builder._lxml": "tureen.builder._lxml",
}

# What Beautiful Soup's modules import from one another, and so what programs import from them.
_BORROWED = {
    "bs4.builder": "AttributeDict AttributeValueList CharsetMetaAttributeValue "
    "ContentMetaAttributeValue RubyParenthesisString RubyTextString Script Stylesheet "
    "TemplateString nonwhitespace_re",
    "bs4.builder._html5lib": "HTML HTML_5 NavigableString PERMISSIVE PageElement Tag",
    "bs4.builder._htmlparser": "EntitySubstitution HTML ParserRejectedMarkup STRICT UnicodeDammit",
    "bs4.builder._lxml": "EncodingDetector FAST HTML NamespacedAttribute PERMISSIVE XML "
    "XMLProcessingInstruction",
    "bs4.diagnose": "builder_registry",
    "bs4.filter": "AttributeDict NavigableString PageElement Tag",
}
_LENDERS = ("bs4.element", "bs4.builder", "bs4.dammit")


def install() -> None:
    """Make `import bs4` give tureen, for libraries that are built on Beautiful Soup.

    Call it before anything imports bs4. Calling it again does nothing.

    Raises:
        RuntimeError: The real bs4 is already imported.
    """
    tureen = sys.modules["tureen"]
    if (present := sys.modules.get("bs4")) is not None:
        if getattr(present, "install", None) is install:
            return
        raise RuntimeError(
            "The real bs4 is already imported, so some code would go on using it. Call "
            "tureen.install() earlier, before any other import, or start the program with "
            "`python -m tureen run`."
        )
    modules = {alias: importlib.import_module(name) for alias, name in _MODULES.items()}
    for alias, names in _BORROWED.items():
        for name in names.split():
            lender = next(modules[each] for each in _LENDERS if hasattr(modules[each], name))
            vars(modules[alias]).setdefault(name, getattr(lender, name))
    modules["bs4._typing"] = _type_aliases()
    # A module of its own, as its version is not ours.
    bs4 = modules["bs4"] = _new_module("bs4", is_package=True)
    vars(bs4).update({name: getattr(tureen, name) for name in tureen.__all__})
    vars(bs4).update({alias[4:]: m for alias, m in modules.items() if alias.count(".") == 1})
    vars(bs4).update(__version__=BS4_VERSION, __all__=tureen.__all__, __file__=tureen.__file__)
    sys.modules.update(modules)
    _binding.share()


def _new_module(name: str, is_package: bool = False) -> ModuleType:
    spec = importlib.machinery.ModuleSpec(name, None, is_package=is_package)
    return importlib.util.module_from_spec(spec)


def _type_aliases() -> ModuleType:
    """Annotated code imports private aliases from here. At run time any of them can be `Any`."""

    def alias(name: str) -> object:
        if name.startswith("__") or not name.startswith("_"):
            raise AttributeError(name)
        return Any

    module = _new_module("bs4._typing")
    vars(module)["__getattr__"] = alias
    return module
