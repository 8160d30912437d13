"""Time tureen beside other libraries, and check that their results agree."""

import argparse
import gzip
import platform
import warnings
from importlib.metadata import version
from pathlib import Path

PARTS = [
    "jobs",
    "wide",
    "extraction",
    "data",
    "saving",
    "scaling",
    "memory",
    "startup",
    "streaming",
]
LIBRARIES = [
    "beautifulsoup4",
    "lxml",
    "turbohtml",
    "rustysoup",
    "selectolax",
    "markdownify",
    "pandas",
    "extruct",
    "xmltodict",
]


def read_pages(paths, suffixes=(".html", ".htm")):
    files = [
        file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]
    files = [file for file in files if set(suffixes) & set(file.suffixes)]
    return [gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files]


def read_options():
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of .html or .html.gz files")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="default: all")
    parser.add_argument(
        "--quick", action="store_true", help="no html.parser or html5lib, and a small stream"
    )
    parser.add_argument("--only", default="", help="a pattern for the names of the `wide` jobs")
    parser.add_argument("--tables", nargs="+", type=Path, help="other pages to take tables from")
    parser.add_argument(
        "--xml", nargs="+", type=Path, default=[], help="XML files to read and save"
    )
    parser.add_argument("--chart", type=Path, help="write a chart of the jobs to this SVG file")
    options = parser.parse_args()
    options.pages = read_pages([options.pages])
    if not options.pages:
        parser.error("that folder has no .html or .html.gz files")
    return options


def main():
    # Here, so that the processes which `jobs` starts import only their own library.
    import tureen
    from benchmarks import chart, data, extraction, footprint, jobs, saving, scaling, wide

    options = read_options()
    pages, parts = options.pages, options.parts
    warnings.simplefilter("ignore")
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"{len(pages)} pages, {sum(map(len, pages)) / 1e6:.1f} MB")
    print(f"Python {platform.python_version()}, {versions}")
    print("tureen is", "compiled" if tureen._core.IS_COMPILED else "interpreted")
    if "jobs" in parts:
        seconds = jobs.run(pages, with_slow_parsers=not options.quick)
        if options.chart:
            options.chart.write_text(chart.draw(seconds, jobs.JOBS), "utf-8")
    if "wide" in parts:
        wide.run(pages, options.only)
    if "extraction" in parts:
        extraction.run(pages, read_pages(options.tables) if options.tables else pages)
    if "data" in parts:
        data.run(pages, read_pages(options.xml, (".xml", ".nxml")))
    if "saving" in parts:
        saving.run(pages, read_pages(options.xml, (".xml", ".nxml", ".svg", ".opf", ".xhtml")))
    if "scaling" in parts:
        scaling.run()
    if "memory" in parts:
        footprint.run_memory(pages)
    if "startup" in parts:
        footprint.run_startup(pages)
    if "streaming" in parts:
        footprint.run_streaming(50 if options.quick else 1000)


if __name__ == "__main__":
    main()
