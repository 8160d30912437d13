"""The entities that an XML document declares, and the limit on how far they may expand."""

import re

from tureen.dammit._entities import character_for_digits
from tureen.exceptions import LimitExceeded

PREDEFINED = {"amp": "&", "apos": "'", "gt": ">", "lt": "<", "quot": '"'}

MIN_EXPANSION_LIMIT = 4_000_000
EXPANSION_FACTOR = 10
MAX_NESTING = 40

_DECLARATION = (
    r"""(?s)<!--.*?(?:-->|\Z)|%(?P<use>[^;\s%]+);|"[^"]*"|'[^']*'"""
    r"""|<!ENTITY\s+(?P<parameter>%\s+)?(?P<name>[^\s"'>]+)\s+(?P<value>"[^"]*"|'[^']*')?"""
)


class Entities:
    """Attributes:
    values: Each entity's replacement text, or None for an external one, which is never read.
    """

    def __init__(self) -> None:
        self.values: dict[str, str | None] = {}
        self.has_external_dtd = False
        self.input_size = 0
        self._sizes: dict[str, int | None] = dict.fromkeys(PREDEFINED, 0)
        self._spent = 0

    @property
    def limit(self) -> int:
        return max(MIN_EXPANSION_LIMIT, EXPANSION_FACTOR * self.input_size)

    def declare(self, name: str, value: str | None) -> None:
        if name not in PREDEFINED:
            self.values.setdefault(name, value)

    def read_subset(self, subset: str) -> None:
        """Take the declarations from a doctype's internal subset."""
        parameters: dict[str, str] = {}
        sources = [re.finditer(_DECLARATION, subset)]
        while sources:
            found = next(sources[-1], None)
            if found is None:
                sources.pop()
            elif found["use"]:  # A second use could declare nothing new.
                sources.append(re.finditer(_DECLARATION, parameters.pop(found["use"], "")))
            elif found["name"]:
                value = found["value"] and _read_numbers(found["value"][1:-1])
                if found["parameter"]:
                    parameters.setdefault(found["name"], value or "")
                else:
                    self.declare(found["name"], value)

    def size(self, name: str) -> int | None:
        """An entity's expanded length, or None if it needs one that is unknown, or itself."""
        return self._measure(name, 0, lenient=False)

    def spend(self, name: str) -> None:
        """Count one use of an entity against the limit, before any of it is expanded."""
        self._spent += self._measure(name, 0, lenient=True) or 0
        if self._spent > self.limit:
            raise LimitExceeded(
                f"The document's entities expand to more than {self.limit:,} characters "
                f"(at &{name};), which is the limit for a document of its size."
            )

    def _measure(self, name: str, depth: int, lenient: bool) -> int | None:
        key = "&" * lenient + name
        value = self.values.get(name)
        if key in self._sizes or value is None:
            return self._sizes.get(key, 0 if lenient else None)
        if depth > MAX_NESTING:
            if not lenient:
                return None
            raise LimitExceeded(
                f"The entity &{name}; refers to itself, or lies more than {MAX_NESTING} deep."
            )
        total: int | None = len(value)
        for inner in re.findall(r"&([^#;&<\s]*+);", value):
            size = self._measure(inner, depth + 1, lenient)
            if size is None or total is None:
                total = None
                break
            total += size
        self._sizes[key] = total
        return total


def _read_numbers(value: str) -> str:
    def read(found: re.Match[str]) -> str:
        return character_for_digits(found[1] or found[2], 10 if found[1] else 16)

    return re.sub(r"&#(?:([0-9]+)|x([0-9a-fA-F]+));", read, value)
