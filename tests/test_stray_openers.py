"""A stream waits only so long for a comment or the like to end."""

import pytest

from tureen import BeautifulSoup, Comment, ParserRejectedMarkup, iterparse

BOUND = 10_000_000
STREAMING = ["xml", "lxml", "html.parser"]
FILLING = b"x" * 5000
CHUNK = b"<q>%b</q>" % FILLING * 12


def stream(start, size, end=b"</r>", chunk=CHUNK, sent=None):
    yield start
    for _ in range(size // len(chunk)):
        if sent is not None:
            sent.append(len(chunk))
        yield chunk
    yield end


@pytest.mark.parametrize("features", STREAMING)
@pytest.mark.parametrize("opener", ["<!-- y", "<?php y", "<!DOCTYPE [", "<!DOCTYPE a [", "<![if y"])
@pytest.mark.parametrize("start", ["%s <r>", "<r><i>%s <br/></i>"])
def test_records_arrive_and_none_is_lost(features, opener, start):
    sent = []
    records = iterparse(stream((start % opener).encode(), 25_000_000, sent=sent), "q", features)
    next(records)
    assert sum(sent) <= 2 * BOUND
    assert 1 + sum(record.string == FILLING.decode() for record in records) == 12 * len(sent)


@pytest.mark.parametrize("features", STREAMING)
def test_the_opener_is_kept_as_text_and_reported(features):
    start = b"<r>\n<q>a <!-- b</q>"
    records = iterparse(stream(start, 2 * BOUND), "q", features)
    assert next(records).contents == ["a <!-- b"]
    assert [error.line for error in records.get_parse_errors()] == [2]
    with pytest.raises(ParserRejectedMarkup, match="line 2"):
        next(iterparse(stream(start, 2 * BOUND), "q", features, on_error="raise"))


@pytest.mark.parametrize("features", STREAMING)
@pytest.mark.parametrize("opener", [b"<!-- y ", b"<?php y "])
def test_an_opener_in_every_record(features, opener):
    chunk = b"<q>%b<br/>%b</q>" % (opener, FILLING[:1000]) * 60
    sent = []
    records = iterparse(stream(b"<r>", 10 * BOUND, chunk=chunk, sent=sent), "q", features)
    assert all(FILLING[:1000].decode() in next(records).get_text() for _ in range(12_000))
    assert sum(sent) <= 4 * BOUND


@pytest.mark.parametrize("features", STREAMING)
@pytest.mark.parametrize(
    ("size", "chunk"), [(BOUND - 100, CHUNK), (3 * BOUND, FILLING * 12)], ids=["tags", "text"]
)
def test_a_comment_within_the_bound_or_with_no_tag_is_a_comment(features, size, chunk):
    [record] = iterparse(stream(b"<r><q><!--", size, b"--></q></r>", chunk), "q", features)
    assert type(record.string) is Comment and len(record.string) == size - size % len(chunk)


@pytest.mark.parametrize("features", STREAMING)
def test_a_whole_document_has_no_bound(features):
    data = b"".join(stream(b"<r><!--", 2 * BOUND + 100_000, b"--></r>"))
    assert type(BeautifulSoup(data, features).r.string) is Comment


@pytest.mark.parametrize("features", ["lxml", "html.parser"])
def test_an_opener_in_a_script_or_an_attribute_is_left_alone(features):
    start = b"<r><q title='<!--'><script>a = '<!--'</script></q>"
    record = next(iterparse(stream(start, 2 * BOUND), "q", features))
    assert (record["title"], record.script.string) == ("<!--", "a = '<!--'")
