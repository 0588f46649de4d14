"""What a sweep may spend. The money goes to the oldest run first, so that it buys finished runs."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

from msgspec.structs import replace

from generator.errors import InputError
from xolo.model.run import Cost, Run
from xolo.model.spec import DEFAULT_BUDGET, Arm, Spec
from xolo.model.transcript import Usage
from xolo.pricing.cost import is_priced, price_if_possible
from xolo.pricing.prices import prices_file, tariffs, user_prices
from xolo.provider.endpoint import is_local_model
from xolo.runs.spending.estimates import Estimates, assumed_cost
from xolo.text.numbers import dollars

# Set aside for a run whose cost is not yet known. Under any usual budget, such a run is thus made alone.
_UNKNOWN_COST = Decimal(50)
# The response that takes a run past its --max-cost is paid for too.
_WITH_LAST_RESPONSE = Decimal("1.25")
_CAP_IT = " Or give --max-cost, which ends each run at that cost and scores its work so far."


def require_price(model: str, otherwise: str = "") -> None:
    if not is_priced(model):
        raise InputError(
            f"{_no_price(model)}, so the budget could not hold it. {_how_to_add_price(model)}{otherwise}"
        )


def check_prices(specs: Iterable[Spec], budget: Decimal | None) -> list[str]:
    """A note for each model with no known price. Under a limit that the user chose, one is refused."""
    notes = []
    for model, max_cost, host in dict.fromkeys((s.arm.model, s.arm.max_cost, s.endpoint) for s in specs):
        if model and not is_priced(model):
            if max_cost or budget is not None:
                option = "--max-cost" if max_cost else "--budget"
                require_price(model, f" Or leave out {option}, to run it with its cost unknown.")
            notes.append(unpriced_note(model, host))
    return notes


def unpriced_note(model: str, host: str | None) -> str:
    if is_local_model(host, model):
        return (
            f"{model} is served from this machine and has no price, so the budget does not count it. "
            f"If that server passes requests to a paid service, add the price to {prices_file()}."
        )
    return (
        f"{_no_price(model)}, so the budget counts such tokens at the dearest known rates, and their cost "
        f"is unknown. {_how_to_add_price(model)}"
    )


class Budget:
    def __init__(self, limit: Decimal | None) -> None:
        self.limit = DEFAULT_BUDGET if limit is None else limit
        self.spent = Decimal(0)
        """Tokens with no known price count at the dearest known rates."""
        self.estimates = Estimates(cautious=True)
        self._in_flight: dict[Spec, Decimal] = {}
        """What each run under way has spent, oldest first."""
        self.is_known = True
        """Whether every response so far had a price."""
        self._lock = threading.Lock()

    def has_room_for(self, spec: Spec) -> bool:
        """Whether this run and those in flight can all be expected to finish within the budget."""
        with self._lock:
            if spec.scripted:
                return True
            if self._in_flight:
                return not self.refusal() and self._covers([*self._in_flight, spec])
            return not self.shortfall(spec)

    def shortfall(self, spec: Spec) -> str | None:
        """Why there is no room for a run, even with none in flight."""
        if refusal := self.refusal():
            return refusal
        left, cut_at = self.limit - self.spent, self.estimates.cut_short_at(spec)
        # Other arms' costs never stop a command's first run, or a cheap arm might never get to show it.
        likely = self.estimates.of(spec) if self.spent else self.estimates.of_arm(spec)
        if spec.arm.max_cost and spec.arm.max_cost <= left:
            return None
        if cut_at >= left:
            cost, advice = f"more than the {dollars(cut_at)} at which one like it was cut short", _CAP_IT
        elif likely and likely > left:
            cost, advice = dollars(likely), ""
        else:
            return None
        return (
            f"The next run should cost {cost}, and {dollars(left)} is left of the budget of "
            f"{dollars(self.limit)}. {self._how_to_raise()}{advice}"
        )

    def must_wait(self, spec: Spec) -> bool:
        """Whether a run under way should pause, because older ones may need what is left."""
        with self._lock:
            runs = list(self._in_flight)
            older = runs[: runs.index(spec)] if spec in runs else []
            return any(not run.scripted for run in older) and not self._covers([*older, spec])

    def admit(self, spec: Spec) -> None:
        with self._lock:
            self._in_flight[spec] = Decimal(0)

    def charge(self, spec: Spec, usage: Usage) -> Cost:
        """Add a response's cost to what was spent."""
        usage = replace(usage, input=usage.input + usage.assumed_input)
        cost = price_if_possible([usage])
        amount = assumed_cost(usage, spec) if cost.cost_usd is None else cost.cost_usd
        with self._lock:
            self.is_known &= cost.cost_usd is not None
            self.spent += amount
            if spec in self._in_flight:
                self._in_flight[spec] += amount
        return cost

    def spent_on(self, spec: Spec) -> Decimal:
        return self._in_flight.get(spec, Decimal(0))

    def release(self, spec: Spec, run: Run | None) -> None:
        """A run has ended. Its cost is learnt in the same step, so that no other starts without it."""
        with self._lock:
            counted = self._in_flight.pop(spec, Decimal(0))
            if run:
                self.estimates.learn(run, at_least=counted)

    def refusal(self) -> str | None:
        """Why no more requests may be made."""
        if self.spent < self.limit:
            return None
        return f"The budget of {dollars(self.limit)} was spent. {self._how_to_raise()}"

    def _how_to_raise(self) -> str:
        if self.is_known:
            return "--budget raises it."
        return f"That counts the dearest known rates for a model with no price: add it to {prices_file()}."

    def _covers(self, runs: list[Spec]) -> bool:
        most_paid: dict[Arm, Decimal] = {}
        firsts: dict[tuple[Arm, str], Spec] = {}
        for run, paid in self._in_flight.items():
            most_paid[run.arm] = max(paid, most_paid.get(run.arm, paid))
            firsts.setdefault((run.arm, run.arm_hash), run)
        still_needed = Decimal(0)
        for run in runs:
            is_first = firsts.get((run.arm, run.arm_hash), run) == run
            set_aside = self._set_aside(run, most_paid.get(run.arm, Decimal(0)), is_first)
            still_needed += max(set_aside - self.spent_on(run), Decimal(0))
        return self.spent + still_needed <= self.limit

    def _set_aside(self, spec: Spec, most_paid: Decimal, is_first: bool) -> Decimal:
        """The most that a run can be expected to cost. The last two are among its arm's runs in flight."""
        if spec.scripted:
            return Decimal(0)
        amount = self.estimates.dearest(spec)
        # An edited brief may cost far more than it did, so its second run waits for its first.
        if amount is None or (not is_first and self.estimates.of_arm(spec) is None):
            amount = _UNKNOWN_COST
        if (so_far := max(self.estimates.cut_short_at(spec), most_paid)) > amount:
            amount = 2 * so_far  # it has outgrown every finished run, so assume that it is half done
        return min(amount, spec.arm.max_cost * _WITH_LAST_RESPONSE) if spec.arm.max_cost else amount


def _no_price(model: str) -> str:
    with suppress(InputError):  # the file may have been broken while a sweep was under way
        if tariffs(user_prices())(model, (), None):
            return f"The model {model!r} has no price for its cache"
    return f"No price is known for the model {model!r}"


def _how_to_add_price(model: str) -> str:
    return f'In {prices_file()}, give input, output, cache_read and cache_write_5m under ["{model}"].'
