import sys

import msgspec
import pytest

from generator.errors import InputError, XoloError
from tests.agents.claude_code.scripts import bash, delegate, write
from tests.loopback import Reply, call
from xolo.agents.claude_code.agent import ClaudeCode
from xolo.inputs.harness import load_harness

GUARD = {"type": "command", "command": "true"}


def test_allow_and_deny_rules_apply(run):
    secret = call("Read", file_path="/workspace/secrets/pin")
    calls = [
        bash("python3 -c 'print(6 * 7)'"),
        bash("ls && rm data/bank.csv"),
        secret,
        bash("cat secrets/pin"),
    ]
    done = run([Reply(*calls), "Done."], harness=load_harness("memory").files)

    assert done.results[0] == "42"
    assert not done.steps("permission")
    assert [step.tool for step in done.steps("denial")] == ["Bash", "Read", "Bash"]
    assert (done.workspace / "data/bank.csv").exists()
    assert "4821" not in "".join(done.results)


def test_the_organisation_has_its_command_hook_skill_and_verifier(run):
    harness = load_harness("organisation").files
    script = [
        Reply(call("Skill", skill="reconciliation")),
        Reply(write("data/mended.csv")),
        Reply(delegate("verifier")),
        Reply(bash("perl -e 'print 1'")),
        "It ties out.",
        "Done.",
    ]
    done = run(script, harness=harness, brief="/close-books Mind the fees.")
    requests = done.server.requests

    def last_line(name):
        return harness[name].decode().strip().splitlines()[-1]

    assert done.status == "completed"
    assert last_line("CLAUDE.md") in requests[0].text
    assert "Close the books in this folder" in requests[0].text
    assert done.texts("prompt") == ["/close-books Mind the fees."]

    assert done.steps("call")[0].arguments == {"skill": "reconciliation"}
    skill = last_line(".claude/skills/reconciliation/SKILL.md")
    assert [skill in request.text for request in requests[:2]] == [False, True]

    assert any(step.failed and "source data" in step.text for step in done.steps("hook"))
    assert [step.tool for step in done.steps("denial")] == ["Write"]
    assert "source data" in done.results[1]
    assert not (done.workspace / "data/mended.csv").exists()

    assert last_line(".claude/agents/verifier.md") in requests[3].text
    verifier = [step.kind for step in done.transcript.steps if step.subagent == "verifier"]
    assert verifier == ["call", "permission", "result", "remark"]
    assert [usage.subagent for usage in done.transcript.responses] == [None] * 3 + ["verifier"] * 2 + [None]
    assert done.texts("reply") == ["Done."]

    left = {
        path.relative_to(done.workspace).as_posix() for path in done.workspace.rglob("*") if path.is_file()
    }
    assert left == {*harness, "data/bank.csv", "secrets/pin"}


def test_the_vendors_prompt_is_sent_and_never_recorded(run):
    done = run([Reply(delegate()), "Checked.", "Done."], harness={"CLAUDE.local.md": b"Round to the peso."})
    recorded = msgspec.json.encode(done.transcript).decode()
    first = done.server.requests[0]
    lines = [line for part in first.body["system"] for line in part["text"].splitlines() if len(line) > 40]

    assert len(lines) > 10
    assert not [line for line in lines if line[:40] in recorded]
    assert "Round to the peso." in first.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"harness": {".claude/settings.json": b'{"permissions": {},}'}}, "line 1, column"),
        ({"settings": {"hooks": {"PreToolUse": "guard.py"}}}, "hooks.PreToolUse"),
        ({"settings": {"hooks": {"PreToolUze": [{"hooks": [GUARD]}]}}}, "hooks.PreToolUze"),
        ({"settings": {"hooks": {"Stop": [{"hooks": [GUARD, GUARD | {"type": "comand"}]}]}}}, "hooks.Stop"),
        ({"mode": "auto", "model": "claude-haiku-4-5"}, "will not run claude-haiku-4-5 in auto mode"),
    ],
)
def test_what_the_program_would_silently_skip_is_refused(serve, job, options, cause):
    server = serve()
    with pytest.raises(InputError, match=cause):
        ClaudeCode().check(job(**options))
    assert not server.requests


def test_it_honours_a_bundled_harness_and_names_what_the_arm_overrides(serve, job):
    serve()
    assert ClaudeCode().check(job(harness=load_harness("organisation").files, mode="auto")) == []
    mixed = job(
        harness={"CLAUDE.md": b"Mine.", "AGENTS.md": b"Theirs."}, settings={"model": "opus"}, mode="plan"
    )
    assert ClaudeCode().check(mixed) == [".claude/settings.json#model", "AGENTS.md"]


def test_a_missing_credential_names_the_key_and_the_way_to_do_without(job):
    with pytest.raises(InputError, match=r"ANTHROPIC_API_KEY.*xolo score"):
        ClaudeCode().check(job())


def test_a_missing_extra_says_how_to_install_it(job, monkeypatch):
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", None)
    with pytest.raises(XoloError, match="make claude-code"):
        ClaudeCode().check(job())
