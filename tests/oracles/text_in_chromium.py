"""Compare to_text() with headless Chromium's innerText, on the pages below and generated ones.

    python tests/oracles/text_in_chromium.py

Chromium is found on PATH, or in $CHROMIUM. It opens one local file. Pages in SAME must give the
very same string with every builder. Generated pages must give the same words on the same lines.
DIFFERENT lists where to_text() departs from innerText on purpose, and why. The exit status is 1 if
anything else disagrees, or if one of those no longer does.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from chromium import answer_from

from tureen import BeautifulSoup

BUILDERS = ["lxml", "html.parser", "html5lib", "turbohtml"]

SAME = [
    "<h1>a</h1><p>b <b>c</b>d</p><p> e\n f </p><div>g</div>h",
    "un<b>break</b>able <i> x </i> y<!-- c -->z",
    "a<br>b<br><br>c <br> d<div>e</div><div>f</div>",
    "a&nbsp; b&emsp;c &#8203; d",
    "a<pre>\n b\n\n\tc <b> d</b></pre>e",
    "<pre>\r\na\r\nb</pre><pre><code>\nc</code></pre>",
    "<ul><li>a<li>b<ol><li>c</ol><li hidden>d<li>e</ul><dl><dt>f<dd>g</dl>",
    "<table><caption>t</caption><tr><th>a<th>b<tr><td><td>c<tr><td>d<td></table>e",
    "<table><tr><td>a <td style='display:none'>b<td> c<tr hidden><td>d<tr><td>e<br>f</table>",
    "a<script>1</script><style>b{}</style><template>c</template><noscript>d</noscript>e",
    "a<span hidden>b</span><span style='COLOR:red; Display : NONE !important'>c</span>d",
    "<p hidden>a<p>b</p>",
    "a<div hidden style='display:block'>b</div>",
    "<span style='display:none;display:inline'>a</span><i style='/*display:none*/'>b</i>",
    "a<span style='visibility:hidden'>b<i style='visibility:visible'>c</i>d</span>e",
    "a<span style='display:block'>b</span><div style='display:inline'>c</div>d",
    "<div style='display:flex'><span>a</span><a href='#'>b</a></div>",
    "<div style='white-space:pre-wrap'>a  b\nc<i style='white-space:normal'>d  e</i></div>",
    "<div style='white-space:pre-line'>a  b \n c</div>",
    "a<iframe>b</iframe><video>c</video><canvas>d</canvas><dialog>e</dialog>f",
    "a<select><option>b<option>c</select>d<datalist><option>e</datalist>",
    "a<svg><title>b</title><desc>c</desc><text>d</text></svg>e",
    "<ruby>a<rp>(</rp><rt>b</rt><rp>)</rp></ruby>c<wbr>d<hr>e",
    "<details open><summary>a</summary>b</details><fieldset><legend>c</legend>d</fieldset>",
    "<span aria-hidden=true>a</span><x-y>b</x-y><sup>th</sup>",
]
DIFFERENT = {
    "<div>a<br></div><div>b</div>": "A reader sees no blank line after a block's last <br>.",
    "10<sup>6</sup>": "A reader sees that the 6 is raised.",
    "<q>a</q>": "A reader sees quotation marks.",
    "<table><tr><td><img alt=a></table>": "A cell with only an image gives its alt text.",
    "<ul><li><input type=checkbox checked>a</ul>": "A reader sees the tick.",
    "<br>a<br>": "Line breaks at the very start and end are trimmed.",
    "a <img> b": "An image leaves no double space behind.",
    "<table><tr><td><p>a</p><td><div>b</div></table>": "Blocks in cells do not break up the row.",
    "<button>a</button><button>b</button>": "A reader sees two buttons as two words.",
    "<details><summary>a</summary>b</details>": "A reader can open it, so its text is kept.",
    "a<textarea>b</textarea>": "A reader sees the text in the box.",
    "<p style='text-transform:uppercase'>a</p>": "The text keeps its own letters.",
    "<style>i{display:none}</style>a<i>b</i>": "Style sheets are not applied. Pass skip=.",
}

SCRIPT = """
const frame = document.querySelector("iframe").contentDocument;
const texts = PAGES.map(page => {
  frame.open(); frame.write(page); frame.close();
  return frame.body.innerText;
});
document.body.textContent = encodeURIComponent(JSON.stringify(texts));
"""


def generated(rng, depth=0, is_inline=False):
    names = ["b", "span", "span hidden", "span style='display:none'"]
    if not is_inline:
        names += ["div", "p", "h2", "pre", "blockquote", "div hidden"]
    parts = []
    for _ in range(rng.randint(1, 4)):
        if depth > 3 or rng.random() < 0.5:
            parts.append(rng.choice(["a", "b ", " c", " ", "\n", "d\n  e", "<br>", "&nbsp;f"]))
        else:
            name = (start := rng.choice(names)).split()[0]
            inside = generated(rng, depth + 1, name not in ("div", "blockquote"))
            parts.append(f"<{start}>{inside}</{name}>")
    return "".join(parts)


def document(body):
    return f"<!DOCTYPE html><html><head><title>t</title></head><body>{body}</body></html>"


def inner_texts(bodies):
    pages = json.dumps(list(map(document, bodies))).replace("<", "\\u003c")
    with tempfile.TemporaryDirectory() as folder:
        harness = Path(folder, "harness.html")
        harness.write_text(f"<body><iframe></iframe><script>const PAGES={pages};{SCRIPT}</script>")
        return answer_from(harness.as_uri())


def lines(text):
    return [line.split() for line in text.split("\n") if line.strip()]


def main():
    rng = random.Random(0)
    bodies = [*SAME, *DIFFERENT, *(generated(rng) for _ in range(500))]
    faults = exact = 0
    for body, theirs in zip(bodies, inner_texts(bodies), strict=True):
        for builder in BUILDERS:
            ours = BeautifulSoup(document(body), builder).to_text()
            exact += ours == theirs
            if body in SAME or body in DIFFERENT:
                is_right = (ours == theirs) == (body in SAME)
            else:
                is_right = lines(ours) == lines(theirs)
            if not is_right:
                faults += 1
                print(f"{builder}: {body!r}\n  to_text   {ours!r}\n  innerText {theirs!r}")
    print(f"{len(bodies) * len(BUILDERS)} comparisons, {exact} identical, {faults} unexplained")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
