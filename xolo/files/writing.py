"""Writing files so that a reader never sees half of one."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePath

from generator.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def inside(folder: Path, name: str) -> Path:
    """The path of a file named by someone else, which must not lead out of the folder."""
    relative = PurePath(name)
    if relative.anchor or ".." in relative.parts:
        raise InputError(f"The file name {name!r} leads out of its folder.")
    return folder / relative


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    paths = {inside(folder, name): data for name, data in files.items()}
    for parent in {path.parent for path in paths}:
        parent.mkdir(parents=True, exist_ok=True)
    for path, data in paths.items():
        path.write_bytes(data)
