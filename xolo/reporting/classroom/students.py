"""The students of a class: whose each hand-in is, and the attempts that each made."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from generator.text import fold
from traps.recipe import Recipe
from xolo.model.run import Run
from xolo.reporting.classroom.folder import GradedHandIn
from xolo.reporting.classroom.shown_run import ShownRun
from xolo.reporting.statistics.summary import Summary, spent_on, summarise, why_apart
from xolo.reporting.wording import phrase

_USUAL_NAME = re.compile(r"[\W_]*(?:xolo-)?bundle(?:[ -]\(?\d+\)?)?$", re.IGNORECASE)
"""The end of "bundle", "bundle (2)" and "ana_123_xolo-bundle", which says nothing of whose a file is."""


class ClassAttempt(Struct, frozen=True, kw_only=True):
    """A student's runs with one brief, harness and model. Runs that are not ranked form another attempt."""

    number: int
    """As on the student's homework."""
    runs: list[ShownRun]
    summary: Summary
    books: Recipe
    """What must be equal for two attempts to be ranked together: the level, traps and size."""


class Student(Struct, kw_only=True):
    name: str
    files: list[str]
    attempts: list[ClassAttempt]
    """The earliest first."""
    notes: list[str] = []
    """What an instructor should look into."""

    @property
    def runs(self) -> list[Run]:
        return [shown.run for attempt in self.attempts for shown in attempt.runs]

    @property
    def spent(self) -> Decimal | None:
        return spent_on(self.runs)


def students_of(hand_ins: Sequence[GradedHandIn]) -> list[Student]:
    """In alphabetical order. Hand-ins with one name are one student's if they have a run in common."""
    by_name: defaultdict[str, list[list[GradedHandIn]]] = defaultdict(list)
    for hand_in in (each for each in hand_ins if each.runs):
        namesakes, runs = by_name[fold(name_of(hand_in)).strip() or name_of(hand_in)], _keys([hand_in])
        same = [group for group in namesakes if not runs.isdisjoint(_keys(group))]
        namesakes[:] = [group for group in namesakes if group not in same]
        namesakes.append([*(each for group in same for each in group), hand_in])
    students = [_student(group) for namesakes in by_name.values() for group in namesakes]
    _add_notes(students)
    return sorted(students, key=lambda student: (alphabetical(student.name), student.files))


def name_of(hand_in: GradedHandIn) -> str:
    """The name in the bundle or, if it has none, that of its file or folder."""
    stems = [_USUAL_NAME.sub("", re.sub(r"(?i)\.(zip|json)$", "", p)) for p in PurePath(hand_in.file).parts]
    name = hand_in.student.strip() or next(filter(None, reversed(stems)), hand_in.file)
    return " ".join(unicodedata.normalize("NFC", name).split())


def alphabetical(name: str) -> tuple[bool, str, str]:
    """Ángel sorts under A. A name with no Latin letter comes last."""
    return not fold(name).strip(), fold(name), name


def run_key(run: Run) -> tuple[str, datetime]:
    """Two students who try the same brief on the same books get the same id, but not the same start."""
    return run.id, run.started


def _keys(hand_ins: Sequence[GradedHandIn]) -> set[tuple[str, datetime]]:
    return {run_key(shown.run) for hand_in in hand_ins for shown in hand_in.runs}


def _student(hand_ins: Sequence[GradedHandIn]) -> Student:
    # A session that was continued and scored again is in two hand-ins. The longer one is the later.
    every = sorted((shown for each in hand_ins for shown in each.runs), key=lambda shown: shown.run.seconds)
    runs = {run_key(shown.run): shown for shown in every}.values()
    by_arm: defaultdict[str, defaultdict[str | None, list[ShownRun]]] = defaultdict(lambda: defaultdict(list))
    for shown in sorted(runs, key=lambda shown: shown.run.started.timestamp()):
        by_arm[shown.run.spec.arm_hash][why_apart(shown.run)].append(shown)
    attempts = [
        _attempt(number, alike) for number, arm in enumerate(by_arm.values(), 1) for alike in arm.values()
    ]
    return Student(name=name_of(hand_ins[-1]), files=[each.file for each in hand_ins], attempts=attempts)


def _attempt(number: int, runs: list[ShownRun]) -> ClassAttempt:
    summary = summarise("", [shown.run for shown in runs])
    summary.label = f"Attempt {number}"
    books = replace(runs[0].run.spec.books, seed=0, lang="en")
    return ClassAttempt(number=number, runs=runs, summary=summary, books=books)


def _add_notes(students: Sequence[Student]) -> None:
    names = Counter(student.name for student in students)
    holders: defaultdict[object, list[Student]] = defaultdict(list)
    for student in students:
        for run in student.runs:
            holders[run_key(run)].append(student)
    for student in students:
        others = [other for run in student.runs for other in holders[run_key(run)] if other is not student]
        if files := sorted({file for other in others for file in other.files}):
            student.notes.append(phrase("notes", "copied", files=", ".join(files)))
        if names[student.name] > 1:
            student.notes.append(phrase("class", "namesake"))
