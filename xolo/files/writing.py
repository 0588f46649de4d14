"""Writing files so that a reader never sees half of one, even after a power cut."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from generator.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        _write(draft, data, flush=True)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    flush_folder(path.parent)


def _write(path: Path, data: bytes, *, flush: bool) -> None:
    with path.open("wb", buffering=0) as file:  # a buffer takes two more system calls for each file
        written = 0
        while written < len(data):
            written += file.write(data[written:])
        if flush:
            os.fsync(file.fileno())


def flush_folder(folder: Path) -> None:
    """Wait until the names in this folder are on the disk."""
    with suppress(OSError):  # Windows and some network disks cannot flush a folder
        descriptor = os.open(folder, os.O_RDONLY)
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


def write_files(files: Mapping[str, bytes], folder: Path, *, flush: bool = False) -> None:
    """With `flush`, waits until they are on the disk."""
    paths = {inside(folder, name): data for name, data in files.items()}
    innermost = {path.parent for path in paths}
    folders = sorted({each for path in innermost for each in (path, *path.parents)} - set(folder.parents))
    for each in folders:
        each.mkdir(parents=True, exist_ok=True)
    for path, data in paths.items():
        _write(path, data, flush=flush)
    for each in folders if flush else ():
        flush_folder(each)
