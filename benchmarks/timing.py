"""Measure rivals in turns, so that a noisy machine slows them all alike."""

import gc
import time

ROUNDS = 7


def race(rivals, rounds=None):
    """Return each rival's least CPU seconds and its result. Freeing its garbage is counted."""
    best, results = {}, {}
    # What the process already holds is nobody's garbage, so no collection should pay for it.
    gc.collect()
    gc.freeze()
    for _ in range(rounds or ROUNDS):
        for name, run in rivals.items():
            results.pop(name, None)
            start = time.process_time()
            result = run()
            gc.collect()
            seconds = time.process_time() - start
            best[name], results[name] = min(seconds, best.get(name, seconds)), result
    gc.unfreeze()
    return best, results


def print_table(title, header, rows):
    rows = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    print(f"\n## {title}\n")
    for first, *rest in rows:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.0f}" if seconds >= 0.01 else f"{seconds * 1000:.1f}"


def times(ratio):
    return f"{ratio:.1f}×" if ratio >= 2 else f"{ratio:.2f}×"


class Disagreement(Exception):
    """Two libraries gave different results, so their times cannot be compared."""
