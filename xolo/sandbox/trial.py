"""Tries the sandbox before any money is spent, so that a fault of this machine is never scored."""

import functools
import platform
import shutil
import socket
import subprocess
from pathlib import Path
from typing import Literal

from msgspec import Struct

from generator.errors import XoloError
from generator.resources import resource
from generator.text import decode
from xolo.files.temporary import SHORT_PARENT, temporary_folder
from xolo.sandbox.mount import Mount, Port
from xolo.sandbox.sandbox import Sandbox

UBUNTU_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")

Need = Literal["Poppler", "socket", "port"]
"""What only some agents need of the sandbox."""


class _Trial(Struct):
    script: str
    failure: str = ""
    if_installed: str | None = None


@functools.cache
def require(*needs: Need) -> None:
    """Raise XoloError, with the fix, unless a sandbox starts, hides Xolo, and offers what it should."""
    system = platform.system().lower()
    if system not in ("linux", "darwin"):
        raise _refusal("unsupported")
    if system == "linux" and not shutil.which("bwrap"):
        raise _refusal("missing")
    trials = resource("xolo.sandbox", "trials.toml", dict[str, _Trial])
    if said := error_from(trials["isolation"].script):
        restricted = UBUNTU_RESTRICTION.exists() and UBUNTU_RESTRICTION.read_bytes().strip() == b"1"
        raise _refusal("apparmor" if restricted else system, said)
    for name in ("here-document", "Tesseract", *needs):
        trial = trials[name]
        applies = not trial.if_installed or shutil.which(trial.if_installed)
        if applies and (said := error_from(trial.script, with_port=name == "port")):
            raise _refusal("darwin" if system == "darwin" else "tool", f"{trial.failure}: {said}")


def error_from(script: str, *, with_port: bool = False) -> str | None:
    """Runs a script in an empty, read-only workspace. Returns its last error line if it fails."""
    with (
        temporary_folder() as workspace,
        temporary_folder(SHORT_PARENT) as folder,
        socket.create_server(str(folder / "trial.sock"), family=socket.AF_UNIX),
        Sandbox(workspace) as sandbox,
    ):
        mount = Mount(folder / "trial.sock", "/opt/trial.sock")
        port = Port.to(mount.source) if with_port else None
        env = {"XOLO_SOURCE": __file__, "SOCKET": sandbox.seen(mount), "PORT": str(port and port.number)}
        command = sandbox.script(script, writable=False, mounts=[mount], env=env, port=port)
        done = subprocess.run(command, capture_output=True, input=b"")
    if not done.returncode:
        return None
    return decode(done.stderr).strip().rpartition("\n")[2] or "a trial in it failed"


def _refusal(cause: str, said: str = "") -> XoloError:
    fixes = resource("xolo.sandbox", "fixes.toml", dict[str, str])
    return XoloError(fixes[cause].format(said=said))
