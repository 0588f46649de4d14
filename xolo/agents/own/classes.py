"""An agent that the user wrote as a Python class. It runs in Xolo's own process, with no sandbox."""

import functools
import importlib
import inspect
import sys
from pathlib import Path
from types import CodeType
from typing import Any

from generator.errors import InputError
from xolo.agents.own.sources import with_imports
from xolo.model.agent import Task
from xolo.model.recorder import Stop
from xolo.model.spec import Job, short_hash
from xolo.model.transcript import Step

INSTANCE_PREFIX = "instance-"
_agents: dict[str, "ClassAgent"] = {}
"""Those that the Python API was given, by the name that `name_of` made."""


class ClassAgent:
    """Makes a whole `Agent` of any object with a `run`."""

    def __init__(self, instance: Any, label: str) -> None:
        if not callable(getattr(instance, "run", None)):
            raise InputError(f"{label} is no agent: it needs a method run(self, task).")
        self._instance, self.label = instance, label
        self.scripted = bool(getattr(instance, "scripted", False))
        self.hash = short_hash(_sources_of(type(instance)), _described(instance))

    def check(self, job: Job) -> list[str]:
        check = getattr(self._instance, "check", None)
        return list((check and check(job)) or ())

    def run(self, task: Task) -> None:
        import asyncio  # slow to import

        try:
            reply = self._instance.run(task)
            reply = asyncio.run(reply) if inspect.iscoroutine(reply) else reply
        except SystemExit as error:
            raise Stop("failed", f"The agent called exit({error.code!r}). It should return.") from error
        finally:
            if not any(step.kind == "prompt" for step in task.recorder.transcript.steps):
                task.recorder.transcript.steps.insert(0, Step("prompt", task.job.brief))
        if isinstance(reply, str):
            task.recorder.add(Step("reply", reply))


def name_of(given: object) -> str:
    """A name under which this process finds the instance again. A class stands for a new instance."""
    instance = _instance_of(given) if isinstance(given, type) else given
    agent = ClassAgent(instance, type(instance).__name__)
    _agents[name := f"{INSTANCE_PREFIX}{agent.hash}:{agent.label}"] = agent
    return name


def class_named(name: str) -> ClassAgent:
    """From "module:Class" or "folder/module.py:Class", or a name that `name_of` gave."""
    if not name.startswith(INSTANCE_PREFIX):
        return _imported(name)
    if name not in _agents:
        raise InputError("An instance cannot be sent to a cluster. Give its class as module:Class.")
    return _agents[name]


@functools.cache
def _imported(name: str) -> ClassAgent:
    where, _, class_name = name.rpartition(":")
    folder, module_name = Path(where).parent, Path(where).name.removesuffix(".py")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
        kind = getattr(module, class_name)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot load {module_name}:{class_name}. {type(error).__name__}: {error}"
        ) from error
    meant = folder / f"{module_name}.py"
    if meant.is_file() and not (module.__file__ and meant.samefile(module.__file__)):
        raise InputError(f"Python already has another module named {module_name}. Rename {meant}.")
    return ClassAgent(_instance_of(kind) if isinstance(kind, type) else kind, f"{module_name}:{class_name}")


def _instance_of(kind: type) -> object:
    try:
        return kind()
    except Exception as error:
        raise InputError(f"Cannot make {kind.__name__}(). {type(error).__name__}: {error}") from error


def _sources_of(kind: type) -> object:
    """Its file with that file's imports or, for a class from a notebook, the class itself."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if not (file and (path := Path(file).resolve()).is_file()):
        return [_described(dict(vars(base))) for base in kind.__mro__ if base.__module__ == kind.__module__]
    depth = kind.__module__.count(".") + (path.name == "__init__.py")
    return kind.__qualname__, with_imports(path, path.parents[min(depth, len(path.parents) - 1)])


def _described(value: object, depth: int = 6) -> object:
    """A value as plain data that is the same in every process, which its `repr` may not be."""
    if not depth:
        return type(value).__qualname__
    match value:
        case list() | tuple():
            return [_described(item, depth - 1) for item in value]
        case set() | frozenset():
            return sorted(str(_described(item, depth - 1)) for item in value)
        case dict():
            return sorted(f"{name}={_described(item, depth - 1)}" for name, item in value.items())
        case CodeType():
            return value.co_code.hex(), value.co_names, _described(value.co_consts, depth)
    if inspect.isfunction(value):
        return _described((value.__code__, value.__defaults__), depth)
    if " at 0x" not in repr(value):
        return repr(value)
    return type(value).__qualname__, _described(dict(getattr(value, "__dict__", {})), depth - 1)
