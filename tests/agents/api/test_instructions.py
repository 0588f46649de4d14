import json

import pytest

from generator.errors import InputError
from tests.loopback import KEY
from xolo.agents.api.loop import ApiAgent
from xolo.agents.api.permissions.settings import read_settings
from xolo.model.harness_layout import SETTINGS


@pytest.fixture(autouse=True)
def key(home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)


def test_memory_is_loaded_with_its_rules_and_imports(play):
    harness = {
        "CLAUDE.md": "Cite {rows}. See @docs/style.md, not `@docs/quoted.md` or @../../etc/hostname.",
        "docs/style.md": "Use pesos. @../CLAUDE.md",
        "docs/quoted.md": "Left out.",
        ".claude/rules/tax.md": "Mind the IVA.",
    }
    system = play(["Done."], harness=harness).server.requests[0].body["system"][0]["text"]

    assert [system.count(t) for t in ("Cite {rows}.", "Use pesos.", "Mind the IVA.", "Left out.")] == [
        1,
        1,
        1,
        0,
    ]


def test_the_parts_that_cannot_be_honoured_are_named(job):
    settings = {
        "$schema": "x",
        "hooks": {},
        "permissions": {"defaultMode": "plan", "deny": ["Write(data/**)"]},
    }
    others = [".claude/agents/verifier.md", ".claude/skills/match/SKILL.md", "data/CLAUDE.md"]
    harness = dict.fromkeys(["CLAUDE.md", "scripts/sum.py", *others], "") | {SETTINGS: json.dumps(settings)}

    parts = [f"{SETTINGS}#{part}" for part in ("hooks", "permissions.defaultMode", "Write(data/**)")]
    assert ApiAgent().check(job(harness=harness)) == others + parts


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mode": "auto"}, "no auto mode"),
        ({"brief": "/close May", "harness": {".claude/commands/close.md": ""}}, "slash command /close"),
        ({"harness": {SETTINGS: '{\n"permissions": {},\n}'}}, "not valid JSON: line"),
        ({"harness": {SETTINGS: "{“permissions”: {}}"}}, "curly quote"),
        ({"harness": {SETTINGS: "[]"}}, "wrong shape"),
        ({"permissions": {"deny": "Bash(rm *)"}}, r"permissions\.deny"),
        ({"permissions": {"deny": ["Bash(rm *"]}}, "bad rule"),
        ({"permissions": {"deny": ["bash(rm *)"]}}, "bad rule"),
    ],
)
def test_a_job_that_cannot_run_is_refused(job, options, words):
    with pytest.raises(InputError, match=words):
        ApiAgent().check(job(**options))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_read_the_same_however_they_were_saved(encoding):
    text = '{\r\n"permissions": {"deny": ["Read(./nómina/**)"]}\r\n}\r\n'

    assert [rule.text for rule in read_settings({SETTINGS: text.encode(encoding)}).deny] == [
        "Read(./nómina/**)"
    ]
