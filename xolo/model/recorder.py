"""Keeps a run's transcript as it happens, and tells the agent when to stop."""

import time
from typing import Protocol

from xolo.model.clock import RunClock
from xolo.model.transcript import Status, Step, Transcript, Usage

_POLL_SECONDS = 0.1


class Stop(Exception):
    """Ends a run that did not complete."""

    def __init__(self, status: Status, detail: str, *, fatal: bool = False, transient: bool = False) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.fatal = fatal
        """Every other run would fail too, as with a rejected credential or an unknown model."""
        self.transient = transient
        """The service is busy, so other runs should hold back."""


class Supervisor(Protocol):
    """What a run reports to, and asks before each request. It may be on another machine."""

    def record(self, event: Step | Usage) -> None:
        """Journal a step or a paid response. Never raises."""

    def check(self) -> None:
        """Raise `Stop` if the sweep was stopped."""

    def seconds_to_wait(self) -> float:
        """The seconds to wait before a request. Raises `Stop` if it may not be made at all."""

    def hold(self, seconds: float) -> None:
        """Keep every run from making a request for that long."""


class Recorder:
    def __init__(self, timeout: float = 1800, supervisor: Supervisor | None = None) -> None:
        self.transcript = Transcript()
        self.timeout = timeout
        self._supervisor = supervisor
        self.clock = RunClock()

    def add(self, step: Step) -> None:
        self.transcript.steps.append(step)
        if self._supervisor:
            self._supervisor.record(step)

    def charge(self, usage: Usage) -> None:
        """Count one paid response. Never raises, so that nothing paid for goes unrecorded."""
        self.transcript.responses.append(usage)
        if self._supervisor:
            self._supervisor.record(usage)

    def check(self) -> None:
        """Raise `Stop` if the run is out of time or was interrupted. Cheap: call it whenever waiting."""
        if self._supervisor:
            self._supervisor.check()
        if (silent := self.clock.seconds_silent) >= self.timeout:
            raise Stop("api_error", f"The API gave no output for {self.timeout:g} seconds.", transient=True)
        if self.clock.seconds - silent >= self.timeout:
            raise Stop("limit", f"It ran out of time ({self.timeout:g} seconds).")

    def before_request(self) -> None:
        """Call before each request to a model. Waits out a rate limit; raises `Stop` past the budget."""
        self.check()
        while self._supervisor and (seconds := self._supervisor.seconds_to_wait()) > 0:
            self._wait(seconds)

    def back_off(self, seconds: float) -> None:
        """The service is busy: hold this run's next request, and every other run's, for that long."""
        if self._supervisor:
            self._supervisor.hold(seconds)
        self._wait(seconds)

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        with self.clock.paused():
            while (left := until - time.monotonic()) > 0:
                time.sleep(min(left, _POLL_SECONDS))
                self.check()
