"""`pytest -p tureen.pytest_plugin` runs a test suite with tureen standing in for bs4."""

import sys

from _pytest.config import parse_warning_filter

from tureen import install


def _forget_unused_bs4() -> None:
    """pytest imports the real bs4 before any plugin, if a warning filter names one of its classes.

    If some other module has taken anything from it, it stays, and `install()` refuses.
    """
    if "bs4" not in sys.modules or hasattr(sys.modules["bs4"], "install"):
        return
    modules = dict(sys.modules)
    theirs = {name for name in modules if name.partition(".")[0] in ("bs4", "soupsieve")}
    taken = {id(modules[name]) for name in theirs} | {
        id(value)
        for name in theirs
        for value in vars(modules[name]).values()
        if getattr(value, "__module__", None) in theirs
    }
    others = (getattr(modules[name], "__dict__", {}) for name in modules.keys() - theirs)
    if all(taken.isdisjoint(map(id, names.values())) for names in others):
        for name in theirs:
            del sys.modules[name]
        parse_warning_filter.cache_clear()  # Its filters hold the real classes.


_forget_unused_bs4()
install()
