"""Where Xolo's own files are, and where a typed path leads."""

import os
from pathlib import Path

import platformdirs

from generator.errors import InputError

_PACKAGE = Path(__file__).parents[1]


def data_folder() -> Path:
    """Holds the keys, the user's prices and the default store. Never in or above a workspace."""
    return expanded(os.environ.get("XOLO_HOME") or platformdirs.user_data_dir("xolo", appauthor=False))


def expanded(path: str | Path) -> Path:
    """A path that a user typed, with the home folder in place of its ~."""
    try:
        return Path(path).expanduser()
    except RuntimeError as error:
        raise InputError(f"The ~ in {path} stands for no home folder. For yours, begin with ~/.") from error


def bundled(kind: str) -> Path:
    """The folder of bundled `briefs`, `harnesses` or `experiments`: the checkout's, or the wheel's copy."""
    checkout = (_PACKAGE.parent / "pyproject.toml").is_file()
    return (_PACKAGE.parent / "evals" if checkout else _PACKAGE / "bundled") / kind
