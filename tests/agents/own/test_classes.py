import sys

import pytest

import xolo as api
from tests.grading.writing import books

MINE = """
import xolo

class Mine(xolo.Agent):
    def run(self, task):
        task.recorder.charge(xolo.Usage(model="claude-haiku-5-5", input=1000, output=100))
        task.recorder.add(xolo.Step("reply", "All is paid."))

class Quitter:
    def run(self, task):
        raise SystemExit(3)

class Needy:
    def __init__(self, size): ...
"""


class Says:
    def __init__(self, text):
        self.text = text

    async def run(self, task):
        return self.text


class Rules(api.Agent):
    scripted = True

    def run(self, task):
        (task.workspace / "report.md").write_text("All is paid.", encoding="utf-8")


@pytest.fixture
def mine(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    folder({"my_agents.py": MINE})
    yield
    sys.modules.pop("my_agents", None)


@pytest.mark.parametrize("name", ["my_agents:Mine", "my_agents.py:Mine"])
def test_a_class_in_the_current_folder_is_labelled_with_the_model_that_it_charged(mine, runs, name):
    (run,) = runs("run", "--agent", name)

    assert (run["agent"], run["model"], float(run["cost_usd"])) == (
        "my_agents:Mine",
        "claude-haiku-5-5",
        0.00015,
    )


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("gone:Mine", 2, "No module named 'gone'"),
        ("my_agents:Gone", 2, "no attribute 'Gone'"),
        ("my_agents:Needy", 2, "Cannot make Needy()"),
        ("my_agents:Quitter", 1, "called exit(3)"),
    ],
)
def test_a_class_that_cannot_run_gets_a_message(mine, xolo, name, code, words):
    result = xolo("run", "--agent", name)

    assert result.exit_code == code and words in result.stderr


def test_instances_with_other_settings_are_other_arms_and_no_model_is_named():
    finding, seed = f"{books().traps['duplicate'].invoice} was paid twice.", 1
    agents = (Says(finding), api.Arm(agent=Says(finding)), Says("All is paid."))
    first, again, other = (api.run(agent, seeds=seed, model="haiku")[0] for agent in agents)

    assert (first.score, other.score) == (1, 0)
    assert first == again and first.id != other.id
    assert (first.spec.arm.model, first.spec.label) == (None, "Says, lazy")


def test_a_class_that_says_it_is_scripted_is_labelled_so():
    assert api.run(Rules())[0].spec.label == "Rules (scripted baseline)"


def test_a_class_from_a_notebook_is_a_new_arm_once_it_is_edited():
    def run(reply):
        cell = {"__name__": "a_notebook"}
        exec(f"class Mine:\n    def run(self, task):\n        return {reply!r}", cell)
        return api.run(cell["Mine"]())[0].id

    assert run("One.") == run("One.") != run("Two.")
