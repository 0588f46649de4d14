"""What Claude Code's results, streams and session files say was used, with nothing counted twice."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from generator.errors import InputError
from xolo.model.transcript import Usage
from xolo.pricing.cost import ApiUsage
from xolo.sessions.cost.lines import TOTAL_LINES, CostLine, CostMessage, day_of, may_be_a_response
from xolo.sessions.cost.refusals import NOTICES, Refusals
from xolo.sessions.cost.responses import RecordedResponse, ResponseGrouper, without_copies
from xolo.sessions.cost.totals import size_of, totals_of, unrecorded_usage
from xolo.sessions.jsonl import JsonLines
from xolo.sessions.lines import SUBAGENT, SYNTHETIC
from xolo.sessions.subagents import subagent_files, subagent_name

Gap = Literal["side_requests", "subagent_file", "uncounted", "no_result"]
"""A reason why the true cost may be higher. `caveats.toml` words each."""


@dataclass
class _SessionUsage:
    """The usage of one session, gathered from every file that mentions it."""

    responses: list[RecordedResponse] = field(default_factory=list)
    streamed: dict[str, Usage] = field(default_factory=dict)
    """Streamed responses that no total covers yet. A stream gives their input but not their output."""
    totals: list[Usage] = field(default_factory=list)
    """The largest running totals that Claude Code wrote for it."""
    totals_file: Path | None = None
    resumed: str | None = None
    """The time of the first line after those totals, if the session was resumed."""
    latest: str | None = None
    """The time of its last line."""
    origin: float | None = None
    """The start time of its totals. A fork inherits its parent's totals, and this time with them."""
    forked: bool = False
    mixed: bool = False
    """Some responses were fast, batched or kept in the US, so the totals cannot be priced by their tokens."""
    interrupted: bool = False
    side_requests: bool = False
    subagents: set[str] = field(default_factory=set)
    """The ids of those that it started."""
    refusals: Refusals = field(default_factory=Refusals)

    def is_in_totals(self, response: RecordedResponse) -> bool:
        return bool(self.totals) and not (self.resumed and (response.time or "") >= self.resumed)


@dataclass
class Spending:
    responses: list[Usage] = field(default_factory=list)
    """If some tokens are missing, one of these is `cut`, so that their cost is a lower bound."""
    sessions: int = 0
    gaps: set[Gap] = field(default_factory=set)
    may_hold_refusals: bool = False
    """Some totals may include requests that were refused, and not billed."""
    damaged: dict[Path, int] = field(default_factory=dict)
    """The number of lines that could not be read and may have held a response."""
    ignored: list[Path] = field(default_factory=list)


