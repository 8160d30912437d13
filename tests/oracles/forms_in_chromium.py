"""Compare get_form_data() and get_url() with headless Chromium's FormData and resolved URLs.

    python tests/oracles/forms_in_chromium.py [FOLDER ...]

It uses the pages below, some generated ones, and any .html or .html.gz files in the folders.
Chromium runs none of their scripts and loads nothing that they name. It is found on PATH, or in
$CHROMIUM. The exit status is 1 if a built-in page disagrees in a way that KNOWN does not explain.
"""

import gzip
import json
import random
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from chromium import answer_from

from tureen import BeautifulSoup, UnicodeDammit

BUILDERS = ["lxml", "html.parser", "html5lib", "turbohtml"]

VALUES = {
    "text": [" a\nb ", "", "é&amp;"],
    "bogus": ["a\nb"],
    "hidden": [" a\nb "],
    "password": ["a\r\nb"],
    "url": [" http://a/\nb "],
    "email": [" a@b.c\n"],
    "number": ["1", "1.", ".5", "+1", " 1", "1e3", "-0", "1e999", "x", "١"],
    "range": ["", "x", "7", "7.5", "-3", "200"],
    "color": ["", "#ABCDEF", "#abc", " #abcdef ", "#abcdef80", "x"],
    "date": ["2024-02-29", "2023-02-29", "0000-01-01", "12024-01-01", "2024-1-1"],
    "month": ["2024-12", "2024-13"],
    "week": ["2020-W53", "2021-W53", "2021-W00"],
    "time": ["09:30", "24:00", "09:30:00", "09:30:15.250", "9:30"],
    "datetime-local": ["2024-01-02 03:04", "2024-01-02T03:04:00", "2024-01-02T03:04:10.500", "x"],
    "file": ["a.txt"],
}
SLIDERS = [
    "min=1 max=10",
    "min=0 max=1 step=0.1 value=0.25",
    "min=10 max=5",
    "min=0 max=10 step=3 value=11",
    "step=any value=3.25",
    "step=0 min=0 value=2.5",
    "min=-5 max=-2",
]
URLS = [
    *["a", "../a", "/a", "//other.test/a", "?q=1 2", "#top", "", " \n a b\t.html ", "é?é#é"],
    *["\\a\\b", "a/./b/../%2e%2e/c", "HTTP://EXAMPLE.test:80", "http:a", "https:a", "///a.test"],
    *["http://bücher.test/", "http://0x7f.1/", "mailto:a@b.test", "javascript:void(0)", "tel:+1 2"],
    *["data:,a b", "http://[bad", "http://a.test:99999/", "http://", "{{url}}", "a&amp;b", "%zz"],
]
BASES = {
    "none": "",
    "absolute": '<base href="https://base.test/x/y?z#w">',
    "relative": '<base href=" ../sub/ ">',
    "second": '<base target=_top><base href="/one/"><base href="/two/">',
    "empty": '<base href=""><base href="/two/">',
    "in body": '<p>Text</p><base href="/late/">',
    "in template": '<template><base href="/no/"></template>',
    "in svg": '<svg><base href="/no/"/></svg>',
    "script": '<base href="javascript:x/">',
    "malformed": '<base href="http://[bad/">',
}

