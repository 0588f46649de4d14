import json
from decimal import Decimal

from msgspec.structs import replace

from tests.runs.fake_agent import CENT
from traps.recipe import Recipe
from xolo.inputs import books
from xolo.inputs.books import build_books


def test_the_same_command_pays_for_nothing_again_and_says_how_to_get_a_new_attempt(sweeps):
    first, again = sweeps.run("pay", "--seeds", "1-2"), sweeps.run("pay", "--seeds", "1-2")
    assert again.json["runs"] == first.json["runs"]
    assert (len(sweeps.payments), again.json["resumed"], again.json["spent_usd"]) == (2, 2, 0)
    assert "--repeats 2" in again.stderr

    more = sweeps.run("pay", "--seeds", "1-2", "--repeats", 2)
    assert len(set(sweeps.payments)) == len(sweeps.payments) == len(more.json["runs"]) == 4


def test_an_edited_brief_is_another_arm(sweeps):
    sweeps.run("pay")
    sweeps.run("pay | sleep 0")
    assert len({run.spec.arm_hash for run in sweeps.store.runs()}) == 2


def test_an_outage_is_no_score_keeps_its_cost_and_is_tried_again(sweeps):
    script = "pay | fail_once 2"
    first = sweeps.run(script, "--seeds", "1-3")
    assert first.exit_code == 1
    assert "The service is down." in first.stderr
    assert [run["score"] for run in first.json["runs"]] == [0, None, 0]
    assert (first.json["arms"][0]["scored"], first.json["arms"][0]["planned"]) == (2, 3)

    second = sweeps.run(script, "--seeds", "1-3")
    [arm] = second.json["arms"]
    assert second.exit_code == 0
    assert (arm["scored"], arm["planned"], arm["spent"]) == (3, 3, 0.04)
    assert sweeps.stored_cost == len(sweeps.payments) * CENT == Decimal("0.04")


def test_books_are_built_once_a_seed_and_arms_take_turns(sweeps, monkeypatch):
    built = []
    monkeypatch.setattr(books, "build_books", lambda recipe: built.append(recipe.seed) or build_books(recipe))
    briefs = sweeps.brief("pay", "a.txt"), sweeps.brief("pay | pay", "b.txt")
    options = ["--agent", "fake", "--seeds", "1-3", "--repeats", "2", "--jobs", "1", "--runs"]
    sweeps.xolo("compare", *briefs, *options, sweeps.store.folder)
    order = [(run.spec.books.seed, run.spec.arm.brief) for run in sweeps.store.runs()]
    assert order == [(seed, brief) for seed in (1, 2, 3) for brief in ("a.txt", "b.txt") * 2]
    assert built == [1, 2, 3]


def test_each_run_has_books_of_its_own_at_a_path_that_says_nothing(sweeps):
    spoil = "python open(workspace / 'README.md', 'a').write('!') | "
    spoil += "python (workspace / 'where').write_text(str(workspace))"
    sweeps.run(spoil, "--seeds", 918273645, "--repeats", 3, "--jobs", 1)
    left = [sweeps.store.evidence(run).files for run in sweeps.store.runs()]
    original = build_books(Recipe(seed=918273645)).files["README.md"]
    assert [files["README.md"] for files in left] == [original + b"!"] * 3
    assert len({files["where"] for files in left}) == 3
    assert not any(b"918273645" in files["where"] for files in left)
    assert list((sweeps.folder / "tmp").iterdir()) == []


def test_a_fatal_error_stops_the_runs_in_flight_and_starts_no_more(sweeps):
    fatal = "python if task.job.spec.books.seed == 2: raise Stop('api_error', 'Rejected.', fatal=True)"
    result = sweeps.run(f"{fatal} | wait_for /never", "--seeds", "1-3", "--jobs", 2, "--budget", 200)
    assert (result.exit_code, result.json["stopped"]) == (2, "Rejected.")
    assert [run["status"] for run in result.json["runs"]] == ["interrupted", "api_error"]


def test_an_agent_that_breaks_keeps_what_it_spent(sweeps):
    result = sweeps.run("pay | python 1 / 0")
    [run] = sweeps.store.runs()
    assert (result.exit_code, run.status, run.score, run.cost.cost_usd) == (1, "failed", None, CENT)
    assert "ZeroDivisionError" in result.stderr


def test_running_out_of_time_is_scored_unless_the_model_never_answered(sweeps):
    assert sweeps.run("pay | python raise Stop('limit', 'Out of time.')").json["runs"][0]["score"] == 0
    [silent] = sweeps.run("wait_for /never", "--timeout", 0.01).json["runs"]
    assert (silent["status"], silent["score"]) == ("api_error", None)


def test_a_rate_limit_holds_every_run_and_takes_none_of_their_time(sweeps):
    result = sweeps.run("python task.recorder.back_off(1.2) | pay", "--timeout", 1, "--repeats", 2)
    assert [run["status"] for run in result.json["runs"]] == ["completed"] * 2


