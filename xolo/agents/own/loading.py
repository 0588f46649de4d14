"""Reads the user's own agent, as an arm names it."""

from pathlib import Path
from typing import NamedTuple

from generator.errors import InputError
from generator.text import decode
from xolo.agents.own.classes import INSTANCE_PREFIX, class_named
from xolo.agents.own.sources import contents_of, require_mountable, with_imports
from xolo.files.places import expanded
from xolo.model.spec import Arm, Command, OwnAgent, short_hash

COMMAND = "command"
"""The `agent` of a run that an experiment's command made."""


class LoadedAgent(NamedTuple):
    label: str
    """It holds no path, since it is stored."""
    identity: OwnAgent
    start: Command | str
    """What to run, or the name of a class."""


def load_own_agent(arm: Arm) -> LoadedAgent:
    if arm.command:
        return _command(arm.command, [expanded(path).absolute() for path in arm.mounts or ()], arm.model)
    if arm.agent.endswith(".py"):
        return _program(expanded(arm.agent), arm.model)
    name = arm.agent if arm.agent.startswith(INSTANCE_PREFIX) else str(expanded(arm.agent).absolute())
    agent = class_named(name)
    return LoadedAgent(agent.label, OwnAgent(short_hash(agent.hash, arm.model), agent.scripted), name)


def _program(path: Path, model: str | None) -> LoadedAgent:
    if not path.is_file():
        raise InputError(f"There is no program at {path.absolute()}.")
    real = path.resolve()  # Python looks for a program's imports beside the file that a link leads to
    files = with_imports(real, real.parent)
    return LoadedAgent(path.name, OwnAgent(short_hash(files, model)), Command((real.name,), files=files))


def _command(argv: tuple[str, ...], mounts: list[Path], model: str | None) -> LoadedAgent:
    pythons = [python for path in mounts if (python := _base_python(path))]
    for path in mounts + pythons:
        require_mountable(path)
    identity = OwnAgent(short_hash(argv, list(map(contents_of, mounts)), model))
    return LoadedAgent(COMMAND, identity, Command(argv, mounts=tuple(map(str, mounts + pythons))))


def _base_python(folder: Path) -> Path | None:
    """The Python that a virtual environment links to, unless it is the system's, which every sandbox has."""
    if not (settings := folder / "pyvenv.cfg").is_file():
        return None
    lines = (line.partition("=") for line in decode(settings.read_bytes()).splitlines())
    home = next((Path(value.strip()) for name, _, value in lines if name.strip() == "home"), None)
    return home.parent if home and home.resolve() != Path("/usr/bin") else None
