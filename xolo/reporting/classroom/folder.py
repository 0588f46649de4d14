"""A folder of hand-ins, graded on every core. Read again, it grades only the runs that are new."""

import hashlib
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from generator.errors import InputError
from traps.recipe import Recipe
from xolo.pricing.cost import price
from xolo.reporting.classroom.bundle import BundledRun, read_bundle
from xolo.reporting.classroom.hand_ins import NOT_A_BUNDLE, HandIn, hand_ins_in, is_hidden
from xolo.reporting.classroom.shown_run import ShownRun, shown_run
from xolo.store.runs import DamagedRunError
from xolo.text.numbers import count

RUNS_A_PROCESS = 10
"""With fewer, starting a process takes longer than it saves."""
EARLIER_BOOKS = 8
"""How many of a student's earlier sets of books are searched for the records that the instructions name."""


class GradedHandIn(Struct, frozen=True):
    file: str
    student: str
    runs: list[ShownRun]
    problems: list[str]
    """Why it, or some of its runs, were left out."""

    @property
    def is_bundle(self) -> bool:
        """True even if it is damaged. False for another kind of file, such as a homework page."""
        return self.problems != [NOT_A_BUNDLE]


class _RunToGrade(NamedTuple):
    run: BundledRun
    earlier_books: list[Recipe]


class _ReadHandIn(NamedTuple):
    file: str
    student: str
    digests: list[bytes]
    problems: list[str]


class _FileVersion(NamedTuple):
    path: Path
    size: int
    modified: int


class ClassFolder:
    def __init__(
        self, path: Path, progress: Callable[[str], None], *, ignored: Sequence[Path], reveal: bool
    ) -> None:
        """`path` is a folder, or a course site's zip."""
        self._path, self._progress, self._reveal = path.resolve(), progress, reveal
        self.ignored = set(ignored)
        """The files and folders that Xolo writes, which may be among the hand-ins."""
        self._read: dict[_FileVersion, list[_ReadHandIn]] = {}
        self._graded: dict[bytes, ShownRun | str] = {}
        """Each run that was seen, or the reason that it could not be graded, by the hash of its content."""

    def has_changed(self) -> bool:
        return self._files() != list(self._read)

    def graded(self) -> list[GradedHandIn]:
        price([])  # raises once if the prices file is broken, instead of failing every run
        new: dict[bytes, _RunToGrade] = {}
        self._read = {file: self._read.get(file) or self._read_file(file, new) for file in self._files()}
        if new:
            self._progress(f"Grading {count(len(new), 'new run')}.")
            self._graded |= zip(new, _graded_in_parallel(list(new.values()), self._reveal), strict=True)
        return [self._with_grades(hand_in) for hand_ins in self._read.values() for hand_in in hand_ins]

    def _files(self) -> list[_FileVersion]:
        files = []
        for path in sorted(self._path.rglob("*")) if self._path.is_dir() else [self._path]:
            if is_hidden(path.relative_to(self._path)) or any(map(path.is_relative_to, self.ignored)):
                continue
            try:
                if path.is_file():
                    status = path.stat()
                    files.append(_FileVersion(path, status.st_size, status.st_mtime_ns))
            except FileNotFoundError:  # a browser renames a download when it ends
                continue
        return files

    def _read_file(self, file: _FileVersion, new: dict[bytes, _RunToGrade]) -> list[_ReadHandIn]:
        name = file.path.name if file.path == self._path else file.path.relative_to(self._path).as_posix()
        return [self._read_hand_in(hand_in, new) for hand_in in hand_ins_in(file.path, name)]

    def _read_hand_in(self, hand_in: HandIn, new: dict[bytes, _RunToGrade]) -> _ReadHandIn:
        """Adds the runs that have not been seen to `new`."""
        try:
            bundle = read_bundle(hand_in)
        except InputError as error:
            return _ReadHandIn(hand_in.file, "", [], [str(error)])
        digests = []
        books: dict[Recipe, None] = {}
        for run in bundle.runs:
            digests.append(digest := hashlib.sha256(msgspec.json.encode(run)).digest())
            if digest not in self._graded:
                new[digest] = _RunToGrade(run, list(books)[-EARLIER_BOOKS:])
            books[run.spec.books] = None
        return _ReadHandIn(hand_in.file, bundle.student, digests, bundle.left_out)

    def _with_grades(self, hand_in: _ReadHandIn) -> GradedHandIn:
        results = [self._graded[digest] for digest in hand_in.digests]
        runs = [each for each in results if isinstance(each, ShownRun)]
        problems = [*hand_in.problems, *(each for each in results if isinstance(each, str))]
        return GradedHandIn(hand_in.file, hand_in.student, runs, problems)


def _graded_in_parallel(runs: Sequence[_RunToGrade], reveal: bool) -> Iterator[ShownRun | str]:
    processes = min(os.cpu_count() or 1, len(runs) // RUNS_A_PROCESS)
    if processes < 2:
        yield from (_grade(run, reveal) for run in runs)
        return
    # Ctrl-C reaches every process, and only this one should answer it.
    pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(_grade, runs, [reveal] * len(runs), chunksize=RUNS_A_PROCESS // 2)
    finally:
        pool.shutdown(cancel_futures=True)


def _grade(task: _RunToGrade, reveal: bool) -> ShownRun | str:
    try:
        return shown_run(task.run, task.earlier_books, reveal=reveal)
    except DamagedRunError as error:
        return str(error)
