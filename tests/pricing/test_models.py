"""Models as people name them, through the commands. Replies and opinions are scripted."""

import json

import pytest

from tests.loopback import Loopback
from xolo.pricing.cost import is_priced
from xolo.pricing.models import ALIASES


@pytest.fixture
def server(monkeypatch):
    def script(request):
        return "All is well." if request.tools else '{"opinions": [], "false_alarms": []}'

    with Loopback(script, key="the-right-key") as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def test_every_alias_has_a_price():
    assert all(map(is_priced, ALIASES.values()))


def test_an_alias_is_the_same_run_as_its_id(xolo, server):
    (run,) = json.loads(xolo("run", "--model", "Haiku", "--json").stdout)["runs"]
    again = json.loads(xolo("run", "--model", "claude-haiku-5-5", "--json").stdout)

    assert (run["model"], again["resumed"]) == ("claude-haiku-5-5", 1)
    assert [request.body["model"] for request in server.requests] == ["claude-haiku-5-5"]


@pytest.mark.parametrize(
    ("model", "effort", "fix"),
    [("claude-haiku-4-5-20251001", "low", "Leave the effort out"), ("claude-opus-4-6", "xhigh", "high, max")],
)
def test_an_effort_that_the_model_lacks_is_refused(xolo, server, model, effort, fix):
    result = xolo("run", "--model", model, "--effort", effort)

    assert (result.exit_code, server.requests) == (2, [])
    assert fix in result.stderr


def test_a_judge_of_a_sweep_is_paid_once_for_each_run_and_apart_from_it(xolo, server):
    first = xolo("run", "--judge", "opus")
    both = xolo("compare", "lazy", "thorough", "--seeds", "1", "--judge", "opus", "--json")

    assert "Second opinion of claude-opus-5-6" in first.stdout
    runs = json.loads(both.stdout)["runs"]
    assert [run["judge"]["kept"] for run in runs] == [True, False]
    assert {(run["cost_usd"], run["judge"]["cost"]["cost_usd"]) for run in runs} == {(0.0004, 0.0008)}
    assert len(server.requests) == 4


def test_a_rejected_key_is_told_once(xolo, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-wrong-key")
    result = xolo("run")

    assert (result.exit_code, result.output.count("was rejected")) == (2, 1)
