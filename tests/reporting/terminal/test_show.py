import json

from tests.loopback import Loopback
from tests.reporting.made import ALL
from tests.reporting.stored import MODEL, key_of, stored
from xolo.model.transcript import Step

DENIED = (
    Step("call", tool="Bash", call="rm", arguments={"command": "rm -r data"}),
    Step("denial", "The rule Bash(rm:*) forbids it.", tool="Bash", call="rm"),
)


def test_it_tells_the_score_cost_denials_files_and_autopsy(xolo, store):
    stored(store, steps=DENIED, files={"notes.md": b"Nothing more."}, subscription=True)
    text = xolo("show").stdout
    for said in (
        f"2 out of {ALL}",
        "API equivalent",
        "30,000",
        "rm -r data",
        "forbids it",
        "notes.md",
        "gather",
    ):
        assert said in text
    assert ["cost", "$0.0010", "$0.0090", "$0.0030", "$0.0060"] in [
        line.split() for line in text.splitlines()
    ]


def test_an_outage_is_not_shown_as_a_zero(xolo, store):
    run = stored(store, status="api_error")
    assert "Not scored: API error" in xolo("show", run.id[:6]).stdout
    fields = json.loads(xolo("show", "--json").stdout)
    assert (fields["score"], fields["cost_usd"]) == (None, 0.019)


def test_a_transcript_blanks_sound_and_missed_records_alike(xolo, store):
    stored(store)
    key = key_of()
    sound = next(d.id for d in key.deposits if not any(d.id in e.records for e in key.traps.values()))
    for form in ((), ("--json",)):
        masked, revealed = (xolo("show", "--transcript", *form, *more).stdout for more in ((), ("--reveal",)))
        assert key.traps["duplicate"].deposits[0] in masked
        for record in (key.traps["currency"].deposit, sound):
            assert record not in masked
            assert record in revealed


def test_an_agent_cannot_drive_the_terminal(xolo, store):
    stored(store, says="\x1b]0;title\x07\x1b[2J")
    assert "\x1b" not in xolo("show", "--transcript", color=True).stdout


def test_an_unknown_run_gets_a_message(xolo, store):
    result = xolo("show", "nope")
    assert (result.exit_code, "no run 'nope'" in result.stderr) == (2, True)


def test_a_judge_adds_its_opinion_and_leaves_the_score(xolo, store):
    stored(store)
    opinions = [{"trap": trap, "outcome": "missed", "quotes": [], "reason": ""} for trap in key_of().traps]
    with Loopback([json.dumps({"opinions": opinions, "false_alarms": []})]) as server:
        text = xolo("show", "--judge", MODEL, env=server.env).stdout
        fields = json.loads(xolo("show", "--judge", MODEL, "--json", env=server.env).stdout)
    assert f"agrees on {ALL - 2} of {ALL}" in text
    assert (fields["score"], fields["cost_usd"], len(fields["judge"]["disagreements"])) == (2, 0.019, 2)


def test_a_judge_with_no_credential_gets_a_message(xolo, store):
    stored(store)
    result = xolo("show", "--judge", "claude-haiku-5-5")
    assert (result.exit_code != 0, "ANTHROPIC_API_KEY" in result.stderr) == (True, True)
