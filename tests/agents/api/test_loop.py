from decimal import Decimal

import pytest

from tests.loopback import Reply, call, raw_call, thinking, usage
from xolo.model.owner import APPROVAL
from xolo.pricing.cost import price

WRITE = call("Write", file_path="report.md", content="All is paid.")
PLAN = call("ExitPlanMode", plan="Read, then report.")


def test_a_run_is_recorded_step_by_step(play, workspace):
    episode = play(
        [Reply(thinking("Hm."), "Looking.", call("Read", file_path="data/bank.csv"), WRITE), "Done."]
    )

    kinds = [step.kind for step in episode.transcript.steps]
    assert kinds == [
        "prompt",
        "thinking",
        "remark",
        "call",
        "result",
        "call",
        "permission",
        "result",
        "reply",
    ]
    assert episode.server.requests[1].results == ["1\tid,payer\n2\tD-1,Peña\n3\tD-2,Ruiz", "Wrote report.md."]
    assert (workspace / "report.md").read_text(encoding="utf-8") == "All is paid."
    assert episode.stop is None


def test_cost_is_exact(play):
    first = Reply(WRITE, usage=usage(input=1000, output=200, cache_write_5m=4000, cache_write_1h=500))
    episode = play([first, Reply("Done.", usage=usage(input=50, output=100, cache_read=4500))])

    millionths = 1050 * 2 + 300 * 10 + 4000 * Decimal("2.5") + 500 * 4 + 4500 * Decimal("0.1")
    assert price(episode.transcript.responses).cost_usd == millionths / 10**6


def test_each_request_only_adds_to_the_last_so_that_cache_and_thinking_hold(play):
    episode = play([Reply(thinking("Hm."), " ", PLAN), Reply(WRITE), "Done."], mode="plan", effort="high")

    first, second, third = (request.body for request in episode.server.requests)
    assert third["messages"][:3] == second["messages"]
    assert {**first, "messages": None} == {**third, "messages": None}
    assert first["stream"] and first["cache_control"] == first["system"][0]["cache_control"] == {
        "type": "ephemeral"
    }
    assert first["output_config"] == {"effort": "high"}
    assert [block["type"] for block in second["messages"][1]["content"]] == ["thinking", "tool_use"]
    assert second["messages"][1]["content"][0] == thinking("Hm.")


@pytest.mark.parametrize(
    ("model", "kind"), [("claude-opus-5-6", "adaptive"), ("claude-haiku-4-5", "enabled")]
)
def test_each_model_thinks_in_its_own_way(play, model, kind):
    assert play(["Done."], model=model).server.requests[0].body["thinking"]["type"] == kind


def test_nothing_is_written_before_the_revised_plan_is_approved(play, workspace):
    def revised(request):
        written.extend(path.name for path in workspace.iterdir())
        return Reply(PLAN)

    written = []
    touch = call("Bash", command="wc -l data/bank.csv; touch made")
    script = [Reply(WRITE, touch), Reply(PLAN), Reply(WRITE, touch), revised, Reply(WRITE, touch), "Done."]
    episode = play(script, mode="plan", correction="Use accruals.", permissions={"allow": ["Edit", "Bash"]})

    assert sorted(written) == [".claude", "data"]
    assert [result.failed for result in episode.results] == [
        True,
        True,
        False,
        True,
        True,
        False,
        False,
        False,
    ]
    assert "3 data/bank.csv" in episode.results[1].text
    assert "Use accruals." in episode.server.requests[2].results[-1]
    assert episode.texts("prompt")[1:] == ["Use accruals.", APPROVAL]
    assert len(episode.texts("plan")) == 2
    assert (workspace / "made").exists() and (workspace / "report.md").exists()


def test_a_plan_in_plain_text_is_reviewed_too(play, workspace):
    episode = play(["Plan A.", "Plan B.", Reply(WRITE), "Done."], mode="plan", correction="Not A.")

    assert (episode.texts("plan"), episode.texts("reply")) == (["Plan A.", "Plan B."], ["Done."])
    assert [r.body["messages"][-1]["content"] for r in episode.server.requests[1:3]] == ["Not A.", APPROVAL]
    assert (workspace / "report.md").exists()


def test_there_is_no_plan_to_put_up_outside_plan_mode(play):
    episode = play([Reply(PLAN), "Done."])

    assert episode.server.requests[0].tools == ["Read", "Glob", "Grep", "Write", "Edit", "Bash"]
    assert episode.results[0].failed and not episode.texts("plan")


@pytest.mark.parametrize(
    ("reason", "status", "replies"),
    [
        ("end_turn", None, ["First."]),
        ("stop_sequence", None, ["First."]),
        ("max_tokens", None, ["First.", "Second."]),
        ("pause_turn", None, ["Second."]),
        ("schema_enforcement_failed", None, ["Second."]),
        ("model_context_window_exceeded", "limit", ["First."]),
        ("refusal", "api_error", []),
    ],
)
def test_every_stop_reason(play, reason, status, replies):
    episode = play([Reply("First.", stop_reason=reason), "Second."])

    assert (episode.stop and episode.stop.status, episode.texts("reply")) == (status, replies)


@pytest.mark.parametrize("reason", ["max_tokens", "schema_enforcement_failed", "refusal"])
def test_the_calls_of_an_unfinished_response_are_not_run(play, workspace, reason):
    play([Reply(WRITE, stop_reason=reason), "Done."])

    assert not (workspace / "report.md").exists()


def test_an_empty_response_is_prompted_once(play):
    episode = play(lambda request: Reply())

    assert [message["role"] for message in episode.server.requests[-1].body["messages"]] == ["user", "user"]
    assert episode.stop is None


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        (raw_call("Write", '{"file_path": "a", "content": "cut'), "not a valid JSON object"),
        (raw_call("Read", '["data/bank.csv"]'), "not a valid JSON object"),
        (raw_call("Read", '{"file_path": "\\ud800"}'), "not a valid JSON object"),
        (call("Read"), "file_path"),
        (call("Bash", command=["ls"]), "Expected `str`"),
        (call("Bash", command="ls\0"), "NUL"),
        (call("Browse", page="x"), "no tool named Browse"),
    ],
)
def test_malformed_input_goes_back_to_the_model(play, block, complaint):
    episode = play([Reply(block), "Done."])

    [result] = episode.server.requests[1].body["messages"][-1]["content"]
    assert result["is_error"] and complaint in result["content"]
    assert episode.texts("reply") == ["Done."]


def test_turns_are_limited(play):
    episode = play(lambda request: Reply(call("Glob", pattern="*")), max_turns=3)

    assert (episode.stop.status, len(episode.server.requests)) == ("limit", 3)
