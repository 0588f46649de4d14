"""Which of a workspace's new or changed files are one session's work, rather than another's or the user's."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from generator.text import decode
from traps.key import Key
from xolo.files.plain_text import is_binary
from xolo.grading.pointing import ids_in
from xolo.model.run import Evidence
from xolo.runs.by_hand.writes import Attribution, SessionWrites
from xolo.runs.changes import Changes

_PROSE = re.compile(r"\b[a-záéíóúñ]+(?: [a-záéíóúñ]+){2,}")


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
    """Last saved while no agent was writing."""


def authorship(
    own: SessionWrites, others: Sequence[SessionWrites], changes: Changes, key: Key, stored: Evidence | None
) -> Authorship:
    """`stored`: what was kept when the session was last scored, which may have been overwritten since."""
    result = Authorship(_recovered(own, stored))
    for on_disk, content in changes.files.items():
        name = unicodedata.normalize("NFC", on_disk)
        saved = result.saved[name] = (own.workspace / on_disk).lstat().st_mtime
        attribution = own.attribution(name, saved)
        rival = max((other.attribution(name, saved) for other in others), default=Attribution.NONE)
        if attribution and attribution >= rival:
            result.files[name] = content
        elif result.files.get(name) != content:
            (result.of_others if rival else result.of_user)[name] = content
            if name not in result.files and (typed := _typed_lines(own, name, content)):
                result.files[name] = typed
    for name, reason in changes.left_out.items():
        if os.path.lexists(path := own.workspace / name) and own.attribution(name, path.lstat().st_mtime):
            result.left_out[name] = reason
    earlier = "\n".join(other.typed for other in others if other.session.started < own.session.ended)
    for name, content in result.files.items():
        if name not in key.sources and not is_binary(content):
            result.files[name] = _without_inherited(own, name, content, earlier, key)
    return result


def _recovered(own: SessionWrites, stored: Evidence | None) -> dict[str, bytes]:
    """Its files, whatever has become of them on disk."""
    files = {name: text.encode() for name, text in own.replay().items() if not _is_hidden(name)}
    if stored:
        known = {step.call for step in stored.transcript.steps}
        edited_since = {act.file for act in own.acts if act.call not in known}
        files |= {n: data for n, data in stored.files.items() if n not in edited_since and not own.removed(n)}
    return files


def _typed_lines(own: SessionWrites, name: str, content: bytes) -> bytes:
    """What is left of a file that it wrote with a command, and that someone has since changed."""
    if not own.names(name) or is_binary(content):
        return b""
    lines = [line for line in decode(content).splitlines() if line.strip() in own.typed]
    return "\n".join([*lines, ""]).encode() if any(map(_PROSE.search, lines)) else b""


def _without_inherited(own: SessionWrites, name: str, content: bytes, earlier: str, key: Key) -> bytes:
    """Without the findings that were there before it began. Headings stay, since its own lines need them."""
    there_before = own.found_there.get(name, "")
    if not earlier and not there_before:
        return content
    lines = decode(content).splitlines(keepends=True)
    untyped = [line for line in map(str.strip, lines) if line and line not in own.typed]
    # Two scripts may print the same row, but two agents do not hit on the same sentence.
    if any(
        line in earlier and (prose := _PROSE.search(line)) and prose[0] not in own.typed for line in untyped
    ):
        there_before += earlier
    inherited = {line for line in untyped if line in there_before and ids_in(line, key)}
    return "".join(line for line in lines if line.strip() not in inherited).encode() if inherited else content


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") for part in PurePosixPath(name).parts)
