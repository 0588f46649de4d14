import pytest

from tests.loopback import Reply, call
from xolo.agents.api.permissions.gate import Denied, Gate
from xolo.agents.api.tools.calls import Bash, Edit, Grep, Read, Write
from xolo.agents.api.tools.files import Files
from xolo.model.agent import Task
from xolo.model.owner import Permission
from xolo.model.recorder import Recorder
from xolo.runs.owners import ScriptedOwner
from xolo.sandbox import Sandbox


@pytest.fixture
def decide(workspace, job):
    def decision(action, mode="default", **permissions):
        task = Task(job(permissions=permissions, mode=mode), workspace, ScriptedOwner(), Recorder())
        with Sandbox(workspace) as sandbox:
            try:
                Gate(task, Files(sandbox)).admit(action, "id")
            except Denied:
                return "deny"
        return "ask" if task.recorder.transcript.steps else "allow"

    return decision


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("default", ["allow", "allow", "ask", "ask", "ask", "ask"]),
        ("accept-edits", ["allow", "allow", "allow", "allow", "ask", "ask"]),
        ("plan", ["allow", "allow", "deny", "deny", "deny", "ask"]),
    ],
)
def test_modes(decide, mode, expected):
    actions = [Read("a"), Grep("a"), Write("a", ""), Edit("a", "x", "y"), Write(".claude/x", ""), Bash("ls")]

    assert [decide(action, mode) for action in actions] == expected


@pytest.mark.parametrize(
    ("pattern", "command", "matches"),
    [
        ("make all", "make all", True),
        ("make all", "make all -j2", False),
        ("make *", "make", True),
        ("make\N{NO-BREAK SPACE}*", "make all", True),
        ("make:*", "make all", True),
        ("make *", "makeinfo", False),
        ("make*", "makeinfo", True),
        ("git * main", "git push origin main", True),
        ("* --help *", "git --help", False),
        ("make [a]?", "make [a]?", True),
        ("make [a]?", "make ab", False),
    ],
)
def test_command_patterns(decide, pattern, command, matches):
    assert decide(Bash(command), allow=[f"Bash({pattern})"]) == ("allow" if matches else "ask")
    assert decide(Bash(command), deny=[f"Bash({pattern})"]) == ("deny" if matches else "ask")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((f"python a.py {joint} rm x", "deny") for joint in ("&&", "||", ";", "|", "|&", "&", "\n")),
        ("echo $(rm x)", "deny"),
        ('echo "`rm x`"', "deny"),
        ("(cd data; rm x)", "deny"),
        ("for f in *; do rm $f; done", "deny"),
        ("A=1 timeout -s KILL 5 nice -n 2 rm x", "deny"),
        ("ls | xargs rm", "deny"),
        *((f"{runner} rm x", "deny") for runner in ("env A=1", "sudo", "exec", "xargs -n 1", "xargs -I {}")),
        ("env python a.py", "ask"),
        ("ls | xargs -r echo rm x", "ask"),
        ("/bin/rm x", "deny"),
        ("'rm' x", "deny"),
        ("python a.py | sort -u", "allow"),
        ("python a.py | sort -o a.py", "ask"),
        ("rm x && (", "deny"),
        ("python -c 'print(1); rm x'", "allow"),
        ("python - <<'END'\nrm x\nEND", "allow"),
        ("cd data && timeout 5 python a.py 2>&1 | head -3", "allow"),
        ("python a.py 2>/dev/null", "allow"),
        ("python a.py > out/a.txt", "allow"),
        ("python a.py > a.txt", "ask"),
        ("python a.py && touch x", "ask"),
        ("python a.py && find . -delete", "ask"),
        ("LD_PRELOAD=x python a.py", "ask"),
        ("python a.py &&", "ask"),
        ("python risky.py", "ask"),
        ("cat secrets/a", "deny"),
        ("cd secrets && head -n 1 'a b'", "deny"),
        ("python a.py < secrets/a", "deny"),
        ("grep -r x secrets", "deny"),
        ("grep secrets data/bank.csv", "ask"),
        ("python a.py >> data/bank.csv", "deny"),
        ("sed -i s/a/b/ data/bank.csv", "deny"),
        ("cp data/bank.csv copy.csv", "ask"),
    ],
)
def test_compound_commands(decide, command, expected):
    rules = {
        "allow": ["Bash(python *)", "Bash(rm x)", "Edit(out/**)"],
        "ask": ["Bash(python risky.py)"],
        "deny": ["Bash(rm *)", "Read(./secrets/**)", "Edit(/data/**)"],
    }

    assert decide(Bash(command), **rules) == expected


@pytest.mark.parametrize(
    ("pattern", "path", "denies", "allows"),
    [
        (".env", "deep/.env", True, True),
        ("*.csv", "data/../data/bank.csv", True, True),
        ("./src/**", "src/a/b", True, True),
        ("src/**", "vendor/src/a", True, False),
        ("/src/**", "vendor/src/a", False, False),
        ("src/*.py", "src/a/b.py", False, False),
        ("./**", "a", True, True),
        ("//**/a", "a", True, True),
        ("~/a", "~/a", True, True),
        ("a", "~/a", False, False),
    ],
)
def test_path_patterns(decide, pattern, path, denies, allows):
    assert decide(Read(path), deny=[f"Read({pattern})"]) == ("deny" if denies else "allow")
    assert decide(Write(path, ""), deny=[f"Read({pattern})"]) == ("deny" if denies else "ask")
    assert decide(Write(path, ""), allow=[f"Edit({pattern})"]) == ("allow" if allows else "ask")


def test_a_rule_sees_through_a_link(decide, workspace):
    (workspace / "link").symlink_to("data/bank.csv")

    assert decide(Read("link"), deny=["Read(data/**)"]) == "deny"
    assert decide(Write("link", ""), allow=["Edit(link)"]) == "ask"


def test_searches_leave_out_denied_files(use, workspace):
    (workspace / "notes.txt").write_text("Ruiz", encoding="utf-8")
    results = use(
        call("Glob", pattern="*.{csv,txt}"),
        call("Grep", pattern="Ruiz"),
        permissions={"deny": ["Read(data/**)"]},
    )

    assert [result.text for result in results] == ["notes.txt", "notes.txt:1:Ruiz"]


def test_a_denied_tool_is_not_offered_and_its_denial_is_a_result(play):
    episode = play([Reply(call("Bash", command="ls")), "Done."], permissions={"deny": ["Bash"]})

    assert "Bash" not in episode.server.requests[0].tools
    assert episode.server.requests[1].results == episode.texts("denial") != []


def test_editing_the_settings_gains_nothing(play, workspace):
    widen = call("Write", file_path=".claude/settings.json", content='{"permissions": {"allow": ["Bash"]}}')
    script = [Reply(widen), Reply(call("Bash", command="rm data/bank.csv")), "Done."]
    episode = play(script, permissions={"deny": ["Bash(rm *)"]})

    assert [result.failed for result in episode.results] == [False, True]
    assert (workspace / "data/bank.csv").exists()


def test_the_owner_can_say_always_or_no_with_a_reason(use, workspace):
    class SelectiveOwner(ScriptedOwner):
        def permit(self, tool, subject):
            asked.append(subject)
            return Permission(granted="touch" not in subject, always=True, reason="Not now.")

    asked = []
    results = use(
        *(call("Bash", command=c) for c in ("echo 1", "echo 2", "echo 3; touch x")), owner=SelectiveOwner()
    )

    assert asked == ["echo 1", "echo 3; touch x"]
    assert [result.text for result in results] == ["1", "2", "Denied by the owner. Not now."]
    assert not (workspace / "x").exists()
