"""What a sweep may spend, and what its runs are likely to cost."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

from generator.errors import InputError
from xolo.model.run import FINISHED, Cost, Run
from xolo.model.spec import DEFAULT_BUDGET, Spec
from xolo.model.transcript import Usage
from xolo.pricing.cost import at_dearest_rates, is_priced, price_if_possible
from xolo.pricing.prices import prices_file, tariffs
from xolo.text.numbers import dollars


def require_price(model: str, otherwise: str = "") -> None:
    if not is_priced(model):
        raise InputError(
            f"{_no_price(model)}, so the budget could not hold it. {_how_to_add_price(model)}{otherwise}"
        )


def check_prices(specs: Iterable[Spec], budget: Decimal | None) -> list[str]:
    """A note for each model with no known price. Under a budget that the user chose, one is refused."""
    models = dict.fromkeys(spec.arm.model for spec in specs)
    unpriced = [model for model in models if model and not is_priced(model)]
    if unpriced and budget is not None:
        require_price(unpriced[0], " Or leave out --budget, to run it with its cost unknown.")
    return [unpriced_note(model) for model in unpriced]


def unpriced_note(model: str) -> str:
    return (
        f"{_no_price(model)}, so the budget counts such tokens at the dearest known rates, and their cost "
        f"is unknown. {_how_to_add_price(model)}"
    )


class Estimates:
    """Mean costs of finished runs. With `cautious`, a run with no price counts at the dearest rates."""

    def __init__(self, earlier: Iterable[Run] = (), *, cautious: bool = False) -> None:
        self._cautious = cautious
        self._totals: defaultdict[object, Decimal] = defaultdict(Decimal)
        self._counts: defaultdict[object, int] = defaultdict(int)
        for run in earlier:
            self.learn(run)

    def learn(self, run: Run) -> None:
        if run.status in FINISHED and (run.cost.cost_usd is not None or self._cautious):
            amount = _budgeted_cost(run.cost)
            for group in (run.spec.arm_hash, _similar_runs(run.spec)):
                self._totals[group] += amount
                self._counts[group] += 1

    def of_arm(self, spec: Spec) -> Decimal | None:
        return Decimal(0) if spec.scripted else self._mean(spec.arm_hash)

    def of(self, spec: Spec) -> Decimal | None:
        """From the same arm or, failing that, the same agent and model on books of the same level."""
        return self._mean(_similar_runs(spec)) if (exact := self.of_arm(spec)) is None else exact

    def _mean(self, group: object) -> Decimal | None:
        return self._totals[group] / self._counts[group] if self._counts[group] else None


class Budget:
    def __init__(self, limit: Decimal | None) -> None:
        self.limit = DEFAULT_BUDGET if limit is None else limit
        self.spent = Decimal(0)
        """Tokens with no known price count at the dearest known rates."""
        self.estimates = Estimates(cautious=True)
        self._in_flight: dict[Spec, Decimal] = {}
        self.is_known = True
        """Whether every response so far had a price."""
        self._lock = threading.Lock()

    def has_room_for(self, spec: Spec) -> bool:
        """Whether this run and those in flight can all be expected to finish within the budget."""
        with self._lock:
            if self._in_flight:
                owed = sum(max(self._expected(s) - paid, Decimal(0)) for s, paid in self._in_flight.items())
                need = owed + self._expected(spec)
            else:
                need = self.estimates.of_arm(spec) or Decimal(0)  # only this arm's own costs count here
            return spec.scripted or (not self.refusal() and self.spent + need <= self.limit)

    def shortfall(self, spec: Spec) -> str:
        """Why there is no room for a run, even with none in flight."""
        return self.refusal() or (
            f"The next run should cost {dollars(self._expected(spec))}, and "
            f"{dollars(self.limit - self.spent)} is left of the budget of {dollars(self.limit)}. "
            f"{self._how_to_raise()}"
        )

    def admit(self, spec: Spec) -> None:
        with self._lock:
            self._in_flight[spec] = Decimal(0)

    def charge(self, spec: Spec, usage: Usage) -> tuple[str, ...]:
        """Add a response's cost to what was spent. Returns its model if that has no known price."""
        cost = price_if_possible([usage])
        amount = at_dearest_rates(usage) if cost.cost_usd is None else cost.cost_usd
        with self._lock:
            self.is_known &= cost.cost_usd is not None
            self.spent += amount
            if spec in self._in_flight:
                self._in_flight[spec] += amount
        return cost.unpriced

    def release(self, spec: Spec) -> None:
        with self._lock:
            self._in_flight.pop(spec, None)

    def refusal(self) -> str | None:
        """Why no more requests may be made."""
        if self.spent < self.limit:
            return None
        return f"The budget of {dollars(self.limit)} was spent. {self._how_to_raise()}"

    def _how_to_raise(self) -> str:
        if self.is_known:
            return "--budget raises it."
        return f"That counts the dearest known rates for a model with no price: add it to {prices_file()}."

    def _expected(self, spec: Spec) -> Decimal:
        if (estimate := self.estimates.of(spec)) is not None:
            return estimate
        # A guess at a run of fifteen turns. It only decides how many may start before the first has finished.
        turn = Usage(model=spec.arm.model or "", output=1000, cache_read=25_000, cache_write_5m=4000)
        return 15 * _budgeted_cost(price_if_possible([turn]))


def _similar_runs(spec: Spec) -> object:
    return spec.arm.agent, spec.arm.model, spec.books.level


def _budgeted_cost(cost: Cost) -> Decimal:
    if cost.cost_usd is not None:
        return cost.cost_usd
    tokens = Usage(
        model="",
        input=cost.input_tokens,
        output=cost.output_tokens,
        cache_read=cost.cache_read_input_tokens,
        cache_write_5m=cost.cache_creation_input_tokens,
    )
    return at_dearest_rates(tokens)


def _no_price(model: str) -> str:
    with suppress(InputError):  # the file may have been broken while a sweep was under way
        if tariffs()(model, (), None):
            return f"The model {model!r} has no price for its cache"
    return f"No price is known for the model {model!r}"


def _how_to_add_price(model: str) -> str:
    return f'In {prices_file()}, give input, output, cache_read and cache_write_5m under ["{model}"].'
