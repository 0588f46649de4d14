"""The lines and words of the instructions that changed from one run to another."""

import difflib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from xolo.model.owner import APPROVAL
from xolo.model.run import Evidence

_CONTEXT_LINES = 1
LONGEST_COMPARED = 3_000
"""In words. Longer briefs are not compared, because that takes quadratic time."""


class ChangedLine(Struct, frozen=True):
    sign: Literal["+", "-", " "]
    """Added, removed, or unchanged and shown beside a change."""
    text: str


class FileChange(Struct, frozen=True):
    name: str
    """A harness file's path, or "brief" or "correction"."""
    lines: list[ChangedLine]


class BriefEdit(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def changes_between(before: Evidence, after: Evidence) -> list[FileChange]:
    """The harnesses are compared only if both were kept. Blank lines are ignored."""
    old, new = _prompts(before), _prompts(after)
    if before.harness is not None and after.harness is not None:
        old, new = old | before.harness, new | after.harness
    changes = (FileChange(name, list(_changed(old.get(name, ""), new.get(name, "")))) for name in old | new)
    return [change for change in changes if change.lines]


def word_edits(old: list[str], new: list[str]) -> list[BriefEdit]:
    """Each word comes with the space after it. Empty if the briefs are too long, or too unlike."""
    if max(len(old), len(new)) > LONGEST_COMPARED:
        return []
    matcher = difflib.SequenceMatcher(
        None, [w.strip() for w in old], [w.strip() for w in new], autojunk=False
    )
    if 2 * sum(block.size for block in matcher.get_matching_blocks() if block.size > 1) < len(old):
        return []  # a new brief, not an edit
    edits = []
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        if change != "equal":
            edits.append(BriefEdit("removed", "".join(f"{word.strip()} " for word in old[old_start:old_end])))
        edits.append(BriefEdit("kept" if change == "equal" else "added", "".join(new[start:end])))
    return [edit for edit in edits if edit.text]


def _prompts(evidence: Evidence) -> dict[str, str]:
    said = [text for text in evidence.transcript.prompts if text != APPROVAL]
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
