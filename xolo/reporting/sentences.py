"""What is said of a run or an attempt beside its score, the same in the terminal and on a page."""

from traps.catalogue import TRAPS
from xolo.model.grade import Grade, Verdict
from xolo.model.run import Run
from xolo.reporting import figures
from xolo.reporting.statistics.summary import Summary
from xolo.reporting.wording import phrase


def definition(trap: str) -> str:
    """Empty for a trap that this version no longer has."""
    return TRAPS[trap].summary if trap in TRAPS else ""


def shortfall(verdict: Verdict, outcome: str) -> str:
    """Why words that touch a trap earned no point. Empty for a plain miss."""
    is_explained = outcome == "pointed" or (outcome != "found" and verdict.reason)
    return phrase("outcomes", outcome, reason=verdict.reason) if is_explained else ""


def phase(name: str) -> tuple[str, str]:
    """The heading of an autopsy's phase, and what it means."""
    return phrase("phase_names", name), phrase("phases", name)


def revenue(grade: Grade) -> str:
    """What the verdict on the revenue means, with the true totals if this grade was shown with them."""
    return f"{phrase('revenue', grade.revenue)} {true_totals(grade)}".strip() if grade.revenue else ""


def true_totals(grade: Grade) -> str:
    totals = ", ".join(f"{name} MXN {amount:,.2f}" for name, amount in grade.true_totals)
    return totals and phrase("revenue", "totals", totals=totals)


def told(run: Run) -> str:
    """Empty if the instructions named no kind of trap, or were not kept."""
    named = phrase("told", "some", kinds=", ".join(run.told)) if run.told else ""
    return f"{named} {phrase('told', 'list')}" if run.given_the_list else named


def score_of(attempt: Summary) -> str:
    """As in "5 of 7". Only an average has a decimal."""
    return f"{figures.tally(attempt, attempt.score)} of {attempt.out_of}" if attempt.scored else "not scored"


def traps_found(attempt: Summary) -> str:
    """As in "5 of 7 traps", or "5.3 of 7 traps on average"."""
    return phrase("result", "mean" if attempt.scored > 1 else "found", score=score_of(attempt))


def cost_of(attempt: Summary) -> str:
    """As in "for $0.42", or "for $0.42 a run"."""
    if attempt.cost_per_run is None:
        return phrase("result", "cost_unknown")
    cost = figures.cost_of(attempt, attempt.cost_per_run)
    return phrase("result", "cost_each" if attempt.scored > 1 else "cost", cost=cost)
