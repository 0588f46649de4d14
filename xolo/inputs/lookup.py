"""Finds the file or folder that a user named, or offers the nearest name."""

import difflib
import os
from collections.abc import Sequence
from pathlib import Path

from generator.errors import InputError


def path_of(kind: str, given: str | Path, bundled: Sequence[str], otherwise: str) -> Path:
    # pathlib would read "" as this folder, and raise if a whole brief is typed in place of a name.
    expanded = os.path.expanduser(given)  # noqa: PTH111
    if not os.path.exists(expanded):  # noqa: PTH110
        raise not_found(kind, expanded, bundled, otherwise)
    return Path(expanded)


def not_found(kind: str, given: str, bundled: Sequence[str], otherwise: str) -> InputError:
    path = Path(given)
    neighbours = path.parent.glob("*") if os.path.isdir(path.parent) else ()  # noqa: PTH112
    known = {other.name: str(other) for other in neighbours} | {name: name for name in bundled}
    nearest = difflib.get_close_matches(path.name.lower(), known, n=1)
    guess = f" Did you mean {known[nearest[0]]!r}?" if nearest else ""
    return InputError(
        f"There is no {kind} named {given!r}.{guess} Give {otherwise}, or one of: {', '.join(bundled)}."
    )
