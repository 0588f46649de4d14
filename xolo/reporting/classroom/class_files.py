"""The files of a class: its page, a page for each student, and three CSV files."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from generator.text import fold
from xolo.pricing.spent import total_spent
from xolo.reporting.changes import FileChange, changes_between
from xolo.reporting.classroom.hand_ins import NOT_A_BUNDLE
from xolo.reporting.classroom.ranking import Classroom
from xolo.reporting.classroom.sheets import arm_rows, gradebook_rows, run_rows
from xolo.reporting.classroom.students import ClassAttempt, Student
from xolo.reporting.destination import save, save_derived
from xolo.reporting.exports.tables import csv_of
from xolo.reporting.html.templating import render

RELOAD_SECONDS = 5
_STUDENT_PAGE = re.compile(r"[a-z0-9-]*-[0-9a-f]{8}\.html")


class ClassFiles(NamedTuple):
    page: Path
    arms: Path
    gradebook: Path
    runs: Path
    students: Path
    """A folder."""

    @classmethod
    def beside(cls, page: Path) -> "ClassFiles":
        """For class.html: class.csv, gradebook.csv and so on. For week2.html, each name starts with week2."""
        gradebook = "gradebook.csv" if page.stem == "class" else f"{page.stem}-gradebook.csv"
        names = f"{page.stem}.csv", gradebook, f"{page.stem}-runs.csv", f"{page.stem}-students"
        return cls(page, *map(page.with_name, names))


def write_class(classroom: Classroom, files: ClassFiles, *, reveal: bool, watching: bool) -> list[Path]:
    """Returns where the page and the CSV files went. With `watching`, the page reloads itself."""
    pages = {_page_name(student): student for student in classroom.students}
    for name, student in pages.items():
        page = render(
            "student.html",
            student=student,
            attempts=list(_with_changes(student)),
            cost=total_spent(student.runs),
            back=f"../{quote(files.page.name)}",
            reveal=reveal,
        )
        save(files.students / name, page)
    for old in files.students.glob("*.html"):
        if old.name not in pages and _STUDENT_PAGE.fullmatch(old.name):
            old.unlink()
    sheets = [
        save_derived(files.arms, csv_of(list(arm_rows(classroom))), "class.csv"),
        save_derived(files.gradebook, csv_of(gradebook_rows(classroom))),
        save_derived(files.runs, csv_of(list(run_rows(classroom)))),
    ]
    page = render(
        "class.html",
        classroom=classroom,
        link_to=lambda student: quote(f"{files.students.name}/{_page_name(student)}"),
        not_a_bundle=NOT_A_BUNDLE,
        reload_seconds=RELOAD_SECONDS if watching else None,
    )
    return [save(files.page, page), *sheets]


def _page_name(student: Student) -> str:
    """The same for as long as the student's first run is, so that a link outlives a second hand-in."""
    identity = repr((student.name, student.runs[0].id, student.runs[0].started.timestamp()))
    words = "-".join(re.findall("[a-z0-9]+", fold(student.name)))[:40] or "student"
    return f"{words}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}.html"


def _with_changes(student: Student) -> Iterator[tuple[ClassAttempt, list[FileChange]]]:
    """Each attempt, with what changed since the last one that had instructions."""
    before = None
    for attempt in student.attempts:
        instructions = attempt.runs[0].instructions
        if not instructions.transcript.steps or attempt.summary.scripted:
            yield attempt, []
            continue
        yield attempt, changes_between(before, instructions) if before else []
        before = instructions
