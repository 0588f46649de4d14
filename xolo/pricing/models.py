"""What Xolo knows of particular models, besides their prices."""

import re
from typing import get_args

from generator.errors import InputError
from xolo.model.spec import Effort

# As the bundled Claude Code reads them. A run stores the full id, since an alias moves to later models.
ALIASES = {
    "haiku": "claude-haiku-5-5",
    "sonnet": "claude-sonnet-5-6",
    "opus": "claude-opus-5-6",
    "fable": "claude-fable-5-2",
}
_FEWER_EFFORTS = {
    "(haiku|sonnet)-4-5": (),
    "opus-4-5": ("low", "medium", "high"),
    "(sonnet|opus)-4-6": ("low", "medium", "high", "max"),
}


def model_id(name: str) -> str:
    return ALIASES.get(name.lower(), name)


def without_context_size(model: str) -> str:
    """Removes the suffix that Claude Code adds to a model's name, as in "claude-opus-5-6[1m]"."""
    return re.sub(r"\[\w+\]$", "", model)


def without_date(model: str) -> str:
    """Removes the date from a name such as "claude-haiku-4-5-20251001"."""
    return re.sub(r"[-@]\d{8}$", "", model)


def thinks_on_a_budget(model: str) -> bool:
    """The 4.5 models refuse adaptive thinking."""
    return bool(re.search(r"-4-5\b", model))


def require_effort(model: str, effort: Effort | None) -> None:
    """The API refuses an effort that a model lacks, and Claude Code silently takes another."""
    limited = (efforts for pattern, efforts in _FEWER_EFFORTS.items() if re.search(rf"{pattern}\b", model))
    if effort and effort not in (efforts := next(limited, get_args(Effort))):
        fix = f"Choose from: {', '.join(efforts)}." if efforts else "Leave the effort out."
        raise InputError(f"{model} has no {effort} effort. {fix}")
