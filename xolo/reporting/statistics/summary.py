"""What the runs of one arm add up to. The unit is a seed: its repeats are averaged first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from statistics import fmean

from msgspec import Struct

from generator.errors import InputError
from traps.recipe import Recipe
from xolo.model.run import Run, sum_if_known
from xolo.model.spec import BY_HAND, SCRIPTED
from xolo.pricing.spent import unshared_costs
from xolo.reporting.statistics.inference import Interval, t_interval, wilson

FEW_SEEDS = 6


class Rate(Struct, frozen=True):
    rate: float
    interval: Interval


class Summary(Struct, kw_only=True):
    """One arm's figures. A mean is None if no run was scored. A cost is None if any price is unknown."""

    label: str
    planned: int
    """An attempt that failed and was done again is one planned run."""
    scored: int = 0
    seeds: int = 0
    """Seeds with at least one scored run."""
    out_of: int | None = None
    score: float | None = None
    interval: Interval | None = None
    all_found: Rate | None = None
    traps: dict[str, Rate] = {}
    revenue: dict[str, int] = {}
    """Scored runs whose revenue was right, wrong or not given. An older grade is in none of these."""
    false_alarms: float | None = None
    pesos_surfaced: Decimal | None = None
    seconds: float | None = None
    spent: Decimal | None = None
    """In dollars, on every attempt, scored or not."""
    cost_per_run: Decimal | None = None
    cost_per_trap: Decimal | None = None
    unscored: dict[str, int] = {}
    """Attempts with no score, by status."""
    unpriced: tuple[str, ...] = ()
    graders: tuple[int, ...] = ()
    scripted: bool = False
    subscription: bool = False
    pointed: int = 0
    """Scored runs whose brief, harness or user named a trap's records."""
    limited: int = 0
    """Scored runs that ran out of turns, time, money or context."""
    unread: int = 0
    """Scored runs with a file that the grader could not read."""
    lower_bound: int = 0
    """Attempts whose cost is only a lower bound."""
    stated: int = 0
    """Attempts whose cost the user stated, and Xolo did not measure."""
    given_the_list: int = 0
    """Scored runs whose instructions named most kinds of trap."""
    apart: str | None = None
    """Why its score does not compare with a model's unaided one, if it does not. See `why_apart`."""
    cheapest: bool = False
    """On a board: no other arm scores as high for less, or higher for the same. See value.py."""

    @property
    def cost_rank(self) -> tuple[bool, bool, bool, Decimal]:
        """Sorts measured costs first, cheapest on top. Then lower bounds, stated costs and unknown ones."""
        cost = self.cost_per_run
        return cost is None, bool(self.stated), bool(self.lower_bound), cost or Decimal(0)


class Seed(Struct, frozen=True, gc=False):
    """One set of books, averaged over the repeats that were scored."""

    score: float
    all_found: float
    traps: dict[str, float]
    false_alarms: float
    pesos_surfaced: Decimal
    seconds: float
    cost: Decimal | None


