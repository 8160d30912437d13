import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def shell(tmp_path):
    """Run a command in a folder with a copy of examples/, and give (status, output, errors)."""
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(folders)}
    environment.pop("PYTHONUNBUFFERED", None)

    def run(command, input=b""):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, input=input, capture_output=True
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run
