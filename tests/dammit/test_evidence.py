"""Which evidence about an encoding counts, and in what order."""

import codecs
import random
import re
import subprocess
import sys

import pytest

from tureen import BeautifulSoup, UnicodeDammit
from tureen.dammit import EncodingDetector

WIDE = ["utf-16le", "utf-16be", "utf-32le", "utf-32be"]


def test_the_caller_outranks_the_declaration(html_builder):
    data = "<meta charset=koi8-r><p>да</p>".encode("cp1251")
    soup = BeautifulSoup(data, html_builder, from_encoding="windows-1251")
    assert soup.p.string == "да"
    assert (soup.original_encoding, soup.declared_html_encoding) == ("windows-1251", "koi8-r")


def test_a_mark_outranks_the_declaration(html_builder):
    soup = BeautifulSoup("\ufeff<meta charset=koi8-r><p>é</p>".encode(), html_builder)
    assert (soup.get_text(), soup.original_encoding) == ("é", "utf-8")


@pytest.mark.parametrize("codec", ["utf-8", *WIDE])
def test_a_mark_outranks_the_caller(builder, codec):
    soup = BeautifulSoup("\ufeff<p>café</p>".encode(codec), builder, from_encoding="iso-8859-1")
    assert (soup.get_text(), soup.original_encoding) == ("café", codec)


def test_the_caller_is_heard_when_a_mark_is_false():
    data = codecs.BOM_UTF8 + "да или нет".encode("koi8-r")
    assert UnicodeDammit(data, ["koi8-r"]).unicode_markup == "да или нет"


@pytest.mark.parametrize(
    ("header", "start", "actual"),
    [
        ("windows-1251", "<meta charset=koi8-r>", "windows-1251"),
        ("windows-1251", "\ufeff", "utf-8"),
        ("ISO-8859-1", "", "utf-8"),
        ("utf-8", "<meta charset=koi8-r>", "koi8-r"),
        ("utf-16", "<meta charset=koi8-r>", "koi8-r"),
        ("no such", "<meta charset=koi8-r>", "koi8-r"),
        ("utf-16le", "", "utf-16le"),
    ],
)
def test_a_header_ranks_between_a_mark_and_a_declaration_and_gives_way(header, start, actual):
    data = f"{start}<p>да или нет</p>".encode(actual)
    dammit = UnicodeDammit(data, is_html=True, user_encodings=[header])
    assert dammit.unicode_markup.endswith("<p>да или нет</p>")
    assert dammit.original_encoding == actual


@pytest.mark.parametrize(
    ("label", "actual"),
    [("ascii", "utf-8"), ("utf-8", "cp1252"), ("utf-8", "utf-16"), ("latin-1", "utf-16be"),
     ("utf-16", "utf-8"), ("utf-16", "utf-16be"), ("utf-32", "utf-32be"), ("no such", "utf-8"),
     ("base64", "utf-8"), ("a\0b", "utf-8")],
)  # fmt: skip
def test_a_callers_label_that_cannot_be_right_gives_way(label, actual):
    assert (
        UnicodeDammit("<p>cafés</p>\n".encode(actual), [label]).unicode_markup == "<p>cafés</p>\n"
    )


@pytest.mark.parametrize("codec", ["utf-8", *WIDE])
@pytest.mark.parametrize("marks", [0, 1, 2])
@pytest.mark.parametrize("start", ["", "\r\n\r\n", "<!-- c -->"])
def test_unicode_with_any_number_of_marks(builder, codec, marks, start):
    soup = BeautifulSoup(("\ufeff" * marks + start + "<p>é😀</p>").encode(codec), builder)
    assert (soup.get_text().strip(), soup.original_encoding) == ("é😀", codec)


@pytest.mark.parametrize("codec", WIDE)
@pytest.mark.parametrize("text", ["Hello <b>you</b>", "<名>前</名>"])
def test_wide_text_with_no_mark_cut_short(codec, text):
    dammit = UnicodeDammit((text + "é").encode(codec)[:-1])
    assert (dammit.unicode_markup, dammit.contains_replacement_characters) == (text + "�", True)


@pytest.mark.parametrize("codec", WIDE)
@pytest.mark.parametrize("text", ["суп уже готов", "국이 정말 맛있다\n", "汤 很 热"])
def test_wide_text_with_no_mark_that_starts_in_another_script(codec, text):
    assert UnicodeDammit(text.encode(codec)).unicode_markup == text


@pytest.mark.parametrize("text", ["a \0b", "é \0one two \0three four five six", "\0\0 <p>a b"])
def test_stray_zero_bytes_do_not_make_text_wide(text):
    assert UnicodeDammit(text.encode()).unicode_markup == text


