"""Mounts the sandbox's Python packages: each by itself at first, and later as one folder of hard links.

A sandbox starts in 13 ms with a mount for each, and 8 with one: a tenth less CPU time in the benchmark.
"""

import atexit
import os
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path

from xolo.files.temporary import temporary_folder
from xolo.sandbox import toolbox
from xolo.sandbox.mount import Mount

WORTH_GATHERING = 32
"""Linking the packages into one folder, and removing it, takes 125 ms: what about this many starts save."""


class Packages:
    def __init__(self, target: str) -> None:
        self._target = target
        self._mounts: list[Mount] = []
        self._starts = 0
        self._lock = threading.Lock()

    def mounts(self) -> list[Mount]:
        """Call once for each sandbox start. Gives a mount for each package at first, later a single one."""
        with self._lock:
            self._starts += 1
            if self._starts == 1:
                self._mounts = [Mount(path, f"{self._target}/{path.name}") for path in toolbox.packages()]
            if self._starts == WORTH_GATHERING and (folder := _gathered()):
                self._mounts = [Mount(folder, self._target)]
            return self._mounts


def _gathered() -> Path | None:
    """A folder of hard links to the packages. None if they are on another disk, or another user's."""
    until_exit = ExitStack()
    folder = until_exit.enter_context(temporary_folder())
    atexit.register(until_exit.close)
    try:
        for path in toolbox.packages():
            if path.is_dir():
                shutil.copytree(path, folder / path.name, symlinks=True, copy_function=os.link)
            else:
                os.link(path.resolve(), folder / path.name)
    except OSError:
        return None
    return folder
