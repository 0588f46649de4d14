"""What is said of one run beside its score, the same in the terminal and on a page."""

from traps.catalogue import TRAPS
from xolo.model.grade import Grade, Verdict
from xolo.model.run import Run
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
    totals = ", ".join(f"{name} MXN {amount:,.2f}" for name, amount in grade.true_totals)
    meaning = phrase("revenue", grade.revenue) if grade.revenue else ""
    return f"{meaning} {phrase('revenue', 'totals', totals=totals)}" if totals else meaning


def told(run: Run) -> str:
    """Empty if the instructions named no kind of trap, or were not kept."""
    named = phrase("told", "some", kinds=", ".join(run.told)) if run.told else ""
    return f"{named} {phrase('told', 'list')}" if run.given_the_list else named
