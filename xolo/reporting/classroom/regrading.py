"""A bundle's runs, graded and priced again. No score, and no measured cost, is taken from a bundle."""

from functools import lru_cache
from pathlib import Path

from generator.errors import InputError, XoloError
from traps.key import Key
from traps.planting import key_for
from xolo.grading.pointing import pointed_at
from xolo.model.run import Cost, Evidence, Run
from xolo.model.spec import BY_HAND
from xolo.reporting.classroom.bundle import BundledRun, unpack
from xolo.store.build import build_run
from xolo.store.runs import DamagedRunError, Store

key_of = lru_cache(maxsize=32)(key_for)
"""Cached, because a student often tries the same books again, and a class may share them."""


def regraded(run: BundledRun) -> Run:
    """Raises `DamagedRunError`, with the reason, for a run that cannot be graded."""
    stated = Cost(cost_usd=run.stated_usd, stated=run.stated_usd is not None)
    try:
        key = key_of(run.spec.books)
        return build_run(
            run.spec,
            run.status,
            run.evidence,
            key,
            started=run.started,
            seconds=run.seconds,
            pointed=_pointed(run, key),
            run_id=run.id,
            cost=stated if run.spec.from_file else None,
        )
    except XoloError as error:
        raise DamagedRunError(f"run {run.id}: {str(error).rstrip('.')}") from error
    except Exception as error:  # one run's evidence, however odd, must not hold up a class
        raise DamagedRunError(f"run {run.id}: it could not be graded ({repr(error)[:200]})") from error


def _pointed(run: BundledRun, key: Key) -> list[str]:
    prompts = [step.text for step in run.evidence.transcript.steps if step.kind == "prompt"]
    if run.spec.arm.agent == BY_HAND:
        # Only the first prompt: a later one may name a record that the agent had already found.
        prompts = prompts[:1]
    # The run's own list covers what is not read here, such as the student's personal memory.
    pointed = set(run.pointed)
    for text in ("\n".join(prompts), *(run.evidence.harness or {}).values()):
        pointed.update(pointed_at(text, key))
    return [trap for trap in key.traps if trap in pointed]


class BundleStore(Store):
    """One bundle, read as a store is. Each run is graded when it is first asked for, and none is saved."""

    keeps_tool_calls = False

    def __init__(self, path: Path, own: Store) -> None:
        """A judge's opinions are kept in `own`, so that none is paid for twice."""
        super().__init__(own.folder)
        try:
            self.bundle = unpack(path)
        except InputError as error:
            raise InputError(f"{path} cannot be opened: {error}.") from error
        self.folder, self._own = path, own
        self._bundled = {run.id: run for run in self.bundle.runs}
        self._graded: dict[str, Run] = {}

    def ids(self) -> list[str]:
        return list(self._bundled)

    def load(self, run_id: str) -> Run:
        if run_id not in self._graded:
            try:
                self._graded[run_id] = regraded(self._bundled[run_id])
            except DamagedRunError as error:
                raise DamagedRunError(f"{self.folder.name}, {error}.") from error
        return self._graded[run_id]

    def evidence(self, run: Run) -> Evidence:
        return self._bundled[run.id].evidence

    def key(self, run: Run) -> Key:
        return key_of(run.spec.books)

    def opinions_of(self, run: Run) -> Path:
        return self._own.opinions_of(run)
