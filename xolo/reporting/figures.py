"""Numbers as people read them, the same in the terminal and on a page."""

import datetime
from decimal import Decimal

from xolo.model.run import Cost, Run
from xolo.reporting.statistics.inference import Interval
from xolo.reporting.statistics.summary import Summary
from xolo.reporting.wording import phrase
from xolo.text.numbers import dollars

NONE = "–"


def dollar_gap(amount: Decimal | float | None) -> str:
    return f"+{dollars(amount)}" if amount is not None and amount >= 0 else dollars(amount)


def unit_cost(each: Decimal | None, spent: Decimal | None) -> str:
    """A cost per run or per trap. A dash if the total is known but there is nothing to divide it by."""
    return NONE if each is None and spent is not None else dollars(each)


def at_least(figure: str, lower_bound: int) -> str:
    """A figure in dollars, marked if any cost that went into it is only a lower bound."""
    return f"at least {figure}" if lower_bound and figure.startswith("$") else figure


def cost_of(arm: Summary, amount: Decimal | None) -> str:
    """One of an arm's costs, marked if it is a lower bound or was stated by the user."""
    figure = at_least(unit_cost(amount, arm.spent), arm.lower_bound)
    return f"{figure} as stated" if arm.stated and amount is not None else figure


def paid(cost: Cost) -> str:
    if cost.cost_usd is None:
        return dollars(None)
    stated = ", partly as stated" if cost.output_tokens else " as stated"
    return at_least(dollars(cost.cost_usd), cost.lower_bound) + (stated if cost.stated else "")


def cost(run: Run) -> str:
    return paid(run.cost) + (" API equivalent" if run.subscription else "")


def score(run: Run) -> str:
    """As in "3 of 7", or the reason that the run has no score."""
    return f"{run.score} of {run.grade.out_of}" if run.grade else phrase("unscored", run.status)


def mean_score(value: float | None, out_of: int | None) -> str:
    return "not scored" if value is None else f"{mean(value)} of {out_of}"


def revenue(arm: Summary) -> str:
    """As in "right" or, where the arm's runs differ, "2 wrong". A wrong figure is never left unsaid."""
    outcome = next((each for each in ("wrong", "right", "not given") if each in arm.revenue), None)
    if outcome is None:
        return NONE
    return outcome if arm.revenue[outcome] == arm.scored else f"{arm.revenue[outcome]} {outcome}"


def tokens(cost: Cost) -> dict[str, str]:
    """Dashes where none were counted and yet the work was not free, as for a report from a file."""
    counts = {
        "input": cost.input_tokens,
        "output": cost.output_tokens,
        "cache read": cost.cache_read_input_tokens,
        "cache written": cost.cache_creation_input_tokens,
    }
    known = any(counts.values()) or (cost.cost_usd == 0 and not cost.stated)
    return {kind: f"{number:,}" if known else NONE for kind, number in counts.items()}


def pesos(amount: Decimal | None) -> str:
    return NONE if amount is None else f"{amount:,.0f}"


def mean(value: float | None) -> str:
    return NONE if value is None else f"{value:,.1f}"


def tally(arm: Summary, value: float | None) -> str:
    """One of an arm's means. A single run's is a whole number."""
    return f"{value:,.0f}" if arm.scored == 1 and value is not None else mean(value)


def change(gain: float | None) -> str:
    return f"{gain:+.1f}" if gain else mean(gain)


def percent(rate: float | None) -> str:
    """Never rounded to 100% or 0%: 0.999 is shown as 99%, and 0.001 as 1%."""
    if rate is None:
        return NONE
    return f"{min(max(rate, 0.01), 0.99) if 1e-9 < rate < 1 - 1e-9 else rate:.0%}"


def score_range(interval: Interval | None) -> str:
    return f"{interval.low:.1f}–{interval.high:.1f}" if interval else NONE


def rate_range(interval: Interval) -> str:
    return f"{percent(interval.low)}–{percent(interval.high)}".replace("%", "")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    if seconds < 0.1:
        return "<0.1 s"
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds / 60:.1f} min"


def moment(when: datetime.datetime) -> str:
    """In the reader's time zone."""
    return f"{when.astimezone():%Y-%m-%d %H:%M}"
