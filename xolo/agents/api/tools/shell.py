"""Runs all of a run's commands in one sandbox, because starting one costs as much as ten commands."""

import os
import secrets
import selectors
import signal
import subprocess
import time
from contextlib import suppress

from generator.resources import resource_text
from generator.text import decode
from xolo.agents.api.tools.calls import ToolError
from xolo.model.clock import awake_seconds
from xolo.model.recorder import Recorder, Stop
from xolo.sandbox import Sandbox
from xolo.sandbox.cores import every_core
from xolo.text.excerpt import Excerpt

MAX_SHOWN = 30_000
"""Bytes of a command's output that the model gets."""
MAX_PRINTED = 64_000_000
"""Bytes of output past which a command is ended."""
_POLL_SECONDS = 0.25
_EXIT_SECONDS = 1.0
_STATUS_WIDTH = 3


class Shell:
    def __init__(self, sandbox: Sandbox, recorder: Recorder) -> None:
        self._sandbox, self._recorder = sandbox, recorder
        self._process: subprocess.Popen[bytes] | None = None
        self._writable = False

    def run(self, command: str, *, writable: bool, seconds: float, keep: int = MAX_SHOWN) -> tuple[str, int]:
        """The output and exit status. If it is too slow or too long, kills it and raises ToolError."""
        if writable != self._writable:
            self.close()
        process = self._process or self._start(writable)
        output = Excerpt(keep)
        try:
            status = self._exchange(process, command, output, seconds)
        except BaseException:
            self.close(grace=0)
            raise
        return output.text(), status

    def close(self, grace: float = _EXIT_SECONDS) -> None:
        """Kill the sandbox, after `grace` seconds to exit: only then is its CPU time counted."""
        process, self._process = self._process, None
        if process and process.stdin:
            with process:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                _drain(process, grace)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                _drain(process, _EXIT_SECONDS)

    def _start(self, writable: bool) -> subprocess.Popen[bytes]:
        self._writable = writable
        with every_core():
            self._process = process = subprocess.Popen(
                self._sandbox.script(resource_text("xolo.agents.api.tools", "shell.sh"), writable=writable),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={},
                start_new_session=True,
            )
        said = b""
        while not said.endswith(b"\0"):
            self._recorder.check()
            if (chunk := _read(process, _POLL_SECONDS)) == b"":
                raise Stop(
                    "failed", f"The sandbox did not start ({decode(said).strip()}). Run `xolo doctor`."
                )
            said += chunk or b""
        return process

    def _exchange(
        self, process: subprocess.Popen[bytes], command: str, output: Excerpt, seconds: float
    ) -> int:
        """Send a command and take its output, up to the mark that shell.sh prints before its status."""
        assert process.stdin
        mark, deadline = secrets.token_hex(8).encode(), awake_seconds() + seconds
        with suppress(BrokenPipeError):  # the read below finds that the shell has gone
            process.stdin.write(b"%s\0%s\0" % (mark, command.encode()))
            process.stdin.flush()
        held, closing = b"", len(mark) + _STATUS_WIDTH
        while True:
            self._recorder.check()
            chunk = _read(process, min(_POLL_SECONDS, seconds))
            held += chunk or b""
            before, _, after = held.partition(b"\0" + mark)
            if len(after) >= _STATUS_WIDTH and after[:_STATUS_WIDTH].isdigit():
                output.add(before)
                return int(after[:_STATUS_WIDTH])
            output.add(held[:-closing])  # the rest may be the start of the mark
            held = held[-closing:]
            if chunk == b"":
                reason = "The shell ended before the command did"
            elif awake_seconds() > deadline:
                reason = f"The command was ended: it took more than {seconds:g} seconds"
            elif output.size > MAX_PRINTED:
                reason = f"The command was ended: it printed more than {MAX_PRINTED // 10**6} MB"
            else:
                continue
            output.add(held)
            raise ToolError(f"{output.text().rstrip()}\n{reason}.".lstrip())


def _read(process: subprocess.Popen[bytes], seconds: float) -> bytes | None:
    """The next piece of output: empty at its end, and None if none comes in that time."""
    assert process.stdout
    with selectors.PollSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        return os.read(process.stdout.fileno(), 1 << 16) if selector.select(seconds) else None


def _drain(process: subprocess.Popen[bytes], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and _read(process, left):
        pass
