"""Glob matching that stays fast whatever pattern the model sends."""

import itertools
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

_MAX_ALTERNATIVES = 100


def glob_matches(pattern: str, parts: Sequence[str]) -> bool:
    """`**` is any number of folders, `{a,b}` is either, and a pattern with no slash applies at any depth."""
    pieces = re.split(r"\{([^{}]*)\}", pattern if "/" in pattern else f"**/{pattern}")
    choices = [piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    alternatives = itertools.islice(itertools.product(*choices), _MAX_ALTERNATIVES)
    return any(_matches("".join(alternative).split("/"), parts) for alternative in alternatives)


def _matches(segments: list[str], parts: Sequence[str]) -> bool:
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(parts) + 1))
        elif segment != ".":
            reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], segment)}
        if not reached:
            return False
    return len(parts) in reached
