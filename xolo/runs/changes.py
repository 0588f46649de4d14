"""Collects the files written in a workspace, leaving out links, pipes and whatever is too large."""

import hashlib
import math
import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

MAX_FILE_MB = 20
MAX_TOTAL_MB = 50
MAX_FILES = 1000
_MB = 1 << 20
_LARGEST_SOURCE = 200 * _MB
_LONGEST_NAME = 240
_MOST_NAMED = 20
_USUAL_REPORT_BYTES = 10_000
_NOT_WORK = {"__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db", "desktop.ini"}


class Changes(NamedTuple):
    files: dict[str, bytes]
    left_out: dict[str, str]
    """Files that were not kept, each with the reason, worded to follow "because"."""


def changes_in(workspace: Path, before: Mapping[str, str]) -> Changes:
    """The files that are new, or differ from their fingerprint. Hidden files and caches are not work."""
    files: dict[str, bytes] = {}
    left_out: dict[str, str] = {}
    room = MAX_TOTAL_MB * _MB
    for name, entry in _likeliest_reports_first(dict(_walk(workspace, left_out))):
        try:
            if name in before and _is_unchanged(entry, before[name]):
                continue
            if reason := _why_not_kept(name, entry, room if len(files) < MAX_FILES else -1):
                left_out[name] = reason
            else:
                files[name] = Path(entry).read_bytes()
                room -= len(files[name])
        except OSError as error:
            left_out[name] = f"it cannot be read: {error.strerror}"
    named = {
        name.encode(errors="replace").decode(): why for name, why in list(left_out.items())[:_MOST_NAMED]
    }
    if len(left_out) > _MOST_NAMED:
        named[f"{len(left_out) - _MOST_NAMED:,} more files"] = "they were left out too"
    return Changes(dict(sorted(files.items())), named)


def _likeliest_reports_first(entries: dict[str, os.DirEntry[str]]) -> list[tuple[str, os.DirEntry[str]]]:
    """Bulk comes last: files named like many others (row-1.md, row-2.md), or of a size unlike a report's."""
    patterns = {name: re.sub(r"\d+", "", entry.name) for name, entry in entries.items()}
    suffixes = {name: PurePosixPath(name).suffix for name in entries}
    named_alike, typed_alike = Counter(patterns.values()), Counter(suffixes.values())

    def rank(name: str) -> tuple[int, int, float, str]:
        size = entries[name].stat(follow_symlinks=False).st_size
        oddness = abs(math.log((size + 1) / _USUAL_REPORT_BYTES))
        return named_alike[patterns[name]], typed_alike[suffixes[name]], oddness, name

    return [(name, entries[name]) for name in sorted(entries, key=rank)]


def _walk(workspace: Path, left_out: dict[str, str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    folders = deque([""])
    while folders:
        folder = folders.popleft()
        try:
            with os.scandir(workspace / folder) as listing:
                entries = list(listing)
            for entry in entries:
                entry.stat(follow_symlinks=False)  # the entry keeps the answer, so later calls cannot fail
        except OSError as error:
            left_out[folder or "."] = f"it cannot be read: {error.strerror}"
            continue
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name in _NOT_WORK:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}{entry.name}/")
            else:
                yield folder + entry.name, entry


def _is_unchanged(entry: os.DirEntry[str], fingerprint: str) -> bool:
    if not entry.is_file(follow_symlinks=False) or entry.stat().st_size > _LARGEST_SOURCE:
        return False
    with Path(entry).open("rb", buffering=0) as file:  # half the system calls of `read_bytes`
        return hashlib.sha256(file.read(entry.stat().st_size)).hexdigest() == fingerprint


def _why_not_kept(name: str, entry: os.DirEntry[str], room: int) -> str | None:
    if not entry.is_file(follow_symlinks=False):
        return "it is a link, which is never followed" if entry.is_symlink() else "it is not a regular file"
    if len(name) > _LONGEST_NAME or name.encode(errors="replace").decode() != name:
        return "its name is too long, or is not text"
    if entry.stat().st_size > MAX_FILE_MB * _MB:
        return f"it is larger than {MAX_FILE_MB} MB"
    if entry.stat().st_size > room:
        return f"a run keeps at most {MAX_FILES:,} files and {MAX_TOTAL_MB} MB"
    return None
