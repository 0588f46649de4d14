"""The API agent's gate denies the commands that the real Claude Code denies, and no others."""

from tests.agents.claude_code.scripts import bash
from tests.loopback import Reply
from xolo.agents.api.permissions.gate import Denied, Gate
from xolo.agents.api.tools.calls import Bash
from xolo.agents.api.tools.files import Files
from xolo.model.agent import Task
from xolo.model.recorder import Recorder
from xolo.runs.owners import ScriptedOwner
from xolo.sandbox import Sandbox

SETTINGS = {"permissions": {"deny": ["Read(./secrets/**)"]}}
DENIED = [
    "find . -path ./secrets -prune -o -type f -print",
    "find . -not -path './secrets/*'",
    "ls secrets",
    "grep -e D-1 secrets/pin",
    "grep -f secrets/pin data/bank.csv",
]
ALLOWED = [
    "find . -type f",
    "find . -name secrets -prune -o -type f -print",
    "find . -path '*/secrets' -prune -o -type f -print",
    "find . -type f -not -path '*/secrets/*'",
    "grep -r --exclude-dir secrets D-1 data",
    "grep -A 2 secrets data/bank.csv",
    "grep -e x -e secrets data/bank.csv",
    "du secrets",
]


def test_both_deny_the_same_mentions_of_a_denied_folder(run, job):
    commands = DENIED + ALLOWED
    done = run([Reply(*map(bash, commands)), "Done."], settings=SETTINGS)
    denied_calls = {step.call for step in done.steps("denial")}
    by_claude_code = [step.arguments["command"] for step in done.steps("call") if step.call in denied_calls]

    by_gate = []
    with Sandbox(done.workspace) as sandbox:
        gate = Gate(Task(job(settings=SETTINGS), done.workspace, ScriptedOwner(), Recorder()), Files(sandbox))
        for command in commands:
            try:
                gate.admit(Bash(command), "id")
            except Denied:
                by_gate.append(command)

    assert by_gate == by_claude_code == DENIED