def spending_at(path: Path) -> Spending:
    """The usage in a file and its subagents' files, or in every transcript in a folder."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if path.is_dir():
        files = [file for file in path.rglob("*") if file.suffix.lower() in (".json", ".jsonl", ".ndjson")]
        files = [file for file in files if file.is_file() and not file.name.endswith(".meta.json")]
    else:
        files = [path, *subagent_files(path)]
    reader = _SpendingReader()
    for file in sorted(files, key=lambda file: (file.name.startswith("agent-"), file)):
        reader.read(file)
    spending = reader.finish()
    if not spending.sessions:
        raise InputError(
            f"{path} {'holds no' if path.is_dir() else 'is not a'} readable Claude Code transcript. Give a "
            "session's .jsonl file, or what `claude -p` prints with --output-format json or stream-json."
        )
    return spending


class _SpendingReader:
    def __init__(self) -> None:
        self._spending = Spending()
        self._sessions: defaultdict[str, _SessionUsage] = defaultdict(_SessionUsage)
        self._found: list[list[RecordedResponse]] = []
        self._subagents_read: set[str | None] = set()
        self._charged: set[int] = set()

    def read(self, file: Path) -> None:
        lines = JsonLines(file, CostLine)
        is_transcript = self._read(lines)
        if is_transcript and any(kind in ("assistant", *TOTAL_LINES) for kind in lines.misfits):
            raise InputError(
                f"{file} has token counts that are not as Claude Code writes them, so its cost is unknown. "
                "Give the file as it was first saved, or upgrade Xolo."
            )
        damaged = sum(map(may_be_a_response, lines.fragments))
        if damaged and (is_transcript or file.suffix == ".jsonl"):
            self._spending.damaged[file] = damaged
        elif not is_transcript:
            self._spending.ignored.append(file)

    def finish(self) -> Spending:
        spending = self._spending
        for response, holders in without_copies(self._found):
            for id in holders:
                self._sessions[id].responses.append(response)
        origins: set[float | None] = set()
        for session in sorted(self._sessions.values(), key=lambda session: session.forked):
            self._charge(session, inherits=session.origin in origins)
            origins |= {session.origin} - {None}
        spending.sessions = len(self._sessions)
        if spending.gaps or spending.damaged:
            model = next((usage.model for usage in spending.responses), "unnamed model")
            spending.responses.append(Usage(model=model, cut=True))
        return spending

    def _read(self, lines: JsonLines[CostLine]) -> bool:
        """Returns whether the file is a transcript."""
        path, session, named = lines.path, None, subagent_name(lines.path)
        unnamed, own_id = str(path), path.stem.removeprefix("agent-")
        groupers: defaultdict[object, ResponseGrouper] = defaultdict(ResponseGrouper)
        for number, line in enumerate(lines):
            message, id = line.message, line.session_id or line.stream_id
            grouper = groupers[line.is_sidechain and (line.agent_id or SUBAGENT)]
            if line.type == "user":
                grouper.answer()
            if line.type in TOTAL_LINES and (line.model_usage is not None or line.usage):
                _add_totals(session := self._sessions[id or unnamed], line, path)
            elif line.type == "assistant" and isinstance(message, CostMessage) and (message.usage or id):
                _update_from_line(session := self._sessions[id or unnamed], line, path)
                subagent = named or (line.attribution_agent or SUBAGENT if line.is_sidechain else None)
                response = line.response(message, id or unnamed, f"{unnamed}:{number}", subagent)
                self._subagents_read |= {line.agent_id, own_id}
                if message.model == SYNTHETIC:
                    continue
                if line.stream_id and not line.session_id and not response.stop_reason:
                    session.streamed[response.id] = response.usage
                else:
                    grouper.add(response)
            elif line.type in ("user", "system", "ai-title") and id:
                _update_from_line(session := self._sessions[id], line, path)
        for grouper in groupers.values():
            self._found += grouper.responses()
        return session is not None

    def _charge(self, session: _SessionUsage, *, inherits: bool) -> None:
        spending = self._spending
        own = [response for response in session.responses if id(response) not in self._charged]
        self._charged.update(map(id, own))
        spending.responses += _usages(own)
        # A fork's totals include its parent's, so they are skipped if the parent was counted.
        repeats = inherits or len(own) < len(session.responses)
        unrecorded = None if repeats else self._charge_totals(session)
        closed = unrecorded is not None and all(map(session.is_in_totals, own))

        # Some versions leave a subagent's final count out of its file, but add it to the totals. Nothing
        # has the count of a response that was interrupted.
        made_up = {usage.model for usage in unrecorded or () if usage.output and not session.interrupted}
        for usage in (response.usage for response in own if not response.counted):
            if not (closed and usage.subagent and any(map(usage.model.startswith, made_up))):
                spending.gaps.add("uncounted")
                spending.responses.append(Usage(model=usage.model, subagent=usage.subagent, cut=True))
        if own and not closed and session.side_requests:
            spending.gaps.add("side_requests")
        if own and not closed and session.subagents - self._subagents_read:
            spending.gaps.add("subagent_file")
        recorded = {response.id for response in session.responses}
        if unfinished := [usage for id, usage in session.streamed.items() if id not in recorded]:
            spending.gaps.add("no_result")
            spending.responses += unfinished

    def _charge_totals(self, session: _SessionUsage) -> list[Usage] | None:
        """Charges what only the totals show, and returns it. None if there are no totals to go by."""
        recorded = list(_usages(filter(session.is_in_totals, session.responses)))
        mixed = session.mixed or any(response.usage.terms for response in session.responses)
        unrecorded = unrecorded_usage(session.totals, recorded, mixed=mixed) if session.totals else None
        for usage in unrecorded or ():
            if not session.refusals.explain(usage):
                self._spending.responses.append(usage)
                self._spending.may_hold_refusals |= session.refusals.may_be_in(usage)
        if unrecorded is None and size_of(session.totals) > size_of(recorded):
            self._spending.gaps.add("uncounted")
        return unrecorded


def _add_totals(session: _SessionUsage, line: CostLine, path: Path) -> None:
    usage = line.usage or ApiUsage()
    day = day_of(session.latest) or datetime.datetime.fromtimestamp(path.stat().st_mtime, datetime.UTC).date()
    totals = totals_of(line.model_usage or {}, usage, day, guessed=line.has_unknown_model_cost)
    session.mixed |= bool(usage.terms)
    session.origin = line.start_time or session.origin
    session.streamed.clear()
    if size_of(totals) >= size_of(session.totals):
        session.totals, session.totals_file, session.resumed = totals, path, None


def _update_from_line(session: _SessionUsage, line: CostLine, path: Path) -> None:
    session.latest = line.timestamp or session.latest
    if session.resumed is None and session.totals_file is path:
        session.resumed = line.timestamp
    session.forked |= line.request_session_id not in (None, line.session_id)
    session.interrupted |= line.interrupted_message_id is not None
    session.side_requests |= line.shows_side_request
    if subagent := line.subagent_started:
        session.subagents.add(subagent)
    if line.subtype in NOTICES and (model := line.original_model or line.stream_model):
        session.refusals.add(model, line.api_refusal_category or line.stream_category)


def _usages(responses: Iterable[RecordedResponse]) -> Iterator[Usage]:
    return (usage for response in responses for usage in (response.usage, *response.billed_apart))
