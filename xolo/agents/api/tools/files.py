"""The file tools' boundary: the workspace and the scratch folder, by the paths that commands see.

A command may still be running and swapping links, so a path is resolved first, and then opened one folder
at a time without following any link.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal, NamedTuple

from xolo.agents.api.tools.calls import ToolError
from xolo.sandbox import Sandbox

MAX_LISTED = 20_000
MAX_DEPTH = 40
_MAX_LINKS = 40
_MAX_PATH = 4096


class Anchors(NamedTuple):
    """The folders that a rule's path may start from, as the agent sees them."""

    workspace: PurePosixPath
    home: PurePosixPath


class Files:
    def __init__(self, sandbox: Sandbox) -> None:
        mounts = (sandbox.workspace, sandbox.scratch)
        self._roots = {PurePosixPath(sandbox.seen(mount)): mount.source for mount in mounts}
        self.anchors = Anchors(*self._roots)

    def as_written(self, name: str) -> PurePosixPath:
        """The absolute path, without following links."""
        return PurePosixPath(os.path.normpath(self._absolute(name)))

    def resolve(self, name: str) -> PurePosixPath:
        """Where a path leads, with links followed as they would be in the sandbox."""
        waiting, path, links = list(reversed(self._absolute(name).parts)), PurePosixPath("/"), 0
        if len(name) > _MAX_PATH:
            raise ToolError("The path is too long.")
        while waiting:
            part = waiting.pop()
            path = path.parent if part == ".." else path / part
            if target := self._link_target(path):
                if (links := links + 1) > _MAX_LINKS:
                    raise ToolError(f"{name} is a loop of links.")
                path = path.parent
                waiting += reversed(target.parts)
        return path

    def shown(self, path: PurePosixPath) -> str:
        """The path to show the model. Bytes that are not UTF-8 are replaced, since the API refuses them."""
        workspace = self.anchors.workspace
        name = str(path.relative_to(workspace) if path.is_relative_to(workspace) else path)
        return name.encode(errors="replace").decode()

    @contextmanager
    def open(self, path: PurePosixPath, mode: Literal["rb", "wb"]) -> Iterator[BinaryIO]:
        """Opens a resolved path. Raises ToolError unless it is a regular file."""
        if path in self._roots:
            raise ToolError(f"{path} is a folder, not a file.")
        flags = os.O_RDONLY if mode == "rb" else os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with self._folder(path.parent, make=mode == "wb") as folder:
            # Without O_NONBLOCK, opening a named pipe would wait for ever.
            descriptor = os.open(path.name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o644, dir_fd=folder)
        if not stat.S_ISREG(kind := os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise ToolError(
                f"{self.shown(path)} is {'a folder' if stat.S_ISDIR(kind) else 'not a regular file'}."
            )
        with os.fdopen(descriptor, mode) as file:
            yield file

    def under(self, path: PurePosixPath) -> list[PurePosixPath]:
        """The regular files at or under a resolved path, in order. Links are not followed."""
        if path not in self._roots:
            with self._folder(path.parent) as parent:
                if _is_file(path.name, parent):
                    return [path]
        found, seen = [], 0
        with self._folder(path) as top:
            for name, folders, names, folder in os.fwalk(dir_fd=top):
                if (seen := seen + len(folders) + len(names)) > MAX_LISTED:
                    raise ToolError(
                        f"{self.shown(path)} holds more than {MAX_LISTED:,} files. Look in a smaller folder."
                    )
                if name.count("/") >= MAX_DEPTH:
                    folders.clear()
                found += [path / name / file for file in names if _is_file(file, folder)]
        return sorted(found)

    def _absolute(self, name: str) -> PurePosixPath:
        if name.startswith("~/"):
            return self.anchors.home / name[2:]
        return self.anchors.workspace / name

    def _on_host(self, path: PurePosixPath) -> tuple[Path, tuple[str, ...]]:
        """The real folder behind a sandbox path's mount, and the path's parts below that folder."""
        for root, source in self._roots.items():
            if path.parts[: len(root.parts)] == root.parts:
                return source, path.parts[len(root.parts) :]
        raise ToolError(f"That path leads outside {self.anchors.workspace} and {self.anchors.home}.")

    def _link_target(self, path: PurePosixPath) -> PurePosixPath | None:
        try:
            source, parts = self._on_host(path)
            return PurePosixPath(source.joinpath(*parts).readlink())
        except (ToolError, OSError):
            return None

    @contextmanager
    def _folder(self, path: PurePosixPath, make: bool = False) -> Iterator[int]:
        source, parts = self._on_host(path)
        if len(parts) > MAX_DEPTH:
            raise ToolError(f"That path is more than {MAX_DEPTH} folders deep.")
        flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
        folder = os.open(source, flags)
        try:
            for part in parts:
                if make:
                    with suppress(FileExistsError):
                        os.mkdir(part, dir_fd=folder)
                parent, folder = folder, os.open(part, flags, dir_fd=folder)
                os.close(parent)
            yield folder
        finally:
            os.close(folder)


def _is_file(name: str, folder: int) -> bool:
    try:
        return stat.S_ISREG(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode)
    except OSError:
        return False
