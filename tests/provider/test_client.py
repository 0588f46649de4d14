import json
import threading

import anthropic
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
    episode = play([Reply("Half", call("Write", file_path="half", content="x" * 4000), cut=cut), "Done."])

    cost = price(episode.transcript.responses)
    assert (cost.input_tokens, cost.output_tokens, cost.lower_bound) == (200, 1010 + 20, True)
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
        (Failure(404, "File Not Found"), "api_error", True, "has no /v1/messages"),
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


@pytest.mark.parametrize("agent", ["api", "claude-code"])
@pytest.mark.parametrize("variable", ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN"])
def test_a_subscriptions_token_is_never_sent_and_both_ways_on_are_given(xolo, serve, agent, variable):
    server = serve(["Done."], env={"ANTHROPIC_API_KEY": "", variable: "sk-ant-oat01-a-dummy-token"})
    result = xolo("run", "--agent", agent)

    assert (result.exit_code, server.requests) == (2, [])
    assert all(words in result.stderr for words in ("subscription", "ANTHROPIC_API_KEY", "xolo score"))


@pytest.mark.parametrize(
    ("category", "output", "billed"), [("cyber", 0, 0), (None, 0, 0), ("bio", 0, 900), ("cyber", 7, 900)]
)
def test_a_model_that_declines_is_charged_for_as_the_api_bills_it(play, category, output, billed):
    episode = play([Reply(stop_reason="refusal", category=category, usage=usage(900, output))])

    assert (episode.stop.status, price(episode.transcript.responses).input_tokens) == ("api_error", billed)


@pytest.mark.parametrize(
    ("status", "said", "full"),
    [
        (400, "request (9100 tokens) exceeds the available context size (8192 tokens)", True),
        (500, "Context size has been exceeded.", True),
        (400, "input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000", True),
        (400, "Input is too long for requested model.", True),
        (400, "This model's maximum context length is 8192 tokens.", True),
        (400, "litellm.ContextWindowExceededError: litellm.BadRequestError", True),
        (400, "The input token count (1196265) exceeds the maximum number of tokens allowed", True),
        (400, "tokens to keep from the initial prompt is greater than the context length", True),
        (400, "Your request exceeded model token limit: 262144", True),
        (429, "This request would exceed your token limit of 30,000 a minute", False),
        (500, "context deadline exceeded", False),
    ],
)
def test_a_full_context_window_is_known_in_any_servers_words(status, said, full):
    failure = failures.failure_in(httpx2.Response(status, json={"error": {"message": said}}))

    assert (failure.status, failure.transient) == (("limit", False) if full else ("api_error", True))


def test_claude_codes_work_is_scored_when_another_server_says_the_window_is_full(xolo, serve):
    full = Failure(400, "request (9100 tokens) exceeds the available context size (8192 tokens)")
    serve(lambda request: full if request.turn else Reply(call("Glob", pattern="*")))
    (run,) = json.loads(xolo("run", "--agent", "claude-code", "--json").stdout)["runs"]

    assert (run["status"], run["score"]) == ("limit", 0)


def test_a_model_that_cannot_give_that_much_output_is_asked_for_less(play):
    def script(request):
        if request.body["max_tokens"] > 8192:
            return Failure(400, "max_tokens: 64000 > 8192, which is the maximum for this model")
        return "Done." if request.turn else Reply(call("Glob", pattern="*"))

    episode = play(script, model="claude-haiku-4-5")

    bodies = [request.body for request in episode.server.requests]
    assert (episode.stop, [body["max_tokens"] for body in bodies]) == (None, [64000, 16000, 4000, 4000])
    assert all(1024 <= body["thinking"]["budget_tokens"] < body["max_tokens"] for body in bodies)


@pytest.mark.parametrize("agent", ["api", "claude-code"])
def test_a_tools_input_is_streamed_as_it_is_written(xolo, serve, agent):
    server = serve(["Done."])
    xolo("run", "--agent", agent)

    assert all(tool["eager_input_streaming"] for tool in server.requests[0].body["tools"])


def test_a_call_that_was_lost_on_its_way_is_asked_for_again(play):
    assert play([Reply("Let me look.", stop_reason="tool_use"), "Done."]).texts("reply") == ["Done."]


def test_a_request_has_the_path_and_headers_that_the_sdk_itself_sends(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "x-team: audit")
    request = {"model": "claude-sonnet-5-6", "max_tokens": 10, "messages": []}
    with Loopback(["One.", "Two."]) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        client.respond(request, Recorder())
        anthropic.Anthropic().messages.create(**request)

    ours, theirs = server.requests
    assert (ours.path, ours.headers["x-team"]) == (theirs.path, "audit")
    differing = {name for name, value in theirs.headers.items() if ours.headers.get(name) != value}
    assert all(name.startswith(("x-stainless-", "content-length")) for name in differing)


def test_a_gateway_keeps_its_own_path(monkeypatch):
    with Loopback() as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{server.url}/anthropic")
        assert client.connect().messages == f"{server.url}/anthropic/v1/messages"
