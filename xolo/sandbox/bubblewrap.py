"""The sandbox on Linux: fresh namespaces, in which nothing exists unless it is mounted."""

import functools
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from xolo.sandbox import toolbox
from xolo.sandbox.mount import Mount
from xolo.sandbox.packages import Packages

ISOLATION = [
    *("--unshare-all", "--unshare-user", "--new-session", "--die-with-parent"),
    *("--cap-drop", "ALL", "--uid", "1000", "--gid", "1000", "--hostname", "office"),
    # As process 1, the program takes every child with it when it ends, their CPU time is counted,
    # and bubblewrap's own arguments and environment cannot be read from inside.
    "--as-pid-1",
]
# Not all of /usr: people keep checkouts in /usr/src and install into /usr/local.
SYSTEM = [
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/bin", "/lib", "/lib64"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
]
TOOLS, PYTHON = "/opt/tools", "/opt/python"


def confine(mounts: Sequence[Mount], scratch: Path, env: Mapping[str, str]) -> list[str]:
    """The command-line prefix that runs a program in the sandbox."""
    shown = (*_packages().mounts(), Mount(scratch, "/dev/shm", True), *mounts)
    own = [word for mount in shown for word in _bind(mount)]
    # /dev and / are held in memory, so a program that could write to them could exhaust it.
    sealed = ["--remount-ro", "/dev", "--remount-ro", "/"]
    return [*_fixed(), *own, *sealed, *_variables(env), "--"]


@functools.cache
def _packages() -> Packages:
    return Packages(f"{TOOLS}/{toolbox.site_packages()}")


@functools.cache
def _fixed() -> list[str]:
    """The part that every sandbox shares: the system, and the tools."""
    system = [Path(name) for name in SYSTEM if Path(name).exists()]
    shown = [Mount(path, str(path)) for path in system if not path.is_symlink()]
    links = {str(path): str(path.readlink()) for path in system if path.is_symlink()}
    # LANG would do the same, but each program would then load eleven more locale files.
    env = {"PATH": f"{TOOLS}/bin:/usr/bin:/bin", "LC_CTYPE": "C.UTF-8"}

    python = toolbox.interpreter()
    inside = str(python)
    if not python.is_relative_to("/usr/bin"):
        # Mounted at a neutral path, because the real one may reveal the user's home folder.
        inside, lib = f"{PYTHON}/bin/python", Path(sys.base_prefix, sys.platlibdir).resolve()
        shown += [Mount(python, inside), Mount(lib, f"{PYTHON}/{sys.platlibdir}")]
        for shared in lib.glob("libpython*.so.*"):
            links[f"{TOOLS}/shared/{shared.name}"] = f"{PYTHON}/{sys.platlibdir}/{shared.name}"
            env["LD_LIBRARY_PATH"] = f"{TOOLS}/shared"
    links |= {f"{TOOLS}/bin/python": inside, f"{TOOLS}/bin/python3": inside}

    for name, program in toolbox.programs().items():
        if not program.is_relative_to("/usr/bin"):
            prefix = program.parent.parent
            parts = (part for part in ("lib", "share/tessdata") if (prefix / part).is_dir())
            shown += [Mount(program, f"/opt/{name}/bin/{name}")]
            shown += [Mount(prefix / part, f"/opt/{name}/{part}") for part in parts]
            links[f"{TOOLS}/bin/{name}"] = f"/opt/{name}/bin/{name}"
    if f"{TOOLS}/bin/tesseract" in links:
        env["TESSDATA_PREFIX"] = "/opt/tesseract/share/tessdata"

    words = [shutil.which("bwrap") or "bwrap", *ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    words += [word for mount in shown for word in _bind(mount)]
    words += [
        word for hidden in _paths_to_hide(shown) for word in ("--tmpfs", hidden, "--remount-ro", hidden)
    ]
    words += _bind(Mount(toolbox.MARKER, f"{TOOLS}/{toolbox.MARKER.name}"))
    words += [word for link, target in links.items() for word in ("--symlink", target, link)]
    return [*words, "--clearenv", *_variables(env)]


def _paths_to_hide(shown: Sequence[Mount]) -> Iterator[str]:
    """The sandbox paths of private folders that lie inside a mounted folder, and must be covered."""
    for mount in shown:
        inside = [path for path in toolbox.private_folders() if path.is_relative_to(mount.source)]
        for folder in inside:
            if not any(parent in inside for parent in folder.parents):
                yield str(mount.target / folder.relative_to(mount.source))


def _variables(env: Mapping[str, str]) -> list[str]:
    return [word for name, value in env.items() for word in ("--setenv", name, value)]


def _bind(mount: Mount) -> tuple[str, str, str]:
    return "--bind" if mount.writable else "--ro-bind", str(mount.source), mount.target
