"""A sweep: every job of a schedule that the store lacks, several at a time, within a budget."""

import contextlib
import os
import queue
import threading
import time
from collections import Counter, deque
from decimal import Decimal
from typing import NamedTuple, Protocol

from generator.errors import InputError, XoloError
from traps.key import Key
from xolo.model.grade import GRADER_VERSION
from xolo.model.run import Run
from xolo.model.spec import DEFAULT_JOBS, Job
from xolo.runs.executors.choice import executor_for
from xolo.runs.executors.protocol import Executor
from xolo.runs.pointing import pointed_by_instructions
from xolo.runs.run import MadeRun, make_run
from xolo.runs.schedule import Schedule, check_arms
from xolo.runs.spending.budget import Budget, check_prices
from xolo.runs.spending.estimates import Estimates
from xolo.runs.spending.limits import SweepLimits
from xolo.runs.stopping import SeedQueue
from xolo.runs.sweep_result import SweepResult
from xolo.sandbox.cores import one_core
from xolo.store.build import graded_if_possible
from xolo.store.journal import Journal, recover
from xolo.store.runs import DamagedRunError, NewerRunError, Store
from xolo.text.numbers import dollars

_TICK = 0.1
_SECONDS_TO_STOP = 2.0
_SECONDS_HELD_BACK = 2.0
_MOST_WORKERS_LOST = 3


class Progress(NamedTuple):
    done: int
    total: int
    running: int
    spent: Decimal | None


