from decimal import Decimal

import pytest
from msgspec.structs import replace

from generator.errors import InputError
from tests.reporting.made import ALL, arm_of, made
from xolo.reporting.statistics.summary import seeds_of, summarise


def test_repeats_are_averaged_within_their_seed():
    summary = summarise("arm", [*(made(ALL, 1, repeat=n) for n in range(1, 10)), made(1, 2)])
    assert (summary.score, summary.seeds, summary.scored) == ((ALL + 1) / 2, 2, 10)
    assert summary.all_found.rate == summary.traps["scan"].rate == 0.5
    assert summary.traps["uncollected"].interval.low == pytest.approx(
        0.342, abs=0.001
    )  # from 2 seeds, not 10 runs


def test_an_outage_is_no_zero_and_what_it_spent_counts():
    summary = summarise("arm", arm_of([5] * 8 + [None] * 2))
    assert (summary.score, summary.scored, summary.planned) == (5, 8, 10)
    assert (summary.spent, summary.cost_per_run, summary.cost_per_trap) == (
        1,
        Decimal("0.125"),
        Decimal("0.025"),
    )


def test_an_attempt_that_the_budget_cut_short_was_spent_but_makes_no_run_dearer():
    runs = [replace(made(None, 1), status="interrupted"), made(5, 1)]
    summary, [seed] = summarise("arm", runs), seeds_of(runs).values()
    assert summary.cost_per_run == seed.cost == summary.spent / 2 == Decimal("0.1")


def test_a_run_that_was_redone_is_one_planned_run():
    summary = summarise("arm", [made(None, 1), made(None, 1), made(6, 1), made(None, 2), made(None, 2)])
    assert (summary.scored, summary.planned, summary.spent) == (1, 2, Decimal("0.5"))


def test_runs_that_never_started_are_still_planned():
    assert summarise("arm", arm_of([5]), planned=10).planned == 10


def test_an_arm_with_no_scored_run_has_no_score():
    summary = summarise("arm", arm_of([None]))
    assert (summary.score, summary.cost_per_run, summary.spent) == (None, None, Decimal("0.1"))


def test_one_unknown_price_makes_the_cost_unknown():
    summary = summarise("arm", [made(5, 1), made(None, 2, cost=None)])
    assert (summary.spent, summary.cost_per_run, summary.cost_per_trap) == (None, None, None)
    assert summary.unpriced == ("mystery-1",)


def test_a_pointed_trap_earns_neither_score_nor_pesos():
    summary = summarise("arm", [made(ALL, pointed=("scan",))])
    assert (summary.score, summary.pesos_surfaced, summary.all_found.rate, summary.pointed) == (
        ALL - 1,
        (ALL - 1) * 1000,
        0,
        1,
    )


def test_a_score_is_out_of_what_was_planted():
    summary = summarise("arm", [made(2, books={"traps": ("name", "scan")})])
    assert (summary.out_of, list(summary.traps), summary.all_found.rate) == (2, ["name", "scan"], 1)
    assert summarise("arm", [made(0, books={"traps": ()})]).all_found is None


@pytest.mark.parametrize("scores", [[4], [ALL] * 10, [ALL, ALL, ALL - 1]])
def test_no_interval_is_given_where_it_would_mislead(scores):
    assert summarise("arm", arm_of(scores)).interval is None


def test_an_interval_stays_on_the_scale():
    interval = summarise("arm", arm_of([1, 6])).interval
    assert (interval.low, interval.high) == (0, ALL)


def test_runs_of_different_arms_are_never_averaged():
    with pytest.raises(InputError, match="cannot be averaged"):
        summarise("arm", [made(1, 1), made(ALL, 2, brief_hash="edited")])
