"""The runs of an ablation: one a seed, each keeping every part of the instructions on the toss of a coin."""

import hashlib
from dataclasses import dataclass

from msgspec.structs import replace

from generator.errors import InputError, XoloError
from traps.catalogue import TRAPS
from xolo.agents.api.instructions import unhonoured
from xolo.agents.catalogue import agent_for
from xolo.inputs.brief import hash_of
from xolo.inputs.experiment import Experiment
from xolo.inputs.parts.instructions import Instructions
from xolo.model.spec import Job, Spec
from xolo.runs.schedule import Schedule, schedule_of

DEFAULT_SEEDS = "1-40"


@dataclass(frozen=True)
class AblationPlan:
    experiment: Experiment
    instructions: Instructions
    schedule: Schedule

    @property
    def traps(self) -> list[str]:
        return list(self.experiment.traps or TRAPS)

    def kept_in(self, spec: Spec) -> list[bool]:
        """For each tested part, whether this run has it."""
        return _tosses(spec, len(self.instructions.tested))


def plan_ablation(experiment: Experiment) -> AblationPlan:
    """`experiment` has one arm, with the whole brief and harness."""
    if experiment.traps == ():
        raise InputError("These books would hold no trap, so no part could be seen to find one.")
    if experiment.repeats > 1:
        raise InputError("An ablation makes one run a seed. For more runs, give more seeds.")
    schedule = schedule_of(experiment)
    ((label, whole),) = schedule.arms.items()
    if whole.spec.scripted and not whole.spec.own_agent:
        raise InputError(
            f"{whole.spec.arm.agent} is a scripted baseline: no brief or harness changes what it does."
        )
    instructions = Instructions(whole.brief, whole.harness, _unhonoured(whole))
    if not instructions.tested:
        message = (
            "There is no part to test: the brief's opening paragraph and every guard are always kept. Give a "
            "brief of several paragraphs or a harness, as in --brief thorough or --harness memory."
        )
        if any(part.stays == "unhonoured" for part in instructions.untested):
            message += " Skills, subagents, commands and hooks need --agent claude-code."
        raise InputError(message)
    parts_hash = hash_of(" | ".join(f"{part.source} {part.text}" for part in instructions.tested))

    def varied(job: Job) -> Job:
        spec = replace(job.spec, ablation=parts_hash)
        kept = _tosses(spec, len(instructions.tested))
        brief, harness = instructions.without(
            [p for p, k in zip(instructions.tested, kept, strict=True) if not k]
        )
        return replace(job, spec=spec, brief=brief, harness=harness)

    arms = {label: replace(whole, spec=replace(whole.spec, ablation=parts_hash))}
    return AblationPlan(
        experiment, instructions, Schedule(arms, list(map(varied, schedule.jobs)), schedule.notes)
    )


def _tosses(spec: Spec, parts: int) -> list[bool]:
    """Fair and independent, and the same on every machine, so that a stored run need not record them."""
    return [
        byte >= 128 for byte in hashlib.shake_256(f"{spec.ablation} {spec.books.seed}".encode()).digest(parts)
    ]


def _unhonoured(job: Job) -> list[str]:
    """Needs no API key, so that a dry run lists the same parts as a real one."""
    if job.spec.arm.agent == "api":
        return unhonoured(job.harness)
    try:
        return agent_for(job).check(job)
    except XoloError:
        return []  # the sweep makes the same check, and reports it
