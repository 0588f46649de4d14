"""A sweep: every job of a schedule that the store lacks, several at a time, within a budget."""

import contextlib
import os
import queue
import threading
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Protocol

from generator.errors import InputError, XoloError
from traps.key import Key
from xolo.model.grade import GRADER_VERSION
from xolo.model.run import Run
from xolo.model.spec import DEFAULT_JOBS, Job
from xolo.runs.attempt import Attempt, Control
from xolo.runs.budget import Budget, Estimates, check_prices
from xolo.runs.executors.choice import executor_for
from xolo.runs.executors.protocol import Executor
from xolo.runs.schedule import Schedule, check_arms
from xolo.store.build import graded_if_possible
from xolo.store.journal import Journal, recover
from xolo.store.rescue import bring_home
from xolo.store.runs import DamagedRunError, NewerRunError, Store
from xolo.text.numbers import dollars

_TICK = 0.1
_GRACE = 2.0
_WORKERS_LOST = 3


class Progress(NamedTuple):
    done: int
    total: int
    running: int
    spent: Decimal | None


class Watcher(Protocol):
    def note(self, text: str) -> None:
        """May be called from any thread."""

    def update(self, progress: Progress) -> None: ...


@dataclass(frozen=True)
class SweepResult:
    schedule: Schedule
    runs: list[Run]
    """The latest attempt at each job that was begun, in the schedule's order."""
    failed_before: list[Run]
    """Earlier attempts at the same jobs. They have no score, but were paid for."""
    resumed: int
    """How many of the runs were already finished, and were not paid for again."""
    spent: Decimal | None
    """By this sweep alone, in dollars. None if a price is unknown."""
    left: Decimal
    """Of the budget."""
    stopped: XoloError | None
    """Why the sweep ended early."""

    @property
    def planned(self) -> int:
        return len(self.schedule.jobs)

    @property
    def scored(self) -> int:
        return sum(run.grade is not None for run in self.runs)

    def by_arm(self) -> dict[str, list[Run]]:
        """Every attempt, by its arm's label."""
        by_arm = defaultdict(list)
        for run in (*self.failed_before, *self.runs):
            by_arm[run.spec.arm_hash].append(run)
        return {label: by_arm[job.spec.arm_hash] for label, job in self.schedule.arms.items()}


