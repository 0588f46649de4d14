"""A sweep's forecast and outcome, as people and programs read them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from msgspec.structs import asdict

from xolo.model.run import Run
from xolo.reporting.comparison import Comparison
from xolo.reporting.fields import run_fields
from xolo.reporting.terminal import tables
from xolo.reporting.terminal.columns import columns, paragraph
from xolo.reporting.terminal.run_card import run_card
from xolo.runs.forecast import Forecast
from xolo.runs.sweep import SweepResult
from xolo.text.numbers import count, dollars

_MOST_LISTED = 40


def forecast_text(plan: Forecast, budget: Decimal) -> str:
    rows = [
        [run.arm, str(run.seed), str(run.repeat), "finished" if run.finished else dollars(run.estimate_usd)]
        for run in plan.runs
    ]
    left = count(sum(not run.finished for run in plan.runs), "run")
    if plan.estimate_usd is None:
        likely = "The cost is unknown until a run like each has finished: try one seed first."
    else:
        likely = f"Going by earlier runs, that should cost {dollars(plan.estimate_usd)}."
    short = ", so the sweep would stop early" if (plan.estimate_usd or 0) > budget else ""
    table = columns(["arm", "seed", "repeat", "likely cost"], rows, wraps=0)
    return f"{table}\n\n" + paragraph(f"{left} to make. {likely} The budget is {dollars(budget)}{short}.")


def sweep_text(outcome: SweepResult, comparison: Comparison, *, reveal: bool) -> str:
    one_arm = len(comparison.arms) == 1
    if one_arm and outcome.planned == 1:
        return _run_text(outcome.runs[0], reveal=reveal)
    blocks = [tables.runs_text(outcome.runs)] if one_arm and len(outcome.runs) <= _MOST_LISTED else []
    total = f"Scored {outcome.scored:,} of {outcome.planned:,}. This command spent {dollars(outcome.spent)}."
    return "\n\n".join([*blocks, tables.comparison_text(comparison), total])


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
        "stopped": outcome.stopped and str(outcome.stopped),
        **asdict(comparison),
    }


def _run_text(run: Run, *, reveal: bool) -> str:
    cut_short = f"\n{paragraph(run.detail)}" if run.grade and run.detail else ""
    return f"{run.spec.label}, on seed {run.spec.books.seed}{cut_short}\n\n{run_card(run, reveal=reveal)}"
