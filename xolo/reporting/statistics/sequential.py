"""A test of the gap between two arms that may be looked at after every seed, and the range that goes with it.

The test is a bet. Wealth starts at 1, and each seed multiplies it by 1 + tanh(boldness * gap). Between equal
arms a gap is as likely as its opposite, so the bet is fair, and by Ville's inequality the wealth ever reaches
40 at most one time in 40. Betting each way makes that one time in 20, whenever one chooses to stop.

Taking a supposed gap off every seed tests that gap instead of 0, and the range is the gaps that are not ruled
out. That is exact if the seeds fall evenly either side of the true gap, and approximate if they do not.
"""

import math
from collections.abc import Mapping

from xolo.reporting.statistics.inference import ALPHA, Interval

Gaps = Mapping[float, float]
"""Each gap in traps between two arms, and the number of seeds that showed it."""

BETS = {1.5: 0.2, 0.85: 0.62, 0.3: 0.12, 0.1: 0.06}
"""Each boldness, and its share of the starting wealth.

Most is on 0.85, the best for a gap of two traps. 1.5 lets ten ties rule out half a trap. The timid ones keep
the range narrowing over hundreds of noisy seeds.
"""
_ENOUGH = math.log(2 / ALPHA)


def p_value(gaps: Gaps) -> float:
    """For "the arms are equal". It is valid however the number of seeds was chosen."""
    return math.exp(min(0, math.log(2) - max(_log_wealth(gaps, 0, 1), _log_wealth(gaps, 0, -1))))


def p_value_within(gaps: Gaps, margin: float) -> float:
    """For "the arms differ by `margin` or more". It is below ALPHA when `gap_range` is within that."""
    weaker = min(_log_wealth(gaps, -margin, 1), _log_wealth(gaps, margin, -1))
    return math.exp(min(0, math.log(2) - weaker))


def gap_range(gaps: Gaps, largest: float) -> Interval:
    """The mean gaps that are not ruled out. `largest` is the largest that there can be."""
    return Interval(-_bound(gaps, largest, 1), _bound(gaps, largest, -1))


def fewest_seeds_to_reach_alpha(p: float) -> int:
    """A seed can at most double the wealth, and so halve a p-value."""
    return 0 if p <= ALPHA else math.ceil(math.log2(p / ALPHA))


def log_of_sum(logs: list[float]) -> float:
    """The logarithm of a sum of wealths, which would overflow a float after a thousand seeds."""
    top = max(logs)
    return top + math.log(sum(math.exp(each - top) for each in logs))


def _log_wealth(gaps: Gaps, supposed: float, side: int) -> float:
    """From betting that the true gap is above the supposed one, or below it if `side` is -1."""
    return log_of_sum(
        [
            math.log(share)
            + sum(seeds * _log_payout(side * boldness * (gap - supposed)) for gap, seeds in gaps.items())
            for boldness, share in BETS.items()
        ]
    )


def _log_payout(x: float) -> float:
    """log(1 + tanh(x)), in a form that does not round to log(0)."""
    return x - math.log(math.cosh(x))


def _bound(gaps: Gaps, largest: float, side: int) -> float:
    """How far from 0, against `side`, a gap can be and not be ruled out. Wealth grows with the distance."""
    allowed, ruled_out = -largest, largest
    for _ in range(30):
        middle = (allowed + ruled_out) / 2
        if _log_wealth(gaps, -side * middle, side) >= _ENOUGH:
            ruled_out = middle
        else:
            allowed = middle
    return ruled_out
