"""The lines of the instructions that changed from one run to another."""

import difflib
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from xolo.model.owner import APPROVAL
from xolo.model.run import Evidence

_CONTEXT_LINES = 1


class ChangedLine(Struct, frozen=True):
    sign: Literal["+", "-", " "]
    """Added, removed, or unchanged and shown beside a change."""
    text: str


class FileChange(Struct, frozen=True):
    name: str
    """A harness file's path, or "brief" or "correction"."""
    lines: list[ChangedLine]


def changes_between(before: Evidence, after: Evidence) -> list[FileChange]:
    """The harnesses are compared only if both were kept. Blank lines are ignored."""
    old, new = _prompts(before), _prompts(after)
    if before.harness is not None and after.harness is not None:
        old, new = old | before.harness, new | after.harness
    changes = (FileChange(name, list(_changed(old.get(name, ""), new.get(name, "")))) for name in old | new)
    return [change for change in changes if change.lines]


def _prompts(evidence: Evidence) -> dict[str, str]:
    steps = evidence.transcript.steps
    said = [s.text for s in steps if s.kind == "prompt" and not s.subagent and s.text != APPROVAL]
    return {"brief": "\n".join(said[:1]), "correction": "\n".join(said[1:])}


def _changed(before: str, after: str) -> Iterator[ChangedLine]:
    old, new = ([line.rstrip() for line in text.splitlines() if line.strip()] for text in (before, after))
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        for operation, old_start, old_end, new_start, new_end in group:
            if operation == "equal":
                yield from (ChangedLine(" ", line) for line in old[old_start:old_end])
            else:
                yield from (ChangedLine("-", line) for line in old[old_start:old_end])
                yield from (ChangedLine("+", line) for line in new[new_start:new_end])
