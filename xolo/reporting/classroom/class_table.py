"""A class's bundles, graded and priced again. No score or price is taken from a bundle."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

import generator
from generator.errors import InputError, XoloError
from traps.key import Key
from traps.planting import key_for
from traps.recipe import Recipe
from xolo.grading.pointing import pointed_at
from xolo.model.run import Run
from xolo.model.spec import BY_HAND
from xolo.pricing.cost import counts_of
from xolo.reporting import figures
from xolo.reporting.board import groups_of, notes_on
from xolo.reporting.classroom.bundle import MEMBER, BundledRun, unpack
from xolo.reporting.fields import Cell
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.terminal.layout import Screen, footnotes, paragraph, spaced, table
from xolo.reporting.wording import phrase
from xolo.store.build import build_run
from xolo.text.numbers import count, dollars

MAX_INVOICES = 5_000
MAX_TOKENS = 10**10
LONGEST_LABEL = 200


class ClassRow(Struct, frozen=True):
    """One student's runs of one arm."""

    student: str
    file: str
    books: str
    arm: Summary
    also_in: list[str]
    """Other bundles that hold one of the same runs."""

    def notes(self) -> list[str]:
        copied = [phrase("notes", "copied", files=", ".join(self.also_in))] if self.also_in else []
        return [*notes_on(self.arm), *copied]

    def row(self) -> dict[str, Cell]:
        arm = self.arm
        return {
            "student": self.student,
            "file": self.file,
            "books": self.books,
            "arm": arm.label,
            "score": arm.score,
            "out_of": arm.out_of,
            "false_alarms": arm.false_alarms,
            "scored": arm.scored,
            "planned": arm.planned,
            "pointed": arm.pointed,
            "cost_per_run": arm.cost_per_run,
            "spent": arm.spent,
            "api_equivalent": arm.subscription,
            "also_in": " ".join(self.also_in),
        }


class Classroom(Struct, frozen=True):
    entries: list[ClassRow]
    damaged: dict[str, str]
    """Each bundle, or run of one, that was left out, with the reason."""

    def left_out(self) -> str:
        return "\n".join(paragraph(f"{file} was left out: {why}.") for file, why in self.damaged.items())


def grade_class(folder: Path, progress: Callable[[str], None]) -> Classroom:
    paths = _bundles_in(folder)
    keys = lru_cache(maxsize=32)(key_for)  # a class often shares its seeds
    graded: dict[str, tuple[str, list[Run]]] = {}
    damaged = {}
    for number, path in enumerate(paths, 1):
        file = path.relative_to(folder).as_posix()
        progress(f"Grading {number} of {len(paths)}: {file}")
        try:
            bundle = unpack(path)
            current = [run for run in bundle.runs if run.spec.books.version == generator.VERSION]
            # If no run is of this generator version, grading the first raises the error to report.
            runs = {run.id: _regraded(run, keys) for run in current or bundle.runs}
        except XoloError as error:
            damaged[file] = str(error).rstrip(".")
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:  # from an impossible value
            damaged[file] = f"it is damaged ({str(error)[:200]})"
        else:
            student = bundle.student or file.removesuffix(f"/{MEMBER}").removesuffix(".zip")
            graded[file] = student, list(runs.values())
            if others := len(bundle.runs) - len(current):
                reason = f"{count(others, 'run')} on books of another version of the generator"
                damaged[f"Part of {file}"] = reason
    return Classroom(_entries(graded), damaged)


def class_screen(classroom: Classroom) -> Screen:
    entries = classroom.entries
    several_books = len({entry.books for entry in entries}) > 1
    rows = [
        [
            str(number),
            f"{entry.student}: {entry.arm.label}" + (f"; {entry.books}" if several_books else ""),
            figures.mean_score(entry.arm.score, entry.arm.out_of),
            figures.mean(entry.arm.false_alarms),
            dollars(entry.arm.spent),
            f"{entry.arm.scored} of {entry.arm.planned}",
        ]
        for number, entry in enumerate(entries, 1)
    ]
    headings = ["#", "student and arm", "score", "false\nalarms", "spent", "scored"]
    notes = footnotes(entry.notes() for entry in entries)
    return spaced([table(headings, rows, wraps=1)], notes, classroom.left_out())


def _bundles_in(folder: Path) -> list[Path]:
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if (path.suffix.lower() == ".zip" or path.match(MEMBER.replace(".", "*.")))
        and not path.name.startswith(".")  # a Mac adds a "._" metadata file for each file that it zips
        and path.is_file()
    ]
    if not paths:
        raise InputError(f"There is no bundle in {folder}. Students make theirs with `xolo export bundle`.")
    return paths


def _regraded(run: BundledRun, keys: Callable[[Recipe], Key]) -> Run:
    _check_limits(run)
    key = keys(run.spec.books)
    prompts = [step.text for step in run.evidence.transcript.steps if step.kind == "prompt"]
    if run.spec.arm.agent == BY_HAND:
        # Only the first prompt: a later one may name a record that the agent had already found.
        prompts = prompts[:1]
    # The harness may have named a trap too. It is not in the bundle, so the run's own list is added.
    pointed = {*run.pointed, *pointed_at("\n".join(prompts), key)}
    return build_run(
        run.spec,
        run.status,
        run.evidence,
        key,
        started=run.started,
        seconds=run.seconds,
        pointed=[trap for trap in key.traps if trap in pointed],
        run_id=run.id,
    )


def _check_limits(run: BundledRun) -> None:
    if (run.spec.books.invoices or 0) > MAX_INVOICES:
        raise InputError(f"its books have more than {MAX_INVOICES:,} invoices")
    if len(run.spec.label) > LONGEST_LABEL:
        raise InputError(f"a run's name is longer than {LONGEST_LABEL} characters")
    for usage in run.evidence.transcript.responses:
        reported = usage.summed.reported_usd if usage.summed else None
        if not all(0 <= count <= MAX_TOKENS for count in (*counts_of(usage), reported or 0)):
            raise InputError("it holds an impossible count of tokens")


def _entries(graded: dict[str, tuple[str, list[Run]]]) -> list[ClassRow]:
    holders: defaultdict[object, set[str]] = defaultdict(set)
    for file, (_, runs) in graded.items():
        for run in runs:
            holders[run.id, run.started].add(file)

    def others(file: str, runs: Sequence[Run]) -> list[str]:
        return sorted({holder for run in runs for holder in holders[run.id, run.started]} - {file})

    entries = []
    for file, (student, runs) in graded.items():
        for group in groups_of(runs):
            for label, arm in group.arms.items():
                summary = summarise(label, arm)
                if group.shared and not summary.scripted:
                    summary.label = f"{group.shared}, {label}"
                entries.append(ClassRow(student, file, group.title, summary, others(file, arm)))
    return sorted(entries, key=lambda entry: (entry.student.casefold(), entry.file))
