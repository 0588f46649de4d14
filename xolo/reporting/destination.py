"""Where reports and exports are written: never in a workspace, where they would be read and graded."""

import hashlib
import itertools
import os
from pathlib import Path

from generator.errors import InputError
from xolo.files.places import data_folder, expanded
from xolo.files.writing import write_atomically
from xolo.inputs.workspace import workspace_around


def destination(out: Path | None, name: str) -> Path:
    """The path to write. `out` is the user's --out, a file or a folder; `name` is the default file name."""
    if out is None:
        usual = Path("reports", name).resolve()
        return data_folder() / "reports" / name if workspace_around(usual) else usual
    path, suffix = expanded(out).resolve(), Path(name).suffix
    if suffix and (path.is_dir() or not path.suffix):
        path /= name
    if suffix and path.suffix.lower() != suffix:
        raise InputError(
            f"This writes a {suffix} file. Give --out a folder, or a name that ends in {suffix}."
        )
    if workspace := workspace_around(path):
        raise InputError(
            f"{path} is in the workspace {workspace}, where an agent would read it and `xolo score` "
            "would grade it. Give --out a place outside."
        )
    return path


def save(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content.encode() if isinstance(content, str) else content)
    return path


def save_derived(path: Path, content: str | bytes, default_name: str | None = None) -> Path:
    """Save a file whose name the user did not choose, and return where it went.

    It replaces a file only if that is as Xolo left it, or has `default_name`. Otherwise essay.md becomes
    essay-2.md.
    """
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    if path.name != default_name:
        path = next(filter(_is_free, itertools.chain([path], numbered)))
    save(path, content)
    save(_record_of(path), _digest(path.read_bytes()))
    return path


def _is_free(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    record = _record_of(path)
    return record.is_file() and path.is_file() and record.read_text("ascii") == _digest(path.read_bytes())


def _record_of(path: Path) -> Path:
    """Holds the digest of what Xolo last wrote at this path."""
    return data_folder() / "written" / _digest(os.fsencode(path))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
