"""Statistics for a handful of seeds. Written out, because importing SciPy takes longer than a command."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean

from msgspec import Struct

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


class Interval(Struct, frozen=True):
    """A 95% confidence interval."""

    low: float
    high: float


@cache
def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by bisection on the angle whose tangent is t / sqrt(freedom)."""
    low, high = 0.0, math.pi / 2
    for _ in range(36):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, freedom) < 1 - ALPHA else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_within(angle: float, freedom: int) -> float:
    """P(|T| < t), from the finite series for whole degrees of freedom."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series


def t_interval(values: Sequence[float]) -> Interval | None:
    """None when the values are all equal: an interval of zero width would claim certainty."""
    if len(values) < 2 or math.isclose(min(values), max(values), abs_tol=1e-12):
        return None
    mean, margin = fmean(values), t_quantile(len(values) - 1) * _standard_error(values)
    return Interval(mean - margin, mean + margin)


def _standard_error(values: Sequence[float]) -> float:
    mean, count = fmean(values), len(values)
    return math.sqrt(math.fsum((value - mean) ** 2 for value in values) / (count - 1) / count)


def wilson(rate: float, count: int) -> Interval:
    shrink = 1 + Z * Z / count
    centre = (rate + Z * Z / (2 * count)) / shrink
    margin = Z * math.sqrt(rate * (1 - rate) / count + (Z / (2 * count)) ** 2) / shrink
    return Interval(max(0.0, centre - margin), min(1.0, centre + margin))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values with Holm's correction for multiple tests, in the order given."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, p_values[index] * (len(p_values) - rank)))
        corrected[index] = floor
    return corrected