class Sweep:
    def __init__(
        self,
        schedule: Schedule,
        store: Store,
        watcher: Watcher,
        *,
        jobs: int = DEFAULT_JOBS,
        budget: Decimal | None = None,
        cluster: str | None = None,
    ) -> None:
        if jobs < 1 or not (budget is None or (budget.is_finite() and budget >= 0)):
            raise InputError("A sweep needs at least one job at a time, and a budget of 0 dollars or more.")
        self._schedule, self._store, self._watcher = schedule, store, watcher
        self._jobs, self._cluster, self._chosen_budget = jobs, cluster, budget
        self._noted: set[str] = set()
        self._control = Control(store, Budget(budget), self._note_once)
        self._latest: dict[str, Run] = {}
        self._resumed = 0
        self._waiting: deque[Job] = deque()
        self._running = 0
        self._ended: queue.SimpleQueue[Attempt] = queue.SimpleQueue()
        self._losses: Counter[str] = Counter()

    def run(self) -> SweepResult:
        """Raises before anything is spent if a job cannot run, and on Ctrl-C; else see `Outcome.stopped`."""
        bring_home(self._store)
        recover(self._store)
        with executor_for(self._cluster, self._jobs) as executor:
            self._schedule = self._schedule.via_endpoint(executor.endpoint)
            self._waiting.extend(job for job in self._schedule.jobs if not self._resume(job))
            if self._waiting:
                self._announce(executor)
                try:
                    self._dispatch(executor)
                finally:
                    self._stop_the_rest()
                    recover(self._store)
        return self._outcome()

    def _announce(self, executor: Executor) -> None:
        unpriced = check_prices((job.spec for job in self._waiting), self._chosen_budget)
        for note in (*self._schedule.notes, *check_arms(self._schedule, executor.check), *unpriced):
            self._note_once(note)
        if paid := sum(not job.spec.scripted for job in self._waiting):
            budget = self._control.budget
            budget.estimates = Estimates(self._store.runs(), cautious=True)
            self._note_once(
                f"Runs to pay for: {paid:,}. The budget is {dollars(budget.limit)}; --budget changes it."
            )

    def _dispatch(self, executor: Executor) -> None:
        control = self._control
        while not control.aborted and (self._running or (self._waiting and not control.error)):
            moved_on = False
            if self._waiting and not control.error and self._running < self._jobs:
                try:
                    moved_on = self._start_next(executor)
                except Exception as error:
                    control.close(error)
            self._collect(wait=0 if moved_on else _TICK)
        was_cut = any(run.status == "interrupted" for run in self._latest.values())
        if was_cut and (refusal := control.budget.refusal()):
            control.close(XoloError(refusal))

    def _start_next(self, executor: Executor) -> bool:
        job, budget = self._waiting[0], self._control.budget
        if self._resume(job):  # another process has made it meanwhile
            self._waiting.popleft()
            return True
        if not budget.has_room_for(job.spec):
            if not self._running:
                raise XoloError(budget.shortfall(job.spec))
            return False
        # Books are built on this one thread: on many, the allocator would keep each one's page images.
        key = executor.key(job.spec.books)
        journal = Journal(self._store, job.spec.identity)
        if not journal.claim():
            self._note_once("Another process is making some of these runs, so they will not be made twice.")
            self._waiting.rotate(-1)
            return False
        self._waiting.popleft()
        if self._resume(job, claimed=True):
            journal.release()
            return True
        budget.admit(job.spec)
        self._running += 1
        attempt = Attempt(job, journal, self._control)
        if job.spec.interactive:  # only the main thread can be interrupted while it waits for an answer
            self._make(attempt, executor, key)
        else:
            threading.Thread(target=self._make, args=(attempt, executor, key), daemon=True).start()
        return True

    def _make(self, attempt: Attempt, executor: Executor, key: Key) -> None:
        try:
            attempt.make(executor, key)
        finally:
            self._ended.put(attempt)

    def _collect(self, wait: float) -> None:
        with contextlib.suppress(queue.Empty):
            attempt = self._ended.get(timeout=wait)
            self._running -= 1
            identity = attempt.job.spec.identity
            self._losses[identity] += attempt.lost
            if attempt.run:
                self._latest[identity] = attempt.run
                self._control.budget.estimates.learn(attempt.run)
            if attempt.lost and self._losses[identity] < _WORKERS_LOST:
                self._note_once("A worker was lost. What its runs spent is kept, and they are tried again.")
                self._waiting.appendleft(attempt.job)
        total = len(self._schedule.jobs)
        done = total - len(self._waiting) - self._running
        self._watcher.update(Progress(done, total, self._running, self.spent))

    def _stop_the_rest(self) -> None:
        """A run that does not stop in time is recovered from its journal."""
        self._control.aborted = self._control.aborted or "It was interrupted."
        deadline = time.monotonic() + _GRACE
        while self._running and time.monotonic() < deadline:
            self._collect(wait=_TICK)

    def _resume(self, job: Job, *, claimed: bool = False) -> bool:
        """Take the job's finished run from the store, if it is there, with today's grade."""
        store, identity = self._store, job.spec.identity
        if not (folder := store.folder / identity).exists():
            return False
        try:
            run = store.load(identity)
            if run.grade and run.grade.version > GRADER_VERSION:
                raise NewerRunError(
                    f"A later version of Xolo graded run {identity}. Upgrade to go on with it."
                )
            evidence, key = store.evidence(run), store.key(run)
            if not run.grade or run.grade.version < GRADER_VERSION:
                store.replace(run := graded_if_possible(run, evidence, key))
        except NewerRunError:
            raise
        except DamagedRunError as error:
            if isinstance(cause := error.__cause__, OSError) and not isinstance(cause, FileNotFoundError):
                raise  # it may be sound, and only out of reach for now
            if claimed:
                aside = folder.rename(folder.with_name(f"{identity}-damaged-{os.urandom(2).hex()}"))
                self._note_once(f"{error} It was moved to {aside}, and is made again.")
            return False
        self._latest[identity] = run
        self._resumed += 1
        return True

    def _outcome(self) -> SweepResult:
        identities = [job.spec.identity for job in self._schedule.jobs]
        runs = [self._latest[identity] for identity in identities if identity in self._latest]
        ours, earlier = set(identities), []
        for run_id in sorted(set(self._store.ids()) - {run.id for run in runs}):
            if run_id.partition("-")[0] in ours:
                with contextlib.suppress(DamagedRunError):
                    earlier.append(self._store.load(run_id))
        left = self._control.budget.limit - self._control.budget.spent
        return SweepResult(
            self._schedule, runs, earlier, self._resumed, self.spent, left, self._control.error
        )

    @property
    def spent(self) -> Decimal | None:
        return self._control.budget.spent if self._control.budget.is_known else None

    def _note_once(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._watcher.note(text)