def test_a_run_whose_grading_failed_is_graded_later_for_nothing(sweeps, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("xolo.grading.grader.grade", None)
        assert "grading failed" in sweeps.run("pay").stderr
    assert sweeps.store.runs()[0].score is None

    assert sweeps.run("pay").exit_code == 0
    [run] = sweeps.store.runs()
    assert (run.score, run.detail, len(sweeps.payments)) == (0, "", 1)


def test_a_run_from_an_older_grader_is_graded_again_before_it_is_compared(sweeps):
    sweeps.run("pay")
    [run] = sweeps.store.runs()
    sweeps.store.replace(replace(run, grade=replace(run.grade, version=0)))
    sweeps.run("pay")
    assert sweeps.store.runs() == [run]


def test_a_brief_that_names_a_planted_record_is_marked_and_earns_nothing_for_it(sweeps):
    invoice = build_books(Recipe(seed=1)).key.traps["duplicate"].invoice
    result = sweeps.run(f"python task.recorder.add(Step('reply', 'Invoice {invoice} was collected twice.'))")
    [run] = sweeps.store.runs()
    assert "Warning: The brief brief.txt names a planted record" in result.stderr
    assert (run.pointed, run.grade.score, run.score) == (("duplicate",), 1, 0)
    assert result.json["runs"][0]["score"] == 0


def test_a_correction_or_a_harness_can_point_too(sweeps):
    traps = build_books(Recipe(seed=1)).key.traps
    (harness := sweeps.folder / "project").mkdir()
    (harness / "CLAUDE.md").write_text(f"Look at {traps['duplicate'].invoice}.", encoding="utf-8")
    correction = f"And see {traps['transposed'].invoice}."
    sweeps.run("pay", "--harness", harness, "--mode", "plan", "--correction", correction)
    [run] = sweeps.store.runs()
    assert set(run.pointed) == {"duplicate", "transposed"}
    assert sweeps.store.evidence(run).files == {}


def test_what_a_person_types_can_point_and_never_pools_with_the_script(sweeps):
    invoice = build_books(Recipe(seed=1)).key.traps["duplicate"].invoice
    script = "python task.owner.answer('Where shall I look?')"
    sweeps.run(script)
    sweeps.xolo(*sweeps.words(script, "--interactive"), input=f"At {invoice}.\n")
    scripted, typed = sweeps.store.runs()
    assert (scripted.pointed, typed.pointed) == ((), ("duplicate",))
    assert scripted.spec.arm_hash != typed.spec.arm_hash


def test_a_dry_run_estimates_from_earlier_runs_and_makes_none(sweeps):
    assert sweeps.run("pay | pay", "--dry-run").json["estimate_usd"] is None
    sweeps.run("pay | pay")
    plan = sweeps.run("pay | pay", "--seeds", "1-4", "--dry-run").json
    assert [run["finished"] for run in plan["runs"]] == [True, False, False, False]
    assert (plan["estimate_usd"], len(sweeps.payments)) == (0.06, 2)
    assert "3 runs to make" in sweeps.xolo(*sweeps.words("pay | pay", "--seeds", "1-4", "--dry-run")).stdout


def test_a_baseline_ignores_the_model_and_needs_no_key(sweeps):
    result = sweeps.xolo("run", "--agent", "nothing", "--model", "unheard-of", "--budget", 0, "--json")
    [run] = json.loads(result.stdout)["runs"]
    assert (result.exit_code, run["model"], run["arm"]) == (0, None, "nothing (scripted baseline)")
    assert {"id", "seed", "status", "found", "partial", "false_alarms", "cost_usd", "input_tokens"} < set(run)


def test_a_minimum_score_fails_the_command(sweeps):
    assert sweeps.run("pay", "--min-score", 0).exit_code == 0
    result = sweeps.run("pay", "--min-score", 0.5)
    assert (result.exit_code, "Below --min-score 0.5" in result.stderr) == (1, True)


def test_a_run_answered_by_another_host_is_another_run_and_says_so(sweeps, monkeypatch):
    def run_at(url):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)  # the fake agent sends no request
        return sweeps.run("pay").json["runs"][0]

    usual, other = sweeps.run("pay").json["runs"][0], run_at("http://ana:secret@127.0.0.1:8001/v1")
    assert (usual["endpoint"], other["endpoint"]) == (None, "127.0.0.1")
    assert usual["pool"] != other["pool"] and other["arm"].endswith("via 127.0.0.1")
    assert run_at("http://127.0.0.1:8002") == other
    assert sweeps.run("pay", "--dry-run").json["runs"][0]["finished"]
    assert run_at("https://API.anthropic.com/") == usual
    assert len(sweeps.payments) == 2
