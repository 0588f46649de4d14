import json

import pytest

from xolo.model.run import Evidence
from xolo.model.transcript import Step, Transcript
from xolo.review.used import parts_used


def used(harness, *steps, by_hand=False, program="Claude Code 2.1"):
    evidence = Evidence(transcript=Transcript(steps=list(steps), program=program), files={}, harness=harness)
    return {part.name: part.fired for part in parts_used(evidence, by_hand=by_hand)}


def call(tool, **arguments):
    return Step("call", tool=tool, call=tool, arguments=arguments)


def hooks(**matchers):
    groups = {event: [{"matcher": m, "hooks": [{"command": "true"}]}] for event, m in matchers.items()}
    return {".claude/settings.json": json.dumps({"hooks": groups})}


def test_a_command_fires_only_in_a_program_that_knows_commands():
    harness, typed = {".claude/commands/year/close.md": ""}, Step("prompt", "/year:close now")
    assert used(harness, typed) == {"/year:close": True}
    assert used(harness, typed, program=None) == {"/year:close": False}
    assert used(harness, Step("prompt", "/Users/ana/books is the folder")) == {"/year:close": False}


def test_a_skill_fires_if_it_is_loaded_or_read_and_not_if_that_fails():
    harness = {".claude/skills/a/SKILL.md": "---\nname: audit\n---\n"}
    assert used(harness, call("Skill", skill="audit")) == {"a": True}
    assert used(harness, call("Read", file_path="/w/.claude/skills/a/SKILL.md")) == {"a": True}
    assert used(harness, call("Skill", skill="a"), Step("result", call="Skill", failed=True)) == {"a": False}


def test_what_fired_is_listed_although_the_harness_was_not_kept():
    steps = call("Skill", skill="xlsx"), call("Agent", subagent_type="Explore")
    assert used(None, *steps) == {"xlsx": True, "Explore": True}


@pytest.mark.parametrize(
    ("matcher", "fired"), [("Edit|Bash", None), ("Ba.*", None), ("", None), ("Bas", False), ("(", False)]
)
def test_a_silent_hook_of_a_session_is_called_unused_only_if_no_call_matched(matcher, fired):
    assert list(used(hooks(PreToolUse=matcher), call("Bash"), by_hand=True).values()) == [fired]


def test_a_hook_fires_only_for_its_own_event_and_matcher():
    steps = call("Bash"), Step("hook", tool="PreToolUse:Bash"), Step("hook", tool="Stop")
    assert list(used(hooks(PreToolUse="Edit", PostToolUse="Bash", Stop=""), *steps).values()) == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("settings", ["{", '{"hooks": 7}', "[]"])
def test_settings_that_do_not_parse_have_no_hooks(settings):
    assert used({".claude/settings.json": settings}) == {}
