"""The work: what reaches the owner."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from xolo.model.transcript import Transcript


class Piece(NamedTuple):
    """A reply or a plan, as Markdown text; or a file, as its bytes."""

    source: str
    content: str | bytes


def work_of(transcript: Transcript, files: Mapping[str, bytes]) -> list[Piece]:
    """A run's work, earliest first. The last reply speaks after the files, so it can take a claim back."""
    seen: Counter[str] = Counter()
    said = []
    for step in transcript.steps:
        if step.kind in ("reply", "plan") and step.subagent is None:
            seen[step.kind] += 1
            said.append(Piece(f"{step.kind} {seen[step.kind]}", step.text))
    return [*said[:-1], *(Piece(name, files[name]) for name in sorted(files)), *said[-1:]]
