"""The live line of a sweep, on standard error."""

import shutil
import sys
import threading
import time
from typing import TYPE_CHECKING

import click

from xolo.cli.output import note

if TYPE_CHECKING:
    from xolo.runs.sweep import Progress

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5


class LiveLine:
    """Redrawn in place on a terminal. A log gets a line every few seconds, if anything has changed."""

    def __init__(self, *, wanted: bool) -> None:
        self._wanted = wanted
        self._in_place = sys.stderr.isatty()
        self._began = self._shown_at = time.monotonic()
        self._shown: Progress | None = None
        self._width = 0
        self._lock = threading.Lock()

    def note(self, text: str) -> None:
        with self._lock:
            self.clear()
            note(text)

    def update(self, progress: "Progress") -> None:
        if not self._wanted:
            return
        now = time.monotonic()
        with self._lock:
            if self._in_place and now - self._shown_at >= _REDRAW_SECONDS:
                line = self._line(progress)[: shutil.get_terminal_size().columns - 1]
                click.echo(f"\r{line:{self._width}}", nl=False, err=True)
                self._width, self._shown_at = len(line), now
            elif not self._in_place and now - self._shown_at >= _LOG_SECONDS and progress != self._shown:
                note(self._line(progress))
                self._shown, self._shown_at = progress, now

    def clear(self) -> None:
        if self._width:
            click.echo(f"\r{'':{self._width}}\r", nl=False, err=True)
            self._width = 0

    def _line(self, progress: "Progress") -> str:
        from xolo.text.numbers import dollars

        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        return (
            f"{progress.done:,} of {progress.total:,} done, {progress.running} running, "
            f"spent {dollars(progress.spent)}, {minutes}:{seconds:02}"
        )
