"""Read XML with expat, and hand over to the repairing reader at the first fault.

expat is used because it reports names as they are written, and exactly how far it got. libxml2
drops undeclared prefixes, and entities in attributes, without failing.
"""

from __future__ import annotations

import re
from collections import Counter
from pyexpat import ExpatError, ParserCreate, errors
from typing import Any

from tureen._tree.dialect import XML_NAMESPACE
from tureen.builder._parse import Parse
from tureen.builder._xml_entities import Entities
from tureen.builder._xml_names import ElementWriter
from tureen.builder._xml_repair import RepairingReader
from tureen.dammit._unicode import to_utf8
from tureen.element import Comment, Doctype, XMLProcessingInstruction
from tureen.element._strings import doctype_text

_STEP = 1 << 20
# expat recurses on entities that refer to others, and a very long chain overflows its stack.
_MOST_NESTED_ENTITIES = 500
_NAMED_REFERENCE = rb"&([^#;&<\s]*+);"


class _NeedsRepair(Exception):
    """The document is well-formed so far, but expat would lose part of it."""


class XMLReader:
    """Takes a document in pieces. A fault costs only the piece that it is in a second reading."""

    def __init__(self, parse: Parse) -> None:
        self._parse, self._writer = parse, parse.writer
        parse.note_prefix("xml", XML_NAMESPACE)
        self._entities = Entities()
        self._elements = ElementWriter(parse, self._position)
        self._repairer: RepairingReader | None = None
        self._in_cdata = self._has_doctype = False
        self._expanded = self._nested_entities = 0
        self._expat = self._make_expat()
        # What repair needs in order to take over: the state at some point, and all bytes since.
        self._unsettled = bytearray()
        self._settled_size = 0
        self._checkpoint: tuple[Any, int, tuple[int, int], bool]
        #: Whether the rows so far are final. Those of the prolog may yet be read again.
        self.is_settled = True

    def _make_expat(self) -> Any:
        writer, expat = self._writer, ParserCreate("utf-8")
        expat.buffer_text = expat.specified_attributes = True
        expat.StartElementHandler = self._elements.start
        expat.EndElementHandler = writer.end
        expat.CharacterDataHandler = writer.data
        expat.CommentHandler = self._comment
        expat.ProcessingInstructionHandler = self._instruction
        expat.StartCdataSectionHandler = expat.EndCdataSectionHandler = self._toggle_cdata
        expat.StartDoctypeDeclHandler = self._start_doctype
        expat.EndDoctypeDeclHandler = self._end_doctype
        expat.EntityDeclHandler = self._declare_entity
        expat.SkippedEntityHandler = expat.ExternalEntityRefHandler = self._give_up
        return expat

    def feed(self, markup: str | bytes) -> None:
        data = to_utf8(markup) if isinstance(markup, str) else markup
        for start in range(0, len(data), _STEP):
            self._read(data[start : start + _STEP], False)

    def close(self) -> None:
        self._read(b"", True)
        self._expat = self._elements = self._repairer = None  # type: ignore[assignment]

    def _read(self, data: bytes, is_last: bool) -> None:
        self._entities.input_size += len(data)
        if self._repairer is not None:
            self._repairer.feed(data, is_last)
            return
        if self.is_settled:
            mark, error_count = self._writer.mark(), len(self._parse.errors)
            self._checkpoint = mark, error_count, self._position(), self._in_cdata
        self._unsettled += data
        try:
            self._check_references()
            self._expat.Parse(data, is_last)
        except ExpatError as fault:
            self._repair((fault.lineno, fault.offset + 1, errors.messages[fault.code]), is_last)
        except _NeedsRepair:
            self._repair(None, is_last)
        else:
            self._settle()

    def _check_references(self) -> None:
        """Leave to repair the entities that expand too far, and those that expat would drop."""
        if self._has_doctype:
            names = Counter(re.findall(_NAMED_REFERENCE, self._unsettled))
            for name, count in names.items():
                size = self._entities.size(name.decode("utf-8", "replace"))
                self._expanded += count * (size or 0)
                if size is None or self._expanded > self._entities.limit:
                    raise _NeedsRepair

    def _settle(self) -> None:
        # The index is a C long, which has 32 bits on some systems.
        done = (self._expat.CurrentByteIndex - self._settled_size) % (1 << 32)
        is_past_prolog = self._settled_size > 0 or len(self._writer.stack) > 1
        self.is_settled = is_past_prolog and done <= len(self._unsettled)
        if self.is_settled:
            del self._unsettled[:done]
            self._settled_size += done

    def _repair(self, fault: tuple[int, int, str] | None, is_last: bool) -> None:
        mark, error_count, position, in_cdata = self._checkpoint
        self._writer.rewind(mark)
        del self._parse.errors[error_count:]
        has_root = self._settled_size > 0
        repairer = RepairingReader(self._parse, self._elements, self._entities, position, has_root)
        self._repairer, self._expat, self.is_settled = repairer, None, True
        repairer.feed(b"<![CDATA[" * in_cdata + self._unsettled, is_last)
        self._unsettled = bytearray()
        # expat still follows an older edition of XML, which forbade names in some scripts.
        if fault and len(self._parse.errors) == error_count and not repairer.saw_non_ascii_name:
            self._parse.report(*fault)

    def _position(self) -> tuple[int, int]:
        if self._repairer is not None:
            return self._repairer.position()
        return self._expat.CurrentLineNumber, self._expat.CurrentColumnNumber + 1

    def _comment(self, text: str) -> None:
        self._writer.string(Comment, text)

    def _instruction(self, target: str, data: str) -> None:
        self._writer.string(XMLProcessingInstruction, f"{target} {data}")

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _start_doctype(
        self, name: str, system_id: str | None, public_id: str | None, has_subset: bool
    ) -> None:
        self._writer.string(Doctype, doctype_text(name, public_id, system_id))
        self._entities.has_external_dtd = system_id is not None
        # The DTD's own comments and instructions are not part of the tree.
        self._expat.CommentHandler = self._expat.ProcessingInstructionHandler = None

    def _end_doctype(self) -> None:
        self._expat.CommentHandler = self._comment
        self._expat.ProcessingInstructionHandler = self._instruction
        self._has_doctype = True
        self._check_references()

    def _declare_entity(self, name: str, is_parameter: int, value: str | None, *_: Any) -> None:
        if not is_parameter:
            self._entities.declare(name, value)
        self._nested_entities += "&" in (value or "")
        if self._nested_entities > _MOST_NESTED_ENTITIES:
            raise _NeedsRepair

    def _give_up(self, *_: Any) -> int:
        raise _NeedsRepair
