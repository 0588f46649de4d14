import json
import math

import pytest

import xolo
from tests.runs.fake_agent import CENT
from xolo.pricing.prices import dearest_rates, prices_file


def test_the_default_budget_is_shown_at_the_start(sweeps):
    assert "The budget is $10" in sweeps.run("pay").stderr


def test_a_run_that_would_not_fit_is_not_started(sweeps):
    result = sweeps.run("pay | pay | pay", "--repeats", 20, "--budget", "0.10", "--jobs", 8)
    assert [run["status"] for run in result.json["runs"]] == ["completed"] * 3
    assert (result.exit_code, result.json["spent_usd"]) == (1, 0.09)
    assert (result.json["arms"][0]["scored"], result.json["arms"][0]["planned"]) == (3, 20)
    assert "budget of $0.10" in result.stderr


def test_a_run_cut_by_the_budget_has_no_score_and_is_made_again(sweeps):
    result = sweeps.run("pay | pay | pay", "--budget", "0.015")
    [cut] = result.json["runs"]
    assert (result.exit_code, cut["status"], cut["score"], cut["cost_usd"]) == (1, "interrupted", None, 0.02)
    assert sweeps.run("pay | pay | pay").json["runs"][0]["status"] == "completed"


def paying(cents):
    return " | ".join(["pay | sleep 0.002"] * cents)


def paying_by_repeat(*cents):
    """A script whose first repeat costs the first of these amounts, and so on."""
    turn = "FakeAgent().pay(task, ''); time.sleep(0.002)"
    return (
        "python from tests.runs.fake_agent import FakeAgent; import time; "
        f"exec({turn + chr(10)!r} * {cents}[task.job.spec.repeat - 1])"
    )


def compare(sweeps, first, second, *options):
    briefs = sweeps.brief(paying(first), "a.txt"), sweeps.brief(paying(second) + " | use_tool", "b.txt")
    words = ["--agent", "fake", "--repeats", 2, "--seeds", 1, "--runs", sweeps.store.folder, "--json"]
    return json.loads(sweeps.xolo("compare", *briefs, *words, *options).stdout)


@pytest.mark.parametrize(
    ("first", "second", "budget", "scored", "spent"),
    [(30, 30, 1, 3, 0.9), (30, 30, 0.4, 1, 0.3), (30, 30, 1.2, 4, 1.2), (3, 60, 1, 3, 0.66)],
)
def test_a_budget_buys_finished_runs(sweeps, first, second, budget, scored, spent):
    result = compare(sweeps, first, second, "--budget", budget)
    assert [run["status"] for run in result["runs"]] == ["completed"] * scored
    assert result["spent_usd"] == spent


def test_a_retry_does_not_spend_again_what_was_too_little(sweeps):
    assert compare(sweeps, 30, 30, "--budget", 0.2)["spent_usd"] == 0.2
    again = compare(sweeps, 30, 30, "--budget", 0.2)
    assert (again["spent_usd"], "more than the $0.20" in again["stopped"]) == (0, True)
    assert again["stopped"] in compare(sweeps, 30, 30, "--budget", 0.2, "--dry-run")["notes"][-1]
    assert compare(sweeps, 30, 30, "--budget", 0.3)["scored"] == 1


@pytest.mark.parametrize("mistyped", [False, True])
def test_a_run_cut_short_at_a_wrong_price_is_tried_again_at_the_right_one(sweeps, mistyped):
    def set_price(output):
        prices_file().parent.mkdir(parents=True, exist_ok=True)
        rates = f"input = 1\noutput = {output}\ncache_read = 1\ncache_write_5m = 1"
        prices_file().write_text(f'["mystery-1"]\n{rates}', encoding="utf-8")

    if mistyped:
        set_price(1000)
    script = " | ".join(["pay mystery-1"] * 150)
    assert sweeps.run(script, "--model", "mystery-1").json["scored"] == 0
    set_price(10)
    assert sweeps.run(script, "--model", "mystery-1").json["scored"] == 1


def test_one_dear_run_is_not_cut_short_on_every_retry(sweeps):
    results = [sweeps.run(paying_by_repeat(1, 50), "--repeats", 2, "--budget", 0.2) for _ in range(3)]
    assert [result.json["spent_usd"] for result in results] == [0.2, 0.2, 0]


def test_when_runs_cost_more_than_expected_the_oldest_finish_first(sweeps):
    script = paying_by_repeat(1, 45, 45, 45, 45)
    sweeps.run(script)  # so that the other four are expected to be cheap
    result = sweeps.run(script, "--repeats", 5, "--budget", 1)
    assert [run["status"] for run in result.json["runs"]][:2] == ["completed"] * 2
    assert len(sweeps.payments) * CENT == sweeps.stored_cost <= 1 + 5 * CENT


def test_an_edited_brief_shows_its_cost_before_its_runs_fan_out(sweeps):
    sweeps.run("pay")
    result = sweeps.run(paying(30), "--repeats", 4, "--budget", 0.7)
    assert (result.json["scored"], result.json["spent_usd"]) == (2, 0.6)


