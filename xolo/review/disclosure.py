"""What may be shown of a run without giving away a trap that was missed."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from traps.key import Key, records_in
from xolo.model.grade import Grade
from xolo.model.run import Run
from xolo.model.transcript import Step
from xolo.review.masking import mask
from xolo.text.privacy import Privacy, map_strings


class Disclosure:
    """Blanks records in a run that missed a trap, where an autopsy's "step 12" would otherwise give it away.

    Sound records are blanked too: if only the traps were, the blanks would point at them.
    """

    def __init__(self, run: Run, key: Key, *, reveal: bool, spoiler: bool = False) -> None:
        found = run.grade.traps("found") if run.grade and not spoiler else []
        self.masked = not reveal and any(trap not in found for trap in key.traps)
        self._keep = records_in(key, found)
        self._key = key
        self._private = Privacy()

    def text(self, text: str) -> str:
        return self._private(mask(text, self._key, self._keep) if self.masked else text)

    def step(self, step: Step) -> Step:
        if step.kind == "prompt":  # the user wrote it, so it needs no masking
            return replace(step, text=self._private(step.text))
        return replace(step, text=self.text(step.text), arguments=map_strings(step.arguments, self.text))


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
