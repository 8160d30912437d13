"""Read a doctype for the repairing reader. Nothing that it names is ever opened."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pyexpat import ExpatError, ParserCreate

from tureen._escapes import number_for_digits
from tureen._xml_syntax import FORBIDDEN_CHARACTER, NAME, QUOTED
from tureen.builder._xml.entities import SURROGATE_PAIR, Entities, joined_pair

_COMMENT_OR_INSTRUCTION = r"<!--.*?-->|<\?.*?\?>"
_DECLARATION = rf"""<!(?!--)(?:[^"'<>]++|{QUOTED})*+"""
DOCTYPE = (
    rf"""(?s)<!(?i:DOCTYPE)((?:[^"'<>\[]++|{QUOTED})*+)"""
    rf"(?:\[((?:[^<\]]++|{_COMMENT_OR_INSTRUCTION}|{_DECLARATION}(?=[<>]))*+)\][ \t\n]*+)?>"
)
_PART = (
    rf"(?s)%[^;\s%<]++;|{_COMMENT_OR_INSTRUCTION}|<(?:!--|\?).*|{_DECLARATION}>?|[^ \t\n\r][^<%]*"
)
_ENTITY = rf"""<!ENTITY\s*+(%\s++)?([^\s"'>]++)\s*+({QUOTED})?"""
_CHARACTER_REFERENCE = rf"{SURROGATE_PAIR}|&#(?:([0-9]+)|x([0-9a-fA-F]+));"
_NDATA = r"""["']\s++NDATA\s[^"']*+\Z"""
_ATTRIBUTE_LIST = r"<!ATTLIST\s++([^\s>]++)"
_ATTRIBUTE = (
    rf"""\s++([^\s"'>]++)\s++((?:NOTATION\s++)?\([^()]*+\)|[A-Z]++)"""
    rf"\s++(?:#REQUIRED|#IMPLIED|(?:#FIXED\s++)?({QUOTED}))"
)


class DTD:
    """What a document's doctype says.

    Attributes:
        is_standalone: Whether the XML declaration says that the rest of the DTD does not matter.
        is_partial: Whether there may be declarations that were not read.
        unparsed: The entities that are not XML, and so cannot be referred to.
        subset: The internal subset, without whatever in it is not well-formed.
        types: For an element, the declared type of each attribute.
        namespaces: For an element, the `xmlns` attributes that it has by default.
    """

    def __init__(self) -> None:
        self.entities = Entities()
        self.is_present = self.is_standalone = self.is_partial = False
        self.subset = ""
        self.unparsed: set[str] = set()
        self.types: dict[str, dict[str, str]] = {}
        self.namespaces: dict[str, dict[str, str]] = {}

    def declare_attribute(self, element: str, name: str, kind: str, default: str | None) -> None:
        types = self.types.setdefault(element, {})
        if name not in types and default is not None and re.fullmatch(f"xmlns(?::{NAME})?", name):
            self.namespaces.setdefault(element, {})[name] = default
        types.setdefault(name, kind)

    def whole_text(self, heading: str) -> str:
        return f"{heading} [{self.subset}]" if self.subset.strip() else heading

    def read(
        self,
        doctype: re.Match[str],
        report: Callable[[str, int], None],
        check_value: Callable[[str, int], str],
    ) -> str:
        """Take in a match of `DOCTYPE`, and return the text of its node."""
        heading = doctype[1]
        if not _is_well_formed(f"{doctype[0][:9]}{heading}>"):
            report("The doctype is not well-formed.", doctype.start())
        words = re.findall(rf"{QUOTED}|[^\s\"']+", heading)
        if len(words) > 2 and words[1] == "PUBLIC":  # XML, 4.2.2
            words[2] = re.sub(r"^(.) | (.)\Z", r"\1\2", " ".join(words[2].split()))
        self.is_present = True
        self.is_partial |= len(words) > 2
        parameters: dict[str, str] = {}
        parts = re.compile(_PART).finditer
        sources = [parts(doctype.string, *doctype.span(2))] if doctype[2] else []
        index = 0
        faulty: dict[int, int] = {}
        while sources:
            found = next(sources[-1], None)
            if found is None:
                sources.pop()
                continue
            part, index = found[0], found.start() if len(sources) == 1 else index
            if re.fullmatch(f"%{NAME};", part):
                if self.is_standalone and part[1:-1] not in parameters:
                    report(f"The entity {part} is not declared.", index)
                self.is_partial = True
                sources.append(parts(parameters.get(part[1:-1], "")))
                parameters[part[1:-1]] = ""  # A second use could declare nothing new.
                continue
            if not all(_is_well_formed(f'<!DOCTYPE a SYSTEM "" [{p}]>') for p in _singly(part)):
                report(f"The doctype holds {part[:60]!r}, which is not well-formed.", index)
                if len(sources) == 1:
                    faulty[index] = found.end()
            elif re.match(r"<(?:!ENTITY\s+%?|!NOTATION|\?)\s*+[^\s:]*+:", part):
                report("This kind of name may not hold a colon.", index)
            self._declare(part, parameters, lambda value: check_value(value, index))  # noqa: B023
        edges = [doctype.start(2), *(at for span in faulty.items() for at in span), doctype.end(2)]
        subset = "".join(doctype.string[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        self.subset = re.sub(FORBIDDEN_CHARACTER, "\ufffd", subset)
        return " ".join(f'"{w[1:-1]}"' if w[0] == "'" and '"' not in w else w for w in words)

    def _declare(self, part: str, parameters: dict[str, str], expand: Callable[[str], str]) -> None:
        if entity := re.match(_ENTITY, part):
            is_parameter, name, literal = entity.groups()
            value = literal and re.sub(_CHARACTER_REFERENCE, _read, literal[1:-1])
            if is_parameter:
                parameters.setdefault(name, value or "")
                return
            if name not in self.entities.values and not literal and re.search(_NDATA, part):
                self.unparsed.add(name)
            self.entities.declare(name, value)
        elif element := re.match(_ATTRIBUTE_LIST, part):
            for attribute in _attributes(element):
                name, kind, default = attribute.groups()
                self.declare_attribute(element[1], name, kind, default and expand(default[1:-1]))


def _attributes(element: re.Match[str]) -> Iterator[re.Match[str]]:
    found: re.Match[str] | None = element
    while found and (found := re.compile(_ATTRIBUTE).match(element.string, found.end())):
        yield found


def _singly(part: str) -> Iterator[str]:
    """Split a list of attributes, on which expat would be quadratic."""
    if element := re.match(_ATTRIBUTE_LIST, part):
        end = element.end()
        for attribute in _attributes(element):
            yield f"<!ATTLIST a{attribute[0]}>"
            end = attribute.end()
        part = f"{element[0]} {part[end:]}"
    yield part


def _read(reference: re.Match[str]) -> str:
    if reference.lastindex is None:
        return joined_pair(reference[0])
    number = number_for_digits(reference[1] or reference[2], 10 if reference[1] else 16)
    return chr(number) if number <= 0x10FFFF else "\ufffd"


def _is_well_formed(doctype: str) -> bool:
    """Ask expat. It sees one declaration at a time, and so has no entity that it could expand."""
    expat = ParserCreate("utf-8")
    if not doctype.isascii():  # expat knows only the names of an older edition of XML.
        doctype = re.sub(r"[^\0-\x7f]", _older_character, doctype)
    try:
        expat.Parse(f"{doctype}<a/>".encode("utf-8", "surrogatepass"), True)
    except ExpatError:
        return False
    return True


def _older_character(found: re.Match[str]) -> str:
    if re.match(NAME, found[0]):
        return "é"
    return "\xb7" if re.fullmatch(NAME, "a" + found[0]) else found[0]
