"""Writing files so that a reader never sees half of one, even after a power cut."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from generator.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        flush([draft])
        draft.replace(path)
        flush([path.parent])
    finally:
        draft.unlink(missing_ok=True)


def flush(paths: Iterable[Path]) -> None:
    """Wait until these files, and the names in these folders, are on the disk."""
    for path in paths:
        if path.is_dir():
            with suppress(OSError):  # Windows and some network disks cannot flush a folder
                _flush(path, os.O_RDONLY)
        else:
            _flush(path, os.O_WRONLY)


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def reserve(file: BinaryIO, size: int) -> None:
    """Take room on the disk for that many bytes after the file's position. They read as zeros."""
    position = file.tell()
    if sys.platform == "linux":
        with suppress(OSError):  # some file systems cannot, and a full disk fails again below
            os.posix_fallocate(file.fileno(), position, size)  # far quicker than writing the zeros
            return
    while (missing := position + size - file.tell()) > 0:
        file.write(bytes(missing))
    file.seek(position)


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
