"""Runs a program of the user's in the sandbox, where the metering proxy is its only way to a model."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import click

from generator.errors import InputError
from xolo.agents.own.conversation import Transcriber
from xolo.agents.own.sources import require_mountable
from xolo.files.temporary import temporary_folder
from xolo.files.writing import write_files
from xolo.model.agent import Task
from xolo.model.recorder import Recorder, Stop
from xolo.model.spec import Command, Job
from xolo.model.transcript import Step
from xolo.provider import endpoint
from xolo.provider.credentials import PLACEHOLDER, require_credential
from xolo.provider.proxy.relay import Relay
from xolo.provider.proxy.server import Proxy
from xolo.sandbox import Mount, Port, Sandbox, require, toolbox
from xolo.text.excerpt import Excerpt

PACKAGES = ("anthropic", "python-dotenv")
"""What a Python program gets besides the sandbox's own packages."""
MAX_REPLY = 2_000_000
"""Bytes that are kept of what a program prints, half from each end."""
_LONGEST_ARGUMENT = 128 * 1024 - 1  # Linux's
_LINES_OF_AN_ERROR, _BYTES_OF_AN_ERROR = 5, 4000
_POLL_SECONDS = 0.05


class CommandAgent:
    scripted = False

    def __init__(self, command: Command) -> None:
        self._command = command

    def check(self, job: Job) -> list[str]:
        arm = job.spec.arm
        if arm.mode != "default" or arm.effort:
            raise InputError(f"Xolo cannot set a mode or an effort for {arm.agent}. Set it in the program.")
        if len(job.brief.encode()) > _LONGEST_ARGUMENT:
            raise InputError("The brief is too long to be a program's argument: the limit is 128 KB.")
        for folder in self._command.mounts:
            require_mountable(Path(folder))
        require_credential()
        endpoint.base_url()
        require("port")
        return []

    def run(self, task: Task) -> None:
        job, recorder, credential = task.job, task.recorder, require_credential()
        recorder.add(Step("prompt", job.brief))
        relay = Relay(credential, recorder, job.spec.arm, Transcriber(recorder, job.brief))
        with temporary_folder() as folder, Sandbox(task.workspace) as sandbox:
            output, errors = folder / "output", folder / "errors"
            with Proxy(relay) as proxy:
                port = Port.to(proxy.path)
                argv, mounts, env = self._sandboxed_command(sandbox, folder / "agent")
                env |= {
                    "ANTHROPIC_API_KEY": PLACEHOLDER,
                    "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port.number}",
                }
                env |= {"ANTHROPIC_MODEL": job.spec.arm.model} if job.spec.arm.model else {}
                line = sandbox.wrap([*argv, job.brief], writable=True, mounts=mounts, env=env, port=port)
                ending = _run_program(line, output, errors, recorder, proxy)
            if reply := _text_in(output, MAX_REPLY):
                recorder.add(Step("reply", reply))
            _raise_unless_complete(ending, relay, _text_in(errors, _BYTES_OF_AN_ERROR))

    def _sandboxed_command(
        self, sandbox: Sandbox, folder: Path
    ) -> tuple[list[str], list[Mount], dict[str, str]]:
        """The command, in the sandbox's paths, with its mounts and variables."""
        argv, files, folders = self._command.argv, self._command.files, self._command.mounts
        if not files:
            return list(argv), [Mount(Path(path).resolve(), path) for path in folders], {}
        write_files(files, folder / "program")
        own = Mount(folder, "/opt/agent")
        # A Mac cannot mount, so the packages are gathered by links, which work on both systems.
        packages = [Mount(path, f"/opt/packages/{path.name}") for path in toolbox.installed_files(*PACKAGES)]
        (folder / "packages").mkdir()
        for package in packages:
            (folder / "packages" / package.source.name).symlink_to(sandbox.seen(package))
        seen = sandbox.seen(own)
        return ["python", f"{seen}/program/{argv[0]}"], [own, *packages], {"PYTHONPATH": f"{seen}/packages"}


def _run_program(line: list[str], output: Path, errors: Path, recorder: Recorder, proxy: Proxy) -> int | Stop:
    """Runs the program, and gives its exit status or else why it was ended."""
    with output.open("wb") as stdout, errors.open("wb") as stderr:
        process = subprocess.Popen(
            line, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env={}, start_new_session=True
        )
    try:
        while not proxy.stop:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(_POLL_SECONDS)
                return proxy.stop or status
            recorder.check()
        return proxy.stop
    except Stop as stop:
        return stop
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _raise_unless_complete(ending: int | Stop, relay: Relay, errors: str) -> None:
    failure = relay.failure
    if isinstance(ending, Stop) and ending.status != "limit":
        raise ending
    if failure and failure.transient:  # an outage is no score, even if the program caught the error
        raise failure.stop()
    if isinstance(ending, Stop):
        raise ending
    if ending and failure and failure.status == "limit":
        raise failure.stop()
    if ending:
        last_lines = "\n".join(errors.splitlines()[-_LINES_OF_AN_ERROR:]) or "It gave no reason."
        raise Stop("failed", f"The program ended with exit status {ending}:\n{last_lines}")


def _text_in(path: Path, keep: int) -> str:
    excerpt = Excerpt(keep)
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            excerpt.add(chunk)
    return click.unstyle(excerpt.text()).strip()
