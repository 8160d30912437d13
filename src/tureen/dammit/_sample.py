"""Pick the part of a document that shows its encoding. Markup and scripts drown the evidence."""

import re
from collections.abc import Collection, Iterator

from tureen.dammit._codecs import ASCII_BYTES, CP932_BAD_BYTES, count_high_bytes, is_multibyte

_SIZE = 2048
_MOST_STRETCHES = 300
_CONTEXT = 80
_LONGEST_WORD = 256
# No byte below "@", digits aside, is ever part of a multi-byte character.
_WORD = rb"[0-9@-\xff]+"
_STRETCH = rb'[\x80-\xff][^<>"\n]{0,%d}[0-9@-\xff]*' % _CONTEXT
_FEWEST_BYTES_TO_MEND = 16
_WESTERN_PUNCTUATION = b"\x80\x84\x85\x91\x92\x93\x94\x95\x96\x97\x99\xa0\xa9\xab\xae\xb0\xb7\xbb"


def telling_words(data: bytes) -> list[bytes]:
    """Return distinct words that between them hold each non-ASCII byte of the document.

    Words in the Latin script come with their ASCII neighbours, which show the language.
    """
    data = _without_cut_character(data)
    words: dict[bytes, None] = {}
    size = 0
    for stretch in _stretches(data):
        for word in re.findall(_WORD, stretch):
            if word not in words and (size < _SIZE // 2 or not word.isascii()):
                words[word] = None
                size += len(word) + 1
        if size >= _SIZE:
            break
    # Encodings may differ in one letter only, which may come late.
    for byte in sorted(set(data.translate(None, ASCII_BYTES + b"".join(words)))):
        at = data.index(byte)
        after = re.match(_WORD, data[at : at + _LONGEST_WORD])
        before = re.match(_WORD, data[max(at - _LONGEST_WORD, 0) : at][::-1])
        if after and not (before and before.end() == _LONGEST_WORD):
            words[(before[0][::-1] if before else b"") + after[0]] = None
    telling = [word[: _SIZE * 2] for word in words if not word.isascii()]
    joined = b"".join(telling)
    is_other_script = len(joined) > 12 and 2 * count_high_bytes(joined) > len(joined)
    return telling if is_other_script else [word[: _SIZE * 2] for word in words]


def _without_cut_character(data: bytes) -> bytes:
    """Nearly any pair of bytes is a character in gb18030, so it shows if the last has no mate."""
    word = re.match(_WORD, data[:-_SIZE:-1])
    if word and count_high_bytes(word[0]) > 6 and not can_read([word[0][::-1]], "gb18030"):
        return data[:-1]
    return data


def _stretches(data: bytes) -> Iterator[bytes]:
    position = 0
    for _, found in zip(range(_MOST_STRETCHES), re.finditer(_STRETCH, data), strict=False):
        before = data[max(position, found.start() - _CONTEXT) : found.start()]
        position = found.end()
        yield re.split(rb'[<>"\n]', before)[-1] + found[0]


def has_non_ascii_run(words: list[bytes]) -> bool:
    """No script but the Latin one is written with lone non-ASCII bytes. Punctuation aside."""
    whole = b" ".join(words)
    if not count_high_bytes(whole.translate(None, _WESTERN_PUNCTUATION)):
        return False
    return bool(re.search(rb"[\x80-\xff]{2}|(?:\x83[@-~]){3}", whole))  # Or katakana.


def without_slight_damage(words: list[bytes], codecs: Collection[str]) -> list[bytes]:
    """Cut out bad bytes. charset-normalizer rules an encoding out for even one."""
    readers = {codec for codec in codecs if is_multibyte(codec) and can_read(words, codec)}
    for codec in sorted(codecs, key=lambda codec: (not is_multibyte(codec), _bad(words, codec))):
        for mended in _mendings(words, codec):
            # A cut in the right place for one encoding may split a character of another.
            if all(can_read(mended, reader) for reader in readers):
                words = mended
                if is_multibyte(codec):
                    readers.add(codec)
                break
    return words


def can_read(words: list[bytes], codec: str) -> bool:
    return not _bad(words, codec)


def _bad(words: list[bytes], codec: str) -> int:
    text = b" ".join(words).decode(codec, "replace")
    if codec == "iso8859-7":  # Or it would seem to read windows-1253's bad bytes.
        text = re.sub("[\x80-\x9f]", "\ufffd", text)
    return sum(map(text.count, "\ufffd" + CP932_BAD_BYTES * (codec == "cp932")))


def _mendings(words: list[bytes], codec: str) -> Iterator[list[bytes]]:
    """Yield the words without their bad bytes, and then without the words that hold those."""
    whole, bad = b"".join(words), _bad(words, codec)
    high = count_high_bytes(whole)
    allowed = 0 if is_multibyte(codec) and high < _FEWEST_BYTES_TO_MEND else 1 + high // 200
    if not bad:
        yield words
    # One bad byte can put the rest of a word out of step, and so spoil more of it.
    elif bad <= 3 * allowed:
        parts = [_readable_parts(word, codec) for word in words]
        sound = [each[0] for each in parts if len(each) == 1]
        for mended in ([part for each in parts for part in each if part], sound):
            if len(words) - len(sound) <= allowed and 2 * sum(map(len, mended)) > len(whole):
                yield mended


def _readable_parts(word: bytes, codec: str) -> list[bytes]:
    try:
        word.decode(codec)
    except UnicodeDecodeError as bad:
        return [word[: bad.start], _readable_parts(word[bad.start + 1 :], codec)[0]]
    return [word]
