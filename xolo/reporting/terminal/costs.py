"""A cost broken down for people: by model for a transcript, and by arm for the stored runs."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from xolo.model.run import Cost, Run
from xolo.model.transcript import Usage
from xolo.pricing.cost import price, total
from xolo.pricing.spent import repriced_run, unshared_costs
from xolo.reporting.figures import at_least, tokens
from xolo.reporting.terminal.layout import Screen, styled, table
from xolo.sessions.cost.caveats import spending_notes, unpriced_notes
from xolo.sessions.cost.spending import Spending
from xolo.store.runs import DamagedRunError, Store
from xolo.text.numbers import count


class CostBreakdown(NamedTuple):
    title: str
    by: str
    """What the parts are: "model" or "arm"."""
    parts: dict[str, Cost]
    cost: Cost
    notes: list[str]

    def fields(self) -> dict[str, Any]:
        return {**asdict(self.cost), f"by_{self.by}": self.parts, "notes": self.notes}


def costs_of_spending(spending: Spending) -> CostBreakdown:
    by_model: defaultdict[str, list[Usage]] = defaultdict(list)
    for usage in spending.responses:
        by_model[usage.model].append(usage)
    parts = {model: price(responses) for model, responses in sorted(by_model.items())}
    cost = total(parts.values())
    notes = spending_notes(spending, cost)
    if "no_result" in spending.gaps:
        notes.append(f"The cost is {_dollars(total(part for part in parts.values() if not part.unpriced))}.")
        parts = {model: replace(part, cost_usd=None) for model, part in parts.items()}
        cost = replace(cost, cost_usd=None)
    return CostBreakdown(count(spending.sessions, "session"), "model", parts, cost, notes)


def costs_of_runs(runs: Sequence[Run], store: Store) -> CostBreakdown:
    by_arm: defaultdict[str, list[Cost]] = defaultdict(list)
    for run, cost in zip(runs, unshared_costs([_at_todays_prices(run, store) for run in runs]), strict=True):
        by_arm[run.spec.label + (", API equivalent" if run.subscription else "")].append(cost)
    parts = {label: total(costs) for label, costs in by_arm.items()}
    cost = total(parts.values())
    return CostBreakdown(
        f"{count(len(runs), 'run')} in {store.folder}", "arm", parts, cost, unpriced_notes(cost)
    )


def _at_todays_prices(run: Run, store: Store) -> Run:
    if run.cost.unpriced or run.cost.own_prices:  # the user may have added or corrected the price since
        with suppress(DamagedRunError):
            return repriced_run(run, store.evidence(run).transcript.responses)
    return run


def costs_screen(breakdown: CostBreakdown) -> Screen:
    by = "attempt" if breakdown.by == "arm" else breakdown.by  # "arm" stays the name of the field in --json
    headings = [by, *(kind.replace(" ", "\n") for kind in tokens(breakdown.cost)), "cost"]
    rows = [
        [label, *tokens(cost).values(), _dollars(cost)]
        for label, cost in [*breakdown.parts.items(), ("total", breakdown.cost)]
    ]
    return [styled(f"Tokens and cost of {breakdown.title}", "bold"), "", table(headings, rows)]


def _dollars(cost: Cost) -> str:
    if cost.cost_usd is None:
        return "unknown"
    return at_least(f"${cost.cost_usd:,.6f}", cost.lower_bound) + (" as stated" if cost.stated else "")
