import json
from dataclasses import dataclass

import pytest

from tests.loopback import KEY, Loopback, Reply
from traps.recipe import Recipe
from xolo.agents.api.loop import ApiAgent
from xolo.inputs.harness import write_harness
from xolo.model.agent import Task
from xolo.model.recorder import Recorder, Stop
from xolo.model.spec import Arm, Job, Spec
from xolo.model.transcript import Transcript
from xolo.provider import failures
from xolo.runs.owners import ScriptedOwner


@dataclass
class Episode:
    server: Loopback
    transcript: Transcript
    stop: Stop | None

    def texts(self, kind):
        return [step.text for step in self.transcript.steps if step.kind == kind]

    @property
    def results(self):
        return [step for step in self.transcript.steps if step.kind == "result"]


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "José's año fiscal"
    (folder / "data").mkdir(parents=True)
    (folder / "data/bank.csv").write_text("id,payer\nD-1,Peña\nD-2,Ruiz\n", encoding="utf-8")
    return folder


@pytest.fixture
def job():
    def make(brief="Check the books.", harness=None, permissions=None, **arm):
        files = {name: text.encode() for name, text in (harness or {}).items()}
        if permissions:
            files[".claude/settings.json"] = json.dumps({"permissions": permissions}).encode()
        arm = Arm(**{"model": "claude-sonnet-5-6", **arm})
        return Job(
            spec=Spec(arm=arm, books=Recipe(seed=1), brief_hash="", harness_hash=""),
            brief=brief,
            harness=files,
        )

    return make


@pytest.fixture
def play(workspace, job, monkeypatch):
    """Run the real agent, SDK and sandbox against a script."""
    monkeypatch.setattr(failures, "FIRST_WAIT", 0.001)

    def run(script, owner=None, recorder=None, **options):
        made = job(**options)
        write_harness(made.harness, workspace)
        recorder = recorder or Recorder(made.spec.arm.timeout)
        with Loopback(script, key=KEY) as server:
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            try:
                ApiAgent().run(
                    Task(made, workspace, owner or ScriptedOwner(made.spec.arm.correction), recorder)
                )
            except Stop as stop:
                return Episode(server, recorder.transcript, stop)
        return Episode(server, recorder.transcript, None)

    return run


@pytest.fixture
def use(play):
    """The results of these calls, made in one response."""
    return lambda *calls, **options: play([Reply(*calls), "Done."], **options).results
