"""What may be shown of a run without giving away a trap that was missed."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from traps.key import Key
from xolo.model.grade import Grade
from xolo.model.run import Run
from xolo.model.transcript import Step
from xolo.review.masking import MissedTraps
from xolo.text.privacy import Privacy, map_strings


class Disclosure:
    """Blanks records in a run that missed a trap, which an autopsy's "step 12" would otherwise give away."""

    def __init__(self, run: Run, key: Key, *, reveal: bool, spoiler: bool = False) -> None:
        verdicts = run.grade.verdicts if run.grade and not spoiler else ()
        found = [verdict.trap for verdict in verdicts if verdict.outcome == "found"]
        near_misses = [quote for v in verdicts if v.outcome == "partial" for quote in v.quotes]
        self.masked = not reveal and any(trap not in found for trap in key.traps)
        self._missed = MissedTraps(key, found, near_misses)
        self._private = Privacy()

    def text(self, text: str) -> str:
        """For a step on the way. All are blanked alike, or the one step with a blank would stand out."""
        return self._private(self._missed.mask(text, self._missed.families) if self.masked else text)

    def work(self, text: str) -> str:
        """For a reply or a report. It has no blanks unless it speaks of a missed trap."""
        if self.masked:
            text = self._missed.mask(text, self._missed.families_named(text))
        return self._private(text)

    def step(self, step: Step) -> Step:
        if step.kind == "prompt":  # the user wrote it, so it needs no masking
            return replace(step, text=self._private(step.text))
        shown = self.work if step.kind in ("reply", "plan") else self.text
        return replace(step, text=shown(step.text), arguments=map_strings(step.arguments, self.text))


def spoiling_baselines(runs: Sequence[Run], others: Iterable[Run], *, reveal: bool) -> set[str]:
    """The ids of baselines' runs on books where a user's own run has still to find a trap."""
    baselines = [run for run in runs if run.spec.scripted]
    if reveal or not baselines:
        return set()
    stored = [*runs, *others]
    unsolved = {run.spec.books for run in stored if not run.spec.scripted and not _found_all(run)}
    return {run.id for run in baselines if run.spec.books in unsolved}


def without_quotes(run: Run) -> Run:
    """The run with its verdicts, and none of the passages behind them."""
    if not run.grade:
        return run
    verdicts = tuple(replace(verdict, quotes=()) for verdict in run.grade.verdicts)
    alarms = tuple(replace(alarm, quote=replace(alarm.quote, text="")) for alarm in run.grade.false_alarms)
    return replace(run, grade=replace(run.grade, verdicts=verdicts, false_alarms=alarms))


def _found_all(run: Run) -> bool:
    return run.grade is not None and run.grade.score == run.grade.out_of


def alarms_listed(grade: Grade, reveal: bool) -> bool:
    """Whether false alarms may be listed.

    Not if a trap was lost as a guess: the one accused record missing from the list would be the trap.
    """
    return reveal or not (grade.false_alarms and any(v.guessed for v in grade.verdicts))
