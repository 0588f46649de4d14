"""A sweep's forecast and outcome, as people and programs read them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from msgspec.structs import asdict

from xolo.model.run import Run
from xolo.reporting.comparison import Comparison
from xolo.reporting.fields import run_fields
from xolo.reporting.terminal import tables
from xolo.reporting.terminal.layout import Screen, paragraph, spaced, table
from xolo.runs.spending.forecast import Forecast
from xolo.runs.sweep_result import SweepResult
from xolo.text.numbers import count, dollars

_MOST_LISTED = 40


def forecast_screen(plan: Forecast, budget: Decimal, *, may_stop: bool = False) -> Screen:
    rows = [
        [run.arm, str(run.seed), str(run.repeat), "finished" if run.finished else dollars(run.estimate_usd)]
        for run in plan.runs
    ]
    summary = forecast_sentence(plan, budget)
    if may_stop and not all(run.finished for run in plan.runs):
        summary += " It will make fewer if the answer comes sooner."
    return [table(["attempt", "seed", "repeat", "likely cost"], rows), "", paragraph(summary)]


def forecast_sentence(plan: Forecast, budget: Decimal) -> str:
    left = count(sum(not run.finished for run in plan.runs), "run")
    if plan.estimate_usd is None:
        likely = "The cost is unknown until a run like each has finished, so those are made first."
    else:
        likely = f"Going by earlier runs, that should cost {dollars(plan.estimate_usd)}."
    short = ", so the sweep would stop early" if (plan.estimate_usd or 0) > budget else ""
    return f"{left} to make. {likely} The budget is {dollars(budget)}{short}."


def sweep_screen(outcome: SweepResult, comparison: Comparison, *, reveal: bool) -> Screen:
    one_arm = len(comparison.arms) == 1
    if one_arm and outcome.planned == 1:
        return _run_screen(outcome.runs[0], reveal=reveal)
    listed = tables.runs_screen(outcome.runs) if one_arm and len(outcome.runs) <= _MOST_LISTED else []
    return spaced(listed, tables.comparison_screen(comparison), paragraph(sweep_total(outcome)))


def sweep_total(outcome: SweepResult) -> str:
    total = f"Scored {outcome.scored:,} of {outcome.planned:,}. This command spent {dollars(outcome.spent)}."
    if outcome.needless:
        money = f" and about {dollars(saved)}" if (saved := outcome.saved) else ""
        saving = count(len(outcome.needless), "run") + money
        total += f" It stopped once it had the answer, which saved {saving}. --all-seeds makes them all."
    return total


def sweep_fields(
    outcome: SweepResult, comparison: Comparison, reviews: Mapping[str, object], *, reveal: bool
) -> dict[str, Any]:
    judged = {run_id: {"judge": review} for run_id, review in reviews.items()}
    return {
        "runs": [run_fields(run, reveal=reveal) | judged.get(run.id, {}) for run in outcome.runs],
        "planned": outcome.planned,
        "scored": outcome.scored,
        "resumed": outcome.resumed,
        "spent_usd": outcome.spent,
        "saved_runs": len(outcome.needless),
        "saved_usd": outcome.saved,
        "stopped": outcome.stopped and str(outcome.stopped),
        **asdict(comparison),
    }


def _run_screen(run: Run, *, reveal: bool) -> Screen:
    from xolo.reporting.terminal.scorecard import (
        run_card,
    )  # it loads the grader, which a dry run does without

    cut_short = f"\n{paragraph(run.detail)}" if run.grade and run.detail else ""
    return spaced(f"{run.spec.label}, on seed {run.spec.books.seed}{cut_short}", run_card(run, reveal=reveal))
