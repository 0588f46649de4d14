"""Workspaces for people to work in by hand, and the keys that go with them."""

import hashlib
import os
import random
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from generator.errors import InputError
from traps.key import Key, load_key
from traps.recipe import Recipe
from xolo.files.places import data_folder, expanded
from xolo.files.writing import write_atomically, write_files

MARKER = ".xolo-workspace"
"""A file that holds the books' fingerprint, by which their key is found even if the folder is moved."""


class Workspace(NamedTuple):
    folder: Path
    key: Key
    key_file: Path


def make_workspace(
    recipe: Recipe,
    *,
    store: Path,
    folder: Path | None = None,
    key_file: Path | None = None,
    harness: Mapping[str, bytes] | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> Workspace:
    """Write the books into a new or empty folder, and their key outside it, away from the agent."""
    from xolo.inputs.books import build_books
    from xolo.inputs.harness import write_harness

    folder = (expanded(folder) if folder else _new_folder()).resolve()
    key_file = key_file and expanded(key_file).resolve()
    _refuse_occupied(folder, key_file)
    for what, place in _answers_above(folder, store.resolve(), key_file):
        warn(
            f"Warning: {what} is in {place}, above the workspace, where an agent started there could read it."
        )

    books = build_books(recipe)
    fingerprint = _fingerprint(books.key)
    if key_file and key_file.exists() and _fingerprint(load_key(key_file)) != fingerprint:
        warn(f"Warning: {key_file} held the key of other books, and now holds the key of these.")
    for path in filter(None, (_key_file(fingerprint), key_file)):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, msgspec.json.format(msgspec.json.encode(books.key), indent=1))
    write_files(books.files, folder)
    write_harness(dict(harness or {}), folder)
    write_files({MARKER: f"{fingerprint}\n".encode()}, folder)
    write_atomically(_original_path_file(folder), os.fsencode(folder))
    return Workspace(folder, books.key, key_file or _key_file(fingerprint))


def root_of(place: Path) -> Path:
    """The workspace that holds this file or folder."""
    place = expanded(place).resolve()
    if not place.exists():
        raise InputError(f"There is no folder {place}.")
    if folder := workspace_around(place):
        return folder
    raise InputError(f"{place} is not in a workspace. Give the folder that `xolo data` made, or go into it.")


def workspace_around(place: Path) -> Path | None:
    place = place.resolve()
    return next((folder for folder in (place, *place.parents) if (folder / MARKER).is_file()), None)


def key_of(workspace: Path) -> Key:
    folder = root_of(workspace)
    fingerprint = _fingerprint_in_marker(folder)
    if not fingerprint or not (path := _key_file(fingerprint)).is_file():
        raise InputError(
            f"The key of {folder} is not in {data_folder()}. If the workspace was made on another computer, "
            "run `xolo data` here once with the same seed and options."
        )
    return load_key(path)


def key_mismatch(key: Key, place: Path) -> str | None:
    """What to say if this file or folder is in a workspace, and the key is not that workspace's."""
    folder = workspace_around(place)
    if folder and key.sources and _fingerprint_in_marker(folder) not in (None, _fingerprint(key)):
        return f"This key is of other books than those in {folder}. Leave it out, to use the workspace's own."
    return None


def made_at(root: Path) -> Path | None:
    """Where a workspace was first written, if that was on this computer. It may have been moved since."""
    record = _original_path_file(root)
    return Path(os.fsdecode(record.read_bytes())) if record.is_file() else None


def _original_path_file(root: Path) -> Path:
    # Outside the workspace, since a path may name the seed. Named by the marker's time, which a move keeps.
    return data_folder() / "keys" / f"{(root / MARKER).stat().st_mtime_ns // 1000}.place"


def _fingerprint(key: Key) -> str:
    return hashlib.sha256(msgspec.json.encode(key.sources, order="sorted")).hexdigest()[:16]


def _fingerprint_in_marker(root: Path) -> str | None:
    fingerprint = re.search(rb"[0-9a-f]{16}", (root / MARKER).read_bytes())
    return fingerprint[0].decode() if fingerprint else None


def _key_file(fingerprint: str) -> Path:
    return data_folder() / "keys" / f"{fingerprint}.json"


def _new_folder() -> Path:
    # Not numbered: Claude Code files sessions by path, so a name used twice would inherit old sessions.
    letters = "".join(random.SystemRandom().choices("bcdfghjklmnpqrstvwxyz", k=5))
    return Path.home() / "xolo-workspaces" / f"books-{letters}"


def _refuse_occupied(folder: Path, key_file: Path | None) -> None:
    if folder.is_file() or (folder.is_dir() and any(path.name != ".DS_Store" for path in folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder, and was left as it is. Give --out a new one.")
    if other := workspace_around(folder):
        raise InputError(
            f"{folder} is in the workspace {other}, whose agent would take these books for its own. "
            "Give --out a folder outside."
        )
    if key_file and key_file.exists():
        try:
            load_key(key_file)
        except InputError as error:
            raise InputError(
                f"{key_file} is not a key, and was left as it is. Give --key a new file."
            ) from error


def _answers_above(workspace: Path, store: Path, key_file: Path | None) -> list[tuple[str, Path]]:
    """The folders above the workspace that hold answers, to warn of. Raises if any would be inside it."""
    data = data_folder().resolve()
    if workspace.is_relative_to(data) or data.is_relative_to(workspace):
        raise InputError(
            f"Xolo's data folder, {data}, holds the answers, and is in or above the workspace. "
            "Give --out a folder elsewhere."
        )
    places = [("the store of runs", store), *([("the key", key_file.parent)] if key_file else [])]
    for what, folder in [*places, ("Xolo's data folder", data)]:
        if around := workspace if folder.is_relative_to(workspace) else workspace_around(folder):
            raise InputError(
                f"That would put {what} in the workspace {around}, for an agent to read. Keep it elsewhere."
            )
    places += [("Xolo's source", path) for path in workspace.parents if (path / "traps/key.py").is_file()]
    return [(what, folder) for what, folder in places if workspace.is_relative_to(folder)]
