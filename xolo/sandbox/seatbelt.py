"""The sandbox on a Mac: `sandbox-exec`. It cannot mount, so every file keeps its own path.

It has not been run on a Mac. `require` tries it before any run, and refuses if it does not hold.
"""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from xolo.sandbox import toolbox
from xolo.sandbox.mount import Mount

PROGRAM = "/usr/bin/sandbox-exec"


def confine(mounts: Sequence[Mount], scratch: Path, env: Mapping[str, str]) -> list[str]:
    """The command-line prefix that runs a program in the sandbox."""
    tools = scratch.with_name("tools")
    if not tools.exists():
        _link_tools(tools)
    env = {"PATH": f"{tools}/bin:/usr/bin:/bin", "LANG": "en_US.UTF-8", **env}
    variables = (f"{name}={value}" for name, value in env.items())
    return [PROGRAM, "-p", profile(mounts, tools), "/usr/bin/env", "-i", *variables]


def profile(mounts: Sequence[Mount], tools: Path) -> str:
    """The sandbox-exec profile. Order matters: the last rule that matches decides."""
    base = Path(sys.base_prefix).resolve()
    python = [toolbox.interpreter(), *(base / part for part in ("lib", "Python", "Resources"))]
    private = toolbox.private_folders()
    rules = [
        Path(__file__).with_name("seatbelt.sb").read_text(encoding="utf-8"),
        _rule("deny file-read*", private),
        _rule("allow file-read*", python),
        _rule("deny file-read*", (path for path in private if path.is_relative_to(base / "lib"))),
        _rule("allow file-read*", [tools, *toolbox.environment().values()]),
        _rule("allow file-read*", (mount.source for mount in mounts)),
        _rule("allow file-write*", (mount.source for mount in mounts if mount.writable)),
        _rule("allow network-outbound", (mount.source for mount in mounts if mount.source.is_socket())),
        # Resolving a path needs the metadata of every folder above it.
        "(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))\n",
    ]
    return "".join(rules)


def _rule(action: str, paths: Iterable[Path]) -> str:
    quoted = (json.dumps(str(path.resolve()), ensure_ascii=False) for path in paths)
    return "".join(f"({action} (subpath {path}))\n" for path in quoted)


def _link_tools(tools: Path) -> None:
    python = toolbox.interpreter()
    programs = {"python": python, "python3": python, "tesseract": toolbox.tesseract()}
    links = {f"bin/{name}": program for name, program in programs.items() if program}
    for name, target in (links | toolbox.environment()).items():
        link = tools / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
