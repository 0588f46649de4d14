"""Which parts of the instructions the traps depend on, when each run kept each part on the toss of a coin.

For each part and trap, the test bets on whether the part was kept, given whether the trap was found. If the
part does nothing, the outcome says nothing about the coin, so the bet is fair whatever the books and the
other parts do, and whenever one chooses to stop.
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xolo.reporting.statistics.inference import ALPHA, Interval, t_quantile
from xolo.reporting.statistics.sequential import log_of_sum

_RATES = (0.05, 0.2, 0.5, 0.8, 0.95)
_SHARE_ON_HELPING = 0.8
_GUESSES = [
    (with_it, without, _SHARE_ON_HELPING if with_it > without else 1 - _SHARE_ON_HELPING)
    for with_it, without in itertools.permutations(_RATES, 2)
]
"""How often the trap might be found with the part and without it, and the weight of the bet on that."""
_TOTAL_WEIGHT = sum(weight for _, _, weight in _GUESSES)
_ROUNDING = 1e-9

Tally = Mapping[tuple[bool, bool], float]
"""The number of runs, by whether the part was kept and whether the trap was found."""


class Effect(NamedTuple):
    """What keeping a part adds to a figure, on average. It is an estimate, and no part of the test."""

    size: float
    interval: Interval | None


def traps_that_depend(kept: Sequence[bool], found: Mapping[str, Sequence[bool]], parts: int) -> list[str]:
    """Empty unless the test names the part. `kept`, and each trap's `found`, have an item for each run."""
    wealth = {trap: _log_wealth(Counter(zip(kept, hits, strict=True))) for trap, hits in found.items()}
    if not wealth or log_of_sum(list(wealth.values())) < _log_enough(parts, len(wealth)):
        return []
    # The trap with the most evidence, and any other that passes a test corrected for the number of traps.
    least = min(max(wealth.values()), _log_enough(1, len(wealth)))
    return [trap for trap in wealth if wealth[trap] >= least]


def runs_to_name(parts: int, traps: int, with_it: float, without: float) -> int:
    """About how many runs name a part on which one trap depends, half of the time."""
    shares = {
        (kept, found): (rate if found else 1 - rate) / 2
        for kept, rate in ((True, with_it), (False, without))
        for found in (True, False)
    }
    return next(
        runs
        for runs in itertools.count(1)
        if _log_wealth({case: share * runs for case, share in shares.items()}) >= _log_enough(parts, traps)
    )


def effect(kept: Sequence[bool], values: Sequence[float], others: Sequence[Sequence[bool]]) -> Effect | None:
    """By least squares, allowing for the `others`: a part is not credited with the work of one that the coins
    happened to keep with it. None if the runs cannot tell it from them, or it was always or never kept.
    """
    basis: list[list[float]] = []
    for column in ([True] * len(kept), *others):
        if _dot(rest := _unexplained(column, basis), rest) > _ROUNDING:
            basis.append(rest)
    x, y = _unexplained(kept, basis), _unexplained(values, basis)
    if (spread := _dot(x, x)) < _ROUNDING:
        return None
    size, errors, freedom = _dot(x, y) / spread, _unexplained(y, [x]), len(kept) - len(basis) - 1
    if freedom < 1 or _dot(errors, errors) < _ROUNDING:  # a range of zero width would claim certainty
        return Effect(size, None)
    margin = t_quantile(freedom) * math.sqrt(_dot(errors, errors) / freedom / spread)
    return Effect(size, Interval(size - margin, size + margin))


def _log_enough(parts: int, traps: int) -> float:
    """The sum over the traps at which a part's mean wealth is 20 times the number of parts."""
    return math.log(parts * traps / ALPHA)


def _log_wealth(tally: Tally) -> float:
    def log_payout(with_it: float, without: float, kept: bool, found: bool) -> float:
        if not found:
            with_it, without = 1 - with_it, 1 - without
        return math.log(2 * (with_it if kept else without) / (with_it + without))

    return log_of_sum(
        [
            math.log(weight / _TOTAL_WEIGHT)
            + sum(runs * log_payout(with_it, without, *case) for case, runs in tally.items())
            for with_it, without, weight in _GUESSES
        ]
    )


def _unexplained(column: Sequence[float], basis: Sequence[Sequence[float]]) -> list[float]:
    """What is left of a column once its projection on each of these orthogonal columns is taken off."""
    rest = [float(value) for value in column]
    for other in basis:
        slope = _dot(rest, other) / _dot(other, other)
        rest = [value - slope * each for value, each in zip(rest, other, strict=True)]
    return rest


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(x * y for x, y in zip(a, b, strict=True))
