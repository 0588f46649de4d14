import io
import json
import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from benchmarks.corpus import CORPUS, labelled_work
from tests.sessions.writing import Clock, Session
from traps.planting import files_and_key
from traps.recipe import Recipe
from xolo.store.runs import Store
from xolo.text.redaction import credential_rules, redact, redacted_json, redacted_text

SECRETS = [
    *(shape.example for shape in credential_rules().shapes),
    "PATH=/usr/bin\nAWS_SECRET_ACCESS_KEY=CANARY/K7MDENG+bPxRfi\nGITHUB_TOKEN=CANARY\nHOME=/x",
    "PGPASSWORD=p@ss;CANARY psql",
    "export STRIPE_KEY='abcCANARY12345'",
    "GITHUB_PAT=CANARY-1",
    "first line\ngithub_pat_11CANARY0000000000000000_abc",
    "AKIACANARY0000000000",
    "aws_secret_access_key = CANARY/K7MDENG+bPxRfi",
    "{'NOTION_TOKEN': 'CANARY0000'}",
    "password: CANARY99",
    "GITHUB_PAT: CANARY99",
    "-----BEGIN OPENSSH PRIVATE KEY-----\nCANARY0000000000000000\nCANARY0000000000000000",
]
NO_SECRETS = [
    "Key: INV-2026-010 was paid twice. The token: INV-2026-010.",
    '{"key": "6F9619FF-8B86-D011-B42D-00C04FC964FF", "tracking_key": "MBAN01002601150012345678"}',
    "TRACKING_KEY=MBAN01002601150012345678 MATCH_KEY=INV-2026-010 Clave: 012180001234567895",
    'API_KEY=os.environ["API_KEY"]\npassword = args.password\ntoken = tokens[0]',
    'GITHUB_TOKEN=$GITHUB_TOKEN MAX_OUTPUT_TOKENS=32000 SSH_PRIVATE_KEY=/home/ana/id SORT_KEY="amount"',
    "The task-by-task-reconciliation-for-2026 is in https://example.com:8080/a, by ana@example.com.",
    "The PDF needs a password: contracts could not be read.",
]


@pytest.mark.parametrize("text", SECRETS)
def test_a_credential_is_blanked_in_text_and_in_json(text):
    blanked = redacted_text(text)
    assert "CANARY" not in blanked
    assert json.loads(redacted_json([text])) == [blanked]
    assert redacted_text(blanked) == blanked


@pytest.mark.parametrize("text", NO_SECRETS)
def test_records_prose_and_code_are_left(text):
    assert redacted_text(text) == text


def test_the_value_of_a_secret_variable_is_blanked_wherever_it_appears(monkeypatch, tmp_path):
    monkeypatch.setenv("CRM_PASSWORD", "correct horse battery")
    monkeypatch.setenv("SSH_KEY", str(tmp_path))
    assert redacted_text(f"correct horse battery in {tmp_path}") == f"[credential] in {tmp_path}"
    monkeypatch.setenv("CRM_PASSWORD", 'a "quoted" pass\\word')
    assert redacted_json('a "quoted" pass\\word') == b'"[credential]"'


@pytest.mark.parametrize("recipe", [Recipe(seed=1), Recipe(seed=2, level="hard", lang="es")])
def test_nothing_in_the_books_is_blanked(recipe):
    files, _ = files_and_key(recipe)
    assert [name for name, data in files.items() if redact(data) != data] == []


def test_nothing_in_the_corpus_is_blanked():
    folders = [labels.parent for labels in CORPUS.glob("*/labels.jsonl")]
    contents = [piece.content for folder in folders for job in labelled_work(folder) for piece in job.work]
    assert contents
    assert list(map(redact, contents)) == contents


_FRAGMENTS = ["PASSWORD", "password", "=", ":", '"', "'", "\\", "\n", " ", "abc12345", "://", "@", "é"]
_TEXTS = st.lists(st.sampled_from(_FRAGMENTS)).map("".join)


@settings(max_examples=300)
@given(st.dictionaries(_TEXTS, _TEXTS | st.integers() | st.lists(_TEXTS)))
def test_blanked_json_is_still_json(value):
    assert isinstance(json.loads(redacted_json(value)), dict)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*SECRETS, *_FRAGMENTS, "refresh_token", "?access_token", "ACCOUNT-KEY"])))
def test_trying_patterns_only_at_their_hints_blanks_what_a_full_search_would(fragments):
    expected = text = "".join(fragments).encode()
    for shape in credential_rules().shapes:
        pattern = re.compile(shape.pattern.encode(), re.VERBOSE)
        expected = pattern.sub(rb"\g<keep>[credential]" if pattern.groups else b"[credential]", expected)
    assert redact(text) == expected


def test_an_environment_printed_by_hand_reaches_no_file(xolo, home, monkeypatch):
    xolo("data", "--seed", 1, "--out", home / "books")
    printed = "AWS_SECRET_ACCESS_KEY=CANARY/K7MDENG\nGITHUB_TOKEN=ghp_CANARY\nLANG=es_MX"
    Session(home / "books", Clock()).user("Reconcile the books.").reply(printed)
    monkeypatch.chdir(home)
    for command in (["score", "books"], ["report"], ["export", "atif"]):
        assert xolo(*command).exit_code == 0
    written = [*Path("reports").rglob("*.*"), *Path(".local/share/xolo/runs").rglob("*.json")]
    text = "".join(path.read_text(encoding="utf-8") for path in written)
    assert ("CANARY" in text, "LANG=es_MX" in text) == (False, True)


def _saved_as(suffix, lines):
    saved = io.BytesIO()
    if suffix == "xlsx":
        workbook = openpyxl.Workbook()
        for line in ["Notes", *lines]:
            workbook.active.append([line])
        workbook.save(saved)
    elif suffix == "docx":
        document = docx.Document()
        for line in lines:
            document.add_paragraph(line)
        document.save(saved)
    elif suffix == "pdf":
        canvas = Canvas(saved)
        for number, line in enumerate(lines):
            canvas.drawString(50, 700 - 50 * number, line)
        canvas.save()
    elif suffix == "html":
        return "".join(f"<p>{line}</p>" for line in lines).encode()
    return saved.getvalue() or "\n\n".join(lines).encode("utf-16")


@pytest.mark.parametrize("suffix", ["xlsx", "docx", "txt", "html", "pdf"])
def test_a_credential_in_any_report_is_blanked_and_its_finding_still_counts(xolo, home, monkeypatch, suffix):
    monkeypatch.chdir(home)
    xolo("data", "--seed", 1, "--out", "books")
    invoice = files_and_key(Recipe(seed=1))[1].traps["duplicate"].invoice
    lines = ["GITHUB_TOKEN=CANARY", f"{invoice} was collected twice."]
    (report := home / f"books/report.{suffix}").write_bytes(_saved_as(suffix, lines))
    xolo("score", report)
    xolo("report")

    (run,) = Store().runs()
    (kept,) = Store().evidence(run).files.values()
    if suffix in ("xlsx", "docx"):
        package = zipfile.ZipFile(io.BytesIO(kept))
        kept = b"".join(map(package.read, package.namelist()))
    page = Path("reports/report.html").read_text(encoding="utf-8")
    assert b"CANARY" not in kept.replace(b"\0", b"")
    assert ("CANARY" in page, "[credential]" in page) == (False, True)
    assert json.loads(xolo("regrade", "--json").stdout)["changes"] == []
    assert run.score == 1
