import io
import zipfile
from pathlib import Path

import openpyxl
from msgspec.structs import replace

from tests.reporting.made import ALL, made
from tests.reporting.stored import findings, key_of, stored
from xolo.model.spec import BY_HAND
from xolo.model.transcript import Step
from xolo.reporting.classroom import bundle

GOOD = Path("class/ana.zip")


def test_the_work_is_graded_and_priced_again_whatever_the_store_said(xolo, graded, store):
    run, inflated = stored(store), made(ALL, cost="0.0001")
    store.replace(replace(run, grade=inflated.grade, cost=inflated.cost))
    xolo("export", "bundle", "--out", GOOD)
    (row,) = graded()["rows"]
    assert (row["student"], row["score"], row["out_of"], row["spent"]) == ("ana", 2, ALL, 0.019)
    assert f"2.0 of {ALL}" in xolo("report", "--class", "class").stdout
    assert "ana.zip" in Path("reports/class.csv").read_text(encoding="utf-8")


def test_a_bundle_holds_the_work_and_no_answer_secret_or_tool_output(xolo, graded, store, home):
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
    assert graded()["rows"][0]["score"] == run.score == 3


def test_a_question_about_what_the_agent_had_found_does_not_cost_a_student_the_trap(xolo, graded, store):
    key = key_of()
    follow_up = Step("prompt", f"Tell me more about {key.traps['duplicate'].invoice}.")
    run = stored(store, steps=[Step("reply", findings(key)["duplicate"]), follow_up], arm={"agent": BY_HAND})
    xolo("export", "bundle", "--out", GOOD)
    (row,) = graded()["rows"]
    assert (row["score"], row["pointed"]) == (run.score, 0) == (2, 0)


def test_a_prompt_that_points_is_noticed_again(xolo, graded, store):
    stored(store, brief=f"Was {key_of().traps['duplicate'].invoice} paid twice?")
    xolo("export", "bundle", "--out", GOOD)
    (row,) = graded()["rows"]
    assert (row["score"], row["pointed"]) == (1, 1)


def test_an_oversized_run_is_left_out_alone_by_the_student_and_by_the_instructor(
    xolo, graded, store, monkeypatch
):
    stored(store)
    large = stored(store, seed=2, files={"copy.txt": b"0" * 100_000})
    xolo("export", "bundle", "--out", GOOD)
    monkeypatch.setattr(bundle, "MAX_RUN_BYTES", 100_000)
    result = graded()
    assert ([run["score"] for run in result["runs"]], large.id in result["damaged"]["Part of ana.zip"]) == (
        [2],
        True,
    )
    assert f"Run {large.id} is left out" in xolo("export", "bundle", "--out", GOOD).stderr
    assert not graded()["damaged"]
    assert xolo("export", "bundle", large.id, "--out", GOOD).exit_code == 2
