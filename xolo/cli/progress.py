"""A sweep's progress, on standard error: a bar on a terminal, and a line every few seconds in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from xolo.runs.sweep import Progress
from xolo.text.escaping import printable
from xolo.text.numbers import dollars

_LOG_SECONDS = 5


class ProgressDisplay:
    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(stderr=True)
        self._logs = not quiet and not self._console.is_interactive
        self._logged, self._logged_at = "", time.monotonic()
        columns = bars.BarColumn(20), "{task.description}", bars.TimeElapsedColumn()
        self._bar = bars.Progress(
            *columns, console=self._console, transient=True, disable=quiet or self._logs
        )
        self._task = self._bar.add_task("Starting", total=None)

    @contextmanager
    def showing(self) -> Iterator[None]:
        with self._bar:
            self._console.show_cursor()  # Rich hides it, and a killed command would leave it hidden
            yield

    def note(self, text: str) -> None:
        self._console.out(printable(text), highlight=False)

    def update(self, progress: Progress) -> None:
        done, total, running, spent = progress
        line = f"{done:,} of {total:,} done, {running} running, spent {dollars(spent)}"
        self._bar.update(self._task, description=line, completed=done, total=total)
        if self._logs and line != self._logged and time.monotonic() - self._logged_at >= _LOG_SECONDS:
            self._logged, self._logged_at = line, time.monotonic()
            self.note(line)
