import random
from decimal import Decimal
from functools import cache

import click
import pytest

from tests.reporting.made import ALL, arm_of, made
from xolo.reporting.comparison import compare_arms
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
    assert (difference.interval.low, difference.interval.high) == pytest.approx((0.994, 2.006), abs=0.001)
    assert difference.sentence == "B is better than A, by 1.5 traps a run."


def test_a_steady_loss_is_worse_and_equal_differences_have_no_interval():
    difference = against(VARIED, [score - 1 for score in VARIED])
    assert (difference.conclusion, difference.interval) == ("worse", None)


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


def _simulated(rng, seeds, arms, skill):
    """Books differ in difficulty, and every arm has the same skill."""
    chances = [min(1, rng.gauss(skill, 0.15)) for _ in range(seeds)]
    return {
        str(arm): [
            _run(sum(rng.random() < p for _ in range(ALL)), seed, "1") for seed, p in enumerate(chances)
        ]
        for arm in range(arms)
    }


@pytest.mark.parametrize(("seeds", "arms", "skill"), [(6, 2, 0.5), (10, 2, 0.9), (20, 2, 0.5), (10, 5, 0.7)])
def test_equal_arms_are_called_different_at_most_one_time_in_twenty(seeds, arms, skill):
    rng = random.Random(seeds * arms)
    experiments = [compare_arms(_simulated(rng, seeds, arms, skill)).differences for _ in range(1000)]
    wrong = sum(any(each.conclusion in ("better", "worse") for each in said) for said in experiments)
    assert wrong <= 50


@pytest.mark.parametrize(("loss", "chance"), [(1, 0.6), (2, 0.3)])
def test_an_arm_that_loses_more_than_half_a_trap_is_seldom_recommended(loss, chance):
    rng, dear = random.Random(loss), [_run(ALL, seed, "1") for seed in range(10)]
    cheap = (
        [_run(ALL - loss * (rng.random() < chance), seed, "0.1") for seed in range(10)] for _ in range(500)
    )
    assert sum(bool(compare_arms({"A": dear, "B": arm}).differences[0].recommended) for arm in cheap) <= 25
