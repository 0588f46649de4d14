import random

import pytest

from xolo.reporting.statistics.inference import holm, t_interval, t_quantile, wilson


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706205), (2, 4.302653), (3, 3.182446), (9, 2.262157), (30, 2.042272), (1000, 1.962339)],
)
def test_t_quantiles_are_those_of_the_tables(freedom, tabled):
    assert t_quantile(freedom) == pytest.approx(tabled, abs=1e-6)


@pytest.mark.parametrize("pairs", [3, 6, 20])
def test_a_t_interval_covers_the_truth_95_times_in_100(pairs):
    dice = random.Random(pairs)
    intervals = [t_interval([dice.gauss(1, 1.9) for _ in range(pairs)]) for _ in range(3000)]
    assert sum(each.low <= 1 <= each.high for each in intervals) / 3000 == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize("values", [[], [4], [2, 2, 2], [7 - 20 / 3, 1 / 3]])
def test_equal_values_have_no_interval(values):
    assert t_interval(values) is None


def test_three_of_three_is_at_least_44_percent():
    interval = wilson(1, 3)
    assert (interval.low, interval.high) == pytest.approx((0.4385, 1), abs=1e-4)


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
