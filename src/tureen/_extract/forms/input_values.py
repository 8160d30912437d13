"""The value that an <input> holds, once its type has cleaned what the page wrote (HTML, 4.10.5)."""

import math
import re
from collections.abc import Callable

from tureen._support import ASCII_SPACES

#: Gives the text of one of the tag's attributes, or "".
Attribute = Callable[[str], str]

# HTML, 2.3.4.3 and 2.3.5
_NUMBER = r"(?a)-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_YEAR = r"(?P<year>\d{4,6})"
_MONTH = _YEAR + r"-(?P<month>0[1-9]|1[0-2])"
_DATE = _MONTH + r"-(?P<day>\d\d)"
_TIME = r"(?P<minute>(?:[01]\d|2[0-3]):[0-5]\d)(?P<second>:[0-5]\d(?:\.\d{1,3})?)?"
_MOMENTS = {
    "date": _DATE,
    "datetime-local": f"{_DATE}[T ]{_TIME}",
    "month": _MONTH,
    "time": _TIME,
    "week": _YEAR + r"-W(?P<week>\d\d)",
}


def sanitized(kind: str, attribute: Attribute, is_multiple: bool) -> str:
    value = attribute("value")
    if kind == "hidden":
        return value
    if kind == "number":
        return value if _is_number(value) else ""
    if kind == "range":
        return _in_range(attribute)
    if kind == "color":
        return _color(value)
    if kind in _MOMENTS:
        return _moment(kind, value)
    value = value.replace("\n", "").replace("\r", "")
    if kind == "email" and is_multiple:
        return ",".join(address.strip(ASCII_SPACES) for address in value.split(","))
    return value.strip(ASCII_SPACES) if kind in ("email", "url") else value


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text)) and math.isfinite(float(text))


def _in_range(attribute: Attribute) -> str:
    """HTML, 4.10.5.1.13: a slider starts in the middle, and always rests on a step."""
    from fractions import Fraction

    def number(name: str, default: Fraction | int) -> Fraction:
        text = attribute(name)
        # Going through float bounds the digits, and through str keeps 0.1 exact.
        return Fraction(str(float(text)) if _is_number(text) else default)

    least = number("min", 0)
    most = max(number("max", 100), least)
    value = min(max(number("value", (least + most) / 2), least), most)
    if attribute("step").lower() != "any":
        step = number("step", 1)
        step = step if step > 0 else Fraction(1)
        start = number("min", number("value", 0))
        nearest = start + math.floor((value - start) / step + Fraction(1, 2)) * step
        choices = (nearest, nearest - step, nearest + step)
        value = next((choice for choice in choices if least <= choice <= most), value)
    return str(float(value)).removesuffix(".0")


def _color(value: str) -> str:
    value = value.strip(ASCII_SPACES).lower()
    if re.fullmatch("#[0-9a-f]{3,4}", value):
        return "#" + "".join(digit * 2 for digit in value[1:4])
    return value[:7] if re.fullmatch("#[0-9a-f]{6}(?:[0-9a-f]{2})?", value) else "#000000"


def _moment(kind: str, value: str) -> str:
    from datetime import date

    found = re.fullmatch(_MOMENTS[kind], value, re.ASCII)
    if found is None:
        return ""
    parts = found.groupdict()
    if "year" in parts:
        if not int(parts["year"]):
            return ""
        year = 2000 + int(parts["year"]) % 400  # The calendar repeats, and `date` stops at 9999.
        try:
            date(year, int(parts.get("month", 1)), int(parts.get("day", 1)))
            date.fromisocalendar(year, int(parts.get("week", 1)), 1)
        except ValueError:
            return ""
    if kind != "datetime-local":
        return value
    second = parts["second"] or ""
    second = second.rstrip("0").rstrip(".") if "." in second else second
    return f"{value[: found.end('day')]}T{parts['minute']}{'' if second == ':00' else second}"
