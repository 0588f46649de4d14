"""One run's sandbox, on whichever system this is."""

import platform
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from generator.resources import resource_text
from xolo.sandbox import bubblewrap, seatbelt, toolbox
from xolo.sandbox.mount import Mount, Port

ENV = {
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
    # Many runs share the processors, and each of these threads reserves memory.
    "OMP_THREAD_LIMIT": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Sandbox:
    """Holds a workspace, and a scratch folder that is the programs' /tmp and home until it is closed."""

    def __init__(self, workspace: Path) -> None:
        self._mac = platform.system() == "Darwin"
        self.workspace = Mount(workspace.resolve(), "/workspace")
        # Beside the workspace, so that the next sweep removes both if this process is killed.
        self._own = TemporaryDirectory(dir=self.workspace.source.parent, ignore_cleanup_errors=True)
        self.scratch = Mount(Path(self._own.name, "tmp"), "/tmp", writable=True)
        self.scratch.source.mkdir()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._own.cleanup()

    def seen(self, mount: Mount) -> str:
        """The mount's path, as a program in the sandbox sees it."""
        return str(mount.source.resolve()) if self._mac else mount.target

    def wrap(
        self,
        argv: Sequence[str],
        *,
        writable: bool,
        mounts: Sequence[Mount] = (),
        env: Mapping[str, str] | None = None,
        port: Port | None = None,
    ) -> list[str]:
        """The command line that runs a program in the workspace, with none of this process's environment.

        `env` can be read in the list of processes, so it must hold no secret.
        """
        return [
            *self.script('exec "$@"', writable=writable, mounts=mounts, env=env, port=port),
            "bash",
            *argv,
        ]

    def script(
        self,
        text: str,
        *,
        writable: bool,
        mounts: Sequence[Mount] = (),
        env: Mapping[str, str] | None = None,
        port: Port | None = None,
    ) -> list[str]:
        """The command line that runs a Bash script in the sandbox. See `wrap`."""
        shown = [self.workspace._replace(writable=writable), self.scratch, *mounts]
        home = self.seen(self.scratch)
        variables = {**ENV, **toolbox.bytecode(home), "HOME": home, "TMPDIR": home, **(env or {})}
        forwarder = []
        if port:
            shown.append(socket := Mount(port.socket, "/opt/port.sock"))
            program = resource_text("xolo.sandbox", "forward.py")
            forwarder = ["python", "-I", "-c", program, str(port.number), self.seen(socket)]
        if self._mac:
            launcher = seatbelt.confine(shown, self.scratch.source, variables, port)
        else:
            launcher = bubblewrap.confine(shown, self.scratch.source, variables)
        limits = resource_text("xolo.sandbox", "limits.sh")
        start = f"cd {shlex.quote(self.seen(self.workspace))} || exit; unset OLDPWD"
        return [*launcher, *forwarder, "/bin/bash", "--norc", "-c", f"{limits}{start}\n{text}"]
