import multiprocessing

import pytest

SHOW = """
import atexit, sys, __main__
print(sys.argv, sys.path[:2], __name__, __file__, __package__, __spec__ and __spec__.name)
print(__main__.__dict__ is globals(), type(__loader__).__name__, repr(sys.stdin.read()))
atexit.register(lambda: print(sys.modules["__main__"] is __main__))
"""

POOL = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
import bs4

def origin(depth):
    if not depth:
        return bs4.BeautifulSoup.__module__
    with ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1])) as pool:
        return pool.submit(origin, depth - 1).result()

if __name__ == "__main__":
    print(origin(2))
"""


@pytest.mark.parametrize("start", ["tureen", "python -m tureen"])
@pytest.mark.parametrize("target", ["app/show.py", "link.py", "-m app.show", "-mapp", "app"])
def test_the_program_sees_what_python_would_show_it(shell, tmp_path, start, target):
    (tmp_path / "app").mkdir()
    for name in ("show.py", "__main__.py"):
        (tmp_path / "app" / name).write_text(SHOW)
    (tmp_path / "link.py").symlink_to("app/show.py")
    wanted = shell(f"python {target} -h -- -m x", b"in")
    assert wanted[0] == 0
    assert shell(f"{start} run {target} -h -- -m x", b"in") == wanted


@pytest.mark.parametrize("target", ["end.py", "-m end"])
@pytest.mark.parametrize(
    "source",
    [
        "raise SystemExit(3)",
        "raise SystemExit('why')",
        "def fail(): 1 / 0\nfail()",
        "def (",
        "raise KeyboardInterrupt",
        "import sys\nsys.excepthook = lambda *a: print(a[2].tb_frame.f_code.co_name)\n1 / 0",
        "# coding: latin-1\nprint(ascii('é'))",
    ],
)
def test_it_ends_as_python_would(shell, tmp_path, source, target):
    (tmp_path / "end.py").write_text(source, "latin-1")
    assert shell(f"exec tureen run {target}") == shell(f"exec python {target}")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_children_and_grandchildren_get_tureen(shell, tmp_path, method):
    (tmp_path / "pool.py").write_text(POOL)
    assert shell(f"python -m tureen run pool.py {method}") == (0, "tureen\n", "")


def test_nothing_to_run(shell):
    assert shell("tureen run gone.py") == (2, "", "tureen: gone.py: No such file or directory\n")
    assert shell("tureen run -m gone")[2].endswith(": No module named gone\n")
    status, _, errors = shell("tureen run -m")
    assert status == 2 and errors.startswith("usage:")