def why_apart(run: Run) -> str | None:
    """Why a run's score is not what a model was seen to find by itself: a name in wording.toml's `apart`."""
    reasons = {
        "scripted": run.spec.scripted,
        "from_file": run.spec.from_file,
        "given_the_list": run.given_the_list,
        # Its $0 is no measured cost: it is a script, or it used a model and did not tell the recorder.
        "no_tokens": run.grade and run.spec.own_agent and run.spec.arm.model is None,
        "pointed": run.grade and run.pointed,
        "ablation": run.spec.ablation,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def spent_on(runs: Iterable[Run]) -> Decimal | None:
    return sum_if_known([cost.cost_usd for cost in unshared_costs(list(runs))])


def _arms_own_cost(runs: Iterable[Run]) -> Decimal | None:
    """Without the attempts that the budget or the user cut short, which would make the arm look dearer."""
    return sum_if_known([run.cost.cost_usd for run in runs if run.status != "interrupted"])


def pesos_surfaced(run: Run) -> Decimal:
    """The pesos at stake in the traps that the harness found."""
    verdicts = run.grade.verdicts if run.grade else ()
    return sum((v.at_stake for v in verdicts if v.at_stake and v.trap not in run.pointed), Decimal(0))


def seeds_of(runs: Iterable[Run]) -> dict[Recipe, Seed]:
    attempts: defaultdict[Recipe, list[Run]] = defaultdict(list)
    for run in runs:
        attempts[run.spec.books].append(run)
    return {books: seed for books, tried in attempts.items() if (seed := _averaged(tried))}


def _averaged(attempts: Sequence[Run]) -> Seed | None:
    scored = [(run, run.grade, run.found) for run in attempts if run.grade]
    if not (repeats := len(scored)):
        return None
    hits = Counter(trap for _, _, found in scored for trap in found)
    return Seed(
        score=hits.total() / repeats,
        all_found=sum(len(found) == grade.out_of for _, grade, found in scored) / repeats,
        traps={trap: count / repeats for trap, count in hits.items()},
        false_alarms=sum(len(grade.false_alarms) for _, grade, _ in scored) / repeats,
        pesos_surfaced=sum((pesos_surfaced(run) for run, _, _ in scored), Decimal(0)) / repeats,
        seconds=sum(run.seconds for run, _, _ in scored) / repeats,
        cost=_per(_arms_own_cost(attempts), repeats),
    )


def summarise(label: str, runs: Sequence[Run], planned: int = 0) -> Summary:
    """`planned` is how many runs were asked for, where some may never have started."""
    if len({run.spec.arm_hash for run in runs}) > 1:
        raise InputError(f"The runs of {label} differ in more than their seeds, so they cannot be averaged.")
    scored = [run for run in runs if run.grade]
    unscored = [run for run in runs if not run.grade]
    grades = [run.grade for run in scored if run.grade]
    scripted = bool(runs) and runs[0].spec.scripted
    summary = Summary(
        label=label + SCRIPTED if scripted and SCRIPTED not in label else label,
        planned=max(planned, len(scored) + len(_slots(unscored) - _slots(scored))),
        scored=len(scored),
        spent=spent_on(runs),
        unscored=dict(Counter(run.status for run in unscored)),
        unpriced=tuple(sorted({model for run in runs for model in run.cost.unpriced})),
        graders=tuple(sorted({grade.version for grade in grades})),
        scripted=scripted,
        subscription=any(run.subscription for run in runs),
        pointed=sum(bool(run.pointed) for run in scored),
        limited=sum(run.status == "limit" for run in scored),
        unread=sum(bool(grade.unread) for grade in grades),
        lower_bound=sum(run.cost.lower_bound for run in runs),
        stated=sum(run.cost.stated for run in runs),
        given_the_list=sum(run.given_the_list for run in scored),
        revenue=dict(Counter(grade.revenue for grade in grades if grade.revenue)),
        apart=next(filter(None, map(why_apart, runs)), None),
    )
    if grades:
        _add_means(summary, list(seeds_of(runs).values()), [verdict.trap for verdict in grades[0].verdicts])
        summary.cost_per_run = _per(cost := _arms_own_cost(runs), len(scored))
        summary.cost_per_trap = _per(cost, sum(len(run.found) for run in scored))
    return summary


def _add_means(summary: Summary, seeds: Sequence[Seed], planted: Sequence[str]) -> None:
    scores = [seed.score for seed in seeds]
    summary.seeds, summary.out_of, summary.score = len(seeds), len(planted), fmean(scores)
    if not near_ceiling(scores, len(planted)) and (interval := t_interval(scores)):
        summary.interval = Interval(max(interval.low, 0), min(interval.high, len(planted)))
    summary.all_found = _rate([seed.all_found for seed in seeds]) if planted else None
    summary.traps = {trap: _rate([seed.traps.get(trap, 0) for seed in seeds]) for trap in planted}
    summary.false_alarms = fmean([seed.false_alarms for seed in seeds])
    summary.pesos_surfaced = round(sum((seed.pesos_surfaced for seed in seeds), Decimal(0)) / len(seeds), 2)
    summary.seconds = fmean([seed.seconds for seed in seeds])


def near_ceiling(scores: Sequence[float], out_of: int) -> bool:
    """With few seeds, most of them perfect, a t interval covers the truth far less often than it claims."""
    return len(scores) < FEW_SEEDS and 2 * scores.count(out_of) > len(scores)


def _slots(runs: Iterable[Run]) -> set[object]:
    """The planned runs that these are attempts at. Work done by hand is never a retry."""
    return {
        run.id if run.spec.arm.agent == BY_HAND else (run.spec.books.seed, run.spec.repeat) for run in runs
    }


def _rate(shares: Sequence[float]) -> Rate:
    rate = fmean(shares)
    return Rate(rate, wilson(rate, len(shares)))


def _per(dollars: Decimal | None, count: int) -> Decimal | None:
    return dollars / count if dollars is not None and count else None
