"""What each part of the instructions is worth, in traps and in dollars."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from xolo.inputs.parts.instructions import Part, Reason
from xolo.model.run import Run
from xolo.reporting.statistics.attribution import Effect, effect, traps_that_depend
from xolo.reporting.statistics.inference import Interval
from xolo.runs.ablation import AblationPlan

_SPARE_RUNS = 10
"""With this many more runs than parts, what one part costs is estimated allowing for every other."""


class RankedPart(Struct, frozen=True, kw_only=True):
    text: str
    matters: bool
    """True only once the test has named it. A part that matters may do harm: see `worth`."""
    traps: list[str]
    """Those that were shown to depend on it."""
    worth: float | None
    """An estimate of the traps that it adds to a run. None until runs with and without it can be compared."""
    interval: Interval | None
    """A rough 95% range of `worth`, not corrected for stopping or for the number of parts."""
    cost_usd: Decimal | None
    """An estimate of what it adds to the cost of a run."""
    kept_in: int
    """The number of scored runs that had it."""
    title: str
    source: str
    number: int
    """Its place among the tested parts, from 1, as --dry-run lists them."""

    @property
    def helps(self) -> bool:
        return self.matters and (self.worth is None or self.worth >= 0)


class UntestedPart(Struct, frozen=True):
    text: str
    title: str
    source: str
    reason: Reason


class Ablation(Struct, frozen=True, kw_only=True):
    parts: list[RankedPart]
    """The most valuable first."""
    untested: list[UntestedPart]
    """Kept in every run."""
    scored: int
    label: str
    """The agent and its settings."""
    given_the_list: int = 0
    """Scored runs whose instructions named most kinds of trap."""
    chart: str | None = None
    """The path of the chart, if one was drawn."""
    out: str | None = None
    """The folder with the lean brief and harness."""
    check: str | None = None
    """The command that tests them against the whole. None if they lack nothing."""


def ablation_of(plan: AblationPlan, runs: Sequence[Run]) -> Ablation:
    scored, tested = [run for run in runs if run.grade], plan.instructions.tested
    tosses = [plan.kept_in(run.spec) for run in scored]
    kept = [[toss[place] for toss in tosses] for place in range(len(tested))]
    found = {trap: [trap in run.found for run in scored] for trap in plan.traps}
    depend = [traps_that_depend(column, found, len(tested)) for column in kept]
    named = [place for place, traps in enumerate(depend) if traps]
    enough = len(scored) >= len(tested) + _SPARE_RUNS
    scores = [len(run.found) for run in scored]
    costs = [float(run.cost.cost_usd) for run in scored if run.cost.cost_usd is not None]

    def effect_on(values: Sequence[float], place: int, others: Sequence[int]) -> Effect | None:
        known = len(values) == len(scored)
        return effect(kept[place], values, [kept[n] for n in others if n != place]) if known else None

    def ranked(place: int, part: Part) -> RankedPart:
        worth = effect_on(scores, place, named)
        cost = effect_on(costs, place, range(len(tested)) if enough else named)
        return RankedPart(
            text=part.text,
            matters=place in named,
            traps=depend[place],
            worth=round(worth.size, 3) + 0 if worth else None,
            interval=worth.interval if worth else None,
            cost_usd=Decimal(f"{cost.size:z.4f}") if cost else None,
            kept_in=sum(kept[place]),
            title=part.title,
            source=part.source,
            number=place + 1,
        )

    parts = [ranked(place, part) for place, part in enumerate(tested)]
    parts.sort(
        key=lambda part: (part.worth is None, -(part.worth or 0), not part.matters, part.cost_usd or 0)
    )
    spec = (runs[0] if runs else plan.schedule.jobs[0]).spec  # a run also names the host that answered
    return Ablation(
        parts=parts,
        untested=untested_in(plan),
        scored=len(scored),
        label=spec.label,
        given_the_list=sum(run.given_the_list for run in scored),
    )


def untested_in(plan: AblationPlan) -> list[UntestedPart]:
    parts = plan.instructions.untested
    return [UntestedPart(part.text, part.title, part.source, part.stays) for part in parts if part.stays]