def test_html_in_ebcdic(html_builder):
    assert BeautifulSoup("<html><p>é</p>".encode("cp037"), html_builder).p.string == "é"


@pytest.mark.parametrize("codec", ["cp037", "cp500", "cp1026", "cp1140"])
def test_ebcdic(codec):
    data = f'<?xml version="1.0" encoding="{codec}"?><a>[é]!</a>'.encode(codec)
    soup = BeautifulSoup(data, "xml", on_error="raise")
    assert (soup.a.string, soup.original_encoding) == ("[é]!", codec)


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("latin-1", b"\x93\x80\x81", "“€\x81"),
        ("us-ascii", b"\xe9", "é"),
        ("iso-8859-9", b"\x80\xfd", "€ı"),
        ("tis-620", b"\x80\xa1", "€ก"),
        ("gb2312", "镕😀".encode("gb18030") + b"\x80", "镕😀€"),
        ("x-sjis", "①髙".encode("cp932"), "①髙"),
        ("euc-jp", b"\xad\xa1", "①"),
        ("ks_c_5601-1987", "똠".encode("cp949"), "똠"),
        ("big5", b"\xa3\xe1", "€"),
        ("koi8-u", b"\xae\xbe", "ўЎ"),
        ("windows-1255", b"\xe5\xca", "\u05d5\u05ba"),
        ("cp-866", b"\x9f", "Я"),
        ("win-1251", b"\xdf", "Я"),
        ("latin-2", b"\xf8", "ř"),
        ("iso-2022-kr", "한".encode("iso2022_kr"), "한"),
    ],
)
def test_labels_mean_what_browsers_take_them_to_mean(label, data, text):
    soup = BeautifulSoup(f"<meta charset={label}><p>".encode() + data + b"</p>", "lxml")
    assert (soup.p.string, soup.contains_replacement_characters) == (text, False)


@pytest.mark.parametrize("label", ["utf-16", "utf-32", "utf-7", "cp037", "rot13", "idna", "é", ""])
def test_a_declaration_that_cannot_be_right_is_passed_over(label):
    for text in (
        f'<meta charset="{label}">a+b-é',
        f"<?xml version='1.0' encoding='{label}'?>+AGE-",
    ):
        assert UnicodeDammit(text.encode(), is_html=True).unicode_markup == text


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ("<META CHARSET = ' KOI8-R '>", "koi8-r"),
        ('<meta content="text/html; charset=koi8-r" http-equiv=Content-Type>', "koi8-r"),
        ("<!-- <meta charset=big5> --><meta charset=koi8-r>", "koi8-r"),
        ("<a title='<meta charset=big5>'><meta charset=koi8-r>", "koi8-r"),
        ("<script>'<meta charset=big5>'</script><meta charset=koi8-r>", "koi8-r"),
        ("<meta charset=nonsense><meta charset=koi8-r>", "koi8-r"),
        ("<?xml version='1.0' encoding='big5'?><meta charset=koi8-r>", "koi8-r"),
        ("\n<?xml version='1.0' encoding='koi8-r'?>", "koi8-r"),
        ("<meta name=about content='charset=big5'>", None),
        ("<script charset=big5></script>", None),
        ("<!-- <?xml version='1.0' encoding='big5'?> -->", None),
    ],
)
def test_where_a_declaration_counts(markup, label):
    assert EncodingDetector.find_declared_encoding(markup.encode(), is_html=True) == label


MISPLACED = [
    '<meta httpequiv="ContentType" content="text/html; charset=iso-8859-16">',
    "<meta name=content-type content='text/html; charset=ISO-8859-16'>",
    "<meta http-equiv=Content-Type content=text/html; charset=iso-8859-16>",
    '<meta http-equiv="Content-Type" content="text/html; charset: iso-8859-16">',
    '<meta charset="iso-8859-16;">',
    '<meta http-equiv="charset" content="iso-8859-16">',
    '<meta name="charset" content="text/html; charset=iso-8859-16">',
    "<meta charset=&quot;iso-8859-16&quot;>",
    '<!-- from the cache -->\n<?xml version="1.0" encoding="iso-8859-16"?>',
    'Notice: undefined index<br/>\n<?xml version="1.0" encoding="iso-8859-16"?>',
]


@pytest.mark.parametrize("start", MISPLACED)
@pytest.mark.parametrize("codec", ["iso-8859-16", "utf-8"])
def test_a_misplaced_declaration_beats_a_guess_but_not_utf8(builder, start, codec):
    soup = BeautifulSoup(f"{start}<b>9 €</b>".encode(codec), builder)
    assert (soup.b.string, soup.original_encoding) == ("9 €", codec)


