"""Connects the SDK to the program in its sandbox.

The SDK's own transport passes on this process's environment, takes seconds to end a program, and does
not let us read the program's output.
"""

import asyncio
import json
import logging
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import IO, Any

from claude_agent_sdk import Transport

from xolo.agents.claude_code.program import stderr_tail

_LONGEST_LINE = 128 << 20  # a picture or a PDF that a tool read is on one line, twice
_SECONDS_TO_SAVE, _SECONDS_TO_EXIT = 30, 5


class Process(Transport):
    """Passes each line to `listen` before the SDK, so that a call is recorded before its permission."""

    def __init__(
        self, process: asyncio.subprocess.Process, stderr: IO[bytes], listen: Callable[[dict[str, Any]], None]
    ) -> None:
        assert process.stdin and process.stdout
        self._process, self._listen = process, listen
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, stderr
        self.stderr_tail = ""
        """The end of its standard error. Set by `close`."""
        logging.getLogger("claude_agent_sdk").setLevel(logging.CRITICAL)  # the run's status tells of failures

    @classmethod
    async def start(cls, command: Sequence[str], listen: Callable[[dict[str, Any]], None]) -> "Process":
        pipe, stderr = asyncio.subprocess.PIPE, tempfile.TemporaryFile()  # noqa: SIM115
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=pipe,
            stdout=pipe,
            stderr=stderr,
            env={},
            limit=_LONGEST_LINE,
            start_new_session=True,
        )
        return cls(process, stderr, listen)

    async def connect(self) -> None:
        """Nothing to do: `start` has launched the process."""

    def is_ready(self) -> bool:
        return self._process.returncode is None

    async def write(self, data: str) -> None:
        self._stdin.write(data.encode())
        await self._stdin.drain()

    async def read_messages(self) -> AsyncIterator[dict[str, Any]]:
        async for data in self._stdout:
            if data.startswith(b"{") and data.endswith(b"\n"):
                self._listen(line := json.loads(data))
                yield line
        # Without an error, the SDK would wait a minute for replies to its pending requests.
        raise EOFError

    async def end_input(self) -> None:
        self._stdin.close()

    def interrupt(self) -> None:
        """On Linux this ends the sandbox and all in it at once. On a Mac the program ends its children."""
        with suppress(ProcessLookupError):
            self._process.terminate()
        asyncio.get_running_loop().call_later(_SECONDS_TO_EXIT, self._kill)

    async def close(self) -> None:
        """Waits for Claude Code to save its session, which the next process may resume."""
        await self.end_input()
        timer = asyncio.get_running_loop().call_later(_SECONDS_TO_SAVE, self.interrupt)
        await self._process.wait()
        timer.cancel()
        if not self._stderr.closed:
            with self._stderr as stderr:
                stderr.seek(0)
                self.stderr_tail = stderr_tail(stderr.read())

    def _kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
