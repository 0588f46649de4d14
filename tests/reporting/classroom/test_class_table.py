import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import replace

from tests.reporting.made import ALL, made
from tests.reporting.stored import findings, key_of, stored
from xolo.model.spec import BY_HAND
from xolo.model.transcript import Step
from xolo.reporting.classroom import bundle

GOOD = Path("class/ana.zip")


@pytest.fixture
def handed_in(xolo, store):
    """A sound bundle in the class's folder, and its content."""
    stored(store)
    xolo("export", "bundle", "--name", "Ana Pérez", "--out", GOOD)
    return json.loads(zipfile.ZipFile(GOOD).read(bundle.MEMBER))


def hand_in(content, name="bo.zip", member=bundle.MEMBER, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(GOOD.with_name(name), "w", compression) as archive:
        archive.writestr(member, content if isinstance(content, str) else json.dumps(content))


def class_table(xolo):
    return json.loads(xolo("report", "--class", "class", "--json").stdout)


def test_the_work_is_graded_and_priced_again_whatever_the_store_said(xolo, store):
    run, inflated = stored(store), made(ALL, cost="0.0001")
    store.replace(replace(run, grade=inflated.grade, cost=inflated.cost))
    xolo("export", "bundle", "--out", GOOD)
    (row,) = class_table(xolo)["rows"]
    assert (row["student"], row["score"], row["out_of"], row["spent"]) == ("ana", 2, ALL, 0.019)
    assert f"2.0 of {ALL}" in xolo("report", "--class", "class").stdout
    assert "ana.zip" in Path("reports/class.html").read_text(encoding="utf-8")
    assert "ana.zip" in Path("reports/class.csv").read_text(encoding="utf-8")


def test_a_bundle_holds_the_work_and_no_answer_secret_or_tool_output(xolo, store, home):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append([findings(key_of())["currency"]])
    workbook.active.append([f"From {home}/books"])
    workbook.save(saved)
    files = {"found.xlsx": saved.getvalue(), "notes.txt": f"See {home}/x".encode("utf-16"), "run.py": b"pass"}
    run = stored(
        store, says=f"Saved in {home}/x.", steps=[Step("result", "You are Claude Code")], files=files
    )
    stored(store, arm={"brief": f'"Read {home}/books..."'}, status="interrupted", brief="Another.")
    xolo("export", "bundle", "--out", GOOD)
    text = zipfile.ZipFile(GOOD).read(bundle.MEMBER).decode()
    for hidden in (
        str(home),
        "You are Claude Code",
        key_of().traps["transposed"].deposit,
        "verdicts",
        "run.py",
    ):
        assert hidden not in text
    kept = bundle.unpack(GOOD).runs[0].evidence.files
    assert kept["notes.txt"] == b"See ~/x"
    assert openpyxl.load_workbook(io.BytesIO(kept["found.xlsx"])).active["A2"].value == "From ~/books"
    assert class_table(xolo)["rows"][0]["score"] == run.score == 3


def test_a_question_about_what_the_agent_had_found_does_not_cost_a_student_the_trap(xolo, store):
    key = key_of()
    follow_up = Step("prompt", f"Tell me more about {key.traps['duplicate'].invoice}.")
    run = stored(store, steps=[Step("reply", findings(key)["duplicate"]), follow_up], arm={"agent": BY_HAND})
    xolo("export", "bundle", "--out", GOOD)
    (row,) = class_table(xolo)["rows"]
    assert (row["score"], row["pointed"]) == (run.score, 0) == (2, 0)


def test_a_prompt_that_points_is_noticed_again(xolo, store):
    stored(store, brief=f"Was {key_of().traps['duplicate'].invoice} paid twice?")
    xolo("export", "bundle", "--out", GOOD)
    (row,) = class_table(xolo)["rows"]
    assert (row["score"], row["pointed"]) == (1, 1)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["format"], 99, "upgrade Xolo"),
        (["runs"], [], "damaged"),
        (["runs", 0, "seconds"], -1, "damaged"),
        (["runs", 0, "spec", "books", "version"], 99, "version 99"),
        (["runs", 0, "spec", "books", "invoices"], 100_000, "more than 5,000 invoices"),
        (["runs", 0, "spec", "books", "invoices"], -5, "invoices"),
        (["runs", 0, "spec", "books", "traps"], ["eighth"], "no trap named"),
        (["runs", 0, "spec", "arm", "name"], "x" * 5000, "longer than"),
        (["runs", 0, "evidence", "transcript", "responses", 0, "output"], -900, "impossible"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_absurd_bundle_is_named_and_the_rest_go_on(xolo, handed_in, path, value, reason):
    part = handed_in
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = value
    hand_in(handed_in)
    result = class_table(xolo)
    assert [row["student"] for row in result["rows"]] == ["Ana Pérez"]
    assert reason in result["damaged"]["bo.zip"]


def test_broken_and_oversized_archives_are_named(xolo, handed_in, monkeypatch):
    monkeypatch.setattr(bundle, "MAX_BYTES", 1_000_000)
    GOOD.with_name("cut.zip").write_bytes(GOOD.read_bytes()[:200])
    hand_in(" " * 2_000_000, "bomb.zip")
    hand_in(handed_in, "lzma.zip", compression=zipfile.ZIP_LZMA)
    hand_in("An essay.", "essay.zip", member="../essay.txt")
    hand_in('{"x":' + "[" * 100_000, "deep.zip")
    result = class_table(xolo)
    assert sorted(result["damaged"]) == ["bomb.zip", "cut.zip", "deep.zip", "essay.zip", "lzma.zip"]
    assert "unpacks to more than 1 MB" in result["damaged"]["bomb.zip"]
    assert len(result["rows"]) == 1


def test_no_name_in_a_bundle_becomes_a_path(xolo, handed_in, tmp_path):
    handed_in["student"] = handed_in["runs"][0]["id"] = "../escaped"
    handed_in["runs"][0]["evidence"]["files"] = {
        str(tmp_path / "escaped.md"): "aGk=",
        "../escaped.md": "aGk=",
    }
    hand_in(handed_in)
    assert len(class_table(xolo)["rows"]) == 2
    assert not list(tmp_path.parent.glob("escaped*")) + list(tmp_path.rglob("escaped*"))


def test_a_bundle_that_a_mac_unzipped_is_read_and_a_copy_is_noticed(xolo, handed_in):
    zipfile.ZipFile(GOOD).extractall("class/bo")
    Path("class/._ana.zip").write_bytes(b"\0\5\26\7")
    result = class_table(xolo)
    assert [row["also_in"] for row in result["rows"]] == [f"bo/{bundle.MEMBER}", "ana.zip"]
    assert not result["damaged"]


def test_a_folder_with_no_bundle_gets_a_message(xolo, store):
    result = xolo("report", "--class", ".")
    assert (result.exit_code, "xolo export bundle" in result.stderr) == (2, True)


def test_a_run_on_books_of_another_version_is_left_out_alone(xolo, handed_in):
    old = json.loads(json.dumps(handed_in["runs"][0]))
    old["id"], old["spec"]["books"]["version"] = "old", 0
    hand_in(handed_in | {"runs": [old, *handed_in["runs"]]}, GOOD.name)
    result = class_table(xolo)
    assert [row["score"] for row in result["rows"]] == [2]
    assert "1 run on books of another version" in result["damaged"]["Part of ana.zip"]