PAGES = {
    "values": "<form>"
    + "".join(
        f'<input type={kind} name="{kind}{number}" value="{value}">'
        for kind, values in VALUES.items()
        for number, value in enumerate(values)
    )
    + "".join(f"<input type=range name=slider {attrs}>" for attrs in SLIDERS)
    + '<input type=email multiple name=many value=" a@b.c , d@e.f "></form>',
    "named colour": "<form><input type=color name=c value=red></form>",
    "escaped return": '<form><input type=hidden name=a value="a&#13;&#10;b"></form>',
    "spelling": "<form dir=RTL><input type=range name=a value=1e1><input name=b dirname=c></form>",
    "boxes": """<form><input type=checkbox name=a><input type=checkbox name=b checked>
        <input type=CHECKBOX name=b value="" checked=false><input type=radio name=r value=1 checked>
        <input type=radio name=r value=2 checked><input type=radio name=R checked>
        <input type=radio name=s checked><input type=radio name=s checked disabled></form>""",
    "buttons": """<form><input name=q><input type=submit name=a value=A><input type=submit name=b>
        <button name=c value=C>x</button><button type=odd name=d>y</button><input type=image>
        <button type=button name=e>z</button><input type=reset name=f><input type=image name=g>
        <input type=button name=h value=H><output name=i>1</output><input name=last></form>""",
    "fieldsets": """<form><fieldset disabled><input name=a><legend><input name=b>
        <fieldset disabled><input name=c></fieldset></legend><legend><input name=d></legend>
        <fieldset><legend><input name=e></legend></fieldset></fieldset><input name=f readonly>
        <fieldset disabled><div><legend><input name=g></legend></div></fieldset></form>
        <fieldset disabled><legend><form><input name=h></form></legend>
        <form><input name=i></form></fieldset>""",
    "selects": """<form><select name=a><option> one\n two <option>b</select><select name=b></select>
        <select name=c><option disabled>1<option>2</select>
        <select name=d><option selected disabled>1<option>2</select>
        <select name=e><option selected>1<option selected value="">2</select>
        <select name=f multiple><option selected>1<option>2<option selected label=x>3</select>
        <select name=g multiple><option>1</select><select name=h size=3><option>1</select>
        <select name=i size=1><option>&nbsp;1</select><select name=j size=0><option>1</select>
        <select name=k><optgroup disabled><option>1<optgroup><option>2</select>
        <select name=l><option>a<script>b</script><!-- c -->d</select></form>""",
    "text areas": """<form><textarea name=a>\n\none\r\ntwo &lt; </textarea>
        <textarea name=b></textarea><textarea name=c><b>bold</b> <!-- x --></textarea>
        <textarea name=d>\r\nx</textarea></form>""",
    "markup in a text area": "<form><textarea name=a><input name=b><B>x</textarea></form>",
    "form attribute": """<input name=a form=f><form id=f><input name=b><input name=c form=g>
        <input name=d form=""><input name=e form=p></form><p id=p><select name=f form=f>
        <option>1</select></p><form id=g></form><form id=f><input name=g></form>
        <i id=h></i><form id=h></form><input name=h form=h><button form=g name=go></button>
        <fieldset disabled><input name=i form=f></fieldset>""",
    "left out": """<form><template><input name=a></template><input value=b><input name="">
        <noscript><input name=c></noscript><div hidden><input name=d></div>
        <datalist><input name=e></datalist><iframe><input name=f></iframe></form>""",
    "special names": """<form><input type=hidden name=_charset_><input name=_charset_>
        <input name=a dirname=a.dir><p dir=rtl><textarea name=b dirname=b.dir></textarea></p>
        <input name=c dir=auto value="שלום" dirname=c.dir><input name=isindex></form>""",
    "in a table": """<table><form><input type=hidden name=a><tr><td><input name=b></td></tr></form>
        <tr><form><td><input name=c><input type=submit name=go></td></form></tr></table>
        <input name=outside>""",
    "nested": """<form><input name=a><div><form><input name=b></form><input name=c></div>
        <input name=d></form>""",
    "closed early": "<div><form><input name=a></div><input name=b></form>",
    "upper case": "<FORM><INPUT TYPE=Radio NAME=A CHECKED><SELECT NAME=B><OPTION>x</SELECT></FORM>",
    **{
        f"base: {name}": base + "".join(f'<a href="{url}">x</a>' for url in URLS) + "<img src=a>"
        for name, base in BASES.items()
    },
}

KNOWN = {
    "named colour": "Only hexadecimal colours are read.",
    "escaped return": "After html.parser, &#13; cannot be told from a file's own line ending.",
    "spelling": "Chromium keeps 1e1 as 1e+1, and RTL in capitals. The meaning is the same.",
    "markup in a text area": "html.parser makes tags of it, and their spelling is lost.",
    "nested": "lxml and html.parser keep the inner <form>, which a browser drops.",
    "closed early": "The parser's link from a field to a form that has ended is not in the tree.",
    "base: in svg": "lxml and html.parser do not know SVG's elements from HTML's.",
    "base: malformed": "The standard falls back to the page's address. Chromium has no base.",
}

SCRIPT = """
const pairs = (form, button) =>
  [...new FormData(form, button)].map(([k, v]) => [k, typeof v == "string" ? v : v.name]);
// Only in a frame does the parser tie a field to a form that it is not inside.
const readers = PAGES.map((page, index) => {
  if (index >= FRAMED) return () => new DOMParser().parseFromString(page, "text/html");
  const frame = document.createElement("iframe");
  Object.assign(frame, {sandbox: "allow-same-origin", srcdoc: page});
  document.body.append(frame);
  return () => frame.contentDocument;
});
const examine = read => {
  const doc = read();
  const all = css => [...Document.prototype.querySelectorAll.call(doc, css)];
  const submits = b => b.form && ["submit", "image"].includes(b.type);
  return {
    forms: all("form").map(form => pairs(form)),
    buttons: all("button, input").filter(submits).map(button => pairs(button.form, button)),
    urls: all("a[href], img[src]").filter(tag => tag.namespaceURI.endsWith("xhtml")).map(tag =>
      tag.localName == "a" ? [tag.getAttribute("href"), tag.href]
                           : [tag.getAttribute("src"), tag.src]),
  };
};
onload = () => document.body.textContent = encodeURIComponent(JSON.stringify(readers.map(examine)));
"""


