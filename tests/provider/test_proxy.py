import time
from contextlib import ExitStack

import httpx2
import pytest

from tests.loopback import KEY, Failure
from xolo.model.recorder import Recorder
from xolo.model.spec import DEFAULT_MODEL, Arm
from xolo.provider import endpoint
from xolo.provider.credentials import find_credential
from xolo.provider.events import with_events
from xolo.provider.proxy.meter import Meter
from xolo.provider.proxy.relay import Relay
from xolo.provider.proxy.server import Proxy

HELLO = {"model": DEFAULT_MODEL, "messages": [{"role": "user", "content": "Hello."}]}


@pytest.fixture
def connect(serve):
    """A client on the proxy's socket, and the server behind the proxy."""
    with ExitStack() as stack:

        def start(*script):
            server = serve(script)
            proxy = stack.enter_context(Proxy(Relay(find_credential(), Recorder(), Arm())))
            transport = httpx2.HTTPTransport(uds=str(proxy.path))
            return stack.enter_context(
                httpx2.Client(transport=transport, base_url="http://localhost")
            ), server

        yield start


def test_only_the_messages_api_is_served(connect):
    client, server = connect("Hello.")

    assert client.get("/v1/models").is_error
    for path in ("/v1/files", "/v1/messages/batches"):
        assert "Only the Messages API" in client.post(path, json=HELLO).text
    assert client.post("/v1/messages", content=b"{").status_code == 400
    assert "No such route" in client.post("/v1/messages/count_tokens", json=HELLO).text
    assert client.post("/v1/messages?beta=true", json=HELLO).json()["content"][0]["text"] == "Hello."
    assert [request.path for request in server.requests] == ["/v1/messages?beta=true"]


def test_the_api_is_not_asked_to_reach_another_host(connect):
    client, server = connect()
    picture = {"type": "image", "source": {"type": "url", "url": server.url}}
    for part in (
        {"tools": [{"type": "web_search_20250305", "name": "web_search"}]},
        {"mcp_servers": [{"type": "url", "url": server.url}]},
        {"messages": [{"role": "user", "content": [{"type": "tool_result", "content": [picture]}]}]},
    ):
        assert "No other host" in client.post("/v1/messages", json=HELLO | part).text
    assert not server.requests


def test_a_tool_that_anthropic_defines_and_the_program_runs_is_passed_on(connect):
    client, _ = connect("Hello.")
    tools = [{"type": "bash_20250124", "name": "bash"}, {"type": "text_editor_20250728", "name": "edit"}]

    assert client.post("/v1/messages", json=HELLO | {"tools": tools}).status_code == 200


def test_an_error_that_quotes_the_key_is_blanked(connect):
    client, _ = connect(Failure(400, f"Bad request from {KEY}"))

    assert (
        client.post("/v1/messages", json=HELLO).json()["error"]["message"] == "Bad request from [credential]"
    )


def test_a_side_calls_mistake_goes_back_to_it_and_ends_nothing(connect):
    client, _ = connect(Failure(404, "No such model."), "Hello.")

    assert [client.post("/v1/messages", json=HELLO).status_code for _ in range(2)] == [404, 200]


def test_a_stream_is_charged_once_however_it_is_split():
    stream = (
        b'data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":7}}}\r\n\r\n'
        b'data:{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":30}}\n\n'
        b'data: {"type":"message_stop"}\n\n'
    )
    meter = Meter(recorder := Recorder(), "m", b"", None, on_end=lambda response: None)
    for _, events in with_events((bytes([byte]) for byte in stream), streamed=True):
        meter.read(events)
    meter.settle(abandoned=True)

    assert [(usage.input, usage.output) for usage in recorder.transcript.responses] == [(7, 30)]


@pytest.mark.parametrize(("eager", "requests"), [(False, 1), (True, 2)])
def test_silence_is_an_outage_only_where_a_tools_input_is_streamed_eagerly(
    connect, monkeypatch, eager, requests
):
    monkeypatch.setattr(endpoint, "SILENCE", 0.3)
    client, server = connect(lambda request: time.sleep(0.6) or "Late.", "Again.")
    client.post("/v1/messages", json=HELLO | {"stream": True, "tools": [{"eager_input_streaming": eager}]})

    assert len(server.requests) == requests
