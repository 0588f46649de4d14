"""`xolo report --class`: grades a folder of bundles once, or for as long as it is watched."""

from contextlib import suppress
from pathlib import Path
from time import sleep

import click

from generator.errors import InputError, XoloError
from xolo.cli.output import note, say_json, show
from xolo.cli.selection import announce
from xolo.reporting.classroom.class_files import ClassFiles, write_class
from xolo.reporting.classroom.folder import ClassFolder
from xolo.reporting.classroom.ranking import Classroom, classroom_of
from xolo.reporting.classroom.screen import class_screen, left_out_text
from xolo.reporting.classroom.sheets import arm_rows, gradebook_rows, run_rows
from xolo.text.numbers import count

WATCH_SECONDS = 1


def report_class(path: Path, page: Path, *, watch: bool, launch: bool, reveal: bool, as_json: bool) -> None:
    files = ClassFiles.beside(page)
    folder = ClassFolder(path, note, ignored=files, reveal=reveal)
    classroom = classroom_of(folder.graded())
    if not (watch or classroom.students):
        raise _nothing_graded(classroom, path)

    def write(classroom: Classroom, *, watching: bool) -> list[Path]:
        written = write_class(classroom, files, reveal=reveal, watching=watching)
        folder.ignored.update(written)
        return written

    written = write(classroom, watching=watch)
    if launch:
        click.launch(str(page))
    if watch:
        note(f"Watching {path} for bundles, until you press Ctrl-C. Open {page}")
        with suppress(KeyboardInterrupt):
            while True:
                note(f"{count(len(classroom.students), 'student')}, {len(classroom.left_out)} left out.")
                while not folder.has_changed():
                    sleep(WATCH_SECONDS)
                classroom = classroom_of(folder.graded())
                write(classroom, watching=True)
        written = write(classroom, watching=False)
    if as_json:
        rows = {"rows": arm_rows, "students": gradebook_rows, "runs": run_rows}
        sheets = {name: list(rows_of(classroom)) for name, rows_of in rows.items()}
        say_json({**sheets, "damaged": classroom.left_out, "files": list(map(str, written))})
    else:
        show([*class_screen(classroom), ""])
        announce(written, as_json)


def _nothing_graded(classroom: Classroom, path: Path) -> XoloError:
    if any(hand_in.is_bundle for hand_in in classroom.hand_ins):
        return XoloError(f"No bundle could be graded.\n{left_out_text(classroom)}")
    return InputError(f"There is no bundle in {path}. Students make theirs with `xolo export bundle`.")
