"""What a session wrote, or could have. Claude Code records no file that a script writes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from xolo.inputs.workspace import made_at
from xolo.model.transcript import Step
from xolo.runs.by_hand.discovery import name_in
from xolo.runs.by_hand.outside import OUTSIDE, is_named, paths_handed_over
from xolo.sessions.calls import EDITORS, changes_of, edited
from xolo.sessions.session import Session

_RUNNERS = ("Bash", "PowerShell", "Monitor", "NotebookEdit", "mcp__")
_ENDINGS = ("result", "denial")
_REMOVES = re.compile(r"\b(rm|mv|del|Remove-Item|Move-Item|unlink|remove|rename)\b")
# As in `cd data && cat notes.md 2>/dev/null | head`.
_ONLY_READS = re.compile(
    r"(?:(?:cd|pwd|ls|cat|head|tail|grep|wc|file|stat)\b(?:2>\S+|[^;&|>\n`(])*+[;&|\s]*+)++"
)


class Strength(IntEnum):
    """How strong a session's claim to a file is."""

    NONE = 0
    NAMED_EARLIER = 1
    """It had named the file as its own, and the file was saved again afterwards."""
    SAVED_IN_TURN = 2
    NAMED_AND_SAVED_IN_TURN = 3


class FileClaim(NamedTuple):
    """Of two that are as strong, the later wins."""

    strength: Strength
    time: float


NO_CLAIM = FileClaim(Strength.NONE, 0)


class WritingCall(NamedTuple):
    """A call that was carried out and can write."""

    position: int
    """Among the session's events."""
    id: str | None
    start: float
    """The time of the step before it, since a disk's clock may run a little behind the session's."""
    turn_end: float
    arguments: dict[str, Any]
    edits: bool
    file: str | None
    """The name of the file that it edits, if that can be work."""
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
    def calls(self) -> list[WritingCall]:
        return list(self._writing_calls())

    @cached_property
    def typed(self) -> str:
        """Its commands, and all that it wrote into files."""
        return self.typed_before(len(self.session.events))

    @cached_property
    def text_before_edits(self) -> dict[str, str]:
        """The files that it edited but did not make, as they were."""
        first = {call.file: call for call in reversed(self.calls) if call.file}
        return {
            name: call.before
            for name, call in first.items()
            if call.before and not is_named(name, self.typed_before(call.position) + self.scripts)
        }

    @cached_property
    def outside(self) -> dict[str, Path]:
        """The files outside the workspace that it told the user of, by the names that they are kept under."""
        paths = (path for path in paths_handed_over(self.session) if not self.name_of(str(path)))
        return {f"{OUTSIDE}/{path.name}": path for path in sorted(paths, key=Path.exists)}

    def path_of(self, name: str) -> Path:
        return self.outside.get(name) or self.workspace / name

    def typed_before(self, position: int) -> str:
        return "\n".join(call.typed for call in self.calls if call.position < position)

    def claim(self, name: str, saved: float) -> FileClaim:
        during = [call for call in self.calls if call.start <= saved <= call.turn_end]
        named = is_named(name, self.typed)
        if any(call.file == name or (named and (not call.edits or self._moved(call))) for call in during):
            return FileClaim(Strength.NAMED_AND_SAVED_IN_TURN, during[-1].start)
        if any(not call.edits for call in during):
            return FileClaim(Strength.SAVED_IN_TURN, during[-1].start)
        times = [time for time in self._times_named(name) if time <= saved]
        return FileClaim(Strength.NAMED_EARLIER, max(times)) if times else NO_CLAIM

    def only_edited(self, name: str) -> bool:
        """Whether its editing tools wrote the file and no command or script named it."""
        return any(call.file == name for call in self.calls) and not any(
            call.file != name and is_named(name, call.typed) for call in self.calls
        )

    def replay(self, position: int | None = None) -> dict[str, str]:
        """The files as its editing tools left them, at the end or just before an event."""
        files: dict[str, str] = {}
        for call in self.calls:
            if position is not None and call.position >= position:
                break
            if not call.edits:
                files = {name: text for name, text in files.items() if not self._removes(call, name)}
            elif call.file:
                # Its own version comes first, because the user may have typed in the file in between.
                files[call.file] = edited(files.get(call.file, call.before or ""), call.arguments)
        return files

    def removed(self, name: str) -> bool:
        """Whether the last thing that it did to a file was to delete or move it."""
        touches = [a for a in self.calls if a.file == name or (not a.edits and is_named(name, a.typed))]
        return bool(touches) and not touches[-1].edits and self._removes(touches[-1], name)

    def name_of(self, path: str) -> str | None:
        """A path that the session used, as a name in the workspace, which may have been moved since."""
        cwd = self.session.cwd or self.workspace
        return name_in(self.workspace, cwd / path) or name_in(self._original_workspace, cwd / path)

    @cached_property
    def _original_workspace(self) -> Path:
        return made_at(self.workspace) or self.workspace

    def _times_named(self, name: str) -> Iterator[float]:
        """When it named a file in a call that can write, or in a reply once it had run a command."""
        yield from (call.start for call in self.calls if call.file == name or is_named(name, call.typed))
        first = next((call.position for call in self.calls if not call.edits), len(self.session.events))
        earlier, later = self.session.steps[:first], self.session.events[first:]
        # A file that it read before its first command is one that it was given.
        if not any(is_named(name, str(step.arguments)) for step in earlier if step.kind == "call"):
            replies = (event for event in later if event.step.kind == "reply")
            yield from (reply.at.timestamp() for reply in replies if is_named(name, reply.step.text))

    def _moved(self, edit: WritingCall) -> bool:
        """A file that is moved keeps the time at which it was written under its old name."""
        return edit.file is not None and self.removed(edit.file)

    def _removes(self, call: WritingCall, name: str) -> bool:
        named = is_named(name, call.typed) and _REMOVES.search(call.typed)
        return bool(named) and not self.path_of(name).exists()

    def _file_edited(self, path: str) -> str | None:
        kept_as = f"{OUTSIDE}/{PurePosixPath(path).name}"
        return self.name_of(path) or (kept_as if self.outside.get(kept_as) == Path(path) else None)

    def _writing_calls(self) -> Iterator[WritingCall]:
        events, ended = self.session.events, self.session.ended
        turn_ends = {id(event): turn[-1].at for turn in self.session.turns for event in turn}
        for position, event in enumerate(events):
            step, edits = event.step, event.step.tool in EDITORS
            if step.kind != "call" or not (edits or _is_command(step)):
                continue
            endings = (events[later] for later in range(position, len(events)))
            ending = next((e for e in endings if e.step.call == step.call and e.step.kind in _ENDINGS), None)
            if ending and (ending.step.kind == "denial" or (edits and ending.step.failed)):
                continue
            if edits and not ending:
                continue  # it was still waiting for permission
            arguments = step.arguments or {}
            yield WritingCall(
                position,
                step.call,
                start=events[max(position - 1, 0)].at.timestamp(),
                turn_end=(ended if arguments.get("run_in_background") else turn_ends[id(event)]).timestamp(),
                arguments=arguments,
                edits=edits,
                file=self._file_edited(arguments.get("file_path", "")) if edits else None,
                before=ending.before if ending else None,
            )


def _is_command(call: Step) -> bool:
    command = str((call.arguments or {}).get("command"))
    return (call.tool or "").startswith(_RUNNERS) and not _ONLY_READS.fullmatch(command)
