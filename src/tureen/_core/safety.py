"""Keep what a program put in the tree from being read back as other markup.

Each check either returns what is safe to write, or raises ValueError where the format has no
escape. Rows that a parser made are not checked.
"""

import functools
import html.parser
import re
from typing import NoReturn

from tureen._core.dialect import Dialect
from tureen._support import abridged
from tureen._xml_syntax import FORBIDDEN_CHARACTER, NAME, QUOTED

# Later patch releases of Python made html.parser follow the standard.
_ENDS_NAMES_AT_ANY_SPACE = not hasattr(html.parser, "locatetagend")
_OPENS_MARKUP = "<[a-zA-Z/!?]"


def _refuse(what: str, text: str, why: str) -> NoReturn:
    shown = abridged(text, 60)
    raise ValueError(f"Cannot write {what} {shown!r}: {why}, so it would be read back differently.")


@functools.lru_cache(maxsize=1024)
def check_name(name: str, is_tag: bool, is_xml: bool, is_sgml_like: bool) -> None:
    what = "the tag name" if is_tag else "the attribute name"
    if is_xml:
        if not re.fullmatch(NAME, name):
            _refuse(what, name, "XML does not allow it as a name")
        return
    # HTML, 13.2.5.8 and 13.2.5.33: what ends a name.
    stop = r"\s/>" if is_sgml_like and _ENDS_NAMES_AT_ANY_SPACE else r" \t\n\r\f/>"
    pattern = f"[a-zA-Z][^{stop}]*" if is_tag else f"[^{stop}][^{stop}=]*"
    if "\0" in name and (is_tag or not is_sgml_like):
        refuse_null(name)
    if not re.fullmatch(pattern, name):
        start = "start with an ASCII letter and " if is_tag else ""
        _refuse(what, name, f"a name must {start}have no space, '/', '>' or '='")


def check_xml_characters(markup: str) -> None:
    if not markup.isprintable() and (bad := re.search(FORBIDDEN_CHARACTER, markup)):
        around = markup[max(bad.start() - 20, 0) : bad.end() + 20]
        _refuse("the text", around, f"XML has no way to hold U+{ord(bad[0]):04X}")


def refuse_null(text: str) -> NoReturn:
    _refuse("the text", text[max(text.index("\0") - 20, 0) :], "HTML has no way to hold U+0000")


def refuse_prefix(prefix: str) -> NoReturn:
    raise ValueError(
        f"Cannot write the prefix {prefix!r}: nothing declares it, so the document would no longer "
        f'be well-formed. Set the attribute "xmlns:{prefix}" on the tag or on one above it.'
    )


def check_encodable(what: str, text: str, encoding: str) -> None:
    """For the places where a reference would be read as it is written."""
    try:
        text.encode(encoding)
    except UnicodeEncodeError as error:
        why = f"{encoding} lacks {text[error.start]!r} (UTF-8 has it), and it has no escape here"
        _refuse(what, text, why)


def delimited(
    prefix: str, text: str, suffix: str, is_xml: bool, dialect: Dialect, is_minimal: bool
) -> str | None:
    """Write a comment, CDATA section, doctype or instruction. None means: write it as text."""
    if prefix == "<![CDATA[":
        # Outside SVG and MathML, a browser takes CDATA for a comment that ends at the first ">".
        if not is_xml and ">" in text:
            # A formatter of the user's own keeps the section, where no tag can come of that.
            if is_minimal or not dialect.is_sgml_like or re.search(_OPENS_MARKUP, text):
                return None
        end = r"\]\s*\](?=\s*>)" if dialect.is_sgml_like else r"\]\](?=>)"
        return prefix + re.sub(end, r"\g<0>]]><![CDATA[", text) + suffix
    if prefix == "<!--":
        what = "the comment"
        end = r"--\s*>|--!>" if dialect.is_sgml_like else r"--!?>"
        end = r"--|-\Z" if is_xml else end + r"|\A-?>"
    elif prefix == "<!DOCTYPE ":
        what, end = "the doctype", ">"
        if is_xml:
            if not re.fullmatch(_XML_DOCTYPE, text):
                _refuse(what, text, "XML needs a name, then any identifiers and [declarations]")
            return prefix + text + suffix
    elif prefix == "<?":
        what, end = "the instruction", r"\?>" if is_xml else ">"
        if is_xml and suffix == ">":  # HTML's kind of instruction keeps a final "?" in its text.
            text, suffix = text.removesuffix("?"), "?>"
        if is_xml and not re.match(rf"{NAME}(?:[ \t\r\n]|\Z)", text):
            _refuse(what, text, "in XML it must start with a name")
    else:
        return prefix + text + suffix  # The user's own class, and the user's own syntax.
    if found := re.search(end, text):
        _refuse(what, text, f"{found[0]!r} would end it")
    return prefix + text + suffix


# XML, 2.8
_XML_DOCTYPE = (
    rf"(?sa)\s*{NAME}(?:\s+(?:SYSTEM|PUBLIC)(?:\s+(?:{QUOTED})){{1,2}})?\s*"
    rf"""(?:\[(?:<!--.*?-->|[^"'\]]|{QUOTED})*+\]\s*)?"""
)


def check_text_only(name: str, content: str, is_raw: bool, in_foreign: bool) -> None:
    """Check the content of an element that only its own end tag can end, such as <script>."""
    what = f"in a <{name}> the text"
    if name == "script" and "<!--" in content and _hides_end_of_script(content):
        _refuse(what, content, "'<!--' and '<script' together hide the end tag")
    if name != "plaintext" and (found := re.search(rf"(?i)</\s*{name}[\s/>]", content)):
        hint = r" (in JavaScript and JSON, write '<\/')" if name == "script" else ""
        _refuse(what, content, f"{found[0]!r} would end it{hint}")
    if is_raw and in_foreign and re.search(r"<(?!!\[CDATA\[)[a-zA-Z/!?]|\]\]>.*\]\]>", content):
        _refuse(what, content, "inside <svg>, <math> and <select> a browser reads '<' as markup")


def check_inside(outer_names: set[str], text: str) -> None:
    """Check a comment or a script, inside elements that a browser may read as one text."""
    for name in outer_names:
        if found := re.search(rf"(?i)</{name}[\s/>]", text):
            _refuse(f"in a <{name}> the text", text, f"{found[0]!r} would end that for a browser")


def _hides_end_of_script(content: str) -> bool:
    """HTML, 13.2.5.27: whether the text leaves the tokenizer in its double-escaped state."""
    is_escaped = is_double = False
    for token in re.findall(r"(?i)<!(?=--)|-->|<script[\s/>]", content):
        is_escaped = token == "<!" or (is_escaped and token != "-->")
        is_double = is_escaped and (is_double or token[1] in "sS")
    return is_double
