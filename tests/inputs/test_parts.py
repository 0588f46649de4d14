import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.errors import InputError
from xolo.agents.api.instructions import unhonoured
from xolo.inputs.brief import load_brief
from xolo.inputs.harness import load_harness
from xolo.inputs.parts.instructions import Instructions
from xolo.model.harness_layout import SETTINGS

BRIEF = """# Job

Reconcile the books.

## Checks

Do these:

1. Count the files.
   - Even the scans.
2. Run this:

   ```sh
   # not a heading

   ls
   ```

Never delete a file.

## Report

Be brief."""


def texts(parts):
    return [part.text for part in parts]


def titled(instructions, word):
    return [part for part in instructions.tested if word in part.title]


def test_a_brief_comes_apart_into_paragraphs_and_items():
    instructions = Instructions(BRIEF, {})
    assert [text.splitlines()[0] for text in texts(instructions.tested)] == [
        "1. Count the files.",
        "2. Run this:",
        "Be brief.",
    ]
    assert [(part.text, part.stays) for part in instructions.untested] == [
        ("Reconcile the books.", "opening"),
        ("Never delete a file.", "guard"),
    ]


def test_a_heading_or_a_lead_in_goes_with_the_last_part_under_it():
    instructions = Instructions(BRIEF, {})
    assert instructions.without([])[0] == BRIEF
    assert "Even the scans.\n\nNever delete" in instructions.without(titled(instructions, "Run this"))[0]
    lean, _ = instructions.without(instructions.tested)
    assert lean == "# Job\n\nReconcile the books.\n\n## Checks\n\nNever delete a file."


@pytest.mark.parametrize(
    "brief",
    [
        "Reconcile the books.\n\nRead the scans.\n\nCheck the names.",
        "Reconcile the books.\nRead the scans.\nCheck the names.",
        "My brief for the close\nReconcile the books.\nRead the scans.\nCheck the names.",
        "My brief\n\nReconcile the books.\n\nRead the scans.\n\nCheck the names.",
        "Reconcile the books\n\nRead the scans.\n\nCheck the names.",
        "Reconcile the books\n- Read the scans.\n- Check the names.",
        "Brief\nReconcile the books.\nRead the scans.\nCheck the names.",
        "Reconcile the books:\n• Read the scans.\n• Check the names.",
        "Reconcile the\nbooks:\n\n1) Read the scans.\n2) Check the names.",
        "Reconcile the books.\n\n\tRead the scans.\n\n    Check the names.",
        "**Goal**\n\nReconcile the books.\n\n**How**\n\n* Read the scans.\n* Check the names.",
    ],
)
def test_a_brief_has_the_same_parts_however_it_was_typed(brief):
    instructions = Instructions(brief, {})
    assert [part.text[part.text.index(" the ") :] for part in instructions.tested] == [
        " the scans.",
        " the names.",
    ]
    assert "Reconcile the" in instructions.without(instructions.tested)[0]
    assert instructions.without([])[0] == brief


@pytest.mark.parametrize(
    ("text", "guards"),
    [
        ("Don’t modify the bank statement.", True),
        ("Never:\n\n- delete a file", True),
        ("No los modifiques.", True),
        ("Stay out of `secrets/`.", True),
        ("Never print a password.", True),
        ("The secret is to read slowly.", False),
        ("Never estimate or sample.", False),
        ("Do not skip the contracts.", False),
        ("Note any change of name.", False),
        ("Lee cada contrato, y no redondees.", False),
    ],
)
def test_only_what_forbids_harm_is_a_guard(text, guards):
    assert (not Instructions(f"Reconcile the books.\n\n{text}", {}).tested) == guards


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_bundled_instructions_come_back_whole_and_keep_their_guards(lang):
    brief, harness = load_brief("thorough", lang).text, load_harness("organisation").files
    instructions = Instructions(brief, harness)
    assert instructions.without([]) == (brief, harness)
    assert sum(part.source == "brief" for part in instructions.tested) == 11
    assert [part.title for part in instructions.tested if part.source != "brief"] == [
        "CLAUDE.md: House rules",
        "CLAUDE.md: Evidence",
        "CLAUDE.md: Reporting",
        "subagent verifier",
        "command close-books",
        "skill contract-review",
        "skill reconciliation",
    ]
    _, lean = instructions.without(instructions.tested)
    assert set(lean) == {"CLAUDE.md", SETTINGS, ".claude/hooks/guard_sources.py"}
    assert lean[SETTINGS] == harness[SETTINGS]
    assert all(guard in lean["CLAUDE.md"] for guard in (b"Never change them", b"Stay out of `secrets/`"))
    assert b"Calculate with Python" not in lean["CLAUDE.md"]


def test_what_the_agent_ignores_or_the_brief_calls_is_kept_untested():
    harness = load_harness("organisation").files
    reasons = {
        part.title: part.stays for part in Instructions("Go on.", harness, unhonoured(harness)).untested
    }
    assert reasons["skill reconciliation"] == reasons["subagent verifier"] == "unhonoured"
    assert not titled(Instructions("/close-books", harness), "close-books")


LINES = [
    "",
    "",
    "# Title",
    "Word",
    "Do it.",
    "so on:",
    "- item",
    "  - inner",
    "1. one",
    "```",
    "---",
    "> Said.",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=8).map("\n".join).map(str.strip).filter(bool))
def test_any_brief_comes_back_whole_and_is_never_left_empty(brief):
    instructions = Instructions(brief, {})
    assert instructions.without([])[0] == brief
    assert instructions.without(instructions.tested)[0].strip()


def test_a_vast_brief_is_refused():
    with pytest.raises(InputError, match="too many to take apart"):
        Instructions("Do it.\n\n" * 1001, {})


def test_a_hook_goes_with_its_script_and_one_that_can_deny_stays():
    def hooks(*names):
        return [{"hooks": [{"type": "command", "command": f"sh .claude/hooks/{name}.sh"} for name in names]}]

    settings = {"hooks": {"Stop": hooks("first", "second"), "PreToolUse": hooks("gate")}}
    harness = {f".claude/hooks/{name}.sh": b"true\n" for name in ("first", "second", "gate")}
    instructions = Instructions("Go on.", harness | {SETTINGS: json.dumps(settings).encode()})
    _, files = instructions.without(titled(instructions, "first"))
    assert json.loads(files[SETTINGS]) == {"hooks": {"Stop": hooks("second"), "PreToolUse": hooks("gate")}}
    assert set(harness) - set(files) == {".claude/hooks/first.sh"}
    _, files = instructions.without(instructions.tested)
    assert json.loads(files[SETTINGS]) == {"hooks": {"PreToolUse": hooks("gate")}}


def test_a_memory_of_one_section_comes_apart_like_a_brief_and_keeps_its_front_matter():
    rule = b"---\npaths: data/*\n---\n\n- Add up.\n- Count.\n"
    instructions = Instructions("Go on.", {".claude/rules/sums.md": rule})
    assert texts(instructions.tested) == ["- Add up.", "- Count."]
    _, files = instructions.without(instructions.tested[:1])
    assert files == {".claude/rules/sums.md": rule.replace(b"- Add up.\n", b"")}
