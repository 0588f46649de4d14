"""Makes one run, from a job to a graded run in the store."""

from typing import NamedTuple

from msgspec.structs import replace

from traps.key import Key
from xolo.grading.pointing import pointed_at
from xolo.model.run import FINISHED, Run
from xolo.model.spec import Job
from xolo.runs.executors.protocol import Executor, NextStep
from xolo.runs.spending.limits import RunSupervisor, SweepLimits
from xolo.store.build import graded_if_possible
from xolo.store.journal import Journal


class MadeRun(NamedTuple):
    run: Run
    then: NextStep


def make_run(
    job: Job, key: Key, pointed: tuple[str, ...], executor: Executor, journal: Journal, limits: SweepLimits
) -> MadeRun:
    """The caller has claimed the journal. `pointed`: the traps whose records the instructions name."""
    # From here on, what the run spends is on disk even if this process is killed.
    header = journal.begin(job, pointed, key)

    result = executor.execute(job, RunSupervisor(job.spec, journal, limits))

    status, detail = result.status, result.detail
    evidence = replace(result.evidence, harness=header.harness)
    if limits.aborted and (status == "failed" or job.spec.scripted):
        status, detail = "interrupted", limits.aborted  # Ctrl-C reaches an agent's own programs too
    run = header.ungraded_run(status, detail, evidence, result.seconds)
    if result.owner_said:
        run = replace(run, pointed=tuple(dict.fromkeys([*pointed, *pointed_at(result.owner_said, key)])))

    # It is stored before it is graded, so that a fault in the grader loses nothing that was paid for.
    journal.finish(run, evidence, key)
    if status in FINISHED:
        run = graded_if_possible(run, evidence, key)
        journal.store.replace(run)
    return MadeRun(run, result.then)
