"""The time that counts against a run's limit: only what the arm itself used.

Left out are waits for a person or a busy API, requests that fail, and any time that Xolo was suspended.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TICK_SECONDS = 0.1
_LONGEST_TICK = 0.5


class _AwakeClock:
    """A thread reads the time ten times a second, so a longer gap means that the process was suspended."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seconds = 0.0
        self._read_at = time.monotonic()
        self._ticker: threading.Thread | None = None

    def __call__(self) -> float:
        with self._lock:
            if not (self._ticker and self._ticker.is_alive()):
                self._ticker = threading.Thread(target=self._tick, daemon=True)
                self._ticker.start()
            before, self._read_at = self._read_at, time.monotonic()
            self._seconds += min(self._read_at - before, _LONGEST_TICK)
            return self._seconds

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            self()


awake_seconds = _AwakeClock()
"""Like `time.monotonic`, but it stands still during Ctrl-Z."""


class RunClock:
    """Serves several threads at once."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._began = awake_seconds()
        self._pauses = 0
        self._paused_at = 0.0
        self._requests: set[RequestTimer] = set()

    @property
    def seconds(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else awake_seconds()) - self._began

    @property
    def seconds_silent(self) -> float:
        """How long a request under way has gone without output. That time counts only if it then goes on."""
        with self._lock:
            return max([0, *(self.seconds - request.last_output_at for request in self._requests)])

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = awake_seconds()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:  # pauses that overlap are left out only once
                    self._began += awake_seconds() - self._paused_at

    def begin_request(self) -> "RequestTimer":
        with self._lock:
            self._requests.add(timer := RequestTimer(self))
        return timer

    def end_request(self, timer: "RequestTimer", *, answered: bool) -> None:
        """If it was not answered in full, the clock is put back to when it was sent."""
        with self._lock:
            self._requests.remove(timer)
            if not answered:
                self._began += max(0, self.seconds - timer.sent_at)


class RequestTimer:
    def __init__(self, clock: RunClock) -> None:
        self._clock, self._characters = clock, 0
        self.sent_at = self.last_output_at = clock.seconds

    def received(self, characters: int) -> None:
        """Note how much output has arrived so far. A server's pings are not output."""
        if characters > self._characters:
            self._characters, self.last_output_at = characters, self._clock.seconds
