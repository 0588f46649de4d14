"""A session as Claude Code keeps it on disk, with its subagents."""

import datetime
import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from xolo.model.transcript import Step
from xolo.sessions.jsonl import JsonLines
from xolo.sessions.lines import SYNTHETIC, Message, SessionLine
from xolo.sessions.markup import instructions_in
from xolo.sessions.spending import subagent_files
from xolo.sessions.steps import Event, StepReader


class _Subagent(msgspec.Struct, rename="camel"):
    agent_type: str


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
    """Claude Code's permission mode at each prompt."""
    effort: str | None = None
    subscription: bool = False
    instructions: dict[str, str] = field(default_factory=dict)
    """The text of each CLAUDE.md and memory file when it was first loaded, by path."""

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
    session = Session(path, path.stem)
    agents = [list(_events(_filling_in(JsonLines(path, SessionLine), session)))]
    agents += [list(_events(_subagent_lines(file))) for file in subagent_files(path)]
    session.events = list(heapq.merge(*agents, key=lambda event: event.at))
    return session


def _events(lines: Iterator[SessionLine]) -> Iterator[Event]:
    conversation, seen = StepReader(), set()
    for line in lines:
        if line.uuid is None or line.uuid not in seen:
            seen.add(line.uuid)
            yield from conversation.read(line)
    yield from conversation.close()


def _subagent_lines(file: Path) -> Iterator[SessionLine]:
    about = file.with_suffix(".meta.json")
    name = next((each.agent_type for each in JsonLines(about, _Subagent)), None) if about.exists() else None
    for line in JsonLines(file, SessionLine):
        line.is_sidechain, line.subagent_type = True, name
        yield line


def _filling_in(lines: JsonLines[SessionLine], session: Session) -> Iterator[SessionLine]:
    """Yields the lines, while filling in the session's id, version, models and other details."""
    for line in lines:
        session.id = line.session_id or session.id
        session.version = line.version or session.version
        session.subscription |= line.credential == "login"
        session.instructions = instructions_in(line.attachment) | session.instructions
        if line.cwd and not session.cwd:
            session.cwd = Path(line.cwd)
        match line:
            case SessionLine(type="user", permission_mode=str(mode)):
                session.modes.append(mode)
            case SessionLine(type="assistant", message=Message(model=str(model))):
                if model != SYNTHETIC and not line.subagent:
                    session.models[model] += 1
                    session.effort = line.effort if isinstance(line.effort, str) else session.effort
        yield line
