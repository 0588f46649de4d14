"""Has an agent do a job on this machine, in a fresh workspace."""

import errno
import functools
import os
import shutil
import tempfile
import time
from pathlib import Path

from generator.errors import XoloError
from traps.key import Key, fingerprints
from traps.recipe import Recipe
from xolo.agents.catalogue import agent_named
from xolo.files.writing import write_files
from xolo.inputs.books import BooksCache
from xolo.inputs.harness import write_harness
from xolo.model.agent import Task
from xolo.model.owner import Owner, Permission
from xolo.model.recorder import Recorder, Stop, Supervisor
from xolo.model.run import FINISHED, Evidence
from xolo.model.spec import Job
from xolo.provider import endpoint
from xolo.runs.changes import changes_in
from xolo.runs.executors.protocol import AgentResult
from xolo.runs.owners import InteractiveOwner, ScriptedOwner
from xolo.runs.tmp_reports import reports_left_in_tmp

_NEARLY_FULL = 16 << 20


class LocalExecutor:
    def __init__(self, jobs: int) -> None:
        self._books = BooksCache(size=jobs + 1)
        self._agent = functools.cache(agent_named)

    def check(self, job: Job) -> list[str]:
        return self._agent(job.spec.arm.agent).check(job)

    def endpoint(self) -> str | None:
        return endpoint.gateway_host()

    def key(self, recipe: Recipe) -> Key:
        return self._books.books(recipe).key

    def execute(self, job: Job, supervisor: Supervisor) -> AgentResult:
        books, arm = self._books.books(job.spec.books), job.spec.arm
        # A sandbox can read the path that it was mounted from, so the path is random.
        with tempfile.TemporaryDirectory(prefix="xolo-", ignore_cleanup_errors=True) as folder:
            workspace = Path(folder).resolve() / "workspace"
            write_files(books.files, workspace)
            write_harness(job.harness, workspace)
            recorder, began = Recorder(arm.timeout, supervisor), time.monotonic()
            person = (
                _UntimedOwner(InteractiveOwner(arm.correction), recorder) if job.spec.interactive else None
            )
            task = Task(job, workspace, person or ScriptedOwner(arm.correction), recorder)
            stop = _reclassify_outage(self._work(task), task)
            seconds = time.monotonic() - began
            files, left_out = changes_in(workspace, fingerprints(job.harness) | books.key.sources)
            left_out |= reports_left_in_tmp(recorder.transcript.steps, files)
        return AgentResult(
            status=stop.status,
            detail=stop.detail,
            evidence=Evidence(transcript=recorder.transcript, files=files, left_out=left_out),
            seconds=seconds,
            then="stop" if stop.fatal else "hold back" if stop.transient else "go on",
            owner_said="\n\n".join(person.said) if person else "",
        )

    def _work(self, task: Task) -> Stop:
        try:
            self._agent(task.job.spec.arm.agent).run(task)
        except Stop as stop:
            return stop
        except XoloError as error:
            return Stop("failed", str(error))
        except Exception as error:
            return Stop("failed", f"The agent broke: {type(error).__name__}: {error}")
        return Stop("completed", "")


def _reclassify_outage(stop: Stop, task: Task) -> Stop:
    """An ending that was the service's or the machine's doing is not scored against the arm."""
    transcript = task.recorder.transcript
    if stop.status == "limit" and not task.job.spec.scripted and not transcript.responses:
        return Stop("api_error", f"The model never answered. {stop.detail}")
    no_room = os.strerror(errno.ENOSPC)
    tool_failed = any(step.kind == "result" and no_room in step.text for step in transcript.steps)
    if stop.status in FINISHED and tool_failed and shutil.disk_usage(task.workspace).free < _NEARLY_FULL:
        return Stop("failed", f"The disk of {tempfile.gettempdir()} filled up while the agent worked.")
    return stop


class _UntimedOwner:
    """An owner who takes time, which is not the agent's, and whose words are noted."""

    def __init__(self, owner: Owner, recorder: Recorder) -> None:
        self._owner, self._recorder = owner, recorder
        self.said: list[str] = []

    def permit(self, tool: str, subject: str) -> Permission:
        with self._recorder.paused():
            permission = self._owner.permit(tool, subject)
        self.said.append(permission.reason)
        return permission

    def review(self, plan: str) -> str | None:
        with self._recorder.paused():
            correction = self._owner.review(plan)
        self.said.append(correction or "")
        return correction

    def answer(self, question: str) -> str:
        with self._recorder.paused():
            self.said.append(self._owner.answer(question))
        return self.said[-1]
