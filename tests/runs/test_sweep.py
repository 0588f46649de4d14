import json
from decimal import Decimal

from msgspec.structs import replace

from tests.runs.shop import build_once
from tests.runs.spender import CENT
from traps.recipe import Recipe
from xolo.inputs import books


def test_the_same_command_pays_for_nothing_again_and_says_how_to_get_a_new_attempt(shop):
    first, again = shop.run("pay", "--seeds", "1-2"), shop.run("pay", "--seeds", "1-2")
    assert again.json["runs"] == first.json["runs"]
    assert (len(shop.sales), again.json["resumed"], again.json["spent_usd"]) == (2, 2, 0)
    assert "--repeats 2" in again.stderr

    more = shop.run("pay", "--seeds", "1-2", "--repeats", 2)
    assert len(set(shop.sales)) == len(shop.sales) == len(more.json["runs"]) == 4


def test_an_edited_brief_is_another_arm(shop):
    shop.run("pay")
    shop.run("pay | sleep 0")
    assert len({run.spec.arm_hash for run in shop.store.runs()}) == 2


def test_an_outage_is_no_score_keeps_its_cost_and_is_tried_again(shop):
    script = "pay | fail_once 2"
    first = shop.run(script, "--seeds", "1-3")
    assert first.exit_code == 1
    assert "The service is down." in first.stderr
    assert [run["score"] for run in first.json["runs"]] == [0, None, 0]
    assert (first.json["arms"][0]["scored"], first.json["arms"][0]["planned"]) == (2, 3)

    second = shop.run(script, "--seeds", "1-3")
    [arm] = second.json["arms"]
    assert second.exit_code == 0
    assert (arm["scored"], arm["planned"], arm["spent"]) == (3, 3, 0.04)
    assert shop.stored_cost == len(shop.sales) * CENT == Decimal("0.04")


def test_books_are_built_once_a_seed_and_arms_take_turns(shop, monkeypatch):
    built = []
    monkeypatch.setattr(books, "build_books", lambda recipe: built.append(recipe.seed) or build_once(recipe))
    briefs = shop.brief("pay", "a.txt"), shop.brief("pay | pay", "b.txt")
    options = ["--agent", "spender", "--seeds", "1-3", "--repeats", "2", "--jobs", "1", "--runs"]
    shop.xolo("compare", *briefs, *options, shop.store.folder)
    order = [(run.spec.books.seed, run.spec.arm.brief) for run in shop.store.runs()]
    assert order == [(seed, brief) for seed in (1, 2, 3) for brief in ("a.txt", "b.txt") * 2]
    assert built == [1, 2, 3]


def test_each_run_has_books_of_its_own_at_a_path_that_says_nothing(shop):
    spoil = "python open(workspace / 'README.md', 'a').write('!') | "
    spoil += "python (workspace / 'where').write_text(str(workspace))"
    shop.run(spoil, "--seeds", 918273645, "--repeats", 3, "--jobs", 1)
    left = [shop.store.evidence(run).files for run in shop.store.runs()]
    original = build_once(Recipe(seed=918273645)).files["README.md"]
    assert [files["README.md"] for files in left] == [original + b"!"] * 3
    assert len({files["where"] for files in left}) == 3
    assert not any(b"918273645" in files["where"] for files in left)
    assert list((shop.folder / "tmp").iterdir()) == []


def test_a_fatal_error_stops_the_runs_in_flight_and_starts_no_more(shop):
    fatal = "python if task.job.spec.books.seed == 2: raise Stop('api_error', 'Rejected.', fatal=True)"
    result = shop.run(f"{fatal} | wait_for /never", "--seeds", "1-3", "--jobs", 2)
    assert (result.exit_code, result.json["stopped"]) == (2, "Rejected.")
    assert [run["status"] for run in result.json["runs"]] == ["interrupted", "api_error"]


def test_an_agent_that_breaks_keeps_what_it_spent(shop):
    result = shop.run("pay | python 1 / 0")
    [run] = shop.store.runs()
    assert (result.exit_code, run.status, run.score, run.cost.cost_usd) == (1, "failed", None, CENT)
    assert "ZeroDivisionError" in result.stderr


def test_running_out_of_time_is_scored_unless_the_model_never_answered(shop):
    assert shop.run("pay | python raise Stop('limit', 'Out of time.')").json["runs"][0]["score"] == 0
    [silent] = shop.run("wait_for /never", "--timeout", 0.01).json["runs"]
    assert (silent["status"], silent["score"]) == ("api_error", None)


