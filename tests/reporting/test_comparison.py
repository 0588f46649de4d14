import random
from decimal import Decimal
from functools import cache

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

from tests.reporting.made import ALL, arm_of, made
from traps.catalogue import TRAPS
from xolo.reporting.comparison import compare_arms, fewest_more_seeds
from xolo.reporting.exports.pull_request import comparison_markdown
from xolo.reporting.terminal.layout import render
from xolo.reporting.terminal.tables import comparison_screen

VARIED = [3, 5, 2, 4, 6, 3, 4, 5, 2, 4]
SCRIPT = {"agent": "auditor", "model": None}


def against(reference, scores, **options):
    return compare_arms({"A": arm_of(reference), "B": arm_of(scores, "b", **options)}).differences[0]


def test_a_steady_gain_is_better():
    difference = against(VARIED, [5, 6, 4, 4, 7, 5, 6, 7, 3, 6], cost="0.25")
    assert (difference.conclusion, difference.score, difference.cost) == ("better", 1.5, Decimal("0.15"))
    assert (difference.wins, difference.ties, difference.losses) == (9, 1, 0)
    assert 0 < difference.interval.low < 1.5 < difference.interval.high < 3
    assert difference.sentence == "B is better than A, by 1.5 traps a run."


def test_a_steady_loss_is_worse_and_its_range_claims_no_certainty():
    difference = against(VARIED, [score - 1 for score in VARIED])
    assert difference.conclusion == "worse"
    assert (difference.interval.low, difference.interval.high) == pytest.approx((-1.48, -0.52), abs=0.01)


def test_arms_are_paired_by_seed_whatever_their_order_and_gaps():
    second = arm_of([None, *VARIED[1:]], "b")[::-1]
    (difference,) = compare_arms({"A": arm_of([*VARIED[:-1], None]), "B": second}).differences
    assert (difference.pairs, difference.ties, difference.score) == (8, 8, 0)


def test_the_same_seed_of_other_books_is_no_pair():
    assert against(VARIED, VARIED, books={"level": "hard"}).conclusion == "unpaired"


def test_repeats_are_no_substitute_for_seeds():
    arms = {
        label: [made(score, seed, repeat=n) for seed in (1, 2, 3) for n in range(20)]
        for label, score in (("A", 0), ("B", ALL))
    }
    (difference,) = compare_arms(arms).differences
    assert (difference.conclusion, difference.pairs, difference.more_seeds) == ("too_few", 3, 3)
    assert difference.sentence == "Too few runs to tell B from A: try about 3 more seeds."


def test_ties_mean_the_same_only_when_there_are_as_many_as_were_asked_for():
    few = against([ALL] * 3, [ALL] * 3)
    assert (few.conclusion, few.more_seeds) == ("too_few", 7)
    assert against([ALL] * 9, [ALL] * 9).conclusion == "too_few"
    assert against([ALL] * 10, [ALL] * 10).conclusion == "same"


def test_testing_several_arms_takes_more_evidence():
    arms = {"A": arm_of([1] * 6), "B": arm_of([6] * 6, "b")}
    assert compare_arms(arms).differences[0].conclusion == "better"
    first, second = compare_arms({**arms, "C": arm_of([1] * 6, "c")}).differences
    assert (first.conclusion, first.more_seeds, second.reference) == ("too_few", 1, "A")


@pytest.mark.parametrize(
    ("scores", "cost", "recommended"),
    [
        (VARIED, "0.01", "B"),
        (VARIED, "0.90", "A"),
        (VARIED, "0.10", None),
        (VARIED, None, None),
        (VARIED[:5], "0.01", None),
        ([5, 3, 4, 2, 4, 5, 6, 3, 4, 2], "0.01", None),  # the same mean, but too noisy to rule out a loss
        ([score + 1 for score in VARIED], "0.90", None),
    ],
)
def test_a_cheaper_arm_is_recommended_only_if_a_loss_is_ruled_out(scores, cost, recommended):
    assert against(VARIED, scores, cost=cost).recommended == recommended


def test_false_alarms_are_not_hidden_in_a_verdict():
    difference = against(VARIED, VARIED, cost="0.01", alarms=3)
    assert "3.0 more false alarms" in difference.sentence
    assert "3.0 more false alarms" in difference.advice


def test_a_script_is_labelled_and_never_recommended():
    free = [made(ALL, seed, cost="0", arm=SCRIPT) for seed in range(1, 11)]
    (difference,) = compare_arms({"A": arm_of(VARIED), "B": free}).differences
    assert difference.sentence.startswith("B (scripted baseline) is better")
    assert difference.recommended is None


def test_clean_books_are_not_called_the_same():
    arms = {label: arm_of([0] * 10, label, books={"traps": ()}) for label in "AB"}
    assert compare_arms(arms).differences[0].conclusion == "no_traps"


