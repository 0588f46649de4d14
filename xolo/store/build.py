"""Builds the record of a run from its evidence: its counts, cost and grade."""

import datetime
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from traps.key import Key
from xolo.grading.work import work_of
from xolo.model.grade import Unread
from xolo.model.run import FINISHED, Cost, Evidence, Run, attempt_id
from xolo.model.spec import Spec
from xolo.model.transcript import Status
from xolo.pricing.cost import price
from xolo.pricing.spent import inherited_costs
from xolo.text.redaction import redacted_text

_UNGRADED = "It was saved, but grading failed"


def build_run(
    spec: Spec,
    status: Status,
    evidence: Evidence,
    key: Key | None,
    *,
    started: datetime.datetime,
    seconds: float,
    detail: str = "",
    pointed: Iterable[str] = (),
    run_id: str | None = None,
    cost: Cost | None = None,
) -> Run:
    """Price what a run left, and grade it if it finished and there is a key."""
    transcript = evidence.transcript
    if spec.own_agent:
        models = sorted({usage.model for usage in transcript.responses})
        spec = replace(spec, arm=replace(spec.arm, model=" + ".join(models) or None))
    kinds = Counter(step.kind for step in transcript.steps)
    run = Run(
        id=run_id or (spec.identity if status in FINISHED else attempt_id(spec)),
        spec=spec,
        status=status,
        detail=redacted_text(detail),
        started=started,
        seconds=seconds,
        turns=sum(usage.subagent is None and not usage.cut for usage in transcript.responses),
        asked=kinds["permission"],
        denied=kinds["denial"],
        cost=cost or price(transcript.responses),
        inherited=inherited_costs(transcript.responses),
        subscription=transcript.subscription,
        grade=None,
        pointed=tuple(pointed),
    )
    return graded(run, evidence, key) if key else run


def graded(run: Run, evidence: Evidence, key: Key) -> Run:
    """The run with today's grade and what it was told, if it finished."""
    from xolo.review.masking import grade_and_mask
    from xolo.store.told import prompts_give_the_list, told_in

    if run.status not in FINISHED:
        return run
    result = grade_and_mask(work_of(evidence.transcript, evidence.files), key)
    not_kept = tuple(Unread(name, reason) for name, reason in evidence.left_out.items())
    detail = run.detail.partition(_UNGRADED)[0].strip()
    result = replace(result, unread=result.unread + not_kept)
    told = told_in(evidence, key)
    run = replace(run, detail=detail, grade=result, told=told)
    return replace(run, list_in_prompts=told is None and prompts_give_the_list(evidence, key))


def graded_if_possible(run: Run, evidence: Evidence, key: Key) -> Run:
    """Like `graded`, but if the grader fails, returns the run ungraded with the error in its detail."""
    try:
        return graded(run, evidence, key)
    except Exception as error:
        detail = f"{run.detail.partition(_UNGRADED)[0]} {_UNGRADED} ({type(error).__name__}: {error})."
        return replace(run, detail=detail.strip(), grade=None)
