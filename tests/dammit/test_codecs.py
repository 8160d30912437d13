"""East Asian encodings read as in a browser, whole and streamed."""

import pytest

import tureen
from tureen import BeautifulSoup, UnicodeDammit

CASES = [
    ("euc-jp", b"\xfc\xe2\xb6\xb6\xf9\xf5\xad\xa1", "髙橋﨑①"),
    ("euc-jp", b"\xa1\xc1\xa1\xdd\xa1\xf1\x8f\xa2\xb7~", "～－￠～~"),
    ("iso-2022-jp", b"\x1b$B|b66-!!A\x1b(I1\x1b(B", "髙橋①～ｱ"),
    ("big5", b"\xa1\x45\xa1\xe3\xa2\x41\xa1\xfe\xa3\xc0\xa3\xe0", "‧～∕／␀␡"),
    ("big5", b"\xa4\xa2A\xc6\xa1\x88\x62", "丐A①Ê̄"),
    # A pair that is no character is one error, and the text after it keeps in step.
    ("euc-jp", b"\xa9\xa1\xa4\xa2\xa4\xa4\xa4\xa6", "�あいう"),
    ("euc-jp", b"\x8f\xa1\xa1\xa4\xa2\xa4\xa4\xa4\xa6", "�あいう"),
    ("iso-2022-jp", b'\x1b$B)!$"$$$&\x1b(B', "�あいう"),
    ("shift_jis", b"\x85\x9f\x82\xa0\x82\xa2\x82\xa4", "�あいう"),
    ("euc-kr", b"\xc9\xa1\xb0\xa1\xb3\xaa\xb4\xd9", "�가나다"),
    ("big5", b"\x81\xa4\xa4\x40\xa4\x47\xa4\x54", "�一二三"),
    # Half of a character does not take the markup with it.
    ("euc-jp", b"\xa4\xa2\xa4\xa4\xa4", "あい�"),
    ("gb18030", b"\xd2\xbb\xb6\xfe\x81", "一二�"),
    ("big5", b"\xa4\x40\xa4\x47\xa1", "一二�"),
]


@pytest.mark.parametrize(("label", "data", "text"), CASES)
def test_a_labelled_page(html_builder, label, data, text):
    soup = BeautifulSoup(b"<meta charset=%b><p>%b</p>" % (label.encode(), data), html_builder)
    assert (soup.p.string, soup.contains_replacement_characters) == (text, "�" in text)


@pytest.mark.parametrize(("label", "data", "text"), CASES)
@pytest.mark.parametrize(("count", "size"), [(2, 1), (6000, 4099)])
def test_a_stream(label, data, text, count, size):
    sound = "<b>あいうえお</b>".encode(label.replace("big5", "big5hkscs")) * 5 * ("�" in text)
    record = b"<a>%b</a>%b" % (data, sound)
    whole = b'<?xml version="1.0" encoding="%b"?><r>%b</r>' % (label.encode(), record * count)
    chunks = (whole[at : at + size] for at in range(0, len(whole), size))
    assert [tag.string for tag in tureen.iterparse(chunks, "a")] == [text] * count


def test_the_three_japanese_encodings_have_the_same_characters():
    for pointer in range(94 * 94):
        row, cell = divmod(pointer, 94)
        lead, trail = divmod(pointer, 188)
        pair = bytes([lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)])
        expected = pair.decode("cp932", "replace")[0]
        for label, data in [
            ("euc-jp", bytes([row + 0xA1, cell + 0xA1]) + b"\xa4\xa2"),
            ("iso-2022-jp", b'\x1b$B%c%c$"\x1b(B' % (row + 0x21, cell + 0x21)),
        ]:
            assert UnicodeDammit(data, [label]).unicode_markup == expected + "あ"
