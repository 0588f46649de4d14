"""Holds a sweep's seeds back until its stopping rule is sure to need them.

No run is under way when the rule is met, so the seed at which a sweep stops does not depend on --jobs.
"""

from collections import defaultdict
from collections.abc import Iterable

from xolo.model.run import Run
from xolo.model.spec import Job
from xolo.runs.schedule import Schedule


class SeedQueue:
    def __init__(self, schedule: Schedule, jobs: Iterable[Job]) -> None:
        """`jobs` are those of the schedule that the store lacks."""
        self._schedule = schedule
        self._held: defaultdict[int, list[Job]] = defaultdict(list)
        for job in jobs:
            self._held[job.spec.books.seed].append(job)
        self._under_way: dict[int, int] = {}
        """How many jobs have still to end, by seed."""

    @property
    def held(self) -> list[Job]:
        return [job for jobs in self._held.values() for job in jobs]

    def release(self, runs: Iterable[Run]) -> list[Job]:
        """The jobs that the runs so far show to be needed, besides those that were released before."""
        wanted = len(self._held)
        if wanted and (rule := self._schedule.stopping_rule):
            settled = (run for run in runs if run.spec.books.seed not in self._under_way)
            wanted = max(0, rule(self._schedule.by_arm(settled)) - len(self._under_way))
        released = {seed: self._held.pop(seed) for seed in list(self._held)[:wanted]}
        self._under_way |= {seed: len(jobs) for seed, jobs in released.items()}
        return [job for jobs in released.values() for job in jobs]

    def after(self, job: Job, runs: Iterable[Run]) -> list[Job]:
        """Record that a job has ended, and release those that are now needed."""
        seed = job.spec.books.seed
        self._under_way[seed] -= 1
        if self._under_way[seed]:
            return []
        del self._under_way[seed]
        return self.release(runs)