def generated_page(rng):
    def flags(*names):
        return "".join(f" {name}" for name in names if rng.random() < 0.3)

    def field():
        common = f"name={rng.choice('abc')}{flags('disabled', f'form={rng.choice(ids)}')}"
        kind = rng.choice(["text", "radio", "radio", "checkbox", "submit", "select"])
        if kind != "select":
            return f"<input type={kind} {common} value={rng.randrange(99)}{flags('checked')}>"
        options = "".join(f"<option{flags('selected', 'disabled')}>{n}" for n in range(3))
        return f"<select {common}{flags('multiple')}>{options}</select>"

    def content(depth, in_form):
        if not depth or rng.random() < 0.3:
            return field()
        name = rng.choice(["div", "fieldset", "fieldset", "legend", *["form"] * 3 * (not in_form)])
        inside = "".join(content(depth - 1, in_form or name == "form") for _ in range(3))
        if name == "legend":  # lxml ends a <legend> at a <fieldset> directly inside it.
            inside = f"<div>{inside}</div>"
        return f"<{name}{flags('disabled', f'id={rng.choice(ids)}')}>{inside}</{name}>"

    ids = ["f", "g"]
    return "".join(content(3, False) for _ in range(3))


def ask_chromium(pages):
    """Return the address that the pages were read at, and what Chromium made of each."""
    data = json.dumps(pages).replace("<", "\\u003c")
    constants = f"const PAGES = {data}, FRAMED = {len(PAGES)};"
    harness = f"<!DOCTYPE html><body><script>{constants}{SCRIPT}</script>".encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Security-Policy", "default-src 'unsafe-inline'")
            self.end_headers()
            self.wfile.write(harness)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/dir/sub/page.html?x=1"
        answer = answer_from(address)
        server.shutdown()
    return address, answer


def comparisons(soup, expected):
    """Yield what is compared, our answer and Chromium's."""
    forms = soup.select("form")
    ours = [as_lists(form.get_form_data()) for form in forms]
    if len(ours) == len(expected["forms"]):
        yield from (("form", *pair) for pair in zip(ours, expected["forms"], strict=True))
    else:
        yield "form", ours, expected["forms"]
    # Chromium lists the buttons that have a form, so each of its answers must be one of ours.
    buttons = soup.select("button, input[type=submit i], input[type=image i]")
    pressed = [as_lists(button.get_form_data()) for button in buttons]
    for theirs in expected["buttons"]:
        yield "button", theirs if theirs in pressed else pressed, theirs
    urls = dict(expected["urls"])
    for tag in soup.select("a[href], img[src]"):
        attribute = "href" if tag.name == "a" else "src"
        if tag[attribute] in urls:
            yield "URL", tag.get_url(attribute), urls[tag[attribute]]


def as_lists(pairs):
    return [list(pair) for pair in pairs]


def difference(ours, theirs):
    if isinstance(ours, list):
        only_ours = [item for item in ours if item not in theirs]
        ours, theirs = only_ours, [item for item in theirs if item not in ours]
    return f"ours {ours!r:.300}, Chromium's {theirs!r:.300}"


def read_folder(folder):
    for path in sorted(Path(folder).rglob("*.html*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        yield str(path), UnicodeDammit(data, is_html=True).unicode_markup


def main(folders):
    rng = random.Random(1)
    built_in = PAGES | {f"generated {number}": generated_page(rng) for number in range(300)}
    pages = built_in | {name: page for folder in folders for name, page in read_folder(folder)}
    address, results = ask_chromium(list(pages.values()))
    compared, agreed, has_failed = Counter(), Counter(), False
    for (name, page), expected in zip(pages.items(), results, strict=True):
        reports = {}
        for builder in BUILDERS:
            soup = BeautifulSoup(page, builder, base_url=address)
            for what, ours, theirs in comparisons(soup, expected):
                key = "built-in" if name in built_in else "folders", what, builder
                compared[key] += 1
                agreed[key] += ours == theirs
                if ours != theirs:
                    report = KNOWN.get(name) or f"{what}: {difference(ours, theirs)}"
                    reports.setdefault(report, {})[builder] = None
                    has_failed |= name in built_in and name not in KNOWN
        for report, builders in reports.items():
            print(f"{name} ({', '.join(builders)}): {report}")
    for key in sorted(compared):
        print("{:9} {:7} {:12}".format(*key), f"{agreed[key]} of {compared[key]} agree")
    kinds = {what for source, what, _ in compared if source == "built-in"}
    return int(has_failed or kinds != {"form", "button", "URL"})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