class Watcher(Protocol):
    def note(self, text: str) -> None:
        """May be called from any thread."""

    def update(self, progress: Progress) -> None: ...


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
        if jobs < 1:
            raise InputError("A sweep needs at least one job at a time.")
        self._schedule, self._store, self._watcher = schedule, store, watcher
        self._jobs, self._cluster, self._chosen_budget = jobs, cluster, budget
        self._noted: set[str] = set()
        self._budget = Budget(budget)
        self._limits = SweepLimits(self._budget, self._note_once)
        self._error: XoloError | None = None
        self._pointed: dict[tuple[str, int], tuple[str, ...]] = {}
        """The traps that the instructions give away, cached by arm and seed."""
        self._latest: dict[str, Run] = {}
        self._resumed = 0
        self._seeds = SeedQueue(schedule, [])
        self._waiting: deque[Job] = deque()
        self._running = 0
        self._ended: queue.SimpleQueue[tuple[Job, MadeRun | Exception | None]] = queue.SimpleQueue()
        self._losses: Counter[str] = Counter()

    def run(self) -> SweepResult:
        """Raises if a job cannot run at all, and on Ctrl-C. A later failure is in `SweepResult.stopped`."""
        recover(self._store)
        with executor_for(self._cluster, self._jobs) as executor:
            self._schedule = self._schedule.via_endpoint(executor.endpoint)
            missing = [job for job in self._schedule.jobs if not self._resume(job)]
            self._seeds = SeedQueue(self._schedule, missing)
            self._waiting.extend(self._seeds.release(self._latest.values()))
            if self._waiting:
                self._announce(executor, missing)
                # Other agents start programs and threads of their own, which need every core.
                only_api = all(job.spec.arm.agent == "api" and not job.own_agent for job in missing)
                try:
                    with one_core() if only_api else contextlib.nullcontext():
                        self._dispatch(executor)
                finally:
                    self._stop_the_rest()
                    recover(self._store)
        return self._result()

    def _announce(self, executor: Executor, missing: list[Job]) -> None:
        unpriced = check_prices((job.spec for job in missing), self._chosen_budget)
        for note in (*self._schedule.notes, *check_arms(self._schedule, executor.check), *unpriced):
            self._note_once(note)
        if paid := sum(not job.spec.scripted for job in missing):
            self._budget.estimates = Estimates(self._store.runs(), cautious=True)
            limit = dollars(self._budget.limit)
            most = "up to " if self._seeds.held else ""
            self._note_once(f"Runs to pay for: {most}{paid:,}. The budget is {limit}; --budget changes it.")

    def _dispatch(self, executor: Executor) -> None:
        while not self._limits.aborted and (self._running or (self._waiting and not self._error)):
            moved_on = False
            if self._waiting and not self._error and self._running < self._jobs:
                try:
                    moved_on = self._start_next(executor)
                except Exception as error:
                    self._start_no_more(error)
            self._collect(wait=0 if moved_on else _TICK)
        was_cut = any(run.status == "interrupted" for run in self._latest.values())
        if was_cut and (refusal := self._budget.refusal()):
            self._start_no_more(XoloError(refusal))

    def _start_next(self, executor: Executor) -> bool:
        job, budget = self._waiting[0], self._budget
        if self._resume(job):  # another process has made it meanwhile
            self._release_next_seeds(self._waiting.popleft())
            return True
        if not budget.has_room_for(job.spec):
            if not self._running:
                raise XoloError(budget.shortfall(job.spec))
            return False
        # Build books here, not in each run's thread: every thread would keep the memory that it used.
        key = executor.key(job.spec.books)
        if (arm_and_seed := (job.spec.arm_hash, job.spec.books.seed)) not in self._pointed:
            self._pointed[arm_and_seed] = pointed_by_instructions(job, key, self._note_once)
        journal = Journal(self._store, job.spec.identity)
        if not journal.claim():
            self._note_once("Another process is making some of these runs, so they will not be made twice.")
            self._waiting.rotate(-1)
            return False
        self._waiting.popleft()
        if self._resume(job, claimed=True):
            journal.close()
            self._release_next_seeds(job)
            return True
        budget.admit(job.spec)
        self._running += 1
        arguments = job, key, self._pointed[arm_and_seed], executor, journal
        if job.spec.interactive:  # only the main thread can be interrupted while it waits for an answer
            self._make(*arguments)
        else:
            threading.Thread(target=self._make, args=arguments, daemon=True).start()
        return True

    def _make(
        self, job: Job, key: Key, pointed: tuple[str, ...], executor: Executor, journal: Journal
    ) -> None:
        made: MadeRun | Exception | None = None  # it stays None on Ctrl-C
        try:
            with contextlib.closing(journal):
                made = make_run(job, key, pointed, executor, journal, self._limits)
        except Exception as error:
            made = error
        finally:
            self._budget.release(job.spec, made.run if isinstance(made, MadeRun) else None)
            self._ended.put((job, made))

    def _collect(self, wait: float) -> None:
        with contextlib.suppress(queue.Empty):
            job, made = self._ended.get(timeout=wait)
            self._running -= 1
            if isinstance(made, Exception):
                self._start_no_more(made)
            elif made:
                self._act_on(job, made)
        total = len(self._schedule.jobs)
        done = total - len(self._seeds.held) - len(self._waiting) - self._running
        self._watcher.update(Progress(done, total, self._running, self.spent))

    def _act_on(self, job: Job, made: MadeRun) -> None:
        run, identity = made.run, job.spec.identity
        self._latest[identity] = run
        match made.then:
            case "hold back":
                self._limits.hold(_SECONDS_HELD_BACK)
            case "try again":
                self._losses[identity] += 1
                if self._losses[identity] < _MOST_WORKERS_LOST:
                    self._note_once(
                        "A worker was lost. What its runs spent is kept, and they are tried again."
                    )
                    self._waiting.appendleft(job)
                    return
            case "stop":
                self._start_no_more((InputError if run.status == "api_error" else XoloError)(run.detail))
                self._limits.aborted = self._limits.aborted or f"The sweep was stopped: {run.detail}"
        self._release_next_seeds(job)

    def _release_next_seeds(self, job: Job) -> None:
        self._waiting.extend(self._seeds.after(job, self._latest.values()))

    def _start_no_more(self, error: Exception) -> None:
        """Record why no more runs may start. Those in flight finish, since they are being paid for."""
        self._error = self._error or _explained(error)

    def _stop_the_rest(self) -> None:
        """A run that does not stop in time is recovered from its journal."""
        self._limits.aborted = self._limits.aborted or "It was interrupted."
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while self._running and time.monotonic() < deadline:
            self._collect(wait=_TICK)

    def _resume(self, job: Job, *, claimed: bool = False) -> bool:
        """Take the job's finished run from the store, if it is there, with today's grade."""
        store, identity = self._store, job.spec.identity
        if not (folder := store.folder / identity).exists():
            return False
        try:
            run = store.load_or_restore(identity)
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
                raise  # such as a permission error: the run itself may be intact
            if claimed:
                aside = folder.rename(folder.with_name(f"{identity}-damaged-{os.urandom(2).hex()}"))
                self._note_once(f"{error} It was moved to {aside}, and is made again.")
            return False
        self._latest[identity] = run
        self._resumed += 1
        return True

    def _result(self) -> SweepResult:
        identities = [job.spec.identity for job in self._schedule.jobs]
        runs = [self._latest[identity] for identity in identities if identity in self._latest]
        ours, earlier = set(identities), []
        for run_id in sorted(set(self._store.ids()) - {run.id for run in runs}):
            if run_id.partition("-")[0] in ours:
                with contextlib.suppress(DamagedRunError):
                    earlier.append(self._store.load(run_id))
        left = self._budget.limit - self._budget.spent
        needless = [] if self._error else self._seeds.held
        schedule = self._schedule.without(needless)
        return SweepResult(schedule, runs, earlier, self._resumed, self.spent, left, self._error, needless)

    @property
    def spent(self) -> Decimal | None:
        return self._budget.spent if self._budget.is_known else None

    def _note_once(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._watcher.note(text)


def _explained(error: Exception) -> XoloError:
    if isinstance(error, XoloError):
        return error
    if isinstance(error, OSError):
        return XoloError(f"Cannot write {error.filename or 'to the disk'}: {error.strerror or error}.")
    return XoloError(f"A run could not be made: {type(error).__name__}: {error}.")
