"""Where PyInstaller finds our hook, through the `pyinstaller40` entry point."""

import os


def hook_folders() -> list[str]:
    return [os.path.dirname(__file__)]
