"""Word documents with tracked changes, and pages with unclosed tags."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from generator.errors import InputError
from tests.grading.writing import books, findings, graded
from xolo.grading.formats import blocks_of, text_of
from xolo.grading.work import Piece
from xolo.inputs.brief import load_brief


def document(body):
    made, stream = docx.Document(), io.BytesIO()
    made.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    made.save(stream)
    return stream.getvalue()


def within(tags, xml):
    for tag in reversed(tags.split()):
        xml = f"<w:{tag}>{xml}</w:{tag}>"
    return xml


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def row(*texts, change=""):
    return within("tr", within("trPr", change) + "".join(within("tc p", run(text)) for text in texts))


CONTROL = "sdt sdtContent"
EDITS = {
    "inserted": within("p", run("Do ") + within("ins", run("not ")) + run("skip")),
    "deleted": within("p", run("Do not ") + within("del r delText", "ever ") + run("skip")),
    "moved": within("p", within("moveFrom", run("skip")) + run("Do not ") + within("moveTo", run("skip"))),
    "joined": "".join(within("p", within("pPr rPr", "<w:del/>") + run(word)) for word in ("Do ", "not "))
    + within("p", run("skip")),
    "struck": within(
        "p", run("Do not ", '<w:strike w:val="0"/>') + run("ever ", "<w:strike/>") + run("skip")
    ),
    "controls": within(f"{CONTROL} p", run("Do ") + within(CONTROL, run("not ")) + run("skip")),
    "empty control": within("p", run("Do not skip"))
    + within("sdt", within("sdtPr", "<w:showingPlcHdr/>") + within("sdtContent p", run("Click here"))),
    "field": within("p", within("r instrText", "REF a") + within("fldSimple smartTag", run("Do not skip"))),
    "text box": within("p r pict txbxContent p", run("Do not skip")),
    "frame": within("tbl", row("Do not skip")),
}


@pytest.mark.parametrize("body", EDITS.values(), ids=EDITS)
def test_a_brief_and_a_report_read_as_they_would_with_every_change_accepted(tmp_path, body):
    (tmp_path / "brief.docx").write_bytes(document(body))
    assert load_brief(tmp_path / "brief.docx").text == "Do not skip"
    assert text_of(Piece("report.docx", document(body))) == "Do not skip"


def test_a_table_keeps_its_inserted_rows_and_loses_its_deleted_ones(tmp_path):
    rows = row("Goal", "Reconcile") + row("Skip", "Contracts", change="<w:del/>")
    rows += within(CONTROL, row("Check", "Deposits", change="<w:ins/>"))
    (tmp_path / "brief.docx").write_bytes(document(within("tbl", rows)))
    assert load_brief(tmp_path / "brief.docx").text == "Goal | Reconcile\nCheck | Deposits"


@pytest.mark.parametrize("edit", [r"{\deleted\revauth1 ever }", r"\strike \strikec0 ever \strike0\striked0 "])
def test_rich_text_loses_what_was_deleted_or_struck_out(tmp_path, edit):
    (tmp_path / "brief.rtf").write_text(rf"{{\rtf1\ansi Do {{\revised not }}{edit}skip}}", encoding="utf-8")
    assert load_brief(tmp_path / "brief.rtf").text == "Do not skip"


def test_findings_that_were_inserted_or_are_in_content_controls_count():
    body = "".join(within(f"{CONTROL} p ins", run(finding)) for finding in findings(books()))
    assert graded(document(body), name="r.docx").score == 7


@pytest.mark.parametrize("tag", ["div", "font", "b", "span", "p", "li", "ul", "table><tr><td", "nav", "h2"])
def test_unclosed_tags_hide_nothing(tag):
    page = f"<{tag}>Note" * 3000 + "<h2>Findings" + "".join(f"<p><font>{each}" for each in findings(books()))
    result = graded(page, name="r.html")
    assert (result.score, result.false_alarms) == (7, ())


def test_a_table_with_no_end_tags_keeps_its_columns():
    page = "<table><tr><th>Client<th>Invoice<tr><td rowspan=2>Ana<td>F-101<tr><td>F-<b>102</table><p>The end."
    lines = ["Client: Ana | Invoice: F-101", "Client: Ana | Invoice: F-102", "The end."]
    assert text_of(Piece("r.html", page.encode())).splitlines() == lines


def test_a_page_that_only_a_script_fills_is_named_as_unread():
    with pytest.raises(InputError, match="no text outside its scripts"):
        blocks_of(Piece("r.html", b"<div id=app></div><script>draw()</script>"))
