"""Check that our builders pass each of the HTML standard's cases that their parsers pass.

    python tests/oracles/tree_construction.py FOLDER

FOLDER is html5lib-tests' tree-construction. Only whole documents with scripting off are used.
"""

import re
import sys
import warnings
from pathlib import Path

import html5lib
from turbohtml.treebuild import parse_into

import tureen

PREFIXES = {"http://www.w3.org/2000/svg": "svg ", "http://www.w3.org/1998/Math/MathML": "math "}
FOREIGN_ATTRIBUTE = (
    r"^(xlink(?=:(?:actuate|arcrole|href|role|show|title|type)$)"
    r"|xml(?=:(?:lang|space)$)|xmlns(?=:xlink$)):"
)


def cases(folder):
    for path in sorted(Path(folder).glob("*.dat")):
        for case in re.split(r"(?m)^#data\n", path.read_bytes().decode())[1:]:
            if "#document-fragment" not in case and "#script-on" not in case:
                markup = re.split(r"\n?#errors", case)[0]
                yield (
                    markup,
                    without_template_content(case.partition("#document\n")[2].rstrip("\n")),
                )


def without_template_content(tree):
    """We hang a template's content from the template itself."""
    lines, depths = [], []
    for line in re.split(r"\n(?=\| )", tree):
        depth = len(re.match(r"\| ( *)", line)[1])
        depths = [outer for outer in depths if outer < depth]
        if line[2 + depth :] == "content":
            depths.append(depth)
        else:
            lines.append("| " + line[2 + 2 * len(depths) :])
    return "\n".join(lines)


def doctype_line(name, public_id, system_id):
    ids = f' "{public_id or ""}" "{system_id or ""}"' if public_id or system_id else ""
    return f"<!DOCTYPE {name or ''}{ids}>"


def element_lines(name, namespace, attrs):
    foreign = PREFIXES.get(namespace, "")
    keys = {re.sub(FOREIGN_ATTRIBUTE, r"\1 ", k) if foreign else k: v for k, v in attrs}
    return [f"<{foreign}{name}>", *(f'  {k}="{v or ""}"' for k, v in sorted(keys.items()))]


def our_tree(markup, features):
    lines = []
    for node in tureen.BeautifulSoup(markup, features, multi_valued_attributes=None).descendants:
        if node.name:
            own = element_lines(node.name, node.namespace, node.attrs.items())
        elif isinstance(node, tureen.Doctype):
            ids = [text[1:-1] for text in re.findall(r"""(?<= )(?:"[^"]*"|'[^']*')""", node)]
            ids = ["", *ids] if " SYSTEM " in node else [*ids, "", ""]
            own = [doctype_line(node.partition(" ")[0], *ids[:2])]
        elif isinstance(node, tureen.ProcessingInstruction):
            own = [f"<?{node}>"]
        else:
            own = [f"<!-- {node} -->" if isinstance(node, tureen.Comment) else f'"{node}"']
        lines += ["| " + "  " * (len(list(node.parents)) - 1) + line for line in own]
    return "\n".join(lines)


def html5lib_tree(markup):
    parser = html5lib.HTMLParser(html5lib.getTreeBuilder("dom"))
    text = parser.tree.testSerializer(parser.parse(markup))
    return re.sub(r"(?m)^\|  ", "| ", text.removeprefix("#document\n")).replace("<html ", "<")


class TurboLines:
    """turbohtml's own account of its tree. A handle is a node's lines and its children."""

    def create_document(self):
        return [], []

    def create_doctype(self, *parts):
        return [doctype_line(*parts)], []

    def create_element(self, *parts):
        return element_lines(*parts), []

    def create_text(self, data):
        return [f'"{data}"'], []

    def create_comment(self, data):
        return [f"<!-- {data} -->"], []

    def create_pi(self, target, data):
        return [f"<?{target} {data}?>"], []

    def append(self, parent, child):
        parent[1].append(child)


def turbohtml_tree(markup):
    def lines(handle, depth):
        yield from ("| " + "  " * depth + line for line in handle[0])
        for child in handle[1]:
            yield from lines(child, depth + 1)

    return "\n".join(lines(parse_into(markup, TurboLines()), -1))


def main(folder):
    warnings.simplefilter("ignore")
    all_cases, holds = list(cases(folder)), True
    for features, own_tree in (("html5lib", html5lib_tree), ("turbohtml", turbohtml_tree)):
        theirs = ours = 0
        for markup, expected in all_cases:
            try:
                they_pass = own_tree(markup) == expected
            except AssertionError:
                they_pass = False
            we_pass = our_tree(markup, features) == expected
            theirs, ours = theirs + they_pass, ours + we_pass
            if they_pass and not we_pass:
                holds = False
                print(f"{features} passes, and our builder fails: {markup!r}")
        print(f"{features}: the parser passes {theirs} of {len(all_cases)}, and our builder {ours}")
        holds &= theirs > len(all_cases) * 0.8
    return not holds


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
