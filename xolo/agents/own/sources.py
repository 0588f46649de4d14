"""The files of a user's agent. Only these enter its sandbox, and their hash identifies its arm."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import traps
from generator.errors import InputError
from xolo.files.places import data_folder

# The names in these folders hold each package's version, so their thousands of files need not be read.
_INSTALLED = ("site-packages", "node_modules")
_IGNORED = ("__pycache__", ".git", ".DS_Store")


def with_imports(program: Path, root: Path) -> dict[str, bytes]:
    """A Python file, and the modules under `root` that it imports, by their path from there."""
    files: dict[str, bytes] = {}
    waiting = [program]
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(root).as_posix()) not in files:
            files[name] = path.read_bytes()
            for module in _imported(files[name], package=name.split("/")[:-1]):
                waiting += _files_of(module, root)
    return dict(sorted(files.items()))


def _imported(source: bytes, package: list[str]) -> Iterator[list[str]]:
    """The parts of each name that may be a module. `from a import b` gives a.b."""
    with suppress(SyntaxError, ValueError):  # Python itself reports it, when the program runs
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) + 1 - node.level] if node.level else []
                module = node.module.split(".") if node.module else []
                yield from ([*base, *module, alias.name] for alias in node.names)


def _files_of(module: list[str], root: Path) -> Iterator[Path]:
    """Importing a.b runs a/__init__.py too."""
    for depth in range(1, len(module) + 1):
        stem = root.joinpath(*module[:depth])
        yield from (path for path in (Path(f"{stem}.py"), stem / "__init__.py") if path.is_file())


def require_mountable(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} cannot be mounted, because it does not exist.")
    private = {"your home": Path.home(), "Xolo's data": data_folder(), "Xolo itself": Path(traps.__path__[0])}
    for what, folder in private.items():
        if folder.resolve().is_relative_to(path.resolve()):
            raise _refusal(path, what)


def contents_of(mount: Path) -> list[tuple[str, str]]:
    """The name and hash of each file in a mount."""
    if mount.is_file():
        return [("", _hash_of(mount))]
    contents = []
    for parent, folders, files in os.walk(mount):
        if "key.json" in files:
            raise _refusal(mount, f"a key, in {parent}")
        if Path(parent).name in _INSTALLED:
            contents += [(name, "") for name in folders if name not in _IGNORED]
            folders.clear()
        folders[:] = (name for name in folders if name not in _IGNORED)
        paths = (Path(parent, name) for name in files if name not in _IGNORED)
        contents += [(path.relative_to(mount).as_posix(), _hash_of(path)) for path in paths if path.is_file()]
    return sorted(contents)


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _refusal(path: Path, what: str) -> InputError:
    return InputError(
        f"{path} cannot be mounted, because it holds {what}. Mount a folder with only the agent."
    )
