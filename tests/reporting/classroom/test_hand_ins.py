import io
import json
import zipfile
from pathlib import Path

import pytest

from xolo.reporting.classroom import hand_ins
from xolo.reporting.classroom.hand_ins import MEMBER, NOT_A_BUNDLE

ANA = Path("class/ana.zip")


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def put(name, content):
    Path("class", name).write_bytes(content)


WRAPPINGS = {
    "bo_123_xolo-bundle.json": lambda text: text.encode(),
    "bo.txt": lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode("utf-8-sig"),
    "bo.json": lambda text: text.encode("utf-16"),
    "bo": lambda text: zipped({MEMBER: text}),
    "finder.zip": lambda text: zipped(
        {"bo/": "", f"bo/{MEMBER}": text, "bo/.DS_Store": "\0", f"__MACOSX/bo/._{MEMBER}": "\0\5"}
    ),
    "twice.zip": lambda text: zipped({"bundle.zip": zipped({MEMBER: text})}),
}


@pytest.mark.parametrize("name", WRAPPINGS)
def test_a_bundle_is_known_by_its_content(graded, handed_in, name):
    put(name, WRAPPINGS[name](json.dumps(handed_in | {"student": "Bo"})))
    result = graded()
    assert [(row["student"], row["score"]) for row in result["rows"]] == [("Ana Pérez", 2), ("Bo", 2)]
    assert not result["damaged"]


def test_a_course_sites_zip_is_graded_as_it_was_downloaded(xolo, handed_in):
    nameless = json.dumps(handed_in | {"student": ""})
    files = {
        "ana.zip": ANA.read_bytes(),
        "bo_123_xolo-bundle.json": nameless,
        "Cy Ruiz/bundle (1).zip": zipped({MEMBER: nameless}),
        "di/homework.html": "<!doctype html>",
    }
    Path("all.zip").write_bytes(zipped(files))
    result = json.loads(xolo("report", "--class", "all.zip", "--json").stdout)
    assert [row["student"] for row in result["students"]] == ["Ana Pérez", "bo_123", "Cy Ruiz"]
    assert result["damaged"] == {"all.zip/di/homework.html": NOT_A_BUNDLE}


def test_whatever_is_left_out_has_a_row_that_says_why(xolo, graded, handed_in, monkeypatch):
    monkeypatch.setattr(hand_ins, "MAX_BYTES", 1_000_000)
    text, nested = json.dumps(handed_in), ANA.read_bytes()
    for _ in range(hand_ins.MAX_DEPTH):
        nested = zipped({"a.zip": nested})
    files = {
        "cut.zip": (ANA.read_bytes()[:200], "damaged"),
        "cut.json": (text[:300].encode(), "damaged"),
        "empty.zip": (b"", "empty"),
        "large.zip": (zipped({MEMBER: " " * 2_000_000}), "unpacks to more than 1 MB"),
        "lzma.zip": (zipped({MEMBER: text}, zipfile.ZIP_LZMA), "unusual compression"),
        "deep.zip": (zipped({MEMBER: '{"x":' + "[" * 100_000}), "damaged"),
        "nested.zip": (nested, "inside 4 other zips"),
        "essay.docx": (zipped({"../word/document.xml": "<w/>"}), "not a bundle"),
        "homework.pdf": (b"%PDF-1.7", "not a bundle"),
        "runs.json": (b'{"runs": []}', "not a bundle"),
    }
    for name, (content, _) in files.items():
        put(name, content)
    result, printed = graded(), xolo("report", "--class", "class").stdout
    page = Path("reports/class.html").read_text(encoding="utf-8")
    reasons = {file.partition("/")[0]: reason for file, reason in result["damaged"].items()}
    assert reasons.keys() == files.keys()
    for name, (_, reason) in files.items():
        assert reason in reasons[name]
        assert name in page
        assert name in printed
    unreadable = [row for row in result["students"] if row["file"] == "cut.zip"]
    assert [(row["best_score"], "damaged" in row["notes"]) for row in unreadable] == [(None, True)]


def test_a_zip_that_unpacks_past_the_limit_is_not_read_to_its_end(graded, handed_in, monkeypatch):
    text = json.dumps(handed_in)
    monkeypatch.setattr(hand_ins, "MAX_UNZIPPED", len(text) * 3 // 2)
    put("all.zip", zipped({"a.json": text, "b.json": text}))
    assert "unzip it first" in graded()["damaged"]["all.zip/b.json"]


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["seconds"], -1, "damaged"),
        (["spec", "books", "version"], 99, "version 99"),
        (["spec", "books", "invoices"], 100_000, "more than 5,000 invoices"),
        (["spec", "books", "invoices"], -5, "invoices"),
        (["spec", "books", "traps"], ["eighth"], "no trap named"),
        (["spec", "arm", "name"], "x" * 5000, "longer than"),
        (["evidence", "transcript", "responses", 0, "output"], -900, "impossible"),
        (["stated_usd"], "NaN", "impossible"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_run_that_cannot_be_graded_does_not_void_its_bundle(graded, handed_in, path, value, reason):
    odd = part = json.loads(json.dumps(handed_in["runs"][0])) | {"id": "odd"}
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = value
    ANA.write_bytes(zipped({MEMBER: json.dumps(handed_in | {"runs": [odd, *handed_in["runs"]]})}))
    result = graded()
    assert [row["score"] for row in result["rows"]] == [2]
    assert reason in result["damaged"]["Part of ana.zip"]
    assert reason in result["students"][0]["notes"]


@pytest.mark.parametrize(("change", "reason"), [({"format": 99}, "upgrade Xolo"), ({"runs": []}, "damaged")])
def test_the_command_fails_only_if_nothing_can_be_graded(xolo, handed_in, change, reason):
    ANA.write_text(json.dumps(handed_in | change), encoding="utf-8")
    result = xolo("report", "--class", "class")
    assert (result.exit_code, reason in result.stderr) == (1, True)


def test_a_folder_with_no_bundle_gets_a_message(xolo, store):
    result = xolo("report", "--class", ".")
    assert (result.exit_code, "xolo export bundle" in result.stderr) == (2, True)


def test_no_name_in_a_bundle_becomes_a_path(graded, handed_in, tmp_path):
    handed_in["student"] = handed_in["runs"][0]["id"] = "../escaped"
    files = {str(tmp_path / "escaped.md"): "aGk=", "../escaped.md": "aGk="}
    handed_in["runs"][0]["evidence"]["files"] = files
    put("bo.json", json.dumps(handed_in).encode())
    assert len(graded()["rows"]) == 2
    assert [path.parent.name for path in tmp_path.rglob("escaped*")] == ["class-students"]


def test_xolos_own_files_in_the_folder_are_not_taken_for_hand_ins(graded, handed_in):
    graded("--out", "class")
    assert not graded("--out", "class")["damaged"]
