"""What a session could have written, and when. Claude Code records no file that a script writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from xolo.inputs.workspace import made_at
from xolo.runs.by_hand.discovery import name_in
from xolo.sessions.calls import EDITORS, changes_of, edited
from xolo.sessions.session import Session

_RUNNERS = ("Bash", "PowerShell", "Monitor", "NotebookEdit", "mcp__")
_REMOVES = re.compile(r"\b(rm|mv|del|Remove-Item|Move-Item|unlink|remove|rename)\b")
# A file's time comes from a coarser clock than a session's. Some disks keep only every other second.
_EARLY, _EARLY_IN_SECONDS, _LATE = 0.02, 2, 0.002


class Attribution(IntEnum):
    """How well a session accounts for the moment at which a file was saved."""

    NONE = 0
    IN_TURN = 1
    """It had run a command in that turn, and names the file."""
    IN_CALL = 2
    """One of its commands was running."""
    NAMED_IN_CALL = 3


class WritingCall(NamedTuple):
    """A call that was carried out and can write."""

    position: int
    """Among the session's events."""
    call: str | None
    start: float
    end: float
    turn_end: float
    arguments: dict[str, Any]
    edits: bool
    file: str | None
    """The workspace's file that it edits."""
    before: str | None

    @property
    def typed(self) -> str:
        arguments = self.arguments
        if not self.edits:
            return "\n".join(value for value in arguments.values() if isinstance(value, str))
        return arguments.get("content") or "\n".join(new for _, new, _ in changes_of(arguments))


@dataclass
class SessionWrites:
    session: Session
    workspace: Path
    scripts: str = ""
    """The harness's, which write files that the session's own commands need not name."""

    @cached_property
    def acts(self) -> list[WritingCall]:
        return list(self._acts())

    @cached_property
    def typed(self) -> str:
        """Its commands, and all that it wrote into files."""
        return self.typed_before(len(self.session.events))

    @cached_property
    def found_there(self) -> dict[str, str]:
        """The files that it edited but did not make, as they were."""
        first = {act.file: act for act in reversed(self.acts) if act.file}
        return {
            name: act.before
            for name, act in first.items()
            if act.before and PurePosixPath(name).name not in self.typed_before(act.position) + self.scripts
        }

    def typed_before(self, position: int) -> str:
        return "\n".join(act.typed for act in self.acts if act.position < position)

    def names(self, name: str) -> bool:
        return PurePosixPath(name).name in self.typed

    def attribution(self, name: str, saved: float) -> Attribution:
        early, named = _EARLY_IN_SECONDS if saved.is_integer() else _EARLY, self.names(name)
        best = Attribution.NONE
        for act in self.acts:
            if saved < act.start - early or (act.edits and act.file != name):
                continue
            if saved <= act.end + _LATE:
                best = max(best, Attribution.NAMED_IN_CALL if named or act.edits else Attribution.IN_CALL)
            elif saved <= act.turn_end + _LATE and named and not act.edits:
                best = max(best, Attribution.IN_TURN)
        return best

    def replay(self, position: int | None = None) -> dict[str, str]:
        """The files as its editing tools left them, at the end or just before an event."""
        files: dict[str, str] = {}
        for act in self.acts:
            if position is not None and act.position >= position:
                break
            if not act.edits:
                files = {name: text for name, text in files.items() if not self._removes(act, name)}
            elif act.file:
                # Its own version comes first, because the user may have typed in the file in between.
                files[act.file] = edited(files.get(act.file, act.before or ""), act.arguments)
        return files

    def removed(self, name: str) -> bool:
        """Whether the last thing that it did to a file was to delete or move it."""
        base = PurePosixPath(name).name
        touches = [act for act in self.acts if act.file == name or (not act.edits and base in act.typed)]
        return bool(touches) and not touches[-1].edits and self._removes(touches[-1], name)

    def name_of(self, path: str) -> str | None:
        """A path that the session used, as a name in the workspace, which may have been moved since."""
        cwd = self.session.cwd or self.workspace
        return name_in(self.workspace, cwd / path) or name_in(self._first_place, cwd / path)

    @cached_property
    def _first_place(self) -> Path:
        return made_at(self.workspace) or self.workspace

    def _removes(self, act: WritingCall, name: str) -> bool:
        base = PurePosixPath(name).name
        named = base in act.typed and _REMOVES.search(act.typed)
        return bool(named) and not (self.workspace / name).exists()

    def _acts(self) -> Iterator[WritingCall]:
        events, ended = self.session.events, self.session.ended.timestamp()
        endings = {event.step.call: event for event in events if event.step.kind in ("result", "denial")}
        turn_ends = {event.step.call: turn[-1].at for turn in self.session.turns for event in turn}
        for position, (step, at, *_) in enumerate(events):
            edits, ending = step.tool in EDITORS, endings.get(step.call)
            if step.kind != "call" or not (edits or (step.tool or "").startswith(_RUNNERS)):
                continue
            if ending and (ending.step.kind == "denial" or (edits and ending.step.failed)):
                continue
            if edits and not ending:
                continue  # it was still waiting for permission
            arguments = step.arguments or {}
            yield WritingCall(
                position,
                step.call,
                start=at.timestamp(),
                end=ending.at.timestamp() if ending else ended,
                turn_end=ended if arguments.get("run_in_background") else turn_ends[step.call].timestamp(),
                arguments=arguments,
                edits=edits,
                file=self.name_of(arguments.get("file_path", "")) if edits else None,
                before=ending.before if ending else None,
            )
