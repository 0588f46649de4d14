"""The sandbox on a Mac: `sandbox-exec`. It cannot mount, so every file keeps its own path.

It has not been run on a Mac. `require` tries it before any run, and refuses if it does not hold.
"""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from generator.resources import resource_text
from xolo.sandbox import toolbox
from xolo.sandbox.mount import Mount, Port

PROGRAM = "/usr/bin/sandbox-exec"


def confine(mounts: Sequence[Mount], scratch: Path, env: Mapping[str, str], port: Port | None) -> list[str]:
    """The command-line prefix that runs a program in the sandbox."""
    tools = scratch.with_name("tools")
    if not tools.exists():
        _link_tools(tools)
    env = {"PATH": f"{tools}/bin:/usr/bin:/bin", "LANG": "en_US.UTF-8", **env}
    variables = (f"{name}={value}" for name, value in env.items())
    return [PROGRAM, "-p", profile(mounts, tools, port), "/usr/bin/env", "-i", *variables]


def profile(mounts: Sequence[Mount], tools: Path, port: Port | None = None) -> str:
    """The sandbox-exec profile. Order matters: the last rule that matches decides."""
    base = Path(sys.base_prefix).resolve()
    python = [toolbox.interpreter(), *(base / part for part in ("lib", "Python", "Resources"))]
    private = toolbox.private_folders()
    rules = [
        resource_text("xolo.sandbox", "seatbelt.sb"),
        _rule("deny file-read*", private),
        _rule("allow file-read*", python),
        _rule("deny file-read*", (path for path in private if path.is_relative_to(base / "lib"))),
        _rule("allow file-read*", [tools, *toolbox.environment().values()]),
        _rule("allow file-read*", (mount.source for mount in mounts)),
        _rule("allow file-write*", (mount.source for mount in mounts if mount.writable)),
        *(_socket_rules(mount.source) for mount in mounts if mount.source.is_socket()),
        _port_rules(port) if port else "",
        # Resolving a path needs the metadata of every folder above it.
        "(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))\n",
    ]
    return "".join(rules)


def _rule(action: str, paths: Iterable[Path]) -> str:
    return "".join(f"({action} (subpath {_quoted(path)}))\n" for path in paths)


def _socket_rules(path: Path) -> str:
    return (
        "(allow system-socket (socket-domain AF_UNIX))\n"
        f"(allow network-outbound (remote unix-socket (literal {_quoted(path)})))\n"
    )


def _port_rules(port: Port) -> str:
    return (
        f'(allow network-bind network-inbound (local ip "localhost:{port.number}"))\n'
        f'(allow network-outbound (remote ip "localhost:{port.number}"))\n'
    )


def _quoted(path: Path) -> str:
    return json.dumps(str(path.resolve()), ensure_ascii=False)


def _link_tools(tools: Path) -> None:
    python = toolbox.interpreter()
    programs = {"python": python, "python3": python, **toolbox.programs()}
    links = {f"bin/{name}": program for name, program in programs.items()}
    for name, target in (links | toolbox.environment()).items():
        link = tools / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
