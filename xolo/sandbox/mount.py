"""What a sandboxed program sees of this machine."""

from pathlib import Path
from typing import NamedTuple


class Mount(NamedTuple):
    """A file, folder or Unix socket of this machine, shown inside at `target`."""

    source: Path
    target: str
    writable: bool = False
