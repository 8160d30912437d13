"""Read characters, references and attributes for the repairing reader."""

from __future__ import annotations

import re
from html.entities import html5

from tureen._core import UNREAD
from tureen._escapes import number_for_digits
from tureen._xml_syntax import FORBIDDEN_CHARACTER, LOOSE_ATTRIBUTE, NAME
from tureen.builder._xml.doctype import DTD
from tureen.builder._xml.entities import PREDEFINED, SURROGATE_PAIR, joined_pair
from tureen.builder._xml.window import Window

REFERENCE = rf"{SURROGATE_PAIR}|&(?:#[0-9]++;|#[xX][0-9a-fA-F]++;|{NAME};)?"
_SPECIAL_IN_VALUE = rf"{REFERENCE}|[<\t\n\r]|{FORBIDDEN_CHARACTER}"


class TextReader:
    """Each method is given the index in the window at which its text starts."""

    def __init__(self, window: Window, dtd: DTD) -> None:
        self._window, self._report, self._dtd = window, window.report, dtd
        self._next_attribute = re.compile(LOOSE_ATTRIBUTE).match
        self._special_in_value = re.compile(_SPECIAL_IN_VALUE)

    def clean(self, text: str, index: int) -> str:
        """Replace the characters that XML cannot hold."""
        if text.isprintable():
            return text
        return re.sub(FORBIDDEN_CHARACTER, lambda c: self._replace(c[0], index + c.start()), text)

    def _replace(self, character: str, index: int) -> str:
        replacement = " " if character.isspace() else "\ufffd"
        is_surrogate = "\ud800" <= character <= "\udfff"
        what = "half of a character" if is_surrogate else f"the character U+{ord(character):04X}"
        self._report(f"XML forbids {what}. It became {replacement!r}.", index)
        return replacement

    def attributes(self, element: str, text: str, index: int, end: int) -> dict[str, str]:
        """Read the attributes in `text[index:end]`."""
        attrs: dict[str, str] = {}
        repeats: list[tuple[str, str]] = []
        while found := self._next_attribute(text, index, end):
            space, name, value = found.groups("")
            at, index = found.start(2), found.end()
            if not space:
                self._report(f"The attribute {name!r} has no space before it.", at)
            if name in attrs:
                self._report(f"The attribute {name!r} is repeated.", at)
            if value[:1] in ("'", '"'):
                value = self.value(value[1:-1], found.start(3) + 1)
            else:
                self._report(f"The attribute {name!r} has no quoted value.", at)
                value = self.value(value, found.start(3))
            if attrs.setdefault(name, value) != value:
                repeats.append((name, value))
        if repeats:
            _add_numbered(attrs, repeats)
        if element in self._dtd.types:
            self._apply_declarations(element, attrs)
        return attrs

    def _apply_declarations(self, element: str, attrs: dict[str, str]) -> None:
        types = self._dtd.types[element]
        for name, value in attrs.items():
            if types.get(name, "CDATA") != "CDATA":  # XML, 3.3.3
                attrs[name] = " ".join(filter(None, value.split(" ")))
        for name, uri in self._dtd.namespaces.get(element, {}).items():
            self._dtd.entities.charge(len(name) + len(uri), f"the default for {name}")
            attrs.setdefault(name, uri)

    def value(self, text: str, index: int) -> str:
        """XML, 3.3.3: normalise an attribute's value."""
        if not self._special_in_value.search(text):
            return text
        return self._special_in_value.sub(lambda c: self._in_value(c[0], index + c.start()), text)

    def _in_value(self, special: str, index: int) -> str:
        if special == "<":
            self._report("A '<' in an attribute was kept.", index)
            return special
        if special[0] != "&":
            return " " if special in "\t\n\r" else self._replace(special, index)
        replacement = self.enter_entity(special)
        if replacement is None:
            return self.characters_for(special, index, in_attribute=True)
        plain = self._dtd.entities.plain_text(special[1:-1])
        value = self.value(replacement, index) if plain is None else plain
        self.leave_entity()
        return value

    def enter_entity(self, reference: str) -> str | None:
        """Return the replacement text, if the document gives one. Call `leave_entity` after it."""
        replacement = self._dtd.entities.values.get(reference[1:-1])
        if replacement is not None:
            if not self._window.entity_depth:
                self._dtd.entities.spend(reference[1:-1])
            self._window.enter_entity()
        return replacement

    def leave_entity(self) -> None:
        self._window.entity_depth -= 1

    def characters_for(self, reference: str, index: int, in_attribute: bool = False) -> str:
        """What any other reference stands for. One that stands for nothing is kept as text.

        If that is no fault, it starts with `UNREAD`, so that it can be saved as a reference.
        """
        name, dtd = reference[1:-1], self._dtd
        if name in PREDEFINED:
            return PREDEFINED[name]
        if name.startswith("#"):
            return self._numbered_character(reference, index)
        if not name:
            self._report("A bare '&' was kept as text.", index)
            return reference
        if name in dtd.entities.values:
            message = f"The external entity {reference} is never read. It was kept as text."
            is_fault = in_attribute or name in dtd.unparsed
            self._report(message, index, is_fault)
            return reference if is_fault else UNREAD + reference[1:]
        # XML, 4.1: a name may be declared in the part of the DTD that was not read.
        is_fault = dtd.is_standalone or not dtd.is_partial
        characters = html5.get(name + ";")
        if is_fault or not characters:
            outcome = "read as in HTML" if characters else "kept as text"
            message = f"The entity {reference} is not declared. It was {outcome}."
            self._report(message, index, is_fault)
        return characters or (reference if is_fault else UNREAD + reference[1:])

    def _numbered_character(self, reference: str, index: int) -> str:
        if "&" in reference[1:]:
            self._report("Two references to surrogates were read as one character.", index)
            return joined_pair(reference)
        is_hex = reference[2] in "xX"
        number = number_for_digits(reference[2 + is_hex : -1], 16 if is_hex else 10)
        if reference[2] == "X":
            self._report("A character reference has 'X' for 'x'.", index)
        if number <= 0x10FFFF:
            return self.clean(chr(number), index)
        self._report(f"{reference[:20]} is not a character. It became U+FFFD.", index)
        return "\ufffd"


def _add_numbered(attrs: dict[str, str], repeats: list[tuple[str, str]]) -> None:
    """A name can have only one value, so the others go under `name_2`, `name_3` and so on."""
    numbers: dict[str, int] = {}
    for name, value in repeats:
        number = numbers.get(name, 2)
        while f"{name}_{number}" in attrs:
            number += 1
        attrs[f"{name}_{number}"], numbers[name] = value, number
