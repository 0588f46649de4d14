"""What Claude Code's results, streams and session files say was used, with nothing counted twice."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from generator.errors import InputError
from xolo.model.transcript import Usage
from xolo.pricing.cost import ApiUsage
from xolo.sessions.jsonl import JsonLines
from xolo.sessions.lines import SYNTHETIC
from xolo.sessions.refusals import NOTICES, Refusals
from xolo.sessions.totals import ModelTotal, size_of, totals_of, unrecorded_usage

SUBAGENT = "subagent"
_TOTAL_LINES = ("result", "cost-state")
# The API leaves these out of a response's own counts.
_BILLED_APART = ("advisor_message", "compaction")


class _Iteration(ApiUsage, frozen=True, gc=False):
    type: str = ""
    model: str | None = None


class _Usage(ApiUsage, frozen=True, gc=False):
    iterations: tuple[_Iteration, ...] | None = None


class _Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: _Usage | None = None


class _Line(Struct, rename="camel", gc=False):
    """Only what bears on cost, so that the bulk of a file is skipped undecoded."""

    type: str
    subtype: str | None = None
    message: _Message | str | None = None
    timestamp: str | None = None
    session_id: str | None = None
    stream_id: str | None = msgspec.field(default=None, name="session_id")
    request_session_id: str | None = None
    is_sidechain: bool = False
    usage: ApiUsage | None = None
    model_usage: dict[str, ModelTotal] | None = None
    has_unknown_model_cost: bool = False
    start_time: float | None = None
    original_model: str | None = None
    api_refusal_category: str | None = None
    stream_model: str | None = msgspec.field(default=None, name="original_model")
    stream_category: str | None = msgspec.field(default=None, name="api_refusal_category")


@dataclass
class _SessionUsage:
    """The usage of one session, gathered from every file that mentions it."""

    responses: dict[str, Usage] = field(default_factory=dict)
    streamed: dict[str, Usage] = field(default_factory=dict)
    """Streamed responses that no total covers yet. A stream gives their input but not their output."""
    totals: list[Usage] = field(default_factory=list)
    """The largest running totals that Claude Code wrote for it."""
    totals_file: Path | None = None
    resumed: str | None = None
    """The time of the first line after those totals, if the session was resumed."""
    later: set[str] = field(default_factory=set)
    """The ids of the responses since it was resumed, which the totals do not include."""
    latest: str | None = None
    """The time of its last line."""
    origin: float | None = None
    """The start time of its totals. A fork inherits its parent's totals, and this time with them."""
    forked: bool = False
    mixed: bool = False
    """Some responses were fast, batched or kept in the US, so the totals cannot be priced by their tokens."""
    refusals: Refusals = field(default_factory=Refusals)


@dataclass
class Spending:
    responses: list[Usage] = field(default_factory=list)
    sessions: int = 0
    open: int = 0
    """Sessions with no final totals. Only those totals count titles, compactions and web searches."""
    cut_short: int = 0
    """Streams that end with no result."""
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
    spending = _spending(sorted(files, key=lambda file: (file.name.startswith("agent-"), file)))
    if not spending.sessions:
        raise InputError(
            f"{path} {'holds no' if path.is_dir() else 'is not a'} readable Claude Code transcript. Give a "
            "session's .jsonl file, or what `claude -p` prints with --output-format json or stream-json."
        )
    return spending


def subagent_files(session: Path) -> list[Path]:
    return sorted((session.parent / session.stem / "subagents").rglob("agent-*.jsonl"))


def _spending(files: Iterable[Path]) -> Spending:
    spending = Spending()
    accounts: defaultdict[str, _SessionUsage] = defaultdict(_SessionUsage)
    for file in files:
        lines = JsonLines(file, _Line)
        is_transcript = _read(lines, accounts)
        if is_transcript and any(kind in ("assistant", *_TOTAL_LINES) for kind in lines.unread):
            raise InputError(
                f"{file} has token counts that are not as Claude Code writes them, so its cost is unknown. "
                "Give the file as it was first saved, or upgrade Xolo."
            )
        if not is_transcript:
            spending.ignored.append(file)
        elif damaged := lines.unread.count(None):
            spending.damaged[file] = damaged

    responses: dict[str, Usage] = {}
    origins: set[float | None] = set()
    for account in sorted(accounts.values(), key=lambda account: account.forked):
        unfinished = {id: usage for id, usage in account.streamed.items() if id not in account.responses}
        # A fork's totals include its parent's, so they are skipped if the parent was counted.
        repeats = account.origin in origins or not responses.keys().isdisjoint(account.responses)
        if account.totals and not repeats:
            counted = (usage for id, usage in account.responses.items() if id not in account.later)
            for unrecorded in unrecorded_usage(account.totals, counted, mixed=account.mixed):
                if not account.refusals.explain(unrecorded):
                    spending.responses.append(unrecorded)
                    spending.may_hold_refusals |= account.refusals.may_be_in(unrecorded)
        origins |= {account.origin} - {None}
        spending.sessions += 1
        spending.cut_short += bool(unfinished)
        spending.open += bool(account.later or (account.responses and not account.totals))
        responses = _merged(_merged(responses, account.responses), unfinished)
    spending.responses[:0] = responses.values()
    return spending


