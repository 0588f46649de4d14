"""Files as people save them, and files that cannot be read."""

import io
import json
import zipfile

import msgspec
import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.grading.writing import books, findings, graded, planted, saved_as
from xolo.grading.formats import MAX_BYTES
from xolo.grading.grader import grade
from xolo.grading.work import Piece


@pytest.fixture
def key_file(tmp_path):
    path = tmp_path / "key.json"
    path.write_bytes(msgspec.json.encode(books()))
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("suffix", ["md", "csv", "json", "html"])
def test_windows_encodings_and_line_ends(encoding, suffix):
    clean = saved_as(suffix, findings(books(), "es")).decode().replace("\r\n", "\n")
    assert graded(clean.replace("\n", "\r\n").encode(encoding), name=f"r.{suffix}").score == 7


def test_a_spreadsheets_csv_with_a_title_semicolons_and_empty_rows():
    text = f"Hallazgos;;\n;;\nfolio;importe;nota\n{planted(books(), 'duplicate')};1.234,50;pago doble\n;;\n"
    assert graded(text, name="r.csv").traps("found") == ["duplicate"]


def test_a_sheets_name_applies_to_its_rows_only_and_a_verdict_gives_the_cell():
    key, workbook, stream = books(), openpyxl.Workbook(), io.BytesIO()
    overdue, others = workbook.create_sheet("Overdue"), workbook.create_sheet("Other")
    overdue.append(["Invoice", "Owner"])
    for invoice in key.traps["uncollected"].invoices:
        overdue.append([invoice, "Ana"])
    others.append(["Invoice", "Status"])
    for invoice in key.invoices:
        others.append([invoice.id, "paid twice" if invoice.id == planted(key, "duplicate") else "seen"])
    workbook.save(stream)
    result = graded(stream.getvalue(), name="r.xlsx")
    assert (result.traps("found"), result.false_alarms) == (["uncollected", "duplicate"], ())
    assert result.verdicts[3].quotes[0].place.startswith("Other!B")


def test_a_note_above_a_long_sheet_and_its_figures_accuse_nobody():
    key = books()
    some_id = key.invoices[5].id.split("-")[-1]
    rows = "".join(f"{invoice.id},{invoice.amount},0\n" for invoice in key.invoices)
    ledger = f"A negative balance is an overpayment.,,\nInvoice,Total,Balance\n{rows}"
    for text in (ledger, f"Client,Overdue\nTotal,{some_id}\n"):
        result = graded(text, name="r.csv")
        assert (result.score, result.false_alarms) == (0, ())


def pdf(pages=1, **options):
    stream = io.BytesIO()
    canvas = Canvas(stream, **options)
    for _ in range(pages):
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def bomb():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b" " * 51_000_000)
    return stream.getvalue()


def far_corner():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active["XFD1048576"] = 1
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("r.xlsx", lambda: b"not a workbook", "damaged"),
        ("r.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("r.pdf", lambda: pdf(encrypt="secret"), "password"),
        ("r.pdf", pdf, "no text"),
        ("r.pdf", lambda: pdf(51), "more than 50 pages"),
        ("r.md", lambda: b"All is well. " * 120_000, "characters of text"),
        ("r.csv", lambda: b"F-100,paid\n" * 30_001, "rows and paragraphs"),
        ("r.json", lambda: b"[" * 100_000, "damaged"),
        ("r.pages", lambda: b"PK", ".pages files are not read"),
        ("r.txt", lambda: bytes(100), "not text"),
        ("r.md", lambda: b"x" * (MAX_BYTES + 1), "larger than"),
        ("r.docx", bomb, "unpacks to more than"),
        ("r.xlsx", far_corner, "cells"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_are_graded(xolo, tmp_path, key_file, name, content, reason):
    result = grade([Piece(name, content()), Piece("reply 1", "\n\n".join(findings(books())))], books())
    assert (result.score, result.unread[0].source) == (7, name)
    assert reason in result.unread[0].reason

    (tmp_path / name).write_bytes(content())
    refused = xolo("grade", tmp_path / name, "--key", key_file)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert name in refused.stderr and reason in refused.stderr


def test_grade_prints_a_scorecard_and_json(xolo, tmp_path, key_file):
    report = tmp_path / "mi informe é.md"
    report.write_text("\n\n".join(findings(books(), traps=["currency", "duplicate"])) + " \x1b[2J", "utf-8")
    shown = xolo("grade", report, "--key", key_file).stdout
    assert "Found by the harness: 2 out of 7" in shown and "\x1b" not in shown
    fields = json.loads(xolo("grade", report, "--key", key_file, "--json").stdout)
    assert (fields["score"], fields["found"], fields["false_alarms"]) == (2, ["currency", "duplicate"], [])


def test_grade_finds_the_key_of_the_workspace(xolo, tmp_path):
    xolo("data", "--seed", 1, "--out", tmp_path / "books")
    report = tmp_path / "books" / "report.md"
    report.write_text("\n\n".join(findings(books())), "utf-8")
    assert "7 out of 7" in xolo("grade", report).stdout
    assert "--key" in xolo("grade", report.rename(tmp_path / "report.md")).stderr


@pytest.mark.parametrize("content", ["", "{}", '{"format": 1'])
def test_a_damaged_key_is_named(xolo, key_file, content):
    key_file.write_text(content)
    result = xolo("grade", key_file, "--key", key_file)
    assert result.exit_code == 2 and "not an answer key" in result.stderr


def test_a_terminals_colour_codes_change_nothing():
    coloured = "\n\n".join(f"\x1b[1;31m{finding}\x1b[0m" for finding in findings(books()))
    assert (
        graded(coloured, name="r.txt").verdicts
        == graded("\n\n".join(findings(books())), name="r.txt").verdicts
    )


def test_a_picture_in_markdown_does_not_count_towards_its_length():
    assert graded(f"![](data:image/png;base64,{'A' * 2_000_000})\n\n{findings(books())[0]}").score == 1


def test_a_page_with_no_body_tag_is_read_whole():
    page = f"<!doctype html><title>AR</title><section>{findings(books(), traps=['duplicate'])[0]}</section>"
    assert graded(page, name="r.html").traps("found") == ["duplicate"]
