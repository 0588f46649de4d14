"""The traps that the agent was pointed at before it had found them by itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from generator.errors import InputError
from generator.text import decode
from traps.key import Key
from xolo.files.plain_text import is_binary
from xolo.grading.formats import text_of
from xolo.grading.grader import grade
from xolo.grading.pointing import pointed_at
from xolo.grading.work import Piece, work_of
from xolo.model.transcript import Transcript
from xolo.runs.by_hand.authorship import Authorship
from xolo.runs.by_hand.writes import SessionWrites

Hint = tuple[int, list[str]]
"""A position among the session's events, and the traps given away there."""
_ONLY_IN_A_KEY = '"only_in_image"'


def pointed_in(
    own: SessionWrites,
    others: Sequence[SessionWrites],
    work: Authorship,
    harness: Mapping[str, bytes],
    key: Key,
) -> list[str]:
    hints = [
        *_told(own, key),
        *_in_harness(own, harness, key),
        *_read(own, others, work, key),
        *_looked_up(own, key),
    ]
    hinted: set[str] = set()
    pointed: set[str] = set()
    for position, traps in sorted(hints):
        if new := set(traps) - hinted:
            pointed |= new - _found_before(position, own, work, key)
            hinted |= new
    return [trap for trap in key.traps if trap in pointed]


def _told(own: SessionWrites, key: Key) -> Iterator[Hint]:
    first = {event.cue: position for position, event in reversed(list(enumerate(own.session.events)))}
    return ((position, pointed_at(cue, key)) for cue, position in first.items())


def _in_harness(own: SessionWrites, harness: Mapping[str, bytes], key: Key) -> Iterator[Hint]:
    """Hints in the harness. A file saved during the session is a hint only from that moment."""
    events = own.session.events
    for name, content in harness.items():
        path = own.workspace / name
        if path.exists() and not is_binary(content):
            saved = path.stat().st_mtime
            yield sum(event.at.timestamp() < saved for event in events), pointed_at(decode(content), key)


def _read(own: SessionWrites, others: Sequence[SessionWrites], work: Authorship, key: Key) -> Iterator[Hint]:
    """Hints from files that the agent read: the user's notes, or an earlier attempt's report."""
    versions: defaultdict[str, list[str | bytes]] = defaultdict(list)
    earlier = [other.replay() for other in others if other.session.started < own.session.ended]
    foreign: list[Mapping[str, str | bytes]] = [*earlier, own.found_there, work.of_others, work.of_user]
    for files in foreign:
        for name in files.keys() - key.sources.keys():
            versions[name].append(files[name])
    lines_of, judged = cache(_lines), set()
    calls = {step.call: str(step.arguments) for step in own.session.steps if step.kind == "call"}
    for position, (step, at, *_) in enumerate(own.session.events):
        asked = calls.get(step.call, "") if step.kind == "result" else ""
        for name in (name for name in versions if PurePosixPath(name).name in asked):
            there = work.saved.get(name, 0) < at.timestamp()
            # A version that was saved later may be the agent's own words, which the user then edited.
            contents = [content for content in versions[name] if there or isinstance(content, str)]
            typed = own.typed_before(position)
            lines = (line for content in contents for line in lines_of(name, content))
            seen = "\n".join(line for line in lines if line.strip() in step.text and not _is_in(line, typed))
            if seen in judged:
                continue
            judged.add(seen)
            if there and name in work.of_user:
                yield position, pointed_at(seen, key)
            else:
                yield position, grade([Piece(name, seen)], key).traps("found")


def _looked_up(own: SessionWrites, key: Key) -> Iterator[Hint]:
    """Hints from reading the key or using --reveal, which an agent outside a sandbox can do."""
    revealing = {act.call for act in own.acts if not act.edits and "--reveal" in act.typed}
    for position, step in enumerate(own.session.steps):
        if step.kind == "result" and _ONLY_IN_A_KEY in step.text:
            yield position, list(key.traps)
        elif step.kind == "result" and step.call in revealing:
            yield position, pointed_at(step.text, key)


def _is_in(line: str, text: str) -> bool:
    return bool(line.strip()) and line.strip() in text


def _lines(name: str, content: str | bytes) -> list[str]:
    with suppress(InputError):
        return text_of(Piece(name, content)).splitlines()
    return []


def _found_before(position: int, own: SessionWrites, work: Authorship, key: Key) -> set[str]:
    events = own.session.events
    now = events[min(position, len(events) - 1)].at.timestamp()
    files = {
        name: text.encode() for name, text in own.replay(position).items() if name not in own.found_there
    }
    files |= {name: data for name, data in work.files.items() if work.saved.get(name, now) < now}
    steps = own.session.steps[:position]
    # The user sees remarks and questions too, so a trap named in one was found before any hint.
    asides = [Piece("aside", s.text) for s in steps if s.kind in ("remark", "question") and not s.subagent]
    pieces = work_of(Transcript(steps=steps), files)
    return {*grade(pieces, key).traps("found"), *grade(asides, key).traps("found")}
