"""Finds a workspace's sessions among all that Claude Code keeps."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from generator.errors import InputError
from xolo.files.places import expanded
from xolo.inputs.workspace import MARKER, made_at
from xolo.sessions.jsonl import JsonLines
from xolo.sessions.session import Session, read_session

# Past this length, Claude Code cuts a project's name and adds a hash.
_LONGEST_NAME = 200


class _WorkingFolder(Struct, rename="camel"):
    cwd: str | None = None
    relocated_cwd: str | None = None
    """Where the user moved the session, with /cd."""


def claude_folder() -> Path:
    return expanded(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def projects_folder() -> Path:
    return claude_folder() / "projects"


def sessions_in(workspace: Path) -> list[Session]:
    """The workspace's sessions that have at least one prompt, oldest first."""
    places = [workspace]
    first = made_at(workspace)
    if first and not (first / MARKER).exists():
        places.append(first)  # the workspace was moved, and no other is at its old path
    # A session older than the workspace belongs to an earlier workspace at the same path.
    made = (workspace / MARKER).stat().st_mtime if first else 0
    files = {
        file for place in places for file in _saved_since(made, _projects(place)) if _ran_in(file, place)
    }
    sessions = [session for session in map(read_session, sorted(files)) if session.prompts]
    return sorted(sessions or _started_above(workspace, made), key=lambda session: session.ended)


def choose(sessions: Sequence[Session], name: str | None, workspace: Path) -> Session:
    """The latest, or the one with this number, id or file."""
    if name and (file := expanded(name)).is_file():
        return _from_file(file, workspace)
    if not sessions:
        raise InputError(
            f"{projects_folder()} holds no Claude Code session of {workspace}. Go into that folder, start "
            "`claude` there and give it the job. For a session started elsewhere, give --session its file. "
            "Claude Code deletes sessions after 30 days. If yours is gone, or another tool wrote the report, "
            'store the report itself: xolo score report.md --name "My attempt"'
        )
    if name is None:
        return sessions[-1]
    numbered = {str(number): session for number, session in enumerate(sessions, 1)}
    # A short number is a place in the list, although an id may start with the same digits.
    by_id = [s for s in sessions if s.id.startswith(name.lower()) and len(name) > 3]
    if name not in numbered and len(by_id) != 1:
        raise InputError(f"No one session is named {name!r}. Give a number or id from `xolo score --list`.")
    return numbered.get(name) or by_id[0]


def name_in(workspace: Path, path: Path) -> str | None:
    """The path relative to the workspace, with links resolved and accents in NFC. None if outside it."""
    path = path.resolve()
    for folder in (path, *path.parents):
        if _is_same(folder, workspace):
            return unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
        if (folder / MARKER).exists():
            break
    return None


def _from_file(file: Path, workspace: Path) -> Session:
    session = read_session(file)
    if not session.prompts or session.cwd is None:
        raise InputError(f"{file} is not a Claude Code session. Those are in {projects_folder()}.")
    for folder in (session.cwd, *session.cwd.parents):
        if (folder / MARKER).exists() and (folder / MARKER).read_bytes() != (workspace / MARKER).read_bytes():
            raise InputError(f"That session worked on other books. Score it in {folder}.")
    return session


def _saved_since(time: float, folders: Iterable[Path]) -> Iterator[Path]:
    files = (file for folder in folders for file in folder.glob("*.jsonl"))
    return (file for file in files if max(file.stat().st_mtime, file.stat().st_ctime) >= time)


def _started_above(workspace: Path, made: float) -> Iterator[Session]:
    """The sessions of someone who started Claude Code in a folder above, and sent it into the books."""
    above = {_letters(str(folder)) for folder in workspace.parents}
    folders = (folder for folder in projects_folder().glob("*") if _letters(folder.name) in above)
    into_books = re.compile(rf"(?<![\w-]){re.escape(workspace.name)}\W.*\b(data|contracts)/", re.DOTALL)
    for session in map(read_session, _saved_since(made, folders)):
        calls = (str(step.arguments) for step in session.steps if step.kind == "call")
        if session.prompts and session.started.timestamp() >= made and any(map(into_books.search, calls)):
            yield session


def _projects(workspace: Path) -> Iterator[Path]:
    """Claude Code's project folders that may be this workspace's. Different paths can get one name."""
    spellings = {_letters(unicodedata.normalize(form, str(workspace))) for form in ("NFC", "NFD")}
    for folder in projects_folder().glob("*"):
        name, cut = _letters(folder.name[:_LONGEST_NAME]), len(folder.name) > _LONGEST_NAME
        if any(name.startswith(each) or (cut and each.startswith(name)) for each in spellings):
            yield folder


def _ran_in(file: Path, workspace: Path) -> bool:
    if file.name.startswith("agent-"):
        return False  # older versions keep subagents beside their sessions
    started = None
    for place in JsonLines(file, _WorkingFolder):
        # Only the first `cwd` says where the session started. Later ones follow the agent's `cd`.
        if cwd := place.relocated_cwd or (None if started else place.cwd):
            started = cwd
            if name_in(workspace, Path(cwd)) is not None:
                return True
    return False


def _letters(path: str) -> str:
    return re.sub("[^a-zA-Z0-9]", "", path).lower()


def _is_same(one: Path, other: Path) -> bool:
    if unicodedata.normalize("NFC", str(one)) == unicodedata.normalize("NFC", str(other)):
        return True
    return one.exists() and other.exists() and one.samefile(other)  # a Mac's disk ignores case
