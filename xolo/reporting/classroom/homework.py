"""What a student hands in: each attempt, what it scored and cost, and what changed since the one before."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from xolo.model.run import Cost, Evidence, Run
from xolo.model.spec import BY_HAND
from xolo.pricing.spent import total_spent
from xolo.reporting import figures, sentences
from xolo.reporting.board import books_title, notes_on, runs_by_arm
from xolo.reporting.changes import BriefEdit, ChangedLine, changes_between, word_edits
from xolo.reporting.comparison import compare_arms
from xolo.reporting.statistics.summary import Summary, summarise
from xolo.reporting.wording import phrase
from xolo.review.disclosure import alarms_listed
from xolo.store.runs import DamagedRunError, Store
from xolo.text.numbers import count

FILE_LINES = 40
"""Changed lines that are shown of one file of the harness."""
NEW_FILES = 3
"""When more files than this are added at once, they are only named."""
ALARMS_NAMED = 5


class HarnessEdit(NamedTuple):
    name: str
    lines: list[ChangedLine]
    left_out: int

    @property
    def as_diff(self) -> str:
        return "\n".join(f"{line.sign} {line.text}" for line in self.lines)


class ResultChange(NamedTuple):
    """A figure in the attempt before, and in this one."""

    name: str
    before: str
    after: str


class Attempt(Struct, kw_only=True):
    """One arm that the student tried, with all of its runs."""

    runs: list[Run]
    summary: Summary
    name: str | None
    """What the student called it."""
    cost: Cost
    settings: dict[str, str]
    evidence: Evidence | None
    """Of the first run that can be read. Its runs share their brief and harness."""
    notes: list[str]
    changes: list[str] = []
    harness_edits: list[HarnessEdit] = []
    edits: list[BriefEdit] = []
    """The brief, word by word against the one before, where the two are alike enough to compare."""
    effects: list[ResultChange] = []
    remarks: list[str] = []

    @property
    def brief(self) -> str:
        """The first prompt or, in a session done by hand, all of the prompts."""
        spec = self.runs[0].spec
        if self.evidence and (prompts := [text.strip() for text in self.evidence.transcript.prompts]):
            return "\n\n".join(prompts) if spec.arm.agent == BY_HAND else prompts[0]
        return phrase("homework", "from_file" if spec.from_file else "no_brief")


class Homework(Struct, frozen=True):
    student: str
    result: str
    """In one sentence."""
    attempts: list[Attempt]
    runs: int
    scored: int
    cost: Cost
    subscription: bool


def homework_of(runs: Sequence[Run], store: Store, student: str, *, reveal: bool = False) -> Homework:
    attempts: list[Attempt] = []
    for number, arm_runs in enumerate(runs_by_arm(runs), 1):
        summary = summarise(f"Attempt {number}", arm_runs)
        attempt = Attempt(
            runs=arm_runs,
            summary=summary,
            name=arm_runs[-1].spec.arm.name,
            cost=total_spent(arm_runs),
            settings=_settings(arm_runs[0]),
            evidence=_evidence(arm_runs, store),
            notes=[
                *dict.fromkeys(note for run in arm_runs for note in _notes(run, reveal)),
                *notes_on(summary),
            ],
        )
        if attempts:
            _add_comparison(attempt, attempts[-1])
        attempts.append(attempt)
    return Homework(
        student=student,
        result=_result(attempts),
        attempts=attempts,
        runs=sum(attempt.summary.planned for attempt in attempts),
        scored=sum(attempt.summary.scored for attempt in attempts),
        cost=total_spent(runs),
        subscription=any(run.subscription for run in runs),
    )


def _settings(run: Run) -> dict[str, str]:
    arm = run.spec.arm
    if run.spec.from_file:
        return {"Agent": "a report stored from a file", "Books": books_title(run.spec.books)}
    settings = {
        "Agent": run.spec.label if run.spec.scripted else arm.agent,
        "Model": arm.model or "none",
        "Server": run.spec.endpoint,
        "Effort": arm.effort,
        "Mode": arm.mode,
        "Harness": arm.harness,
        "Correction": arm.correction and f"“{arm.correction}”",
        "Books": books_title(run.spec.books),
    }
    return {name: value for name, value in settings.items() if value}


def _notes(run: Run, reveal: bool) -> Iterator[str]:
    if not run.grade:
        return
    seed, alarms = run.spec.books.seed, run.grade.false_alarms
    if run.told:
        yield phrase("told", "some", kinds=", ".join(run.told))
    if 0 < len(alarms) <= ALARMS_NAMED and alarms_listed(run.grade, reveal):
        yield phrase("homework", "accused", seed=seed, records="; ".join(alarm.label for alarm in alarms))
    if reveal and run.grade.true_totals:
        yield phrase("homework", "on_seed", seed=seed, note=sentences.true_totals(run.grade))


def _evidence(runs: Sequence[Run], store: Store) -> Evidence | None:
    for run in runs:
        with suppress(DamagedRunError):
            return store.evidence(run)
    return None


def _result(attempts: Sequence[Attempt]) -> str:
    scored = [attempt for attempt in attempts if attempt.summary.scored]
    if not scored:
        return phrase("result", "unscored")
    first, last = scored[0], scored[-1]
    return phrase(
        "homework",
        "only" if first is last else "progress",
        first_number=attempts.index(first) + 1,
        number=attempts.index(last) + 1,
        first=sentences.traps_found(first.summary),
        first_given=phrase("homework", "given") * bool(first.summary.given_the_list),
        first_cost=sentences.cost_of(first.summary),
        found=sentences.traps_found(last.summary),
        given=phrase("homework", "given") * bool(last.summary.given_the_list),
        cost=sentences.cost_of(last.summary),
    )


def _add_comparison(attempt: Attempt, before: Attempt) -> None:
    was, now = before.runs[0].spec, attempt.runs[0].spec
    if was.from_file or now.from_file:
        attempt.changes.append(phrase("homework", "not_comparable"))
    else:
        _add_changes(attempt, before)
    if before.summary.scored and attempt.summary.scored:
        old, new = _results(before.summary), _results(attempt.summary)
        attempt.effects = [ResultChange(name, old[name], new[name]) for name in new]
        attempt.remarks = list(_remarks(attempt, before))


def _add_changes(attempt: Attempt, before: Attempt) -> None:
    was, now = before.runs[0].spec, attempt.runs[0].spec
    for name in {**before.settings, **attempt.settings}:
        old, new = before.settings.get(name, "none"), attempt.settings.get(name, "none")
        if old != new:
            attempt.changes.append(f"{name}: from {old} to {new}.")
    if was.harness_hash != now.harness_hash:
        _add_harness_edits(attempt, before.evidence, attempt.evidence)
    if was.brief_hash != now.brief_hash:
        old_words, new_words = (re.findall(r"\S+\s*", each.brief) for each in (before, attempt))
        attempt.changes.append(
            phrase("homework", "brief_edited", before=count(len(old_words), "word"), after=len(new_words))
        )
        attempt.edits = word_edits(old_words, new_words)
    if not attempt.changes and not attempt.harness_edits:
        attempt.changes.append(phrase("homework", "limits_changed"))


def _add_harness_edits(attempt: Attempt, before: Evidence | None, after: Evidence | None) -> None:
    """Shows the lines that changed. A file that went, or that came with many others, is only named."""
    if not (before and after) or before.harness is None or after.harness is None:
        attempt.changes.append(phrase("homework", "harness_unknown"))
        return
    old, new = before.harness.keys(), after.harness.keys()
    only_named = {
        "files_removed": old - new,
        "files_added": new - old - {"CLAUDE.md"} if len(new - old) > NEW_FILES else set(),
    }
    for name, files in only_named.items():
        if files:
            attempt.changes.append(phrase("homework", name, files=", ".join(sorted(files))))
    changes = [
        each for each in changes_between(before, after) if each.name in new - only_named["files_added"]
    ]
    for change in sorted(changes, key=lambda each: each.name.count("/")):  # CLAUDE.md first
        lines = change.lines
        attempt.harness_edits.append(HarnessEdit(change.name, lines[:FILE_LINES], len(lines[FILE_LINES:])))


def _remarks(attempt: Attempt, before: Attempt) -> Iterator[str]:
    old, new = before.summary, attempt.summary
    is_single = old.scored == new.scored == 1
    shifts = {trap: rate.rate - old.traps[trap].rate for trap, rate in new.traps.items() if trap in old.traps}
    for sign, name in ((1, "gained"), (-1, "lost")):
        if traps := [trap for trap, shift in shifts.items() if shift * sign > 0]:
            yield phrase("homework", name if is_single else f"{name}_often", traps=", ".join(traps))
    (difference,) = compare_arms({old.label: before.runs, new.label: attempt.runs}).differences
    if not difference.pairs:
        yield phrase("homework", "other_books")
    elif difference.pairs > 1:  # one pair proves nothing, which the page says once, at its end
        yield difference.sentence


def _results(summary: Summary) -> dict[str, str]:
    return {
        "Score": sentences.score_of(summary),
        "Cost a run": figures.cost_of(summary, summary.cost_per_run),
        "Revenue": figures.revenue(summary),
        "False alarms": figures.tally(summary, summary.false_alarms),
    }
