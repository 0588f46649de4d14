import math
from decimal import Decimal

import pytest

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


def test_runs_in_flight_overshoot_by_at_most_one_response_each(sweeps):
    sweeps.run("pay")  # so that the runs below are expected to be cheap, and all start
    result = sweeps.run(
        " | ".join(["pay | sleep 0.005"] * 100), "--repeats", 4, "--jobs", 4, "--budget", "0.5"
    )
    spent = (len(sweeps.payments) - 1) * CENT
    assert Decimal("0.5") <= spent <= Decimal("0.5") + 4 * CENT
    assert {run["status"] for run in result.json["runs"]} == {"interrupted"}
    assert sweeps.stored_cost == len(sweeps.payments) * CENT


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
