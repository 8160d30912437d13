"""Turn a folder of saved pages into JSON Lines, with each page's title, links and text.

The work runs on this machine's cores, or on a Dask cluster if you give its scheduler's address.
A page that fails is named, the others go on, and the exit status is then 1.
"""

import argparse
import gzip
import json
import sys
from collections import deque
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tqdm import tqdm

from tureen import BeautifulSoup

ENDINGS = (".html", ".htm", ".html.gz", ".htm.gz")


def scrape(name, content):
    """Runs on a worker. It gets bytes, not a path, so workers need no shared disk."""
    if name.lower().endswith(".gz"):
        content = gzip.decompress(content)
    soup = BeautifulSoup(content, "lxml")
    title = soup.select_xpath("normalize-space(//title[not(ancestor::svg)])")
    return {"page": name, "title": title or None, "links": soup.get_links(), "text": soup.to_text()}


@contextmanager
def dask_pool(address):
    from distributed import Client

    with Client(address) as client, client.get_executor(pure=False) as executor:
        yield executor


def submit(pool, folder, name):
    try:
        return pool.submit(scrape, name, (folder / name).read_bytes())
    except (OSError, BrokenExecutor) as error:
        failed = Future()
        failed.set_exception(error)
        return failed


def scrape_all(folder, names, start_pool, in_flight):
    """Yield each name, in order, with its future. Only `in_flight` pages are in memory at once."""
    waiting, running = deque(names), deque()
    while waiting:
        with start_pool() as pool:
            # A worker that dies breaks a whole process pool. So each pool's first page runs alone:
            # if that breaks it, the page is to blame.
            limit = 1
            while waiting or running:
                while waiting and len(running) < limit:
                    running.append((waiting[0], submit(pool, folder, waiting.popleft())))
                is_broken = isinstance(running[0][1].exception(), BrokenExecutor)
                if not is_broken or limit == 1:
                    yield running.popleft()
                if is_broken:
                    waiting.extendleft(name for name, _ in reversed(running))
                    running.clear()
                    break
                limit = in_flight


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds .html or .html.gz files, at any depth")
    parser.add_argument("output", type=Path, help="the JSON Lines file to write")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to run on")
    parser.add_argument("--workers", type=int, help="local processes (default: one for each core)")
    parser.add_argument("--in-flight", type=int, default=64, help="pages under way at once")
    options = parser.parse_args()

    folder = options.folder
    paths = (path for path in folder.rglob("*") if path.name.lower().endswith(ENDINGS))
    names = sorted(path.relative_to(folder).as_posix() for path in paths if not path.is_dir())
    if not names:
        parser.error(f"there are no pages in {folder}")
    if options.scheduler:
        start_pool = partial(dask_pool, options.scheduler)
    else:
        start_pool = partial(ProcessPoolExecutor, options.workers)

    failures = 0
    with open(options.output, "w", encoding="utf-8", errors="backslashreplace") as output:
        results = scrape_all(folder, names, start_pool, max(options.in_flight, 1))
        for name, future in tqdm(results, total=len(names), unit="page", disable=None):
            if (error := future.exception()) is None:
                print(json.dumps(future.result(), ensure_ascii=False), file=output)
            else:
                failures += 1
                tqdm.write(f"{name}: {type(error).__name__}: {error}", file=sys.stderr)
    print(f"Wrote {len(names) - failures} of {len(names)} pages.", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
