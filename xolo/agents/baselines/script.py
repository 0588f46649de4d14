"""What the baselines share. They record the same steps and ask the same permissions as a model."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec import Struct

from generator.resources import resource
from generator.text import decode
from traps.audit.ledger import Ledger, read_ledger
from traps.audit.reader import WorkspaceReader
from xolo.model.agent import Task
from xolo.model.owner import APPROVAL
from xolo.model.spec import Job
from xolo.model.transcript import Step

LONGEST_RESULT = 200_000
"""Characters of a file that the transcript keeps."""


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    """What the baselines say, in one language."""

    file: str
    plan: str
    uncorrected: str
    written: str
    nothing: str
    title: str
    position: str
    findings: str
    rest: str
    sound: str
    discrepancy: str
    sums: str
    owes: str
    overpaid: str
    shotgun: dict[str, str]
    vague: dict[str, str]
    """What these two baselines say of each kind of record."""


class RecordedWorkspace:
    """A baseline's access to the workspace. All that it does there is recorded."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.reader = WorkspaceReader(task.workspace)
        by_language = resource("xolo.agents.baselines", "words.toml", dict[str, Words])
        self.words = by_language[self.reader.wording.language]

    def record(self, step: Step) -> None:
        self._task.recorder.check()
        self._task.recorder.add(step)

    def record_read(self, file: str, text: str | None = None) -> None:
        """Record a Read call and its result. Give `text` for a PDF; other files are read here."""
        call = self._call("Read", {"file_path": file})
        if text is None:
            text = decode((self._task.workspace / file).read_bytes())
        self.record(Step("result", text[:LONGEST_RESULT], "Read", call))

    def read_ledger(self) -> Ledger:
        """The ledger, with the invoices and the bank statement recorded as read."""
        ledger, tables = read_ledger(self.reader), self.reader.wording.tables
        self.record_read(tables.invoices.file)
        self.record_read(tables.statement.file)
        return ledger

    def propose(self) -> None:
        """A script cannot follow a correction, so it says so and offers the same plan."""
        self.record(Step("plan", self.words.plan))
        while correction := self._task.owner.review(self.words.plan):
            self.record(Step("prompt", correction))
            self.record(Step("plan", f"{self.words.uncorrected} {self.words.plan}"))
        self.record(Step("prompt", APPROVAL))

    def write(self, file: str, text: str) -> bool:
        """False if the owner refused."""
        call = self._call("Write", {"file_path": file, "content": text})
        if self._task.job.spec.arm.mode != "accept-edits":
            permission = self._task.owner.permit("Write", file)
            self.record(
                Step("permission" if permission.granted else "denial", permission.reason, "Write", call)
            )
            if not permission.granted:
                return False
        (self._task.workspace / file).write_bytes(text.encode())
        self.record(Step("result", self.words.written.format(file=file), "Write", call))
        return True

    def _call(self, tool: str, arguments: dict[str, Any]) -> str:
        call = f"call-{len(self._task.recorder.transcript.steps)}"
        self.record(Step("call", tool=tool, call=call, arguments=arguments))
        return call


class Baseline(ABC):
    scripted = True

    def check(self, job: Job) -> list[str]:
        """A script honours no part of a harness."""
        return sorted(job.harness)

    def run(self, task: Task) -> None:
        workspace = RecordedWorkspace(task)
        workspace.record(Step("prompt", task.job.brief))
        if task.job.spec.arm.mode == "plan":
            workspace.propose()
        file = workspace.words.file
        if not (report := self.report(workspace)):
            workspace.record(Step("reply", workspace.words.nothing))
        elif workspace.write(file, report):
            workspace.record(Step("reply", workspace.words.written.format(file=file)))
        else:
            workspace.record(Step("reply", report))

    @abstractmethod
    def report(self, workspace: RecordedWorkspace) -> str | None:
        """In Markdown, in the books' language."""
