"""Tells which lines of Claude Code's files are one response.

A response has a line for each block, and is copied into forks and resumed sessions. Its id ties these
together, except behind a relay that gives every response the same id.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from xolo.model.transcript import Usage

# An id of this length that is never seen with different counts is taken to be unique.
_RANDOM_ID_LENGTH = 20


class RecordedResponse(Struct, gc=False):
    """One line of a response, or several merged."""

    id: str
    session: str
    line: str | None
    """The uuid of its first line."""
    time: str | None
    request: str | None
    stop_reason: str | None
    usage: Usage
    billed_apart: tuple[Usage, ...]
    """What the API leaves out of its counts, such as an advisor's tokens."""
    counted: bool
    """It has its final counts, not those from the start of its stream."""

    @property
    def prompt_size(self) -> int:
        usage = self.usage
        return usage.input + usage.cache_read + usage.cache_write_5m + usage.cache_write_1h

    def merge(self, other: "RecordedResponse") -> None:
        """Keeps the highest counts: early lines are partial, and a fork's copy may be zero."""
        if (other.usage.output, other.prompt_size) >= (self.usage.output, self.prompt_size):
            self.usage, self.billed_apart = other.usage, other.billed_apart or self.billed_apart
        self.counted |= other.counted
        self.stop_reason = other.stop_reason or self.stop_reason


class ResponseGrouper:
    """Groups the lines of one agent, in the order of its file, into responses."""

    def __init__(self) -> None:
        self._parts: defaultdict[str, list[RecordedResponse]] = defaultdict(list)
        """By id: each run of lines with no user's line among them."""
        self._unanswered: set[str] = set()
        self._seen: dict[str, RecordedResponse] = {}

    def add(self, line: RecordedResponse) -> None:
        parts, place = self._parts[line.id], f"{line.id} {line.line}"
        same = self._seen.get(place) if line.line else None
        if not same and line.id in self._unanswered and not _differ(parts[-1], line, answered=False):
            same = parts[-1]
        if same:
            line.counted |= line.usage.output > same.usage.output > 0
            same.merge(line)
        else:
            parts.append(line)
            self._unanswered.add(line.id)
        self._seen[place] = same or line

    def answer(self) -> None:
        """Call at each user's line. It may be a tool's result that came before the response had ended."""
        self._unanswered.clear()

    def responses(self) -> Iterator[list[RecordedResponse]]:
        """The different responses of each id."""
        for first, *others in self._parts.values():
            # Counts that stay the same from one response to the next cannot show that two parts are one.
            fixed = others and any(
                _differ(a, b) and a.prompt_size == b.prompt_size for a, b in pairwise([first, *others])
            )
            responses = [first]
            for part in others:
                if _differ(responses[-1], part) or (fixed and not _same_request(responses[-1], part)):
                    responses.append(part)
                else:
                    part.counted |= part.usage.output > responses[-1].usage.output > 0
                    responses[-1].merge(part)
            yield responses


def without_copies(found: Iterable[list[RecordedResponse]]) -> Iterator[tuple[RecordedResponse, set[str]]]:
    """Each response of these groups once, with the sessions that hold it."""
    by_id: defaultdict[str, list[list[RecordedResponse]]] = defaultdict(list)
    for responses in found:
        by_id[responses[0].id].append(responses)
    for groups in by_id.values():
        unique = all(len(group) == 1 and _is_copy(groups[0][0], group[0]) for group in groups)
        kept: dict[object, tuple[RecordedResponse, set[str]]] = {}
        for responses in groups:
            taken = set()
            for response in responses:
                # A copy keeps its time, even where it gets a new uuid.
                key: object = None if unique else response.time or response.line or id(response)
                taken.add(key := id(response) if key in taken else key)
                first, sessions = kept.setdefault(key, (response, set()))
                first.merge(response)
                sessions.add(response.session)
        yield from kept.values()


def _differ(earlier: RecordedResponse, later: RecordedResponse, *, answered: bool = True) -> bool:
    """Whether two parts with one id cannot be one response."""
    if earlier.request and later.request and earlier.request != later.request:
        return True
    if (answered or earlier.stop_reason) and 0 != earlier.prompt_size != later.prompt_size != 0:
        return True
    if earlier.stop_reason and later.stop_reason and earlier.stop_reason != later.stop_reason:
        return True
    return answered and earlier.stop_reason not in (None, "tool_use") and not _same_request(earlier, later)


def _is_copy(one: RecordedResponse, other: RecordedResponse) -> bool:
    """Whether two files' only responses with this id are the same."""
    if one.counted and other.counted and one.prompt_size != other.prompt_size:
        return False
    same_line = one.line is not None and one.line == other.line
    return (
        len(one.id) >= _RANDOM_ID_LENGTH
        or one.session == other.session
        or same_line
        or _same_request(one, other)
    )


def _same_request(one: RecordedResponse, other: RecordedResponse) -> bool:
    return bool(one.request) and one.request == other.request
