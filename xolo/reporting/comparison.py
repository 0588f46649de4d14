"""Is an arm better than the first, how sure is that, and at what cost? Arms are paired by seed."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import NormalDist, fmean
from typing import Literal

from msgspec import Struct

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.statistics.inference import (
    ALPHA,
    Interval,
    holm,
    sign_flip_p,
    squared_deviations,
    t_interval,
    t_margin,
)
from xolo.reporting.statistics.summary import FEW_SEEDS, Seed, Summary, near_ceiling, seeds_of, summarise
from xolo.reporting.wording import phrase
from xolo.text.numbers import count, dollars

HALF_A_TRAP = 0.5
OUTLIER = 2
"""A few seeds can agree by luck, so bounds are widened as if one seed had been off by this many traps."""
POWER = 0.8

Conclusion = Literal["better", "worse", "same", "too_few", "unpaired", "no_traps"]


class Difference(Struct, kw_only=True):
    """An arm's figures minus the reference arm's, over the seeds on which both were scored."""

    arm: str
    reference: str
    pairs: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    score: float | None = None
    interval: Interval | None = None
    p_value: float = 1.0
    """From a sign-flip test, with Holm's correction for testing several arms."""
    false_alarms: float | None = None
    cost: Decimal | None = None
    """In dollars a run. None if a price is unknown."""
    cost_interval: Interval | None = None
    conclusion: Conclusion = "unpaired"
    more_seeds: int | None = None
    """If the conclusion is "too_few": about how many more seeds would give an answer."""
    recommended: str | None = None
    """The cheaper of the two, where a loss of more than half a trap is ruled out."""
    sentence: str = ""
    advice: str = ""

    def measures(self) -> list[str]:
        """The figures behind the sentence, a line each."""
        if self.score is None:
            return []
        score, cost = f"{self.score:+z.1f}", figures.dollar_gap(self.cost)
        if scores := self.interval:
            score += f" (95% range {scores.low:+z.1f} to {scores.high:+z.1f})"
        if costs := self.cost_interval:
            cost += f" (95% range {figures.dollar_gap(costs.low)} to {figures.dollar_gap(costs.high)})"
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return [
            f"Score: {score}; {chance}.",
            f"On {count(self.pairs, 'seed')}: won {self.wins}, tied {self.ties}, lost {self.losses}.",
            f"Cost a run: {cost}. False alarms a run: {self.false_alarms:+z.1f}.",
        ]


class Comparison(Struct, frozen=True):
    arms: tuple[Summary, ...]
    differences: tuple[Difference, ...]
    """One for each arm after the first."""


class Pairs(Struct, frozen=True):
    arm: Summary
    reference: Summary
    seeds: list[tuple[Seed, Seed]]

    @property
    def gaps(self) -> list[float]:
        return [ours.score - theirs.score for ours, theirs in self.seeds]


def compare_arms(arms: Mapping[str, Sequence[Run]], planned: int = 0) -> Comparison:
    """Each arm against the first. `planned` is the number of runs that were asked of each."""
    summaries = [summarise(label, runs, planned) for label, runs in arms.items()]
    seeds = [seeds_of(runs) for runs in arms.values()]
    paired = [
        Pairs(summary, summaries[0], [(ours[books], seeds[0][books]) for books in ours if books in seeds[0]])
        for summary, ours in zip(summaries[1:], seeds[1:], strict=True)
    ]
    p_values = holm([sign_flip_p(pairs.gaps) for pairs in paired])
    differences = [_difference(pairs, p, len(paired)) for pairs, p in zip(paired, p_values, strict=True)]
    return Comparison(tuple(summaries), tuple(differences))


