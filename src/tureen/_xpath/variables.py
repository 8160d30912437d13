"""Check the values of a path's variables, and spell large numbers in full."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Number
from typing import SupportsFloat

from tureen._core import Node
from tureen._xpath.tokens import shown
from tureen._xpath.translate import Translation

Value = str | bool | float | list[Node]

# Past this, a float cannot tell an integer from the next.
_EXACT = 2**53


def values_for(
    translation: Translation, given: Mapping[str, object], path: str
) -> dict[str, Value]:
    values: dict[str, Value] = dict(translation.literals)
    for own_name, (name, use) in translation.variables.items():
        if name not in given:
            raise ValueError(f"The XPath {shown(path)} uses ${name}. Pass it: {name}=...")
        value = given[name]
        if isinstance(value, str | bool):
            values[own_name] = value
        elif isinstance(value, Number | Decimal) and isinstance(value, SupportsFloat):
            values[own_name] = _number(value, use)
        else:
            tags = values[own_name] = list(value) if isinstance(value, list | tuple) else [value]
            for wrong in (item for item in tags if not hasattr(type(item), "select_xpath")):
                raise TypeError(
                    f"${name} must be a string, number, boolean, tag or list of tags, and cannot "
                    f"hold {type(wrong).__name__}."
                )
    return values


def _number(value: SupportsFloat, use: str) -> str | float:
    exact = Decimal(int(value)) if isinstance(value, Integral) else value
    number = float(exact)
    if isinstance(exact, Decimal) and exact.is_finite() and abs(number) >= _EXACT and use:
        return f"{exact:f}"
    return in_full(number) if use == "text" else number


def in_full(number: float) -> str | float:
    """XPath 1.0, 4.2: a number's text has no exponent. libxml2 is left those that it gets right."""
    if not (1e9 <= abs(number) < float("inf") or 0 < abs(number) < 1e-5):
        return number
    return f"{Decimal(repr(number)):f}".removesuffix(".0")
