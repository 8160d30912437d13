"""Draw the whole jobs as an SVG bar chart."""

from statistics import geometric_mean

WIDTH, LABELS, ROW = 720, 170, 30
COLOURS = {"tureen": "#c2571a", "other": "#8a939b"}


def draw(seconds, jobs):
    """One bar for each library that did every job, from the geometric mean of its times."""
    means = {
        name: geometric_mean(row.values()) for name, row in seconds.items() if len(row) == len(jobs)
    }
    scale, height = (WIDTH - LABELS - 90) / max(means.values()), ROW * len(means) + 56
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        'font-family="sans-serif" font-size="14" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        '<text x="12" y="26" font-weight="bold">CPU time for a whole job: geometric mean of '
        f"{len(jobs)} jobs. Shorter is better.</text>",
    ]
    for index, (name, time) in enumerate(sorted(means.items(), key=lambda item: item[1])):
        top, length = 44 + index * ROW, time * scale
        colour = COLOURS["tureen" if name.startswith("tureen") else "other"]
        parts += [
            f'<text x="{LABELS - 10}" y="{top + 16}" text-anchor="end">{name}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{length:.1f}" height="22" fill="{colour}"/>',
            f'<text x="{LABELS + length + 8:.1f}" y="{top + 16}">{time * 1000:,.0f} ms</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
