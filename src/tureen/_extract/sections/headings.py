"""What counts as a heading, and what counts as content though it has no words."""

from collections.abc import Callable
from typing import Final

from tureen._extract.view.roles import HEADINGS

MEDIA: Final = frozenset({"audio", "canvas", "embed", "iframe", "img", "input", "object", "video"})


def rank_of(name: str, attribute: Callable[[str], str | None]) -> int:
    """1 to 6 for a heading, by its name or by ARIA's `role`, and otherwise 0."""
    if name in HEADINGS:
        return int(name[1])
    if attribute("role") != "heading":
        return 0
    level = (attribute("aria-level") or "").strip()
    return int(level) if level in ("1", "2", "3", "4", "5", "6") else 2