def test_the_text_says_everything_in_80_columns(terminal):
    arms = {
        "A": arm_of([*VARIED[:8], None, None]),
        "a long name " * 9: arm_of([ALL] * 10, "b", cost=None),
        "C": [],
    }
    text = click.unstyle(render(comparison_screen(compare_arms(arms, planned=10))))
    assert max(map(len, text.splitlines())) <= 80
    for said in ("8 of 10", "0 of 10", "unknown", "won 8, tied 0, lost 0", "100% (72–100)", "2 API error"):
        assert said in text


@cache
def _run(score, seed, cost):
    return made(score, seed, cost=cost)


scores = st.lists(st.integers(ALL - 3, ALL), min_size=14, max_size=14)


@settings(max_examples=150)
@given(st.lists(scores, min_size=2, max_size=4), st.integers(1, 14))
def test_the_range_and_the_stopping_rule_agree_with_the_verdict(by_arm, seeds):
    arms = {
        str(number): [_run(score, seed, "1") for seed, score in enumerate(each[:seeds])]
        for number, each in enumerate(by_arm)
    }
    differences = compare_arms(arms).differences
    for difference in differences:
        low, high = astuple(difference.interval) if difference.interval else (-ALL, ALL)
        within = "same" if -0.5 <= low <= high <= 0.5 else "too_few"
        assert difference.conclusion == ("better" if low > 0 else "worse" if high < 0 else within)
        assert low <= difference.score <= high
    assert (fewest_more_seeds(arms) == 0) == all(each.conclusion != "too_few" for each in differences)


def test_ten_ties_are_the_same_however_many_arms_there_are():
    differences = compare_arms({label: arm_of([ALL] * 10, label) for label in "ABCDEFGHIJ"}).differences
    assert {each.conclusion for each in differences} == {"same"}


def test_a_range_reaches_zero_until_the_correction_for_several_arms_is_met():
    arms = {"A": arm_of([1] * 6), "B": arm_of([6] * 6, "b"), "C": arm_of([1] * 6, "c")}
    assert compare_arms(arms).differences[0].interval.low == 0


def test_thousands_of_seeds_overflow_nothing():
    arms = {
        label: [_run(score, seed, "1") for seed in range(1500)] for label, score in (("A", 0), ("B", ALL))
    }
    assert compare_arms(arms).differences[0].conclusion == "better"


@pytest.mark.parametrize(("loss", "chance"), [(1, 0.6), (2, 0.3)])
def test_an_arm_that_loses_more_than_half_a_trap_is_seldom_recommended(loss, chance):
    rng, dear = random.Random(loss), [_run(ALL, seed, "1") for seed in range(10)]
    cheap = (
        [_run(ALL - loss * (rng.random() < chance), seed, "0.1") for seed in range(10)] for _ in range(500)
    )
    assert sum(bool(compare_arms({"A": dear, "B": arm}).differences[0].recommended) for arm in cheap) <= 25


LIST = {"told": tuple(TRAPS)}


@pytest.mark.parametrize(
    ("first", "second", "conclusion"),
    [
        ((3, {}), (ALL, LIST), "apart"),
        ((ALL, LIST), (3, {}), "apart"),
        ((ALL, {}), (ALL, LIST), "apart"),
        ((ALL, {}), (3, LIST), "worse"),
        ((3, LIST), (ALL, {}), "better"),
    ],
)
def test_the_list_never_wins_a_comparison_nor_a_recommendation(first, second, conclusion):
    arms = {
        "A": arm_of([first[0]] * 10, **first[1]),
        "B": arm_of([second[0]] * 10, "b", cost="0.01", **second[1]),
    }
    (difference,) = compare_arms(arms).differences
    assert (difference.conclusion, difference.recommended) == (conclusion, None)


def test_arms_that_were_given_the_list_have_their_own_table_and_compare_with_each_other():
    arms = {
        "one": arm_of([3] * 10, **LIST),
        "two": arm_of([ALL] * 10, "b", **LIST),
        "plain": arm_of([2] * 10, "c"),
    }
    comparison = compare_arms(arms)
    assert [each.sentence for each in comparison.differences] == [
        "two is better than one, by 4.0 traps a run. Both were given the list.",
        "plain is not ranked against one, because only one was given the list.",
    ]
    screen, summary = render(comparison_screen(comparison)), comparison_markdown(comparison, "", "")
    assert screen.index("plain") < screen.index(f"out of {ALL} (given the list)") < screen.index("two")
    assert summary.index("| plain") < summary.index("| arm, given the list") < summary.index("| two")


@pytest.mark.parametrize("doubt", ["stated", "lower_bound"])
def test_a_cost_that_was_not_measured_in_full_earns_no_recommendation(doubt):
    cheap = [
        replace(run, cost=replace(run.cost, **{doubt: True})) for run in arm_of(VARIED, "b", cost="0.01")
    ]
    assert compare_arms({"A": arm_of(VARIED), "B": cheap}).differences[0].recommended is None
