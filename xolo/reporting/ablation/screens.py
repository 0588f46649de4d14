"""An ablation's forecast and result, in the terminal."""

import itertools
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct
from rich.table import Table

from xolo.reporting import figures
from xolo.reporting.ablation.ranking import Ablation, RankedPart, UntestedPart, untested_in
from xolo.reporting.ablation.wording import first_words, said
from xolo.reporting.statistics.attribution import runs_to_name
from xolo.reporting.terminal.layout import Screen, paragraph, room_in, spaced, styled, table
from xolo.reporting.terminal.sweep import forecast_sentence
from xolo.runs.ablation import AblationPlan
from xolo.runs.forecast import Forecast
from xolo.text.numbers import count, dollars

_TITLE_WIDTH = 72


class Prospect(Struct, frozen=True):
    """What an ablation can hope to show."""

    runs_to_name: int
    """For a part that carries one trap."""
    runs_to_name_slight: int
    """For a part without which its trap is still found half the time."""
    runs_in_budget: int | None
    """Finished runs included. None until the cost of a run is known."""


def prospect_of(plan: AblationPlan, forecast: Forecast, budget: Decimal) -> Prospect:
    affordable = None
    if forecast.estimate_usd is not None:
        totals = itertools.accumulate(sorted(run.estimate_usd or Decimal(0) for run in forecast.runs))
        affordable = sum(total <= budget for total in totals)
    return Prospect(_runs_to_name(plan, 0.15), _runs_to_name(plan, 0.5), affordable)


def prospect_screen(plan: AblationPlan, forecast: Forecast, budget: Decimal) -> Screen:
    prospect = prospect_of(plan, forecast, budget)
    clear, slight = prospect.runs_to_name, prospect.runs_to_name_slight
    runs = len(forecast.runs) if prospect.runs_in_budget is None else prospect.runs_in_budget
    if prospect.runs_in_budget is None and runs >= clear:
        hope = said("dry_run", "unknown", clear=clear, each=dollars(round(budget / clear, 2)))
    else:
        outlook = "both" if runs >= slight else "clear" if runs >= clear else "neither"
        hope = said("dry_run", outlook, runs=count(runs, "run"))
    parts = enumerate(plan.instructions.tested, 1)
    return spaced(
        [
            said("dry_run", "heading"),
            *(f"{n:4}  {first_words(part.title, _TITLE_WIDTH)}" for n, part in parts),
        ],
        _untested(untested_in(plan)),
        paragraph(forecast_sentence(forecast, budget)),
        paragraph(f"{said('dry_run', 'needs', clear=clear, slight=slight)} {hope}"),
    )


def ablation_screen(plan: AblationPlan, ablation: Ablation, total: str) -> Screen:
    named = sum(part.matters for part in ablation.parts)
    counts = {
        "named": count(named, "part"),
        "parts": len(ablation.parts),
        "runs": count(ablation.scored, "run"),
    }
    needed = _runs_to_name(plan, 0.15)
    too_few = said("result", "too_few", needed=needed) if not named and ablation.scored < needed else ""
    return spaced(
        [
            styled(said("result", "named" if named else "none_named", **counts), "bold"),
            paragraph(ablation.label),
        ],
        [_table(ablation.parts)],
        paragraph(f"{said('result', 'estimates')} {too_few}"),
        _untested(ablation.untested),
        [paragraph(total), said("result", "chart", path=ablation.chart)],
        _next_step(ablation),
    )


def _runs_to_name(plan: AblationPlan, found_without: float) -> int:
    return runs_to_name(len(plan.instructions.tested), len(plan.traps), 0.95, found_without)


def _table(parts: Sequence[RankedPart]) -> Table:
    """One line for each part, with as much of its title as fits."""
    headings = ["part", "worth,\nin traps", "cost,\nin dollars", "traps that\ndepend on it"]
    rows = list(map(_row, parts))
    room = min(room_in(0, headings, rows), _TITLE_WIDTH)
    return table(headings, [[first_words(title, room), *rest] for title, *rest in rows])


def _row(part: RankedPart) -> list[str]:
    traps = ", ".join(part.traps) or said("result", "not_shown")
    return [
        part.title,
        figures.NONE if part.worth is None else f"{'' if part.matters else '~'}{part.worth:+z.1f}",
        figures.NONE if part.cost_usd is None else f"{part.cost_usd:+z.3f}",
        said("result", "harms", traps=traps) if part.matters and not part.helps else traps,
    ]


def _untested(parts: Sequence[UntestedPart]) -> Screen:
    lines = [f"  {first_words(part.title, 48)} ({said('untested', part.reason)})" for part in parts]
    return [said("result", "untested"), *lines]


def _next_step(ablation: Ablation) -> Screen:
    if not ablation.out:
        return [paragraph(said("result", "no_out"))]
    if not ablation.check:
        return [paragraph(said("result", "nothing_to_cut", path=ablation.out))]
    return [paragraph(said("result", "lean", path=ablation.out)), f"  {ablation.check}"]
