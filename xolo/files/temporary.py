"""Temporary folders that do not outlast a killed process for long: the next sweep removes them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

SHORT_PARENT = Path("/tmp")
"""For a folder that holds a socket, whose path may have only about a hundred characters."""

_PREFIX, _LOCK, _CONTENT = "xolo-", "in-use.lock", "in-use"


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder. Beside it is a lock, which the system releases however the process ends."""
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True) as outer,
        FileLock(Path(outer, _LOCK), thread_local=False),
    ):
        (folder := Path(outer, _CONTENT).resolve()).mkdir()
        yield folder


def remove_abandoned_folders() -> None:
    for parent in {Path(tempfile.gettempdir()), SHORT_PARENT}:
        for outer in parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):  # it is in use, or is another user's
                if not outer.is_symlink() and (outer / _CONTENT).is_dir():
                    _remove_unless_locked(outer)


def _remove_unless_locked(outer: Path) -> None:
    with FileLock(outer / _LOCK, blocking=False):
        pass
    # Unlike `shutil.rmtree`, a temporary folder's own clean-up also removes what an agent made read-only.
    with temporary_folder(outer.parent) as discarded:
        outer.rename(discarded / outer.name)
