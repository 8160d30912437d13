"""Memory, start-up and streaming. Each is measured in a process of its own."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import Disagreement, ms, print_table, times
from benchmarks.wide import xml_record

# ru_maxrss starts from the parent's size, so the peak is read from /proc. This needs Linux.
PROLOGUE = """
import gc, json, pickle, re, sys, time
def megabytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
"""
HOLD_PAGES = """
from {library} import BeautifulSoup
pages = pickle.load(open(sys.argv[1], "rb"))
BeautifulSoup(b"<p>", "{parser}")
before = megabytes("VmRSS")
soups = [BeautifulSoup(page, "{parser}") for page in pages * 3]
print(megabytes("VmRSS") - before)
"""
LONG_LOOP = """
import collections
from {library} import BeautifulSoup
pages, paused = pickle.load(open(sys.argv[1], "rb")), [0.0]
heap = [[n] for n in range(4_000_000)]
gc.collect()
def time_collection(phase, info):
    paused[0] += time.process_time() * (1 if phase == "stop" else -1)
gc.callbacks.append(time_collection)
before, recent = megabytes("VmRSS"), collections.deque(maxlen=20)
for n in range(1800):
    soup = BeautifulSoup(pages[n % len(pages)], "lxml")
    links = [a.get("href") for a in soup.find_all("a")]
    recent.append(soup)
print(json.dumps([megabytes("VmHWM") - before, paused[0]]))
"""
STREAM = {
    "lxml.etree.iterparse": """
from lxml import etree
start, total, atom = time.process_time(), 0, "{http://www.w3.org/2005/Atom}"
for _, entry in etree.iterparse(sys.argv[1], tag=atom + "entry"):
    total += len(entry.findtext(atom + "title"))
    entry.clear()
    while entry.getprevious() is not None:
        del entry.getparent()[0]
print(json.dumps([time.process_time() - start, megabytes("VmHWM"), total]))
""",
    "tureen.iterparse": """
import tureen
start, total = time.process_time(), 0
for entry in tureen.iterparse(sys.argv[1], "entry"):
    total += len(entry.find("title").get_text())
print(json.dumps([time.process_time() - start, megabytes("VmHWM"), total]))
""",
}
BS4_SELECT = (
    "import bs4, sys; print(*bs4.BeautifulSoup(open(sys.argv[1], 'rb'), 'lxml').select('a'))"
)


def measure(code, *arguments):
    command = [sys.executable, "-c", PROLOGUE + code, *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def cpu_seconds(commands, folder):
    """The least CPU time of each command, with bytecode cached as it is after an install."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    best = [float("inf")] * len(commands)
    for _ in range(12):
        for index, command in enumerate(commands):
            child = subprocess.Popen(
                [sys.executable, *command], env=environment, stdout=subprocess.DEVNULL
            )
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode:
                raise RuntimeError(f"{command} failed")
            best[index] = min(best[index], usage.ru_utime + usage.ru_stime)
    return best


def run_memory(pages):
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "pages")
        stored.write_bytes(pickle.dumps(pages))
        rows = []
        for parser in ("lxml", "html.parser", "turbohtml"):
            rival = "lxml" if parser == "turbohtml" else parser
            theirs = measure(HOLD_PAGES.format(library="bs4", parser=rival), stored)
            ours = measure(HOLD_PAGES.format(library="tureen", parser=parser), stored)
            rows.append([parser, f"{theirs:.0f}", f"{ours:.0f}", f"{ours / theirs:.2f}"])
        header = ["parser", "Beautiful Soup", "tureen", "share"]
        print_table("Holding three copies of every page, in MB", header, rows)
        theirs, ours = (measure(LONG_LOOP.format(library=n), stored) for n in ("bs4", "tureen"))
    labels = ["growth in MB", "seconds of collection"]
    rows = [
        [label, f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}"]
        for label, a, b in zip(labels, theirs, ours, strict=True)
    ]
    title = "1,800 pages in a large heap, with the last 20 kept"
    print_table(title, ["measure", "Beautiful Soup", "tureen", "share"], rows)


def run_startup(pages):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_bytes(sorted(pages, key=len)[len(pages) // 2])
        commands = [["-c", code] for code in ("pass", "import bs4", "import tureen")]
        commands += [["-c", BS4_SELECT, page], ["-m", "tureen", "select", "a", page]]
        bare, *others = cpu_seconds(commands, folder)
    theirs, ours, their_script, our_command = (seconds - bare for seconds in others)
    rows = [
        ["import", ms(theirs), ms(ours), times(theirs / ours)],
        [
            "`tureen select a`, or a script",
            ms(their_script),
            ms(our_command),
            times(their_script / our_command),
        ],
    ]
    header = ["job", "Beautiful Soup", "tureen", "times as fast"]
    print_table("Start-up beyond Python's own, in CPU milliseconds", header, rows)


def dense_record(n):
    """Like a reference in JATS: many tags, each with a word or two."""
    names = "".join(
        f'<name style="western"><surname>Cook{n + k}</surname><given-names>AB</given-names></name>'
        for k in range(4)
    )
    return f'<entry id="r{n}">{names}<year>2026</year><title>Soup {n}</title></entry>\n'


def run_streaming(megabytes):
    stream_records(xml_record, megabytes)
    stream_records(dense_record, min(megabytes, 50))


def stream_records(record, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        path, block = Path(folder, "feed.xml"), "".join(map(record, range(10_000))).encode()
        with path.open("wb") as file:
            file.write(b'<feed xmlns="http://www.w3.org/2005/Atom">')
            for _ in range(max(megabytes * 10**6 // len(block), 1)):
                file.write(block)
            file.write(b"</feed>")
        results = {name: measure(code, path) for name, code in STREAM.items()}
    if len({total for _, _, total in results.values()}) > 1:
        raise Disagreement("streaming")
    base = results["lxml.etree.iterparse"][0]
    rows = [
        [name, f"{t:.1f}", times(t / base), f"{peak:.0f}"] for name, (t, peak, _) in results.items()
    ]
    title = f"Streaming {megabytes:,} MB of {len(block) // 10_000}-byte records"
    print_table(title, ["reader", "CPU seconds", "against lxml", "peak MB"], rows)
