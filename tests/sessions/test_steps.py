import json
from pathlib import Path

import pytest

from tests.sessions.writing import response, write_lines
from xolo.sessions.session import read_session
from xolo.sessions.steps import StepReader

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def session():
    """Claude Code 2.1.358 in a terminal, against the loopback server. The vendor's text is removed."""
    return read_session(HERE / "interactive/session.jsonl")


def texts(steps, kind):
    return [step.text for step in steps if step.kind == kind]


def test_a_stream_and_a_session_file_give_the_main_agent_the_same_steps():
    conversation, lines = StepReader(), (HERE / "samples/stream.jsonl").read_text(encoding="utf-8")
    streamed = [step for line in lines.splitlines() for step in conversation.steps(json.loads(line))]
    recorded = read_session(next((HERE / "samples/session").glob("*.jsonl"))).steps
    main = [[(s.kind, s.text) for s in steps if not s.subagent] for steps in (streamed, recorded)]
    assert main[0] == main[1][1:]
    assert [kind for kind, _ in main[0]] == [
        "thinking",
        "remark",
        "call",
        "result",
        "call",
        "result",
        "reply",
    ]
    assert {s.subagent for s in streamed} == {s.subagent for s in recorded} == {None, "general-purpose"}


def test_prompts_are_what_the_user_typed_or_chose(session):
    typed = ["reconcile @hint.md please", "use accrual", "F-1 twice", "/close my args", "QUEUED words"]
    assert session.prompts == [*typed, "go on", "last"]


def test_only_text_that_ends_the_main_agents_turn_is_a_reply(session):
    assert texts(session.steps, "plan") == ["PLAN ONE", "PLAN TWO"]
    assert texts(session.steps, "reply") == ["waiting", "finished", "extra", "after"]
    assert texts(session.steps, "remark") == ["slow", "sub says", "half an ans\n\nwer"]


def test_refusals_by_a_rule_a_hook_and_the_user_are_denials(session):
    assert [step.tool for step in session.steps if step.kind == "denial"] == ["Bash", "Write", "Bash"]
    assert [step.tool for step in session.steps if step.kind == "permission"] == ["Write"]


def test_what_instructs_the_agent_is_a_cue_and_is_not_kept(session):
    cues, kept = "\n".join(event.cue for event in session.events), str(session.steps)
    for words in ("USER MEMORY", "HOUSE RULES", "SKILL BODY", "COMMAND BODY", "HINT"):
        assert words in cues
        assert words not in kept
    for words in ("F-1 twice", "SUM", "sub says"):  # the agent's own option, summary and subagent
        assert words not in cues


def test_a_stream_that_fails_has_no_reply():
    conversation = StepReader()
    lines = [
        response("a", {}, stop_reason=None, content=[{"type": "text", "text": "Half"}]),
        response("b", {}, "<synthetic>", content=[{"type": "text", "text": "API Error"}], error="rate_limit"),
        {"type": "assistant", "message": 7},
        {"type": "result", "is_error": True},
    ]
    steps = [step for line in lines for step in conversation.steps(line)]
    assert [(step.kind, step.failed) for step in steps] == [("remark", False), ("notice", True)]


def test_a_plan_that_is_written_and_put_up_in_one_response_is_the_new_draft():
    calls = [
        ("Write", {"file_path": "/home/.claude/plans/a.md", "content": "Second draft"}),
        ("Edit", {"file_path": "/home/.claude/plans/a.md", "old_string": "Second", "new_string": "Third"}),
        ("ExitPlanMode", {"plan": "First draft"}),
    ]
    blocks = [{"type": "tool_use", "id": name, "name": name, "input": given} for name, given in calls]
    assert texts(StepReader().steps(response("a", {}, content=blocks)), "plan") == ["Third draft"]


def test_a_reply_is_one_although_a_relay_gave_it_the_id_of_a_call():
    reader, call = StepReader(), {"type": "tool_use", "id": "t", "name": "Bash", "input": {}}
    lines = [
        response("relay", {}, stop_reason="tool_use", content=[call]),
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t"}]}},
        response("relay", {}, content=[{"type": "text", "text": "Done."}]),
        {"type": "result"},
    ]
    assert texts([step for line in lines for step in reader.steps(line)], "reply") == ["Done."]


@pytest.mark.parametrize(
    ("before", "after", "modes"),
    [
        ([{"type": "permission-mode", "permissionMode": "acceptEdits"}], [], ["acceptEdits"]),
        ([], [{"type": "attachment", "attachment": {"type": "plan_mode"}}], ["plan"]),
        ([], [{"type": "attachment", "attachment": {"type": "auto_mode"}}], ["auto"]),
        (
            [],
            [{"type": "user", "permissionDecision": {"decision": "accept", "reasonType": "mode"}}],
            ["acceptEdits"],
        ),
    ],
)
def test_a_session_begun_with_a_slash_command_has_its_mode(tmp_path, before, after, modes):
    command = {"type": "user", "message": {"content": "<command-name>/go</command-name>"}}
    never_used = {"type": "permission-mode", "permissionMode": "default"}
    lines = [*before, command, *after, response("a", {}), never_used]
    assert read_session(write_lines(tmp_path / "s.jsonl", lines)).modes == modes
