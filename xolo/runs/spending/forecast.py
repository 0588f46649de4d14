"""What a sweep would do, and what that is likely to cost."""

from decimal import Decimal

from msgspec import Struct

from generator.errors import XoloError
from xolo.model.run import sum_if_known
from xolo.model.spec import Job
from xolo.runs.executors.protocol import Executor
from xolo.runs.schedule import Schedule, check_arms
from xolo.runs.spending.budget import Budget, check_prices
from xolo.runs.spending.estimates import Estimates
from xolo.runs.stopping import SeedQueue
from xolo.store.runs import Store


class Planned(Struct, frozen=True):
    id: str
    arm: str
    seed: int
    repeat: int
    finished: bool
    estimate_usd: Decimal | None
    """None if the store holds no run like it."""


class Forecast(Struct, frozen=True):
    runs: list[Planned]
    estimate_usd: Decimal | None
    notes: list[str]


def forecast(schedule: Schedule, store: Store, executor: Executor, budget: Decimal | None) -> Forecast:
    schedule = schedule.via_endpoint(executor.endpoint)
    notes = [*schedule.notes, *check_prices((job.spec for job in schedule.arms.values()), budget)]

    def check(job: Job) -> list[str]:
        try:
            return executor.check(job)
        except XoloError as error:  # a dry run must work without an API key or a sandbox
            notes.append(f"A real run would stop here: {error}")
            return []

    notes += check_arms(schedule, check)
    earlier = store.runs()
    estimates, wanted = Estimates(earlier), {job.spec.identity for job in schedule.jobs}
    finished = {run.id: run for run in store.whole(run for run in earlier if run.id in wanted)}
    seeds = SeedQueue(schedule, (job for job in schedule.jobs if job.spec.identity not in finished))
    if not seeds.release(finished.values()):  # the stored runs already give a verdict
        schedule = schedule.without(seeds.held)
    labels = {job.spec.arm_hash: label for label, job in schedule.arms.items()}
    runs = []
    for spec in (job.spec for job in schedule.jobs):
        done = spec.identity in finished
        estimate = Decimal(0) if done else estimates.of(spec)
        runs.append(
            Planned(spec.identity, labels[spec.arm_hash], spec.books.seed, spec.repeat, done, estimate)
        )
    first = next((job.spec for job in schedule.jobs if job.spec.identity not in finished), None)
    money = Budget(budget)
    money.estimates = Estimates(earlier, cautious=True)
    if first and not money.has_room_for(first):
        notes.append(f"A real run would stop here: {money.shortfall(first)}")
    total = sum_if_known([run.estimate_usd for run in runs])
    return Forecast(runs, total, list(dict.fromkeys(notes)))