def _difference(pairs: Pairs, p_value: float, tests: int) -> Difference:
    difference = Difference(arm=pairs.arm.label, reference=pairs.reference.label, p_value=p_value)
    if gaps := pairs.gaps:
        _measure(difference, pairs)
        bounds = _cautious_bounds(gaps)
        difference.conclusion = _conclusion(fmean(gaps), p_value, bounds) if pairs.arm.out_of else "no_traps"
        if difference.conclusion == "too_few":
            difference.more_seeds = max(1, _seeds_needed(gaps, tests) - len(gaps))
        # A scripted baseline is always the cheapest, but nobody can use one for real work.
        if pairs.arm.out_of and not (pairs.arm.scripted or pairs.reference.scripted):
            _recommend(difference, bounds)
    difference.sentence = phrase(
        "conclusions",
        difference.conclusion,
        arm=difference.arm,
        reference=difference.reference,
        gap=f"{abs(difference.score or 0):.1f}",
        more=count(difference.more_seeds or 0, "more seed"),
    )
    if difference.conclusion in ("better", "same") and (difference.false_alarms or 0) >= 1:
        difference.sentence += phrase("conclusions", "noisier", alarms=figures.mean(difference.false_alarms))
    return difference


def _measure(difference: Difference, pairs: Pairs) -> None:
    gaps = pairs.gaps
    difference.pairs, difference.score = len(gaps), fmean(gaps)
    difference.wins, difference.losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    difference.ties = gaps.count(0)
    out_of = pairs.arm.out_of or 0
    sides = [[seed.score for seed in side] for side in zip(*pairs.seeds, strict=True)]
    if not any(near_ceiling(side, out_of) for side in sides) and (interval := t_interval(gaps)):
        difference.interval = Interval(max(interval.low, -out_of), min(interval.high, out_of))
    difference.false_alarms = fmean(ours.false_alarms - theirs.false_alarms for ours, theirs in pairs.seeds)
    costs = [a.cost - b.cost for a, b in pairs.seeds if a.cost is not None and b.cost is not None]
    if len(costs) == len(gaps):
        difference.cost = sum(costs, Decimal(0)) / len(costs)
        difference.cost_interval = t_interval([float(cost) for cost in costs])


def _cautious_bounds(gaps: Sequence[float]) -> Interval:
    if len(gaps) < FEW_SEEDS:
        return Interval(-math.inf, math.inf)
    margin = t_margin(squared_deviations(gaps) + OUTLIER**2, len(gaps))
    return Interval(fmean(gaps) - margin, fmean(gaps) + margin)


def _conclusion(mean: float, p_value: float, bounds: Interval) -> Conclusion:
    if p_value <= ALPHA:
        return "better" if mean > 0 else "worse"
    return "same" if bounds.low > -HALF_A_TRAP and bounds.high < HALF_A_TRAP else "too_few"


def _seeds_needed(gaps: Sequence[float], tests: int) -> int:
    """How many seeds like these it takes to show that the arms differ or are the same, whichever is fewer."""
    mean, variance = abs(fmean(gaps)), squared_deviations(gaps) / max(1, len(gaps) - 1)
    normal = NormalDist()

    def to_resolve(distance: float, alpha: float) -> float:
        return variance * ((normal.inv_cdf(1 - alpha / 2) + normal.inv_cdf(POWER)) / distance) ** 2 + 2

    needs = []
    if mean > 0:
        untied_share = 1 - gaps.count(0) / len(gaps)
        untied_needed = math.ceil(math.log2(2 * tests / ALPHA))
        needs.append(max(to_resolve(mean, ALPHA / tests), untied_needed / untied_share))
    if (slack := HALF_A_TRAP - mean) > 0:
        to_outweigh_outlier = 2 * OUTLIER / slack + 2
        needs.append(max(to_resolve(slack, ALPHA), to_outweigh_outlier))
    return math.ceil(min(needs))


def _recommend(difference: Difference, bounds: Interval) -> None:
    cost, interval = difference.cost, difference.cost_interval
    if not cost or (interval and interval.low <= 0 <= interval.high):
        return
    extra_alarms = difference.false_alarms or 0
    if cost < 0 and bounds.low > -HALF_A_TRAP:
        cheaper, dearer = difference.arm, difference.reference
    elif cost > 0 and bounds.high < HALF_A_TRAP:
        cheaper, dearer, extra_alarms = difference.reference, difference.arm, -extra_alarms
    else:
        return
    difference.recommended = cheaper
    difference.advice = phrase(
        "advice",
        "cheaper_but_noisier" if round(extra_alarms, 1) > 0 else "cheaper",
        cheaper=cheaper,
        dearer=dearer,
        saving=dollars(abs(cost)),
        alarms=f"{extra_alarms:.1f}",
    )
