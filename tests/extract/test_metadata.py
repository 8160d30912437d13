import pytest

from tureen import BeautifulSoup


def script(text, kind="application/ld+json"):
    return f'<script type="{kind}">{text}</script>'


def test_meta(html_builder):
    soup = BeautifulSoup(
        """<meta charset=utf-8><META NAME=" Description " CONTENT="a\r\nb"><meta name=empty content>
        <meta property=og:image content=1><meta property=og:image name=og:image content=2>
        <meta name=twitter:title property="og:title dc:title" content=T><meta name=nothing>
        <meta http-equiv=Refresh content=5><meta name=twitter:data1 value=V><meta content=lost>
        <template><meta name=no content=no></template><p><meta itemprop=datePublished content=D>""",
        html_builder,
    )
    assert soup.get_meta() == {
        "charset": ["utf-8"],
        "description": ["a\nb"],
        "empty": [""],
        "og:image": ["1", "2"],
        **{name: ["T"] for name in ("twitter:title", "og:title", "dc:title")},
        "refresh": ["5"],
        "twitter:data1": ["V"],
        "datePublished": ["D"],
    }
    soup.p.meta["content"] = 7
    soup.p.append(soup.new_tag("meta", attrs={"name": "new", "content": "N"}))
    assert soup.p.get_meta() == {"datePublished": ["7"], "new": ["N"]}


@pytest.mark.parametrize(
    "wrapper",
    [
        "%s",
        "\ufeff\r\n%s;\r\n",
        "<!--%s-->",
        "<!-- A note -->%s",
        "<![CDATA[%s]]>",
        "//<![CDATA[\n%s\n//]]>",
        "// <![CDATA[ %s // ]]>",
        "/*<![CDATA[*/%s/*]]>*/",
        "<!--//--><![CDATA[//><!--\n%s\n//--><!]]>",
        "<!--\n//<![CDATA[\n%s\n//]]>\n-->",
        "[[%s], null]",
        '{"@context": "c", "@graph": [{"@graph": %s}]}',
    ],
)
def test_json_ld_wrappers(html_builder, wrapper):
    soup = BeautifulSoup(script(wrapper % '{"a": "x\r\n// &amp; ]]> /* y */"}'), html_builder)
    assert soup.get_json_ld() == [{"a": "x\n// &amp; ]]> /* y */"}]


def test_json_ld_blocks(builder):
    blocks = [
        script('{"n": 1}{"n": 2}', " Application/LD+JSON; charset=utf-8"),
        script('{"no": 0}', "application/json"),
        script(" "),
        script('{"n": 3, "@graph": [{"n": 4}]}'),
    ]
    soup = BeautifulSoup(f"<div>{''.join(blocks)}</div>", builder)
    assert soup.get_json_ld() == [{"n": n} for n in (1, 2, 3, 4)]
    soup.script.string = '{"n": 5}'
    assert soup.script.get_json_ld() == [{"n": 5}]


@pytest.mark.parametrize("broken", ['{"a": }', "[" * 100_000, '"text"', "{a: b()}"], ids=range(4))
def test_a_broken_block_hides_no_other(html_builder, broken):
    soup = BeautifulSoup(script("{}") + script(broken) + script('{"n": 1}'), html_builder)
    with pytest.warns(UserWarning, match="block 2 is broken") as caught:
        assert soup.get_json_ld() == [{}, {"n": 1}]
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    "text",
    [
        '{"a": ["x&y", /* one */ "/?b&copy=1",], // two\n}',
        "{a: ['x\\&y', '/?b&copy=1']}",
        "{&quot;a&quot;: [&quot;x&amp;y&quot;, &quot;/?b&copy=1&quot;]}",
        "[ {&#34;a&#34;: [&#x22;x&#38;y&#x22;, &#34;/?b&amp;copy=1&#34;,]}]",
    ],
)
def test_json_ld_as_templates_write_it(html_builder, text):
    soup = BeautifulSoup(script(text), html_builder)
    assert soup.get_json_ld() == [{"a": ["x&y", "/?b&copy=1"]}]
