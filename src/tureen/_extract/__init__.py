"""Get data out of a tree. Each module is one algorithm over rows.

The modules load at first use. Together they would add a third to the time of `import tureen`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tureen._extract import forms, links, metadata, sections, selection

    __all__ = ["forms", "links", "metadata", "sections", "selection"]
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
