"""Xolo: an evaluation harness and scoreboard for agent runs."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from generator.errors import InputError, XoloError
    from xolo.api import ablate, compare, dataframe, generate, grade, run
    from xolo.inputs.workspace import Workspace
    from xolo.model.agent import Agent, Task
    from xolo.model.grade import Grade
    from xolo.model.run import Run
    from xolo.model.spec import Arm
    from xolo.model.transcript import Step, Usage
    from xolo.reporting.ablation.ranking import Ablation
    from xolo.reporting.comparison import Comparison

__all__ = [
    "Ablation",
    "Agent",
    "Arm",
    "Comparison",
    "Grade",
    "InputError",
    "Run",
    "Step",
    "Task",
    "Usage",
    "Workspace",
    "XoloError",
    "ablate",
    "compare",
    "dataframe",
    "generate",
    "grade",
    "run",
]
_NOT_IN_THE_API = {
    **dict.fromkeys(("InputError", "XoloError"), "generator.errors"),
    **dict.fromkeys(("Agent", "Task"), "xolo.model.agent"),
    **dict.fromkeys(("Step", "Usage"), "xolo.model.transcript"),
}


def __getattr__(name: str) -> object:
    """Loaded on first use, so that every command does not pay for the whole of Xolo."""
    if name not in __all__:
        raise AttributeError(f"module 'xolo' has no attribute {name!r}")
    return getattr(importlib.import_module(_NOT_IN_THE_API.get(name, "xolo.api")), name)


def __dir__() -> list[str]:
    return __all__
