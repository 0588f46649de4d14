"""Is an arm better than the first, how sure is that, and at what cost? Arms are paired by seed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import fmean
from typing import Literal

from msgspec import Struct

from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.statistics import sequential
from xolo.reporting.statistics.inference import ALPHA, Interval, holm, t_interval
from xolo.reporting.statistics.summary import Seed, Summary, seeds_of, summarise
from xolo.reporting.wording import phrase
from xolo.text.numbers import count, dollars

HALF_A_TRAP = 0.5
MOST_SEEDS_ADVISED = 10_000

Conclusion = Literal["better", "worse", "same", "too_few", "unpaired", "no_traps", "apart"]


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
    """It leaves out 0 exactly when the arm is better or worse. None until the seeds rule something out."""
    p_value: float = 1.0
    """Valid whenever the runs were stopped, and with Holm's correction for testing several arms."""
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
            score += f" (95% range {scores.low:+z.2f} to {scores.high:+z.2f})"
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

    def tables(self) -> dict[bool, list[Summary]]:
        """The arms by whether they were given the list, since those are ranked apart. They come last."""
        tables: dict[bool, list[Summary]] = {False: [], True: []}
        for arm in self.arms:
            tables[bool(arm.given_the_list)].append(arm)
        return {given_the_list: arms for given_the_list, arms in tables.items() if arms}


Pairs = list[tuple[Seed, Seed]]
"""An arm's result and the reference arm's, on each seed where both have a score."""


def compare_arms(arms: Mapping[str, Sequence[Run]], planned: int = 0) -> Comparison:
    """Each arm against the first. `planned` is the number of runs that were asked of each."""
    summaries = [summarise(label, runs, planned) for label, runs in arms.items()]
    paired = _paired(arms)
    p_values = holm([sequential.p_value(_gaps(pairs)) for pairs in paired])
    differences = [
        _difference(arm, summaries[0], pairs, p_value, len(paired))
        for arm, pairs, p_value in zip(summaries[1:], paired, p_values, strict=True)
    ]
    return Comparison(tuple(summaries), tuple(differences))


def fewest_more_seeds(arms: Mapping[str, Sequence[Run]]) -> int:
    """A comparison's stopping rule: it cannot be decided in fewer seeds than these. 0 once it is."""
    return fewest_more_seeds_after([_gaps(pairs) for pairs in _paired(arms)])


def fewest_more_seeds_after(gaps_by_arm: Sequence[sequential.Gaps]) -> int:
    p_values = holm([sequential.p_value(gaps) for gaps in gaps_by_arm])
    return max(
        sequential.fewest_seeds_to_reach_alpha(min(p_value, sequential.p_value_within(gaps, HALF_A_TRAP)))
        for gaps, p_value in zip(gaps_by_arm, p_values, strict=True)
    )


def _paired(arms: Mapping[str, Sequence[Run]]) -> list[Pairs]:
    seeds = [seeds_of(runs) for runs in arms.values()]
    return [[(ours[books], seeds[0][books]) for books in ours if books in seeds[0]] for ours in seeds[1:]]


def _gaps(pairs: Pairs) -> Counter[float]:
    return Counter(round(ours.score - theirs.score, 9) for ours, theirs in pairs)


def _difference(arm: Summary, reference: Summary, pairs: Pairs, p_value: float, tests: int) -> Difference:
    difference = Difference(arm=arm.label, reference=reference.label, p_value=p_value)
    if pairs:
        _measure(difference, pairs)
        difference.conclusion = "no_traps"
    aided = [each for each in (arm, reference) if each.given_the_list]
    if pairs and arm.out_of:
        _conclude(difference, _gaps(pairs), arm.out_of, tests)
        if len(aided) == 1:
            # The list can only help, so the one verdict that stands is that the arm which had it lost.
            if difference.conclusion != ("worse" if aided[0] is arm else "better"):
                difference.conclusion, difference.more_seeds = "apart", None
        elif difference.interval and _has_a_real_cost(arm) and _has_a_real_cost(reference):
            _recommend(difference, difference.interval)
    difference.sentence = phrase(
        "conclusions",
        difference.conclusion,
        arm=difference.arm,
        reference=difference.reference,
        aided=aided and aided[0].label,
        gap=f"{abs(difference.score or 0):.1f}",
        more=count(difference.more_seeds or 0, "more seed"),
    )
    if len(aided) == 2:
        difference.sentence += phrase("conclusions", "both_aided")
    if difference.conclusion in ("better", "same") and (difference.false_alarms or 0) >= 1:
        difference.sentence += phrase("conclusions", "noisier", alarms=figures.mean(difference.false_alarms))
    return difference


def _has_a_real_cost(arm: Summary) -> bool:
    """A script is free but does no real work. A stated cost or a lower bound may be far too low."""
    return not (arm.scripted or arm.stated or arm.lower_bound or arm.apart == "no_tokens")


def _measure(difference: Difference, pairs: Pairs) -> None:
    gaps = list(_gaps(pairs).elements())
    difference.pairs, difference.score = len(gaps), fmean(gaps)
    difference.wins, difference.losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    difference.ties = gaps.count(0)
    difference.false_alarms = fmean(ours.false_alarms - theirs.false_alarms for ours, theirs in pairs)
    costs = [a.cost - b.cost for a, b in pairs if a.cost is not None and b.cost is not None]
    if len(costs) == len(gaps):
        difference.cost = sum(costs, Decimal(0)) / len(costs)
        difference.cost_interval = t_interval([float(cost) for cost in costs])


def _conclude(difference: Difference, gaps: sequential.Gaps, out_of: int, tests: int) -> None:
    bounds = sequential.gap_range(gaps, out_of)
    if difference.p_value <= ALPHA:
        difference.conclusion = "better" if (difference.score or 0) > 0 else "worse"
    else:
        # With several arms it takes more to rule out 0 than any other gap, so the range may reach out to it.
        bounds = Interval(min(bounds.low, 0.0), max(bounds.high, 0.0))
        if sequential.p_value_within(gaps, HALF_A_TRAP) <= ALPHA:
            difference.conclusion = "same"
        else:
            difference.conclusion, difference.more_seeds = "too_few", _likely_more_seeds(gaps, tests)
    difference.interval = None if bounds == Interval(-out_of, out_of) else bounds


def _likely_more_seeds(gaps: sequential.Gaps, tests: int) -> int:
    """How many more seeds like these would show that the arms differ or are the same."""
    so_far = sum(gaps.values())

    def decides(more: int) -> bool:
        grown = {gap: seeds * (so_far + more) / so_far for gap, seeds in gaps.items()}
        return min(tests * sequential.p_value(grown), sequential.p_value_within(grown, HALF_A_TRAP)) <= ALPHA

    return bisect_left(range(MOST_SEEDS_ADVISED), True, lo=1, key=decides)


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
