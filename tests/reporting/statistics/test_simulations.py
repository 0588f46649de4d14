"""Short runs of the simulations in benchmarks/decisions.py."""

import random
from statistics import fmean

import pytest

from benchmarks import decisions
from xolo.reporting.statistics.attribution import effect, runs_to_name, traps_that_depend


def mean_of(simulate, argument, trials):
    dice = random.Random(1)
    return fmean(simulate(dice, argument) for _ in range(trials))


@pytest.mark.parametrize(("arms", "trials"), [(2, 200), (10, 40)])
def test_equal_arms_looked_at_after_every_seed_are_seldom_called_different(arms, trials):
    assert mean_of(decisions.ever_called_different, [0.71] * arms, trials) <= 0.05


def test_a_gap_of_two_traps_is_decided_in_ten_seeds():
    assert mean_of(decisions.seeds_to_decide, [0.57, 0.86], 500) <= 10


def test_the_range_holds_the_true_gap_where_the_comparison_stops():
    assert mean_of(decisions.range_misses, [0.57, 0.86], 200) <= 0.05


def test_the_range_misses_a_lopsided_gap_no_more_often_than_the_manual_says():
    assert mean_of(decisions.lopsided_range_ever_misses, (2, 0.3), 200) <= 0.12


def test_two_parts_of_ten_are_named_within_fifty_runs():
    assert mean_of(decisions.names_both, 50, 100) >= 0.9


def test_idle_parts_are_seldom_named():
    assert mean_of(decisions.names_an_idle_part, [25, 50], 60) <= 0.05


def test_a_part_that_hides_a_trap_is_named_too():
    kept = [True, False] * 10
    found = {"scan": [not each for each in kept], "name": [True] * 20}
    assert traps_that_depend(kept, found, parts=5) == ["scan"]


def test_the_forecast_of_runs_is_what_the_test_then_takes():
    runs = runs_to_name(parts=10, traps=1, with_it=1, without=0)
    kept = ([True, False] * runs)[:runs]
    assert traps_that_depend(kept, {"scan": kept}, 10)
    assert not traps_that_depend(kept[1:], {"scan": kept[1:]}, 10)


def test_a_part_is_not_credited_with_the_work_of_one_that_was_kept_with_it():
    useful, idle = [True] * 4 + [False] * 4, [True] * 3 + [False] * 4 + [True]
    scores = [5 + was for was in useful]
    assert effect(idle, scores, []).size == pytest.approx(0.5)
    assert effect(idle, scores, [useful]).size == pytest.approx(0)
    assert effect(useful, scores, [useful]) is None
