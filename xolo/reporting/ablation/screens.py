"""An ablation's forecast and result, in the terminal."""

import itertools
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct
from rich.table import Table

from xolo.reporting import figures
from xolo.reporting.ablation.ranking import Ablation, RankedPart, UntestedPart, untested_in
from xolo.reporting.statistics.attribution import runs_to_name
from xolo.reporting.terminal.layout import Screen, first_words, paragraph, room_in, spaced, styled, table
from xolo.reporting.terminal.sweep import forecast_sentence
from xolo.reporting.wording import phrase
from xolo.runs.ablation import AblationPlan
from xolo.runs.spending.forecast import Forecast
from xolo.text.numbers import count, dollars

_TITLE_WIDTH = 72
_WITH_PART, _WITHOUT_PART, _WITHOUT_SLIGHT_PART = 0.95, 0.15, 0.5
"""How often a trap is supposed to be found, for the estimates of `RunsNeeded`."""


class RunsNeeded(Struct, frozen=True):
    """How many runs it takes to show that a part matters, and how many the budget pays for."""

    runs_to_name: int
    """For a part that carries one trap."""
    runs_to_name_slight: int
    """For a part without which its trap is still found half the time."""
    runs_in_budget: int | None
    """Finished runs included. None until the cost of a run is known."""


def runs_needed(plan: AblationPlan, forecast: Forecast, budget: Decimal) -> RunsNeeded:
    affordable = None
    if forecast.estimate_usd is not None:
        totals = itertools.accumulate(sorted(run.estimate_usd or Decimal(0) for run in forecast.runs))
        affordable = sum(total <= budget for total in totals)
    return RunsNeeded(
        _runs_to_name(plan, _WITHOUT_PART), _runs_to_name(plan, _WITHOUT_SLIGHT_PART), affordable
    )


def dry_run_screen(plan: AblationPlan, forecast: Forecast, budget: Decimal) -> Screen:
    needed = runs_needed(plan, forecast, budget)
    clear, slight = needed.runs_to_name, needed.runs_to_name_slight
    runs = len(forecast.runs) if needed.runs_in_budget is None else needed.runs_in_budget
    if needed.runs_in_budget is None and runs >= clear:
        hope = phrase("ablation_dry_run", "unknown", clear=clear, each=dollars(round(budget / clear, 2)))
    else:
        outlook = "both" if runs >= slight else "clear" if runs >= clear else "neither"
        hope = phrase("ablation_dry_run", outlook, runs=count(runs, "run"))
    parts = enumerate(plan.instructions.tested, 1)
    return spaced(
        [
            phrase("ablation_dry_run", "heading"),
            *(f"{n:4}  {first_words(part.title, _TITLE_WIDTH)}" for n, part in parts),
        ],
        _untested(untested_in(plan)),
        paragraph(forecast_sentence(forecast, budget)),
        paragraph(f"{phrase('ablation_dry_run', 'needs', clear=clear, slight=slight)} {hope}"),
    )


def ablation_screen(plan: AblationPlan, ablation: Ablation, total: str) -> Screen:
    named = sum(part.matters for part in ablation.parts)
    counts = {
        "named": count(named, "part"),
        "parts": len(ablation.parts),
        "runs": count(ablation.scored, "run"),
    }
    needed = _runs_to_name(plan, _WITHOUT_PART)
    too_few = phrase("ablation", "too_few", needed=needed) if not named and ablation.scored < needed else ""
    aided = phrase("notes", "given_the_list", runs=count(ablation.given_the_list, "run"))
    return spaced(
        [
            styled(phrase("ablation", "named" if named else "none_named", **counts), "bold"),
            paragraph(ablation.label),
        ],
        paragraph(aided) if ablation.given_the_list else "",
        [_table(ablation.parts)],
        paragraph(f"{phrase('ablation', 'estimates')} {too_few}"),
        _untested(ablation.untested),
        [paragraph(total), phrase("ablation", "chart", path=ablation.chart)],
        _next_step(ablation),
    )


def _runs_to_name(plan: AblationPlan, found_without: float) -> int:
    return runs_to_name(len(plan.instructions.tested), len(plan.traps), _WITH_PART, found_without)


def _table(parts: Sequence[RankedPart]) -> Table:
    """One line for each part, with as much of its title as fits."""
    headings = ["part", "worth,\nin traps", "cost,\nin dollars", "traps that\ndepend on it"]
    rows = list(map(_row, parts))
    room = min(room_in(0, headings, rows), _TITLE_WIDTH)
    return table(headings, [[first_words(title, room), *rest] for title, *rest in rows])


def _row(part: RankedPart) -> list[str]:
    traps = ", ".join(part.traps) or phrase("ablation", "not_shown")
    return [
        part.title,
        figures.NONE if part.worth is None else f"{'' if part.matters else '~'}{part.worth:+z.1f}",
        figures.NONE if part.cost_usd is None else f"{part.cost_usd:+z.3f}",
        phrase("ablation", "harms", traps=traps) if part.matters and not part.helps else traps,
    ]


def _untested(parts: Sequence[UntestedPart]) -> Screen:
    lines = [
        f"  {first_words(part.title, 48)} ({phrase('ablation_untested', part.reason)})" for part in parts
    ]
    return [phrase("ablation", "untested"), *lines]


def _next_step(ablation: Ablation) -> Screen:
    if not ablation.out:
        return [paragraph(phrase("ablation", "no_out"))]
    if not ablation.check:
        return [paragraph(phrase("ablation", "nothing_to_cut", path=ablation.out))]
    return [paragraph(phrase("ablation", "lean", path=ablation.out)), f"  {ablation.check}"]
