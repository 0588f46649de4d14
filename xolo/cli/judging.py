"""`--judge`, for every command that offers a second opinion."""

from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

import click

from generator.errors import XoloError
from traps.key import Key
from xolo.cli.output import note
from xolo.model.grade import Grade
from xolo.model.run import Run
from xolo.pricing.models import model_id
from xolo.store.runs import Store
from xolo.text.numbers import dollars

if TYPE_CHECKING:
    from xolo.grading.work import Piece
    from xolo.review.judge import Judge
    from xolo.review.judge.review import Review

judge_option = click.option(
    "--judge",
    metavar="MODEL",
    type=model_id,
    help="Add this model's second opinion. It is paid for, and never changes the score.",
)


def of_work(work: Sequence["Piece"], key: Key, grade: Grade, model: str, *, reveal: bool) -> "Review":
    from xolo.review.judge import Judge

    judge = Judge(model)
    try:
        return judge.of_work(work, key, grade, reveal=reveal)
    except XoloError:
        _note_spending(judge)
        raise


def of_runs(
    store: Store, runs: Sequence[Run], model: str, *, reveal: bool, budget: Decimal | None = None
) -> dict[str, "Review"]:
    """An opinion on each scored run, by its id. If the judge fails on a run, the error is printed."""
    from xolo.grading.work import work_of
    from xolo.review.judge import Judge, NoOpinionError

    judge, reviews = Judge(model, budget), {}
    for run in runs:
        if not run.grade:
            continue
        try:
            evidence = store.evidence(run)
            work = work_of(evidence.transcript, evidence.files)
            reviews[run.id] = judge.of_work(
                work, store.key(run), run.grade, reveal=reveal, keep_in=store.opinions_of(run)
            )
        except XoloError as error:
            note(f"Run {run.id}: {error}")
            if isinstance(error, NoOpinionError) and error.fatal:
                break
    _note_spending(judge)
    return reviews


def _note_spending(judge: "Judge") -> None:
    if (spent := judge.spent.cost_usd) != 0:
        note(f"Spent on the judge: {dollars(spent)}.")
