import json
import random

import pytest

from tureen import BeautifulSoup


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "koi8-r", "utf-16"])
def test_json_in_a_script_means_the_same_in_any_encoding(html_builder, encoding):
    chance = random.Random(1)
    for _ in range(50):
        value = "".join(chance.choices('aé☃ж🍲\\"&', k=8))
        code = json.dumps(value, ensure_ascii=False)
        soup = BeautifulSoup(f'<script type="application/ld+json">{code}</script>', html_builder)
        again = BeautifulSoup(soup.encode(encoding), html_builder, from_encoding=encoding)
        assert json.loads(again.script.string) == value


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<script>é☃</script>", b"\xe9\\u2603"),
        ("<script type=module>'\\☃'</script>", b"'\\u2603'"),
        ("<script type=text/template><b>☃</b></script>", b"<b>&#9731;</b>"),
        ("<style>a{content:'☃1'}</style>", b"a{content:'\\2603 1'}"),
    ],
)
def test_each_language_gets_its_own_escape(html_builder, markup, expected):
    tag = BeautifulSoup(markup, html_builder).find(["script", "style"])
    before = str(tag)
    assert tag.encode_contents(encoding="latin-1") == expected
    assert str(tag) == before