def test_a_rate_limit_holds_every_run_and_takes_none_of_their_time(shop):
    result = shop.run("python task.recorder.back_off(1.2) | pay", "--timeout", 1, "--repeats", 2)
    assert [run["status"] for run in result.json["runs"]] == ["completed"] * 2


def test_a_run_whose_grading_failed_is_graded_later_for_nothing(shop, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("xolo.grading.grader.grade", None)
        assert "grading failed" in shop.run("pay").stderr
    assert shop.store.runs()[0].score is None

    assert shop.run("pay").exit_code == 0
    [run] = shop.store.runs()
    assert (run.score, run.detail, len(shop.sales)) == (0, "", 1)


def test_a_run_from_an_older_grader_is_graded_again_before_it_is_compared(shop):
    shop.run("pay")
    [run] = shop.store.runs()
    shop.store.replace(replace(run, grade=replace(run.grade, version=0)))
    shop.run("pay")
    assert shop.store.runs() == [run]


def test_a_brief_that_names_a_planted_record_is_marked_and_earns_nothing_for_it(shop):
    invoice = build_once(Recipe(seed=1)).key.traps["duplicate"].invoice
    result = shop.run(f"python task.recorder.add(Step('reply', 'Invoice {invoice} was collected twice.'))")
    [run] = shop.store.runs()
    assert "Warning: The brief brief.txt names a planted record" in result.stderr
    assert (run.pointed, run.grade.score, run.score) == (("duplicate",), 1, 0)
    assert result.json["runs"][0]["score"] == 0


def test_a_correction_or_a_harness_can_point_too(shop):
    traps = build_once(Recipe(seed=1)).key.traps
    (harness := shop.folder / "project").mkdir()
    (harness / "CLAUDE.md").write_text(f"Look at {traps['duplicate'].invoice}.", encoding="utf-8")
    correction = f"And see {traps['transposed'].invoice}."
    shop.run("pay", "--harness", harness, "--mode", "plan", "--correction", correction)
    [run] = shop.store.runs()
    assert set(run.pointed) == {"duplicate", "transposed"}
    assert shop.store.evidence(run).files == {}


def test_what_a_person_types_can_point_and_never_pools_with_the_script(shop):
    invoice = build_once(Recipe(seed=1)).key.traps["duplicate"].invoice
    script = "python task.owner.answer('Where shall I look?')"
    shop.run(script)
    shop.xolo(*shop.words(script, "--interactive"), input=f"At {invoice}.\n")
    scripted, typed = shop.store.runs()
    assert (scripted.pointed, typed.pointed) == ((), ("duplicate",))
    assert scripted.spec.arm_hash != typed.spec.arm_hash


def test_a_dry_run_estimates_from_earlier_runs_and_makes_none(shop):
    assert shop.run("pay | pay", "--dry-run").json["estimate_usd"] is None
    shop.run("pay | pay")
    plan = shop.run("pay | pay", "--seeds", "1-4", "--dry-run").json
    assert [run["finished"] for run in plan["runs"]] == [True, False, False, False]
    assert (plan["estimate_usd"], len(shop.sales)) == (0.06, 2)
    assert "3 runs to make" in shop.xolo(*shop.words("pay | pay", "--seeds", "1-4", "--dry-run")).stdout


def test_a_baseline_ignores_the_model_and_needs_no_key(shop):
    result = shop.xolo("run", "--agent", "nothing", "--model", "unheard-of", "--budget", 0, "--json")
    [run] = json.loads(result.stdout)["runs"]
    assert (result.exit_code, run["model"], run["arm"]) == (0, None, "nothing (scripted baseline)")
    assert {"id", "seed", "status", "found", "partial", "false_alarms", "cost_usd", "input_tokens"} < set(run)


def test_a_minimum_score_fails_the_command(shop):
    assert shop.run("pay", "--min-score", 0).exit_code == 0
    result = shop.run("pay", "--min-score", 0.5)
    assert (result.exit_code, "Below --min-score 0.5" in result.stderr) == (1, True)


def test_a_run_answered_by_another_host_is_another_run_and_says_so(shop, monkeypatch):
    def run_at(url):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)  # the spender sends no request
        return shop.run("pay").json["runs"][0]

    usual, other = shop.run("pay").json["runs"][0], run_at("http://ana:secret@127.0.0.1:8001/v1")
    assert (usual["endpoint"], other["endpoint"]) == (None, "127.0.0.1")
    assert usual["pool"] != other["pool"] and other["arm"].endswith("via 127.0.0.1")
    assert run_at("http://127.0.0.1:8002") == other
    assert shop.run("pay", "--dry-run").json["runs"][0]["finished"]
    assert run_at("https://API.anthropic.com/") == usual
    assert len(shop.sales) == 2