def test_a_declaration_in_a_comment_does_not_beat_a_guess():
    text = "<!-- <meta charset=koi8-r> --><p>crème brûlée</p>"
    assert UnicodeDammit(text.encode("cp1252"), is_html=True).unicode_markup == text


@pytest.mark.parametrize("wrapper", ["<!-- {} -->", "<script>// {}</script>", "<STYLE>{}</STYLE>"])
@pytest.mark.parametrize(
    ("label", "other"), [("utf-8", "cp1251"), ("cp1251", "utf-8"), ("euc-jp", "cp866")]
)
@pytest.mark.parametrize("is_first", [True, False])
def test_pasted_code_does_not_overrule_a_true_label(html_builder, wrapper, label, other, is_first):
    pasted = wrapper.format("не трогайте этот счётчик " * 20).encode(other)
    parts = [pasted, "<p>Суп готов</p>".encode(label)][:: 1 if is_first else -1]
    soup = BeautifulSoup(f"<meta charset={label}>".encode() + b"".join(parts), html_builder)
    assert (soup.p.string, soup.original_encoding) == ("Суп готов", label)


def test_a_late_declaration_counts_when_it_matters():
    text = f"<style>{'p {} ' * 9000}</style><meta charset=iso-8859-15><p>€</p>"
    assert UnicodeDammit(text.encode("iso8859-15"), is_html=True).unicode_markup == text


def test_a_str_with_a_declaration_just_parses(builder):
    markup = "<?xml version='1.0' encoding='utf-16'?><html><p>é</p></html>"
    soup = BeautifulSoup(markup, builder)
    assert (soup.p.string, soup.original_encoding) == ("é", None)


def test_a_byte_that_shift_jis_lacks_is_replaced():
    dammit = UnicodeDammit("日本語".encode("cp932") + b"\xff", ["shift_jis"])
    assert (dammit.unicode_markup, dammit.contains_replacement_characters) == ("日本語�", True)


def test_exclusions_know_aliases():
    dammit = UnicodeDammit("é".encode(), exclude_encodings=["UTF8"])
    assert dammit.original_encoding != "utf-8"


def test_the_short_cut_for_utf8_gives_the_same_answers(builder):
    for data in (b"", b"<p>a", "<meta charset='UTF-8'>é".encode(), b"<meta charset=utf8>"):
        quick, slow = (BeautifulSoup(data, builder, exclude_encodings=x) for x in ([], ["x"]))
        for name in ("text", "original_encoding", "declared_html_encoding"):
            assert getattr(quick, name) == getattr(slow, name)


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_other_kinds_of_bytes(kind):
    assert UnicodeDammit(kind(b"caf\xe9 noir")).unicode_markup == "café noir"


def test_charset_normalizer_is_loaded_only_at_need():
    easy = [b"\xc3\xa9", b"<meta charset=latin1>\xe9 a", b"\xc3\xa9 \xc3\xa9\xff", b"it\x92s"]
    code = f"""if True:
        import sys, tureen
        for data in {easy} + [b"caf\\xe9 noir"]:
            tureen.UnicodeDammit(data, is_html=True)
            print("charset_normalizer" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False"] * len(easy) + ["True"]


def test_any_bytes_become_text():
    rng = random.Random(0)
    starts = [b"", codecs.BOM_UTF8, codecs.BOM_UTF16, codecs.BOM_UTF32, b"\x1b$B", b"Lo\xa7\x94"]
    labels = ["utf-8", "gbk", "sjis", "utf-32", "iso-2022-jp", "hz", "big5", "cp1253", "euc-jp"]
    starts += [f"<meta charset={label}>".encode() for label in labels]
    for _ in range(1500):
        data = rng.choice(starts) + rng.randbytes(rng.choice([1, 2, 5, 40]))
        dammit = UnicodeDammit(data, rng.sample(labels, rng.randint(0, 1)), is_html=True)
        assert not re.search("[\ud800-\udfff]", dammit.unicode_markup)


@pytest.mark.parametrize(
    "scrap", [b"<", b"<a b='", b"<!--", b"<meta ", b"<meta charset=x>", b"<title ", b" ", b"\x81"]
)
def test_long_odd_input_finishes(scrap):
    data = scrap * 100_000 + b"charset\xe9<"
    assert "charset" in UnicodeDammit(data, is_html=True).unicode_markup


def test_a_stray_byte_far_ahead_does_not_bear_out_a_wrong_label():
    start = b'<meta charset="latin-1"><p>\xe9' + b" plain" * 10_000
    dammit = UnicodeDammit(start + " crème brûlée".encode() * 20, is_html=True)
    assert dammit.unicode_markup.endswith(" crème brûlée")
