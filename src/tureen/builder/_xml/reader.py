"""Read XML with expat, and hand over to the repairing reader at the first fault.

expat is used because it reports names as they are written, and exactly how far it got. libxml2
drops undeclared prefixes, and entities in attributes, without failing.

The repairing reader is the judge of what is a fault, and can read any document. So expat also
leaves to it whatever is well-formed but rare.
"""

from __future__ import annotations

import codecs
import re
from collections import Counter
from pyexpat import ExpatError, ParserCreate
from typing import Any

from tureen._core import XML_NAMESPACE, Mark
from tureen._support import plain_newlines
from tureen.builder._base import LONGEST_WAIT
from tureen.builder._parse import Parse
from tureen.builder._xml.doctype import DTD
from tureen.builder._xml.entities import NAMED_REFERENCE
from tureen.builder._xml.names import ElementWriter
from tureen.builder._xml.repair import RepairingReader
from tureen.dammit._faults import Misencoded
from tureen.element import Comment, Doctype, XMLProcessingInstruction
from tureen.element._strings import doctype_text
from tureen.exceptions import LimitExceeded

_STEP = 1 << 16
# expat reads an unfinished token again with each piece, and at least once for each megabyte.
_LONG_TOKEN = 1 << 12
# expat goes through an element's declared attributes each time that it starts.
_MOST_DECLARED_ATTRIBUTES = 200
# expat never forgets a name, and a stream may have any number.
_MOST_NAMES = 20_000
_NAMED_REFERENCE = NAMED_REFERENCE.encode()
# expat would expand a default value before the limit could be checked.
_ENTITY_IN_DEFAULT = rb"<!ATTLIST[^<&]*+&"


class _NeedsRepair(Exception):
    """The document may be well-formed so far, but expat cannot be trusted with it."""


