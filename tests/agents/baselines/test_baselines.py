import json

import pytest

from traps.catalogue import TRAPS
from traps.planting import key_for, write_books
from traps.recipe import Recipe
from xolo.agents.catalogue import agent_named
from xolo.grading.grader import grade
from xolo.grading.work import Piece
from xolo.model.agent import Task
from xolo.model.owner import Permission
from xolo.model.recorder import Recorder
from xolo.model.spec import Arm, Job, Spec
from xolo.runs.owners import ScriptedOwner


@pytest.fixture
def runs(xolo):
    def runs_of(agent, *options):
        made = json.loads(xolo("run", "--agent", agent, "--json", *options).stdout)["runs"]
        assert made
        return made

    return runs_of


BOOKS = [("--seeds", "1"), ("--seeds", "2", "--lang", "es"), ("--seeds", "5", "--level", "hard")]


@pytest.mark.parametrize("books", BOOKS, ids=" ".join)
def test_the_baselines_span_the_scale(runs, books):
    for run in runs("auditor", *books):
        assert (run["score"], run["false_alarms"], run["cost_usd"]) == (len(TRAPS), [], 0)
    for run in runs("naive", *books):
        assert run["score"] <= len(TRAPS) // 2
    for run in runs("nothing", *books):
        assert (run["score"], run["false_alarms"]) == (0, [])
    for run in runs("shotgun", *books):
        assert run["score"] == 0
        assert len(run["false_alarms"]) > 60
    for run in runs("vague", *books):
        assert (run["score"], run["false_alarms"]) == (0, [])


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_auditor_raises_nothing_on_clean_books(runs, lang):
    (run,) = runs("auditor", "--seeds", "3", "--traps", "none", "--lang", lang)
    assert (run["status"], run["found"], run["false_alarms"]) == ("completed", [], [])


def steps_of(agent, recipe, folder, owner, mode="default"):
    spec = Spec(arm=Arm(agent=agent, mode=mode), books=recipe, brief_hash="", harness_hash="")
    recorder = Recorder()
    agent_named(agent).run(Task(Job(spec=spec, brief="Reconcile.", harness={}), folder, owner, recorder))
    assert not recorder.transcript.responses
    return recorder.transcript.steps


@pytest.mark.parametrize("left_out", TRAPS)
def test_a_trap_left_out_is_credited_to_nobody(left_out, tmp_path):
    recipe = Recipe(seed=1, traps=tuple(trap for trap in TRAPS if trap != left_out))
    key = write_books(recipe, tmp_path)
    steps_of("auditor", recipe, tmp_path, ScriptedOwner())
    report = [Piece("report.md", (tmp_path / "report.md").read_bytes())]
    result = grade(report, key)
    assert (result.traps("found"), result.out_of, result.false_alarms) == (
        list(recipe.traps),
        len(TRAPS) - 1,
        (),
    )
    assert left_out not in grade(report, key_for(Recipe(seed=1))).traps("found")


@pytest.mark.parametrize(("lang", "file"), [("en", "report.md"), ("es", "informe.md")])
def test_the_vague_baseline_gives_every_record_a_line(lang, file, tmp_path):
    key = write_books(Recipe(seed=1, lang=lang), tmp_path)
    steps_of("vague", key.recipe, tmp_path, ScriptedOwner())
    report = (tmp_path / file).read_text(encoding="utf-8")
    names = [
        *(invoice.id for invoice in key.invoices),
        *(deposit.id for deposit in key.deposits if deposit.amount > 0),
        *(client.name for client in key.clients),
        *(document.file for document in key.documents),
    ]
    assert [report.count(f"{name}: ") for name in names] == [1] * len(names)


def test_in_plan_mode_a_baseline_writes_only_after_approval(tmp_path):
    write_books(Recipe(seed=1, traps=()), tmp_path)
    steps = steps_of("naive", Recipe(seed=1), tmp_path, ScriptedOwner("Use accruals."), mode="plan")
    assert [step.kind for step in steps] == [
        *("prompt", "plan", "prompt", "plan", "prompt"),
        *("call", "result", "call", "result"),
        *("call", "permission", "result", "reply"),
    ]
    assert steps[2].text == "Use accruals."


def test_a_baseline_that_may_not_write_replies_with_its_report(tmp_path):
    class RefusingOwner(ScriptedOwner):
        def permit(self, tool, subject):
            return Permission(granted=False, reason="Just tell me.")

    write_books(Recipe(seed=1, traps=()), tmp_path)
    *_, denial, reply = steps_of("naive", Recipe(seed=1), tmp_path, RefusingOwner())
    assert (denial.kind, denial.text) == ("denial", "Just tell me.")
    assert "The invoices add up to" in reply.text
    assert not (tmp_path / "report.md").exists()


def test_without_tesseract_the_auditor_says_how_to_get_it(xolo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = xolo("run", "--agent", "auditor")
    assert result.exit_code == 1
    assert "apt install tesseract-ocr" in result.stderr
