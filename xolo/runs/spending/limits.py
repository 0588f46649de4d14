"""What pauses or stops the runs of a sweep: its budget, their own cost, a busy API, and an abort."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from xolo.model.recorder import Stop
from xolo.model.spec import Spec
from xolo.model.transcript import Step, Usage
from xolo.runs.spending.budget import Budget, unpriced_note
from xolo.store.journal import Journal
from xolo.text.numbers import dollars

_PAUSE_SECONDS = 0.1
_NO_INPUT_COUNT = (
    "The server did not count some input tokens. What this command spent includes an estimate of them, "
    "and each run's cost leaves them out."
)


@dataclass
class SweepLimits:
    budget: Budget
    warn: Callable[[str], None]
    aborted: str | None = None
    """Why the sweep was aborted. Once it is set, the runs in flight stop."""
    held_until: float = 0
    """No request is made before this time, on the monotonic clock."""

    def hold(self, seconds: float) -> None:
        self.held_until = max(self.held_until, time.monotonic() + seconds)


class RunSupervisor:
    """One run's `Supervisor`: journals what the agent does, and enforces the sweep's limits."""

    def __init__(self, spec: Spec, journal: Journal, limits: SweepLimits) -> None:
        self._spec, self._journal, self._limits = spec, journal, limits
        self._own_cost = Decimal(0)
        """The cost of its whole responses with a known price. The rest is no fault of the arm's."""

    def record(self, event: Step | Usage) -> None:
        self._journal.write(event)
        if isinstance(event, Usage):
            cost = self._limits.budget.charge(self._spec, event)
            if cost.cost_usd and not event.cut:
                self._own_cost += cost.cost_usd
            if event.assumed_input and cost.cost_usd:
                self._limits.warn(_NO_INPUT_COUNT)
            for model in cost.unpriced:
                self._limits.warn(unpriced_note(model, self._spec.endpoint))

    def check(self) -> None:
        if self._limits.aborted:
            raise Stop("interrupted", self._limits.aborted)

    def seconds_to_wait(self) -> float:
        self.check()
        self._enforce_max_cost()
        if refusal := self._limits.budget.refusal():
            raise Stop("interrupted", refusal)  # "limit" would be scored, and the arm is not at fault
        if self._limits.budget.must_wait(self._spec):
            return _PAUSE_SECONDS
        return self._limits.held_until - time.monotonic()

    def hold(self, seconds: float) -> None:
        self._limits.hold(seconds)

    def _enforce_max_cost(self) -> None:
        if not (cap := self._spec.arm.max_cost) or self._limits.budget.spent_on(self._spec) < cap:
            return
        detail = f"It reached its cost limit of {dollars(cap)}"
        if self._own_cost >= cap:
            raise Stop("limit", f"{detail}.")
        raise Stop("interrupted", f"{detail}, but only by counting responses that were cut or have no price.")
