"""The harness: the instruction files that are laid over a workspace."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from generator.errors import InputError
from generator.text import decode
from xolo.files.places import bundled
from xolo.files.writing import write_files
from xolo.inputs.harness_files import HarnessCollector
from xolo.inputs.lookup import path_of
from xolo.model.harness_layout import SETTINGS


class Harness(NamedTuple):
    label: str
    """A bundled harness's name, or a folder's name without its path."""
    files: dict[str, bytes]
    """By their path in the workspace. Text is UTF-8 with Unix line ends, however it was saved."""
    hash: str
    left_out: dict[str, str]
    """Files that were considered for the harness and not taken, each with the reason."""
    broken_settings: bool = False


def bundled_harnesses() -> list[str]:
    return sorted(path.name for path in bundled("harnesses").iterdir() if path.is_dir())


def load_harness(name_or_folder: str | Path) -> Harness:
    """A bundled harness, or the instruction files of any folder."""
    if name_or_folder in bundled_harnesses():
        return _read(bundled("harnesses") / name_or_folder)
    folder = path_of("harness", name_or_folder, bundled_harnesses(), "a folder")
    if not folder.is_dir():
        raise InputError(f"The harness {folder} is a file. Give the folder that holds CLAUDE.md or .claude/.")
    harness = usable_harness_in(folder.parent if folder.name == ".claude" else folder)
    # If the only CLAUDE.md is in a subfolder, it probably belongs to another project.
    if not any(name.startswith(".claude/") or "/" not in name for name in harness.files):
        reasons = "".join(f" {name} {reason}." for name, reason in harness.left_out.items())
        raise InputError(
            f"The harness {folder} holds no instructions.{reasons} "
            "Add a CLAUDE.md or a .claude/ folder to it, or use the harness named bare."
        )
    return harness


def usable_harness_in(folder: Path) -> Harness:
    """Raises if the settings cannot be read. Claude Code would skip them in silence, deny rules and all."""
    harness = harness_in(folder)
    if harness.broken_settings:
        raise InputError(f"{folder / SETTINGS} {harness.left_out[SETTINGS]}.")
    return harness


def harness_in(workspace: Path) -> Harness:
    """A folder's harness, which may be empty. An unchanged copy of a bundled one takes that one's name."""
    harness = _read(workspace.resolve())
    names = bundled_harnesses()
    for known in map(load_harness, names):
        if known.hash == harness.hash:
            return harness._replace(label=known.label)
    return harness._replace(label=f"./{harness.label}") if harness.label in names else harness


def texts_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: decode(content) for name, content in files.items()}


def write_harness(files: Mapping[str, bytes], workspace: Path) -> None:
    """Write a harness's files into a workspace. Existing files, such as the books, are kept."""
    new = {name: content for name, content in files.items() if not (workspace / name).exists()}
    write_files(new, workspace)
    for name, content in new.items():
        # Judged by the content, because Windows, zip files and wheels lose the original's mode.
        if content.startswith(b"#!") or name.endswith(".sh"):
            (workspace / name).chmod(0o755)


def _read(folder: Path) -> Harness:
    collected = HarnessCollector(folder)
    files = dict(sorted(collected.files.items()))
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return Harness(folder.name, files, digest.hexdigest()[:12], collected.left_out, collected.broken_settings)
