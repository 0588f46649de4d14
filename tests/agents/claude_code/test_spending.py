import shlex

import pytest

from tests.agents.claude_code.scripts import bash, delegate, served
from tests.loopback import Failure, Reply, usage
from xolo.model.recorder import Recorder, Stop
from xolo.pricing.cost import price
from xolo.provider.stream import SIDE_CALL

OWN_REQUEST = """
import os, socket
body = b'{"model": "claude-haiku-5-5", "max_tokens": 9, "messages": []}'
proxy = socket.socket(socket.AF_UNIX)
proxy.connect(os.environ["ANTHROPIC_UNIX_SOCKET"])
proxy.sendall(b"POST /v1/messages HTTP/1.0\\r\\ncontent-length: %d\\r\\n\\r\\n%s" % (len(body), body))
print(proxy.makefile().read())
"""


def test_cost_is_what_was_served_to_subagents_hooks_and_commands_too(run):
    hooks = {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Is the work done?"}]}]}
    script = [
        Reply(delegate(), usage=usage(1000, 200, cache_write_5m=3000)),
        Reply("Checked.", usage=usage(70, 30, cache_write_1h=900), model="claude-opus-5-6"),
        Reply(bash(f"python3 -c {shlex.quote(OWN_REQUEST)}"), usage=usage(5, 40, cache_read=3000)),
        "To a command.",
        "Done.",
        '{"ok": true}',
    ]
    done = run(script, settings={"hooks": hooks})

    assert done.status == "completed"
    payers = [response.subagent for response in done.transcript.responses]
    assert payers == [None, "general-purpose", None, SIDE_CALL, None, SIDE_CALL]
    assert price(done.transcript.responses) == served(done.server)
    assert served(done.server).cost_usd > 0


@pytest.mark.parametrize("cut", ["drop", "error"])
def test_a_cut_stream_is_paid_for_and_is_no_reply(run, cut):
    done = run([Reply("F-1 " * 1000, cut=cut), "Done."])

    assert done.status == "completed"
    assert done.texts("reply") == ["Done."]
    assert [(usage.output, usage.cut) for usage in done.transcript.responses] == [(1000, True), (20, False)]
    assert len(done.transcript.responses) == 2


def test_a_rate_limit_is_waited_out(run):
    done = run([Failure(429), Failure(529), "Done."])

    assert done.status == "completed"
    assert ["429" in text for text in done.texts("notice")] == [True, False]
    assert len(done.transcript.responses) == 1


@pytest.mark.parametrize(("status", "transient"), [(429, True), (400, False)])
@pytest.mark.parametrize("who", ["main", "subagent"])
def test_an_api_error_is_not_a_success(run, status, transient, who):
    def script(request):
        if request.turn == 0 and "x-claude-code-agent-id" not in request.headers:
            return Reply(delegate() if who == "subagent" else bash("ls"))
        return "I did without it." if who == "subagent" and request.turn else Failure(status)

    done = run(script)

    assert (done.status, done.stop.transient) == ("api_error", transient)
    assert str(status) in done.stop.detail
    assert price(done.transcript.responses) == served(done.server)


def test_a_rejected_key_is_tried_once_and_stops_the_sweep(run):
    done = run(
        ["Never served."], key="sk-ant-the-right-key", env={"ANTHROPIC_API_KEY": "sk-ant-the-wrong-key"}
    )

    assert (done.status, done.stop.fatal) == ("api_error", True)
    assert "ANTHROPIC_API_KEY" in done.stop.detail
    assert len(done.server.requests) == 1


@pytest.mark.parametrize(
    "answer",
    [
        Failure(400, "prompt is too long: 2000000 tokens > 1000000 maximum"),
        Reply("So far,", stop_reason="model_context_window_exceeded"),
    ],
)
def test_a_conversation_too_long_is_a_limit(run, answer):
    done = run(lambda request: answer)

    assert done.status == "limit"


def test_a_model_that_declines_is_not_scored_and_no_other_takes_its_place(run):
    model, refusal = "claude-fable-5-2", Reply(stop_reason="refusal", category="cyber", usage=usage(900, 0))
    done = run(lambda request: refusal if request.body["model"] == model else "Done.", model=model)

    assert (done.status, "declined" in done.stop.detail) == ("api_error", True)
    assert {request.body["model"] for request in done.server.requests} == {model}
    assert price(done.transcript.responses).cost_usd == 0


def test_a_brief_that_never_reaches_the_model_is_not_scored(run):
    done = run([], brief="/usage")

    assert (done.status, done.stop.fatal) == ("failed", True)


def test_a_response_that_is_still_arriving_at_the_end_is_paid_for(run):
    class StoppingRecorder(Recorder):
        def check(self):
            if self.transcript.steps[-1].kind == "call":
                raise Stop("interrupted", "Ctrl-C.")

    done = run(
        [Reply(bash("sleep 100"), "More to co", cut="stall")],
        recorder=StoppingRecorder(),
        settings={"permissions": {"allow": ["Bash"]}},
    )

    assert done.status == "interrupted"
    assert [(usage.input, usage.cut) for usage in done.transcript.responses] == [(100, True)]
    assert len(done.transcript.responses) == 1
