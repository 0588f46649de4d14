"""What a sandboxed program sees of this machine."""

import socket
from pathlib import Path
from typing import NamedTuple, Self


class Mount(NamedTuple):
    """A file, folder or Unix socket of this machine, shown inside at `target`."""

    source: Path
    target: str
    writable: bool = False


class Port(NamedTuple):
    """A local port inside the sandbox that leads to a Unix socket of this machine."""

    number: int
    socket: Path

    @classmethod
    def to(cls, path: Path) -> Self:
        """The number is free outside too, since a Mac's sandbox shares the machine's ports."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            return cls(free.getsockname()[1], path)
