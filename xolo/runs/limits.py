"""What pauses or stops the runs of a sweep: its budget, a busy API, and an abort."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from xolo.model.recorder import Stop
from xolo.model.spec import Spec
from xolo.model.transcript import Step, Usage
from xolo.runs.budget import Budget, unpriced_note
from xolo.store.journal import Journal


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

    def record(self, event: Step | Usage) -> None:
        self._journal.write(event)
        if isinstance(event, Usage):
            for model in self._limits.budget.charge(self._spec, event):
                self._limits.warn(unpriced_note(model))

    def check(self) -> None:
        if self._limits.aborted:
            raise Stop("interrupted", self._limits.aborted)

    def seconds_to_wait(self) -> float:
        self.check()
        if refusal := self._limits.budget.refusal():
            raise Stop("interrupted", refusal)  # "limit" would be scored, and the arm is not at fault
        return self._limits.held_until - time.monotonic()

    def hold(self, seconds: float) -> None:
        self._limits.hold(seconds)
