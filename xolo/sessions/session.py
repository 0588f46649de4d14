"""A session as Claude Code keeps it on disk, with its subagents."""

import bisect
import datetime
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from xolo.model.transcript import Step
from xolo.sessions.branches import abandoned
from xolo.sessions.jsonl import JsonLines
from xolo.sessions.lines import SYNTHETIC, Decision, Message, SessionLine
from xolo.sessions.markup import instructions_in
from xolo.sessions.steps import Event, StepReader
from xolo.sessions.subagents import subagent_files, subagent_name


@dataclass
class Session:
    path: Path
    id: str
    events: list[Event] = field(default_factory=list)
    """In order, each with a time."""
    cwd: Path | None = None
    """Where it was started."""
    version: str | None = None
    models: Counter[str] = field(default_factory=Counter)
    """How many times each model answered as the main agent."""
    modes: list[str] = field(default_factory=list)
    """Claude Code's permission modes that the agent answered in, the first one first."""
    effort: str | None = None
    subscription: bool = False
    instructions: dict[str, str] = field(default_factory=dict)
    """The text of each CLAUDE.md and memory file when it was first loaded, by path."""
    rewound: "Session | None" = None
    """The turns that the user took back with /rewind. They were paid for, and may have left files."""

    @property
    def steps(self) -> list[Step]:
        return [event.step for event in self.events]

    @property
    def prompts(self) -> list[str]:
        return [step.text for step in self.steps if step.kind == "prompt"]

    @cached_property
    def started(self) -> datetime.datetime:
        return min(event.at for event in self.events)

    @cached_property
    def ended(self) -> datetime.datetime:
        """When the agent last worked. Reopening the session without a prompt does not change this."""
        return max((event.at for turn in self.turns for event in turn), default=self.started)

    @property
    def turns(self) -> list[list[Event]]:
        """The events grouped by prompt, without notices and hooks."""
        turns: list[list[Event]] = [[]]
        for event in self.events:
            if event.step.kind == "prompt":
                turns.append([])
            if event.step.kind not in ("notice", "hook"):
                turns[-1].append(event)
        return [turn for turn in turns if turn]

    @property
    def seconds(self) -> float:
        """Working time, without the waits between a reply and the next prompt."""
        return sum(max((turn[-1].at - turn[0].at).total_seconds(), 0) for turn in self.turns)


def read_session(path: Path) -> Session:
    """The conversation as it stands. The turns that were rewound are set apart, in `rewound`."""
    lines = _once(JsonLines(path, SessionLine))
    rewound = abandoned(lines)
    timeline = sorted((line.time, gone) for line, gone in zip(lines, rewound, strict=True) if line.message)
    subagents: dict[bool, list[list[Event]]] = {False: [], True: []}
    for file in subagent_files(path):
        if events := _events(_subagent_lines(file)):
            started_in = bisect.bisect(timeline, (events[0].at, True))
            subagents[started_in > 0 and timeline[started_in - 1][1]].append(events)

    def branch(gone: bool) -> Session:
        own = [line for line, is_gone in zip(lines, rewound, strict=True) if is_gone == gone]
        events = heapq.merge(_events(own), *subagents[gone], key=lambda event: event.at)
        return _described(Session(path, path.stem, list(events)), own)

    session, taken_back = branch(False), branch(True)
    session.rewound = taken_back if taken_back.prompts else None
    return session


def _once(lines: Iterable[SessionLine]) -> list[SessionLine]:
    """Without the lines that Claude Code wrote a second time."""
    first: dict[object, SessionLine] = {}
    for number, line in enumerate(lines):
        if not line.type.startswith("api-request"):  # these are the bulk of a file
            first.setdefault(line.uuid or number, line)
    return list(first.values())


def _events(lines: Iterable[SessionLine]) -> list[Event]:
    reader = StepReader()
    return [*(event for line in lines for event in reader.read(line)), *reader.close()]


def _subagent_lines(file: Path) -> Iterator[SessionLine]:
    name = subagent_name(file)
    for line in _once(JsonLines(file, SessionLine)):
        line.is_sidechain, line.subagent_type = True, name
        yield line


def _described(session: Session, lines: Iterable[SessionLine]) -> Session:
    """Fills in the session's id, version, models and other details."""
    mode = None
    for line in lines:
        session.id = line.session_id or session.id
        session.version = line.version or session.version
        session.subscription |= line.credential == "login"
        session.instructions = instructions_in(line.attachment) | session.instructions
        mode = line.mode or mode
        if line.cwd and not session.cwd:
            session.cwd = Path(line.cwd)
        match line:
            # `claude -p /command` records no mode, but says when the mode let an edit through.
            case SessionLine(permission_decision=Decision("accept", _, "mode")) if not mode:
                mode = "acceptEdits"
            case SessionLine(type="assistant", message=Message(model=str(model)), subagent=None):
                if mode and mode not in session.modes:
                    session.modes.append(mode)
                if model != SYNTHETIC:
                    session.models[model] += 1
                    session.effort = line.effort if isinstance(line.effort, str) else session.effort
    return session
