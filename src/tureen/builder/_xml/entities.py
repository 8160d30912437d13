"""The entities that an XML document declares, and the limit on how far they may expand."""

import re
from typing import Any

from tureen.exceptions import LimitExceeded

PREDEFINED = {"amp": "&", "apos": "'", "gt": ">", "lt": "<", "quot": '"'}

MIN_EXPANSION_LIMIT = 4_000_000
EXPANSION_FACTOR = 10
MAX_NESTING = 40

NAMED_REFERENCE = r"&([^#;&<\s]*+);"
# Programs that think in UTF-16 write a character as references to its two halves.
HIGH_SURROGATE = r"&#(?:0*+(?:5529[6-9]|55[3-9]\d\d|56[0-2]\d\d|563[01]\d)|(?i:x0*+d[89ab]\w\w));"
_LOW_SURROGATE = (
    r"&#(?:0*+(?:563[2-9]\d|56[4-9]\d\d|57[0-2]\d\d|573[0-3]\d|5734[0-3])|(?i:x0*+d[c-f]\w\w));"
)
SURROGATE_PAIR = (
    (HIGH_SURROGATE + _LOW_SURROGATE).replace(r"\d", "[0-9]").replace(r"\w", "[0-9a-f]")
)


def joined_pair(references: str) -> str:
    halves = [
        chr(int(digits.lstrip("0"), 16 if x else 10))
        for x, digits in re.findall(r"#([xX]?)(\w+)", references)
    ]
    return "".join(halves).encode("utf-16", "surrogatepass").decode("utf-16")


class Entities:
    """The general entities of one document.

    Attributes:
        values: Each entity's replacement text, or None for an external one, which is never read.
        input_size: How many bytes of the document have arrived.
    """

    def __init__(self) -> None:
        self.values: dict[str, str | None] = {}
        self.input_size = self.spent = 0
        # For each entity: its expanded length, its depth, and whether all that it needs is known.
        self._measures: dict[str, tuple[int, int, bool]] = {}
        self._plain: dict[str, str | None] = dict(PREDEFINED)

    def declare(self, name: str, value: str | None) -> None:
        if name not in PREDEFINED:
            self.values.setdefault(name, value)
            self._measures.clear()

    def spend(self, name: str, count: int = 1) -> bool:
        """Charge for uses of an entity before any is expanded. Return whether it is all known."""
        size, _, is_known = self._measure(name, 0)
        self.charge(count * size, f"&{name};")
        return is_known

    def charge(self, size: int, what: str) -> None:
        self.spent += size
        limit = max(MIN_EXPANSION_LIMIT, EXPANSION_FACTOR * self.input_size)
        if self.spent > limit:
            raise LimitExceeded(
                f"The document's entities expand to more than {limit:,} characters "
                f"(at {what}), which is the limit for a document of its size."
            )

    def plain_text(self, name: str) -> str | None:
        """The whole expansion of an entity that has been paid for, if it is nothing but words.

        Keeping these makes a flood of nested entities as quick to refuse as to copy.
        """
        if name not in self._plain:
            value = self.values.get(name)
            parts: list[Any] = re.split(NAMED_REFERENCE, value or "")
            literal = "".join(parts[::2])
            parts[1::2] = map(self.plain_text, parts[1::2])
            is_plain = literal.isprintable() and not re.search(r"[<&\]]", literal)
            is_known = value is not None and None not in parts
            self._plain[name] = "".join(parts) if is_plain and is_known else None
        return self._plain[name]

    def _measure(self, name: str, level: int) -> tuple[int, int, bool]:
        value = self.values.get(name)
        if value is None:
            return 0, 0, name in PREDEFINED
        if name not in self._measures and level < MAX_NESTING:
            size, depth, is_known = len(value), 0, True
            for inner in re.findall(NAMED_REFERENCE, value):
                inner_size, inner_depth, is_inner_known = self._measure(inner, level + 1)
                size, depth = size + inner_size, max(depth, inner_depth)
                is_known &= is_inner_known
            self._measures[name] = size, depth + 1, is_known
        if name not in self._measures or level + self._measures[name][1] > MAX_NESTING:
            raise LimitExceeded(
                f"The entity &{name}; refers to itself, or lies more than {MAX_NESTING} deep."
            )
        return self._measures[name]
