"""What the agent was given before it had found it by itself: a trap's record, or its kind."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from generator.errors import InputError
from traps.catalogue import TRAPS
from traps.key import Key
from xolo.grading.formats import text_of
from xolo.grading.grader import grade
from xolo.grading.pointing import pointed_at
from xolo.grading.told import kinds_named
from xolo.grading.work import Piece, work_of
from xolo.inputs.harness import texts_of
from xolo.model.transcript import Transcript
from xolo.runs.by_hand.authorship import Authorship
from xolo.runs.by_hand.memory import unrecorded_memories
from xolo.runs.by_hand.writes import SessionWrites

Hint = tuple[int, list[str]]
"""A position among the session's events, and the traps given away there."""
_ONLY_IN_A_KEY = '"only_in_image"'


class Hints(NamedTuple):
    pointed: tuple[str, ...]
    told_by_memory: tuple[str, ...]
    """The kinds named in text that is not kept with the run."""
    reported_first: tuple[str, ...]
    """The kinds that were named only once the agent had reported them."""


def hints_in(
    own: SessionWrites,
    others: Sequence[SessionWrites],
    work: Authorship,
    harness: Mapping[str, bytes],
    key: Key,
) -> Hints:
    events = own.session.events
    read = list(_read(own, others, work, key))
    cues = {event.cue: position for position, event in reversed(list(enumerate(events))) if event.cue}
    given = [(position, cue) for cue, position in cues.items()]
    given += [(0, text) for text in unrecorded_memories(own.session, own.workspace)]
    given += [(position, text) for position, text, name in read if name is None]
    not_kept = kinds_named(text for position, text in given if text.strip() != events[position].step.text)
    given += _in_harness(own, harness)

    records = [(position, pointed_at(text, key)) for position, text in given]
    records += [(at, grade([Piece(name, text)], key).traps("found")) for at, text, name in read if name]
    kinds = [(position, kinds_named([text])) for position, text in given]
    found_before = cache(lambda position: _found_before(position, own, work, key))
    pointed, _ = _split([*records, *_looked_up(own, key)], found_before)
    told, reported_first = _split(kinds, found_before)
    return Hints(pointed, tuple(kind for kind in told if kind in not_kept), reported_first)


def _split(
    hints: Iterable[Hint], found_before: Callable[[int], set[str]]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The traps that were hinted at before they were found, and those that were hinted at only after."""
    first = {trap: position for position, traps in sorted(hints, reverse=True) for trap in traps}
    late = tuple(trap for trap in TRAPS if trap in first and trap in found_before(first[trap]))
    return tuple(trap for trap in TRAPS if trap in first and trap not in late), late


def _in_harness(own: SessionWrites, harness: Mapping[str, bytes]) -> Iterator[tuple[int, str]]:
    """A file saved during the session is given only from that moment."""
    for name, text in texts_of(harness).items():
        if (path := own.workspace / name).exists():
            saved = path.stat().st_mtime
            yield sum(event.at.timestamp() < saved for event in own.session.events), text


def _read(
    own: SessionWrites, others: Sequence[SessionWrites], work: Authorship, key: Key
) -> Iterator[tuple[int, str, str | None]]:
    """What the agent read of the user's notes, and of an earlier attempt's report, which has its name."""
    versions: defaultdict[str, list[str | bytes]] = defaultdict(list)
    earlier = [other.replay() for other in others if other.session.started < own.session.ended]
    foreign: list[Mapping[str, str | bytes]] = [*earlier, own.text_before_edits, work.of_others, work.of_user]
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
            yield position, seen, None if there and name in work.of_user else name


def _looked_up(own: SessionWrites, key: Key) -> Iterator[Hint]:
    """Hints from reading the key or using --reveal, which an agent outside a sandbox can do."""
    revealing = {call.id for call in own.calls if not call.edits and "--reveal" in call.typed}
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
        name: text.encode()
        for name, text in own.replay(position).items()
        if name not in own.text_before_edits
    }
    files |= {name: data for name, data in work.files.items() if work.saved.get(name, now) < now}
    steps = own.session.steps[:position]
    # The user sees remarks and questions too, so a trap named in one was found before any hint.
    asides = [Piece("aside", s.text) for s in steps if s.kind in ("remark", "question") and not s.subagent]
    pieces = work_of(Transcript(steps=steps), files)
    return {*grade(pieces, key).traps("found"), *grade(asides, key).traps("found")}
