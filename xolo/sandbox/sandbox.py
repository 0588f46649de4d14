"""One run's sandbox, on whichever system this is."""

import functools
import platform
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from generator.errors import XoloError
from generator.resources import resource
from generator.text import decode
from xolo.files.temporary import temporary_folder
from xolo.sandbox import bubblewrap, seatbelt, toolbox
from xolo.sandbox.mount import Mount

UBUNTU_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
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
        self._own = ExitStack()
        self.workspace = Mount(workspace.resolve(), "/workspace")
        self.scratch = Mount(self._own.enter_context(temporary_folder()) / "tmp", "/tmp", writable=True)
        self.scratch.source.mkdir()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._own.close()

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
    ) -> list[str]:
        """The command line that runs a program in the workspace, with none of this process's environment.

        `env` can be read in the list of processes, so it must hold no secret.
        """
        return [*self.script('exec "$@"', writable=writable, mounts=mounts, env=env), "bash", *argv]

    def script(
        self, text: str, *, writable: bool, mounts: Sequence[Mount] = (), env: Mapping[str, str] | None = None
    ) -> list[str]:
        """The command line that runs a Bash script in the sandbox. See `wrap`."""
        shown = [self.workspace._replace(writable=writable), self.scratch, *mounts]
        home = self.seen(self.scratch)
        variables = {**ENV, **toolbox.bytecode(home), "HOME": home, "TMPDIR": home, **(env or {})}
        launcher = (seatbelt if self._mac else bubblewrap).confine(shown, self.scratch.source, variables)
        limits = Path(__file__).with_name("limits.sh").read_text(encoding="utf-8")
        start = f"cd {shlex.quote(self.seen(self.workspace))} || exit; unset OLDPWD"
        return [*launcher, "/bin/bash", "--norc", "-c", f"{limits}{start}\n{text}"]


@functools.cache
def require() -> None:
    """Raise XoloError, with the fix, unless a sandbox starts, runs Python and hides Xolo."""
    system = platform.system().lower()
    if system not in ("linux", "darwin"):
        raise _refusal("unsupported")
    if system == "linux" and not shutil.which("bwrap"):
        raise _refusal("missing")
    if said := error_from(f"python -c pass && test ! -r {shlex.quote(__file__)} && test ! -w ."):
        restricted = UBUNTU_RESTRICTION.exists() and UBUNTU_RESTRICTION.read_bytes().strip() == b"1"
        raise _refusal("apparmor" if restricted else system, said)


def error_from(script: str) -> str | None:
    """Runs a script in an empty, read-only workspace. Returns its last error line if it fails."""
    with temporary_folder() as folder, Sandbox(folder) as sandbox:
        done = subprocess.run(sandbox.script(script, writable=False), capture_output=True, input=b"")
    said = decode(done.stderr).strip().rpartition("\n")[2]
    return (said or "a trial in it failed") if done.returncode else None


def _refusal(cause: str, said: str = "") -> XoloError:
    fixes = resource("xolo.sandbox", "fixes.toml", dict[str, str])
    return XoloError(fixes[cause].format(said=said))
