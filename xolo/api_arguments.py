"""Converts the Python API's arguments. One of the wrong type raises an error, so it never scores 0."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from generator.errors import InputError
from traps.key import Key, load_key
from xolo.agents.catalogue import is_agent
from xolo.agents.own.classes import name_of
from xolo.files.places import expanded
from xolo.grading.work import Piece
from xolo.inputs.reports import pieces_of
from xolo.inputs.workspace import Workspace, key_of
from xolo.model.spec import Arm

_FILE_NAME = re.compile(r".*\.[A-Za-z]{2,8}|\S*[/\\]\S*")
_LONGEST_PATH = 1024


def flattened(given: Iterable[object]) -> list[object]:
    """Arguments given one by one, or in lists."""
    items: list[object] = []
    for each in given:
        items += each if isinstance(each, Iterable) and not isinstance(each, str | bytes | dict) else [each]
    return items


def path_from(given: object, what: str) -> Path:
    if not isinstance(given, str | Path):
        raise InputError(f"Give {what}, not {type(given).__name__}.")
    return expanded(given)


def key_from(given: object) -> Key:
    if isinstance(given, Key | Workspace):
        return given if isinstance(given, Key) else given.key
    path = path_from(given, "a key, a workspace or the path of either")
    return key_of(path) if path.is_dir() else load_key(path)


def piece_from(given: object, number: int, key: Key) -> Piece:
    if isinstance(given, str) and not given.strip():
        raise InputError("A report's text is empty, so there is nothing to grade.")
    if isinstance(given, str) and not _is_path(given, key):
        return Piece(f"reply {number}", given)
    return pieces_of([path_from(given, "a report's text or its path")])[0]


def arm_from(given: object) -> dict[str, Any]:
    """An arm's settings, without those at their defaults, so that the call's options can supply them."""
    if isinstance(given, Arm):
        defaults = asdict(Arm())
        return plain_settings(
            {name: value for name, value in asdict(given).items() if value != defaults[name]}
        )
    if isinstance(given, Mapping):
        return plain_settings(given)
    if hasattr(given, "run"):
        return {"agent": name_of(given)}
    if not isinstance(given, str | Path):
        raise InputError(
            f"Give an Arm, an agent, or the name of an agent or a brief, not {type(given).__name__}."
        )
    return {"agent" if is_agent(str(given)) else "brief": str(given)}


def plain_settings(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as a file would give them: paths as text, and an agent's instance by a name."""

    def plain(name: str, value: object) -> object:
        if isinstance(value, Path):
            return str(value)
        if name in ("command", "mounts") and isinstance(value, list | tuple):
            return [plain(name, word) for word in value]
        return name_of(value) if name == "agent" and not isinstance(value, str) else value

    return {name: plain(name, value) for name, value in fields.items()}


def _is_path(text: str, key: Key) -> bool:
    """Whether this looks like a file's name. A mistyped name must not be graded as a report, and score 0."""
    if len(text) > _LONGEST_PATH or "\n" in text.strip():
        return False
    # os.path, because pathlib raises on text that is too long for a file name or starts with ~.
    if os.path.exists(os.path.expanduser(text)):  # noqa: PTH110, PTH111
        return True
    ids = (record.id for kind in (key.invoices, key.deposits) for record in kind)
    is_finding = " " in text.strip() and any(each in text for each in ids)
    return bool(_FILE_NAME.fullmatch(text.strip())) and not is_finding
