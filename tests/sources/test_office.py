import http.server
import io
import threading
import zipfile
from contextlib import closing

import pytest

from tests.sources import documents
from vaultkit.sources.converter import Converter
from vaultkit.sources.document import Unfit


def test_a_pdf_keeps_its_page_numbers_and_tables(convert):
    rows = [["Plan", "Days", "Price"], ["Free", "7", "0"], ["Pro", "30", "12"], ["Team", "90", "40"]]
    markdown, remark = convert("a.pdf", documents.pdf("# not a heading", None, rows))
    assert markdown.startswith("## Page 1\n\n\\# not a heading\n\n## Page 3\n\n| Plan")
    assert "|Pro|30|12|" in markdown.replace(" ", "")
    assert remark.endswith("left out: 2.")


def test_word_keeps_headings_and_tables(convert):
    assert convert("a.DOCX", documents.word("Within a month.")).markdown.split("\n\n") == [
        "# Refunds",
        "Within a month.",
        "| Plan | Days |\n| --- | --- |\n| Pro | 30 |",
    ]


def test_slides_are_numbered(convert):
    assert convert("a.pptx", documents.slides("Ship it")).markdown == (
        "## Slide 1\n\n### Opening\nWelcome\n\n## Slide 2\n\n### Plan\nShip it\n\n### Notes:\nSpeak slowly"
    )


def test_a_workbook_keeps_its_values(convert):
    assert convert("a.xlsx", documents.workbook("Rent")).markdown == (
        "## Costs\n\n| Item | Code | Cost | Due |\n| --- | --- | --- | --- |\n"
        "| Rent | 007 | 1234567.891 | 2026-03-01 |\n| N/A |  | 2 |"
    )


@pytest.mark.parametrize(
    ("charset", "word"), [("utf-8", "café"), ("cp1252", "“café”"), ("shift_jis", "日本語")]
)
def test_html_is_read_in_its_own_encoding(convert, charset, word):
    page = f'<meta charset="{charset}"><script>x()</script><h2>{word}</h2><a href="b.html">Next</a><pre>[a](b)</pre>'
    assert convert("a.htm", page.encode(charset)).markdown == f"## {word}\n\nNext\n\n```\n[a](b)\n```"


def test_nothing_that_a_page_names_is_fetched(convert):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        try:
            page = f'<img src="{url}" alt="Chart"> <iframe src="{url}"></iframe><a href="{url}">More</a>'
            assert convert("a.html", page).markdown == f"Chart [More]({url})"
        finally:
            server.shutdown()
    assert asked == []


def bomb():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/workbook.xml", "x")
        package.filelist[0].file_size = 2**30
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: documents.pdf("Text", password="secret"), "encrypted"),
        ("a.pdf", lambda: documents.pdf(None, None), "scan"),
        ("a.pdf", lambda: documents.pdf("Text")[:400], "corrupt"),
        ("a.pdf", lambda: b"Plain text", "corrupt"),
        ("a.docx", lambda: documents.word("Text")[:-200], "corrupt"),
        ("a.pptx", lambda: documents.word("Text"), "corrupt"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptionInfo".encode("utf-16-le"), "It is encrypted;"),
        ("a.xlsx", bomb, "unpacks to over"),
        ("a.html", lambda: b"<img src='scan.png'>", "no text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(convert, name, make, cause):
    with pytest.raises(Unfit, match=cause):
        convert(name, make())


def test_a_slow_conversion_is_stopped_and_the_next_file_goes_on(tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit('a file in the current folder was run')")
    monkeypatch.chdir(tmp_path)
    with closing(Converter(0.01)) as converter:
        with pytest.raises(Unfit, match="--timeout"):
            converter.convert(".html", b"<p>slow</p>" * 500_000)
        converter._seconds = 120
        assert converter.convert(".html", b"<p>quick</p>").markdown == "quick"
