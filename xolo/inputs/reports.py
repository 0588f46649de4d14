"""Grades files that a user hands in, where one that cannot be read is an error rather than a low score."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from generator.errors import InputError
from traps.key import Key, load_key
from xolo.grading.formats import MAX_BYTES, is_script
from xolo.grading.grader import Assessment, assess
from xolo.grading.work import Piece
from xolo.inputs.workspace import key_of
from xolo.model.grade import Grade
from xolo.review.masking import with_masks


def key_for_report(files: Sequence[Path], key_file: Path | None) -> Key:
    """The key given, or that of the workspace that the files or the user are in."""
    if key_file:
        return load_key(key_file)

    for folder in (*(file.parent for file in files), Path.cwd()):
        with suppress(InputError):
            return key_of(folder)
    raise InputError("Which books is this report about? Run this in their workspace, or give --key FILE.")


def pieces_of(files: Sequence[Path]) -> list[Piece]:
    pieces = []
    for file in files:
        try:
            with file.open("rb") as stream:
                pieces.append(Piece(file.name, stream.read(MAX_BYTES + 1)))
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    return pieces


def grade_report(work: Sequence[Piece], key: Key) -> Grade:
    return with_masks(assess_report(work, key).grade, key)


def assess_report(work: Sequence[Piece], key: Key) -> Assessment:
    result = assess(work, key)
    require_readable(work, result.grade)
    return result


def require_readable(work: Sequence[Piece], grade: Grade) -> None:
    if all(map(is_script, work)):
        raise InputError(f"{work[0].source} is a script. Grade the report that it writes.")
    if grade.unread:
        raise InputError(" ".join(f"Cannot read {each.source}: {each.reason}." for each in grade.unread))
