"""The imports that PyInstaller cannot see: those made by name, or from compiled code."""

from PyInstaller.utils.hooks import collect_submodules

_NOT_FOR_PROGRAMS = ("tureen._pyinstaller", "tureen.pytest_plugin")

hiddenimports = [
    *collect_submodules("tureen", filter=lambda name: not name.startswith(_NOT_FOR_PROGRAMS)),
    "_cffi_backend",  # For ada-url.
]
