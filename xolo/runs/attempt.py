"""One attempt at a job within a sweep: journalled as it goes, stored the moment that it ends, then graded."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from generator.errors import InputError, XoloError
from generator.text import decode
from traps.key import Key
from xolo.files.plain_text import is_binary
from xolo.grading.pointing import pointed_at
from xolo.model.recorder import Stop
from xolo.model.run import FINISHED, Evidence, Run
from xolo.model.spec import Job
from xolo.model.transcript import Step, Usage
from xolo.pricing.cost import price_if_possible
from xolo.runs.budget import Budget, unpriced_note
from xolo.runs.executors.protocol import AgentResult, Executor
from xolo.store.build import build_run, graded_if_possible
from xolo.store.journal import Journal, JournalHeader
from xolo.store.rescue import shelter_for
from xolo.store.runs import Store

_BREATHER = 2.0


@dataclass
class Control:
    """What the attempts of one sweep share."""

    store: Store
    budget: Budget
    note: Callable[[str], None]
    error: XoloError | None = None
    """Once set, no more runs start."""
    aborted: str | None = None
    """Once set, the runs in flight stop too, for this reason."""
    held_until: float = 0
    pointed: dict[tuple[str, int], tuple[str, ...]] = field(default_factory=dict)
    """By arm and seed, so that a repeat does not read the harness again."""

    def close(self, error: Exception) -> None:
        """Start no more runs, but let those in flight finish: they are being paid for."""
        self.error = self.error or _explained(error)


class Attempt:
    """Also the run's `Supervisor`."""

    def __init__(self, job: Job, journal: Journal, control: Control) -> None:
        self.job = job
        self.run: Run | None = None
        self.lost = False
        """Its worker died, which says nothing about the job."""
        self._journal, self._control = journal, control

    def make(self, executor: Executor, key: Key) -> None:
        """Give it a journal that is already claimed."""
        try:
            opening = self._journal.begin(self.job.spec, self._pointed(key), key)
            self._keep(opening, executor.execute(self.job, self))
        except Exception as error:
            self._control.close(error)
        finally:
            self._journal.release()
            self._control.budget.release(self.job.spec)

    def record(self, event: Step | Usage) -> None:
        self._journal.write(event)
        if isinstance(event, Usage):
            for model in self._control.budget.charge(self.job.spec, event):
                self._control.note(unpriced_note(model))

    def check(self) -> None:
        if self._control.aborted:
            raise Stop("interrupted", self._control.aborted)

    def seconds_to_wait(self) -> float:
        self.check()
        if refusal := self._control.budget.refusal():
            raise Stop("interrupted", refusal)  # not "limit": the arm did not run out, so it is not scored
        return self._control.held_until - time.monotonic()

    def hold(self, seconds: float) -> None:
        self._control.held_until = max(self._control.held_until, time.monotonic() + seconds)

    def _pointed(self, key: Key) -> tuple[str, ...]:
        arm, seed = self.job.spec.arm, self.job.spec.books.seed
        if (known := self._control.pointed.get((self.job.spec.arm_hash, seed))) is not None:
            return known
        texts = {f"The brief {arm.brief}": self.job.brief, "The correction": arm.correction or ""}
        for name, content in self.job.harness.items():
            if not is_binary(content):
                texts[f"{name} in the harness {arm.harness}"] = decode(content)
        pointed: list[str] = []
        for source, text in texts.items():
            if text and (traps := pointed_at(text, key)):
                pointed += traps
                self._control.note(
                    f"Warning: {source} names a planted record of seed {seed}. "
                    "Its runs are marked as pointed, and that trap does not count as found by the harness."
                )
        return self._control.pointed.setdefault((self.job.spec.arm_hash, seed), tuple(dict.fromkeys(pointed)))

    def _keep(self, opening: JournalHeader, ending: AgentResult) -> None:
        control, evidence = self._control, ending.evidence
        status, detail = ending.status, ending.detail
        if control.aborted and (status == "failed" or opening.spec.scripted):
            status, detail = "interrupted", control.aborted  # Ctrl-C reaches an agent's own programs too
        self.run = build_run(
            opening.spec,
            status,
            evidence,
            None,
            started=opening.started,
            seconds=ending.seconds,
            detail=detail,
            pointed=dict.fromkeys((*opening.pointed, *_pointed_by_person(ending, opening.key))),
            run_id=None if status in FINISHED else opening.run_id,
            cost=price_if_possible(evidence.transcript.responses),
        )
        self._pass_on(ending, self.run)
        self._journal.make_room()
        store = self._save(self.run, evidence, opening.key)
        self._journal.discard()
        if status in FINISHED:
            self.run = graded_if_possible(self.run, evidence, opening.key)
            store.replace(self.run)

    def _pass_on(self, ending: AgentResult, run: Run) -> None:
        self.lost = ending.then == "try again"
        if ending.then == "hold back":
            self.hold(_BREATHER)
        elif ending.then == "stop":
            self._control.close((InputError if run.status == "api_error" else XoloError)(run.detail))
            self._control.aborted = self._control.aborted or f"The sweep was stopped: {run.detail}"

    def _save(self, run: Run, evidence: Evidence, key: Key) -> Store:
        store = self._control.store
        try:
            store.save(run, evidence, key)
        except OSError as error:
            self._control.close(error)
            store = shelter_for(store)
            store.save(run, evidence, key)
            self._control.note(f"Run {run.id} waits in {store.folder}. The next sweep moves it to the store.")
        return store


def _pointed_by_person(ending: AgentResult, key: Key) -> list[str]:
    return pointed_at(ending.owner_said, key) if ending.owner_said else []


def _explained(error: Exception) -> XoloError:
    if isinstance(error, XoloError):
        return error
    if isinstance(error, OSError):
        return XoloError(f"Cannot write {error.filename or 'to the disk'}: {error.strerror or error}.")
    return XoloError(f"A run could not be made: {type(error).__name__}: {error}.")
