"""Which kinds of trap a run's instructions named before the agent had reported them."""

from functools import lru_cache

from msgspec.structs import replace

from traps.catalogue import TRAPS
from traps.key import Key
from xolo.grading.grader import grade
from xolo.grading.told import kinds_named
from xolo.grading.work import work_of
from xolo.model.run import KINDS_IN_THE_LIST, Evidence
from xolo.model.transcript import Transcript


def told_in(evidence: Evidence, key: Key) -> tuple[str, ...] | None:
    """None if the harness was not kept. It reads only what a bundle holds, so a bundle tells the same."""
    if evidence.harness is None:
        return None
    told = set(evidence.told_by_memory).union(*map(_kinds_in, evidence.harness.values()))
    steps = evidence.transcript.steps
    for position, step in enumerate(steps):
        if step.kind == "prompt" and not step.subagent and (new := _kinds_in(step.text) - told):
            # "Who paid twice?" tells nothing to an agent that has just reported the duplicate.
            earlier = work_of(Transcript(steps=steps[:position]), files={})
            told |= new.difference(grade(earlier, key).traps("found") if earlier else ())
    return tuple(trap for trap in TRAPS if trap in told and trap not in evidence.reported_first)


def prompts_give_the_list(evidence: Evidence, key: Key) -> bool:
    """Whatever the harness held."""
    return len(told_in(replace(evidence, harness={}), key) or ()) >= KINDS_IN_THE_LIST


@lru_cache(maxsize=1024)
def _kinds_in(text: str) -> frozenset[str]:
    """Cached, because the runs of a sweep share their brief and harness."""
    return frozenset(kinds_named([text]))
