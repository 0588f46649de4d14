"""The user's personal memory, which instructs the agent but is never kept with a run."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from generator.text import decode
from xolo.runs.by_hand.discovery import claude_folder, name_in
from xolo.sessions.calls import EDITORS
from xolo.sessions.session import Session
from xolo.sessions.steps import Event

_NOT_KEPT = "[Personal memory is not kept.]"


def unrecorded_memories(session: Session, workspace: Path) -> Iterator[str]:
    """Some versions of Claude Code record no memory. For those, read the files that predate the session."""
    if session.instructions:
        return
    above = (folder / name for folder in workspace.parents for name in ("CLAUDE.md", "CLAUDE.local.md"))
    own = claude_folder() / "CLAUDE.md", *claude_folder().glob("rules/**/*.md")
    for file in (*own, session.path.parent / "memory/MEMORY.md", *above):
        if file.is_file() and file.stat().st_mtime <= session.started.timestamp():
            yield decode(file.read_bytes())


def without_memory(session: Session, workspace: Path) -> Session:
    """Removes memory's text from tool calls and hooks. `Event.cue` holds it for the check on hints."""
    loaded = [path for path in session.instructions if name_in(workspace, Path(path)) is None]
    home = rf"(?:(?:~|HOME\W*)/\.claude|{re.escape(str(claude_folder()))})"
    memory = re.compile(
        "|".join([rf"{home}/(?:CLAUDE\.md|rules|skills/\S*\.md|projects/.*/memory)", *map(re.escape, loaded)])
    )
    calls = set()

    def blanked(event: Event) -> Event:
        step, given = event.step, event.step.arguments or {}
        target = str(given.get("file_path") or given.get("path") or given.get("command"))
        if step.kind == "call" and memory.search(target):
            calls.add(step.call)
            if step.tool in EDITORS:
                return event._replace(
                    step=replace(step, arguments={"file_path": target, "content": _NOT_KEPT})
                )
        elif step.kind == "result" and step.call in calls:
            return event._replace(step=replace(step, text=_NOT_KEPT), cue=step.text, before=None)
        elif step.kind == "hook" and event.cue:
            return event._replace(step=replace(step, text=""))
        return event

    return dataclasses.replace(session, events=list(map(blanked, session.events)))
