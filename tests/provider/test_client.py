import json
import threading

import httpx2
import pytest

from generator.errors import InputError
from tests.loopback import KEY, Failure, Loopback, Reply, call, usage
from xolo.model.recorder import Recorder, Stop
from xolo.pricing.cost import price
from xolo.provider import client, endpoint, failures


@pytest.mark.parametrize("fault", [Failure(429), Failure(529, retry_after=None), Failure(500)])
def test_a_busy_service_is_tried_again(play, fault):
    episode = play([fault, fault, "Done."])

    assert (episode.stop, episode.texts("reply"), len(episode.transcript.responses)) == (None, ["Done."], 1)


def test_retry_after_is_obeyed_within_reason():
    def wait(told):
        return failures.failure_in(httpx2.Response(429, headers={"retry-after": told})).wait(1)

    assert wait("7") == 7
    assert wait("86400") == failures.LONGEST_WAIT


def test_an_outage_is_an_api_error_and_what_was_spent_counts(play):
    episode = play(lambda r: Failure(529, retry_after=None) if r.turn else Reply(call("Glob", pattern="*")))

    assert (episode.stop.status, episode.stop.transient, episode.stop.fatal) == ("api_error", True, False)
    assert len(episode.server.requests) == 1 + failures.ATTEMPTS
    assert price(episode.transcript.responses).output_tokens == 20


@pytest.mark.parametrize("cut", ["drop", "end", "error"])
def test_a_cut_stream_is_charged_and_its_calls_are_not_run(play, workspace, cut):
    episode = play([Reply("Half", call("Write", file_path="half", content="x"), cut=cut), "Done."])

    cost = price(episode.transcript.responses)
    assert (cost.input_tokens, cost.output_tokens) == (200, episode.server.total("output_tokens"))
    assert episode.texts("reply") == ["Done."]
    assert not (workspace / "half").exists()


def test_a_run_with_a_cut_stream_says_that_its_cost_is_a_lower_bound(xolo, monkeypatch):
    monkeypatch.setattr(failures, "FIRST_WAIT", 0.001)
    with Loopback(["Done.", Reply("Half", cut="drop"), "Done."]) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        assert "lower bound" not in xolo("run").stderr
        result = xolo("run", "--repeats", 2, "--json")

    whole, cut = json.loads(result.stdout)["runs"]
    assert [(run["lower_bound"], run["turns"]) for run in (whole, cut)] == [(False, 1), (True, 1)]
    for shown in (result, xolo("show"), xolo("board"), xolo("cost")):
        assert f"run {cut['id']} is a lower bound" in shown.stderr
    assert json.loads(xolo("cost", "--json").stdout)["lower_bound"]


def test_a_silent_server_is_an_outage_and_not_the_runs_limit(play, monkeypatch):
    monkeypatch.setattr(endpoint, "SILENCE", 0.05)
    episode = play(lambda request: Reply("Half", cut="stall"))

    assert (episode.stop.status, episode.stop.detail) == ("api_error", "The API stopped answering.")


def test_a_run_can_be_interrupted_while_the_server_is_silent(play):
    class Interrupted(Recorder):
        def check(self):
            if asked.is_set():
                raise Stop("interrupted", "Ctrl-C")

    asked = threading.Event()
    episode = play(lambda request: asked.set() or Reply("Half", cut="stall"), recorder=Interrupted())

    assert episode.stop.status == "interrupted"


@pytest.mark.parametrize(
    ("fault", "status", "fatal", "words"),
    [
        (Failure(401, f"bad key {KEY}"), "api_error", True, "ANTHROPIC_API_KEY"),
        (Failure(404, "model: sonet"), "api_error", True, "--model"),
        (Failure(400, "Your credit balance is too low"), "api_error", True, "Add credit"),
        (Failure(400, "You have reached your specified API usage limits."), "api_error", True, "Raise it"),
        (Failure(429, "You have reached your API usage limits: your org..."), "api_error", True, "Raise it"),
        (Failure(400, "anthropic-workspace-id is required when..."), "api_error", True, "one workspace"),
        (Failure(400, "prompt is too long: 1000001 tokens"), "limit", False, "outgrew"),
        (Failure(400, "messages: wrong"), "api_error", False, "messages: wrong"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(play, fault, status, fatal, words):
    episode = play([fault])

    assert (episode.stop.status, episode.stop.fatal, len(episode.server.requests)) == (status, fatal, 1)
    assert words in episode.stop.detail and KEY not in episode.stop.detail


def test_a_server_that_is_down_is_named(monkeypatch):
    monkeypatch.setattr(failures, "FIRST_WAIT", 0.001)
    with Loopback() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)

    with pytest.raises(Stop, match=r"127\.0\.0\.1 cannot be reached"):
        client.respond({}, Recorder())


@pytest.mark.parametrize(
    ("key", "words"), [("", "no API key"), (" \n", "no API key"), ("“sk-ant-x”", "curly")]
)
def test_a_missing_or_mangled_key_is_named(monkeypatch, key, words):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)

    with pytest.raises(InputError, match=words):
        client.connect()


@pytest.mark.parametrize("url", ["127.0.0.1", "http://", "http://127.0.0.1:80a", "http://[::1"])
def test_a_mistyped_address_is_named(monkeypatch, url):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", url)

    with pytest.raises(InputError, match="ANTHROPIC_BASE_URL"):
        endpoint.base_url()


def test_a_key_pasted_with_a_line_end_works(monkeypatch):
    with Loopback(["Hello."], key=KEY) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", f"{KEY}\r\n")

        assert client.respond({"model": "any"}, Recorder()).text == "Hello."


def test_a_subscriber_is_told_which_agent_the_token_pays_for(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "a-subscription-token")

    with pytest.raises(InputError, match="--agent claude-code"):
        client.connect()


@pytest.mark.parametrize(
    ("category", "output", "billed"), [("cyber", 0, 0), (None, 0, 0), ("bio", 0, 900), ("cyber", 7, 900)]
)
def test_a_model_that_declines_is_charged_for_as_the_api_bills_it(play, category, output, billed):
    episode = play([Reply(stop_reason="refusal", category=category, usage=usage(900, output))])

    assert (episode.stop.status, price(episode.transcript.responses).input_tokens) == ("api_error", billed)
