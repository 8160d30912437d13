"""Compare get_json() with Node, on each object or array that the scripts of some pages assign.

    npm install --prefix /some/folder acorn
    NODE_PATH=/some/folder/node_modules python tests/oracles/json_against_node.py FOLDER [...]

The folders hold *.html.gz pages. acorn, a full JavaScript parser, lists the assignments of an
object, an array or JSON.parse(), and says which are made of literals alone. Node evaluates those,
and no other code. Each assignment is then asked for by name in its own script. The outcomes are:

same
    get_json() gives what Node gives, with None for undefined.
same as another of that name
    The script assigns to the name more than once, and get_json() gives one of the other values.
refused: assigned more than once
    Which value holds depends on what runs, or the last one is an expression.
refused: has an expression
    Rightly, as it holds a variable, a call or a function.

Anything else is printed, and makes the exit status 1.
"""

import gzip
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tureen import BeautifulSoup

NODE = r"""
const acorn = require("acorn"), vm = require("vm");
const isParse = (n, code) =>
  n.type == "CallExpression" && code.slice(n.callee.start, n.callee.end) == "JSON.parse";
function isData(n, code) {
  if (n === null) return true;
  switch (n.type) {
    case "Literal": return !n.regex;
    case "TemplateLiteral": return !n.expressions.length;
    case "Identifier": return ["undefined", "NaN", "Infinity"].includes(n.name);
    case "UnaryExpression": return typeof n.argument.value == "number";
    case "ArrayExpression": return n.elements.every(e => isData(e, code));
    case "ObjectExpression":
      return n.properties.every(p => p.value && !p.computed && isData(p.value, code));
  }
  return isParse(n, code) && typeof n.arguments[0].value == "string";
}
function path(n) {
  if (n.type == "Identifier") return n.name;
  if (n.type == "ThisExpression") return "this";
  if (n.type != "MemberExpression") return null;
  const owner = path(n.object), key = n.computed ? n.property.value : n.property.name;
  return owner && typeof key == "string" ? `${owner}[${JSON.stringify(key)}]` : null;
}
function assignments(code) {
  const found = [], waiting = [];
  try { waiting.push(acorn.parse(code, {ecmaVersion: "latest"})) } catch { return found }
  for (const n of waiting) {
    const [target, value] = n.type == "VariableDeclarator" ? [n.id, n.init]
      : n.type == "AssignmentExpression" && n.operator == "=" ? [n.left, n.right] : [];
    if (value && path(target)) {
      const each = {name: path(target), isData: isData(value, code)};
      each.isListed = /^(Object|Array)Expression/.test(value.type) || isParse(value, code);
      if (each.isData) each.value = vm.runInNewContext(`(${code.slice(value.start, value.end)})`);
      found.push(each);
    }
    for (const child of Object.values(n).flat()) if (child?.type) waiting.push(child);
  }
  return found;
}
const scripts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(scripts.map(assignments), (_, v) => v === undefined ? null : v));
"""


def as_doubles(value):
    """Node rounds long integers, where get_json() keeps their digits."""
    return json.loads(json.dumps(value), parse_int=float, parse_constant=lambda _: None)


def is_same(ours, theirs):
    dumps = [json.dumps(as_doubles(value), sort_keys=True) for value in (ours, theirs)]
    return dumps[0] == dumps[1]


def last_name(assignment):
    return assignment["name"].removesuffix('"]').rpartition('"')[2]


def verdict(script, assignment, all_in_script):
    namesakes = [each for each in all_in_script if last_name(each) == last_name(assignment)]
    try:
        ours = script.get_json(assignment["name"])
    except LookupError:
        return "not found"
    except ValueError:
        if not assignment["isData"]:
            return "refused: has an expression"
        return "refused: assigned more than once" if len(namesakes) > 1 else "wrongly refused"
    if assignment["isData"] and is_same(ours, assignment["value"]):
        return "same"
    if any(each["isData"] and is_same(ours, each["value"]) for each in namesakes):
        return "same as another of that name"
    return "different"


def main(folders):
    scripts = []
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.html.gz")):
        soup = BeautifulSoup(gzip.decompress(path.read_bytes()), "lxml")
        scripts += [(path.name, script) for script in soup("script") if script.string]
    texts = json.dumps([str(script.string) for _, script in scripts]).encode()
    node = subprocess.run(["node", "-e", NODE], input=texts, stdout=subprocess.PIPE, check=True)
    counts, literals, failures = Counter(), Counter(), 0
    for (page, script), found in zip(scripts, json.loads(node.stdout), strict=True):
        for assignment in (each for each in found if each["isListed"]):
            kind = verdict(script, assignment, found)
            counts[kind] += 1
            if assignment["isData"] and assignment["value"]:
                literals[kind == "same"] += 1
            if not kind.startswith(("same", "refused")):
                failures += 1
                print(f"{page}: {assignment['name']}: {kind}")
    for kind, count in counts.most_common():
        print(f"{count:6} {kind} ({count / counts.total():.1%})")
    print(f"Of {literals.total()} that are not empty and have no expression, {literals[True]} same")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
