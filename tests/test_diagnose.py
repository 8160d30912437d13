import io
import sys
from types import SimpleNamespace

from tureen.diagnose import diagnose, htmlparser_trace, lxml_trace


def test_the_encoding_and_its_reason(capsys):
    diagnose(io.BytesIO("<meta charset=latin1><p>café crème".encode("utf-8-sig")))
    report = capsys.readouterr().out
    assert "Encoding: utf-8, because the byte-order mark says so" in report
    assert "The document declares latin1." in report


def test_errors_and_differences(capsys):
    diagnose("<!DOCTYPE html><table><tr><td>a</i></td></tr></table>")
    _, lxml, html_parser, html5lib, turbohtml = capsys.readouterr().out.split("\n\n")
    assert "lxml reports 1 error\n  line 1, column" in lxml
    assert "in the document: lacks <html><body>" in html_parser
    assert "in html > body > table: adds <tbody>" in html5lib
    assert "the same as html5lib's" in turbohtml


def test_a_difference_late_in_a_long_string_is_shown(capsys):
    diagnose(f"<html><body><textarea>{'word ' * 50}\0</textarea>{'<br>' * 50}</body></html>")
    assert "word word \\x00' for ..." in capsys.readouterr().out


def test_xml_goes_to_the_xml_parser_first(capsys, recwarn):
    diagnose(b"<?xml version='1.0'?><Feed>a & b</Feed>")
    assert capsys.readouterr().out.split("\n\n")[1].startswith("lxml-xml reports 1 error")
    assert not recwarn


def test_a_parser_that_refuses_does_not_end_a_report_that_stays_short(capsys):
    diagnose("<span>" * 5000 + "</i><table><tr></table>" * 500)
    report = capsys.readouterr().out
    assert "html5lib rejects the document" in report and "turbohtml reports" in report
    assert len(report) < 5000


def test_turbohtml_is_left_out_when_it_is_not_installed(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "turbohtml", None)
    diagnose("")
    report = capsys.readouterr().out
    assert "html5lib" in report and "turbohtml" not in report


def test_lxml_trace(capsys):
    lxml_trace("<a b='c'>é<!--d--></a>", html=False)
    lxml_trace(b"<p>x", events=["end"], tag="p")
    assert capsys.readouterr().out.splitlines() == [
        "start    'a' {'b': 'c'}",
        "comment  'd'",
        "end      'a' 'é'",
        "end      'p' 'x'",
    ]


def test_lxml_trace_reads_no_file_that_the_document_names(capsys, tmp_path):
    (path := tmp_path / "private.txt").write_text("hidden words")
    lxml_trace(f"<!DOCTYPE a [<!ENTITY e SYSTEM '{path.as_uri()}'>]><a>&e;</a>", html=False)
    assert capsys.readouterr().out == "start    'a'\nend      'a'\n"


def test_htmlparser_trace(capsys):
    htmlparser_trace(b"<!doctype html><p id=a>x &amp; y</p><!--c-->end")
    assert capsys.readouterr().out.splitlines() == [
        "decl     'doctype html'",
        "starttag 'p' [('id', 'a')]",
        "data     'x & y'",
        "endtag   'p'",
        "comment  'c'",
        "data     'end'",
    ]


def test_a_response_is_read_in_the_charset_of_its_header(capsys):
    headers = {"Content-Type": "text/html; charset=koi8-r"}
    diagnose(SimpleNamespace(status_code=200, headers=headers, content="<p>я".encode("koi8-r")))
    report = capsys.readouterr().out
    assert "Encoding: koi8-r, because the document came with that label" in report
    assert "<p>'я'</p>" in report