def _read(lines: JsonLines[_Line], accounts: defaultdict[str, _SessionUsage]) -> bool:
    """Returns whether the file is a transcript."""
    path, account = lines.path, None
    unnamed, saved = str(path), datetime.datetime.fromtimestamp(path.stat().st_mtime, datetime.UTC).date()
    for number, line in enumerate(lines):
        message, session = line.message, line.session_id or line.stream_id
        if line.type in _TOTAL_LINES and (line.model_usage is not None or line.usage):
            account = accounts[session or unnamed]
            _add_totals(account, line, path, _day((account.latest or "")[:10]) or saved)
        elif line.type == "assistant" and isinstance(message, _Message) and message.usage:
            account = accounts[session or unnamed]
            _note_time(account, line, path)
            if message.model != SYNTHETIC:
                _response(account, line, message, message.usage, message.id or f"{path}:{number}")
        elif line.type in ("user", "system") and session:
            account = accounts[session]
            _note_time(account, line, path)
            if line.subtype in NOTICES and (model := line.original_model or line.stream_model):
                account.refusals.add(model, line.api_refusal_category or line.stream_category)
    return account is not None


def _add_totals(account: _SessionUsage, line: _Line, path: Path, day: datetime.date) -> None:
    usage = line.usage or ApiUsage()
    totals = totals_of(line.model_usage or {}, usage, day, guessed=line.has_unknown_model_cost)
    account.mixed |= bool(usage.terms)
    account.origin = line.start_time or account.origin
    account.streamed.clear()
    if size_of(totals) >= size_of(account.totals):
        account.totals, account.totals_file, account.resumed = totals, path, None
        account.later.clear()


def _note_time(account: _SessionUsage, line: _Line, path: Path) -> None:
    account.latest = line.timestamp or account.latest
    if account.resumed is None and account.totals_file is path:
        account.resumed = line.timestamp


def _response(account: _SessionUsage, line: _Line, message: _Message, counts: _Usage, id: str) -> None:
    day = _day(line.timestamp[:10]) if line.timestamp else None
    usage = _usage(counts, message.model or "unnamed model", day, SUBAGENT if line.is_sidechain else None)
    if usage.terms:
        account.mixed = True
    if line.stream_id and not line.session_id and message.stop_reason is None:
        account.streamed[id] = usage
        return
    if line.request_session_id not in (None, line.session_id):
        account.forked = True
    parts = [(id, usage)]
    for number, part in enumerate(counts.iterations or ()):
        if part.type in _BILLED_APART:
            parts.append((f"{id}:{number}", part.usage(part.model or usage.model, day, part.type)))
    for id, usage in parts:
        _keep(account.responses, id, usage)
        if account.resumed and (line.timestamp or "") >= account.resumed:
            account.later.add(id)


@lru_cache(maxsize=4096)
def _usage(counts: _Usage, model: str, day: datetime.date | None, subagent: str | None) -> Usage:
    """Cached so that responses with equal counts share one object, which saves memory."""
    return counts.usage(model, day, subagent)


def _keep(responses: dict[str, Usage], id: str, usage: Usage) -> None:
    """Keeps the highest count for a response: early lines are partial, and a fork's copy may be zero."""
    if id not in responses or usage.output >= responses[id].output:
        responses[id] = usage


def _merged(one: dict[str, Usage], other: dict[str, Usage]) -> dict[str, Usage]:
    if not one:
        return other  # a single long session is not copied
    for id, usage in other.items():
        _keep(one, id, usage)
    return one


@cache
def _day(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        return None
