"""Turns an experiment into jobs, refusing arms that cannot run or do not differ."""

import contextlib
import dataclasses
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from generator.errors import InputError
from traps import planting
from xolo.agents.catalogue import agent_named
from xolo.agents.own.loading import load_own_agent
from xolo.inputs.brief import load_brief
from xolo.inputs.experiment import Experiment
from xolo.inputs.harness import load_harness
from xolo.model.harness_layout import SETTINGS
from xolo.model.run import Run
from xolo.model.spec import DEFAULT_MODEL, Arm, Job, Spec, names_own_agent
from xolo.pricing.models import model_id, require_effort

StoppingRule = Callable[[Mapping[str, Sequence[Run]]], int]
"""From the runs so far by arm, the fewest further seeds that are needed. At 0 the sweep ends."""


@dataclasses.dataclass(frozen=True)
class Schedule:
    arms: dict[str, Job]
    """The first job of each arm, by the arm's label in a comparison."""
    jobs: list[Job]
    """Ordered by seed, so that if a sweep stops early, every arm has run on the same seeds."""
    notes: list[str]
    stopping_rule: StoppingRule | None = None

    @property
    def runs_per_arm(self) -> int:
        return min(Counter(job.spec.arm_hash for job in self.jobs).values())

    def by_arm(self, runs: Iterable[Run]) -> dict[str, list[Run]]:
        """The runs, by their arm's label."""
        by_hash = defaultdict(list)
        for run in runs:
            by_hash[run.spec.arm_hash].append(run)
        return {label: by_hash[job.spec.arm_hash] for label, job in self.arms.items()}

    def without(self, jobs: Iterable[Job]) -> "Schedule":
        gone = {job.spec.identity for job in jobs}
        return dataclasses.replace(self, jobs=[job for job in self.jobs if job.spec.identity not in gone])

    def via_endpoint(self, endpoint: Callable[[], str | None]) -> "Schedule":
        """A copy whose paid jobs name the API host that will answer them, unless it is Anthropic's own."""
        if all(job.spec.scripted for job in self.arms.values()) or not (host := endpoint()):
            return self

        def marked(job: Job) -> Job:
            return job if job.spec.scripted else replace(job, spec=replace(job.spec, endpoint=host))

        note = f"Requests go to {host}, so these runs are kept apart from those of Anthropic's own API."
        arms = {label: marked(job) for label, job in self.arms.items()}
        return Schedule(arms, list(map(marked, self.jobs)), [*self.notes, note], self.stopping_rule)


def schedule_of(
    experiment: Experiment, *, interactive: bool = False, stopping_rule: StoppingRule | None = None
) -> Schedule:
    planting.check(experiment.recipe(experiment.seeds[0]))
    notes: list[str] = []
    firsts = [_first_job(arm, experiment, interactive, notes) for arm in experiment.arms]
    arms = dict(zip(_labels([job.spec for job in firsts]), firsts, strict=True))
    for (one, a), (other, b) in itertools.combinations(arms.items(), 2):
        if a.spec.arm_hash == b.spec.arm_hash and not a.spec.scripted:
            raise InputError(f"The arms {one!r} and {other!r} are the same, so there is nothing to compare.")
    distinct = {job.spec.arm_hash: job for job in firsts}.values()
    jobs = [
        replace(job, spec=replace(job.spec, books=experiment.recipe(seed), repeat=repeat))
        for seed in experiment.seeds
        for repeat in range(1, experiment.repeats + 1)
        for job in distinct
    ]
    # Books with no trap always tie, and are run for their false alarms.
    return Schedule(arms, jobs, list(dict.fromkeys(notes)), None if experiment.traps == () else stopping_rule)


