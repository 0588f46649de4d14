"""Where reports and exports are written: never in a workspace, where they would be read and graded."""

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