@pytest.mark.parametrize(("alone", "options"), [(1, []), (0, ["--max-cost", 2]), (0, ["--budget", 200])])
def test_runs_go_side_by_side_once_the_budget_is_known_to_hold_them(sweeps, alone, options):
    (begun := sweeps.folder / "begun").mkdir()
    meet = " | ".join(f"wait_for {begun}/{repeat}" for repeat in range(alone + 1, alone + 5))
    script = (
        f"pay | python open(f'{begun}/{{task.job.spec.repeat}}', 'w') | "
        f"python if task.job.spec.repeat <= {alone}: raise Stop('limit', '') | {meet}"
    )
    result = sweeps.run(script, "--repeats", alone + 4, "--timeout", 30, *options)
    assert [run["status"] for run in result.json["runs"]] == ["limit"] * alone + ["completed"] * 4


def test_max_cost_ends_a_run_as_a_limit_even_if_the_budget_ends_with_it(sweeps):
    result = sweeps.run(paying(9), "--max-cost", "$0.03", "--budget", 0.03)
    [run] = result.json["runs"]
    assert (result.exit_code, run["status"], run["score"], run["cost_usd"]) == (0, "limit", 0, 0.03)
    assert run["arm"].endswith("up to $0.03")


def test_the_response_that_passes_max_cost_does_not_cut_another_run_short(sweeps):
    result = sweeps.run(paying(9), "--repeats", 4, "--max-cost", 0.041, "--budget", 0.164)
    assert [run["status"] for run in result.json["runs"]] == ["limit"] * 3


def test_max_cost_is_part_of_the_arm_however_it_is_given(sweeps):
    [capped], [free] = (sweeps.run("pay", *cap).json["runs"] for cap in (["--max-cost", "0.50"], []))
    assert capped["id"] != free["id"]
    assert b"max_cost" not in (sweeps.store.folder / free["id"] / "run.json").read_bytes()

    arm = xolo.Arm(agent="fake", brief=str(sweeps.brief("pay")))
    assert xolo.run(arm, max_cost=0.5, store=sweeps.store.folder)[0].id == capped["id"]
    experiment = sweeps.folder / "caps.toml"
    experiment.write_text(
        'agent = "fake"\nbrief = "brief.txt"\nseeds = 1\n[[arms]]\n[[arms]]\nmax_cost = 0.5', encoding="utf-8"
    )
    assert sweeps.xolo("compare", experiment, "--runs", sweeps.store.folder).exit_code == 0
    assert len(sweeps.payments) == 2


def test_max_cost_used_up_by_cut_streams_is_no_score(sweeps):
    cut = "python from xolo.model.transcript import Usage; "
    cut += "task.recorder.charge(Usage(model='claude-sonnet-5-6', output=5000, cut=True))"
    [run] = sweeps.run(f"pay | {cut} | pay", "--max-cost", 0.03).json["runs"]
    assert (run["status"], run["score"]) == ("interrupted", None)


@pytest.mark.parametrize("options", [[0], [-1], ["nan"], ["cheap"], [1, "--model", "mystery-1"]])
def test_a_max_cost_that_cannot_be_kept_is_refused(sweeps, options):
    assert (sweeps.run("pay", "--max-cost", *options).exit_code, sweeps.payments) == (2, [])


def test_a_model_with_no_price_is_refused_under_a_chosen_budget(sweeps):
    for options in ([], ["--dry-run"]):
        result = sweeps.run("pay", "--model", "mystery-1", "--budget", 10, *options)
        assert (result.exit_code, sweeps.payments) == (2, [])
        assert "prices.toml" in result.stderr and '["mystery-1"]' in result.stderr


@pytest.mark.parametrize("options", [["--model", "mystery-1"], [], ["--budget", 5]])
def test_responses_with_no_price_are_scored_with_their_cost_unknown(sweeps, options):
    result = sweeps.run("pay mystery-1 | pay mystery-1", "--repeats", 2, *options)
    assert (result.exit_code, result.json["spent_usd"]) == (0, None)
    assert [(run["score"], run["cost_usd"]) for run in result.json["runs"]] == [(0, None)] * 2
    assert result.stderr.count("dearest known rates") == 1


def test_a_model_with_no_price_does_not_get_round_the_default_budget(sweeps):
    result = sweeps.run(" | ".join(["pay mystery-1"] * 400), "--model", "mystery-1")
    assert (result.exit_code, result.json["runs"][0]["status"]) == (1, "interrupted")
    assert dearest_rates().output >= 75
    assert len(sweeps.payments) == math.ceil(10 / (dearest_rates().output / 1000))
    assert result.stderr.index("dearest known rates") < result.stderr.index("Runs to pay for")


def test_a_price_without_the_cache_runs_and_says_what_it_lacks(sweeps):
    prices_file().parent.mkdir(parents=True, exist_ok=True)
    prices_file().write_text('["mystery-1"]\ninput = 1\noutput = 2\n', encoding="utf-8")
    refused = sweeps.run("pay mystery-1", "--model", "mystery-1", "--budget", 1)
    assert "no price for its cache" in refused.stderr and "cache_write_5m" in refused.stderr
    assert sweeps.run("pay mystery-1", "--model", "mystery-1").json["spent_usd"] == 0.002
