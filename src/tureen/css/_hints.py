"""Say what to write in place of a selector that comes from another tool."""

import re

_QUOTED = r"""(?s)\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
# parsel's pseudo-elements.
_PSEUDO_ELEMENT = r"""(?i)::(?:text\b|attr\(\s*["']?(?P<attribute>[^\s"')]*))"""
_PREFIXED = r"(?<![\w.#:|-])([A-Za-z_][\w-]*):([A-Za-z_][\w-]*+)(?!\()"


def hint_for(selector: str, message: str, is_xml: bool) -> str | None:
    """`message` is soupsieve's, which quotes a pseudo-class that it does not know."""
    bare = re.sub(_QUOTED, lambda quoted: " " * len(quoted[0]), selector)
    if "::" in bare and (found := re.compile(_PSEUDO_ELEMENT).search(selector, bare.index("::"))):
        css = selector[: found.start()].rpartition(",")[2].strip() or "*"
        return (
            f"::text and ::attr() are not CSS. Use select_text({css!r}) for a tag's text, or "
            f"select_attr({css!r}, {found['attribute'] or 'href'!r}) for an attribute."
        )
    for found in re.finditer(_PREFIXED, bare):
        prefix, local = found.groups()
        if f"':{local.lower()}'" in message.lower() or bare[: found.start()].endswith("["):
            hint = f"If {prefix}: is a namespace prefix, write {prefix}|{local}"
            return hint + ("." if is_xml else f" in XML, or {prefix}\\:{local} in HTML.")
    if bare.lstrip().startswith(("/", "./")):
        return "For an XPath, use select_xpath()."
    return None