def check_arms(schedule: Schedule, check: Callable[[Job], list[str]]) -> list[str]:
    """Ask each arm's agent whether it can run. Returns notes on harness files that it will ignore."""
    ignored = {label: check(job) for label, job in schedule.arms.items()}
    paid = {label: job for label, job in schedule.arms.items() if not job.spec.scripted}
    for (one, a), (other, b) in itertools.combinations(paid.items(), 2):
        if _without_ignored(a, ignored[one]) == _without_ignored(b, ignored[other]):
            parts = ", ".join(sorted({*ignored[one], *ignored[other]}))
            raise InputError(
                f"The arms {one!r} and {other!r} differ only in what the {a.spec.arm.agent} agent cannot "
                f"honour ({parts}), so the comparison would be empty. Use --agent claude-code."
            )
    notes = (
        f"The {job.spec.arm.agent} agent cannot honour these parts of {job.spec.arm.harness}: "
        f"{', '.join(ignored[label])}."
        for label, job in paid.items()
        if ignored[label]
    )
    return list(dict.fromkeys(notes))


def _first_job(arm: Arm, experiment: Experiment, interactive: bool, notes: list[str]) -> Job:
    arm = replace(arm, model=arm.model and model_id(arm.model))
    own = load_own_agent(arm) if arm.command or names_own_agent(arm.agent) else None
    scripted = own.identity.scripted if own else agent_named(arm.agent).scripted
    brief, harness = load_brief(arm.brief, experiment.lang), load_harness(arm.harness)
    notes += [f"Left out of the harness: {name} {why}." for name, why in harness.left_out.items()]
    if own:
        arm = replace(arm, agent=own.label, command=UNSET, mounts=UNSET)
        if isinstance(own.start, str) and not scripted:
            notes.append(
                f"{own.label} runs with no sandbox, and its cost is only what it tells the recorder."
            )
    elif scripted:
        if arm != Arm(name=arm.name, agent=arm.agent):
            notes.append(
                f"{arm.agent} is a scripted baseline: no brief, harness or model changes what it does."
            )
        arm = Arm(name=arm.name, agent=arm.agent, timeout=arm.timeout)
    else:
        model = arm.model or DEFAULT_MODEL
        require_effort(model, arm.effort)
        arm = replace(arm, model=model)
    spec = Spec(
        arm=replace(arm, brief=brief.label, harness=harness.label),
        books=experiment.recipe(experiment.seeds[0]),
        brief_hash=brief.hash,
        harness_hash=harness.hash,
        interactive=interactive and not scripted,
        own_agent=own.identity if own else UNSET,
    )
    return Job(spec=spec, brief=brief.text, harness=harness.files, own_agent=own.start if own else None)


def _labels(specs: Sequence[Spec]) -> list[str]:
    """Each arm's name or, if it has none, the settings in which it differs from the others."""
    varied = [f for f in Arm.__struct_fields__ if len({getattr(spec.arm, f) for spec in specs}) > 1]
    labels: list[str] = []
    for number, spec in enumerate(specs, 1):
        # A baseline's label always names its agent, so that it is not taken for a model's arm.
        parts = spec.arm.describe(["agent"] * spec.scripted + varied)
        label = spec.label_as(spec.arm.name or ", ".join(parts))
        labels.append(f"{label} (arm {number})" if label in labels else label)
    return labels


def _without_ignored(job: Job, ignored: Sequence[str]) -> object:
    """The job without the parts that its agent ignores, each of which is a path or "path#setting"."""
    files: dict[str, object] = {path: data for path, data in job.harness.items() if path not in ignored}
    if SETTINGS in files:
        with contextlib.suppress(msgspec.DecodeError):  # the agent's check says what is wrong with them
            parts = {part.removeprefix(f"{SETTINGS}#") for part in ignored}
            files[SETTINGS] = _without(parts, msgspec.json.decode(job.harness[SETTINGS]))
    return replace(job.spec, harness_hash="").arm_hash, {path: data for path, data in files.items() if data}


def _without(parts: set[str], settings: object, within: str = "") -> object:
    if isinstance(settings, list):
        return [rule for rule in settings if str(rule) not in parts]
    if not isinstance(settings, dict):
        return settings
    kept = {k: _without(parts, v, f"{within}{k}.") for k, v in settings.items() if within + k not in parts}
    return {key: value for key, value in kept.items() if value not in ([], {})}
