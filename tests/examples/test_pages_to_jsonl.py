import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "pages_to_jsonl.py"
NAMES = [f"{number:02}.html" for number in range(12)]


@pytest.fixture
def run_job(tmp_path):
    pages = tmp_path / "pages"
    (pages / "more").mkdir(parents=True)
    for name in NAMES:
        (pages / name).write_text(f"<title>{name}</title><p>Phở <a href=/x>y</a>", "utf-8")
    (pages / "03-cut.html.gz").write_bytes(gzip.compress(b"<p>cut")[:-9])
    (pages / "more" / "z.HTML.gz").write_bytes(gzip.compress(b"<svg><title>icon</title></svg>"))

    def run(*options, script=EXAMPLE):
        output = tmp_path / "out.jsonl"
        command = [sys.executable, script, pages, output, "--in-flight", "4", *options]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 1, done.stderr
        return list(map(json.loads, output.read_bytes().splitlines())), done.stderr

    return run


def check(records, errors):
    assert [record["title"] for record in records] == [*NAMES, None]
    assert records[0] == {"page": "00.html", "title": "00.html", "links": ["/x"], "text": "Phở y"}
    assert records[-1]["page"] == "more/z.HTML.gz"
    assert "03-cut.html.gz: EOFError" in errors and "Wrote 13 of 14 pages." in errors


def test_on_a_process_pool(run_job):
    check(*run_job("--workers", "2"))


def test_on_a_dask_cluster(run_job):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        check(*run_job("--scheduler", cluster.scheduler_address))
        assert cluster.scheduler.n_tasks == 14


def test_a_page_that_kills_its_worker_stops_no_other(run_job, tmp_path):
    line = '    soup = BeautifulSoup(content, "lxml")\n'
    crash = '    if name == "05.html":\n        import os; os._exit(9)\n'
    script = tmp_path / "crashing.py"
    script.write_text(EXAMPLE.read_text("utf-8").replace(line, crash + line), "utf-8")
    records, errors = run_job("--workers", "2", script=script)
    assert [record["page"] for record in records[:-1]] == NAMES[:5] + NAMES[6:]
    assert "05.html: BrokenProcessPool" in errors