class XMLReader:
    """Takes a document in pieces. A fault costs only the piece that it is in a second reading."""

    def __init__(self, parse: Parse) -> None:
        self._parse, self._writer = parse, parse.writer
        parse.note_prefix("xml", XML_NAMESPACE)
        self._dialect, self._dtd = parse.traits.dialect, DTD()
        #: The doctype's text, and where its internal subset starts.
        self._doctype = "", 0
        self._elements = ElementWriter(parse, self._position)
        self._repairer: RepairingReader | None = None
        self._in_cdata, self._is_stream = False, True
        self._declared_attributes: dict[str, int] = {}
        self._expat = self._make_expat()
        # What repair needs in order to take over: the state at some point, and all bytes since.
        # Those up to `_given` have gone to expat.
        self._unsettled = bytearray()
        self._settled_size = self._given = 0
        self._checkpoint: tuple[Mark, int, tuple[int, int], bool, int]
        #: Whether the rows so far are final. Those outside the root may yet be read again.
        self.is_settled = True

    def _make_expat(self) -> Any:
        writer = self._writer
        expat: Any = ParserCreate("utf-8")
        if hasattr(expat, "SetReparseDeferralEnabled"):  # It would hide how far expat has got.
            expat.SetReparseDeferralEnabled(False)
        expat.buffer_text = expat.specified_attributes = True
        expat.StartElementHandler = self._elements.start
        expat.EndElementHandler = writer.end
        expat.CharacterDataHandler = writer.data
        expat.CommentHandler = self._comment
        expat.ProcessingInstructionHandler = self._instruction
        expat.StartCdataSectionHandler = expat.EndCdataSectionHandler = self._toggle_cdata
        expat.XmlDeclHandler = self._declaration
        expat.StartDoctypeDeclHandler = self._start_doctype
        return expat

    def feed(self, markup: str | bytes, is_last: bool = False) -> None:
        data = _encode(markup) if isinstance(markup, str) else markup
        if isinstance(data, Misencoded):
            self._parse.report(*data.fault)
        self._dtd.entities.input_size += len(data)
        for start in range(0, max(len(data), is_last), _STEP):
            self._read(data[start : start + _STEP], is_last and start + _STEP >= len(data))
        if is_last:
            self._dialect.is_well_formed = not self._parse.has_faults
            self._expat = self._elements = self._repairer = None  # type: ignore[assignment]
            self.is_settled = True

    def read_all(self, markup: str | bytes) -> None:
        self._is_stream = False
        self.feed(markup, True)

    def end_input(self) -> bool:
        self.feed(b"", True)
        return self._writer.depth > 0

    def _read(self, data: bytes, is_last: bool) -> None:
        if self._repairer is not None:
            self._repairer.feed(data, is_last)
            return
        unsettled = self._unsettled
        unsettled += data
        # expat counts two lines for a CRLF that is cut in two.
        size = len(unsettled) - (unsettled.endswith(b"\r") and not is_last)
        if self._given > _LONG_TOKEN and size < min(2 * self._given, LONGEST_WAIT) and not is_last:
            return
        if self.is_settled:
            mark, error_count = self._writer.mark(), len(self._parse.errors)
            spent = self._dtd.entities.spent
            self._checkpoint = mark, error_count, self._position(), self._in_cdata, spent
        try:
            self._check_ahead()
            self._expat.Parse(unsettled[self._given : size], is_last)
        except (ExpatError, _NeedsRepair):
            pass
        else:
            self._given = size
            if not is_last:
                self._settle()
            return
        self._repair(is_last)

    def _check_ahead(self) -> None:
        data = self._unsettled
        if len(data) >= LONGEST_WAIT or len(self._expat.intern) > _MOST_NAMES:
            raise _NeedsRepair
        if self._dtd.is_present:
            self._check_references()
        if self._settled_size:
            return
        # expat would take a zero for UTF-16, and count a byte-order mark as a column.
        if 0 in data[:2] or data.startswith(codecs.BOM_UTF8):
            raise _NeedsRepair
        if data.find(b"<!ATTLIST") >= 0 and re.search(_ENTITY_IN_DEFAULT, data):
            raise _NeedsRepair

    def _check_references(self) -> None:
        """Leave to repair the entities that expand too far, and those that expat would drop."""
        entities = self._dtd.entities
        entities.spent = self._checkpoint[-1]
        names = Counter(re.findall(_NAMED_REFERENCE, self._unsettled))
        try:
            for name, count in names.items():
                if not entities.spend(name.decode("utf-8", "replace"), count):
                    raise _NeedsRepair
        except LimitExceeded:  # Perhaps in vain: a reference in a comment is not expanded.
            raise _NeedsRepair from None

    def _settle(self) -> None:
        # The index is a C long, which has 32 bits on some systems.
        done = (self._expat.CurrentByteIndex - self._settled_size) % (1 << 32)
        self.is_settled = self._writer.depth > 0 and done <= self._given
        if self.is_settled:
            del self._unsettled[:done]
            self._settled_size += done
            self._given -= done

    def _repair(self, is_last: bool) -> None:
        mark, error_count, (line, column), in_cdata, spent = self._checkpoint
        self._writer.rewind(mark)
        del self._parse.errors[error_count:]
        data, self._unsettled = self._unsettled, bytearray()
        if not self._settled_size:
            input_size, self._dtd = self._dtd.entities.input_size, DTD()
            self._dtd.entities.input_size = input_size
            self._dialect.doctype = self._dialect.standalone = ""
            data = data.removeprefix(codecs.BOM_UTF8)
        self._dtd.entities.spent = spent
        opener = b"<![CDATA[" * in_cdata
        position = line, column - len(opener)
        self._repairer = RepairingReader(self._parse, self._elements, self._dtd, position)
        self._repairer.is_stream = self._is_stream
        self._expat, self.is_settled = None, True
        self._repairer.feed(opener + data, is_last)

    def _position(self) -> tuple[int, int]:
        if self._repairer is not None:
            return self._repairer.window.position()
        return self._expat.CurrentLineNumber, self._expat.CurrentColumnNumber + 1

    def _comment(self, text: str) -> None:
        self._writer.string(Comment, text)

    def _instruction(self, target: str, data: str) -> None:
        self._elements.check_target(target)
        self._writer.string(XMLProcessingInstruction, f"{target} {data}")

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _declaration(self, version: str, encoding: str | None, standalone: int) -> None:
        self._dtd.is_standalone = standalone == 1
        self._dialect.standalone = {0: "no", 1: "yes"}.get(standalone, "")
        if version not in ("1.0", "1.1"):
            raise _NeedsRepair

    def _start_doctype(
        self, name: str, system_id: str | None, public_id: str | None, has_subset: bool
    ) -> None:
        expat = self._expat
        self._doctype = doctype_text(name, public_id, system_id), expat.CurrentByteIndex
        self._writer.string(Doctype, self._doctype[0])
        self._dtd.is_partial = system_id is not None
        # The DTD's own comments and instructions are not part of the tree.
        expat.CommentHandler = None
        expat.ProcessingInstructionHandler = expat.NotationDeclHandler = self._give_up
        expat.SkippedEntityHandler = expat.ExternalEntityRefHandler = self._give_up
        expat.EntityDeclHandler = self._declare_entity
        expat.AttlistDeclHandler = self._declare_attribute
        expat.DefaultHandlerExpand = self._other_in_doctype
        expat.EndDoctypeDeclHandler = self._end_doctype

    def _end_doctype(self) -> None:
        self._expat.CommentHandler = self._comment
        self._expat.ProcessingInstructionHandler = self._instruction
        self._expat.DefaultHandlerExpand = None
        heading, start = self._doctype
        brackets = self._unsettled[start : self._expat.CurrentByteIndex].decode()
        self._dtd.subset = plain_newlines(brackets.strip()[1:-1])
        self._dialect.doctype = self._dtd.whole_text(heading)
        self._dtd.is_present = True
        self._check_references()

    def _declare_entity(self, name: str, is_parameter: int, value: str | None, *_: Any) -> None:
        if is_parameter or value is None or ":" in name or "\r" in value:
            raise _NeedsRepair
        self._dtd.entities.declare(name, value)

    def _declare_attribute(self, element: str, name: str, kind: str, *default: Any) -> None:
        self._dtd.declare_attribute(element, name, kind, default[0])
        self._declared_attributes[element] = count = self._declared_attributes.get(element, 0) + 1
        if self._dtd.namespaces or count > _MOST_DECLARED_ATTRIBUTES:
            raise _NeedsRepair

    def _other_in_doctype(self, text: str) -> None:
        if text.startswith("%"):
            raise _NeedsRepair

    def _give_up(self, *_: Any) -> int:
        raise _NeedsRepair


def _encode(text: str) -> bytes:
    """A surrogate pair is joined. A lone one becomes a bad byte, for repair to report."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return re.sub("[\ud800-\udfff]", "\udcff", joined).encode("utf-8", "surrogateescape")
