"""Ask headless Chromium about a page on this machine."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from urllib.parse import unquote

from tureen import BeautifulSoup


def answer_from(address):
    """Load a page whose script replaces its body with URL-encoded JSON, and return that."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        sys.exit("Chromium was not found. Put it on PATH, or set CHROMIUM.")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update""".split()
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    with tempfile.TemporaryDirectory() as profile:
        command = [program, *flags, f"--user-data-dir={profile}", address]
        dump = subprocess.run(command, capture_output=True, check=True, timeout=300).stdout
    return json.loads(unquote(BeautifulSoup(dump, "lxml").body.get_text()))
