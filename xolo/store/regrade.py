"""Grades stored runs again from their evidence, with no model."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from generator.errors import XoloError
from xolo.model.grade import GRADER_VERSION, Outcome
from xolo.model.run import Run
from xolo.pricing.cost import price
from xolo.pricing.spent import repriced_run
from xolo.store.build import graded
from xolo.store.runs import Store


class GradeChange(Struct, frozen=True):
    """What differs in one run. It names no trap's record."""

    id: str
    score: tuple[int | None, int | None]
    """Before and after, as are the pairs below."""
    traps: dict[str, tuple[Outcome | None, Outcome]]
    false_alarms_added: list[str]
    false_alarms_dropped: list[str]
    priced_usd: Decimal | None
    """The new cost, where it has changed."""
    earlier_usd: Decimal | None
    """The cost before, or None if it was unknown."""


class Regrading(Struct, kw_only=True):
    grader: int = GRADER_VERSION
    regraded: int = 0
    changes: list[GradeChange] = []
    failed: dict[str, str] = {}
    """The runs that were left as they were, each with the reason."""


def regrade(store: Store, names: Sequence[str] = (), *, save: bool = True) -> Regrading:
    """The named runs, or all. Each is replaced whole or not at all, so it is safe to stop midway."""
    runs = list({run.id: run for run in map(store.find, names)}.values()) if names else store.runs()
    result = Regrading(failed={} if names else dict(store.damaged))
    price([])  # raises once if the prices file is broken, instead of failing every run
    # Runs on the same books go together, so that the grader indexes each key once.
    for run in sorted(runs, key=lambda run: repr(run.spec.books)):
        try:
            fresh = _regraded(run, store)
            if save and fresh != run:
                store.replace(fresh)
        except XoloError as error:
            result.failed[run.id] = str(error)
        except Exception as error:  # one run's evidence, however odd, must not hold up the rest
            result.failed[run.id] = f"Run {run.id} could not be graded again: {error!r}."
        else:
            result.regraded += 1
            if change := _change(run, fresh):
                result.changes.append(change)
    return result


def _regraded(run: Run, store: Store) -> Run:
    if run.grade and run.grade.version > GRADER_VERSION:
        raise XoloError(f"A later version of Xolo graded run {run.id}. Upgrade to grade it again.")
    evidence = store.evidence(run)
    run = repriced_run(run, evidence.transcript.responses)
    return graded(run, evidence, store.key(run))


def _change(old: Run, new: Run) -> GradeChange | None:
    before, after = _outcomes(old), _outcomes(new)
    traps = {trap: (before.get(trap), now) for trap, now in after.items() if before.get(trap) != now}
    added, dropped = sorted(_accused(new) - _accused(old)), sorted(_accused(old) - _accused(new))
    priced = new.cost.cost_usd if new.cost.cost_usd != old.cost.cost_usd else None
    if traps or added or dropped or old.score != new.score or priced is not None:
        return GradeChange(new.id, (old.score, new.score), traps, added, dropped, priced, old.cost.cost_usd)
    return None


def _outcomes(run: Run) -> dict[str, Outcome]:
    return {verdict.trap: verdict.outcome for verdict in run.grade.verdicts} if run.grade else {}


def _accused(run: Run) -> set[str]:
    return {alarm.record for alarm in run.grade.false_alarms} if run.grade else set()
