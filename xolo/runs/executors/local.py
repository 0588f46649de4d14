"""Has an agent do a job on this machine, in a fresh workspace."""

import shutil
import tempfile
from pathlib import Path

from generator.errors import XoloError
from traps.key import Key, fingerprints
from traps.recipe import Recipe
from xolo.agents.catalogue import agent_for
from xolo.files.temporary import remove_abandoned_folders, temporary_folder
from xolo.files.writing import write_files
from xolo.inputs.books import BooksCache
from xolo.inputs.harness import write_harness
from xolo.model.agent import Task
from xolo.model.recorder import Recorder, Stop, Supervisor
from xolo.model.run import Evidence
from xolo.model.spec import Job
from xolo.model.transcript import Step
from xolo.provider import endpoint
from xolo.runs.changes import changes_in
from xolo.runs.executors.protocol import AgentResult
from xolo.runs.owners import InteractiveOwner, ScriptedOwner
from xolo.runs.tmp_reports import reports_left_in_tmp

_LEAST_FREE_BYTES = 16 << 20


class LocalExecutor:
    def __init__(self, jobs: int) -> None:
        remove_abandoned_folders()
        self._books = BooksCache(size=jobs + 1)

    def check(self, job: Job) -> list[str]:
        return agent_for(job).check(job)

    def endpoint(self) -> str | None:
        return endpoint.gateway_host()

    def key(self, recipe: Recipe) -> Key:
        return self._books.books(recipe).key

    def execute(self, job: Job, supervisor: Supervisor) -> AgentResult:
        books, arm = self._books.books(job.spec.books), job.spec.arm
        # An agent can see this path even in its sandbox, so the path must not name the seed.
        with temporary_folder() as folder:
            workspace = folder / "workspace"
            write_files(books.files, workspace)
            write_harness(job.harness, workspace)
            if _is_full(folder):
                raise XoloError(f"The disk of {tempfile.gettempdir()} is full. Free some space to go on.")
            recorder = _DiskCheckingRecorder(arm.timeout, supervisor, folder)
            person = InteractiveOwner(arm.correction, recorder.clock.paused)
            owner = person if job.spec.interactive else ScriptedOwner(arm.correction)
            stop = self._work(Task(job, workspace, owner, recorder))
            stop = recorder.failure or stop
            seconds = recorder.clock.seconds
            files, left_out = changes_in(workspace, fingerprints(job.harness) | books.key.sources)
            left_out |= reports_left_in_tmp(recorder.transcript.steps, files)
        return AgentResult(
            status=stop.status,
            detail=stop.detail,
            evidence=Evidence(transcript=recorder.transcript, files=files, left_out=left_out),
            seconds=seconds,
            then="stop" if stop.fatal else "hold back" if stop.transient else "go on",
            owner_said="\n\n".join(person.said),
        )

    def _work(self, task: Task) -> Stop:
        try:
            agent_for(task.job).run(task)
        except Stop as stop:
            if stop.status == "limit" and _went_unanswered(task):
                return Stop("api_error", f"The model never answered. {stop.detail}")  # so it is not scored
            return stop
        except XoloError as error:
            return Stop("failed", str(error))
        except Exception as error:
            return Stop("failed", f"The agent broke: {type(error).__name__}: {error}")
        return Stop("completed", "")


class _DiskCheckingRecorder(Recorder):
    """Fails the run if its disk is full when a tool returns, since that tool's output may have been lost."""

    def __init__(self, timeout: float, supervisor: Supervisor, folder: Path) -> None:
        super().__init__(timeout, supervisor)
        self._folder = folder
        self.failure: Stop | None = None

    def add(self, step: Step) -> None:
        super().add(step)
        if step.kind == "result" and _is_full(self._folder):
            self.failure = Stop("failed", f"The disk of {tempfile.gettempdir()} filled up during the run.")

    def check(self) -> None:
        if self.failure:
            raise self.failure
        super().check()


def _went_unanswered(task: Task) -> bool:
    """Whether a model was asked and never began to answer. The user's own agent need not have asked."""
    spec, responses = task.job.spec, task.recorder.transcript.responses
    asked = bool(responses) or not (spec.scripted or spec.own_agent)
    return asked and all(usage.cut and not usage.output for usage in responses)


def _is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
