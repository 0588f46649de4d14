"""Which files are one session's work, rather than another's or the user's.

A file counts if it was saved during one of the agent's turns, or if the agent named it as its own and no
other session has written it since.
"""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from generator.text import decode
from traps.key import Key
from xolo.files.plain_text import is_binary
from xolo.grading.pointing import ids_in
from xolo.model.run import Evidence
from xolo.runs.by_hand.outside import is_named
from xolo.runs.by_hand.writes import NO_CLAIM, SessionWrites, Strength
from xolo.runs.changes import MAX_FILE_MB, Changes

_PROSE = re.compile(r"\b[a-záéíóúñ]+(?: [a-záéíóúñ]+){2,}")
_THREE_WORDS = re.compile(r"\b(?=([a-záéíóúñ]+ [a-záéíóúñ]+ [a-záéíóúñ]+))")


@dataclass
class Authorship:
    files: dict[str, bytes] = field(default_factory=dict)
    """The session's own."""
    saved: dict[str, float] = field(default_factory=dict)
    """When each file on disk was last saved."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Its own that are not kept, each with the reason."""
    of_others: dict[str, bytes] = field(default_factory=dict)
    """Last saved by another session."""
    of_user: dict[str, bytes] = field(default_factory=dict)
    """Last saved while no agent was working, and not named by one."""
    saved_again: set[str] = field(default_factory=set)
    """Its own that someone has saved since, and that can only be graded as they are now."""


def authorship(
    own: SessionWrites,
    others: Sequence[SessionWrites],
    changes: Changes,
    key: Key,
    stored: Evidence | None,
    harness: Collection[str],
) -> Authorship:
    """`stored`: what was kept when the session was last scored, which may have been overwritten since."""
    result = Authorship(_recovered(own, stored))
    as_stored = _is_current(stored, own)
    for name, path, content in _on_disk(own, changes):
        saved = result.saved[name] = path.lstat().st_mtime
        claim = own.claim(name, saved)
        rival = max((other.claim(name, saved) for other in others), default=NO_CLAIM)
        # Naming the books or the harness does not make them the agent's.
        enough = Strength.SAVED_IN_TURN if name in key.sources or name in harness else Strength.NAMED_EARLIER
        is_own = claim.strength >= enough and claim >= rival
        if is_own and claim.strength >= Strength.SAVED_IN_TURN:
            result.files[name] = content
        elif is_own and not (name in result.files and (as_stored or own.only_edited(name))):
            result.files[name], result.saved[name] = _without_added(own, content), claim.time
            result.saved_again.add(name)
        elif result.files.get(name) != content:
            (result.of_others if rival.strength >= enough and not is_own else result.of_user)[name] = content
    for name, content in result.of_others.items():
        if name not in result.files and (typed := _typed_lines(own, name, content)):
            result.files[name] = typed
    for name, reason in changes.left_out.items():
        if os.path.lexists(path := own.workspace / name) and own.claim(name, path.lstat().st_mtime).strength:
            result.left_out[name] = reason
    earlier = "\n".join(other.typed for other in others if other.session.started < own.session.ended)
    for name, content in result.files.items():
        if name not in key.sources and not is_binary(content):
            result.files[name] = _without_inherited(own, name, content, earlier, key)
    return result


def _on_disk(own: SessionWrites, changes: Changes) -> Iterator[tuple[str, Path, bytes]]:
    for name, content in changes.files.items():
        yield unicodedata.normalize("NFC", name), own.workspace / name, content
    for name, path in own.outside.items():
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_FILE_MB << 20:
            # It may be any of the user's files, so a mention in a reply is not enough.
            enough = Strength.NAMED_EARLIER if is_named(name, own.typed) else Strength.SAVED_IN_TURN
            if own.claim(name, path.stat().st_mtime).strength >= enough:
                with suppress(PermissionError):  # a Mac asks before a terminal may read the Desktop
                    yield name, path, path.read_bytes()


def _is_current(stored: Evidence | None, own: SessionWrites) -> bool:
    """Whether the session has written nothing since it was stored."""
    known = {step.call for step in stored.transcript.steps} if stored else None
    return known is not None and all(call.id in known for call in own.calls)


def _without_added(own: SessionWrites, content: bytes) -> bytes:
    """Without the sentences that someone added, where the session shows the words that its script wrote."""
    if is_binary(content):
        return content
    source, lines = own.typed + own.scripts, decode(content).splitlines(keepends=True)
    prose = {line: phrases for line in lines if (phrases := _THREE_WORDS.findall(line))}
    added = {line for line, phrases in prose.items() if not any(phrase in source for phrase in phrases)}
    if not added or len(added) == len(prose):
        return content
    return "".join(line for line in lines if line not in added).encode()


def _recovered(own: SessionWrites, stored: Evidence | None) -> dict[str, bytes]:
    """Its files, whatever has become of them on disk."""
    files = {name: text.encode() for name, text in own.replay().items() if not _is_hidden(name)}
    if stored:
        known = {step.call for step in stored.transcript.steps}
        edited_since = {call.file for call in own.calls if call.id not in known}
        files |= {n: data for n, data in stored.files.items() if n not in edited_since and not own.removed(n)}
    return files


def _typed_lines(own: SessionWrites, name: str, content: bytes) -> bytes:
    """What is left of a file that it wrote with a command, and that another session has since changed."""
    if not is_named(name, own.typed) or is_binary(content):
        return b""
    lines = [line for line in decode(content).splitlines() if line.strip() in own.typed]
    return "\n".join([*lines, ""]).encode() if any(map(_PROSE.search, lines)) else b""


def _without_inherited(own: SessionWrites, name: str, content: bytes, earlier: str, key: Key) -> bytes:
    """Without the findings that were there before it began. Headings stay, since its own lines need them."""
    there_before = own.text_before_edits.get(name, "")
    if not earlier and not there_before:
        return content
    lines = decode(content).splitlines(keepends=True)
    untyped = [line for line in map(str.strip, lines) if line and line not in own.typed]
    # Two scripts may print the same row, but two agents do not hit on the same sentence.
    source = own.typed + own.scripts
    if any(line in earlier and (prose := _PROSE.search(line)) and prose[0] not in source for line in untyped):
        there_before += earlier
    inherited = {line for line in untyped if line in there_before and ids_in(line, key)}
    return "".join(line for line in lines if line.strip() not in inherited).encode() if inherited else content


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") for part in PurePosixPath(name).parts)
